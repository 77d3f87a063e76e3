package evm

import (
	"fmt"
	"maps"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/crypto"
	"github.com/holiman/uint256"
)

// A State is accounts and their storage. It never changes, so a call's state is a layer over the one before it,
// and any number of goroutines may share one. The nil State is empty.
type State struct {
	below    *State
	accounts map[common.Address]account
	slots    map[Slot]common.Hash
}

// A Slot is one word of one account's storage.
type Slot struct {
	Account common.Address
	Key     common.Hash
}

// Compare orders slots by account, and then by key.
func (s Slot) Compare(other Slot) int {
	if order := s.Account.Cmp(other.Account); order != 0 {
		return order
	}
	return s.Key.Cmp(other.Key)
}

type account struct {
	balance  uint256.Int
	nonce    uint64
	code     []byte
	codeHash common.Hash
}

func (a *account) setCode(code []byte) { a.code, a.codeHash = code, crypto.Keccak256Hash(code) }

// NewState returns the state that has these accounts.
func NewState(alloc types.GenesisAlloc) (*State, error) {
	s := &State{accounts: map[common.Address]account{}, slots: map[Slot]common.Hash{}}
	for at, given := range alloc {
		a := account{nonce: given.Nonce}
		if given.Balance != nil && (given.Balance.Sign() < 0 || a.balance.SetFromBig(given.Balance)) {
			return nil, fmt.Errorf("the balance of %s is no number of 256 bits", at)
		}
		a.setCode(given.Code)
		s.accounts[at] = a
		for key, value := range given.Storage {
			s.slots[Slot{at, key}] = value
		}
	}
	return s, nil
}

func (s *State) account(at common.Address) account {
	for ; s != nil; s = s.below {
		if a, has := s.accounts[at]; has {
			return a
		}
	}
	return account{}
}

func (s *State) load(slot Slot) common.Hash {
	for ; s != nil; s = s.below {
		if value, has := s.slots[slot]; has {
			return value
		}
	}
	return common.Hash{}
}

// Code returns an account's own code, which a stub has none of.
func (s *State) Code(at common.Address) []byte { return s.account(at).code }

// WithCode returns the state with runtime code at an address.
func (s *State) WithCode(at common.Address, code []byte) *State {
	a := s.account(at)
	a.setCode(code)
	a.nonce = max(a.nonce, 1)
	return s.with(map[common.Address]account{at: a}, nil)
}

func (s *State) size() int { return len(s.accounts) + len(s.slots) }

// with adds a layer. It takes in the layers below that are less than twice its size, so that a long history
// has few layers, and each entry is copied few times.
func (s *State) with(accounts map[common.Address]account, slots map[Slot]common.Hash) *State {
	top := &State{s, accounts, slots}
	for top.below != nil && top.below.size() <= 2*top.size() {
		top = &State{top.below.below, merged(top.below.accounts, top.accounts), merged(top.below.slots, top.slots)}
	}
	return top
}

func merged[K comparable, V account | common.Hash](below, above map[K]V) map[K]V {
	all := make(map[K]V, len(below)+len(above))
	maps.Copy(all, below)
	maps.Copy(all, above)
	return all
}
