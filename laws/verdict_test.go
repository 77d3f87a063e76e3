package laws

import (
	"slices"
	"strings"
	"testing"

	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/laws/internal/bounded"
	"example.com/abicheck/laws/internal/work"
	"example.com/abicheck/model"
)

// green is the least that holds: a bounded law, a law with its own scope, and a witnessed claim.
func green() *Result {
	due := work.Set{Count: 2, Sum: 7}
	ledger := work.Ledger{Shared: work.Set{Count: 1, Sum: 3}, Own: work.Set{Count: 1, Sum: 4}, Done: due}
	return &Result{Schema: Schema, Version: Version, Scope: Scope{Depth: "4", Cases: "9"}, Work: &Work{ledger, ledger},
		Methods: Methods{Direct: &DirectRun{Depth: 2, Counted: 5, Visited: 5}, Induction: &InductionRun{}},
		Laws: []LawResult{
			{Law: Law{Name: "bounded"}, Direct: 1, Steps: 1},
			{Law: Law{Name: "own", OwnScope: true}, Direct: 1, Scope: "some"},
			{Law: Law{Name: "claim", OwnScope: true, Witness: true}, Direct: 1,
				Scope: "some", Witnesses: []Exhibit{{}}},
		}}
}

func TestEachVerdictFollowsFromTheCounts(t *testing.T) {
	const h, w, v, i, p, n = Holds, Witnessed, Violated, Incomplete, Partial, Inapplicable
	stop := func(r *Result) { r.Unfinished = []string{"stopped"} }
	for name, c := range map[string]struct {
		change func(r *Result)
		// want has the run's verdict, and then each law's.
		want []Verdict
	}{
		"all done":             {func(*Result) {}, []Verdict{h, h, h, w}},
		"a counterexample":     {func(r *Result) { r.Laws[1].Counterexample = &Exhibit{} }, []Verdict{v, h, v, w}},
		"a failed step":        {func(r *Result) { r.Laws[0].FailedSteps = 1 }, []Verdict{i, i, h, w}},
		"a doubt":              {func(r *Result) { r.Laws[1].Unconfirmed = "x" }, []Verdict{i, h, i, w}},
		"stopped":              {stop, []Verdict{i, i, h, w}},
		"stopped in a search":  {func(r *Result) { stop(r); r.Laws[1].Scope = "" }, []Verdict{i, i, i, w}},
		"stopped with a scope": {func(r *Result) { stop(r); r.Laws[0].Scope = "x" }, []Verdict{i, i, h, w}},
		"stopped, own laws":    {func(r *Result) { stop(r); r.Laws = r.Laws[1:]; r.Work = nil }, []Verdict{i, h, w}},
		"stopped and violated": {func(r *Result) { stop(r); r.Laws[0].Counterexample = &Exhibit{} },
			[]Verdict{v, v, h, w}},
		"a shard": {func(r *Result) { r.Shard = &Shard{0, 2} }, []Verdict{p, p, p, p}},
		"a shard with a doubt": {func(r *Result) { r.Shard, r.Laws[0].FailedSteps = &Shard{0, 2}, 1 },
			[]Verdict{i, i, p, p}},
		"a shard of nothing": {func(r *Result) { r.Shard, r.Laws = &Shard{0, 2}, nil }, []Verdict{i}},
		"no law":             {func(r *Result) { r.Laws = nil }, []Verdict{i}},
		"only a law":         {func(r *Result) { r.Laws = r.Laws[:1] }, []Verdict{h, h}},
		"only a claim":       {func(r *Result) { r.Laws = r.Laws[2:] }, []Verdict{h, w}},
		"another layout":     {func(r *Result) { r.Laws[2].Inapplicable = "x" }, []Verdict{h, h, h, n}},
		"nothing applies": {func(r *Result) { r.Laws = r.Laws[2:]; r.Laws[0].Inapplicable = "x" },
			[]Verdict{i, n}},
		"no case":             {func(r *Result) { r.Laws[1].Direct = 0 }, []Verdict{i, h, i, w}},
		"no witness":          {func(r *Result) { r.Laws[2].Witnesses = nil }, []Verdict{i, h, h, i}},
		"no step":             {func(r *Result) { r.Laws[0].Steps = 0 }, []Verdict{i, i, h, w}},
		"no step, all direct": {func(r *Result) { r.Laws[0].Steps, r.Scope.Depth = 0, "2" }, []Verdict{h, h, h, w}},
		"steps alone": {func(r *Result) { r.Laws[0].Direct, r.Methods.Direct = 0, nil },
			[]Verdict{h, h, h, w}},
		"neither method":    {func(r *Result) { r.Laws[0].Steps, r.Methods.Direct = 0, nil }, []Verdict{i, i, h, w}},
		"a case missed":     {func(r *Result) { r.Methods.Direct.Visited-- }, []Verdict{i, i, h, w}},
		"a unit lost":       {func(r *Result) { r.Work.Units.Done.Count-- }, []Verdict{i, i, i, i}},
		"another state run": {func(r *Result) { r.Work.States.Done.Sum++ }, []Verdict{i, i, i, i}},
		"no ledger":         {func(r *Result) { r.Work = nil }, []Verdict{i, i, i, i}},
		"an old report":     {func(r *Result) { r.Work, r.Version = nil, firstVersion }, []Verdict{h, h, h, w}},
		"an old name on new": {func(r *Result) { r.Version = firstVersion; r.Work.Units.Own.Count++ },
			[]Verdict{i, i, i, i}},
		"a fault that steps miss": {func(r *Result) { r.Laws[1] = LawResult{Counterexample: &Exhibit{}} },
			[]Verdict{v, i, v, w}},
		"a fault that steps see": {func(r *Result) {
			r.Laws[1] = LawResult{Counterexample: &Exhibit{}, FailedSteps: 1}
		},
			[]Verdict{v, h, v, w}},
		"a fault with no induction": {func(r *Result) {
			r.Laws[1], r.Methods.Induction = LawResult{Counterexample: &Exhibit{}}, nil
		}, []Verdict{v, h, v, w}},
	} {
		r := green()
		c.change(r)
		r.conclude()
		got := []Verdict{r.Verdict}
		for _, law := range r.Laws {
			got = append(got, law.Verdict)
		}
		if !slices.Equal(got, c.want) || (r.Err() == nil) != (r.Verdict == Holds) {
			t.Errorf("%s: %v, want %v; error %v", name, got, c.want, r.Err())
		}
	}
}

func TestALawIsCountedOnlyWhereItsCheckRan(t *testing.T) {
	defer func(catalogue []*bounded.Law) { bounded.Laws = catalogue }(bounded.Laws)
	cfg := Default(model.Solcore)
	cfg.Bounds.Depth, cfg.Bounds.MaxCtors = 3, 0
	// More than a machine word's worth, so that no set of bits limits them.
	for _, letter := range "abcdefghijklmnopqrstuvwxyz" {
		for _, name := range []string{"no check ", "no step ", "both "} {
			law := &bounded.Law{Law: claim.Law{Name: name + string(letter)}}
			if name != "no check " {
				law.Case = bounded.T1.Case
			}
			if name == "both " {
				law.Needs = bounded.T1.Needs
			}
			bounded.Laws, cfg.Laws = append(slices.Clip(bounded.Laws), law), append(cfg.Laws, law.Name)
		}
	}
	r := testenv.Must(Check(t.Context(), cfg))
	for _, law := range r.Laws {
		hasCase, hasStep := !strings.HasPrefix(law.Name, "no check"), strings.HasPrefix(law.Name, "both")
		if (law.Direct > 0) != hasCase || (law.Sampled > 0) != hasCase || (law.Steps > 0) != hasStep ||
			(law.Verdict == Holds) != hasStep {
			t.Errorf("%+v", law)
		}
	}
	if len(r.Laws) != 78 || r.Verdict != Incomplete {
		t.Errorf("%d laws are %s", len(r.Laws), r.Verdict)
	}
}

func TestThatNoOffsetIsWrittenFollowsFromTheCounts(t *testing.T) {
	for name, c := range map[string]struct {
		change func(r *Result, dynamic, offsets *LawResult)
		want   Verdict
	}{
		"changed rules":        {func(*Result, *LawResult, *LawResult) {}, Inapplicable},
		"only dynamic cases":   {func(_ *Result, dynamic, _ *LawResult) { dynamic.Steps = 0 }, Inapplicable},
		"cases and steps":      {func(_ *Result, _, o *LawResult) { o.Direct, o.Steps = 1, 1 }, Holds},
		"one step":             {func(_ *Result, _, offsets *LawResult) { offsets.Steps = 1 }, Holds},
		"the stock rules":      {func(r *Result, _, _ *LawResult) { r.Scope.Watched = nil }, Incomplete},
		"nothing dynamic":      {func(_ *Result, d, _ *LawResult) { d.Direct, d.Steps = 0, 0 }, Incomplete},
		"another law, no case": {func(_ *Result, _, offsets *LawResult) { offsets.Name = "other" }, Incomplete},
	} {
		r := green()
		r.Scope.Watched = []string{"Array.Encode"}
		r.Ran = r.Scope.Watched
		r.Laws = []LawResult{{Law: Law{Name: claim.DynamicRoundTrip.Name}, Direct: 1, Steps: 1},
			{Law: Law{Name: claim.OffsetsInWire.Name}}}
		c.change(r, &r.Laws[0], &r.Laws[1])
		if got, _ := r.verdictOn(&r.Laws[1]); got != c.want {
			t.Errorf("%s: %s, want %s", name, got, c.want)
		}
	}
}
