package suite

import (
	"slices"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/model"
)

// damagedName is the name of the entries whose data is damaged. It keeps their cases apart from all others.
const damagedName = "damaged"

// damagedLists gives the same damaged wires to every operation that decodes a list. A library may check one value
// strictly and a call loosely, through a flag or a decoder of its own.
func (s *Suite) damagedLists(dear bool) (tasks []Task) {
	lists := s.listsToDamage(dear)
	for _, op := range protocol.Ops() {
		if !op.DecodesList() {
			continue
		}
		for _, list := range lists {
			task := readingOf(op, list.Case)
			task.Damaged = list.Damaged
			tasks = append(tasks, task)
		}
	}
	return tasks
}

// listsToDamage returns small argument lists that have between them each damaged wire once in each sort of list.
func (s *Suite) listsToDamage(dear bool) (lists []Task) {
	// A decoder may check the size of a static list in one step, and may unwrap a list of one.
	type sortOfList struct{ isDynamic, isSingle bool }
	pickers := map[sortOfList]*Picker{}
	for _, c := range s.smallLists() {
		node, err := s.Codec.CompileArgs(c.Type)
		if err != nil {
			continue // changed rules refuse the type
		}
		sort := sortOfList{node.Frame().Dynamic, len(c.Type.Parts) == 1}
		if dear && sort.isSingle {
			continue // a compiler decodes one value as a list of one
		}
		if pickers[sort] == nil {
			pickers[sort] = &Picker{PerSite: 1}
		}
		if picked := pickers[sort].Pick(node, &c.Value); picked != nil {
			lists = append(lists, Task{c, Operation{Damaged: picked}})
		}
	}
	return lists
}

// smallLists has each kind of atom alone, and each composite of up to three nodes, alone and as the list itself.
func (s *Suite) smallLists() (lists []enum.Case) {
	for _, atom := range s.oneOfEachKind() {
		lists = append(lists, filled(tupleOf(atom)))
		for _, v := range s.Universe.Values(atom) {
			lists = append(lists, alone(enum.Case{Type: atom, Value: v}))
		}
	}
	composites := slices.DeleteFunc(s.smallTypes(3, s.atoms[0], &model.Type{Kind: model.Bytes}),
		func(t *model.Type) bool { return t.Kind.IsAtom() })
	for _, t := range composites {
		lists = append(lists, filled(tupleOf(t)))
		if t.Kind == model.Tuple && len(t.Parts) > 1 {
			lists = append(lists, filled(t))
		}
	}
	return lists
}

// readingOf returns the task in which an operation decodes the list. It has the subject of the other tasks that
// are like it, so that a failure on the undamaged wire joins their group.
func readingOf(op protocol.Op, list enum.Case) Task {
	task := Task{list, Operation{Op: op}}
	subject := aloneSubject
	switch op {
	case protocol.Arguments:
		return task
	case protocol.DecodeEvent:
		e := newEvent(damagedName, list, nil, false)
		return e.task(op, e.subject())
	case protocol.DecodeNamed, protocol.DecodeObject:
		task.Entry, task.Subject = entryOf(model.FunctionEntry, damagedName, list.Type), subjectOf(op, inOrderSubject)
		return task
	case protocol.DecodeResult:
		task.Entry, task.Call = entryOf(model.FunctionEntry, damagedName, tupleOf()), new(filled(tupleOf()))
		task.Entry.Outputs, subject = protocol.Parameters(list.Type), outputsSubject
	default:
		task.Entry = entryOf(entryKindOf(op), damagedName, list.Type)
	}
	task.Subject, task.Contract = subjectOf(op, subject), []*protocol.Entry{task.Entry}
	return task
}

// entryKindOf returns the kind of entry that an operation on a whole ABI is about.
func entryKindOf(op protocol.Op) model.EntryKind {
	for _, k := range entryKinds {
		if slices.Contains(k.ops, op) {
			return k.kind
		}
	}
	return model.FunctionEntry
}
