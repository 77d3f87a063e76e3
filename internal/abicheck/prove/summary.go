package prove

import (
	"slices"

	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/internal/core/claim"
)

// This file makes a wide choice cheap. Its Encode and Decode see just its frame and the selected part, so all that
// they can depend on is how those two are related. One step proves some relations from the Layout, for every part.
// The other steps then take any frame and part that are so related. That is more general than the real frame, and
// is the same question for every number of parts, which the solver is asked once. A step that fails in this way is
// run again on the real frame, so a summary changes no verdict.

// summarizedFrom is the least number of parts for which a choice has a summary.
const summarizedFrom = 4

// A relation may hold between a choice's frame and the layout of each of its parts.
type relation func(f interp.Frame, part interp.Layout) smt.Bool

var relations = []relation{
	func(f interp.Frame, part interp.Layout) smt.Bool { return f.Inner.Above(part.Head) },
	func(f interp.Frame, part interp.Layout) smt.Bool { return part.Dynamic.Implies(f.Dynamic) },
	func(f interp.Frame, _ interp.Layout) smt.Bool { return f.Dynamic.Not().Implies(f.Head.Is(f.Inner)) },
	func(f interp.Frame, _ interp.Layout) smt.Bool { return f.Dynamic.Implies(f.Head.Is(one)) },
	func(f interp.Frame, _ interp.Layout) smt.Bool { return f.Dynamic.Implies(f.Head.Is(zero)) },
}

// A summary is what is known of a choice's frame.
type summary struct {
	// broken is indexed as the relations are.
	broken []bool
	// widest bounds the frame's widths in a run of the Go codec.
	widest float64
}

// prove is the body of the step that fills the summary in.
func (s *summary) prove(p *path) {
	n := p.layOut()
	s.widest = max(s.widest, n.frame.Head.Magnitude(), n.frame.Inner.Magnitude())
	for i, related := range relations {
		if s.broken[i] {
			continue
		}
		var all []smt.Bool
		for _, part := range n.parts {
			all = append(all, related(n.frame, part))
		}
		s.broken[i] = p.scope.Check(smt.All(all...).Not()) != smt.Unsat
		if !s.broken[i] { // so that --smt has it
			p.goals = append(p.goals, goal{obligation: claim.Layout, holds: smt.All(all...), isProved: true})
		}
	}
}

// layOut is [path.layOut] for any frame and selected part that the summary allows.
func (s *summary) layOut(n *node) {
	const roundedTo = 2 * widestHead // so that the bound is the same for each number of parts
	part, widest := n.anyLayout("part_", widestHead), max(int(s.widest), roundedTo)
	n.parts = slices.Repeat([]interp.Layout{part}, len(n.Parts))
	n.frame = interp.Frame{Layout: n.anyLayout("frame_", widest), Inner: n.natural("frame_inner", widest)}
	for i, related := range relations {
		if !s.broken[i] {
			n.scope.Assume(related(n.frame, part))
		}
	}
	n.dynamic = n.decide(n.frame.Dynamic)
}

// exploreForm runs the steps of one form in turn. If the first makes a summary, the others try that first.
func exploreForm(steps []*step, solver *smt.Solver) {
	var proved *summary
	for _, s := range steps {
		if proved != nil && s.exploreWith(proved, solver) {
			continue
		}
		s.explore(solver)
		if s.proves != nil && s.isClean() && s.proves.widest < largestNumber {
			proved = s.proves
		}
	}
}

// exploreWith runs the step on a summary, and reports whether that has settled it.
func (s *step) exploreWith(known *summary, solver *smt.Solver) bool {
	general := s.newStep(s.form, s.body)
	general.isDual, general.branch, general.assumes = s.isDual, s.branch, known
	general.explore(solver)
	if general.isClean() {
		*s = *general
	}
	return general.isClean()
}

// isClean reports whether a step went through with no bound, and with no side condition but the model's own.
func (s *step) isClean() bool {
	needsRoom := slices.ContainsFunc(s.needed, func(n need) bool { return n.spare > 0 })
	return s.succeeded() && s.unrolled == "" && len(s.asked) == 0 && !needsRoom
}
