package diff

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/model"
)

// Options steer a run.
type Options struct {
	// Limit caps the cases that are run, if it is positive.
	Limit int
	// Policy is nil if the target's leniencies are only profiled.
	Policy *model.Policy
	// VariantPolicies has the variants that are held to another policy.
	VariantPolicies map[string]model.Policy
	Known           Known
	// WritesList is set if a list is to be written from the run, which then asks all that its cases allow.
	WritesList bool
	// SkipZeroSize leaves out the known list's cases with () or T[0].
	SkipZeroSize bool
	NoShrink     bool
	// WiresPerSite is how many cases get each sort of damage. 0 means 3.
	WiresPerSite int
	Progress     func(phase string, done, total uint64)
}

// An Outcome is what a run found.
type Outcome struct {
	// Cases were run. LeftOut are outside the target's fragment, Capped are past the
	// limit, and Skipped hold a type that is known to crash the target.
	Cases, LeftOut, Capped, Skipped int
	// DamagedWires were sent. SkippedWires have a damage at a sort of node where it had already crashed the target.
	DamagedWires, SkippedWires int
	// Masked counts the divergences on cases that have a trigger of the known list, and that no entry accounts for.
	Masked   int
	Areas    []Area
	Covered  Covered
	Groups   []*Group
	Profile  []ProfileEntry
	Readings []Reading
	// Stopped says why the run did not finish.
	Stopped string
	Seconds float64

	// met has the entries of the known list that accounted for something.
	met map[*knownEntry]bool
	// standings has the entries whose smallest case was run.
	standings map[*knownEntry]*standing
	// isNew has the divergences that the known list does not account for.
	isNew   map[*Divergence]bool
	results []result
	// asks has where damaged wires may go, and notAsked where they would have gone but for an old known list.
	asks, notAsked []string
	// unasked has what the known list speaks of and the run could not ask.
	unasked unasked
}

type runner struct {
	Options
	target   Target
	info     Info
	suite    *suite.Suite
	outcome  Outcome
	pending  []*Divergence
	patterns patterns
	ofEntry  map[*knownEntry]*Group
	tried    map[attempt][]*Divergence
	// crashing has the sites at which a damaged wire has crashed the target.
	crashing map[string]bool
	rechecks map[caseName]*recheck
	// owner has the divergences that are an entry's smallest case, and contradicts those that the list denies.
	owner       map[*Divergence]*knownEntry
	contradicts map[*Divergence]bool
	// lastCrash is the input that last ended the target's process.
	lastCrash           string
	shrinksLeft, rounds int
}

const (
	// chunk is how many cases a target is given at once.
	chunk = 1024
	// alwaysDecoded is how many of the smallest cases even a target with DearDecoding decodes.
	alwaysDecoded = 500
)

// Run holds the target to the model on the tasks, which should come smallest first. If ctx ends,
// or the target stops working after it has answered something, it returns what was done.
func Run(ctx context.Context, target Target, s *suite.Suite, tasks []suite.Task, o Options) (*Outcome, error) {
	start := time.Now()
	o.WritesList = o.WritesList && o.hasDamagedLists(tasks)
	r := newRunner(target, s, o)
	queue, err := r.plan(tasks)
	if err != nil {
		return nil, err
	}
	extra := r.planRechecks(queue)
	for total := len(queue); len(queue) > 0 && r.outcome.Stopped == ""; {
		if o.Progress != nil {
			o.Progress("cases", uint64(total-len(queue)), uint64(total))
		}
		answers, err := r.run(ctx, queue[:min(len(queue), chunk)])
		if err != nil && ctx.Err() == nil && r.outcome.Cases+len(answers) == 0 {
			return nil, err
		}
		crashed := false
		for i, answer := range answers {
			crashed = r.record(&queue[i], answer) || crashed
		}
		queue = queue[len(answers):]
		r.stop(ctx, err)
		if crashed {
			r.settle(ctx)
			queue = r.avoidCrashes(queue)
		}
	}
	r.runRechecks(ctx, extra)
	r.settle(ctx)
	r.stop(ctx, nil)
	r.outcome.Profile = withoutEchoes(r.outcome.Profile)
	slices.SortStableFunc(r.outcome.Groups, compareGroups)
	r.outcome.Seconds = time.Since(start).Seconds()
	return &r.outcome, nil
}

func newRunner(target Target, s *suite.Suite, o Options) *runner {
	r := &runner{Options: o, target: target, info: target.Info(), suite: s, ofEntry: map[*knownEntry]*Group{},
		tried: map[attempt][]*Divergence{}, crashing: map[string]bool{}, rechecks: map[caseName]*recheck{},
		owner: map[*Divergence]*knownEntry{}, contradicts: map[*Divergence]bool{}}
	r.outcome = Outcome{met: map[*knownEntry]bool{}, standings: map[*knownEntry]*standing{},
		isNew: map[*Divergence]bool{}, asks: o.whereToDamage()}
	for _, p := range o.Known.patterns {
		r.patterns = append(r.patterns, new(*p))
	}
	switch {
	case o.NoShrink:
	case r.info.Compiler:
		r.shrinksLeft = compilerShrinks
	default:
		r.shrinksLeft = libraryShrinks
	}
	return r
}

// checkOrder lists what is wrong on valid input first.
var checkOrder = []string{CheckCompile, CheckEncode, CheckDecode, CheckSelector, CheckPacked, CheckEvent, CheckRange,
	CheckResource, CheckPolicy}

// compareGroups puts zero-size types last, since libraries refuse them on purpose.
func compareGroups(a, b *Group) int {
	rank := func(g *Group) int {
		if g.Cause.ZeroSize {
			return len(checkOrder) + slices.Index(checkOrder, g.Cause.Check)
		}
		return slices.Index(checkOrder, g.Cause.Check)
	}
	return cmp.Or(rank(a)-rank(b), a.Smallest[0].Job.Type.Nodes()-b.Smallest[0].Job.Type.Nodes())
}

// stop ends the run if there is an error or ctx has ended, and keeps the first reason.
func (r *runner) stop(ctx context.Context, err error) {
	switch {
	case ctx.Err() != nil:
		err = context.Cause(ctx)
	case errors.Is(err, ErrNoRestart):
		err = fmt.Errorf("it crashed on %.200s, and %w", r.lastCrash, err)
	case err == nil:
		return
	}
	r.outcome.Stopped, r.shrinksLeft = cmp.Or(r.outcome.Stopped, err.Error()), 0
}

// ErrNoRestart is wrapped by the error of a target that has crashed and cannot go on.
var ErrNoRestart = errors.New("did not start again")

// Takes reports whether a target declares a task's operation and has its types and features.
func Takes(target Target, info Info, t suite.Task) bool {
	if t.Op != "" && !slices.Contains(info.Ops, t.Op) {
		return false
	}
	if slices.ContainsFunc(info.Lacks, t.Uses) {
		return false
	}
	if choosy, ok := target.(Choosy); ok && !choosy.Takes(t) {
		return false
	}
	return !slices.ContainsFunc(t.Types(), func(part *model.Type) bool { return !target.Supports(part) })
}

func (r *runner) takes(t suite.Task) bool { return Takes(r.target, r.info, t) }

func (r *runner) plan(tasks []suite.Task) (jobs []Job, err error) {
	picker := suite.Picker{PerSite: cmp.Or(r.WiresPerSite, 3)}
	for _, t := range tasks {
		r.outcome.Covered.offer(t)
		switch {
		case t.Op != "" && !slices.Contains(r.info.Ops, t.Op):
			r.outcome.Covered.notDeclared(t.Op)
		case !r.takes(t):
			r.outcome.LeftOut++
		case t.Origin == suite.OfDamagedLists && !r.asks(string(t.Op)):
		case r.Limit > 0 && len(jobs) == r.Limit:
			r.outcome.Capped++
		default:
			job, err := NewJob(r.suite, t)
			if err != nil {
				return nil, err
			}
			if t.Op == "" {
				job.Damaged = picker.Pick(job.Node, &job.Value)
			}
			job.EncodeOnly = r.info.DearDecoding && len(jobs) >= alwaysDecoded && len(jobs)%8 != 0 && job.Damaged == nil
			jobs = append(jobs, job)
		}
	}
	return jobs, nil
}

func (r *runner) record(planned *Job, answer Answer) (crashed bool) {
	job := *planned
	found := r.judge(job, answer)
	r.outcome.Cases++
	r.outcome.Covered.add(job)
	r.profile(job, answer, found)
	r.count(job, answer, found)
	r.keep(newResult(planned, answer, found), answer)
	for _, d := range found {
		if d.Seen.Status != Crashed {
			continue
		}
		crashed, r.lastCrash = true, job.String()
		if p := d.Damaged(); p != nil {
			r.lastCrash += " (" + p.Form + ")"
			if job.Op != protocol.Resource {
				r.crashing[d.sites()[0]] = true
			}
		}
	}
	// A compiler's answers are dear, so shrinking reuses them.
	if r.info.Compiler {
		r.remember(job, found)
	}
	return crashed
}

// wouldCrash reaches as far as the pattern of an earlier crash does. If it reached further, a known list would hide
// the other places, and meet them on another seed as new.
func (r *runner) wouldCrash(job *Job, p suite.DamagedWire) bool {
	return slices.ContainsFunc(sitesOfWire(job, &p), func(site string) bool { return r.crashing[site] })
}

// avoidCrashes drops what would only crash or hang the target again, at seconds a time.
func (r *runner) avoidCrashes(queue []Job) []Job {
	fatal := slices.DeleteFunc(slices.Clone(r.patterns), func(p *pattern) bool {
		return p.symptom != Crashed || p.scope == siteScope || p.group == nil
	})
	before := len(queue)
	queue = slices.DeleteFunc(queue, func(job Job) bool {
		if len(fatal) == 0 || r.recheckOf(&job) != nil {
			return false
		}
		has := traitsOf(job)
		return slices.ContainsFunc(fatal, func(p *pattern) bool { return has.hasAll(p.needs) })
	})
	r.outcome.Skipped += before - len(queue)
	for i := range queue {
		job, planned := &queue[i], len(queue[i].Damaged)
		job.Damaged = slices.DeleteFunc(job.Damaged, func(p suite.DamagedWire) bool { return r.wouldCrash(job, p) })
		r.outcome.SkippedWires += planned - len(job.Damaged)
	}
	return queue
}
