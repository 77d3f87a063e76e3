package suite

import (
	"fmt"
	"slices"
	"strings"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/model"
)

// A spelling is a way in which people write a signature.
type spelling struct {
	subject string
	// needs is the feature that a library may lack.
	needs string
	// frame is the text around the name and the parameters.
	frame, comma string
	// What is written besides the canonical types.
	aliases, parameterNames, memberNames, tupleKeyword, locations bool
}

const (
	plainFrame = "%s(%s)"
	aliased    = "alias"
	spaced     = "spaces"
	withNames  = "parameter-names"
	declared   = "declaration"

	withTupleKeyword = "tuple-keyword"
)

var spellings = []spelling{
	{subject: aliased, frame: plainFrame, comma: ",", aliases: true},
	{subject: spaced, needs: protocol.SignatureSpaces, frame: "%s( %s )", comma: " , "},
	{subject: spaced, needs: protocol.SignatureSpaces, frame: " %s (%s) ", comma: ","},
	{subject: withNames, needs: protocol.SignatureNames, frame: plainFrame, comma: ", ", parameterNames: true},
	{subject: withNames, needs: protocol.SignatureNames, frame: plainFrame, comma: ", ", parameterNames: true,
		memberNames: true},
	{subject: withTupleKeyword, needs: protocol.SignatureNames, frame: plainFrame, comma: ", ", parameterNames: true,
		memberNames: true, tupleKeyword: true},
	{subject: declared, needs: protocol.SignatureNames, frame: "function %s(%s)", comma: ", "},
	{subject: declared, needs: protocol.SignatureNames, frame: "function %s(%s) external view returns (bool)",
		comma: ", ", parameterNames: true, memberNames: true, locations: true},
}

func (w spelling) signature(name string, args *model.Type) string {
	return fmt.Sprintf(w.frame, name, w.members(args, true))
}

func (w spelling) members(tuple *model.Type, areParameters bool) string {
	texts := make([]string, len(tuple.Parts))
	for i, t := range tuple.Parts {
		texts[i] = w.typeText(t)
		switch {
		case !areParameters || !w.locations:
		case t.Kind == model.Address:
			texts[i] += " payable"
		case t.Bits() == 0:
			texts[i] += []string{" calldata", " memory"}[i%2]
		}
		if areParameters && w.parameterNames || w.memberNames {
			texts[i] += " " + letter(i)
		}
	}
	return strings.Join(texts, w.comma)
}

func (w spelling) typeText(t *model.Type) string {
	switch {
	case t.Kind.IsList():
		element := t.Parts[0]
		return w.typeText(element) + strings.TrimPrefix(t.Signature(), element.Signature())
	case t.Kind == model.Tuple && w.tupleKeyword:
		return "tuple(" + w.members(t, false) + ")"
	case t.Kind == model.Tuple:
		return "(" + w.members(t, false) + ")"
	case w.aliases:
		return strings.TrimSuffix(t.Signature(), "256")
	}
	return t.Signature()
}

// functionNames are identifiers that solc takes, and that a parser or a host language may mistake.
var functionNames = []string{"$", "_f$1", "tuple", "functionOf", "toString", "myuint", "__proto__", "event_"}

// selectors has every atom, and every small argument list in every spelling.
func (s *Suite) selectors() (tasks []Task) {
	lists := []*model.Type{tupleOf(), tupleOf(s.mustParse("uint256")), tupleOf(s.mustParse("int256"))}
	lists = append(lists, s.argumentLists("uint256", "bool", "int256", "bytes", "address")...)
	for _, args := range lists {
		both := s.selectorTasks("f", args, selectorSubject("f", args))
		tasks = append(tasks, both...)
		seen := map[string]bool{both[0].Text: true}
		for _, w := range spellings {
			spelled := both[0]
			spelled.Text, spelled.Subject, spelled.Needs = w.signature("f", args), w.subject, w.needs
			if !seen[spelled.Text] {
				tasks = append(tasks, spelled)
			}
			seen[spelled.Text] = true
		}
	}
	for _, atom := range s.allAtoms() {
		tasks = append(tasks, s.selectorTasks("g", tupleOf(atom), plainFunction)...)
	}
	for _, name := range functionNames {
		tasks = append(tasks, s.selectorTasks(name, tupleOf(s.atoms[0]), awkwardName)...)
	}
	for _, name := range append([]string{""}, hostWords...) {
		member := &model.Type{Kind: model.Tuple, Parts: s.atoms[:1], Names: []string{name}}
		args := &model.Type{Kind: model.Tuple, Parts: []*model.Type{member}, Names: []string{name}}
		tasks = append(tasks, s.selectorTasks("f", args, "awkward-parameter-name")[1])
	}
	return append(tasks, s.declaredTypes()...)
}

const (
	plainFunction = "plain-function"
	awkwardName   = "awkward-name"
)

// selectorSubject is the subject of a canonical signature.
func selectorSubject(name string, args *model.Type) string {
	if slices.Contains(functionNames, name) {
		return awkwardName
	}
	if strings.Count(args.Signature(), "(") > 1 {
		return "tuple"
	}
	return plainFunction
}

// declaredTypes has each sort of type that a library's function signs by name, and a contract's does not.
func (s *Suite) declaredTypes() (tasks []Task) {
	for _, row := range [][3]string{
		{"uint8", "enum L.Side", "L.Side"}, {"(uint8)", "struct L.Point", "L.Point"},
		{"(uint8)[]", "struct L.Point[]", "L.Point[]"}, {"address", "contract Token", "Token"},
		{"uint8[]", "uint8[] storage", "uint8[] storage"},
	} {
		function := s.selectorTasks("f", tupleOf(s.mustParse(row[0])), "declared-type")[1]
		function.Entry.Inputs[0].InternalType = row[1]
		library := function
		library.Op, library.Preimage, library.Subject = protocol.SelectorLibrary, "f("+row[2]+")", "library"
		tasks = append(tasks, function, library)
	}
	return tasks
}

// selectorTasks asks for a function's selector by its signature, and by its ABI JSON.
func (s *Suite) selectorTasks(name string, args *model.Type, subject string) []Task {
	entry := entryOf(model.FunctionEntry, name, args)
	c, preimage := enum.Case{Type: args, Value: s.Universe.Least(args)}, s.Codec.Canonical(entry.Declaration(args))
	return []Task{
		{c, Operation{Op: protocol.Selector, Text: entry.Signature(), Preimage: preimage, Subject: subject}},
		{c, Operation{Op: protocol.SelectorABI, Entry: entry, Preimage: preimage, Subject: subject}},
	}
}

// entryOf returns an entry with the fields that solc writes for its kind. An event indexes nothing yet.
func entryOf(kind model.EntryKind, name string, args *model.Type) *protocol.Entry {
	entry := &protocol.Entry{Type: string(kind), Name: name, Inputs: protocol.Parameters(args)}
	switch kind {
	case model.FunctionEntry:
		entry.Outputs, entry.StateMutability = []protocol.Parameter{}, "nonpayable"
	case model.ConstructorEntry:
		entry.Name, entry.StateMutability = "", "nonpayable"
	case model.EventEntry:
		entry.Anonymous = new(false)
		for i := range entry.Inputs {
			entry.Inputs[i].Indexed = new(false)
		}
	}
	return entry
}
