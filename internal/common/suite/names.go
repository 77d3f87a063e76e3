package suite

import (
	"slices"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/model"
)

// A naming gives a name to member i of a tuple of n, or none.
type naming struct {
	subject string
	name    func(i, n int) string
}

func letter(i int) string { return string(rune('a' + i)) }

const inOrderSubject = "in-order"

var namings = []naming{
	{inOrderSubject, func(i, _ int) string { return letter(i) }},
	{"out-of-order", func(i, n int) string { return letter(n - 1 - i) }},
	{"unnamed", func(_, _ int) string { return "" }},
	{"partly-named", func(i, _ int) string { return []string{letter(i), ""}[i%2] }},
	{"partly-named", func(i, _ int) string { return []string{"", letter(i)}[i%2] }},
}

// hostWords are identifiers that solc takes, and that mean something to a host language or to a library's results.
var hostWords = []string{"length", "map", "then", "toString", "__proto__", "__length__", "class", "range", "self",
	"tuple", "_a", "a_", "$"}

// confusable has pairs of names that become one when a library respells them for its host.
var confusable = [][2]string{{"a", "A"}, {"a", "_a"}, {"a_b", "aB"}}

// apply returns t with each of its tuples named.
func (n naming) apply(t *model.Type) *model.Type {
	named := withParts(t)
	named.Names = nil
	for i, part := range t.Parts {
		named.Parts = append(named.Parts, n.apply(part))
		if t.Kind == model.Tuple {
			named.Names = append(named.Names, n.name(i, len(t.Parts)))
		}
	}
	return named
}

// awkwardNamings name tuples of two members.
func awkwardNamings() (all []naming) {
	add := func(subject string, names [2]string) {
		all = append(all, naming{subject, func(i, _ int) string { return names[i] }})
	}
	for _, word := range hostWords {
		add("host-word", [2]string{word, "z"})
		add("host-word", [2]string{"z", word})
	}
	for _, pair := range confusable {
		add("confusable", pair)
	}
	return all
}

// names has every small argument list and order of an event's inputs under each naming, and the awkward names as
// those of parameters and of members.
func (s *Suite) names() (tasks []Task) {
	word := s.atoms[0]
	for _, n := range namings {
		// Members of one type show a wrong order as a wrong value, and the string has a tail.
		for _, list := range s.argumentLists("uint8", "uint8", "string") {
			tasks = append(tasks, namedTasks(n.apply(list), n.subject)...)
		}
		for inputs := 1; inputs <= 3; inputs++ {
			tasks = append(tasks, namedLogs(n, orders(inputs, false, word))...)
		}
		tasks = append(tasks, namedLogs(n, orders(1, false, tupleOf(word, word))[1:])...)
	}
	for _, n := range awkwardNamings() {
		pair := n.apply(tupleOf(word, word))
		tasks = slices.Concat(tasks, namedTasks(pair, n.subject), namedTasks(tupleOf(pair), n.subject),
			namedLogs(n, orders(2, false, word)))
	}
	return tasks
}

// namedTasks hands the list over by position, and also by name if everything in it has one.
func namedTasks(list *model.Type, subject string) (tasks []Task) {
	ops := []protocol.Op{protocol.EncodeNamed, protocol.DecodeNamed}
	if !Has(list, hasUnnamedMember) {
		ops = append(ops, protocol.EncodeObject, protocol.DecodeObject)
	}
	entry := entryOf(model.FunctionEntry, "f", list)
	for _, op := range ops {
		tasks = append(tasks, Task{filled(list), Operation{Op: op, Entry: entry, Subject: subjectOf(op, subject)}})
	}
	return tasks
}

func hasUnnamedMember(t *model.Type) bool { return slices.Contains(t.Names, "") }

// namedLogs reads logs through a whole ABI, since an adapter that declares only decode-event expects plain names.
func namedLogs(n naming, events []event) (tasks []Task) {
	for _, e := range events {
		c := enum.Case{Type: n.apply(e.Type), Value: e.Value}
		named := newEvent("E", c, e.entry.Declaration(e.Type).Indexed, false)
		task := named.task(protocol.DecodeLog, n.subject)
		task.Contract = []*protocol.Entry{named.entry}
		tasks = append(tasks, task)
	}
	return tasks
}
