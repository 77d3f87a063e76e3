package compare

import (
	"slices"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/model"
)

// port returns a Solcore case as a programmer would write it in Solidity, which has no sums or enums.
// An outermost pair becomes an argument list.
func port(c enum.Case) (_ enum.Case, isPortable bool) {
	if suite.Has(c.Type, func(t *model.Type) bool { return t.Kind.IsChoice() && len(t.Parts) > 1 }) {
		return c, false
	}
	ported := enum.Case{Type: solidityType(c.Type), Value: solidityValue(c.Type, c.Value)}
	if c.Type.Kind == model.Pair {
		ported.Type.Arguments = true
	}
	return ported, true
}

// chained writes each tuple of a case that is no argument list as Solcore's tup of a chain of pairs.
func chained(c enum.Case) enum.Case {
	if c.Type.Kind != model.Tuple && c.Type.Kind != model.Pair {
		return c // the solver's cases have a tuple only among its neighbours
	}
	t, parts := *c.Type, make([]enum.Case, len(c.Type.Parts))
	t.Parts = make([]*model.Type, len(parts))
	v := model.Value{Items: make([]model.Value, len(parts))}
	for i, part := range c.Type.Parts {
		parts[i] = chained(enum.Case{Type: part, Value: c.Value.Items[i]})
		t.Parts[i], v.Items[i] = parts[i].Type, parts[i].Value
	}
	if t.Kind == model.Pair || t.Arguments {
		return enum.Case{Type: &t, Value: v}
	}
	content := enum.Case{Type: &model.Type{Kind: model.Unit}}
	for i, part := range slices.Backward(parts) {
		if i == len(parts)-1 {
			content = part
		} else {
			content = product(model.Type{Kind: model.Pair}, part, content)
		}
	}
	return product(model.Type{Kind: model.Tup}, content)
}

// members returns the operands of a chain of pairs, which is what a tup or struct holds.
func members(t *model.Type) []*model.Type {
	switch t.Kind {
	case model.Tuple:
		return t.Parts
	case model.Tup, model.Enum:
		t = t.Parts[0]
	}
	if t.Kind == model.Unit {
		return nil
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
	tuple := &model.Type{Kind: model.Tuple, Arguments: t.Arguments}
	for _, part := range members(t) {
		tuple.Parts = append(tuple.Parts, solidityType(part))
	}
	return tuple
}

func solidityValue(t *model.Type, v model.Value) (out model.Value) {
	switch {
	case t.Kind.IsAtom():
		return v
	case t.Kind == model.Array || t.Kind == model.Tuple:
		for i, item := range v.Items {
			out.Items = append(out.Items, solidityValue(t.Item(&v, i), item))
		}
		return out
	case t.Kind != model.Pair:
		t, v = t.Parts[0], v.Items[0]
	}
	if t.Kind == model.Unit {
		return out
	}
	for ; t.Kind == model.Pair; t, v = t.Parts[1], v.Items[1] {
		out.Items = append(out.Items, solidityValue(t.Parts[0], v.Items[0]))
	}
	out.Items = append(out.Items, solidityValue(t, v))
	return out
}
