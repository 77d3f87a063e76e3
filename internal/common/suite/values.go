package suite

import (
	"slices"
	"unicode/utf8"

	"example.com/abicheck/enum"
	"example.com/abicheck/model"
)

// Distinct returns a copy of v with leaves that differ from each other and from
// zero, so that a word in the wrong place shows. No word of the wire moves.
func Distinct(t *model.Type, v model.Value) model.Value {
	v = v.Clone()
	var fill func(t *model.Type, v *model.Value)
	n := uint64(0)
	fill = func(t *model.Type, v *model.Value) {
		if t.Kind == model.Bytes && len(v.Items) > 0 { // it was an array of that many words
			v.Items, v.Bytes = nil, make([]byte, model.WordBytes*len(v.Items)-1)
		}
		for i := range v.Items {
			fill(t.Item(v, i), &v.Items[i])
		}
		if t.Bits() > 0 || len(v.Bytes) > 0 {
			n++
		}
		switch {
		case t.Kind == model.Bool:
			v.Word.SetUint64(n % 2)
		case t.Bits() > 0: // from 11, so that no leaf looks like a length or a tag
			if v.Word.SetUint64(10 + n%117); t.Kind == model.Int && n%2 == 1 {
				v.Word.Neg(&v.Word)
			}
		case t.Kind == model.Bytes || !utf8.Valid(v.Bytes):
			for i := range v.Bytes {
				v.Bytes[i] = byte('a' + (n+uint64(i))%26)
			}
		case len(v.Bytes) == 1:
			v.Bytes[0] = byte('a' + n%26)
		}
	}
	fill(t, &v)
	return v
}

func reversed(values []model.Value) []model.Value {
	values = slices.Clone(values)
	slices.Reverse(values)
	return values
}

// plainNodes is the size up to which a step's case keeps its first atoms, and so stays the smallest.
const plainNodes = 4

// dress swaps a case's atoms for others of the same layout, in a turn that
// differs from case to case, and makes its leaves distinct.
func (s *Suite) dress(c enum.Case, turn int) enum.Case {
	words := slices.DeleteFunc(slices.Clone(s.atoms), func(t *model.Type) bool {
		return t.Bits() == 0 || t.Kind == model.Function
	})
	blobs, mixed := turn%2 == 1, turn%8 < 2 // each new type costs a compiler time
	var swap func(t *model.Type, element bool) *model.Type
	swap = func(t *model.Type, element bool) *model.Type {
		switch {
		case mixed && t.Bits() > 0 && !element: // compilers have arrays of only some atoms
			turn += 8
			return words[turn/8%len(words)]
		case blobs && t.Kind == model.Bytes:
			return &model.Type{Kind: model.String}
		case blobs && t.Kind == model.Array && t.Parts[0].Bits() > 0 && !s.Codec.Dialect().IsSolidity():
			return &model.Type{Kind: model.Bytes}
		}
		out := *t
		out.Parts = make([]*model.Type, len(t.Parts))
		for i, part := range t.Parts {
			out.Parts[i] = swap(part, t.Kind == model.Array)
		}
		return &out
	}
	if c.Type.Nodes() > plainNodes {
		c.Type = swap(c.Type, false)
	}
	return enum.Case{Type: c.Type, Value: Distinct(c.Type, c.Value)}
}

// boundaries has each of the main atoms alone at its ends, and under each constructor.
// A step's own case holds only the first atom of each layout, and real codecs
// are not blind to the others.
func (s *Suite) boundaries() (cases []enum.Case) {
	for _, atom := range s.atoms {
		for _, v := range s.Universe.Values(atom) {
			cases = append(cases, enum.Case{Type: atom, Value: v})
		}
		cases = append(cases, s.under(atom, reversed(s.Universe.Values(atom)))...)
	}
	long := &model.Type{Kind: model.Array, Parts: s.atoms[:1]}
	cases = append(cases, enum.Case{Type: long, Value: Distinct(long, model.Value{Items: make([]model.Value, 5)})})
	return cases
}
