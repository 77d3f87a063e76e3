package laws

import (
	"cmp"
	"slices"

	"example.com/abicheck/laws/internal/work"
	"example.com/abicheck/model"
)

// Schema is the version of a Result's JSON form.
const Schema = 1

// A Verdict is the outcome of a law or a run.
type Verdict string

// The verdicts.
const (
	Holds Verdict = "holds"
	// Witnessed is the passing verdict of a claim that must have a counterexample.
	Witnessed Verdict = "witnessed"
	Violated  Verdict = "violated"
	// Incomplete means that nothing is claimed: the run stopped, met no case, or could not confirm a failure.
	Incomplete Verdict = "incomplete"
	// Partial is a finished shard that found nothing.
	Partial Verdict = "partial"
	// Proved is the verdict of `abicheck prove` on a law that holds with no bound on the type.
	Proved Verdict = "proved"
	// Inapplicable is a claim about the dialect's own layout, under rules that have another. It fails no run.
	Inapplicable Verdict = "inapplicable"
)

// A Result is all that a run found. Apart from Run, it is the same for any number of workers.
type Result struct {
	Schema  int    `json:"schema"`
	Version string `json:"version"`
	// Code is a hash of the program and the rules file that did the work. Release 0.1.0 wrote none.
	Code    string  `json:"code,omitempty"`
	Verdict Verdict `json:"verdict"`
	Scope   Scope   `json:"scope"`
	// Shard is set when this is one share of the run, and MergedShards when it joins that many.
	Shard        *Shard `json:"shard,omitempty"`
	MergedShards int    `json:"mergedShards,omitempty"`
	// Unfinished says why part of the work was not done.
	Unfinished []string `json:"unfinished,omitempty"`
	// Ran names those of the scope's Watched rules that the run called.
	Ran []string `json:"ran,omitempty"`
	// Conditions names the rules' own side conditions, which every law assumes. A proof has them in Proof.
	Conditions []string `json:"conditions,omitempty"`
	// Gaps says what else the run could not check that its verdict would be taken to cover.
	Gaps []string `json:"gaps,omitempty"`
	// Work is nil in a run that was stopped before it had a plan, and in reports of release 0.1.0.
	Work    *Work   `json:"work,omitempty"`
	Methods Methods `json:"methods"`
	Proof   *Proof  `json:"proof,omitempty"`
	// Causes says what went wrong, once for each fault in the rules.
	Causes      []Cause     `json:"causes,omitempty"`
	Assumptions []string    `json:"assumptions"`
	NotChecked  []string    `json:"notChecked"`
	Coverage    []Coverage  `json:"coverage"`
	Laws        []LawResult `json:"laws"`
	Run         Run         `json:"run"`
}

// Run has what varies between runs of one configuration.
type Run struct {
	Workers int     `json:"workers"`
	Seconds float64 `json:"seconds"`
	// Note says that a checkpoint was not resumed, and why.
	Note string `json:"note,omitempty"`
}

// Work holds what was planned against what was done. A law holds only if the two agree.
type Work struct {
	Units  work.Ledger `json:"units"`
	States work.Ledger `json:"states"`
}

// Scope is the set of cases that the result speaks of.
type Scope struct {
	// Types and Cases are decimal numbers, or "unbounded". A run that was stopped while counting has "uncounted".
	Types   string        `json:"types"`
	Cases   string        `json:"cases"`
	Dialect model.Dialect `json:"dialect"`
	// Depth is a number or "any". Only the latter has MaxWords.
	Depth    string      `json:"depth"`
	MaxWords int         `json:"maxWords,omitempty"`
	MaxLen   int         `json:"maxLen"`
	MinCtors int         `json:"minCtors"`
	MaxCtors int         `json:"maxCtors"`
	WordBits int         `json:"wordBits"`
	Atoms    []AtomScope `json:"atoms"`
	ByDepth  []DepthSize `json:"byDepth,omitempty"`
	// Changed lists the rules that are not the dialect's own. Fingerprint is a
	// hash of their behaviour, when no planted Fault names them.
	Changed     []string         `json:"changed,omitempty"`
	Fault       string           `json:"fault,omitempty"`
	RulesFile   string           `json:"rulesFile,omitempty"`
	Fingerprint string           `json:"fingerprint,omitempty"`
	Dropped     model.Conditions `json:"dropped,omitempty"`
	// Waived is the dropped condition, if it is one of the rules' own.
	Waived string `json:"waived,omitempty"`
	// Watched names the changed rules, such as "Tup". No law holds unless each of them ran.
	Watched []string `json:"watched,omitempty"`
	// Forms has a phrase for each constructor in scope.
	Forms  []string `json:"forms,omitempty"`
	Method Method   `json:"method"`
	Seed   uint64   `json:"seed,string"`
	// Only is the one case of a replay, as "type = value".
	Only string `json:"only,omitempty"`
	Note string `json:"note,omitempty"`
	// EveryPlacement is the flag of that name.
	EveryPlacement bool `json:"everyPlacement,omitempty"`
}

// AtomScope is an atom with the values that it takes.
type AtomScope struct {
	Type   string   `json:"type"`
	Values []string `json:"values"`
}

// DepthSize counts the types up to a depth, and their cases.
type DepthSize struct {
	Depth int    `json:"depth"`
	Types string `json:"types"`
	Cases string `json:"cases"`
}

// Methods says what each method did. One that was not used is nil.
type Methods struct {
	Direct     *DirectRun    `json:"direct,omitempty"`
	Induction  *InductionRun `json:"induction,omitempty"`
	CrossCheck *CrossCheck   `json:"crossCheck,omitempty"`
}

// DirectRun is the run of the codec on every case up to Depth.
type DirectRun struct {
	Depth int `json:"depth"`
	// Counted comes from the formula, and Visited from the run. They must be equal.
	Counted uint64 `json:"counted,string"`
	Visited uint64 `json:"visited,string"`
	// LeftOut counts visited cases that break a side condition or the bound on the wire.
	LeftOut uint64 `json:"leftOut,string"`
}

// InductionRun is the induction over layouts. Shards overlap, so their States
// and Steps add up to more than one run's.
type InductionRun struct {
	// Layouts counts the top level's, and LeftOut those that break wire-length.
	Layouts     int    `json:"layouts"`
	LeftOut     int    `json:"leftOut"`
	LongestWire int    `json:"longestWire"`
	States      uint64 `json:"states,string"`
	Steps       uint64 `json:"steps,string"`
	// MixedTails counts steps on lists whose elements' tails differ. Only those can lack a concrete case.
	MixedTails uint64 `json:"mixedTails,string"`
	// Reduced is set if each production ran at three placements, which stand for all.
	Reduced bool `json:"reduced,omitempty"`
}

// CrossCheck is the test of the induction's assumptions. It never counts as coverage.
type CrossCheck struct {
	// Steps up to CoverDepth were turned into the Cover cases. For Inexact of them
	// no case with exactly the step's tails was found, and a near one stands in.
	CoverDepth  int    `json:"coverDepth"`
	Steps       int    `json:"steps"`
	Inexact     int    `json:"inexact"`
	Capped      bool   `json:"capped,omitempty"`
	Cover       uint64 `json:"cover,string"`
	RandomDepth int    `json:"randomDepth"`
	Random      uint64 `json:"random,string"`
}

// Coverage counts work by a node's constructor and depth. Direct counts cases
// whose type has that depth, and Steps those on that level; -1 is any depth.
type Coverage struct {
	Depth       int    `json:"depth"`
	Constructor string `json:"constructor"`
	Direct      uint64 `json:"direct,string"`
	Steps       uint64 `json:"steps,string"`
}

// A LawResult is what was found about one law.
type LawResult struct {
	Law
	Verdict Verdict `json:"verdict"`
	// Reason says why the verdict is incomplete or inapplicable.
	Reason string `json:"reason,omitempty"`
	// Scope describes a law's own scope, once it has been checked there.
	Scope string `json:"scope,omitempty"`
	// Direct, Steps and Sampled count the cases, steps and cross-check cases that met the hypotheses.
	Direct      uint64 `json:"direct,string"`
	Steps       uint64 `json:"steps,string"`
	Sampled     uint64 `json:"sampled,string"`
	FailedSteps uint64 `json:"failedSteps,string,omitempty"`
	// Unconfirmed describes a failure that no concrete case reproduced.
	Unconfirmed string `json:"unconfirmed,omitempty"`
	// Cause blames its first failing step on a rule.
	Cause *Cause `json:"cause,omitempty"`
	// Inapplicable says how the rules differ from the layout that the claim is about.
	Inapplicable   string    `json:"inapplicable,omitempty"`
	Notes          []string  `json:"notes,omitempty"`
	Counterexample *Exhibit  `json:"counterexample,omitempty"`
	Witnesses      []Exhibit `json:"witnesses,omitempty"`
}

// Law returns the result for the named law, or nil if it was not checked.
func (r *Result) Law(name string) *LawResult {
	if i := slices.IndexFunc(r.Laws, func(l LawResult) bool { return l.Name == name }); i >= 0 {
		return &r.Laws[i]
	}
	return nil
}

// absorb adds the counts and findings of another part of the same run. The order does not matter.
func (r *Result) absorb(part *Result) {
	r.Ran, r.Gaps = union(r.Ran, part.Ran), union(r.Gaps, part.Gaps)
	r.Conditions = union(r.Conditions, part.Conditions)
	if part.Work != nil {
		r.Work = cmp.Or(r.Work, &Work{})
		r.Work.Units.Absorb(part.Work.Units)
		r.Work.States.Absorb(part.Work.States)
	}
	if d, p := r.Methods.Direct, part.Methods.Direct; d != nil && p != nil {
		d.Visited, d.LeftOut = d.Visited+p.Visited, d.LeftOut+p.LeftOut
	}
	if d, p := r.Methods.Induction, part.Methods.Induction; d != nil && p != nil {
		d.States, d.Steps, d.MixedTails = d.States+p.States, d.Steps+p.Steps, d.MixedTails+p.MixedTails
	}
	if d, p := r.Methods.CrossCheck, part.Methods.CrossCheck; d != nil && p != nil {
		d.Cover, d.Random = d.Cover+p.Cover, d.Random+p.Random
	}
	for _, c := range part.Coverage {
		i, found := slices.BinarySearchFunc(r.Coverage, c, func(a, b Coverage) int {
			return cmp.Or(a.Depth-b.Depth, cmp.Compare(a.Constructor, b.Constructor))
		})
		if !found {
			r.Coverage = slices.Insert(r.Coverage, i, Coverage{Depth: c.Depth, Constructor: c.Constructor})
		}
		r.Coverage[i].Direct += c.Direct
		r.Coverage[i].Steps += c.Steps
	}
	for i := range part.Laws {
		if law := r.Law(part.Laws[i].Name); law != nil {
			law.absorb(&part.Laws[i])
		}
	}
}

func (l *LawResult) absorb(part *LawResult) {
	l.Direct, l.Steps, l.Sampled = l.Direct+part.Direct, l.Steps+part.Steps, l.Sampled+part.Sampled
	l.FailedSteps += part.FailedSteps
	l.Unconfirmed = max(l.Unconfirmed, part.Unconfirmed)
	l.Inapplicable = max(l.Inapplicable, part.Inapplicable)
	l.Cause = cmp.Or(l.Cause, part.Cause)
	l.offer(part.Counterexample)
	if part.Scope != "" {
		l.Scope, l.Notes, l.Witnesses = part.Scope, part.Notes, part.Witnesses
	}
}

// offer keeps the smallest counterexample.
func (l *LawResult) offer(e *Exhibit) {
	if e != nil && (l.Counterexample == nil || compareExhibits(e, l.Counterexample) < 0) {
		l.Counterexample = e
	}
}
