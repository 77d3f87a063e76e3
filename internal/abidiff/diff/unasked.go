package diff

// People edit and merge known lists. A name that fits no case or wire would take a check away in silence, so the
// run is then incomplete. What a run leaves out for a reason of its own stays in the list when that is written again.

import (
	"slices"

	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/internal/common/suite"
)

// unasked has what a known list speaks of, and a run does not ask.
type unasked struct {
	// misnamed has the cases and the wires that do not exist.
	misnamed []string
	// skipped has the cases that the run was told to leave out, and unmade the others that it has no job for.
	skipped, unmade []caseName
}

func (n caseName) String() string {
	text := markup.Clip(n.Type+" = "+n.Value, 80)
	if n.Op != "" {
		text += " in " + markup.Clip(string(n.Op), 40)
	}
	return text
}

// noteUnasked compares the list's cases with the jobs that have been planned.
func (r *runner) noteUnasked(names []caseName, planned ...[]Job) {
	offered, u := map[*recheck][]string{}, &r.outcome.unasked
	for _, jobs := range planned {
		for i := range jobs {
			if c := r.recheckOf(&jobs[i]); c != nil {
				offered[c] = append(offered[c], jobs[i].wireNames()...)
			}
		}
	}
	for _, name := range names {
		c := r.rechecks[name]
		has, isPlanned := offered[c]
		switch {
		case c.isGuessed() || slices.Contains(u.skipped, name):
		case isPlanned:
			for _, wire := range c.wireNames() {
				if !slices.Contains(has, wire) {
					u.misnamed = append(u.misnamed, markup.Clip(wire, 80)+" of "+name.String())
				}
			}
		case r.isMisnamed(name):
			u.misnamed = append(u.misnamed, name.String())
		default:
			u.unmade = append(u.unmade, name)
		}
	}
}

// wireNames returns the names that a list may have for the job's questions.
func (j Job) wireNames() (names []string) {
	if j.MayBeRefused() {
		names = append(names, itself)
	}
	for _, p := range j.Damaged {
		names = append(names, hyphenated(p.Name))
	}
	return names
}

// isGuessed reports whether the case is from a list of an earlier format, which does not name it exactly.
func (c *recheck) isGuessed() bool {
	return slices.ContainsFunc(c.entries, func(e *knownEntry) bool { return e.former != nil })
}

// isMisnamed reports whether no run could have the case. That of another operation may be from a user's own ABI.
func (r *runner) isMisnamed(name caseName) bool {
	if isRoundTrip := (suite.Operation{Op: name.Op}).IsRoundTrip(); !isRoundTrip {
		return !slices.Contains(protocol.Ops(), name.Op)
	}
	_, err := r.parseTask(name)
	return err != nil
}

// unjudgedEntries returns those that the run says nothing against, since it skipped their case or had another policy.
func (r *Report) unjudgedEntries() (kept []*knownEntry) {
	o := r.outcome
	for _, e := range r.known.Divergences {
		if e.former != nil || o.met[e] || o.standings[e] != nil {
			continue
		}
		wasAsked := func(res result) bool {
			return res.job.name() == e.caseName && slices.Contains(res.job.wireNames(), hyphenated(e.WireName))
		}
		if slices.Contains(o.unasked.skipped, e.caseName) || slices.ContainsFunc(o.results, wasAsked) {
			kept = append(kept, e)
		}
	}
	return kept
}

// skippedStances returns those of the cases that the run was told to leave out.
func (r *Report) skippedStances() []*stance {
	return slices.DeleteFunc(slices.Clone(r.known.Wires), func(s *stance) bool {
		return !slices.Contains(r.outcome.unasked.skipped, s.caseName)
	})
}
