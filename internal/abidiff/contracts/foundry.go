package contracts

import (
	_ "embed"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"

	"example.com/abicheck/internal/abidiff/evm"
)

//go:embed foundry.sol.tmpl
var foundrySource string

var foundryTemplate = template.Must(template.New("test").Parse(foundrySource))

// foundryTest is what the template is filled with.
type foundryTest struct {
	Number       int
	Place, Title string
	MadeUp       []string
	Block        evm.Block
	State        []string
	CodeAt       common.Address
	// Constructs is set if another build's constructor is run, by Deployer with Arguments, after ForConstructor.
	Constructs     bool
	Deployer       common.Address
	Arguments      []byte
	ForConstructor []string

	Calls    []evm.Message
	Succeeds [2]bool
	Gas      int
	// Watched is the place whose digests are compared, if any.
	Watched  string
	Accounts []common.Address
	Slots    []evm.Slot
	IsAlike  bool
}

func (t foundryTest) WatchesStorage() bool   { return t.Watched == inStorage }
func (t foundryTest) WatchesTransient() bool { return t.Watched == inTransient }
func (t foundryTest) WatchesLogs() bool      { return t.Watched == inLogs }
func (t foundryTest) WatchesCalls() bool     { return t.Watched == inCalls }

// FoundryTest returns a test that passes while the finding stands. It installs the code that was run, with the state
// that the two calls read, so it needs no source. Given the user's own build, it passes once the finding is gone.
func (f *Finding) FoundryTest(number int) (string, error) {
	// Quoting keeps a name from ending its comment.
	test := foundryTest{Number: number, Place: strconv.QuoteToASCII(f.place()), Title: f.Title, MadeUp: f.MadeUp,
		Block: f.block, State: install(f.state), CodeAt: f.codeAt, Deployer: deployer, Calls: f.messages[:],
		Succeeds: f.succeeds, Gas: evm.ReplayGas, IsAlike: f.isAlike}
	for _, signed := range f.signed {
		test.State = append(test.State,
			fmt.Sprintf(`vm.mockCall(address(1), hex"%x", abi.encode(%s))`, signed[:], f.signer))
	}
	if c := f.construction; c != nil {
		test.Constructs, test.Arguments, test.ForConstructor = true, c.arguments, install(c.needs)
	}
	if f.watched != nil {
		test.Watched, test.Accounts, test.Slots = f.watched.In, f.watched.accounts(), f.watched.slots
	}
	var b strings.Builder
	err := foundryTemplate.Execute(&b, test)
	return b.String(), err
}

// install returns the statements that give Foundry's state these accounts.
func install(state types.GenesisAlloc) (statements []string) {
	for _, at := range slices.SortedFunc(maps.Keys(state), common.Address.Cmp) {
		account := state[at]
		if len(account.Code) > 0 {
			statements = append(statements, fmt.Sprintf(`vm.etch(%s, hex"%x")`, at, account.Code))
		}
		if account.Balance.Sign() > 0 {
			statements = append(statements, fmt.Sprintf("vm.deal(%s, %s)", at, account.Balance))
		}
		if account.Nonce > 0 {
			statements = append(statements, fmt.Sprintf("vm.setNonceUnsafe(%s, %d)", at, account.Nonce))
		}
		for _, slot := range slices.SortedFunc(maps.Keys(account.Storage), common.Hash.Cmp) {
			statements = append(statements, fmt.Sprintf("vm.store(%s, %s, %s)", at, slot, account.Storage[slot]))
		}
	}
	return statements
}
