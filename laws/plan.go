package laws

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/big"
	"time"

	"example.com/abicheck/enum"
	"example.com/abicheck/model"
)

const (
	// autoCases is how many cases the auto method will run directly.
	autoCases = 5_000_000
	// deepestArguments is the depth to which the induction covers argument lists. They are as many as pairs.
	deepestArguments = 4
	// maxWork is the most cases or steps in one shard: several hours on a few cores.
	maxWork = 1e11
	// longRun is when a run says what it will cost before it starts, and longPlan when it says that it is still
	// planning.
	longRun  = 15 * time.Minute
	longPlan = 3 * time.Second
	// Rough costs on one core, for that notice only.
	roundTripTime = 150 * time.Nanosecond
	allLawsTime   = 600 * time.Nanosecond
	stepTime      = 700 * time.Nanosecond
)

// A plan is the work of a run. Every shard makes the same one.
type plan struct {
	methods Methods
	batches []batch
	layouts *enum.Layouts
	survey  *survey
	notices []string
}

// A batch is some units of one sort. Each goroutine makes its own worker.
type batch struct {
	units     int
	newWorker func(ctx context.Context) func(unit int) *Result
}

func (p *plan) units() (n int) {
	for _, b := range p.batches {
		n += b.units
	}
	return n
}

// newWorker returns a function that runs any unit, and enters it in its ledger.
func (p *plan) newWorker(ctx context.Context) func(unit int) *Result {
	workers := make([]func(int) *Result, len(p.batches))
	return func(unit int) *Result {
		i, inBatch := 0, unit
		for ; inBatch >= p.batches[i].units; i++ {
			inBatch -= p.batches[i].units
		}
		if workers[i] == nil {
			workers[i] = p.batches[i].newWorker(ctx)
		}
		part := workers[i](inBatch)
		part.Work = &Work{}
		part.Work.Units.Done.Add(uint64(unit), 1)
		return part
	}
}

// prepare counts the scope and lists the work, or refuses it for its size.
func (r *run) prepare(ctx context.Context) error {
	sizes := startCounting(r.universe)
	if r.cfg.Notice != nil {
		defer time.AfterFunc(longPlan, func() {
			r.cfg.Notice("counting this scope and listing its layouts takes a while; the checks start after that")
		}).Stop()
	}
	p := &plan{}
	refusal, stopped := inBackground(ctx, func() error { return r.makePlan(ctx, p) })
	if refusal != nil && ctx.Err() == nil {
		return refusal
	}
	if err := cmp.Or(r.result.Scope.awaitSizes(ctx, sizes), stopped, refusal); err != nil {
		return err
	}
	r.plan, r.result.Methods, r.result.Work = p, p.methods, &Work{}
	if p.survey != nil {
		r.result.Conditions, r.result.Gaps = p.survey.conditions, union(nil, p.survey.gaps(r.universe))
	}
	for unit := range p.units() {
		r.result.Work.Units.Shared.Add(uint64(unit), 1)
	}
	for _, notice := range p.notices {
		r.cfg.notify(notice)
	}
	return nil
}

func (r *run) makePlan(ctx context.Context, p *plan) error {
	r.planOwnScopes(p)
	if len(r.bounded) == 0 {
		return nil
	}
	p.survey = r.survey(ctx)
	r.bounded = p.survey.adapt(r.bounded)
	r.planDrop(p)
	if r.cfg.Method == Direct {
		p.batches = append(p.batches, r.argumentsBatch(p.survey))
	} else {
		if err := r.planInduction(ctx, p); err != nil {
			return err
		}
		if err := r.planCrossCheck(ctx, p); err != nil {
			return err
		}
	}
	if r.cfg.Method != Induction {
		return r.planDirect(p)
	}
	return nil
}

// directDepth is the scope's depth for the direct method, and for the auto method as deep as is cheap.
func (r *run) directDepth() int {
	depth := r.cfg.Bounds.Depth
	if r.cfg.Method != Auto {
		return depth
	}
	if depth == enum.AnyDepth || depth > 2 {
		depth = 2
	}
	sizes := r.universe.Sizes(depth)
	for depth > 0 && sizes[depth].Cases.Cmp(big.NewInt(autoCases)) > 0 {
		depth--
	}
	return depth
}

func (r *run) planDirect(p *plan) error {
	depth, each := r.directDepth(), allLawsTime
	count := r.universe.Sizes(depth)[depth].Cases
	if len(r.bounded) == 1 {
		each = roundTripTime
	}
	work, _ := count.Float64()
	if err := r.afford(p, work, each, "a direct run of "+count.String()+" cases"); err != nil {
		return fmt.Errorf("%w, or use --method auto", err)
	}
	cases, err := r.universe.Cases(depth)
	if err != nil {
		return err
	}
	p.methods.Direct = &DirectRun{Depth: depth, Counted: count.Uint64()}
	p.batches = append(p.batches, r.directBatch(cases))
	return nil
}

func (r *run) planInduction(ctx context.Context, p *plan) (err error) {
	if p.layouts, err = r.universe.Layouts(ctx, r.cfg.Bounds.Depth); err != nil {
		return err
	}
	if err := p.layouts.AddArguments(ctx, deepestArguments); err != nil {
		return err
	}
	roots, leftOut := p.layouts.Roots()
	p.methods.Induction = &InductionRun{
		Layouts: len(roots) + leftOut, LeftOut: leftOut, LongestWire: p.layouts.LongestWire,
		Reduced: r.mayReduce(p.layouts)}
	steps := estimateSteps(p.layouts, p.methods.Induction.Reduced)
	return r.afford(p, steps, stepTime, fmt.Sprintf("an induction of about %.0e steps", steps))
}

// estimateSteps supposes that a class is placed once after each class of the
// level below the top, as the right member of a pair is.
func estimateSteps(l *enum.Layouts, reduced bool) (steps float64) {
	placements := 0.0
	for _, c := range l.Classes {
		switch c.Depth {
		case enum.AnyDepth:
			placements += 0.125 // most do not fit beside each other
		case l.Classes[l.Top].Depth - 1:
			placements++
		}
	}
	if reduced {
		placements = 3
	}
	for i, c := range l.Classes {
		if i < l.Top || c.Depth == enum.AnyDepth {
			steps += placements * float64(len(c.Productions))
		} else {
			steps += float64(len(c.Productions))
		}
	}
	return steps
}

func (r *run) afford(p *plan, work float64, each time.Duration, what string) error {
	shards := float64(r.cfg.Shard.Count)
	seconds := work / shards * each.Seconds() / float64(r.cfg.Workers)
	switch needed := math.Ceil(work / maxWork); {
	case needed > maxShards:
		return fmt.Errorf("%w: %s is out of reach, even in shards: lower a bound", model.ErrLimit, what)
	case needed > shards:
		return fmt.Errorf("%w: %s would take about %.0f hours: split it into at least %.0f with --shard",
			model.ErrLimit, what, seconds/3600, needed)
	case seconds > longRun.Seconds():
		p.notices = append(p.notices, fmt.Sprintf(
			"%s may take about %.0f minutes; --shard splits it, and --checkpoint lets it resume", what, seconds/60))
	}
	return nil
}
