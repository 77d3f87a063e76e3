package laws

import (
	"context"
	"math/rand/v2"
	"slices"

	"example.com/abicheck/enum"
	"example.com/abicheck/laws/internal/bounded"
	"example.com/abicheck/laws/internal/induction"
)

const (
	// maxAttempts is how many of a law's failing steps are tried for a case that breaks it.
	maxAttempts = 2000
	// redraws is how many choices of leaves each is tried with.
	redraws = 8
)

// A suspect is a law with a failing step.
type suspect struct {
	law      *bounded.Law
	checker  *bounded.Checker
	attempts int
	found    *LawResult
}

// confirmSteps looks for a concrete counterexample to each law with a failing
// step. It walks the steps again from the smallest, and uses nothing that the
// run found, so every shard and every number of workers comes to the same one.
func (r *run) confirmSteps(ctx context.Context) error {
	failed := slices.DeleteFunc(slices.Clone(r.bounded), func(law *bounded.Law) bool {
		return r.result.Law(law.Name).FailedSteps == 0
	})
	if len(failed) == 0 {
		return nil
	}
	found, err := inBackground(ctx, func() *Result { return r.searchSteps(ctx, failed) })
	if err == nil {
		r.result.absorb(found)
	}
	return err
}

func (r *run) searchSteps(ctx context.Context, laws []*bounded.Law) *Result {
	part := &Result{Laws: make([]LawResult, len(laws))}
	var suspects []*suspect
	for i, law := range laws {
		part.Laws[i].Law = describe(&law.Law, false)
		suspects = append(suspects, &suspect{law: law, checker: r.checkerOf(law), found: &part.Laws[i]})
	}
	steps := induction.NewChecker(r.plan.layouts, bounded.NeedsOf(laws))
	for step := range r.plan.layouts.Steps() {
		if len(suspects) == 0 || ctx.Err() != nil {
			break
		}
		outcome := steps.Check(step.State, step.Production)
		if outcome.Failed == 0 {
			continue
		}
		suspects = slices.DeleteFunc(suspects, func(s *suspect) (settled bool) {
			return outcome.Breaks(s.law.Needs) && r.try(s, step)
		})
	}
	for _, s := range suspects {
		if s.attempts == 0 && r.plan.methods.Induction.Reduced {
			s.found.Unconfirmed = "A rule puts a part where three placements cannot stand for all. " +
				"Run again with --every-placement."
		}
	}
	return part
}

// try makes cases of a failing step, and reports whether the search for this law is over.
func (r *run) try(s *suspect, step *enum.Step) (over bool) {
	s.attempts++
	if s.attempts == 1 {
		alone := induction.NewChecker(r.plan.layouts, s.law.Needs)
		outcome := alone.Check(step.State, step.Production)
		s.found.Cause = r.causeOf(step, outcome.Failed, alone.Why())
		s.found.Unconfirmed = "The step " + r.plan.layouts.Describe(step.State, step.Production) +
			": " + alone.Why() + "."
	}
	c, _ := step.Case()
	rng := rand.New(rand.NewPCG(0, uint64(s.attempts)))
	for range redraws {
		if s.checker.Fails(r.codec, c) {
			s.found.Counterexample = r.show(s.law, r.shrink(s.law, c))
			break
		}
		c = r.redraw(rng, c).Case
	}
	return s.found.Counterexample != nil || s.attempts == maxAttempts
}
