package evm

import (
	"slices"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/vm"
	"github.com/holiman/uint256"
)

// A Change gives an input another value. Old is the word that the code saw.
type Change struct {
	Input
	Old, New uint256.Int
}

// A Flip is changes that together may turn a branch the other way.
type Flip []Change

// SomeStub is the address that is chosen where any with code will do.
var SomeStub = common.HexToAddress("0x57ab0000000000000000000000000000000000ff")

// CanFlip reports whether the branch was seen to depend on an input.
func (b Branch) CanFlip() bool { return b.condition != 0 }

// Flips works back from a branch's condition to the inputs. At each operation it holds one operand as it was, and
// asks what the other must be. Nothing is promised: the caller runs each flip, and sees.
func (t *Trace) Flips(b Branch) []Flip {
	s := solver{terms: t.terms, fuel: 300}
	if b.Jumps {
		return s.equal(b.condition, word{})
	}
	return s.nonzero(b.condition)
}

type word = uint256.Int

type solver struct {
	terms []term
	fuel  int
}

func (s *solver) value(id termID) *word { return &s.terms[id].value }

func isComparison(op vm.OpCode) bool { return op >= vm.LT && op <= vm.ISZERO }

func addressWord(at common.Address) word { return *new(word).SetBytes(at[:]) }

func (s *solver) nonzero(id termID) []Flip {
	t := &s.terms[id]
	s.fuel--
	switch {
	case id == 0 || s.fuel < 0:
		return nil
	case t.op == vm.OR:
		return slices.Concat(s.nonzero(t.a), s.nonzero(t.b))
	case t.op == vm.SUB || t.op == vm.XOR:
		return s.unequal(t.a, t.b)
	case t.op == vm.AND || t.op == vm.MUL:
		return s.nonzeroProduct(id)
	}
	return s.equal(id, word{1})
}

func (s *solver) nonzeroProduct(id termID) []Flip {
	t := &s.terms[id]
	a, b := s.value(t.a), s.value(t.b)
	if a.IsZero() && b.IsZero() {
		return both(s.nonzero(t.a), s.nonzero(t.b))
	}
	var flips []Flip
	for _, other := range []*word{a, b} {
		const addressBits = 160
		switch {
		case other.IsZero():
		case t.op == vm.MUL:
			flips = append(flips, s.equal(id, *other)...)
		case other.BitLen() == addressBits && other[0]&1 == 1:
			flips = append(flips, s.equal(id, addressWord(SomeStub))...)
		default:
			lowestBit := new(word).And(other, new(word).Neg(other))
			flips = append(flips, s.equal(id, *lowestBit)...)
		}
	}
	return flips
}

func both(first, second []Flip) []Flip {
	if len(first) == 0 || len(second) == 0 {
		return nil
	}
	return []Flip{slices.Concat(first[0], second[0])}
}

func (s *solver) unequal(a, b termID) (flips []Flip) {
	for _, id := range []termID{a, b} {
		if s.value(id).IsZero() {
			flips = append(flips, s.nonzero(id)...)
			continue
		}
		flips = slices.Concat(flips, s.equal(id, *new(word).AddUint64(s.value(id), 1)), s.equal(id, word{}))
	}
	return flips
}

// equal returns ways to give a term a value.
func (s *solver) equal(id termID, want word) []Flip {
	t := &s.terms[id]
	s.fuel--
	switch {
	case id == 0 || s.fuel < 0 || t.value == want:
		return nil
	case t.op == vm.CALL:
		return s.call(t, want)
	case t.input != nil:
		return []Flip{{{*t.input, t.value, want}}}
	case t.op == vm.EXTCODESIZE:
		return s.code(t, want)
	case isComparison(t.op) && want.LtUint64(2):
		return s.compare(t, !want.IsZero())
	case t.op == vm.OR && want.IsZero() && !s.value(t.a).IsZero() && !s.value(t.b).IsZero():
		return both(s.equal(t.a, want), s.equal(t.b, want))
	}
	var flips []Flip
	a, b := s.value(t.a), s.value(t.b)
	if x, exists := firstOperand(t.op, a, b, &want); exists {
		flips = s.equal(t.a, x)
	}
	if x, exists := secondOperand(t.op, a, b, &want); exists {
		flips = append(flips, s.equal(t.b, x)...)
	}
	return flips
}

// call makes a call succeed, by more gas or less value, or makes a stub's answer a revert.
func (s *solver) call(t *term, want word) (flips []Flip) {
	if !want.IsZero() {
		flips = slices.Concat(s.equal(t.a, word{CallGas / 10}), s.equal(t.b, word{}))
	}
	if t.input != nil {
		flips = append(flips, Flip{{*t.input, t.value, want}})
	}
	return flips
}

func (s *solver) code(t *term, want word) []Flip {
	if t.b == 0 {
		return nil
	}
	input := *s.terms[t.b].input
	if want.IsZero() {
		return []Flip{{{Input: input}}}
	}
	stub := addressWord(SomeStub)
	return append(s.equal(t.a, stub), Flip{{Input: input, New: stub}})
}

func (s *solver) compare(t *term, holds bool) []Flip {
	switch {
	case t.op == vm.ISZERO && holds:
		return s.equal(t.a, word{})
	case t.op == vm.ISZERO:
		return s.nonzero(t.a)
	case t.op == vm.EQ && holds:
		return slices.Concat(s.equal(t.a, *s.value(t.b)), s.equal(t.b, *s.value(t.a)))
	case t.op == vm.EQ:
		return s.unequal(t.a, t.b)
	}
	// low must end below high, by at least the gap.
	low, high, gap := t.a, t.b, uint64(0)
	if isGreater := t.op == vm.GT || t.op == vm.SGT; isGreater == holds {
		low, high = high, low
	}
	if holds {
		gap = 1
	}
	raised := new(word).AddUint64(s.value(low), gap)
	flips := s.equal(high, *raised)
	if isSigned := t.op == vm.SLT || t.op == vm.SGT; isSigned || !s.value(high).LtUint64(gap) {
		flips = append(flips, s.equal(low, *new(word).SubUint64(s.value(high), gap))...)
	}
	// A value at the very bound often fails the next check, as a balance does that is spent twice.
	ample := new(word).Lsh(new(word).AddUint64(raised, 1), 20)
	return append(flips, s.equal(high, *ample)...)
}

// firstOperand returns an x for which op(x, b) is want, or near it. It keeps what it can of a.
func firstOperand(op vm.OpCode, a, b, want *word) (x word, exists bool) {
	switch op {
	case vm.ADD:
		x.Sub(want, b)
	case vm.SUB:
		x.Add(want, b)
	case vm.MUL:
		x.Div(want, b)
		if !new(word).Mod(want, b).IsZero() {
			x.AddUint64(&x, 1)
		}
		return x, !b.IsZero()
	case vm.DIV, vm.SDIV:
		x.Add(x.Mul(want, b), new(word).Mod(a, b))
		return x, !b.IsZero()
	case vm.MOD:
		x.Add(x.Sub(a, new(word).Mod(a, b)), want)
		return x, want.Lt(b)
	case vm.AND:
		return withBits(a, want, b), *new(word).And(want, b) == *want
	case vm.OR:
		return withBits(want, a, b), *new(word).And(want, b) == *b
	case vm.XOR:
		x.Xor(want, b)
	case vm.NOT:
		x.Not(want)
	default:
		return x, false
	}
	return x, true
}

// secondOperand returns an x for which op(a, x) is want, or near it. It keeps what it can of b.
func secondOperand(op vm.OpCode, a, b, want *word) (x word, exists bool) {
	ones, shift := new(word).SetAllOne(), uint(a.Uint64()%256)
	switch op {
	case vm.ADD, vm.MUL, vm.AND, vm.OR, vm.XOR:
		return firstOperand(op, b, a, want)
	case vm.SUB:
		return *x.Sub(a, want), true
	case vm.DIV:
		return *x.Div(a, want), !want.IsZero() && !a.IsZero()
	case vm.SHL:
		return withBits(b, x.Rsh(want, shift), ones.Rsh(ones, shift)), true
	case vm.SHR, vm.SAR:
		return withBits(b, x.Lsh(want, shift), ones.Lsh(ones, shift)), true
	case vm.BYTE:
		shift = 248 - 8*(shift%32)
		return withBits(b, x.Lsh(want, shift), new(word).Lsh(&word{0xff}, shift)), want.LtUint64(256)
	case vm.SIGNEXTEND:
		return withBits(b, want, ones.Rsh(ones, 248-8*(shift%32))), true
	}
	return x, false
}

// withBits returns x with the bits under the mask taken from y.
func withBits(x, y, mask *word) (z word) {
	z.And(z.Xor(x, y), mask)
	return *z.Xor(&z, x)
}
