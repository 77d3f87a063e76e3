package diff

import (
	"context"
	"errors"
	"slices"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/model"
)

// A recheck is what a known list has about one case. Every run asks for the case again, whatever its own cases are.
type recheck struct {
	entries []*knownEntry
	stances []*stance
	// isInRun is set if one of the run's own jobs has the case.
	isInRun bool
}

// A standing is what became of an entry's smallest case.
type standing struct {
	// stands is set if it still diverges as the entry says. Otherwise others has its divergences in the same check.
	stands bool
	others []*Divergence
}

// listRechecks returns the cases in the list's order.
func (r *runner) listRechecks() (order []caseName) {
	at := func(name caseName) *recheck {
		if r.rechecks[name] == nil {
			r.rechecks[name], order = &recheck{}, append(order, name)
		}
		return r.rechecks[name]
	}
	for _, e := range r.Known.Divergences {
		for _, name := range e.cases() {
			at(name).entries = append(at(name).entries, e)
		}
	}
	for _, s := range r.Known.Wires {
		at(s.caseName).stances = append(at(s.caseName).stances, s)
	}
	return order
}

func (e *knownEntry) cases() []caseName {
	if e.former != nil {
		return e.former.cases
	}
	return []caseName{e.caseName}
}

// lacksWire reports whether the entry is about a damaged wire and does not say which, as in format 1.
func (e *knownEntry) lacksWire() bool { return e.Check == CheckPolicy && e.WireName == "" }

// recheckOf returns nil unless the list speaks of the job's case.
func (r *runner) recheckOf(job *Job) *recheck {
	if len(r.rechecks) == 0 {
		return nil
	}
	return r.rechecks[job.name()]
}

// planRechecks gives the run's own jobs the damaged wires that the list needs, and returns jobs for its other cases.
func (r *runner) planRechecks(queue []Job) []Job {
	names := r.listRechecks()
	for i := range queue {
		if c := r.recheckOf(&queue[i]); c != nil {
			c.isInRun = true
			c.prepare(&queue[i])
		}
	}
	missing := slices.DeleteFunc(slices.Clone(names), func(name caseName) bool { return r.rechecks[name].isInRun })
	// A random run has a few of the list's cases by chance. If a compiler gets those again with the rest, their
	// contract is the same on every seed, and comes from the cache.
	if lacksMost := 2*len(missing) > len(names); r.info.Compiler && lacksMost {
		missing = names
	}
	extra := r.jobsNamed(missing)
	for i := range extra {
		r.recheckOf(&extra[i]).narrow(&extra[i])
		r.recheckOf(&extra[i]).prepare(&extra[i])
	}
	r.noteUnasked(names, queue, extra)
	compiles := slices.DeleteFunc(slices.Clone(extra), r.failedToCompile)
	return append(compiles, slices.DeleteFunc(extra, func(job Job) bool { return !r.failedToCompile(job) })...)
}

// jobsNamed leaves out what it cannot make or the target does not take. The report then says that it was not run.
func (r *runner) jobsNamed(names []caseName) (jobs []Job) {
	var tasks []suite.Task
	isWanted, isOpWanted := map[caseName]bool{}, map[protocol.Op]bool{}
	for _, name := range names {
		isWanted[name] = true
		if name.Op != "" && name.Op != protocol.Arguments {
			isOpWanted[name.Op] = true
		} else if task, err := r.parseTask(name); err == nil {
			tasks = append(tasks, task)
		}
	}
	// A name does not say all of another operation's task, so that is looked for among the standard ones.
	if len(isOpWanted) > 0 {
		isUnwanted := func(t suite.Task) bool { return !isOpWanted[t.Op] }
		tasks = append(tasks, slices.DeleteFunc(r.suite.Operations(r.info.Compiler), isUnwanted)...)
	}
	for _, task := range tasks {
		job, err := NewJob(r.suite, task)
		switch {
		case err != nil || !r.takes(task) || !isWanted[job.name()]:
		case r.SkipZeroSize && task.ZeroSize():
			r.outcome.unasked.skipped = append(r.outcome.unasked.skipped, job.name())
		default:
			jobs = append(jobs, job)
		}
	}
	return jobs
}

func (r *runner) parseTask(name caseName) (task suite.Task, err error) {
	t, err := r.info.Dialect.ParseType(name.Type)
	if err != nil {
		return task, err
	}
	if name.Op == protocol.Arguments && t.Kind != model.Tuple {
		return task, errors.New("an argument list is a tuple")
	}
	v, err := r.info.Dialect.ParseValue(t, name.Value)
	return suite.Task{Case: enum.Case{Type: t, Value: v}, Operation: suite.Operation{Op: name.Op}}, err
}

// wireNames returns those that the list has for the case.
func (c *recheck) wireNames() (names []string) {
	for _, e := range c.entries {
		if e.WireName != "" {
			names = append(names, hyphenated(e.WireName))
		}
	}
	for _, s := range c.stances {
		names = append(names, s.wireNames()...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// wanted returns whether the list speaks of a damaged wire of the case.
func (c *recheck) wanted() func(suite.DamagedWire) bool {
	names := c.wireNames()
	wantsAll := slices.ContainsFunc(c.entries, (*knownEntry).lacksWire)
	return func(p suite.DamagedWire) bool { return wantsAll || slices.Contains(names, hyphenated(p.Name)) }
}

// narrow takes out the damaged wires that the list does not name. It may lack one because that crashes the target.
func (c *recheck) narrow(job *Job) {
	if job.Op.DecodesList() {
		isWanted := c.wanted()
		job.Damaged = slices.DeleteFunc(job.Damaged, func(p suite.DamagedWire) bool { return !isWanted(p) })
	}
}

// prepare adds the damaged wires that the list names.
func (c *recheck) prepare(job *Job) {
	job.EncodeOnly = false
	if !job.IsRoundTrip() { // it has all of its own
		return
	}
	isWanted := c.wanted()
	for _, damaged := range suite.DamagedAgain(job.Node, &job.Value) {
		has := slices.ContainsFunc(job.Damaged, func(own suite.DamagedWire) bool { return own.Name == damaged.Name })
		if !has && isWanted(damaged) {
			job.Damaged = append(job.Damaged, damaged)
		}
	}
}

// runRechecks runs the list's cases that the run did not have. They are not counted among its cases.
func (r *runner) runRechecks(ctx context.Context, jobs []Job) {
	for len(jobs) > 0 && r.outcome.Stopped == "" {
		// A case that does not compile goes alone, which saves bisecting its batch.
		size := len(jobs)
		if i := slices.IndexFunc(jobs, r.failedToCompile); i >= 0 {
			size = max(i, 1)
		}
		answers, err := r.run(ctx, jobs[:size])
		for i, answer := range answers {
			if r.recheckOf(&jobs[i]).isInRun {
				continue
			}
			result := newResult(&jobs[i], answer, r.judge(jobs[i], answer))
			result.found = slices.DeleteFunc(result.found, func(d *Divergence) bool { return !r.isListed(d) })
			r.keep(result, answer)
		}
		jobs = jobs[len(answers):]
		r.stop(ctx, err)
	}
}

func (r *runner) failedToCompile(job Job) bool {
	return slices.ContainsFunc(r.recheckOf(&job).entries, func(e *knownEntry) bool { return e.Check == CheckCompile })
}

// isListed reports whether the list speaks of the very question that a recheck diverges on. What only this run's
// policy forbids is no change.
func (r *runner) isListed(d *Divergence) bool {
	c := r.recheckOf(&d.Job)
	isForbidden := d.Leniency != nil
	inEntry := slices.ContainsFunc(c.entries, func(e *knownEntry) bool {
		return r.isOwn(e, &d.Job, d.Seen) && (!isForbidden || e.Symptom == symptomNames[overAccepted])
	})
	return inEntry || slices.ContainsFunc(c.stances, func(s *stance) bool { return s.contradicts(d) })
}

// isOwn reports whether an observation of the entry's case answers the entry's own question.
func (r *runner) isOwn(e *knownEntry, job *Job, o Observation) bool {
	d := &Divergence{Job: *job, Seen: o}
	if p := d.Damaged(); p != nil {
		isWanted := p.Name == e.WireName || e.lacksWire()
		return observedAs(e.Check) == CheckPolicy && isWanted && r.entryReaches(e, d)
	}
	isOwnCheck := o.Check == e.Check || e.Check == CheckCompile
	return isOwnCheck && (d.scope() != siteScope || r.entryReaches(e, d))
}

func (r *runner) patternsOf(e *knownEntry) patterns {
	return r.patterns.filter(func(p *pattern) bool { return p.entry == e })
}

func (r *runner) entryReaches(e *knownEntry, d *Divergence) bool {
	return slices.ContainsFunc(r.patternsOf(e), func(p *pattern) bool { return p.reaches(d) })
}

// keep takes in a result, and compares it with what the list has about its case.
func (r *runner) keep(kept result, answer Answer) {
	r.outcome.results = append(r.outcome.results, kept)
	r.pending = append(r.pending, kept.found...)
	c := r.recheckOf(kept.job)
	if c == nil {
		return
	}
	for _, s := range c.stances {
		r.pending = append(r.pending, s.changes(kept, answer)...)
		for _, d := range kept.found {
			r.contradicts[d] = r.contradicts[d] || s.contradicts(d)
		}
	}
	for _, e := range c.entries {
		r.noteStanding(e, kept)
	}
}

func (r *runner) noteStanding(e *knownEntry, kept result) {
	own := func() *standing {
		if r.outcome.standings[e] == nil {
			r.outcome.standings[e] = &standing{}
		}
		return r.outcome.standings[e]
	}
	for _, o := range kept.agreed {
		// Without the policy that forbade a wire, only a refusal shows that it is no longer accepted.
		isUnjudged := e.Symptom == symptomNames[overAccepted] && o.Status != Refused
		if !isUnjudged && r.isOwn(e, kept.job, o) {
			own()
		}
	}
	for _, d := range kept.found {
		// A policy that forbids a wire does not look at its value.
		isUnjudged := d.Leniency != nil && e.Symptom != symptomNames[overAccepted]
		switch {
		case isUnjudged || !r.isOwn(e, kept.job, d.Seen):
		case r.patternsOf(e).explain(d) == nil:
			own().others = append(own().others, d)
		default:
			own().stands = true
			r.owner[d] = e
			r.contradicts[d] = r.contradicts[d] || e.former.contradicts(d)
		}
	}
}

// seemsFixed reports whether the entry's smallest case was run, and does not diverge as the entry says.
func (o *Outcome) seemsFixed(e *knownEntry) bool {
	return o.standings[e] != nil && !o.standings[e].stands
}

// isFixed also requires that the case diverges in no new way.
func (o *Outcome) isFixed(e *knownEntry) bool {
	isNew := func(d *Divergence) bool { return o.isNew[d] }
	return o.seemsFixed(e) && !slices.ContainsFunc(o.standings[e].others, isNew)
}

// isUnlisted reports whether the list has another answer to the same request, so that none of its patterns applies.
func (r *runner) isUnlisted(d *Divergence) bool {
	if r.contradicts[d] {
		return true
	}
	if len(r.Known.Answers) == 0 {
		return false
	}
	if wrong, same := r.Known.Answers.wasWrong(d); wrong && !same && !r.mayShowFix(d) {
		return true
	}
	return r.Known.Answers.wasRight(d)
}

// mayShowFix reports whether the case holds a bug that has been fixed. If it holds another too, its answer changes.
func (r *runner) mayShowFix(d *Divergence) bool {
	return slices.ContainsFunc(r.patterns, func(p *pattern) bool {
		return r.outcome.seemsFixed(p.entry) && p.scope != siteScope && d.caseTraits().hasAll(p.needs)
	})
}
