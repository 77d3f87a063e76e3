package audit

import (
	"errors"
	"fmt"
	"slices"

	"example.com/abicheck/internal/abicheck/explain"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/internal/common/values"
	"example.com/abicheck/model"
)

// A Way is a second wire for a value.
type Way struct {
	Leniency model.Leniency `json:"leniency"`
	Change   string         `json:"change"`
	// Of is the encoding that was changed, if it is not the item's example.
	Of         string         `json:"of,omitempty"`
	Wire       string         `json:"wire"`
	AcceptedBy []model.Policy `json:"acceptedBy"`
}

// maxExamples limits the values tried for one type.
const maxExamples = 64

// maxExampleWords is past any example that a reader could use.
const maxExampleWords = 2000

// malleability looks for a second wire under each leniency, and prefers one that more policies accept.
func malleability(n *model.Node, selector []byte) (example string, ways []Way) {
	if n.Frame().Head > maxExampleWords || values.Weight(n.Type()) > maxExampleWords {
		return "", nil
	}
	best := map[model.Leniency]Way{}
	for i, v := range examples(n.Type()) {
		wire, err := n.Encode(&v)
		if err != nil {
			continue
		}
		encoding := suite.Hex(slices.Concat(selector, wire))
		if example == "" {
			example = encoding
		}
		for _, damaged := range suite.DamagedWires(n, &v) {
			l, ok := soleLeniency(n, damaged.Wire, &v)
			if !ok {
				continue
			}
			way := Way{Leniency: l, Wire: suite.Hex(slices.Concat(selector, damaged.Wire)),
				AcceptedBy: explain.Judge(n, model.Selector{}, damaged.Wire).AcceptedBy,
				Change:     fmt.Sprintf("%s, in %s, at 0x%x", damaged.Form, damaged.Where, damaged.Address)}
			if i > 0 && encoding != example {
				way.Of = encoding
			}
			if len(way.AcceptedBy) > len(best[l].AcceptedBy) {
				best[l] = way
			}
		}
	}
	for _, l := range model.Leniencies() {
		if way, ok := best[l]; ok {
			ways = append(ways, way)
		}
	}
	return example, ways
}

// soleLeniency returns the one leniency that makes the wire decode to v.
func soleLeniency(n *model.Node, wire []byte, v *model.Value) (model.Leniency, bool) {
	work := suite.WireWork + v.Nodes() + len(wire)/model.WordBytes
	_, err := (&model.Decoder{Work: work}).Decode(n, wire)
	refusal, refused := errors.AsType[*model.Refusal](err)
	if !refused {
		return 0, false
	}
	got, err := (&model.Decoder{Policy: model.Strict.Allow(refusal.Leniency), Work: work}).Decode(n, wire)
	return refusal.Leniency, err == nil && got.Equal(v)
}

// examples returns values that between them take every branch of t, as far as maxExamples allows.
func examples(t *model.Type) []model.Value {
	switch {
	case t.Kind == model.Bool:
		return []model.Value{{Word: model.Word{1}}, {}}
	case t.Kind == model.Bytes || t.Kind == model.String:
		return []model.Value{{Bytes: []byte("a")}}
	case t.Kind.IsAtom():
		return []model.Value{{}} // zero, so that cutting the wire can leave the value as it is
	}
	var values []model.Value
	parts, longest := make([][]model.Value, len(t.Parts)), 1
	for i, part := range t.Parts {
		parts[i] = examples(part)
		longest = max(longest, len(parts[i]))
		for k := 0; t.Kind.IsChoice() && k < len(parts[i]) && len(values) < maxExamples; k++ {
			values = append(values, model.Value{Choice: i, Items: parts[i][k : k+1]})
		}
	}
	for k := 0; !t.Kind.IsChoice() && k < longest; k++ {
		var items []model.Value
		for _, part := range parts {
			items = append(items, part[min(k, len(part)-1)])
		}
		if t.Kind == model.FixedArray {
			items = slices.Repeat(items, t.Size)
		}
		values = append(values, model.Value{Items: items})
	}
	return values
}
