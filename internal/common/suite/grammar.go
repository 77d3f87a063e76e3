package suite

import (
	"slices"

	"example.com/abicheck/enum"
	"example.com/abicheck/model"
)

// allAtoms returns every atom of the dialect, the main ones first. A Solidity enum is a uint8 to a library.
func (s *Suite) allAtoms() []*model.Type {
	atoms := slices.Clone(s.atoms)
	for _, form := range s.Codec.Dialect().Forms() {
		if !form.Kind.IsAtom() || form.Enumerated {
			continue
		}
		for _, t := range form.Outlines(0) {
			if !s.isMain(t) {
				atoms = append(atoms, t)
			}
		}
	}
	return atoms
}

func (s *Suite) isMain(t *model.Type) bool {
	return slices.ContainsFunc(s.atoms, func(main *model.Type) bool {
		return main.Kind == t.Kind && main.Size == t.Size
	})
}

// constructors returns the outline of each constructor with 1 to maxParts parts, and T[k] for each given k.
func (s *Suite) constructors(maxParts int, sizes ...int) (outlines []*model.Type) {
	for _, form := range s.Codec.Dialect().Forms() {
		if form.Kind.IsAtom() || form.Arguments {
			continue
		}
		for _, outline := range form.Outlines(maxParts) {
			switch {
			case outline.Kind == model.FixedArray:
				for _, k := range sizes {
					outlines = append(outlines, &model.Type{Kind: outline.Kind, Size: k, Parts: outline.Parts})
				}
			case len(outline.Parts) > 0:
				outlines = append(outlines, outline)
			}
		}
	}
	return outlines
}

func withParts(outline *model.Type, parts ...*model.Type) *model.Type {
	t := *outline
	t.Parts = parts
	return &t
}

func arrayOf(t *model.Type) *model.Type {
	return &model.Type{Kind: model.Array, Parts: []*model.Type{t}}
}

func tupleOf(parts ...*model.Type) *model.Type { return &model.Type{Kind: model.Tuple, Parts: parts} }

// alone returns the argument list whose one member is c.
func alone(c enum.Case) enum.Case {
	return enum.Case{Type: tupleOf(c.Type), Value: model.Value{Items: []model.Value{c.Value}}}
}

// smallTypes returns every type of up to maxNodes constructors and leaves, smallest first.
// Tuples and enums have up to three parts, and T[k] has k = 1 or 2.
func (s *Suite) smallTypes(maxNodes int, leaves ...*model.Type) []*model.Type {
	byNodes := [][]*model.Type{nil, leaves}
	for nodes := 2; nodes <= maxNodes; nodes++ {
		var level []*model.Type
		for _, outline := range s.constructors(3, 1, 2) {
			for _, parts := range rows(byNodes, len(outline.Parts), nodes-1) {
				level = append(level, withParts(outline, parts...))
			}
		}
		byNodes = append(byNodes, level)
	}
	return slices.Concat(byNodes...)
}

// rows returns every sequence of count types that have so many nodes in all.
func rows(byNodes [][]*model.Type, count, nodes int) (all [][]*model.Type) {
	if count == 0 && nodes == 0 {
		return [][]*model.Type{nil}
	}
	for last := 1; count > 0 && last <= nodes; last++ {
		for _, before := range rows(byNodes, count-1, nodes-last) {
			for _, t := range byNodes[last] {
				all = append(all, append(slices.Clip(before), t))
			}
		}
	}
	return all
}

// product returns every sequence that takes its first item from the first set, and so on.
func product[T model.Value | parameter | int](sets ...[]T) [][]T {
	all := [][]T{nil}
	for _, set := range sets {
		var longer [][]T
		for _, before := range all {
			for _, item := range set {
				longer = append(longer, append(slices.Clip(before), item))
			}
		}
		all = longer
	}
	return all
}

// branches returns a value of t for each way through its choices. Arrays have two elements, and nothing is empty.
func branches(t *model.Type) (values []model.Value) {
	switch {
	case t.Kind == model.Bytes || t.Kind == model.String:
		return []model.Value{{Bytes: []byte{'a'}}}
	case t.Kind.IsChoice():
		for choice, part := range t.Parts {
			for _, v := range branches(part) {
				values = append(values, model.Value{Choice: choice, Items: []model.Value{v}})
			}
		}
	case t.Kind.IsList():
		elements := branches(t.Parts[0])
		for first := range elements {
			values = append(values, cycled(t, elements, first))
		}
	default:
		members := make([][]model.Value, len(t.Parts))
		for i, part := range t.Parts {
			members[i] = branches(part)
		}
		for _, items := range product(members...) {
			values = append(values, model.Value{Items: items})
		}
	}
	return values
}

// cycled returns a value of t whose items are taken in turn from the given ones. An array gets two.
func cycled(t *model.Type, items []model.Value, first int) (v model.Value) {
	count := len(t.Parts)
	switch {
	case t.Kind == model.Array:
		count = 2
	case t.Kind == model.FixedArray:
		count = t.Size
	case t.Kind.IsChoice():
		count = 1
	}
	for i := range count {
		v.Items = append(v.Items, items[(first+i)%len(items)])
	}
	return v
}

// filled returns a case of t in which nothing is empty and the leaves differ.
func filled(t *model.Type) enum.Case { return enum.Case{Type: t, Value: Distinct(t, branches(t)[0])} }

// under returns a case for each constructor of one or two parts, with the atom in each and the values in turn.
func (s *Suite) under(atom *model.Type, values []model.Value) (cases []enum.Case) {
	for _, outline := range s.constructors(2, 2) {
		t := withParts(outline, slices.Repeat([]*model.Type{atom}, len(outline.Parts))...)
		cases = append(cases, enum.Case{Type: t, Value: cycled(t, values, 0)})
	}
	return cases
}

// Every combination has at most combinationNodes nodes, and the largest have at most combinationDepth levels.
const (
	combinationNodes = 6
	combinationDepth = 3
)

// Combinations returns every small combination of constructors over a word and a byte string, on each of its
// branches, smallest first. The induction's steps stand for these only if a codec is blind to its children.
func (s *Suite) Combinations() (cases []enum.Case) {
	for _, t := range s.smallTypes(combinationNodes, s.atoms[0], &model.Type{Kind: model.Bytes}) {
		if t.Nodes() == combinationNodes && t.Depth() > combinationDepth {
			continue
		}
		for _, v := range branches(t) {
			cases = append(cases, enum.Case{Type: t, Value: Distinct(t, v)})
		}
	}
	return cases
}

// argumentLists returns every list of up to four nodes, and those of five that have two levels.
// Their leaves are the given atoms in turn.
func (s *Suite) argumentLists(atoms ...string) (lists []*model.Type) {
	var turn int
	var replace func(t *model.Type) *model.Type
	replace = func(t *model.Type) *model.Type {
		if t.Kind.IsAtom() {
			turn++
			return s.mustParse(atoms[turn%len(atoms)])
		}
		parts := make([]*model.Type, len(t.Parts))
		for i, part := range t.Parts {
			parts[i] = replace(part)
		}
		return withParts(t, parts...)
	}
	for _, t := range s.smallTypes(5, s.atoms[0]) {
		isSmall := t.Nodes() <= 4 || t.Depth() <= 2
		if t.Kind == model.Tuple && isSmall {
			lists = append(lists, replace(t))
		}
	}
	return lists
}
