package compat

import (
	"bytes"
	"cmp"
	"math/big"
	"slices"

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

const noPartner = -1

// partners returns, for each of the writer's members, the index of the reader's that corresponds: the one of
// its name, or else the one in its position, unless that has a namesake.
func partners(written, read []string) []int {
	partner, taken := slices.Repeat([]int{noPartner}, len(written)), make([]bool, len(read))
	for i, name := range written {
		for j := 0; name != "" && j < len(read); j++ {
			if read[j] == name && !taken[j] {
				partner[i], taken[j] = j, true
				break
			}
		}
	}
	for i := range min(len(written), len(read)) {
		if partner[i] == noPartner && !taken[i] {
			partner[i] = i
		}
	}
	return partner
}

func namesOf(members []member) []string {
	names := make([]string, len(members))
	for i, m := range members {
		names[i] = m.name
	}
	return names
}

func partNames(t *model.Type) []string {
	names := make([]string, len(t.Parts))
	for i := range names {
		names[i] = nameOf(t, i)
	}
	return names
}

// mismatches returns the places where both values have something, and it is not the same.
func mismatches(written, read member) [][2]member {
	var m matcher
	m.compare(written, read)
	return m.found
}

type matcher struct{ found [][2]member }

func (m *matcher) compare(w, r member) {
	wk, rk := w.typ.Kind, r.typ.Kind
	same := true
	switch {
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
	}
	if !same {
		m.found = append(m.found, [2]member{w, r})
	}
}

func (m *matcher) compareMembers(written, read []member) {
	switch {
	case gathers(written, read):
		written = written[0].members()
	case gathers(read, written):
		read = read[0].members()
	}
	for i, j := range partners(namesOf(written), namesOf(read)) {
		if j != noPartner {
			m.compare(written[i], read[j])
		}
	}
}

// gathers reports whether one side has put in a single struct what the other has as loose members.
func gathers(one, loose []member) bool {
	if len(one) != 1 || len(loose) < 2 || !isProduct(one[0].typ) {
		return false
	}
	hasNamesake := one[0].name != "" && slices.Contains(namesOf(loose), one[0].name)
	return !hasNamesake && !isProduct(loose[0].typ)
}

func sameAtom(w, r member) bool {
	switch {
	case isByteString(w.typ) && isByteString(r.typ):
		return bytes.Equal(w.value.Bytes, r.value.Bytes)
	case w.typ.Bits() == 0 || r.typ.Bits() == 0:
		return false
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

// unchanged reports whether two types are one but for a plain renaming of members.
func unchanged(a, b *model.Type) bool {
	sameTop := a.Kind == b.Kind && a.Size == b.Size && a.Decimals == b.Decimals && a.Enumerated == b.Enumerated
	if !sameTop || !slices.EqualFunc(a.Parts, b.Parts, unchanged) {
		return false
	}
	if !isProduct(a) {
		return slices.Equal(a.Names, b.Names)
	}
	for i, j := range partners(partNames(a), partNames(b)) {
		if i != j {
			return false
		}
	}
	return true
}
