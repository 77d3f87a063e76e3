package suite

import (
	"bytes"
	"slices"
	"unicode/utf8"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/model"
)

// A parameter is one input of an event.
type parameter struct {
	typ     *model.Type
	indexed bool
}

// An event is an entry with a value of its inputs.
type event struct {
	enum.Case
	entry *protocol.Entry
	// class is the Class of its tasks.
	class string
}

func newEvent(name string, c enum.Case, indexed []bool, anonymous bool) event {
	entry := entryOf(model.EventEntry, name, c.Type)
	entry.Anonymous = &anonymous
	for i, isIndexed := range indexed {
		entry.Inputs[i].Indexed = &isIndexed
	}
	return event{Case: c, entry: entry}
}

func (e event) task(op protocol.Op, subject string) Task {
	return Task{e.Case, Operation{Op: op, Entry: e.entry, Subject: subjectOf(op, subject), Class: e.class}}
}

// logTasks write the event's log, and read it.
func (e event) logTasks(subject string) []Task {
	return []Task{e.task(protocol.EncodeEvent, subject), e.task(protocol.DecodeEvent, subject)}
}

// subjectOf keeps the operations apart, since several of them report as one check.
func subjectOf(op protocol.Op, subject string) string { return string(op) + "/" + subject }

// subject says what an event with one input tries, or else that it tries an order of inputs.
func (e event) subject() string {
	switch {
	case e.entry.IsAnonymous():
		return "anonymous"
	case len(e.Type.Parts) != 1:
		return "order"
	}
	return inputSubject(e.Type.Parts[0], e.entry.Inputs[0].IsIndexed())
}

func inputSubject(t *model.Type, isIndexed bool) string {
	if isIndexed {
		return "indexed-" + kindName(t)
	}
	return "data-" + kindName(t)
}

// classOf names the sorts of an atom's value that a library tends to get wrong one at a time.
// A known list then does not excuse one for another.
func classOf(t *model.Type, v *model.Value) string {
	switch {
	case v.Word.IsZero() && len(v.Bytes) == 0:
		return "zero"
	case t.Kind == model.Int && v.Word.Sign() < 0:
		return "negative"
	case t.Bits() > 1 && v.Word.BitLen() == t.Bits():
		return "top-bit"
	case t.Kind == model.String && bytes.HasPrefix(v.Bytes, []byte("0x")):
		return "hex-like"
	case t.Kind == model.String && utf8.RuneCount(v.Bytes) < len(v.Bytes):
		return "multi-byte"
	}
	return ""
}

// atomEvents has every atom at its edges, as the one input of an event.
func (s *Suite) atomEvents(isIndexed bool) (events []event) {
	for _, atom := range s.allAtoms() {
		for _, v := range s.someEdgeValues(atom) {
			e := newEvent("E", alone(enum.Case{Type: atom, Value: v}), []bool{isIndexed}, false)
			e.class = classOf(atom, &v)
			events = append(events, e)
		}
	}
	return events
}

// compositeEvents has every composite of up to three nodes, least and filled, and each main atom's first and last
// values under each constructor.
func (s *Suite) compositeEvents(isIndexed bool) (events []event) {
	var cases []enum.Case
	for _, t := range s.smallTypes(3, s.atoms[0], &model.Type{Kind: model.Bytes}) {
		if !t.Kind.IsAtom() {
			cases = append(cases, enum.Case{Type: t, Value: s.Universe.Least(t)}, filled(t))
		}
	}
	for _, atom := range s.atoms {
		values := s.Universe.Values(atom)
		cases = slices.Concat(cases, s.under(atom, values), s.under(atom, reversed(values)))
	}
	for _, c := range cases {
		events = append(events, newEvent("E", alone(c), []bool{isIndexed}, false))
	}
	return events
}

// orders returns every event of so many inputs, each of one of the types and indexed or not, that has room for its
// topics.
func orders(inputs int, anonymous bool, types ...*model.Type) (events []event) {
	var choices []parameter
	for _, t := range types {
		choices = append(choices, parameter{t, true}, parameter{t, false})
	}
	for _, parameters := range product(slices.Repeat([][]parameter{choices}, inputs)...) {
		list, indexed := tupleOf(), []bool(nil)
		for _, p := range parameters {
			list.Parts, indexed = append(list.Parts, p.typ), append(indexed, p.indexed)
		}
		if e := newEvent("E", filled(list), indexed, anonymous); e.topics() <= model.MaxTopics {
			events = append(events, e)
		}
	}
	return events
}

func (e event) topics() int {
	count := e.entry.SignatureTopics()
	for _, input := range e.entry.Inputs {
		if input.IsIndexed() {
			count++
		}
	}
	return count
}

// allOrders has up to mixed inputs that are words or strings, and up to words that are all words.
func (s *Suite) allOrders(mixed, words int) (events []event) {
	for _, anonymous := range []bool{false, true} {
		for inputs := range words + 1 {
			types := []*model.Type{s.atoms[0]}
			if inputs <= mixed {
				types = append(types, &model.Type{Kind: model.String})
			}
			events = append(events, orders(inputs, anonymous, types...)...)
		}
	}
	return events
}

func (s *Suite) events() (tasks []Task) {
	for _, e := range slices.Concat(s.atomEvents(true), s.atomEvents(false), s.compositeEvents(true),
		s.compositeEvents(false), s.allOrders(3, model.MaxTopics+1)) {
		tasks = append(tasks, e.logTasks(e.subject())...)
	}
	for _, e := range s.allOrders(2, 3) {
		// An anonymous log with another count of topics is simply another event's.
		if e.entry.IsAnonymous() || e.topics() == 1 {
			continue
		}
		for _, flaw := range []string{topicMissing, topicExtra} {
			flawed := e.task(protocol.DecodeEvent, flaw)
			flawed.Flaw = flaw
			tasks = append(tasks, flawed)
		}
	}
	return append(tasks, s.cutLogs()...)
}

// cutLogs reads logs whose data ends early or late. Old compilers wrote some of those, so a library may have a
// looser decoder for logs than for anything else.
func (s *Suite) cutLogs() (tasks []Task) {
	for _, t := range s.oneOfEachKind() {
		c := filled(tupleOf(t))
		task := newEvent("E", c, nil, false).task(protocol.DecodeEvent, inputSubject(t, false))
		e, err := s.Expect(task)
		if err != nil {
			continue // changed rules refuse the value
		}
		for _, damaged := range DamagedWires(e.Node, &c.Value) {
			if bytes.HasPrefix(e.Wire, damaged.Wire) || bytes.HasPrefix(damaged.Wire, e.Wire) {
				damaged.Where = "log:" + t.Signature()
				task.Damaged = append(task.Damaged, damaged)
			}
		}
		tasks = append(tasks, task)
	}
	return tasks
}

// filters selects every atom at its edges and every small composite. In every order of inputs, each indexed one
// is left open, given one value, and given two.
func (s *Suite) filters() (tasks []Task) {
	for _, e := range slices.Concat(s.atomEvents(true), s.compositeEvents(true)) {
		task := e.task(protocol.EncodeFilter, e.subject())
		task.Allowed = [][]model.Value{e.Value.Items}
		tasks = append(tasks, task)
	}
	for _, e := range s.allOrders(2, model.MaxTopics) {
		counts := make([][]int, len(e.entry.Inputs))
		for i, input := range e.entry.Inputs {
			if counts[i] = []int{0}; input.IsIndexed() {
				counts[i] = []int{0, 1, 2}
			}
		}
		for _, chosen := range product(counts...) {
			task := e.task(protocol.EncodeFilter, e.subject())
			for i, count := range chosen {
				// Zero is the second, so that it is not taken for no value.
				task.Allowed = append(task.Allowed, []model.Value{e.Value.Items[i], {}}[:count])
			}
			tasks = append(tasks, task)
		}
	}
	return tasks
}

// FilterTopics returns a filter in a form that compares: for each topic its words, sorted and joined, without the
// open topics at the end.
func FilterTopics(filter [][]protocol.Bytes) []protocol.Bytes {
	topics := []protocol.Bytes{}
	for _, words := range filter {
		sorted := slices.SortedFunc(slices.Values(words), func(a, b protocol.Bytes) int { return bytes.Compare(a, b) })
		topics = append(topics, slices.Concat(sorted...))
	}
	for len(topics) > 0 && len(topics[len(topics)-1]) == 0 {
		topics = topics[:len(topics)-1]
	}
	return topics
}
