package laws

import (
	"context"
	"errors"
	"slices"
	"strings"

	"example.com/abicheck/enum"
	"example.com/abicheck/laws/internal/bounded"
	"example.com/abicheck/laws/internal/induction"
	"example.com/abicheck/laws/internal/reach"
	"example.com/abicheck/laws/internal/work"
	"example.com/abicheck/model"
)

// A run is one call of Check. Its work is a fixed list of units of concrete
// cases, and then the induction, which finds its work as it goes.
type run struct {
	cfg      Config
	laws     []Law
	bounded  []*bounded.Law
	codec    *model.Codec
	universe *enum.Universe
	watch    *reach.Watch
	// collision is the enum that a run without distinct-tags has found for short tags.
	collision *enum.Case
	result    *Result

	plan  *plan
	at    position
	saver *saver
}

// A position says how far a run has got.
type position struct {
	// Units counts this shard's finished units of concrete cases.
	Units int `json:"units"`
	induction.Position
}

func newRun(cfg Config) (*run, error) {
	if err := cfg.normalize(); err != nil {
		return nil, err
	}
	r := &run{cfg: cfg, watch: reach.NewWatch(cfg.Rules)}
	dropNote, err := r.focusOnDrop()
	if err != nil {
		return nil, err
	}
	if r.laws, err = selectLaws(r.cfg.Laws, cfg.Rules.Dialect); err != nil {
		return nil, err
	}
	if r.codec, err = model.New(r.watch.Rules, r.cfg.WordBits); err != nil {
		return nil, err
	}
	r.bounded = boundedAmong(r.laws)
	reachNote, err := r.makeUniverse()
	if err != nil {
		return nil, err
	}
	r.result = newResult(scopeOf(&r.cfg, r.universe), r.laws)
	r.result.Scope.Note = strings.TrimSpace(dropNote + " " + reachNote)
	r.result.Scope.Watched = r.watch.Changed
	r.watch.Forget()
	if cfg.Shard.Count > 1 {
		r.result.Shard = &cfg.Shard
	}
	return r, nil
}

// makeUniverse widens the bounds to every changed rule that they can reach, and says what it added.
func (r *run) makeUniverse() (note string, err error) {
	bounds := r.cfg.Bounds
	for _, f := range r.cfg.Rules.Dialect.Forms() {
		// A universe's own atoms also serve libraries, whose ABI has no enums.
		if f.Enumerated && !bounds.OnlyAtoms {
			bounds.Atoms = slices.Concat(reach.Atoms(f)[:1], bounds.Atoms)
		}
	}
	if r.universe, err = enum.New(r.codec, bounds); err != nil {
		return "", err
	}
	bounds, added := reach.Widen(&r.cfg.Rules, r.universe)
	if len(added) == 0 {
		return "", nil
	}
	r.universe, err = enum.New(r.codec, bounds)
	return "To reach every changed rule, the scope was widened to: " + strings.Join(added, ", ") + ".", err
}

func newResult(scope Scope, laws []Law) *Result {
	result := &Result{Schema: Schema, Version: Version, Scope: scope, Coverage: []Coverage{}}
	for _, law := range laws {
		result.Laws = append(result.Laws, LawResult{Law: law})
	}
	return result
}

func (r *run) execute(ctx context.Context) (err error) {
	if r.result.Code, err = codeOf(&r.cfg); err != nil {
		return err
	}
	for _, stage := range []func(context.Context) error{r.prepare, r.resume, r.runUnits, r.runInduction} {
		if err == nil {
			err = stage(ctx)
		}
	}
	r.noteRan()
	stopped := func() bool { return ctx.Err() != nil && errors.Is(err, context.Cause(ctx)) }
	if err == nil || stopped() {
		if err := r.saver.save(r); err != nil {
			return err
		}
	}
	if err == nil {
		err = r.confirmSteps(ctx)
	}
	if stopped() {
		r.result.Unfinished = []string{"The rest of the run, which was stopped: " + err.Error() + "."}
		return nil
	}
	return err
}

func (r *run) runUnits(ctx context.Context) error {
	all, shard, first := r.plan.units(), r.cfg.Shard, r.at.Units
	newWorker := func() func(int) *Result {
		worker := r.plan.newWorker(ctx)
		return func(k int) *Result { return worker(shard.Index + (first+k)*shard.Count) }
	}
	todo := shard.share(all) - first
	return work.InOrder(ctx, r.cfg.Workers, todo, newWorker, func(part *Result) error {
		r.at.Units++
		return r.commit(part, "cases", uint64(r.at.Units-first), uint64(todo))
	})
}

func (r *run) runInduction(ctx context.Context) error {
	if r.plan.layouts == nil {
		return nil
	}
	walk := induction.Walk{Layouts: r.plan.layouts, Needs: bounded.NeedsOf(r.bounded), Workers: r.cfg.Workers,
		Shard: r.cfg.Shard.Index, Shards: r.cfg.Shard.Count, Position: &r.at.Position,
		Reduced: r.plan.methods.Induction.Reduced}
	var done uint64
	return walk.Run(ctx, func(counts *induction.Counts, planned uint64) error {
		done += counts.Steps
		return r.commit(r.partOfSteps(counts), "induction", done, planned)
	})
}

// partOfSteps says what some steps mean for each law.
func (r *run) partOfSteps(counts *induction.Counts) *Result {
	part := &Result{Work: &Work{States: counts.Ledger}}
	part.Methods.Induction = &InductionRun{
		States: counts.Ledger.Done.Count, Steps: counts.Steps, MixedTails: counts.MixedTails}
	for cell, n := range counts.ByKind.All() {
		part.Coverage = append(part.Coverage, coverageOf(cell, 0, n))
	}
	for _, outcome := range counts.Outcomes {
		if outcome.Unmet != "" {
			part.Conditions = union(part.Conditions, []string{outcome.Unmet})
		}
	}
	for _, law := range r.bounded {
		out := LawResult{Law: describe(&law.Law, false)}
		for _, outcome := range counts.Outcomes {
			broken := outcome.Breaks(law.Needs)
			if broken {
				out.FailedSteps += outcome.Steps
			}
			if law.IsAbout(outcome.Dynamic) && (broken || outcome.Meets(law.Needs)) {
				out.Steps += outcome.Steps
			}
		}
		part.Laws = append(part.Laws, out)
	}
	return part
}

func (r *run) commit(part *Result, phase string, done, total uint64) error {
	r.result.absorb(part)
	r.noteRan()
	if r.cfg.Progress != nil {
		r.cfg.Progress(phase, done, total)
	}
	return r.saver.saveIfDue(r)
}

func (r *run) noteRan() { r.result.Ran = union(r.result.Ran, r.watch.Ran()) }

// inBackground is for work that calls the rules, or cannot look at ctx. It returns when either ends.
func inBackground[T any](ctx context.Context, do func() T) (out T, err error) {
	newWorker := func() func(int) T { return func(int) T { return do() } }
	err = work.InOrder(ctx, 1, 1, newWorker, func(done T) error {
		out = done
		return nil
	})
	return out, err
}
