package suite

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"

	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

var standardTasks = sync.OnceValue(func() []Task {
	return testenv.Must(New(model.Solidity).Tasks(context.Background(), Selection{}, nil))
})

// textsOf returns the set of texts that the standard tasks of one operation give.
func textsOf(op protocol.Op, text func(Task) string) map[string]bool {
	texts := map[string]bool{}
	for _, t := range standardTasks() {
		if t.Op == op {
			texts[text(t)] = true
		}
	}
	return texts
}

func withValue(t Task) string { return t.Notation() + " = " + model.FormatValue(t.Type, &t.Value) }

// typeTexts spells every type of so many nodes, with no help from the generators.
func typeTexts(nodes int) (texts []string) {
	if nodes == 1 {
		return []string{"uint8", "bytes"}
	}
	for _, element := range typeTexts(nodes - 1) {
		texts = append(texts, element+"[]", element+"[1]", element+"[2]")
	}
	for _, members := range memberTexts(nodes-1, 3) {
		texts = append(texts, "("+members+")")
	}
	return texts
}

func memberTexts(nodes, most int) []string {
	texts := typeTexts(nodes)
	for first := 1; first < nodes && most > 1; first++ {
		for _, member := range typeTexts(first) {
			for _, rest := range memberTexts(nodes-first, most-1) {
				texts = append(texts, member+","+rest)
			}
		}
	}
	return texts
}

func TestEverySmallCombinationIsARoundTrip(t *testing.T) {
	values, lists := textsOf("", Task.Notation), textsOf(protocol.Arguments, Task.Notation)
	for nodes := 1; nodes <= combinationNodes; nodes++ {
		for _, text := range typeTexts(nodes) {
			typ := testenv.Must(model.Solidity.ParseType(text))
			if nodes == combinationNodes && typ.Depth() > combinationDepth {
				continue
			}
			isList := typ.Kind == model.Tuple && len(typ.Parts) > 1
			if !values[text] || isList && !lists[text] {
				t.Errorf("%s is missing", text)
			}
		}
	}
	if !lists["((uint8,uint8)[1],uint8)"] {
		t.Error("no fixed array of two-word tuples is beside another argument")
	}
}

func TestEveryAtomIsLoggedAndFiltered(t *testing.T) {
	atoms := New(model.Solidity).allAtoms()
	if len(atoms) != 3*32+5 {
		t.Errorf("there are %d atoms", len(atoms))
	}
	for _, op := range []protocol.Op{protocol.EncodeEvent, protocol.DecodeEvent, protocol.EncodeFilter} {
		events := textsOf(op, Task.Notation)
		for _, atom := range atoms {
			inData := op == protocol.EncodeFilter || events["event E("+atom.Signature()+")"]
			if !events["event E("+atom.Signature()+" indexed)"] || !inData {
				t.Errorf("%s lacks %s", op, atom.Signature())
			}
		}
	}
}

func TestEveryOrderOfInputsThatHasRoomIsLogged(t *testing.T) {
	events := textsOf(protocol.DecodeEvent, Task.Notation)
	for suffix, room := range map[string]int{"": 3, " anonymous": 4} {
		for indexed := range 1 << 5 {
			inputs := make([]string, 5)
			for i := range inputs {
				inputs[i] = []string{"uint8", "uint8 indexed"}[indexed>>i&1]
			}
			text := "event E(" + strings.Join(inputs, ",") + ")" + suffix
			if hasRoom := strings.Count(text, "indexed") <= room; events[text] != hasRoom {
				t.Errorf("%s: it is there: %t", text, events[text])
			}
		}
	}
}

func TestBothSidesOfEachBoundaryOfTextAreSent(t *testing.T) {
	strung := textsOf("", func(t Task) string { return string(t.Value.Bytes) })
	for _, r := range []rune{0, 0x7f, 0x80, 0x7ff, 0x800, 0xd7ff, 0xe000, 0xffff, 0x10000, 0x103ff, 0x10400, 0x10ffff} {
		if !strung[string(r)+"a"] || !strung["a"+string(r)] {
			t.Errorf("%U is missing at an end", r)
		}
	}
}

// Each of these has shown a bug in some library.
func TestTheGeneratorsReachCasesThatNoneOfThemNames(t *testing.T) {
	for _, c := range []struct {
		op   protocol.Op
		want string
	}{
		{protocol.DecodeEvent, "event E(uint256 indexed) = (" + power(255).Dec() + ")"},
		{protocol.EncodeEvent, `event E(string[] indexed) = (["",`},
		{protocol.EncodeFilter, "event E(uint8 indexed) anonymous"},
		{protocol.EncodeObject, "function f((uint8 b,uint8 a) a)"},
		{protocol.DecodeLog, "event f(uint8 indexed,bytes) in {constructor"},
		{protocol.DecodeError, "error f(address)"},
		{protocol.Selector, "f(address a, (uint256) b)"},
	} {
		isWanted := func(t Task) bool { return t.Op == c.op && strings.HasPrefix(withValue(t), c.want) }
		if !slices.ContainsFunc(standardTasks(), isWanted) {
			t.Errorf("%s lacks %s", c.op, c.want)
		}
	}
}

// An adapter of an earlier release declares only these, and relies on what its requests were like.
func TestEarlierOperationsKeepTheirPromises(t *testing.T) {
	earlier := []protocol.Op{protocol.SelectorABI, protocol.Packed, protocol.EncodeEvent, protocol.DecodeEvent}
	for _, task := range standardTasks() {
		if slices.Contains(earlier, task.Op) && task.Contract != nil {
			t.Errorf("%s has a whole ABI", task.Site())
		}
		if task.Op != protocol.EncodeEvent && task.Op != protocol.DecodeEvent {
			continue
		}
		names := map[string]bool{"": true}
		for _, input := range task.Entry.Inputs {
			if names[input.Name] {
				t.Errorf("the inputs of %s have no distinct names", task.Notation())
			}
			names[input.Name] = true
		}
	}
}

func TestALibrarysCoverHasTheCombinationsToItsDepth(t *testing.T) {
	const twoDimensionsBesideBytes = "(uint8[2][2],bytes)"
	for depth, want := range map[int]bool{1: false, 3: true} {
		selection := Selection{Cover: true, Depth: depth}
		tasks := testenv.Must(New(model.Solidity).Tasks(t.Context(), selection, func(Task) bool { return true }))
		isIt := func(task Task) bool {
			return task.Op == protocol.Arguments && task.Type.Signature() == twoDimensionsBesideBytes
		}
		if slices.ContainsFunc(tasks, isIt) != want {
			t.Errorf("depth %d: want %t", depth, want)
		}
	}
}
