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

// This file is what a report says of each law.

const smallestFound = "Smallest counterexample found:"

func lawCards(r *laws.Result, results []*laws.LawResult) (cards markup.Group) {
	for _, law := range results {
		cards.Add(lawCard(r, law))
	}
	return cards
}

func lawCard(r *laws.Result, law *laws.LawResult) markup.Section {
	var f markup.Facts
	f.Add("States", law.Statement)
	f = append(f, evidence(r, law)...)
	if len(law.RestsOn) > 0 {
		f = append(f, markup.Fact{Label: "Rests on", Line: lemmas(r, law)})
	}
	for i := range law.Witnesses {
		w := &law.Witnesses[i]
		f = append(f, markup.Fact{Label: "Witness", Line: markup.Paragraph(inOneLine(w)),
			Under: markup.Only(Exhibit(w), markup.HTML)})
	}
	if law.Reason != "" || law.Counterexample != nil {
		f.Add("Verdict", verdict(law))
	}
	card := markup.Card(kindOf(law)+" "+law.Name, f)
	card.ID, card.Badge = law.Name, string(law.Verdict)
	if law.Counterexample != nil {
		card.Blocks.Add(markup.Part(smallestFound, Exhibit(law.Counterexample)))
	}
	return card
}

func kindOf(law *laws.LawResult) string {
	switch {
	case law.Witness:
		return "Claim"
	case law.OwnScope:
		return "Law"
	case claim.IsTheorem(law.Name):
		return "Theorem"
	}
	return "Lemma"
}

func lemmas(r *laws.Result, law *laws.LawResult) (line markup.Line) {
	for _, name := range law.RestsOn {
		span := markup.Span{Text: name, Badge: "not selected"}
		if lemma := r.Law(name); lemma != nil {
			span.Link, span.Badge = name, string(lemma.Verdict)
		}
		line = append(line, markup.Span{Text: ", "}, span)
	}
	return line[1:]
}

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

// table has a row for each of the given laws.
func table(r *laws.Result, results ...laws.LawResult) markup.Table {
	t := markup.Table{Header: []string{"Law", "In plain words", "Verdict", "Cases", "Steps"}}
	if r.Proof != nil {
		t.Header = append(t.Header[:3], "Obligations")
	}
	for _, law := range results {
		verdict, steps := string(law.Verdict), markup.Number(law.Steps)
		if isRed(&law) {
			verdict = strings.ToUpper(verdict)
		}
		if law.OwnScope {
			steps = "-"
		}
		row := append([]markup.Line{{{Text: law.Name, Link: law.Name}}}, markup.Cells(law.Title, verdict)...)
		if r.Proof == nil {
			row = append(row, markup.Paragraph(markup.Number(law.Direct)))
		}
		t.Rows = append(t.Rows, append(row, markup.Paragraph(steps)))
	}
	return t
}

func isRed(law *laws.LawResult) bool {
	return law.Verdict == laws.Violated || law.Verdict == laws.Incomplete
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
