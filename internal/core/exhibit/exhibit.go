// Package exhibit lays a case out for a reader, with its wire word by word.
package exhibit

import (
	"encoding/hex"
	"slices"
	"strconv"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/core/guarded"
	"example.com/abicheck/model"
)

// An Exhibit is a case laid out for a reader: a counterexample, or a witness.
type Exhibit struct {
	// Name and Kind are set for a witness. The name is its entry in the corpus.
	Name string      `json:"name,omitempty"`
	Kind WitnessKind `json:"kind,omitempty"`
	Why  string      `json:"why"`
	// Dropped has the side conditions that the case breaks, and Leniency what its wire needs.
	Dropped  model.Conditions `json:"dropped,omitempty"`
	Leniency *model.Leniency  `json:"leniency,omitempty"`
	Dialect  model.Dialect    `json:"dialect"`
	WordBits int              `json:"wordBits"`
	Offsets  model.Scale      `json:"offsets"`
	Sample
	// Decoded is what the wire decodes to in place of the value.
	Decoded string `json:"decoded,omitempty"`
	// Twin is the other wire of the value, or the other case with this hash or these bytes.
	Twin *Sample `json:"twin,omitempty"`
	// Size has a counterexample's nodes in the type and the value, so that a merge can keep the smallest.
	Size   [2]int `json:"size,omitzero"`
	Replay string `json:"replay,omitempty"`
}

// A Sample is a case in the notation, with a wire.
type Sample struct {
	Type  string     `json:"type"`
	Value string     `json:"value"`
	Wire  []WireWord `json:"wire"`
}

// A WireWord is one word of a wire, or a run of equal ones.
type WireWord struct {
	// Word is a number in hex. If Raw is set it is that many bytes, and no whole word.
	Word string `json:"word"`
	Raw  bool   `json:"raw,omitempty"`
	// Role is a model.Role, or "none" if no rule touched the word.
	Role string `json:"role"`
	// Target is the index of the word that an offset leads a decoder to.
	Target *int `json:"target,omitempty"`
	// Times is the length of a run, in decimal.
	Times string `json:"times,omitempty"`
}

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
	// TwoValues is a wire to which two decoders give different values.
	TwoValues WitnessKind = "two-values"
	// OneTopic is two values that have one topic when they are indexed.
	OneTopic WitnessKind = "one-topic"
)

// Words lays out a wire with the roles that a trace of its encoding or decoding gives.
func Words(wire []byte, trace *model.Trace, scale model.Scale) []WireWord {
	out := []WireWord{}
	for i, span := range trace.ByWord(len(wire)) {
		start := i * model.WordBytes
		x := model.WordAt(wire, start)
		w := WireWord{Word: x.Hex(), Role: "none"}
		if start+model.WordBytes > len(wire) {
			w = Raw(wire[start:], w.Role)
		}
		if span != nil {
			w.Role = span.Role.String()
		}
		isOffset := span != nil && span.Role == model.RoleOffset && !span.Null && span.Start == start
		if isOffset && x.LtUint64(model.MaxWireBytes) {
			w.Target = new(span.Base/model.WordBytes + int(x[0])/scale.PerWord())
		}
		out = append(out, w)
	}
	return out
}

// longRun is the shortest run of equal words that is folded.
const longRun = 32

func fold(wire []WireWord) []WireWord {
	out := []WireWord{}
	for start := 0; start < len(wire); {
		end := start + 1
		for end < len(wire) && wire[end] == wire[start] {
			end++
		}
		if end-start < longRun {
			out = append(out, wire[start:end]...)
		} else {
			out = append(out, wire[start])
			out[len(out)-1].Times = strconv.Itoa(end - start)
		}
		start = end
	}
	return out
}

// Raw is bytes that are no whole word.
func Raw(b []byte, role string) WireWord {
	return WireWord{Word: "0x" + hex.EncodeToString(b), Raw: true, Role: role}
}

// Of shows a case with its encoding.
func Of(n *model.Node, v *model.Value, scale model.Scale) Exhibit {
	e := model.Encoder{Scale: scale, Trace: &model.Trace{}}
	wire, _ := guarded.Encode(&e, n, v) // a failure leaves no wire, and the caller says why
	return WithWire(n, v, Words(wire, e.Trace, scale), scale)
}

// WithWire shows a case with any wire.
func WithWire(n *model.Node, v *model.Value, wire []WireWord, scale model.Scale) Exhibit {
	d := n.Codec().Dialect()
	typeText, valueText := d.FormatShort(n.Type(), v)
	return Exhibit{Dialect: d, WordBits: n.Codec().WordBits(), Offsets: scale,
		Sample: Sample{typeText, valueText, fold(wire)}}
}

// SizeOf returns what goes in [Exhibit.Size].
func SizeOf(c enum.Case) [2]int { return [2]int{c.Type.Nodes(), c.Value.Nodes()} }

// Keep copies a case out of a cursor's memory, which has the top of its type.
func Keep(n *model.Node, v *model.Value) *enum.Case {
	t := *n.Type()
	t.Parts = slices.Clone(t.Parts)
	return &enum.Case{Type: &t, Value: v.Clone()}
}

// OfWire shows a case with a byte wire that is no encoding. The decoder's trace gives the words their roles.
func OfWire(n *model.Node, v *model.Value, wire []byte, traced *model.Decoder) Exhibit {
	_, _ = guarded.Decode(traced, n, wire) // only the roles are wanted
	return WithWire(n, v, Words(wire, traced.Trace, model.ByteOffsets), model.ByteOffsets)
}
