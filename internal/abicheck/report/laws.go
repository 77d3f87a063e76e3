package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/laws"
)

// This file is what every format says of each law.

func hypotheses(r *laws.Result, law *laws.LawResult) string {
	text := strings.Join(slices.Concat(law.Hypotheses, r.Conditions), "; ")
	if names := dropped(r.Scope); names != "" {
		text += "; but here without " + names
	}
	return text
}

// evidence says what was done about a law, beyond its line in the table.
func evidence(r *laws.Result, law *laws.LawResult) (f markup.Facts) {
	f.Add("Given", hypotheses(r, law))
	first := slices.IndexFunc(r.Laws, func(l laws.LawResult) bool { return l.Scope == law.Scope })
	var stated []string
	if earlier := &r.Laws[max(first, 0)]; law.Scope != "" && earlier.Name != law.Name {
		f.Add("Scope", "as for "+earlier.Name)
		stated = earlier.Notes
	} else {
		f.Add("Scope", law.Scope)
	}
	if law.Name == claim.Shift.Name && r.Methods.Induction != nil {
		f.Add("Induction",
			"true of the rules by A1; its steps are runs of the reader, at every base up to the longest wire")
	}
	if law.FailedSteps > 0 {
		f.Add("Failed", markup.Count(law.FailedSteps, stepName(r))+" that it rests on failed")
	}
	for _, note := range law.Notes {
		if !slices.Contains(stated, note) {
			f.Add("Note", note)
		}
	}
	if r.Proof != nil && law.Sampled > 0 {
		f.Add("Also run", "on "+markup.Count(law.Sampled, "case")+" with the real codec, as a test of the proof")
	}
	var places []string
	for _, c := range causesOf(r, law) {
		places = append(places, cmp.Or(place(c), "as above"))
	}
	f.Add("Cause", strings.Join(slices.Compact(places), "; "))
	if places == nil || r.Proof == nil { // a proof's note repeats its cause
		f.Add("Unconfirmed", law.Unconfirmed)
	}
	return f
}

func stepName(r *laws.Result) string {
	if r.Proof != nil {
		return "obligation"
	}
	return "step"
}

// table has a header, and a line for each law.
func table(r *laws.Result) [][]string {
	rows := [][]string{{"Law", "In plain words", "Verdict", "Cases", "Steps"}}
	if r.Proof != nil {
		rows[0] = append(rows[0][:3], "Obligations")
	}
	for _, law := range r.Laws {
		row := []string{law.Name, law.Title, string(law.Verdict)}
		if law.Verdict == laws.Violated || law.Verdict == laws.Incomplete {
			row[2] = strings.ToUpper(row[2])
		}
		if r.Proof == nil {
			row = append(row, number(law.Direct))
		}
		steps := number(law.Steps)
		if law.OwnScope {
			steps = "-"
		}
		rows = append(rows, append(row, steps))
	}
	return rows
}

func verdict(law *laws.LawResult) string {
	switch law.Verdict {
	case laws.Holds:
		return "holds in this scope"
	case laws.Witnessed, laws.Proved:
		return string(law.Verdict)
	case laws.Inapplicable:
		return "inapplicable: " + strings.TrimSuffix(law.Reason, ".")
	case laws.Violated:
		return "VIOLATED"
	case laws.Partial:
		return "partial: nothing failed in this shard"
	}
	return "INCOMPLETE: " + strings.TrimSuffix(law.Reason, ".")
}

// Conclusion sums a result up in one line.
func Conclusion(r *laws.Result) string {
	by := map[laws.Verdict][]string{}
	for _, law := range r.Laws {
		by[law.Verdict] = append(by[law.Verdict], law.Name)
	}
	switch r.Verdict {
	case laws.Proved:
		return fmt.Sprintf("PROVED for every type with at most %d parts in one constructor: %s.",
			r.Proof.MaxParts, markup.Count(len(r.Laws), "law"))
	case laws.Holds:
		if r.Proof != nil {
			return "HOLDS, but is not proved. " + r.Law(by[laws.Holds][0]).Scope
		}
		text := "HOLDS within this scope: " + markup.Count(len(by[laws.Holds]), "law") + " checked"
		if n := len(by[laws.Witnessed]); n > 0 {
			text += ", and " + markup.Count(n, "claim") + " witnessed"
		}
		if n := len(by[laws.Inapplicable]); n > 0 {
			text += "; " + markup.Count(n, "claim") + " inapplicable to these rules"
		}
		return text + "."
	case laws.Violated:
		return "VIOLATED: " + strings.Join(by[laws.Violated], ", ") + "."
	case laws.Partial:
		return "PARTIAL: nothing failed in shard " + r.Shard.String() + ". Merge every shard for a verdict."
	}
	if len(r.Unfinished) > 0 {
		return "INCOMPLETE. Not done: " + strings.Join(r.Unfinished, " ")
	}
	if len(by[laws.Incomplete]) == 0 && isRejectedByLean(r) {
		return "INCOMPLETE: Lean did not accept the proof."
	}
	return "INCOMPLETE: nothing is claimed for " + strings.Join(by[laws.Incomplete], ", ") + "."
}
