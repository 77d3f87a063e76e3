// Package compare finds the smallest cases on which two dialects write different bytes.
package compare

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/internal/common/wiretable"
	"example.com/abicheck/laws"
	"example.com/abicheck/model"
)

// A Report has one difference for each constructor whose own rule differs.
type Report struct {
	Schema   int              `json:"schema"`
	Dialects [2]model.Dialect `json:"dialects"`
	Depth    int              `json:"depth"`
	// Compared counts the cover cases that both dialects have, and LeftOut the others.
	Compared    int              `json:"compared"`
	LeftOut     int              `json:"leftOut"`
	Differences [][2]laws.Sample `json:"differences"`
}

// Run compares two dialects on the cover suite of the one with Solcore's grammar.
func Run(ctx context.Context, a, b model.Dialect, depth int) (*Report, error) {
	r := &Report{Schema: 1, Dialects: [2]model.Dialect{a, b}, Depth: depth, Differences: [][2]laws.Sample{}}
	if a == b {
		return nil, fmt.Errorf("both dialects are %s", a)
	}
	s, codecs := suite.New(min(a, b)), [2]*model.Codec{a.Codec(), b.Codec()}
	cases, err := s.Cover(ctx, depth)
	if err != nil {
		return nil, err
	}
	differs := func(c enum.Case) bool {
		x, y, ok := encodeBoth(codecs, c)
		return ok && !bytes.Equal(x.wire, y.wire)
	}
	var causes []model.Kind
	for _, c := range cases {
		if _, _, ok := encodeBoth(codecs, c); !ok {
			r.LeftOut++
			continue
		}
		// The difference must be the top constructor's own, in the case and in what it shrinks to.
		own := func(x enum.Case) bool {
			return x.Type.Kind == c.Type.Kind && differs(x) && !hasDifferingPart(x.Type, differs)
		}
		if r.Compared++; !slices.Contains(causes, c.Type.Kind) && own(c) {
			x, y, _ := encodeBoth(codecs, s.Universe.Shrink(c, own))
			causes, r.Differences = append(causes, c.Type.Kind),
				append(r.Differences, [2]laws.Sample{x.sample(), y.sample()})
		}
	}
	return r, nil
}

func hasDifferingPart(t *model.Type, differs func(enum.Case) bool) bool {
	return suite.Has(t, func(part *model.Type) bool {
		return part != t && differs(enum.Case{Type: part, Value: suite.Distinct(part, filled(part))})
	})
}

// filled returns a value with an element in every array, and the last branch of every choice.
func filled(t *model.Type) (v model.Value) {
	parts := t.Parts
	if t.Kind.IsChoice() {
		v.Choice = len(parts) - 1
		parts = parts[v.Choice:]
	}
	for _, part := range parts {
		v.Items = append(v.Items, filled(part))
	}
	return v
}

type encoded struct {
	enum.Case
	dialect model.Dialect
	wire    []byte
	trace   *model.Trace
}

func (e encoded) sample() laws.Sample {
	return laws.Sample{Type: e.dialect.Format(e.Type), Value: model.FormatValue(e.Type, &e.Value),
		Wire: laws.WireWords(e.wire, e.trace, model.ByteOffsets)}
}

func encodeBoth(codecs [2]*model.Codec, c enum.Case) (x, y encoded, ok bool) {
	x, okX := encodeIn(codecs[0], c)
	y, okY := encodeIn(codecs[1], c)
	return x, y, okX && okY
}

func encodeIn(codec *model.Codec, c enum.Case) (e encoded, ok bool) {
	compile := codec.Compile
	if codec.Dialect().IsSolidity() {
		if c.Type.Kind == model.Pair {
			compile = codec.CompileArgs
		}
		if suite.Has(c.Type, func(t *model.Type) bool { return t.Kind.IsChoice() && len(t.Parts) > 1 }) {
			return e, false
		}
		c = enum.Case{Type: solidityType(c.Type), Value: solidityValue(c.Type, c.Value)}
	}
	n, err := compile(c.Type)
	if err != nil {
		return e, false
	}
	encoder := model.Encoder{Trace: &model.Trace{}}
	wire, err := encoder.Encode(n, &c.Value)
	return encoded{c, codec.Dialect(), wire, encoder.Trace}, err == nil
}

// members returns the operands of a chain of pairs, which is what a tup or struct holds.
func members(t *model.Type) []*model.Type {
	switch t.Kind {
	case model.Unit:
		return nil
	case model.Tup, model.Enum:
		t = t.Parts[0]
	}
	var parts []*model.Type
	for ; t.Kind == model.Pair; t = t.Parts[1] {
		parts = append(parts, t.Parts[0])
	}
	return append(parts, t)
}

// solidityType is how a programmer would port t: unit, pairs, tups and structs all become tuples.
func solidityType(t *model.Type) *model.Type {
	switch {
	case t.Kind == model.Array:
		return &model.Type{Kind: model.Array, Parts: []*model.Type{solidityType(t.Parts[0])}}
	case t.Kind.IsAtom() && t.Kind != model.Unit:
		return t
	}
	tuple := &model.Type{Kind: model.Tuple}
	for _, part := range members(t) {
		tuple.Parts = append(tuple.Parts, solidityType(part))
	}
	return tuple
}

func solidityValue(t *model.Type, v model.Value) (out model.Value) {
	switch {
	case t.Kind.IsAtom():
		return v
	case t.Kind == model.Array:
		for _, item := range v.Items {
			out.Items = append(out.Items, solidityValue(t.Parts[0], item))
		}
		return out
	case t.Kind != model.Pair:
		t, v = t.Parts[0], v.Items[0]
	}
	for ; t.Kind == model.Pair; t, v = t.Parts[1], v.Items[1] {
		out.Items = append(out.Items, solidityValue(t.Parts[0], v.Items[0]))
	}
	out.Items = append(out.Items, solidityValue(t, v))
	return out
}

// Text lays the differences out with their wires side by side.
func (r *Report) Text() string {
	var b strings.Builder
	text := fmt.Sprintf("%s and %s were compared on %s of the cover suite to depth %d.", r.Dialects[0], r.Dialects[1],
		markup.Count(r.Compared, "case"), r.Depth)
	if slices.Contains(r.Dialects[:], model.Solidity) {
		text += fmt.Sprintf(" Unit, pairs, tups and structs stand for tuples, and an outermost pair for an "+
			"argument list. Left out, as Solidity has no sums or enums: %s.", markup.Count(r.LeftOut, "case"))
	}
	b.WriteString(markup.Wrap("", text+" Found, as the smallest for each constructor: "+
		markup.Count(len(r.Differences), "difference")+"."))
	for _, d := range r.Differences {
		b.WriteString("\n" + markup.Table("", [][]string{
			{r.Dialects[0].String(), d[0].Type + " = " + d[0].Value}, {r.Dialects[1].String(),
				d[1].Type + " = " + d[1].Value}}))
		b.WriteString(markup.Table("  ",
			wiretable.SideBySide(r.Dialects[0].String(), r.Dialects[1].String(), d[0].Wire, d[1].Wire)))
	}
	return b.String()
}
