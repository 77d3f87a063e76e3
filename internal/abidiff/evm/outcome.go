package evm

import (
	"crypto/sha256"
	"maps"
	"slices"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/core/vm"
	"github.com/ethereum/go-ethereum/crypto"
	"github.com/holiman/uint256"

	"example.com/abicheck/model"
)

// An Outcome is what a call did, apart from using gas. One that failed has only Data, Err and its trace.
type Outcome struct {
	OK   bool
	Data []byte
	Err  error
	// Writes and Transient have the slots that end with another value than they began with, in order.
	Writes, Transient []Write
	Logs              []*types.Log
	Calls             []Call
	// LaterCalls is a digest of those after the first maxCalls, and zero if there are none.
	LaterCalls [sha256.Size]byte
	Trace

	ledger *ledger
}

// A Write is a slot with the value that it has afterwards.
type Write struct {
	Slot
	Value common.Hash
}

// A Call is one that leaves the contract. One to itself, to a precompile or to code that it delegates to does not.
// What a frame called is undone with the frame.
type Call struct {
	To    common.Address
	Value uint256.Int
	// Input is cut at maxInput bytes, and Digest is of all of it.
	Input  []byte
	Digest [sha256.Size]byte
	// PassesOn is set if the whole calldata goes to real code. What that code does with it is in the outcome.
	PassesOn bool
}

// IsCut reports whether Input may lack its end.
func (c Call) IsCut() bool { return len(c.Input) == maxInput }

// Same reports whether two calls, each made for another wire, come to the same. A contract that encodes its
// arguments again for a function of the same name seems to pass its calldata on only when that is an encoding.
func (c Call) Same(other Call) bool {
	isSameInput := c.Digest == other.Digest || c.PassesOn && other.PassesOn
	return c.To == other.To && c.Value == other.Value && isSameInput
}

// A Trace is the way that a call took. Its own frames are the first, and those that an own frame passes
// its whole calldata to, as a proxy does.
type Trace struct {
	// Work counts instructions, the gas of precompiles, and the words that calls pass. It stands for time.
	Work int
	// Path is a hash of the own frames' jumps, so two calls with one Path ran the same instructions there.
	Path uint64
	// Shape is a hash of their loads, stores, hashes, logs and calls, which is the same wherever the code lies.
	Shape uint64
	// Reads has the parts of the calldata that own frames loaded or copied.
	Reads []Read
	// Dispatcher is the account whose code first found the selector equal to a constant in an own frame, if any did.
	Dispatcher *common.Address
	// Missing is the stub that the calldata was delegated to, or passed on to before any dispatch.
	Missing *common.Address
	// MissingLibrary is a stub that was delegated to.
	MissingLibrary *common.Address
	// IsPassedOn is set if there is more than one own frame.
	IsPassedOn bool
	// PassesSenderOn is set if the contract delegated to its own address with the calldata's last 20 bytes at the end,
	// as a multicall does under ERC-2771.
	PassesSenderOn bool
	// ToItself is a digest of the inputs of the contract's calls to itself, whose branches are not its own.
	ToItself [sha256.Size]byte
	// Asked has the selectors that stubs were called with, and Signed what the made-up signer signed.
	Asked  []model.Selector
	Signed []SignedHash
	// Branches has the first few turns of each branch after the dispatch, in any frame but a stub's.
	Branches []Branch
	// Hashed has the inputs of KECCAK256 and of the precompiles that hash, up to a megabyte in all.
	Hashed []Hash

	terms []term
}

// A Hash is one use of a hash function.
type Hash struct {
	Input []byte
	// precompile is nil for KECCAK256.
	precompile vm.PrecompiledContract
}

// Digest returns the word that the code got.
func (h Hash) Digest() []byte {
	if h.precompile == nil {
		return crypto.Keccak256(h.Input)
	}
	digest, _ := h.precompile.Run(h.Input) // they take any input
	return digest
}

// An Edge is one way out of a JUMPI.
type Edge struct {
	Program *Program
	PC      uint32
	Jumps   bool
	// Target is where the jump leads.
	Target uint32
}

// Other returns the JUMPI's other way out.
func (e Edge) Other() Edge {
	e.Jumps = !e.Jumps
	return e
}

// A Turn is an edge with enough of its context to tell the uses of a shared routine apart.
type Turn struct {
	Edge
	// Height is the stack's, and Count the number of times that the edge was taken at that height before.
	Height, Count uint16
}

// A Branch is one turn that a call took.
type Branch struct {
	Turn
	// IsOwn is set in an own frame, and in a library that one delegates to.
	IsOwn     bool
	condition termID
}

// A Read is a run of calldata. It may go past the end.
type Read struct{ Start, Len uint64 }

// HasRead reports whether any byte from start up to end was read.
func (t *Trace) HasRead(start, end int) bool {
	return slices.ContainsFunc(t.Reads, func(r Read) bool {
		return r.Start < uint64(end) && r.Start+r.Len > uint64(start)
	})
}

// Loaded returns the slots whose earlier value the call looked at, in order.
func (o *Outcome) Loaded() []Slot { return slices.SortedFunc(maps.Keys(o.ledger.loaded), Slot.Compare) }

// Found returns what a slot held when the call began.
func (o *Outcome) Found(slot Slot) common.Hash { return o.ledger.committed(slot) }

// ChangesState reports whether the call succeeded, and wrote storage or touched a balance, a nonce or code.
func (o *Outcome) ChangesState() bool { return o.OK && len(o.Writes)+len(o.ledger.accounts) > 0 }

// After returns the state that a call which succeeded leaves. What its scene made up is no part of that.
func (o *Outcome) After() *State { return o.ledger.scene.State.with(o.ledger.accounts, o.ledger.slots) }

// changes leaves out a slot that ends as it began, such as a lock.
func changes(slots map[Slot]common.Hash, before func(Slot) common.Hash) (writes []Write) {
	for slot, value := range slots {
		if value != before(slot) {
			writes = append(writes, Write{slot, value})
		}
	}
	slices.SortFunc(writes, func(a, b Write) int { return a.Compare(b.Slot) })
	return writes
}
