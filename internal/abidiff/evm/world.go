package evm

import (
	"context"
	"errors"
	"math/big"
	"slices"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/core/vm"
	"github.com/ethereum/go-ethereum/params"
	"github.com/holiman/uint256"

	"example.com/abicheck/model"
)

// The limits on untrusted code. Gas also bounds its memory, at about 4 MB a frame.
const (
	CallGas   = 10_000_000
	ReplayGas = 30_000_000
	DeployGas = 100_000_000
	// maxWork bounds what gas does not, such as calls that each pass a megabyte. See [Trace.Work].
	maxWork = 12_000_000
)

// ErrTooMuchWork ends a call that does more than can be compared.
var ErrTooMuchWork = errors.New("it does too much to be compared")

// A Block is the one that every call runs in.
type Block struct{ ChainID, Number, Time uint64 }

// UsualBlock is the block where the user gives none.
var UsualBlock = Block{ChainID: 1, Number: 20_000_000, Time: 1_750_000_000}

// A Scene is a state, and what is made up on top of it. Any account without code answers as a stub.
// Its maps and slices are shared between copies, so replace them and never change them.
type Scene struct {
	State *State
	Slots map[Slot]common.Hash
	// Answers replace the stubs' usual ones.
	Answers map[model.Selector]Answer
	// Codeless accounts are no stubs. Funded ones have a billion ether, as the caller always has.
	Codeless, Funded []common.Address
	// Signer, if set, is what ecrecover gives: for the inputs in Signed, or for any input if that is nil.
	Signer *common.Address
	Signed []SignedHash
}

// A SignedHash is ecrecover's input: a hash, v, r and s.
type SignedHash [128]byte

// A Message is one call.
type Message struct {
	From, To common.Address
	Value    uint256.Int
	Data     []byte
	// MaxWork, if set, lowers the limit on the work of the call.
	MaxWork int
}

// A Watch says how much of its way a call records.
type Watch int

// Each has all that the one before it has.
const (
	Effects  Watch = iota
	Branches       // and the hashes
	Causes         // what each branch depends on, for [Trace.Flips]
)

// A World runs calls. It keeps nothing of them but the analysis of their code, and is not safe for concurrent use.
type World struct {
	Block    Block
	ctx      context.Context
	machine  *vm.EVM
	recorder recorder
	programs map[common.Hash]*Program
}

// NewWorld returns a world whose calls all fail, within a moment, once ctx ends.
func NewWorld(ctx context.Context, block Block) *World {
	return &World{Block: block, ctx: ctx, programs: map[common.Hash]*Program{}}
}

var precompiles = vm.ActivePrecompiledContracts(params.MergedTestChainConfig.Rules(new(big.Int), true, 0))

// IsPrecompile reports whether an address is one of Osaka's precompiles.
func IsPrecompile(at common.Address) bool { return precompiles[at] != nil }

var (
	ecrecoverAddress = common.Address{19: 1}
	sha256Address    = common.Address{19: 2}
	ripemdAddress    = common.Address{19: 3}
)

// ecrecover is the precompile, with the scene's made-up signer.
type ecrecover struct {
	vm.PrecompiledContract
	recorder *recorder
}

func (e ecrecover) Run(input []byte) ([]byte, error) {
	var signed SignedHash
	copy(signed[:], input)
	scene := e.recorder.ledger.scene
	if scene.Signer == nil || scene.Signed != nil && !slices.Contains(scene.Signed, signed) {
		return e.PrecompiledContract.Run(input)
	}
	e.recorder.Signed = append(e.recorder.Signed, signed)
	return common.LeftPadBytes(scene.Signer[:], model.WordBytes), nil
}

func (w *World) newMachine() *vm.EVM {
	chain := *params.MergedTestChainConfig
	chain.ChainID = new(big.Int).SetUint64(w.Block.ChainID)
	block := vm.BlockContext{CanTransfer: core.CanTransfer, Transfer: core.Transfer,
		GetHash:  func(n uint64) common.Hash { return common.BigToHash(new(big.Int).SetUint64(n)) },
		GasLimit: gasLimit, BlockNumber: new(big.Int).SetUint64(w.Block.Number), Time: w.Block.Time,
		Difficulty: new(big.Int), BaseFee: new(big.Int), BlobBaseFee: new(big.Int), Random: &common.Hash{}}
	machine := vm.NewEVM(block, nil, &chain, vm.Config{Tracer: w.recorder.hooks()})
	own := vm.ActivePrecompiledContracts(chain.Rules(block.BlockNumber, true, block.Time))
	own[ecrecoverAddress] = ecrecover{own[ecrecoverAddress], &w.recorder}
	machine.SetPrecompiles(own)
	return machine
}

func (w *World) begin(scene Scene, m Message, watch Watch, isClosed bool) *recorder {
	if w.machine == nil || w.machine.Cancelled() {
		w.machine = w.newMachine()
	}
	scene.Funded = append(slices.Clip(scene.Funded), m.From)
	l := newLedger(&scene, isClosed)
	l.AddAddressToAccessList(m.From)
	l.AddAddressToAccessList(m.To)
	w.recorder.reset(w, l, m, watch)
	w.machine.StateDB = l
	w.machine.SetTxContext(vm.TxContext{Origin: m.From, GasPrice: new(uint256.Int)})
	return &w.recorder
}

// Call runs a call in which gasleft() is a constant, so that what a longer wire costs cannot show in the outcome.
func (w *World) Call(scene Scene, m Message, watch Watch) *Outcome {
	return w.call(w.begin(scene, m, watch, false), m, CallGas)
}

// Replay runs a call as any other EVM would: with real gas, and with no stub that the state does not hold.
func (w *World) Replay(scene Scene, m Message, watch Watch) *Outcome {
	return w.call(w.begin(scene, m, watch, true), m, ReplayGas)
}

func (w *World) call(r *recorder, m Message, gas uint64) *Outcome {
	if r.mustStop() {
		return r.finish(nil, nil)
	}
	data, _, err := w.machine.Call(m.From, m.To, m.Data, vm.NewGasBudget(gas, 0), &m.Value)
	return r.finish(data, err)
}

// Deploy runs m.Data as creation code for the address m.To, with no limit on the size of either code.
// The state is nil unless it returns code.
func (w *World) Deploy(scene Scene, m Message) (*State, *Outcome) {
	r := w.begin(scene, m, Effects, false)
	r.ledger.CreateContract(m.To)
	r.ledger.SetNonce(m.To, 1, 0)
	contract := vm.NewContract(m.From, m.To, new(uint256.Int), vm.NewGasBudget(DeployGas, 0), nil)
	contract.SetCallCode(common.Hash{}, m.Data)
	r.enter(0, byte(vm.CREATE), m.From, m.To, nil, 0, nil)
	outcome := r.finish(w.machine.Run(contract, nil, false))
	if !outcome.OK || len(outcome.Data) == 0 {
		return nil, outcome
	}
	return outcome.After().WithCode(m.To, outcome.Data), outcome
}

// Needs returns the part of their scenes that some calls looked at, with the stubs' code. The scenes are the same.
func Needs(outcomes ...*Outcome) types.GenesisAlloc {
	alloc := types.GenesisAlloc{}
	for _, o := range outcomes {
		l := o.ledger
		for at, seen := range l.seen {
			a := l.before(at)
			if seen.asStub {
				a.code = l.stub
			}
			isBlank := len(a.code) == 0 && a.nonce == 0 && a.balance.IsZero()
			if !isBlank && !IsPrecompile(at) && len(alloc[at].Code) == 0 {
				alloc[at] = types.Account{Code: a.code, Balance: a.balance.ToBig(), Nonce: a.nonce,
					Storage: map[common.Hash]common.Hash{}}
			}
		}
	}
	for _, o := range outcomes {
		for slot := range o.ledger.loaded {
			holder, isNeeded := alloc[slot.Account]
			if value := o.ledger.committed(slot); isNeeded && value != (common.Hash{}) {
				holder.Storage[slot.Key] = value
			}
		}
	}
	return alloc
}
