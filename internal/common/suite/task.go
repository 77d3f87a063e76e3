package suite

import (
	"context"
	"errors"
	"slices"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/model"
)

// A Task is a case with what to do with it.
type Task struct {
	// Case has the tuple of the arguments, if the task has a list of them.
	enum.Case
	Operation
}

// An Operation is what a task does with its case.
type Operation struct {
	// Op is empty for encoding and decoding one value.
	Op protocol.Op
	// Origin is the generator that made the task. It is empty for a random case, and for a user's own.
	Origin Origin
	// Entry is the function, event, error or constructor, and Contract the ABI in which it is to be found.
	Entry    *protocol.Entry
	Contract []*protocol.Entry
	// Call has the arguments of the call, if the task's case is its result.
	Call *enum.Case
	// Allowed has the values that a filter allows for each input. None means any.
	Allowed [][]model.Value
	// Needs is one of [protocol.Features], if the task's case does not show that it uses it.
	Needs string
	// Text is the function as people write it, for [protocol.Selector]. Preimage is what any selector must hash.
	Text, Preimage string
	// Invalid is what is sent in place of the case's value, for [protocol.Range].
	Invalid *protocol.Unchecked
	// Flaw names what is wrong with Invalid, or with what is to be decoded. Such a task must be refused.
	Flaw string
	// Subject names what a task tries that is no round trip, and Class divides a subject further.
	Subject, Class string
	// Damaged has other wires to decode after the case's own. Those of a [protocol.Resource] task are costly.
	Damaged []DamagedWire
}

// HasList reports whether the task's type is the tuple of an argument list, and not the one member of a list.
func (o Operation) HasList() bool {
	return o.Op != "" && o.Op != protocol.Range && o.Op != protocol.Resource
}

// IsRoundTrip reports whether the task encodes and decodes its case.
func (o Operation) IsRoundTrip() bool { return o.Op == "" || o.Op == protocol.Arguments }

// MayBeRefused reports whether a refusal is as right as the answer. No rule says what spellings a library must read.
func (o Operation) MayBeRefused() bool { return o.Op == protocol.Selector && o.Text != o.Preimage }

// Reads reports whether the task is no round trip, and its answer is a value.
func (o Operation) Reads() bool { return o.Op.Reads() }

// An Origin names a generator.
type Origin string

// The generators.
const (
	OfSteps        Origin = "steps"
	OfCombinations Origin = "combinations"
	OfEdges        Origin = "edges"
	OfText         Origin = "text"
	OfSelectors    Origin = "selectors"
	OfPacking      Origin = "packing"
	OfEvents       Origin = "events"
	OfFilters      Origin = "filters"
	OfNames        Origin = "names"
	OfWholeABIs    Origin = "whole-abis"
	OfRanges       Origin = "ranges"
	OfDamagedLists Origin = "damaged-lists"
	OfCostlyWires  Origin = "costly-wires"
)

func from(origin Origin, tasks []Task) []Task {
	for i := range tasks {
		tasks[i].Origin = origin
	}
	return tasks
}

// Types returns the task's type, or each member of its list.
func (t Task) Types() []*model.Type {
	if t.HasList() {
		return t.Type.Parts
	}
	return []*model.Type{t.Type}
}

// ZeroSize reports whether the task has () or T[0]. An empty argument list is neither.
func (t Task) ZeroSize() bool { return slices.ContainsFunc(t.Types(), ZeroSize) }

// Uses reports whether the task needs one of [protocol.Features].
func (t Task) Uses(feature string) bool {
	switch feature {
	case protocol.ZeroSize:
		return t.ZeroSize()
	case protocol.Anonymous:
		return t.Entry != nil && t.Entry.IsAnonymous()
	case protocol.PackedArray:
		return t.Op == protocol.Packed && slices.ContainsFunc(t.Types(), func(p *model.Type) bool {
			return p.Kind.IsList()
		})
	case protocol.UnnamedMember:
		return slices.ContainsFunc(t.Types(), func(p *model.Type) bool { return Has(p, hasUnnamedMember) })
	case protocol.IndexedComposite:
		return t.hashesComposite()
	}
	return feature == t.Needs
}

func (t Task) hashesComposite() bool {
	if t.Op != protocol.EncodeEvent && t.Op != protocol.EncodeFilter {
		return false
	}
	for i, part := range t.Type.Parts {
		if t.Entry.Inputs[i].IsIndexed() && !part.Kind.IsAtom() {
			return true
		}
	}
	return false
}

// Decoded returns the type of what a decoder returns.
func (t Task) Decoded() *model.Type {
	if t.Op.ReadsLog() {
		return t.Entry.Logged(t.Type)
	}
	return t.Type
}

// A Selection says which tasks a run has. The zero Selection is the standard suite.
type Selection struct {
	Cover, Random bool
	Depth         int
	// Seed and N are for Random and Own.
	Seed uint64
	N    int
	// Own replaces every other choice by a user's own types.
	Own Own
	// SkipZeroSize leaves out () and T[0].
	SkipZeroSize bool
	// Dear is set for a compiler, where each type costs time.
	Dear bool
}

// standardDepth is the depth of the induction steps in the standard suite.
const standardDepth = 2

// Tasks returns the selected tasks, smallest first. Only random ones depend on wanted.
func (s *Suite) Tasks(ctx context.Context, selection Selection, wanted func(Task) bool) (tasks []Task, err error) {
	isWanted := func(t Task) bool { return wanted(t) && (!selection.SkipZeroSize || !t.ZeroSize()) && s.Fits(t) }
	switch {
	case !selection.Own.IsEmpty():
		tasks, err = s.own(selection.Own, selection.Seed, selection.N)
	case selection.Random:
		tasks = s.Random(selection.Seed, selection.Depth, selection.N, isWanted)
	case selection.Cover && selection.Dear:
		tasks, err = s.systematic(ctx, selection.Depth, true)
	case selection.Cover:
		isTooDeep := func(t Task) bool { return t.Type.Depth() > selection.Depth }
		tasks, err = s.systematic(ctx, selection.Depth, false)
		tasks = slices.Concat(tasks, slices.DeleteFunc(s.combinationTasks(), isTooDeep))
		sortBySize(tasks)
	case selection.Dear:
		tasks, err = s.Few(ctx, isWanted)
		tasks = slices.Concat(tasks, s.Operations(true))
	default:
		tasks, err = s.systematic(ctx, standardDepth, false)
		tasks = slices.Concat(tasks, s.combinationTasks())
		sortBySize(tasks)
	}
	if selection.SkipZeroSize {
		tasks = slices.DeleteFunc(tasks, Task.ZeroSize)
	}
	return slices.DeleteFunc(tasks, func(t Task) bool { return !s.Fits(t) }), err
}

// combinationTasks sends each combination as one value, and as an argument list.
func (s *Suite) combinationTasks() []Task {
	combinations := s.Combinations()
	lists := slices.DeleteFunc(asLists(combinations), func(t Task) bool {
		return len(t.Type.Parts) == 1 // that is its member's own round trip
	})
	return from(OfCombinations, slices.Concat(roundTrips(combinations), lists))
}

// Fits reports whether the rules encode the task's value. Changed ones may require more of it than its type does.
func (s *Suite) Fits(t Task) bool {
	if s.isStock {
		return true
	}
	_, err := s.Expect(t)
	_, isUnfit := errors.AsType[*model.Unfit](err)
	return !isUnfit
}

// systematic returns the induction's steps to a depth, with the edges of values and the other operations.
func (s *Suite) systematic(ctx context.Context, depth int, dear bool) ([]Task, error) {
	steps, err := s.Cover(ctx, depth)
	if err != nil {
		return nil, err
	}
	tasks := slices.Concat(from(OfSteps, roundTrips(steps)), from(OfEdges, roundTrips(s.edges(dear))))
	if !dear {
		short := slices.DeleteFunc(steps, func(c enum.Case) bool { return c.Type.Nodes() > listNodes })
		tasks = slices.Concat(tasks, from(OfSteps, asLists(short)), from(OfText, roundTrips(s.texts())))
	}
	tasks = slices.DeleteFunc(append(tasks, s.Operations(dear)...), func(t Task) bool {
		return t.Op == "" && t.Type.Depth() > depth
	})
	sortBySize(tasks)
	return tasks, nil
}

// listNodes is the size of the largest step that is also sent as an argument list.
const listNodes = 4

func roundTrips(cases []enum.Case) []Task {
	tasks := make([]Task, len(cases))
	for i, c := range cases {
		tasks[i].Case = c
	}
	return tasks
}
