package suite

import (
	"slices"
	"strings"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/model"
)

// Operations returns the standard tasks that are more than one value's round trip. dear is as in a [Selection].
func (s *Suite) Operations(dear bool) []Task {
	if dear {
		return slices.Concat(from(OfPacking, s.concatenations()), s.operations(true))
	}
	return slices.Clone(s.standardOperations())
}

// operations makes Solidity's tasks that are more than one value's round trip.
func (s *Suite) operations(dear bool) []Task {
	if !s.Codec.Dialect().IsSolidity() {
		return nil
	}
	tasks := slices.Concat(from(OfSelectors, s.selectors()), from(OfPacking, s.packed()), from(OfEvents, s.events()),
		from(OfFilters, s.filters()), from(OfNames, s.names()), from(OfWholeABIs, s.wholeABIs()))
	if dear {
		tasks = endsOfSubjects(tasks)
	}
	return slices.Concat(from(OfCombinations, s.shortLists()), tasks, from(OfRanges, s.outOfRange()),
		from(OfDamagedLists, s.damagedLists(dear)), from(OfCostlyWires, s.costly()))
}

// endsOfSubjects keeps the first and the last task of each operation on each subject.
func endsOfSubjects(tasks []Task) (kept []Task) {
	key := func(t Task) [2]string { return [2]string{string(t.Op), t.Subject} }
	last, seen := map[[2]string]int{}, map[[2]string]bool{}
	for i, t := range tasks {
		last[key(t)] = i
	}
	for i, t := range tasks {
		if !seen[key(t)] || last[key(t)] == i {
			kept = append(kept, t)
		}
		seen[key(t)] = true
	}
	return kept
}

// shortLists has the empty argument list, and a byte string before and after each type of one or two nodes.
func (s *Suite) shortLists() []Task {
	blob := &model.Type{Kind: model.Bytes}
	cases := []enum.Case{filled(tupleOf())}
	for _, t := range s.smallTypes(2, s.atoms[0], blob) {
		cases = append(cases, filled(tupleOf(t, blob)), filled(tupleOf(blob, t)))
	}
	return asLists(cases)
}

// asLists sends each tuple as an argument list.
func asLists(cases []enum.Case) (tasks []Task) {
	for _, c := range cases {
		if c.Type.Kind == model.Tuple {
			tasks = append(tasks, Task{c, Operation{Op: protocol.Arguments}})
		}
	}
	return tasks
}

// kindName is a kind's part in a subject.
func kindName(t *model.Type) string { return strings.ReplaceAll(t.Kind.String(), " ", "-") }

// packed has each atom alone and in arrays, and each kind of atom beside each.
func (s *Suite) packed() (tasks []Task) {
	add := func(list enum.Case) {
		tasks = append(tasks, Task{list, Operation{Op: protocol.Packed, Subject: packedSubject(list.Type)}})
	}
	for _, atom := range s.allAtoms() {
		for _, v := range s.someEdgeValues(atom) {
			add(alone(enum.Case{Type: atom, Value: v}))
		}
		if atom.Bits() == 0 {
			continue
		}
		values := s.Universe.Values(atom)
		add(alone(enum.Case{Type: arrayOf(atom), Value: model.Value{Items: values}}))
		if s.isMain(atom) {
			fixed := &model.Type{Kind: model.FixedArray, Size: 2, Parts: []*model.Type{atom}}
			add(alone(enum.Case{Type: fixed, Value: cycled(fixed, values, 1)}))
		}
	}
	add(alone(enum.Case{Type: arrayOf(s.atoms[0])}))
	kinds := s.oneOfEachKind()
	for _, first := range kinds {
		for _, second := range kinds {
			add(filled(tupleOf(first, second)))
		}
		// An operand that may add no bytes must not end the list.
		list := filled(tupleOf(kinds[0], first, kinds[0]))
		list.Value.Items[1] = model.Value{}
		add(list)
	}
	return tasks
}

func packedSubject(list *model.Type) string {
	switch {
	case len(list.Parts) != 1:
		return "several-operands"
	case list.Parts[0].Kind.IsList():
		return "array-of-" + kindName(list.Parts[0].Parts[0])
	}
	return kindName(list.Parts[0])
}

// oneOfEachKind returns the first main atom of each kind.
func (s *Suite) oneOfEachKind() []*model.Type {
	return slices.CompactFunc(slices.Clone(s.atoms), func(a, b *model.Type) bool { return a.Kind == b.Kind })
}
