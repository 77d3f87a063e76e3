package laws

import (
	"context"
	"math/rand/v2"

	"example.com/abicheck/enum"
	"example.com/abicheck/laws/internal/bounded"
	"example.com/abicheck/model"
)

const (
	coverDepth     = 3
	coverArguments = 2
	// These are many times what the default scope needs. A wider one gets its smallest steps.
	maxCoverSteps = 200_000
	maxCoverNodes = 2_000_000
	randomCases   = 20_000
	// A shallow scope has only a few hundred steps to draw from.
	shallowRandomCases = 2000
	sampleUnit         = 1000
)

func randomDepth(b enum.Bounds) int {
	if b.Depth == enum.AnyDepth {
		return 6
	}
	return b.Depth
}

// planCrossCheck lists the tests of what the induction assumes: its steps as
// concrete cases, random cases, and the primitives that no step can vary.
func (r *run) planCrossCheck(ctx context.Context, p *plan) error {
	info := &CrossCheck{CoverDepth: coverDepth, RandomDepth: randomDepth(r.cfg.Bounds)}
	if depth := r.cfg.Bounds.Depth; depth != enum.AnyDepth {
		info.CoverDepth = min(depth, coverDepth)
	}
	layouts, err := r.universe.Layouts(ctx, info.CoverDepth)
	if err != nil {
		return err
	}
	if err := layouts.AddArguments(ctx, coverArguments); err != nil {
		return err
	}
	var cover []enum.Case
	nodes := 0
	for step := range layouts.Steps() {
		info.Capped = len(cover) == maxCoverSteps || nodes > maxCoverNodes
		if info.Capped || ctx.Err() != nil {
			break
		}
		c, exact := step.Case()
		if !exact {
			info.Inexact++
		}
		cover, nodes = append(cover, c), nodes+c.Value.Nodes()
	}
	info.Steps, p.methods.CrossCheck = len(cover), info
	p.batches = append(p.batches, r.coverBatch(cover), r.randomBatch(), r.baseBatch(cover), r.tagBatch())
	return context.Cause(ctx)
}

// eachUnit is a batch whose units share nothing.
func eachUnit(units int, run func(ctx context.Context, unit int) *Result) batch {
	return batch{units, func(ctx context.Context) func(int) *Result {
		return func(unit int) *Result { return run(ctx, unit) }
	}}
}

func (r *run) coverBatch(cover []enum.Case) batch {
	return eachUnit((len(cover)+sampleUnit-1)/sampleUnit, func(_ context.Context, unit int) *Result {
		cases := cover[unit*sampleUnit : min((unit+1)*sampleUnit, len(cover))]
		rng := rand.New(rand.NewPCG(r.cfg.Seed, uint64(unit)))
		part, n := r.sample(len(cases), func(i int) compiled { return r.redraw(rng, cases[i]) })
		part.Methods.CrossCheck = &CrossCheck{Cover: n}
		return part
	})
}

// A compiled is a case that is ready to run. It has no node if its type is past the limits.
type compiled struct {
	enum.Case
	node *model.Node
}

func (r *run) compile(c enum.Case) compiled {
	node, _ := r.codec.Compile(c.Type)
	return compiled{c, node}
}

// redraw varies the leaves of a step's case. They start as zeros, which hide a misplaced read.
func (r *run) redraw(rng *rand.Rand, c enum.Case) compiled {
	out := r.compile(c)
	if out.node != nil {
		out.Value = r.universe.Redraw(rng, out.node, &c.Value)
	}
	return out
}

func (r *run) randomBatch() batch {
	cases := randomCases
	if randomDepth(r.cfg.Bounds) < coverDepth {
		cases = shallowRandomCases
	}
	return eachUnit(cases/sampleUnit, func(_ context.Context, unit int) *Result {
		rng, depth := rand.New(rand.NewPCG(r.cfg.Seed, 1<<32+uint64(unit))), randomDepth(r.cfg.Bounds)
		part, n := r.sample(sampleUnit, func(int) compiled { return r.compile(r.universe.Random(rng, depth)) })
		part.Methods.CrossCheck = &CrossCheck{Random: n}
		return part
	})
}

// sample runs n cases end to end, and returns how many were in scope.
func (r *run) sample(n int, draw func(i int) compiled) (part *Result, inScope uint64) {
	checker := bounded.NewChecker(r.bounded, r.caseOptions())
	for i := range n {
		c := draw(i)
		if c.node == nil {
			continue
		}
		leftOut := checker.Check(c.node, &c.Value)
		if !leftOut {
			inScope++
		}
	}
	return r.partOfCases(checker, func(law *LawResult, n uint64) { law.Sampled = n }, r.shrink), inScope
}

// checkerOf returns a checker of one law, with decAt_shift tried at every base.
func (r *run) checkerOf(law *bounded.Law) *bounded.Checker {
	options := r.caseOptions()
	options.Prefixes = 1
	if r.plan.layouts != nil {
		options.Prefixes = max(r.plan.layouts.LongestWire, 1)
	}
	return bounded.NewChecker([]*bounded.Law{law}, options)
}

func (r *run) shrink(law *bounded.Law, c enum.Case) enum.Case {
	checker := r.checkerOf(law)
	return r.universe.Shrink(c, func(c enum.Case) bool { return checker.Fails(r.codec, c) })
}
