package prove

import (
	"slices"

	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/internal/common/smt"
)

// An invariant is true of every layout. A step assumes it of the parts, and proves it of the node.
type invariant struct {
	says string
	of   func(interp.Layout) smt.Bool
	// impliedBy is a stronger one, beside which a report leaves this one out.
	impliedBy *invariant
}

var noneSpread = &invariant{says: "no layout is marked Spread",
	of: func(l interp.Layout) smt.Bool { return l.Spread.Not() }}

var (
	requiredInvariants = []*invariant{
		{says: "a head has 0 words or more", of: func(l interp.Layout) smt.Bool { return l.Head.AtLeast(zero) }},
	}
	// These are used only for rules that keep them.
	optionalInvariants = []*invariant{
		{says: "only a dynamic layout is marked Spread", impliedBy: noneSpread,
			of: func(l interp.Layout) smt.Bool { return l.Spread.Implies(l.Dynamic) }},
		noneSpread,
		{says: "a dynamic head has at least one word",
			of: func(l interp.Layout) smt.Bool { return l.Dynamic.Implies(l.Head.AtLeast(one)) }},
		{says: "a dynamic head has just one word, unless it is marked Spread",
			of: func(l interp.Layout) smt.Bool { return smt.All(l.Dynamic, l.Spread.Not()).Implies(l.Head.Is(one)) }},
	}
)

// A lostInvariant is one that a form's changed Layout does not keep.
type lostInvariant struct {
	*invariant
	by form
}

// findInvariants drops optional invariants until the layout rules keep the rest. The steps prove them again.
func (s *setting) findInvariants(solver *smt.Solver) {
	const partsTried = 3
	s.invariants = slices.Concat(requiredInvariants, optionalInvariants)
	for changed := true; changed; {
		broken := map[*invariant]bool{}
		for _, f := range formsOf(s.rules.Dialect, partsTried) {
			for _, each := range s.brokenBy(f, solver) {
				broken[each] = true
				if s.isChanged(f, layoutFunction) {
					s.lost = append(s.lost, lostInvariant{each, f})
				}
			}
		}
		s.invariants = slices.DeleteFunc(s.invariants, func(each *invariant) bool { return broken[each] })
		changed = len(broken) > 0
	}
}

// brokenBy returns the optional invariants that a form does not keep when its parts do.
func (s *setting) brokenBy(f form, solver *smt.Solver) (broken []*invariant) {
	if f.row.Arguments { // which is no part of another type
		return nil
	}
	s.newStep(f, func(p *path) {
		frame := p.layOut().frame
		for _, each := range s.invariants[len(requiredInvariants):] {
			if p.scope.Check(each.of(frame.Layout).Not()) != smt.Unsat {
				broken = appendNew(broken, each)
			}
		}
		panic(stuck) // there is nothing to settle
	}).explorePaths(solver, false)
	return broken
}

func (s *setting) meetsInvariants(l interp.Layout) smt.Bool {
	var all []smt.Bool
	for _, each := range s.invariants {
		all = append(all, each.of(l))
	}
	return smt.All(all...)
}

func (s *setting) invariantsInWords() (all []string) {
	for _, each := range s.invariants {
		if !slices.Contains(s.invariants, each.impliedBy) {
			all = append(all, each.says)
		}
	}
	return all
}
