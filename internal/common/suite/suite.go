// Package suite makes the concrete cases that go to other implementations, and the model's answers to them.
//
// A [Task] is a type and a value, with an operation. Each check has a generator, which takes its atoms and
// constructors from the dialect's grammar (grammar.go) and crosses them with what the check adds: a place in an
// event, a naming, a spelling, the rest of an ABI. A generator lists only what no grammar gives, such as words that
// are awkward for a host language. A task keeps the name of its generator as its Origin, so that a report can say
// how much of each a target ran.
//
// A [DamagedWire] is an encoding with one thing changed. All are made from the trace of the model's encoder
// (damaged.go), so they follow changed rules too. A [Picker] chooses among them for single values, and
// damaged_lists.go gives them to every operation that decodes a list.
//
// Generators are deterministic. Known lists store a task's [Task.Site], so its parts are names that never change.
package suite

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"example.com/abicheck/enum"
	"example.com/abicheck/model"
)

const (
	// MaxLen is the length of the longest array in a suite.
	MaxLen = 3
	// MaxDepth is the depth of the largest cover suite, which is held in memory.
	MaxDepth = 4
)

// A Suite is the source of cases for one dialect.
type Suite struct {
	Codec *model.Codec
	// Universe has the main atoms, to which cases shrink.
	Universe *enum.Universe
	atoms    []*model.Type
	// isStock is set where the rules are known to be unchanged.
	isStock bool
	// standardOperations makes its tasks once.
	standardOperations func() []Task
}

// New returns the dialect's suite.
func New(d model.Dialect) *Suite {
	s := Of(d.Codec())
	s.isStock = true
	return s
}

// Of returns the suite of a codec, whose rules may have been changed.
func Of(codec *model.Codec) *Suite {
	names := []string{"word", "bool", "unit", "address", "bytes4", "bytes32", "bytes", "string"}
	if codec.Dialect().IsSolidity() {
		names = []string{"uint8", "uint256", "uint24", "uint64", "uint128", "int8",
			"int24", "int256", "address", "bool",
			"bytes1", "bytes4", "bytes32", "function", "bytes", "string"}
	}
	s := &Suite{Codec: codec}
	s.standardOperations = sync.OnceValue(func() []Task { return s.operations(false) })
	for _, name := range names {
		s.atoms = append(s.atoms, s.mustParse(name))
	}
	s.Universe = s.universe(MaxLen, 1, s.atoms)
	return s
}

// The texts and bounds in this package are constants, which its tests run.
func (s *Suite) mustParse(text string) *model.Type {
	t, err := s.Codec.Dialect().ParseType(text)
	if err != nil {
		panic(err)
	}
	return t
}

func (s *Suite) universe(maxLen, minCtors int, atoms []*model.Type) *enum.Universe {
	bounds := enum.Bounds{MaxLen: maxLen, MinCtors: minCtors, MaxCtors: 3, Atoms: atoms, OnlyAtoms: true}
	u, err := enum.New(s.Codec, bounds)
	if err != nil {
		panic(err)
	}
	return u
}

// wideDepth is the last depth whose steps have structs and arrays of three. Past
// it they are those of abicheck's default bounds: with three elements, an
// array's steps grow as the cube of the tails below it.
const wideDepth = 2

// Cover returns a case for each step of the induction to a depth, after the
// main atoms at their ends. Leaves differ from each other where they can.
func (s *Suite) Cover(ctx context.Context, depth int) ([]enum.Case, error) {
	if depth < 0 || depth > MaxDepth {
		return nil, fmt.Errorf("%w: the depth of a cover suite is from 0 to %d", model.ErrLimit, MaxDepth)
	}
	cases := slices.DeleteFunc(s.boundaries(), func(c enum.Case) bool { return c.Type.Depth() > depth })
	// Steps see only layouts. In Solcore's grammar a byte string has those of array(word).
	atoms, seen := s.atoms, map[string]bool{}
	if !s.Codec.Dialect().IsSolidity() {
		atoms = atoms[:3]
	}
	for _, level := range []struct{ depth, maxLen, minCtors int }{{min(depth, wideDepth), MaxLen, 1}, {depth, 2, 2}} {
		layouts, err := s.universe(level.maxLen, level.minCtors, atoms).Layouts(ctx, level.depth)
		if err != nil {
			return nil, err
		}
		for c := range layouts.Cover() {
			if ctx.Err() != nil {
				return nil, context.Cause(ctx)
			}
			if text := c.String(); !c.Type.Kind.IsAtom() && !seen[text] {
				seen[text], cases = true, append(cases, s.dress(c, len(cases)))
			}
		}
	}
	return cases, nil
}

func sortBySize(tasks []Task) {
	type sized struct {
		task                  *Task
		typeNodes, valueNodes int
		typeText              string
	}
	all, unsorted := make([]sized, len(tasks)), slices.Clone(tasks)
	for i, t := range unsorted {
		all[i] = sized{&unsorted[i], t.Type.Nodes(), t.Value.Nodes(), ""}
		if all[i].typeNodes > plainNodes { // like types together, so that a compiler's batch has few
			all[i].typeText = t.Type.String()
		}
	}
	slices.SortStableFunc(all, func(a, b sized) int {
		return cmp.Or(a.typeNodes-b.typeNodes, cmp.Compare(a.typeText, b.typeText), a.valueNodes-b.valueNodes)
	})
	for i := range all {
		tasks[i] = *all[i].task
	}
}

// Node compiles a type that the suite made. In Solidity its wire is that of an
// argument list with the type as its one member.
func (s *Suite) Node(t *model.Type) *model.Node {
	n, err := s.Codec.Compile(t)
	if err != nil {
		panic(err)
	}
	return n
}

// Has reports whether any part of t, or t itself, is of the given sort.
func Has(t *model.Type, is func(*model.Type) bool) bool {
	return is(t) || slices.ContainsFunc(t.Parts, func(p *model.Type) bool { return Has(p, is) })
}

// ZeroSize reports whether t holds () or T[0], which the Solidity specification allows and solc refuses.
func ZeroSize(t *model.Type) bool {
	return Has(t, func(t *model.Type) bool {
		return t.Kind == model.Tuple && len(t.Parts) == 0 || t.Kind == model.FixedArray && t.Size == 0
	})
}
