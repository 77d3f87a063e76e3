package evm

import (
	"slices"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/state"
	"github.com/ethereum/go-ethereum/core/stateless"
	"github.com/ethereum/go-ethereum/core/tracing"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/core/types/bal"
	"github.com/ethereum/go-ethereum/crypto"
	"github.com/ethereum/go-ethereum/params"
	"github.com/holiman/uint256"
)

// A ledger is the state as the EVM sees it during one call: a scene, and what the call has changed.
type ledger struct {
	scene *Scene
	// isClosed is set where no account answers as a stub.
	isClosed bool
	stub     []byte

	accounts         map[common.Address]account
	slots, transient map[Slot]common.Hash
	logs             []*types.Log
	undo             []func()

	// seen has every account that the call looked at, and loaded every slot.
	seen   map[common.Address]sighting
	loaded map[Slot]bool
	warm   map[Slot]bool
}

type sighting struct{ asStub, isCreated, isWarm bool }

func newLedger(scene *Scene, isClosed bool) *ledger {
	return &ledger{scene: scene, isClosed: isClosed, accounts: map[common.Address]account{},
		slots: map[Slot]common.Hash{}, transient: map[Slot]common.Hash{}, seen: map[common.Address]sighting{},
		loaded: map[Slot]bool{}, warm: map[Slot]bool{}}
}

var wealth = new(uint256.Int).Mul(uint256.NewInt(1e9), uint256.NewInt(params.Ether))

// before returns an account as the call found it.
func (l *ledger) before(at common.Address) account {
	a := l.scene.State.account(at)
	if slices.Contains(l.scene.Funded, at) && a.balance.Lt(wealth) {
		a.balance = *wealth
	}
	return a
}

func (l *ledger) account(at common.Address) account {
	if a, isChanged := l.accounts[at]; isChanged {
		return a
	}
	if _, isSeen := l.seen[at]; !isSeen {
		l.seen[at] = sighting{}
	}
	return l.before(at)
}

func (l *ledger) change(at common.Address, edit func(*account)) account {
	old := l.account(at)
	changed := old
	edit(&changed)
	l.accounts[at] = changed
	l.undo = append(l.undo, func() { l.accounts[at] = old })
	return old
}

func (l *ledger) sight(at common.Address, edit func(*sighting)) {
	s := l.seen[at]
	edit(&s)
	l.seen[at] = s
}

func (l *ledger) isStub(at common.Address) bool {
	if l.isClosed || len(l.account(at).code) > 0 || l.seen[at].isCreated {
		return false
	}
	return !IsPrecompile(at) && !slices.Contains(l.scene.Codeless, at)
}

func (l *ledger) GetCode(at common.Address) []byte {
	if !l.isStub(at) {
		return l.account(at).code
	}
	l.sight(at, func(s *sighting) { s.asStub = true })
	if l.stub == nil {
		l.stub = stubCode(l.scene.Answers)
	}
	return l.stub
}

// GetCodeHash makes an account a stub only once its code was asked for, so that CREATE finds room.
func (l *ledger) GetCodeHash(at common.Address) common.Hash {
	if l.seen[at].asStub {
		return crypto.Keccak256Hash(l.stub)
	}
	if a := l.account(at); len(a.code) > 0 {
		return a.codeHash
	}
	return types.EmptyCodeHash
}

func (l *ledger) GetCodeSize(at common.Address) int { return len(l.GetCode(at)) }

func (l *ledger) SetCode(at common.Address, code []byte, _ tracing.CodeChangeReason) []byte {
	return l.change(at, func(a *account) { a.setCode(code) }).code
}

func (l *ledger) Empty(at common.Address) bool {
	a := l.account(at)
	return len(l.GetCode(at)) == 0 && a.nonce == 0 && a.balance.IsZero()
}

func (l *ledger) CreateContract(at common.Address) {
	l.sight(at, func(s *sighting) { s.isCreated = true })
}

func (l *ledger) IsNewContract(at common.Address) bool { return l.seen[at].isCreated }

// SelfDestruct is called only for a contract that this call made. Its code stays, as it does until a transaction ends.
func (l *ledger) SelfDestruct(common.Address)           {}
func (l *ledger) HasSelfDestructed(common.Address) bool { return false }

func (l *ledger) GetBalance(at common.Address) *uint256.Int { return new(l.account(at).balance) }

func (l *ledger) AddBalance(at common.Address, wei *uint256.Int, _ tracing.BalanceChangeReason) uint256.Int {
	if wei.IsZero() {
		return l.account(at).balance
	}
	return l.change(at, func(a *account) { a.balance.Add(&a.balance, wei) }).balance
}

func (l *ledger) SubBalance(at common.Address, wei *uint256.Int, reason tracing.BalanceChangeReason) uint256.Int {
	return l.AddBalance(at, new(uint256.Int).Neg(wei), reason)
}

func (l *ledger) GetNonce(at common.Address) uint64 { return l.account(at).nonce }

func (l *ledger) SetNonce(at common.Address, nonce uint64, _ tracing.NonceChangeReason) {
	l.change(at, func(a *account) { a.nonce = nonce })
}

func (l *ledger) committed(slot Slot) common.Hash {
	if value, isMadeUp := l.scene.Slots[slot]; isMadeUp {
		return value
	}
	return l.scene.State.load(slot)
}

func (l *ledger) GetState(at common.Address, key common.Hash) common.Hash {
	slot := Slot{at, key}
	if value, isWritten := l.slots[slot]; isWritten {
		return value
	}
	l.loaded[slot] = true
	return l.committed(slot)
}

func (l *ledger) GetStateAndCommittedState(at common.Address, key common.Hash) (now, before common.Hash) {
	return l.GetState(at, key), l.committed(Slot{at, key})
}

func (l *ledger) SetState(at common.Address, key, value common.Hash) common.Hash {
	slot, old := Slot{at, key}, l.GetState(at, key)
	l.slots[slot] = value
	l.undo = append(l.undo, func() { l.slots[slot] = old })
	return old
}

func (l *ledger) GetTransientState(at common.Address, key common.Hash) common.Hash {
	return l.transient[Slot{at, key}]
}

func (l *ledger) SetTransientState(at common.Address, key, value common.Hash) {
	slot := Slot{at, key}
	old := l.transient[slot]
	l.transient[slot] = value
	l.undo = append(l.undo, func() { l.transient[slot] = old })
}

func (l *ledger) AddLog(log *types.Log) {
	l.logs = append(l.logs, log)
	l.undo = append(l.undo, func() { l.logs = l.logs[:len(l.logs)-1] })
}

func (l *ledger) Snapshot() int { return len(l.undo) }

func (l *ledger) RevertToSnapshot(n int) {
	for _, undo := range slices.Backward(l.undo[n:]) {
		undo()
	}
	l.undo = l.undo[:n]
}

// What is warm stays so when a frame reverts, which saves a little gas that a chain would charge.

func (l *ledger) AddressInAccessList(at common.Address) bool {
	return l.seen[at].isWarm || IsPrecompile(at)
}

func (l *ledger) AddAddressToAccessList(at common.Address) {
	l.sight(at, func(s *sighting) { s.isWarm = true })
}

func (l *ledger) SlotInAccessList(at common.Address, key common.Hash) (hasAddress, hasSlot bool) {
	return true, l.warm[Slot{at, key}]
}

func (l *ledger) AddSlotToAccessList(at common.Address, key common.Hash) {
	l.warm[Slot{at, key}] = true
}

// The rest of vm.StateDB has no bearing on an outcome.

func (l *ledger) Exist(common.Address) bool                              { return true }
func (l *ledger) CreateAccount(common.Address)                           {}
func (l *ledger) Touch(common.Address)                                   {}
func (l *ledger) AddRefund(uint64)                                       {}
func (l *ledger) SubRefund(uint64)                                       {}
func (l *ledger) GetRefund() uint64                                      { return 0 }
func (l *ledger) AddPreimage(common.Hash, []byte)                        {}
func (l *ledger) Witness() *stateless.Witness                            { return nil }
func (l *ledger) AccessEvents() *state.AccessEvents                      { return nil }
func (l *ledger) Finalise(params.Rules) *bal.ConstructionBlockAccessList { return nil }
func (l *ledger) SetTxContext(common.Hash, int, uint32)                  {}

func (l *ledger) Prepare(params.Rules, common.Address, common.Address, *common.Address, []common.Address,
	types.AccessList) {
}
