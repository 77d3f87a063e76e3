package contracts

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/ethereum/go-ethereum/common"

	"example.com/abicheck/internal/abidiff/evm"
)

// Two wires may have one outcome only because the storage is still empty: nothing is on a deny list yet, or a price
// for each byte is zero. No branch is left open by that, so the search does not see it.

// These bound the slots that are made up for one pair of wires, and for one sample.
const (
	maxPlanted = 4
	maxFilled  = 16
)

// everyField is not zero in any field of a packed slot, and is a valid bool or enum in each.
var everyField = common.BytesToHash(bytes.Repeat([]byte{1}, common.HashLength))

// amounts are tried in turn. The first outlasts a division by 10^18, and the second overflows nothing.
var amounts = []common.Hash{common.HexToHash("0xde0b6b3a7640101"), common.HexToHash("0x101")}

// hasGraveFinding reports whether nothing is to be gained by making up more.
func (t *trial) hasGraveFinding() bool {
	return slices.ContainsFunc(t.findings, func(f *Finding) bool {
		return f.Kind == Malleable && !f.isCopied && f.Causes[0] != Forwarder
	})
}

// bringOut is given two runs with one outcome. If they looked at different slots, it looks for a state in which
// they part. A difference that it cannot follow up leaves the function partly checked.
func (t *trial) bringOut(a attempt, encoding, other run) (_ attempt, _, _ run, isShown bool) {
	if encoding.ToItself != other.ToItself && !passesSenderOn(encoding, other) {
		t.doubt = cmp.Or(t.doubt, "it calls itself with bytes that depend on the wire, and that is not searched")
	}
	own, others := encoding.Loaded(), other.Loaded()
	if slices.Equal(own, others) || t.hasGraveFinding() {
		return a, encoding, other, false
	}
	apart := slices.DeleteFunc(slices.Concat(own, others), func(slot evm.Slot) bool {
		_, isOwn := slices.BinarySearchFunc(own, slot, evm.Slot.Compare)
		_, isOthers := slices.BinarySearchFunc(others, slot, evm.Slot.Compare)
		return isOwn && isOthers || t.NoMadeUpState
	})
	for _, slot := range apart[:min(len(apart), maxPlanted)] {
		planted := a
		planted.scene.Slots = with(a.scene.Slots, slot, everyField)
		one, another := t.rerun(planted, encoding), t.rerun(planted, other)
		if another.OK && !t.isCutOff(one.Outcome) && t.errors.firstDifference(one.Outcome, another.Outcome) != nil {
			return planted, one, another, true
		}
	}
	t.doubt = cmp.Or(t.doubt, "another wire for the same arguments reads other storage, though to the same effect")
	return a, encoding, other, false
}

// fillZeroSlots damages each success again, with a number in each empty slot that can have one on the same way.
func (t *trial) fillZeroSlots() {
	for _, s := range t.samples {
		if !s.succeeds || t.NoMadeUpState || t.hasGraveFinding() || t.ctx.Err() != nil {
			continue
		}
		b := t.newBaseline(s.attempt)
		empty := slices.DeleteFunc(b.Loaded(), func(slot evm.Slot) bool { return b.Found(slot) != common.Hash{} })
		isAnyFilled := false
		for _, slot := range empty[:min(len(empty), maxFilled)] {
			isAnyFilled = t.fill(b, slot) || isAnyFilled
		}
		if isAnyFilled {
			t.damageLayers(b, depth{})
		}
	}
}

func (t *trial) fill(b *baseline, slot evm.Slot) (isFilled bool) {
	for _, amount := range amounts {
		a := b.attempt
		a.scene.Slots = with(a.scene.Slots, slot, amount)
		if filled := t.rerun(a, b.run); filled.OK && filled.Path == b.Path {
			*b = baseline{a, filled}
			return true
		}
	}
	return false
}
