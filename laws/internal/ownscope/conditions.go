package ownscope

import (
	"fmt"
	"strconv"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/internal/core/exhibit"
	"example.com/abicheck/internal/core/guarded"
	"example.com/abicheck/model"
)

var (
	conditionLaws = &Group{
		[]*claim.Law{sideConditions, conditionsNeeded, weakerConditions, tagCollisions}, checkConditions}

	sideConditions = &claim.Law{Name: "side_conditions", Title: "The round trip holds up to each boundary",
		Statement:  "T1 holds right up to each boundary, at widths where lengths, offsets and tags do wrap.",
		Hypotheses: []string{"distinct-tags", "array-length", "wire-length"}}
	conditionsNeeded = &claim.Law{Name: "conditions_needed", Title: "Each side condition is needed", Witness: true,
		Statement: "Without any one side condition, T1 has a counterexample that meets the others."}
	weakerConditions = &claim.Law{Name: "weaker_conditions", Title: "Weaker side conditions are enough",
		Statement:  "T1 also holds under weaker conditions.",
		Hypotheses: []string{"no stored offset or length wraps", "no earlier constructor has the selected tag"}}
	tagCollisions = &claim.Law{Name: "tag_collisions", Title: "Tags can collide", Witness: true,
		Statement: "Tags collide through equal names, through payloads with one signature, " +
			"and through Keccak cut short.",
		Languages: claim.SolcoreOnly}
)

// BoundaryBounds has cases on both sides of each side condition that the width puts in reach.
func BoundaryBounds(d model.Dialect, bits, depth int) enum.Bounds {
	b := enum.Bounds{Depth: depth, MaxLen: 2, MinCtors: 2, MaxCtors: 2, Repeat: true, ShareNames: true}
	if bits <= 4 || bits <= 8 && depth < 2 {
		b.MaxLen = 1<<bits + 1
	}
	if d.IsSolidity() {
		b.Atoms, b.OnlyAtoms = []*model.Type{wordType, {Kind: model.Bool}}, true
	}
	return b
}

// A conditionSearch runs T1 on both sides of every side condition.
type conditionSearch struct {
	*search
	side, weaker *Finding
	encoder      model.Encoder
	decoder      model.Decoder
	// alone has, for each condition, the cases that break it and no other.
	alone map[model.Conditions]*excluded
	// The smallest failures at 256 bits from constructors with equal payloads, and with different ones.
	equalPayloads, oneSignature *enum.Case
}

type excluded struct {
	cases, roundTrip uint64
	smallest         *enum.Case
	bits             int
}

func checkConditions(outer *search) {
	s := conditionSearch{search: outer, side: outer.of(sideConditions), weaker: outer.of(weakerConditions),
		encoder: model.Encoder{Trace: &model.Trace{}}, alone: map[model.Conditions]*excluded{}}
	conditions := []model.Conditions{model.DistinctTags, model.ArrayLength, model.WireLength}
	scope := "depth 2 at 2, 3 and 4 bits and depth 1 at 8 bits, with arrays of 0 to 2^W+1 equal elements; " +
		"depth 2 at 256 bits"
	if s.solidity() {
		conditions = conditions[1:]
	} else {
		scope += "; enums over every pattern of equal and distinct names, of 2 constructors, and at depth 1 up to 4"
	}
	for _, c := range conditions {
		s.alone[c] = &excluded{}
	}
	scopes := []struct{ bits, depth, ctors int }{{256, 2, 2}, {256, 1, 4}, {2, 2, 2}, {3, 2, 2}, {4, 2, 2}, {8, 1, 4}}
	for _, at := range scopes {
		b := BoundaryBounds(s.rules.Dialect, at.bits, at.depth)
		b.MaxCtors = at.ctors
		for cur := range s.cases(s.at(at.bits), b) {
			s.check(cur.Node, cur.Value, model.WordOffsets)
			s.check(cur.Node, cur.Value, model.ByteOffsets)
		}
	}
	s.side.Scope = scope + "; word and byte offsets"
	s.weaker.Scope = s.side.Scope
	needed := s.of(conditionsNeeded)
	needed.Scope = "the cases of side_conditions that break exactly one condition at word offsets"
	for _, c := range conditions {
		x := s.alone[c]
		needed.Cases += x.cases
		needed.Notes = append(needed.Notes,
			fmt.Sprintf("%s: %d cases break it alone, and %d of those round-trip anyway.", c, x.cases, x.roundTrip))
		needed.want(c.String(), s.witness(x.bits, x.smallest))
	}
	if !s.solidity() {
		s.collideTags()
	}
}

func (s *conditionSearch) check(n *model.Node, v *model.Value, scale model.Scale) {
	s.encoder.Scale, s.decoder.Scale = scale, scale
	wire, err := guarded.Encode(&s.encoder, n, v)
	if err != nil && guarded.IsUnfit(err) {
		return
	}
	broken := n.Broken(v, len(wire), scale)
	wrap, _ := firstWrap(n.Codec(), s.encoder.Trace, scale)
	alone := s.alone[broken]
	if scale != model.WordOffsets {
		alone = nil
	}
	if broken != 0 && wrap != nil && alone == nil {
		return // no law speaks of this case
	}
	// T1 is about every policy. Outside its conditions the wrong value says more than a refusal.
	s.decoder.Policy = model.Lenient
	if broken == 0 {
		s.decoder.Policy = model.Strict
	}
	var got *model.Value
	if err == nil {
		got, err = guarded.Expect(&s.decoder, n, v, wire)
	}
	ok := err == nil && got.Equal(v)
	count := func(f *Finding) {
		f.Cases++
		if !ok {
			f.fail(n, v, func() exhibit.Exhibit {
				e := exhibit.Of(n, v, scale)
				e.Decoded = guarded.Outcome(n.Type(), got, err)
				e.Why = "The case meets the hypotheses, and decodes to " + e.Decoded + "."
				return e
			})
		}
	}
	if broken == 0 {
		count(s.side)
	}
	if wrap == nil {
		count(s.weaker)
	}
	if alone != nil {
		s.exclude(alone, broken, n, v, ok, wrap != nil && wrap.Visit == 0)
	}
}

func (s *conditionSearch) exclude(x *excluded, broken model.Conditions, n *model.Node, v *model.Value, ok, atTop bool) {
	x.cases++
	if ok {
		x.roundTrip++
		return
	}
	t, fullWidth := n.Type(), n.Codec().WordBits() == 256
	// Tags also clash by chance in a narrow word, but a witness at 256 bits says more.
	if (broken != model.DistinctTags || fullWidth) && keepSmallest(&x.smallest, n, v) {
		x.bits = n.Codec().WordBits()
	}
	switch {
	case !fullWidth || t.Kind != model.Enum || !atTop:
	case t.Parts[0].String() == t.Parts[v.Choice].String():
		keepSmallest(&s.equalPayloads, n, v)
	case len(t.Parts) == 2:
		keepSmallest(&s.oneSignature, n, v)
	}
}

func (s *conditionSearch) witness(bits int, c *enum.Case) *exhibit.Exhibit {
	if c == nil {
		return nil
	}
	return roundTripWitness(must(s.at(bits).Compile(c.Type)), &c.Value, model.WordOffsets)
}

func (s *conditionSearch) collideTags() {
	f := s.of(tagCollisions)
	f.Scope = "the enums of side_conditions at 256 bits; the names C0, C1, ... with no payload, " +
		"until two tags agree at each of 8, 16 and 32 bits"
	f.want("tags-equal-names", s.witness(256, s.equalPayloads))
	f.want("tags-one-signature", s.witness(256, s.oneSignature))
	for _, bits := range []int{8, 16, 32} {
		c, tried := CollidingTags(s.at(bits))
		f.Cases += tried
		f.want("tags-keccak-"+strconv.Itoa(bits), s.witness(bits, c))
	}
}

// CollidingTags returns the second constructor of an enum whose two tags agree in their low 32 bits, or nil.
func CollidingTags(codec *model.Codec) (_ *enum.Case, tried uint64) {
	unit := &model.Type{}
	names, tried := birthday("C", func(name string) uint32 { return uint32(codec.Tag(name, unit)[0]) })
	if names == nil {
		return nil, tried
	}
	return &enum.Case{
		Type:  &model.Type{Kind: model.Enum, Parts: []*model.Type{unit, unit}, Names: names},
		Value: model.Value{Choice: 1, Items: make([]model.Value, 1)},
	}, tried
}

// maxNames is many times the 2^16 or so that a birthday search of 32 bits needs.
const maxNames = 1 << 20

// birthday returns the first two of the names prefix0, prefix1, ... that have one hash.
func birthday(prefix string, hash func(name string) uint32) (names []string, tried uint64) {
	seen := map[uint32]int32{}
	for i := range maxNames {
		name := prefix + strconv.Itoa(i)
		h := hash(name)
		if first, ok := seen[h]; ok {
			return []string{prefix + strconv.Itoa(int(first)), name}, uint64(i + 1)
		}
		seen[h] = int32(i)
	}
	return nil, maxNames
}
