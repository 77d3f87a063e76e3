package laws

import (
	"bytes"
	"errors"
	"fmt"

	"example.com/abicheck/model"
)

// A WitnessKind says what a witness shows, and so how to run it again.
type WitnessKind string

// The kinds of witness.
const (
	// RoundTrip is a case that breaks a side condition and decodes to something else.
	RoundTrip WitnessKind = "round-trip"
	// RunLength is the same for a value too long to write out.
	RunLength WitnessKind = "run-length"
	// TwoWires is a wire that needs one leniency, and the encoding of its value.
	TwoWires WitnessKind = "two-wires"
	// OneSignature is two types with one signature and different layouts.
	OneSignature WitnessKind = "one-signature"
	// OneSelector is two signatures with one selector.
	OneSelector WitnessKind = "one-selector"
	// OnePacking is two values with one packed encoding.
	OnePacking WitnessKind = "one-packing"
)

// ErrNoWitness is Rerun's error for a case that runs, but no longer shows anything.
var ErrNoWitness = errors.New("it is no longer a witness")

// Rerun runs a witness's inputs under the rules, and returns the witness that
// they make now. An error other than [ErrNoWitness] means that e is malformed.
func Rerun(rules model.Rules, e Exhibit) (now Exhibit, err error) {
	defer guard(&err)
	if e.Twin == nil && e.Kind != RoundTrip && e.Kind != RunLength {
		return now, errors.New("it has no twin")
	}
	var found bool
	switch e.Kind {
	case RoundTrip:
		n, v, bad := parseCase(rules, e.WordBits, e.Type, e.Value)
		if err = bad; err == nil {
			now, found = roundTripWitness(n, &v, e.Offsets)
		}
	case RunLength:
		now, found, err = rerunLong(rules, e)
	case TwoWires:
		now, found, err = rerunWires(rules, e)
	case OneSignature:
		now, found, err = rerunSignatures(rules, e)
	case OneSelector:
		now, found, err = rerunSelectors(rules, e)
	case OnePacking:
		now, found, err = rerunPacking(rules, e)
	default:
		err = fmt.Errorf("unknown kind %q", e.Kind)
	}
	if err == nil && !found {
		err = ErrNoWitness
	}
	now.Name = e.Name
	return now, err
}

func roundTripWitness(n *model.Node, v *model.Value, scale model.Scale) (Exhibit, bool) {
	encoder, decoder := model.Encoder{Scale: scale, Trace: &model.Trace{}}, lenient(scale)
	wire, err := encode(&encoder, n, v)
	if err != nil {
		return Exhibit{}, false
	}
	got, err := decode(&decoder, n, wire)
	e := exhibit(n, v, scale)
	e.Kind, e.Dropped, e.Decoded = RoundTrip, n.Broken(v, len(wire), scale), outcome(n.Type(), got, err)
	e.Why = whatWrapped(n.Codec(), encoder.Trace, scale)
	return e, e.Why != "" && (err != nil || !got.Equal(v))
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
		return fmt.Sprintf("The %s in word %d is %d, which a %d-bit word stores as %d.", s.Role, word, exact, bits, exact%(1<<bits))
	}
	t := trace.Visits[s.Visit].Node.Type()
	a, b := codec.Preimage(t.Names[earlier], t.Parts[earlier]), codec.Preimage(t.Names[s.Number], t.Parts[s.Number])
	if a == b {
		return fmt.Sprintf("Constructors %d and %d both hash %q, so they share a tag, and the decoder takes the first.", earlier+1, s.Number+1, a)
	}
	return fmt.Sprintf("The Keccak hashes of %q and %q agree in their low %d bits, so the constructors share a tag, and the decoder takes the first.", a, b, bits)
}

// firstWrap finds an offset or length that wraps, or a tag that an earlier constructor has.
func firstWrap(codec *model.Codec, trace *model.Trace, scale model.Scale) (span *model.Span, earlier int) {
	for i := range trace.Spans {
		s := &trace.Spans[i]
		if (s.Role == model.RoleOffset || s.Role == model.RoleLength) && !codec.Holds(stored(s, scale)) {
			return s, 0
		}
		for n, k := trace.Visits[s.Visit].Node, 0; s.Hashed && k < s.Number; k++ {
			if n.Tag(k) == n.Tag(s.Number) {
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

func wiresWitness(n *model.Node, wire []byte, l model.Leniency) (Exhibit, bool) {
	decoder := model.Decoder{Policy: model.Strict.Allow(l), Trace: &model.Trace{}}
	v, err := decode(&decoder, n, wire)
	if err != nil || len(decoder.Trace.Uses) == 0 {
		return Exhibit{}, false
	}
	canonical, err := encode(&model.Encoder{}, n, v)
	if err != nil || bytes.Equal(canonical, wire) {
		return Exhibit{}, false
	}
	e, twin := exhibitWire(n, v, WireWords(wire, decoder.Trace, model.ByteOffsets), model.ByteOffsets), exhibit(n, v, model.ByteOffsets)
	e.Kind, e.Leniency, e.Twin = TwoWires, &l, &twin.Sample
	e.Why = fmt.Sprintf("The wire has %s at word %d. It still decodes to %s, which encodes to another wire.",
		l.Meaning(), decoder.Trace.Uses[0].Address/model.WordBytes, e.Value)
	return e, true
}

func rerunWires(rules model.Rules, e Exhibit) (Exhibit, bool, error) {
	n, err := compileText(rules, e.WordBits, e.Type)
	if err != nil || e.Leniency == nil {
		return Exhibit{}, false, errors.Join(err, errors.New("it needs a type and a leniency"))
	}
	var wire []byte
	for _, w := range e.Wire {
		var x model.Word
		if err := x.SetFromHex(w.Word); err != nil {
			return Exhibit{}, false, fmt.Errorf("the word %q: %w", w.Word, err)
		}
		wire = append(wire, x.PaddedBytes(model.WordBytes)...)
	}
	now, found := wiresWitness(n, wire, *e.Leniency)
	return now, found, nil
}
