package report

import (
	"slices"
	"strings"

	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/laws"
)

// This file says why a report is not green, once for each cause.

func causes(r *laws.Result) markup.Section {
	var f markup.Facts
	for _, c := range r.Causes {
		f.Add("In", place(c))
		f.Add("Problem", c.Says)
		f.Add("Effect", effect(r, c))
	}
	if len(r.Unfinished) == 0 { // or else the verdict line has the reason
		var reasons []string
		for i := range r.Laws {
			law := &r.Laws[i]
			isUnexplained := law.Verdict == laws.Incomplete && causesOf(r, law) == nil
			if isUnexplained && !slices.Contains(reasons, law.Reason) {
				reasons = append(reasons, law.Reason)
				f.Add("Incomplete", capitalized(strings.TrimSuffix(law.Reason, "."))+".")
			}
		}
	}
	if isRejectedByLean(r) {
		f.Add("Lean", "Lean did not accept the project in "+r.Proof.Lean.Project+".")
		for _, failure := range r.Proof.Lean.Failures {
			f.Add("In", failure.Where)
			f.Add("Problem", failure.Says)
		}
	}
	return markup.Chapter("What went wrong", f)
}

func isRejectedByLean(r *laws.Result) bool {
	return r.Proof != nil && r.Proof.Lean != nil && !r.Proof.Lean.Accepted
}

func capitalized(text string) string {
	if text == "" || text[0] < 'a' || text[0] > 'z' {
		return text
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

func place(c laws.Cause) string {
	if c.Rule != "" && c.Where != "" {
		return c.Rule + ", at " + c.Where
	}
	return c.Rule + c.Where
}

func effect(r *laws.Result, c laws.Cause) string {
	by := map[laws.Verdict]int{}
	for _, name := range c.Laws {
		if law := r.Law(name); law != nil {
			by[law.Verdict]++
		}
	}
	violated, open := markup.Count(by[laws.Violated], "law"), markup.Count(by[laws.Incomplete], "law")
	switch {
	case by[laws.Violated] > 0 && by[laws.Incomplete] > 0:
		return "A real case violates " + violated + ", and nothing is claimed for " + open + "."
	case by[laws.Violated] > 0:
		return "A real case violates " + violated + "."
	case by[laws.Incomplete] > 0:
		return "Nothing is claimed for " + open + ". No real case was found that violates one."
	}
	return ""
}

func causesOf(r *laws.Result, law *laws.LawResult) (found []laws.Cause) {
	for _, c := range r.Causes {
		if slices.Contains(c.Laws, law.Name) {
			found = append(found, c)
		}
	}
	return found
}

// splitLaws returns the failures that a reader should see first: one counterexample
// for each cause, and every failure that has no cause. The other laws come last.
func splitLaws(r *laws.Result) (shown, others []*laws.LawResult) {
	exhibited := map[string]bool{}
	for i := range r.Laws {
		law := &r.Laws[i]
		known := causesOf(r, law)
		isNews := known == nil && (law.Counterexample != nil || law.Unconfirmed != "")
		for _, c := range known {
			key := place(c) + c.Says
			if law.Counterexample != nil && !exhibited[key] {
				exhibited[key] = true
				isNews = true
			}
		}
		if isNews {
			shown = append(shown, law)
		} else {
			others = append(others, law)
		}
	}
	return shown, others
}
