package laws

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/abicheck/internal/core/claim"
)

// conclude derives every verdict from the counts and findings. It is the only
// place that says "holds", for a run and for a merge alike.
func (r *Result) conclude() {
	found := map[Verdict]bool{}
	for i := range r.Laws {
		law := &r.Laws[i]
		if law.Counterexample != nil {
			law.Unconfirmed = ""
		}
		law.Verdict, law.Reason = r.verdictOn(law)
		found[law.Verdict] = true
	}
	switch {
	case found[Violated]:
		r.Verdict = Violated
	case found[Incomplete] || len(r.Unfinished) > 0 || r.isRejectedByLean():
		r.Verdict = Incomplete
	case r.Shard != nil && len(r.Laws) > 0:
		r.Verdict = Partial
	case found[Holds] || found[Witnessed]:
		r.Verdict = Holds
	case found[Proved]:
		r.Verdict = Proved
	default: // nothing was checked
		r.Verdict = Incomplete
	}
	if r.Proof == nil {
		r.Causes = r.causes()
	}
	r.Assumptions, r.NotChecked = r.assumptions(), r.notChecked()
}

func (r *Result) verdictOn(law *LawResult) (Verdict, string) {
	finishedAlone := law.OwnScope && law.Scope != ""
	switch {
	case law.Counterexample != nil:
		return Violated, ""
	case len(r.Unfinished) > 0 && !finishedAlone:
		return Incomplete, strings.Join(r.Unfinished, "; ")
	case law.Unconfirmed != "" && law.FailedSteps == 0 && r.Proof != nil:
		return Incomplete, "a part of its proof was not done"
	case law.Unconfirmed != "" || law.FailedSteps > 0:
		return Incomplete, "a check that it rests on failed, but no case was found that violates it"
	case law.Inapplicable != "":
		return Inapplicable, law.Inapplicable
	case r.Shard != nil:
		return Partial, ""
	case r.Proof != nil:
		return provedOrBounded(law)
	}
	if r.writesNoOffset(law) {
		return Inapplicable, "these rules write no offset in this scope"
	}
	if gap := r.gapIn(law); gap != "" {
		return Incomplete, gap
	}
	if law.Witness {
		return Witnessed, ""
	}
	return Holds, ""
}

// writesNoOffset tells a layout that needs no offsets from a scope that is too small to have one.
func (r *Result) writesNoOffset(law *LawResult) bool {
	dynamic := r.Law(claim.DynamicRoundTrip.Name)
	hasDynamicCases := dynamic != nil && dynamic.Direct+dynamic.Steps > 0
	metNoCase := law.Name == claim.OffsetsInWire.Name && law.Direct+law.Steps == 0
	return metNoCase && hasDynamicCases && len(r.Scope.Watched) > 0
}

// gapIn says why the work that was done does not cover the law's scope, if it does not.
func (r *Result) gapIn(law *LawResult) string {
	direct, induction := r.Methods.Direct, r.Methods.Induction
	directCoversScope := direct != nil && strconv.Itoa(direct.Depth) == r.Scope.Depth
	lost := r.lostWork()
	switch {
	case lost != "" && len(r.Unfinished) == 0:
		return lost
	case r.unchecked() != "":
		return r.unchecked()
	case law.Direct+law.Steps == 0:
		return "no case in scope meets its hypotheses"
	case law.Witness && len(law.Witnesses) == 0:
		return "it has no witness"
	case law.OwnScope:
		return ""
	case direct != nil && direct.Visited != direct.Counted:
		return fmt.Sprintf("the direct run visited %d cases, but %d were counted", direct.Visited, direct.Counted)
	case law.Steps == 0 && !directCoversScope:
		return "no step of the induction checked it, and the direct run does not reach the whole scope"
	case induction != nil && slices.ContainsFunc(r.Laws, missedByInduction):
		return "another law is violated though its steps hold, so the rules break the induction's assumptions"
	}
	return ""
}

// firstVersion kept no account of its work.
const firstVersion = "0.1.0"

// lostWork says how the work done differs from the work planned, if it does.
func (r *Result) lostWork() string {
	const format = "the %s that were run (%d) are not those that were due (%d), each once; " +
		"if this is a merge, a shard is a copy of another or took the wrong share"
	switch w := r.Work; {
	case w == nil && r.Version == firstVersion:
	case w == nil:
		return "the report has no account of its work"
	case !w.Units.Balances():
		return fmt.Sprintf(format, "units of cases", w.Units.Done.Count, w.Units.Due().Count)
	case !w.States.Balances():
		return fmt.Sprintf(format, "states of the induction", w.States.Done.Count, w.States.Due().Count)
	}
	return ""
}

func missedByInduction(l LawResult) bool {
	return !l.OwnScope && l.Counterexample != nil && l.FailedSteps == 0
}

// Err returns nil if everything holds, and otherwise an error that says what does not.
func (r *Result) Err() error {
	if r.Verdict == Holds || r.Verdict == Proved {
		return nil
	}
	lines := []string{"the verdict is " + string(r.Verdict)}
	for _, law := range r.Laws {
		switch e := law.Counterexample; {
		case e != nil:
			lines = append(lines, fmt.Sprintf("%s: %s = %s: %s", law.Name, e.Type, e.Value, e.Why))
		case law.Reason != "" && r.Verdict == Incomplete:
			lines = append(lines, strings.TrimSuffix(law.Name+": "+law.Reason+": "+law.Unconfirmed, ": "))
		}
	}
	return errors.New(strings.Join(lines, "\n"))
}
