package contracts

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/big"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/state"
	"github.com/ethereum/go-ethereum/core/tracing"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/core/vm/runtime"
	"github.com/holiman/uint256"

	"example.com/abicheck/internal/abidiff/evm"
	"example.com/abicheck/internal/common/abijson"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/internal/dev/testenv"
)

// compile returns solc's standard JSON output, read as a user's would be.
func compile(t *testing.T, sources map[string]string) []*abijson.Contract {
	contents := map[string]map[string]string{}
	for name, text := range sources {
		contents[name] = map[string]string{"content": text}
	}
	input := filepath.Join(t.TempDir(), "input.json")
	testenv.WriteFile(t, input, fmt.Appendf(nil, `{"language":"Solidity","sources":%s,"settings":{"evmVersion":"cancun",
		"outputSelection":{"*":{"*":["abi","evm.bytecode","evm.deployedBytecode","evm.methodIdentifiers"]}}}}`,
		testenv.Must(json.Marshal(contents))))
	cmd := exec.Command("sh", "-c", `"$0" --standard-json <"$1" >"$1.out"`, testenv.Solcjs(t), input)
	err := cmd.Run()
	printed := testenv.Must(os.ReadFile(input + ".out"))
	if err != nil || bytes.Contains(printed, []byte(`"severity":"error"`)) {
		t.Fatalf("%v: %.3000s", err, printed)
	}
	return testenv.Must(abijson.Decode("output.json", printed[bytes.IndexByte(printed, '{'):]))
}

var compiled struct {
	sync.Once
	all []*abijson.Contract
}

func subjects(t *testing.T, names ...string) []*abijson.Contract {
	testenv.Solcjs(t)
	compiled.Do(func() {
		compiled.all = compile(t,
			map[string]string{"Subjects.sol": string(testenv.Must(os.ReadFile("testdata/Subjects.sol")))})
	})
	return slices.DeleteFunc(slices.Clone(compiled.all), func(c *abijson.Contract) bool {
		return names != nil && !slices.Contains(names, c.Name)
	})
}

func audit(t *testing.T, all []*abijson.Contract, o Options) *Report {
	o.Limit = time.Hour
	r := testenv.Must(Audit(t.Context(), all, o))
	for _, f := range r.Findings {
		// Another EVM has no made-up signer, and its own chain.
		if f.signer == nil && f.block == evm.UsualBlock {
			replayOnAFreshEVM(t, f)
		}
	}
	return r
}

// replayOnAFreshEVM uses go-ethereum's own runtime, with no stub or tracer, and only the state of the Foundry test.
func replayOnAFreshEVM(t *testing.T, f *Finding) {
	var outcomes [2]string
	for i, calldata := range f.Calls {
		db := testenv.Must(state.New(types.EmptyRootHash, state.NewDatabaseForTesting()))
		for at, account := range f.state {
			db.SetCode(at, account.Code, tracing.CodeChangeUnspecified)
			db.SetNonce(at, account.Nonce, tracing.NonceChangeUnspecified)
			db.SetBalance(at, uint256.MustFromBig(account.Balance), tracing.BalanceChangeUnspecified)
			for slot, value := range account.Storage {
				db.SetState(at, slot, value)
			}
		}
		m := f.messages[i]
		config := &runtime.Config{State: db, Origin: m.From, Value: m.Value.ToBig(), GasLimit: evm.CallGas,
			Time: f.block.Time, BlockNumber: uint256.NewInt(f.block.Number).ToBig()}
		var calls [][]byte
		config.EVMConfig.Tracer = &tracing.Hooks{
			OnEnter: func(depth int, _ byte, _, to common.Address, input []byte, _ uint64, _ *big.Int) {
				if isPrecompile := to.Big().BitLen() < 6 && to != (common.Address{}); depth > 0 && !isPrecompile {
					calls = append(calls, slices.Clone(input))
				}
			}}
		data, _, err := runtime.Call(m.To, common.FromHex(calldata), config)
		outcomes[i] = fmt.Sprintf("%t %x", err == nil, data)
		for _, log := range db.Logs() {
			outcomes[i] += fmt.Sprintf("%s %x", log.Topics, log.Data)
		}
		if f.Parting != nil {
			for _, slot := range f.Parting.slots {
				outcomes[i] += db.GetState(slot.Account, slot.Key).Hex()
				outcomes[i] += db.GetTransientState(slot.Account, slot.Key).Hex()
			}
		}
		if err == nil {
			outcomes[i] += fmt.Sprint(calls)
		}
		if (err == nil) != f.succeeds[i] {
			t.Errorf("%s: call %d gives %v on a fresh EVM", f.place(), i, err)
		}
	}
	differs := outcomes[0] != outcomes[1]
	isProxied := f.codeAt != f.messages[0].To // the calls then differ by what is passed on
	if differs != (f.Parting != nil) && (f.Kind == Malleable || f.Kind == Lenient && !isProxied) {
		t.Errorf("%s, %s: on a fresh EVM, that the outcomes differ is %v", f.place(), f.Title, differs)
	}
}

func summary(r *Report) (lines []string) {
	for _, f := range r.Findings {
		line := fmt.Sprint(f.Contract, " ", f.Kind, " ", f.Causes[0])
		if f.Kind == Malleable {
			line = fmt.Sprint(f.Contract, " malleable in ", f.Parting.In)
		}
		lines = append(lines, line)
	}
	return slices.Sorted(slices.Values(lines))
}

func statusOf(r *Report, contract, function string) Function {
	c := r.Contracts[slices.IndexFunc(r.Contracts, func(c *Contract) bool { return c.Name == contract })]
	return c.Functions[slices.IndexFunc(c.Functions, func(f Function) bool {
		return strings.HasPrefix(f.Signature, function)
	})]
}

func voucher() []*Field { return []*Field{testenv.Must(ParseField("voucher=(address,string)"))} }

func TestFlawsAreFoundAndTheirRepairsAreClean(t *testing.T) {
	r := audit(t, subjects(t), Options{Fields: voucher()})
	want := []string{"Allow malleable in status", "Deny malleable in status", "Guarded malleable in storage",
		"Hash lenient a dirty value", "Hash malleable in return data", "Inner malleable in storage",
		"Logger malleable in logs", "Maker malleable in logs", "Meta malleable in storage",
		"Multicall malleable in storage", "Packed collision arguments that pack alike",
		"Packed collision arguments that pack alike", "Packed collision arguments that pack alike",
		"Relay malleable in outgoing calls", "Replay malleable in storage", "Signed malleable in storage",
		"Threshold malleable in storage"}
	if got := summary(r); !slices.Equal(got, want) {
		t.Errorf("%q", got)
	}
	for place, want := range map[[2]string]Status{
		{"ReplayFixed", "pay"}: Checked, {"InnerFixed", "redeem"}: Checked,
		// To make a bytes4 of four bytes, solc asks whether there are fewer.
		{"AllowFixed", "run"}: PartlyChecked, {"DenyFixed", "run"}: PartlyChecked,
		{"HashFixed", "hash"}: Checked, {"Meter", "spend"}: Checked,
		{"Owned", "pay"}: Checked, {"Sums", "pick"}: Checked,
		{"Guarded", "enter"}: Checked, {"Guarded", "spin"}: PartlyChecked, {"Guarded", "never"}: NotReached,
	} {
		if got := statusOf(r, place[0], place[1]); got.Status != want || (got.Reason == "") != (want == Checked) {
			t.Errorf("%s: %+v", place, got)
		}
	}
	for _, f := range r.Findings {
		hasForwarder := f.Contract == "Meta" || f.Contract == "Multicall"
		namesMulticall := strings.Contains(fmt.Sprint(entryOf(f).Functions), "multicall")
		if (f.Causes[0] == Forwarder) != hasForwarder || namesMulticall {
			t.Errorf("%+v", f)
		}
	}
	if text := r.Markdown(); !strings.Contains(text, `Error("never")`) || !strings.Contains(text, "Made up") {
		t.Error(text)
	}
}

func TestSARIFHasTheLineOfSolcsSourceMap(t *testing.T) {
	r := audit(t, subjects(t, "Threshold"), Options{})
	t.Chdir("testdata")
	at := sarifOf(t, r).Runs[0].Results[0].Locations[0].Physical
	lines := strings.Split(string(testenv.Must(os.ReadFile(at.Artifact.URI))), "\n")
	if line := lines[at.Region.Line-1]; !strings.Contains(line, "function pay(uint256 amount, bytes calldata)") {
		t.Errorf("%+v is %q", at, line)
	}
}

func TestALibrarysSelectorsAreSolcs(t *testing.T) {
	sums := subjects(t, "Sums")[0]
	for _, item := range sums.Items {
		if suite.Hex(new(item.Selector())[:]) != "0x"+sums.Selectors[item.String()] {
			t.Errorf("%s is not in %v", item, sums.Selectors)
		}
	}
}

func TestTheABIIsHeldToTheCode(t *testing.T) {
	lying := *subjects(t, "Guarded")[0]
	lying.Items = testenv.Must(abijson.Decode("abi", []byte("function take()\nfunction absent(uint256)")))[0].Items
	r := audit(t, []*abijson.Contract{&lying}, Options{})
	if got := summary(r); !slices.Equal(got, []string{"Guarded payable value", "Guarded selector no dispatch"}) {
		t.Errorf("%q", got)
	}
}

func TestAStateAndARealCallReachFurther(t *testing.T) {
	guarded := subjects(t, "Guarded")
	alloc := testenv.Must(ParseState(fmt.Appendf(nil, `{"config":{},"alloc":{"%040x":{"balance":"0x0","code":"0x%s",
		"storage":{"0x00":"0x0123"}}}}`, 0xc0de, guarded[0].Runtime.Text)))
	enter := guarded[0].Items[slices.IndexFunc(guarded[0].Items, func(i abijson.Item) bool {
		return i.Name == "enter"
	})]
	calls := testenv.Must(ParseCalls(fmt.Appendf(nil, `[{"from":"0x%040x","input":"%s%064x"},{"data":"0xdeadbeef"}]`,
		0x123, enter.Selector(), 7)))
	r := audit(t, guarded, Options{State: alloc, Calls: calls, NoMadeUpState: true})
	if !slices.Equal(summary(r), []string{"Guarded malleable in storage"}) || len(r.Incomplete) != 1 {
		t.Errorf("%q, and %q", summary(r), r.Incomplete)
	}
}

func TestPublishedContracts(t *testing.T) {
	testenv.Slow(t)
	for path, want := range map[string][3]string{
		"@safe-global/safe-contracts/build/artifacts/contracts/Safe.sol/Safe.json": {"",
			string(DirtyValue), "address"},
		"@account-abstraction/contracts/artifacts/EntryPoint.json": {"getUserOpHash",
			string(DirtyValue), "address"},
		"@opensea/seaport-js/src/artifacts/seaport/contracts/Seaport.sol/Seaport.json": {"getOrderHash",
			string(CutWire), ""},
	} {
		r := audit(t, testenv.Must(abijson.Read(testenv.Package(t, path))).Contracts, Options{})
		if !slices.ContainsFunc(r.Findings, func(f *Finding) bool {
			isIt := strings.Contains(f.Function+fmt.Sprint(f.Functions), want[0]) && string(f.Causes[0]) == want[1] &&
				strings.Contains(f.Form, want[2])
			return isIt && f.Kind == Lenient && f.Read != ""
		}) {
			t.Errorf("%s: %q", path, summary(r))
		}
	}
}
