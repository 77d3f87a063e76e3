package laws

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"

	"example.com/abicheck/enum"
	"example.com/abicheck/laws/internal/bounded"
	"example.com/abicheck/laws/internal/induction"
	"example.com/abicheck/model"
)

const (
	maxTypeSteps = 1_000_000
	// A type gets up to typeSamples random values, and stops early once they have sampleNodes between them.
	typeSamples = 100
	sampleNodes = 100_000
)

// A TypeResult is T1, at word and byte offsets, on the values of one type.
type TypeResult struct {
	// Steps is the size of the induction, which covers every value within the
	// default bounds. It is 0 if the type is too wide for one, or a step failed:
	// then nothing is known beyond the samples.
	Steps int `json:"steps"`
	// StepFailed tells the second of those from the first.
	StepFailed     bool     `json:"stepFailed,omitempty"`
	Sampled        int      `json:"sampled"`
	Counterexample *Exhibit `json:"counterexample,omitempty"`
}

// CheckType checks T1 on one type of any depth, under a dialect's own rules.
// Values that break a side condition are left out.
func CheckType(ctx context.Context, n *model.Node) (r TypeResult, err error) {
	both := []*bounded.Law{bounded.T1, bounded.T1Bytes}
	cfg := Default(n.Codec().Dialect())
	u, err := enum.New(n.Codec(), cfg.Bounds)
	if err != nil {
		return r, err
	}
	options := bounded.Options{MaxWords: -1}
	checker, rng := bounded.NewChecker(both, options), rand.New(rand.NewPCG(cfg.Seed, 0))
	for nodes := 0; r.Sampled < typeSamples && nodes < sampleNodes; r.Sampled++ {
		v := u.RandomValue(rng, n.Type())
		if checker.FailsAt(n, &v) {
			shown := cmp.Or(bounded.Show(bounded.T1Bytes, options, n, &v), bounded.Show(bounded.T1, options, n, &v))
			r.Counterexample = shown
			return r, nil
		}
		nodes += v.Nodes()
	}
	layouts, err := u.LayoutsOf(ctx, n)
	if errors.Is(err, model.ErrLimit) {
		return r, nil
	} else if err != nil {
		return r, err
	}
	conditions, steps := induction.NewChecker(layouts, bounded.NeedsOf(both)), 0
	for step := range layouts.Steps() {
		outcome := conditions.Check(step.State, step.Production)
		r.StepFailed = outcome.Failed != 0
		if r.StepFailed || steps == maxTypeSteps {
			return r, nil
		}
		steps++
	}
	r.Steps = steps
	return r, nil
}
