package laws

import (
	"context"
	"math/rand/v2"

	"example.com/abicheck/enum"
)

const (
	// maxAttempts is how many of a law's failing steps are tried for a case that breaks it.
	maxAttempts = 2000
	// redraws is how many choices of leaves each is tried with.
	redraws = 8
)

// confirmSteps looks for a concrete counterexample to each law with a failing
// step. It walks the steps again from the smallest, and uses nothing that the
// run found, so every shard and every number of workers comes to the same one.
func (r *run) confirmSteps(ctx context.Context) error {
	var pending lawSet
	for _, law := range r.result.Laws {
		pending |= lawNamed(law.Name).when(law.FailedSteps > 0)
	}
	if pending == 0 {
		return nil
	}
	// A unit, so that a time-out does not wait for it.
	search := func() func(int) output {
		return func(int) output { return output{part: r.searchSteps(ctx, pending)} }
	}
	return inOrder(ctx, 1, 1, search, func(_ int, out output) error {
		r.result.absorb(out.part)
		return nil
	})
}

func (r *run) searchSteps(ctx context.Context, pending lawSet) *Result {
	found := newResult(Scope{}, pending)
	var (
		attempts [32]int
		judges   [32]*judge
	)
	stepper := newStepper(r.layouts, pending)
	for step := range r.layouts.Steps() {
		if pending == 0 || ctx.Err() != nil {
			break
		}
		stepper.laws = pending
		_, failed := stepper.run(step.State, step.Production)
		for law := range failed.each() {
			i, out := law.index(), found.Law(law.law().Name)
			if attempts[i]++; attempts[i] == 1 {
				judges[i] = newJudge(law, &r.cfg)
				alone := newStepper(r.layouts, law)
				alone.run(step.State, step.Production)
				out.Unconfirmed = "The step " + r.layouts.Describe(step.State, step.Production) + ": " + alone.why + "."
			}
			if c, ok := r.breakWith(judges[i], step, attempts[i]); ok {
				out.Counterexample = show(law, &r.cfg, r.codec, r.shrink(law, c))
			}
			if out.Counterexample != nil || attempts[i] == maxAttempts {
				pending &^= law
			}
		}
	}
	return found
}

func (r *run) breakWith(j *judge, step *enum.Step, attempt int) (enum.Case, bool) {
	c, _ := step.Case()
	rng := rand.New(rand.NewPCG(0, uint64(attempt)))
	for range redraws {
		if !j.holds(r.codec, c) {
			return c, true
		}
		c = r.redraw(rng, c)
	}
	return c, false
}
