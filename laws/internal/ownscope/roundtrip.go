package ownscope

import (
	"fmt"

	"example.com/abicheck/internal/core/exhibit"
	"example.com/abicheck/internal/core/guarded"
	"example.com/abicheck/model"
)

// roundTripWitness returns nil unless something wraps in the case's encoding, and it decodes to another value.
func roundTripWitness(n *model.Node, v *model.Value, scale model.Scale) *exhibit.Exhibit {
	encoder, decoder := model.Encoder{Scale: scale, Trace: &model.Trace{}}, guarded.Lenient(scale)
	wire, err := guarded.Encode(&encoder, n, v)
	if err != nil {
		return nil
	}
	got, err := guarded.Decode(&decoder, n, wire)
	e := exhibit.Of(n, v, scale)
	e.Kind, e.Dropped = exhibit.RoundTrip, n.Broken(v, len(wire), scale)
	e.Decoded, e.Why = guarded.Outcome(n.Type(), got, err), whatWrapped(n.Codec(), encoder.Trace, scale)
	if e.Why == "" || err == nil && got.Equal(v) {
		return nil
	}
	return &e
}

func rerunRoundTrip(rules model.Rules, e exhibit.Exhibit) (*exhibit.Exhibit, error) {
	n, v, err := exhibit.ParseCase(rules, e.WordBits, e.Type, e.Value)
	if err != nil {
		return nil, err
	}
	return roundTripWitness(n, &v, e.Offsets), nil
}

// whatWrapped says how an encoding breaks the weaker conditions, or is empty if it meets them.
func whatWrapped(codec *model.Codec, trace *model.Trace, scale model.Scale) string {
	s, earlier := firstWrap(codec, trace, scale)
	if s == nil {
		return ""
	}
	word, bits := s.Start/model.WordBytes, codec.WordBits()
	if s.Role != model.RoleTag {
		exact := stored(s, scale)
		return fmt.Sprintf("The %s in word %d is %d, which a %d-bit word stores as %d.",
			s.Role, word, exact, bits, exact%(1<<bits))
	}
	t := trace.Visits[s.Visit].Node.Type()
	a, b := codec.Preimage(t.Names[earlier], t.Parts[earlier]), codec.Preimage(t.Names[s.Number], t.Parts[s.Number])
	const upshot = "share a tag, and the decoder takes the first."
	if a == b {
		return fmt.Sprintf("Constructors %d and %d both hash %q, so they %s", earlier+1, s.Number+1, a, upshot)
	}
	if !agreeInLowBits(model.Keccak(a), model.Keccak(b), codec.MaxWord()) {
		return fmt.Sprintf("The Keccak hashes of %q and %q agree once they are cut short, so the constructors %s",
			a, b, upshot)
	}
	return fmt.Sprintf("The Keccak hashes of %q and %q agree in their low %d bits, so the constructors %s",
		a, b, bits, upshot)
}

func agreeInLowBits(a, b [model.WordBytes]byte, mask model.Word) bool {
	x, y := model.WordAt(a[:], 0), model.WordAt(b[:], 0)
	return x.And(x.Xor(&x, &y), &mask).IsZero()
}

// firstWrap finds an offset or length that wraps, or a tag that an earlier constructor has.
func firstWrap(codec *model.Codec, trace *model.Trace, scale model.Scale) (span *model.Span, earlier int) {
	for i := range trace.Spans {
		s := &trace.Spans[i]
		isCount := s.Role == model.RoleOffset && !s.Null || s.Role == model.RoleLength
		if isCount && !codec.Holds(stored(s, scale)) {
			return s, 0
		}
		for k := 0; s.Hashed && k < s.Number; k++ {
			if n := trace.Visits[s.Visit].Node; n.Tag(k) == n.Tag(s.Number) {
				return s, k
			}
		}
	}
	return nil, 0
}

func stored(s *model.Span, scale model.Scale) int {
	if s.Role == model.RoleOffset {
		return (s.Number - s.Base) / model.WordBytes * scale.PerWord()
	}
	return s.Number
}
