package ownscope

import (
	"cmp"
	"slices"

	"example.com/abicheck/internal/core/guarded"
	"example.com/abicheck/model"
)

// This file makes the wires of the search. It changes every word alike, whatever the word is for, so that the laws
// do not depend on the roles that the rules under test give their words.

// alphabet returns the words that wires are made of: small numbers, offsets, the largest word and the type's tags.
func alphabet(n *model.Node) []model.Word {
	words := []model.Word{{0}, {1}, {2}, {32}, {64}, n.Codec().MaxWord()}
	var addTags func(n *model.Node)
	addTags = func(n *model.Node) {
		t := n.Type()
		hasTags := t.Kind == model.Enum && len(t.Parts) > 1
		for i := range t.Parts {
			if hasTags && !slices.Contains(words, n.Tag(i)) {
				words = append(words, n.Tag(i))
			}
			addTags(n.Part(i))
		}
	}
	addTags(n)
	return words
}

// shortWires checks the prefix, and every wire that goes on from it.
func (s *wireSearch) shortWires(n *model.Node, words []model.Word, prefix []byte) {
	s.check(n, prefix)
	if len(prefix) == shortWire*model.WordBytes {
		return
	}
	longer := guarded.AppendJunk(prefix, model.WordBytes)
	for i := range words {
		words[i].PutUint256(longer[len(prefix):])
		s.shortWires(n, words, longer)
	}
}

// damage checks the value's encoding, and that encoding extended, cut, and with each word changed.
func (s *wireSearch) damage(n *model.Node, v *model.Value) {
	wire, err := guarded.Encode(&model.Encoder{}, n, v)
	got, refusal := guarded.Decode(&model.Decoder{}, n, wire)
	if err := cmp.Or(err, refusal); err != nil {
		s.strict.failEncoding(n, v, model.ByteOffsets, func() string {
			return "From this encoding the strict policy gives " + guarded.Outcome(n.Type(), got, err) + "."
		})
		return
	}
	s.check(n, wire)
	for _, extra := range [][]byte{{0}, make([]byte, model.WordBytes), guarded.AppendJunk(nil, model.WordBytes)} {
		s.check(n, slices.Concat(wire, extra))
	}
	words := alphabet(n)
	for at := 0; at < len(wire); at += model.WordBytes {
		s.check(n, wire[:at])
		s.check(n, wire[:at+model.WordBytes-1])
		old := model.WordAt(wire, at)
		near := []model.Word{{1}, {32}, {0, 1}, *new(model.Word).Neg(&model.Word{32})}
		for i := range near {
			near[i].Add(&near[i], &old)
		}
		for _, x := range append(near, words...) {
			x.PutUint256(wire[at:])
			s.check(n, wire)
		}
		old.PutUint256(wire[at:])
	}
}
