package laws

import (
	"context"
	"math/rand/v2"

	"example.com/abicheck/enum"
)

const (
	coverDepth = 3
	// maxCoverSteps is many times the default scope's. A wider scope gets its smallest steps.
	maxCoverSteps = 200_000
	randomCases   = 20_000
	sampleUnit    = 1000
)

func randomDepth(b enum.Bounds) int {
	if b.Depth == enum.AnyDepth {
		return 6
	}
	return b.Depth
}

// planCrossCheck lists the tests of what the induction assumes: its steps as
// concrete cases, random cases, and the reader at every base.
func (r *run) planCrossCheck(ctx context.Context) error {
	info := &CrossCheck{CoverDepth: coverDepth, RandomDepth: randomDepth(r.cfg.Bounds)}
	if depth := r.cfg.Bounds.Depth; depth != enum.AnyDepth {
		info.CoverDepth = min(depth, coverDepth)
	}
	layouts, err := r.universe.Layouts(ctx, info.CoverDepth)
	if err != nil {
		return err
	}
	for step := range layouts.Steps() {
		if info.Capped = info.Steps == maxCoverSteps; info.Capped || ctx.Err() != nil {
			break
		}
		c, exact := step.Case()
		if info.Steps++; !exact {
			info.Inexact++
		}
		r.cover = append(r.cover, c)
	}
	r.result.Methods.CrossCheck = info
	r.batches = append(r.batches,
		batch{(len(r.cover) + sampleUnit - 1) / sampleUnit, r.coverWorker},
		batch{randomCases / sampleUnit, r.randomWorker},
		batch{1, r.readerWorker})
	return context.Cause(ctx)
}

func (r *run) coverWorker(context.Context) func(int) *Result {
	return func(unit int) *Result {
		cases := r.cover[unit*sampleUnit : min((unit+1)*sampleUnit, len(r.cover))]
		rng := rand.New(rand.NewPCG(r.cfg.Seed, uint64(unit)))
		redrawn := make([]enum.Case, len(cases))
		for i, c := range cases {
			redrawn[i] = r.redraw(rng, c)
		}
		part, n := r.sample(redrawn)
		part.Methods.CrossCheck = &CrossCheck{Cover: n}
		return part
	}
}

// redraw varies the leaves of a step's case. They start as zeros, which hide a misplaced read.
func (r *run) redraw(rng *rand.Rand, c enum.Case) enum.Case {
	if n, err := r.codec.Compile(c.Type); err == nil {
		c.Value = r.universe.Redraw(rng, n, &c.Value)
	}
	return c
}

func (r *run) randomWorker(context.Context) func(int) *Result {
	return func(unit int) *Result {
		rng := rand.New(rand.NewPCG(r.cfg.Seed, 1<<32+uint64(unit)))
		cases := make([]enum.Case, sampleUnit)
		for i := range cases {
			cases[i] = r.universe.Random(rng, randomDepth(r.cfg.Bounds))
		}
		part, n := r.sample(cases)
		part.Methods.CrossCheck = &CrossCheck{Random: n}
		return part
	}
}

// sample runs cases end to end, and returns how many were in scope.
func (r *run) sample(cases []enum.Case) (part *Result, n uint64) {
	var t tally
	j := newJudge(r.laws, &r.cfg)
	for _, c := range cases {
		node, err := r.codec.Compile(c.Type)
		if err != nil {
			continue
		}
		met, failed, leftOut := j.run(node, &c.Value)
		if t.met.add(met); !leftOut {
			n++
		}
		t.offer(failed, c, func() enum.Case { return c })
	}
	return r.part(&t, func(law *LawResult, n uint64) { law.Sampled = n }, r.shrink), n
}

func (r *run) shrink(law lawSet, c enum.Case) enum.Case {
	j := newJudge(law, &r.cfg)
	j.prefixes = max(r.layouts.LongestWire, 1)
	return r.universe.Shrink(c, func(c enum.Case) bool { return !j.holds(r.codec, c) })
}

// readerWorker checks decAt_shift against the reader. Rules cannot see the base,
// so only the reader can break it, and a step runs at base 0 alone. It decodes
// a case for each step of depth 1 at every base up to the longest wire.
func (r *run) readerWorker(ctx context.Context) func(int) *Result {
	return func(int) *Result {
		var t tally
		j, rng := newJudge(shift, &r.cfg), rand.New(rand.NewPCG(0, 0))
		j.prefixes = max(r.layouts.LongestWire, 1)
		for _, c := range r.cover {
			if c.Type.Depth() > 1 || ctx.Err() != nil {
				continue
			}
			if c = r.redraw(rng, c); !j.holds(r.codec, c) {
				t.offer(shift, c, func() enum.Case { return c })
			}
			t.met.byLaw[shift.index()] += uint64(j.prefixes)
		}
		part := r.part(&t, func(law *LawResult, n uint64) { law.Steps = n }, r.shrink)
		if c := t.smallest[shift.index()]; c != nil {
			for law := range (r.laws & decoderLaws).each() {
				part.Law(law.law().Name).Unconfirmed = "It rests on decAt_shift, which fails for " + c.String() + "."
			}
		}
		return part
	}
}
