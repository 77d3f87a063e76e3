package suite

import (
	"slices"
	"strings"

	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/model"
)

// An item is an entry of a generated ABI, with the tuples of its inputs and outputs.
type item struct {
	entry           *protocol.Entry
	inputs, outputs *model.Type
}

// The subjects of an entry that is the whole ABI, and of a function that has only outputs.
const (
	aloneSubject   = "alone"
	outputsSubject = "outputs"
)

// entryKinds has the kinds of entry that have inputs, with the operations on each.
var entryKinds = []struct {
	kind model.EntryKind
	ops  []protocol.Op
}{
	{model.FunctionEntry,
		[]protocol.Op{protocol.EncodeCall, protocol.DecodeCall, protocol.EncodeResult, protocol.DecodeResult}},
	{model.ErrorEntry, []protocol.Op{protocol.EncodeError, protocol.DecodeError}},
	{model.EventEntry, []protocol.Op{protocol.DecodeLog}},
	{model.ConstructorEntry, []protocol.Op{protocol.EncodeDeploy}},
}

// newItem makes an entry whose outputs differ from its inputs, and from those of each overload.
// An event indexes its first input, if that is a number.
func newItem(kind model.EntryKind, name string, inputs *model.Type) item {
	it := item{entry: entryOf(kind, name, inputs), inputs: inputs}
	switch {
	case kind == model.FunctionEntry:
		it.outputs = tupleOf(append([]*model.Type{{Kind: model.String}}, inputs.Parts...)...)
		it.entry.Outputs = protocol.Parameters(it.outputs)
	case kind == model.EventEntry && len(inputs.Parts) > 0:
		it.entry.Inputs[0].Indexed = new(inputs.Parts[0].Kind == model.Uint)
	}
	return it
}

// tasks runs the operations on the item, in an ABI.
func (it item) tasks(ops []protocol.Op, subject string, contract ...*protocol.Entry) (tasks []Task) {
	for _, op := range ops {
		task := Task{filled(it.inputs), Operation{Op: op, Entry: it.entry, Subject: subjectOf(op, subject),
			Contract: append([]*protocol.Entry{}, contract...)}}
		if op == protocol.EncodeResult || op == protocol.DecodeResult {
			task.Call, task.Case = new(task.Case), filled(it.outputs)
		}
		tasks = append(tasks, task)
	}
	return tasks
}

// beside runs the operations with another entry before the item, and after it.
func (it item) beside(other *protocol.Entry, ops []protocol.Op, subject string) []Task {
	return slices.Concat(it.tasks(ops, subject, other, it.entry), it.tasks(ops, subject, it.entry, other))
}

// signatures returns the empty list, each kind of atom alone, and each constructor over a word and over a bool.
func (s *Suite) signatures() []*model.Type {
	word, flag := s.atoms[0], &model.Type{Kind: model.Bool}
	lists := []*model.Type{tupleOf(), tupleOf(word, word), tupleOf(word, flag), tupleOf(tupleOf(word, flag))}
	for _, t := range slices.Concat(s.oneOfEachKind(), s.smallTypes(2, word, flag)[2:]) {
		if t.Size != 1 || t.Kind != model.FixedArray {
			lists = append(lists, tupleOf(t))
		}
	}
	return lists
}

// wholeABIs has each kind of entry alone, beside each other kind, beside each of its overloads, and missing.
func (s *Suite) wholeABIs() (tasks []Task) {
	lists, plain := s.signatures(), tupleOf(s.atoms[0], &model.Type{Kind: model.Bytes})
	others := []*protocol.Entry{
		{Type: "fallback", StateMutability: "nonpayable"}, {Type: "receive", StateMutability: "payable"},
	}
	for _, k := range entryKinds {
		others = append(others, newItem(k.kind, "g", lists[1]).entry)
	}
	for _, k := range entryKinds {
		for _, list := range lists {
			it := newItem(k.kind, "f", list)
			tasks = append(tasks, it.tasks(k.ops, aloneSubject, it.entry)...)
		}
		it := newItem(k.kind, "f", plain)
		// A contract has one constructor.
		company := slices.DeleteFunc(slices.Clone(others), func(other *protocol.Entry) bool {
			return k.kind == model.ConstructorEntry && other.Type == it.entry.Type
		})
		for _, other := range company {
			tasks = append(tasks, it.beside(other, k.ops, "beside-"+other.Type)...)
		}
		tasks = append(tasks, it.tasks(k.ops, "beside-all", append(slices.Clip(company), it.entry)...)...)
		if k.kind != model.ConstructorEntry {
			tasks = slices.Concat(tasks, it.namesakes(k.ops), it.missing(k.ops, company),
				overloads(k.kind, k.ops, lists))
		}
	}
	return slices.Concat(tasks, s.overloadsAtEnds(), results(lists), builtInErrors(others))
}

// namesakes puts the item beside entries of its kind with nearly its name, and of other kinds with its signature.
// solc writes the latter for the errors and events of a library.
func (it item) namesakes(ops []protocol.Op) (tasks []Task) {
	for _, name := range []string{strings.ToUpper(it.entry.Name), it.entry.Name + it.entry.Name} {
		other := newItem(model.EntryKind(it.entry.Type), name, it.inputs).entry
		tasks = append(tasks, it.beside(other, ops, "like-name")...)
	}
	for _, k := range entryKinds {
		if other := newItem(k.kind, it.entry.Name, it.inputs).entry; other.Type != it.entry.Type && other.Name != "" {
			tasks = append(tasks, it.beside(other, ops, "shared-name")...)
		}
	}
	return tasks
}

// missing asks for the item's bytes to be read against an ABI that lacks it.
func (it item) missing(ops []protocol.Op, contract []*protocol.Entry) []Task {
	finding := slices.DeleteFunc(slices.Clone(ops), func(op protocol.Op) bool { return !op.Finds() })
	tasks := it.tasks(finding, entryMissing, contract...)
	for i := range tasks {
		tasks[i].Flaw = entryMissing
	}
	return tasks
}

// overloads has each ordered pair of lists under one name. The entry that is meant comes second, where a library
// that takes the first of a name fails, and also first if the other has no inputs. Errors have no overloads in one
// scope, but an ABI gathers them from several.
func overloads(kind model.EntryKind, ops []protocol.Op, lists []*model.Type) (tasks []Task) {
	for _, list := range lists {
		it := newItem(kind, "f", list)
		for _, otherList := range lists {
			if otherList == list || Has(otherList, isFunction) { // few libraries could load that ABI
				continue
			}
			other := newItem(kind, "f", otherList).entry
			pair := it.tasks(ops, "overloads", other, it.entry)
			if len(otherList.Parts) == 0 || len(list.Parts) == 0 {
				pair = it.beside(other, ops, "overloads")
			}
			for _, task := range pair {
				if !task.Op.Finds() && looksAlike(list, otherList) {
					task.Needs = protocol.AlikeOverloads
				}
				tasks = append(tasks, task)
			}
		}
	}
	return tasks
}

// overloadsAtEnds calls a function with every atom at the ends of its range, behind an overload that cannot take
// the value. A library that chooses by the arguments has its own idea of each range.
func (s *Suite) overloadsAtEnds() (tasks []Task) {
	other := newItem(model.FunctionEntry, "f", tupleOf(arrayOf(s.atoms[0]))).entry
	for _, atom := range s.allAtoms() {
		it := newItem(model.FunctionEntry, "f", tupleOf(atom))
		task := it.tasks([]protocol.Op{protocol.EncodeCall}, "overloads", other, it.entry)[0]
		for _, v := range s.Universe.Values(atom) {
			task.Value = model.Value{Items: []model.Value{v}}
			tasks = append(tasks, task)
		}
	}
	return tasks
}

func isFunction(t *model.Type) bool { return t.Kind == model.Function }

// looksAlike reports whether two types may have a value in common, in a language that has only numbers, bools,
// text and arrays.
func looksAlike(a, b *model.Type) bool {
	if a.Kind.IsAtom() || b.Kind.IsAtom() {
		return plainKind(a) == plainKind(b)
	}
	if a.Kind == model.Tuple && b.Kind == model.Tuple && len(a.Parts) != len(b.Parts) {
		return false
	}
	for i := range max(len(a.Parts), len(b.Parts)) {
		if !looksAlike(a.Parts[i%len(a.Parts)], b.Parts[i%len(b.Parts)]) {
			return false
		}
	}
	return true
}

func plainKind(t *model.Type) model.Kind {
	switch t.Kind {
	case model.Int:
		return model.Uint
	case model.Address, model.FixedBytes, model.Function, model.Bytes:
		return model.String
	}
	return t.Kind
}

// results has each list as a function's outputs, since libraries unwrap a list of one.
func results(lists []*model.Type) (tasks []Task) {
	for _, outputs := range lists {
		it := newItem(model.FunctionEntry, "f", tupleOf())
		it.outputs, it.entry.Outputs = outputs, protocol.Parameters(outputs)
		ops := []protocol.Op{protocol.EncodeResult, protocol.DecodeResult}
		tasks = append(tasks, it.tasks(ops, outputsSubject, it.entry)...)
	}
	return tasks
}

func builtInErrors(contract []*protocol.Entry) (tasks []Task) {
	for i, entry := range protocol.BuiltInErrors() {
		it := item{entry: entry, inputs: model.BuiltInErrors()[i].Args}
		task := it.tasks([]protocol.Op{protocol.DecodeError}, protocol.BuiltInError, contract...)[0]
		task.Needs = protocol.BuiltInError
		tasks = append(tasks, task)
	}
	return tasks
}
