package laws

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// conclude derives every verdict from the counts and findings. It is the only
// place that says "holds", for a run and for a merge alike.
func (r *Result) conclude() {
	r.Verdict = Holds
	if r.Shard != nil {
		r.Verdict = Partial
	}
	if len(r.Unfinished) > 0 || len(r.Laws) == 0 {
		r.Verdict = Incomplete
	}
	for i := range r.Laws {
		law := &r.Laws[i]
		law.Verdict, law.Reason = r.judge(law)
		if law.Verdict == Violated || law.Verdict == Incomplete && r.Verdict != Violated {
			r.Verdict = law.Verdict
		}
	}
	r.Assumptions, r.NotChecked = r.assumptions(), r.notChecked()
}

func (r *Result) judge(law *LawResult) (Verdict, string) {
	direct := r.Methods.Direct
	switch {
	case law.Counterexample != nil:
		law.Unconfirmed = ""
		return Violated, ""
	case len(r.Unfinished) > 0 && law.Scope == "":
		return Incomplete, strings.Join(r.Unfinished, "; ")
	case law.Unconfirmed != "" || law.FailedSteps > 0:
		return Incomplete, "a check that it rests on failed, but no case was found that violates it"
	case r.Shard != nil:
		return Partial, ""
	case law.Direct+law.Steps == 0:
		return Incomplete, "no case in scope meets its hypotheses"
	case law.Witness:
		return Witnessed, ""
	case law.OwnScope:
		return Holds, ""
	case direct != nil && direct.Visited != direct.Counted:
		return Incomplete, fmt.Sprintf("the direct run visited %d cases, but %d were counted", direct.Visited, direct.Counted)
	case r.Methods.Induction != nil && slices.ContainsFunc(r.Laws, missedByInduction):
		return Incomplete, "another law is violated though its steps hold, so the rules break the induction's assumptions"
	}
	return Holds, ""
}

func missedByInduction(l LawResult) bool {
	return !l.OwnScope && l.Counterexample != nil && l.FailedSteps == 0
}

// Err returns nil if everything holds, and otherwise an error that says what does not.
func (r *Result) Err() error {
	if r.Verdict == Holds {
		return nil
	}
	lines := []string{"the verdict is " + string(r.Verdict)}
	for _, law := range r.Laws {
		switch e := law.Counterexample; {
		case e != nil:
			lines = append(lines, fmt.Sprintf("%s: %s = %s: %s", law.Name, e.Type, e.Value, e.Why))
		case law.Verdict == Incomplete && r.Verdict == Incomplete:
			lines = append(lines, strings.TrimSuffix(law.Name+": "+law.Reason+": "+law.Unconfirmed, ": "))
		}
	}
	return errors.New(strings.Join(lines, "\n"))
}
