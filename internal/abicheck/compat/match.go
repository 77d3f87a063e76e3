package compat

import (
	"bytes"
	"cmp"
	"math/big"

	"example.com/abicheck/model"
)

// A member is a value with its type, and with the name that it has in its parent, if any.
type member struct {
	name  string
	typ   *model.Type
	value *model.Value
}

func (m member) item(i int) member {
	t := m.typ.Item(m.value, i)
	return member{cmp.Or(nameOf(m.typ, i), t.Label), t, &m.value.Items[i]}
}

// nameOf returns the name that a tuple has for item i.
func nameOf(t *model.Type, i int) string {
	if t.Kind.IsChoice() || t.Kind.IsList() || i >= len(t.Names) {
		return ""
	}
	return t.Names[i]
}

func isStruct(t *model.Type) bool { return t.Kind == model.Enum && len(t.Parts) == 1 }

func isProduct(t *model.Type) bool {
	return t.Kind == model.Unit || t.Kind == model.Pair || t.Kind == model.Tuple || t.Kind == model.FixedArray
}

func isByteString(t *model.Type) bool { return t.Kind == model.Bytes || t.Kind == model.String }

// members returns what m consists of. A chain of pairs is one list of members, as a constructor's
// fields are. Anything that is no product is its own only member, so that it can gain a second.
func (m member) members() (all []member) {
	switch {
	case !isProduct(m.typ):
		return []member{m}
	case m.typ.Kind == model.Pair:
		first, rest := m.item(0), m.item(1)
		if rest.typ.Kind == model.Pair && rest.name == "" {
			return append([]member{first}, rest.members()...)
		}
		return []member{first, rest}
	}
	all = make([]member, len(m.value.Items))
	for i := range all {
		all[i] = m.item(i)
	}
	return all
}

// A matcher compares a value that was written with the one that was read.
type matcher struct {
	// mismatches has the places where both values have something, and it is not the same.
	mismatches [][2]member
	// unwritten has the reader's members to which none of the writer's corresponds.
	unwritten []member
	// blindEnums has the reader's enums whose members are not known, where the writer has no enum.
	blindEnums []member
	// namesake joins, both ways, the members that are paired by a name that each side has once.
	namesake map[*model.Value]*model.Value
}

func match(written, read member) *matcher {
	m := &matcher{}
	m.compare(written, read)
	return m
}

func (m *matcher) compare(w, r member) {
	wk, rk := w.typ.Kind, r.typ.Kind
	same := true
	switch {
	case m.isClaimed(w) || m.isClaimed(r):
		m.leaveUnwritten(r)
	case wk == model.Tup:
		m.compare(w.item(0), r)
	case rk == model.Tup:
		m.compare(w, r.item(0))
	case isStruct(w.typ) && isStruct(r.typ):
		m.compare(w.item(0), r.item(0))
	case wk.IsChoice() && rk.IsChoice():
		same = w.typ.Constructor(w.value.Choice) == r.typ.Constructor(r.value.Choice)
		if same {
			m.compare(w.item(0), r.item(0))
		}
	case isStruct(w.typ):
		m.compare(w.item(0), r)
	case isStruct(r.typ):
		m.compare(w, r.item(0))
	case wk.IsList() && rk.IsList() && (wk == model.Array || rk == model.Array):
		same = len(w.value.Items) == len(r.value.Items)
		for i := 0; same && i < len(w.value.Items); i++ {
			m.compare(w.item(i), r.item(i))
		}
	case isProduct(w.typ) || isProduct(r.typ):
		m.compareMembers(w.members(), r.members())
	default:
		same = sameAtom(w, r)
		if r.typ.Enumerated && len(r.typ.Names) == 0 && !w.typ.Enumerated {
			m.blindEnums = append(m.blindEnums, r)
		}
	}
	if !same {
		m.mismatches = append(m.mismatches, [2]member{w, r})
	}
}

func (m *matcher) compareMembers(written, read []member) {
	for _, pair := range m.claimNamesakes(written, read) {
		// A claim keeps every comparison but this one away from its two members.
		delete(m.namesake, pair[0].value)
		delete(m.namesake, pair[1].value)
		m.compare(pair[0], pair[1])
		m.claim(pair[0], pair[1])
	}
	if m.namesake != nil {
		written = m.ungroup(written, read)
		read = m.ungroup(read, written)
	}
	switch {
	case gathers(written, read) && !m.isClaimed(written[0]):
		written = written[0].members()
	case gathers(read, written) && !m.isClaimed(read[0]):
		read = read[0].members()
	}
	isWritten := make([]bool, len(read))
	for i, j := range partners(namesOf(written), namesOf(read)) {
		if j != noPartner {
			isWritten[j] = true
			m.compare(written[i], read[j])
		}
	}
	for j, r := range read {
		if !isWritten[j] {
			m.leaveUnwritten(r)
		}
	}
}

func (m *matcher) leaveUnwritten(r member) {
	switch {
	case m.isClaimed(r) || r.typ.Kind == model.Unit:
	case isGroup(r.typ):
		for _, field := range r.fields() {
			m.leaveUnwritten(field)
		}
	default:
		m.unwritten = append(m.unwritten, r)
	}
}

// isEmptySequence reports whether m is an array or a byte string with nothing in it.
func (m member) isEmptySequence() bool {
	isSequence := m.typ.Kind == model.Array || isByteString(m.typ)
	return isSequence && len(m.value.Items)+len(m.value.Bytes) == 0
}

func sameAtom(w, r member) bool {
	switch {
	case isByteString(w.typ) && isByteString(r.typ):
		return bytes.Equal(w.value.Bytes, r.value.Bytes)
	case w.typ.Bits() == 0 || r.typ.Bits() == 0:
		return w.isEmptySequence() && r.isEmptySequence()
	case len(w.typ.Names) > 0 && len(r.typ.Names) > 0:
		return w.variant() == r.variant()
	case w.typ.Kind == model.FixedBytes && r.typ.Kind == model.FixedBytes:
		return w.leftAligned() == r.leftAligned()
	case w.typ.Kind == r.typ.Kind && w.typ.Decimals == r.typ.Decimals:
		return w.value.Word == r.value.Word
	}
	return w.scaled(r.typ.Decimals).Cmp(r.scaled(w.typ.Decimals)) == 0
}

// variant names the member of a Solidity enum. A lenient decoder may have let through a number that is none.
func (m member) variant() string {
	if !m.value.Word.LtUint64(uint64(len(m.typ.Names))) {
		return ""
	}
	return m.typ.Names[m.value.Word.Uint64()]
}

// leftAligned widens a bytesN as Solidity does.
func (m member) leftAligned() (x model.Word) { return *x.Lsh(&m.value.Word, uint(256-m.typ.Bits())) }

// scaled returns the atom's number times 10^decimals.
func (m member) scaled(decimals uint8) *big.Int {
	n := m.value.Word.ToBig()
	if m.typ.Kind == model.Int && m.value.Word.Sign() < 0 {
		n.Neg(new(model.Word).Neg(&m.value.Word).ToBig())
	}
	return n.Mul(n, new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(decimals)), nil))
}
