package laws

import (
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
	// maxWork is the most cases or steps in one shard: several hours on a few cores.
	maxWork = 1e11
	// longRun is when a run says what it will cost before it starts.
	longRun = 15 * time.Minute
	// Rough costs on one core, for that notice only.
	roundTripTime = 150 * time.Nanosecond
	allLawsTime   = 1500 * time.Nanosecond
	stepTime      = 500 * time.Nanosecond
)

func newRun(cfg Config) (r *run, err error) {
	if err := cfg.normalize(); err != nil {
		return nil, err
	}
	var note string
	if cfg.Drop != 0 {
		if note, err = cfg.focusOnDrop(); err != nil {
			return nil, err
		}
	}
	r = &run{cfg: cfg}
	if r.laws, err = selectLaws(cfg.Laws, cfg.Rules.Dialect); err != nil {
		return nil, err
	}
	if r.codec, err = model.New(cfg.Rules, cfg.WordBits); err != nil {
		return nil, err
	}
	if r.universe, err = enum.New(r.codec, cfg.Bounds); err != nil {
		return nil, err
	}
	r.result = newResult(scopeOf(&cfg, r.universe), r.laws)
	r.result.Scope.Note = note
	if cfg.Shard.Count > 1 {
		r.result.Shard = &cfg.Shard
	}
	return r, nil
}

func newResult(scope Scope, laws lawSet) *Result {
	result := &Result{Schema: Schema, Version: Version, Scope: scope, Coverage: []Coverage{}}
	for law := range laws.each() {
		result.Laws = append(result.Laws, LawResult{Law: law.law()})
	}
	return result
}

// prepare lists the work, or refuses it for its size.
func (r *run) prepare(ctx context.Context) error {
	r.planStudies()
	if r.laws&coreLaws == 0 {
		return nil
	}
	if r.cfg.Method != Direct {
		if err := r.planInduction(ctx); err != nil {
			return err
		}
		if err := r.planCrossCheck(ctx); err != nil {
			return err
		}
	}
	if r.cfg.Method != Induction {
		return r.planDirect()
	}
	return nil
}

func (r *run) planDirect() (err error) {
	depth := r.cfg.Bounds.Depth
	if r.cfg.Method == Auto {
		if depth == enum.AnyDepth || depth > 2 {
			depth = 2
		}
		for sizes := r.universe.Sizes(depth); depth > 0 && sizes[depth].Cases.Cmp(big.NewInt(autoCases)) > 0; {
			depth--
		}
	}
	count, each := r.universe.Sizes(depth)[depth].Cases, allLawsTime
	if r.laws&coreLaws&^t1Forms == 0 {
		each = roundTripTime
	}
	work, _ := count.Float64()
	if err := r.afford(work, each, "a direct run of "+count.String()+" cases"); err != nil {
		return fmt.Errorf("%w, or use --method auto", err)
	}
	if r.cases, err = r.universe.Cases(depth); err != nil {
		return err
	}
	r.result.Methods.Direct = &DirectRun{Depth: depth, Counted: count.Uint64()}
	r.batches = append(r.batches, batch{int((r.cases.Len() + directUnit - 1) / directUnit), r.directWorker})
	return nil
}

func (r *run) planInduction(ctx context.Context) (err error) {
	if r.layouts, err = r.universe.Layouts(ctx, r.cfg.Bounds.Depth); err != nil {
		return err
	}
	roots, leftOut := r.layouts.Roots()
	r.at.States, r.at.WaveEnd = roots, len(roots)
	r.result.Methods.Induction = &InductionRun{Layouts: len(roots) + leftOut, LeftOut: leftOut, LongestWire: r.layouts.LongestWire}
	steps := estimateSteps(r.layouts)
	return r.afford(steps, stepTime, fmt.Sprintf("an induction of about %.0e steps", steps))
}

// estimateSteps supposes that a class is placed once after each class of the
// level below the top, as the right member of a pair is.
func estimateSteps(l *enum.Layouts) (steps float64) {
	placements := 0.0
	for _, c := range l.Classes {
		switch c.Depth {
		case enum.AnyDepth:
			placements += 0.125 // most do not fit beside each other
		case l.Classes[l.Top].Depth - 1:
			placements++
		}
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

func (r *run) afford(work float64, each time.Duration, what string) error {
	shards := float64(r.cfg.Shard.Count)
	seconds := work / shards * each.Seconds() / float64(r.cfg.Workers)
	switch needed := math.Ceil(work / maxWork); {
	case needed > maxShards:
		return fmt.Errorf("%w: %s is out of reach, even in shards: lower a bound", model.ErrLimit, what)
	case needed > shards:
		return fmt.Errorf("%w: %s would take about %.0f hours: split it into at least %.0f with --shard", model.ErrLimit, what, seconds/3600, needed)
	case seconds > longRun.Seconds() && r.cfg.Notice != nil:
		r.cfg.Notice(fmt.Sprintf("%s may take about %.0f minutes; --shard splits it, and --checkpoint lets it resume", what, seconds/60))
	}
	return nil
}
