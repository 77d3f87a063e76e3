package laws

import (
	"fmt"
	"strconv"

	"example.com/abicheck/enum"
	"example.com/abicheck/model"
)

// conditionStudy runs T1 on both sides of every side condition.
type conditionStudy struct {
	*lab
	encoder model.Encoder
	decoder model.Decoder
	// alone has, for each condition, the cases that break it and no other.
	alone map[model.Conditions]*excluded
	// clashes has the smallest failures at 256 bits from equal payloads, and from different ones.
	clashes [2]*enum.Case
}

type excluded struct {
	cases, roundTrip uint64
	smallest         *enum.Case
	bits             int
}

func studyConditions(l *lab) {
	s := conditionStudy{lab: l, encoder: model.Encoder{Trace: &model.Trace{}}, decoder: lenient(0), alone: map[model.Conditions]*excluded{}}
	conditions := []model.Conditions{model.DistinctTags, model.ArrayLength, model.WireLength}
	scope := "depth 2 at 2, 3 and 4 bits and depth 1 at 8 bits, with arrays of 0 to 2^W+1 equal elements; depth 2 at 256 bits"
	if l.solidity() {
		conditions = conditions[1:]
	} else {
		scope += "; enums over every pattern of equal and distinct names, of 2 constructors, and at depth 1 up to 4"
	}
	for _, c := range conditions {
		s.alone[c] = &excluded{}
	}
	for _, at := range []struct{ bits, depth, ctors int }{{256, 2, 2}, {256, 1, 4}, {2, 2, 2}, {3, 2, 2}, {4, 2, 2}, {8, 1, 4}} {
		b := boundaryBounds(l.rules.Dialect, at.bits, at.depth)
		b.MaxCtors = at.ctors
		for cur := range l.cases(l.at(at.bits), b) {
			s.check(cur.Node, cur.Value, model.WordOffsets)
			s.check(cur.Node, cur.Value, model.ByteOffsets)
		}
	}
	l.of(sideConditions).Scope = scope + "; word and byte offsets"
	l.of(weakerConditions).Scope = l.of(sideConditions).Scope
	needed := l.of(conditionsNeeded)
	needed.Scope = "the cases of side_conditions that break exactly one condition at word offsets"
	for _, c := range conditions {
		x := s.alone[c]
		needed.Direct += x.cases
		needed.Notes = append(needed.Notes, fmt.Sprintf("%s: %d cases break it alone, and %d of those round-trip anyway.", c, x.cases, x.roundTrip))
		s.want(needed, c.String(), x.bits, x.smallest)
	}
	if !l.solidity() {
		s.collideTags()
	}
}

func (s *conditionStudy) check(n *model.Node, v *model.Value, scale model.Scale) {
	s.encoder.Scale, s.decoder.Scale = scale, scale
	var got *model.Value
	wire, err := encode(&s.encoder, n, v)
	if err == nil {
		got, err = decodeExpecting(&s.decoder, n, v, wire, 0, 0)
	}
	ok, broken := err == nil && got.Equal(v), n.Broken(v, len(wire), scale)
	wrap, _ := firstWrap(n.Codec(), s.encoder.Trace, scale)
	for law := range (sideConditions.when(broken == 0) | weakerConditions.when(wrap == nil)).each() {
		if s.of(law).Direct++; !ok {
			s.of(law).fail(n, v, func() Exhibit {
				e := exhibit(n, v, scale)
				e.Decoded = outcome(n.Type(), got, err)
				e.Why = "The case meets the hypotheses, and decodes to " + e.Decoded + "."
				return e
			})
		}
	}
	x := s.alone[broken]
	if x == nil || scale != model.WordOffsets {
		return
	}
	if x.cases++; ok {
		x.roundTrip++
		return
	}
	// Tags also clash by chance in a narrow word, but a witness at 256 bits says more.
	if (broken != model.DistinctTags || n.Codec().WordBits() == 256) && keepSmallest(&x.smallest, n, v) {
		x.bits = n.Codec().WordBits()
	}
	if t := n.Type(); n.Codec().WordBits() == 256 && t.Kind == model.Enum && wrap != nil && wrap.Visit == 0 {
		if t.Parts[0].String() == t.Parts[v.Choice].String() {
			keepSmallest(&s.clashes[0], n, v)
		} else if len(t.Parts) == 2 {
			keepSmallest(&s.clashes[1], n, v)
		}
	}
}

func (s *conditionStudy) want(f *finding, name string, bits int, c *enum.Case) {
	var (
		e     Exhibit
		found bool
	)
	if c != nil {
		e, found = roundTripWitness(must(s.at(bits).Compile(c.Type)), &c.Value, model.WordOffsets)
	}
	f.want(name, e, found)
}

// maxNames is many times the 2^16 or so that a birthday search of 32 bits needs.
const maxNames = 1 << 20

func (s *conditionStudy) collideTags() {
	f := s.of(tagCollisions)
	f.Scope = "the enums of side_conditions at 256 bits; the names C0, C1, ... with no payload, until two tags agree at each of 8, 16 and 32 bits"
	s.want(f, "tags-equal-names", 256, s.clashes[0])
	s.want(f, "tags-one-signature", 256, s.clashes[1])
	unit := &model.Type{}
	for _, bits := range []int{8, 16, 32} {
		var c *enum.Case
		codec := s.at(bits)
		names, tried := birthday("C", func(name string) uint32 { return uint32(codec.Tag(name, unit)[0]) })
		if f.Direct += tried; names != nil {
			c = &enum.Case{
				Type:  &model.Type{Kind: model.Enum, Parts: []*model.Type{unit, unit}, Names: names},
				Value: model.Value{Choice: 1, Items: make([]model.Value, 1)},
			}
		}
		s.want(f, "tags-keccak-"+strconv.Itoa(bits), bits, c)
	}
}

// birthday returns the first two of the names prefix0, prefix1, ... that have one hash.
func birthday(prefix string, hash func(name string) uint32) (names []string, tried uint64) {
	seen := map[uint32]int{}
	for i := range maxNames {
		name := prefix + strconv.Itoa(i)
		h := hash(name)
		if first, ok := seen[h]; ok {
			return []string{prefix + strconv.Itoa(first), name}, uint64(i + 1)
		}
		seen[h] = i
	}
	return nil, maxNames
}
