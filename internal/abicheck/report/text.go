package report

import (
	"strings"

	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/laws"
)

func text(r *laws.Result) string {
	return markup.Wrap("", Conclusion(r)) + sectionsText(r, outline(r)...) +
		"\nabicheck " + markup.Plain(r.Version) + ": " + markup.Plain(string(r.Verdict)) + "\n"
}

func sectionsText(r *laws.Result, sections ...section) string {
	var b strings.Builder
	for _, s := range sections {
		for _, law := range s.Laws {
			b.WriteString("\n" + lawText(r, law))
		}
		if s.isEmpty() || s.Laws != nil || s.Chart != nil {
			continue
		}
		b.WriteString("\n" + markup.Plain(s.Title) + "\n" + factsText(s.Facts) + markup.Table("  ", s.Table))
		for _, layout := range s.Layouts {
			b.WriteString(layoutText(layout))
		}
		for line := range strings.Lines(s.Source) {
			b.WriteString(strings.TrimRight("    "+line, " \n") + "\n")
		}
	}
	return b.String()
}

func layoutText(layout layoutView) string {
	var b strings.Builder
	indent := "  "
	if layout.Title != "" {
		b.WriteString(indent + layout.Title + "\n")
		indent += "  "
	}
	for _, f := range layout.Figures {
		b.WriteString(markup.Wrap(indent, f.Caption) + indent + "    " + markup.Plain(f.Line()) + "\n")
		for _, note := range f.Notes {
			b.WriteString(markup.Wrap(indent+"  - ", note))
		}
	}
	for _, remark := range layout.Remarks {
		b.WriteString(markup.Wrap(indent, remark.Text))
		for _, item := range remark.Items {
			b.WriteString(markup.Wrap(indent+"  - ", item))
		}
	}
	return b.String()
}

func factsText(facts markup.Facts) string {
	var b strings.Builder
	for _, f := range facts {
		label := "  - "
		if f.Label != "" {
			label = labelled("  ", f.Label)
		}
		b.WriteString(markup.Wrap(label, f.Text))
	}
	return b.String()
}

func heading(law *laws.LawResult) string {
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

func lawText(r *laws.Result, law *laws.LawResult) string {
	f := markup.Facts{{Label: "States", Text: law.Statement}}
	f = append(f, evidence(r, law)...)
	f.Add("Rests on", strings.Join(law.RestsOn, ", "))
	for i := range law.Witnesses {
		f.Add("Witness", summary(&law.Witnesses[i]))
	}
	if law.Reason != "" || law.Counterexample != nil {
		f.Add("Verdict", verdict(law))
	}
	out := heading(law) + " " + markup.Plain(law.Name) + "\n" + factsText(f)
	if law.Counterexample != nil {
		out += "  Smallest counterexample found:\n" + Exhibit("    ", law.Counterexample)
	}
	return out
}

// Failure is the conclusion with its causes and the first counterexample, for a log.
func Failure(r *laws.Result) string {
	out := markup.Wrap("", Conclusion(r)) + factsText(causes(r).Facts)
	for _, law := range r.Laws {
		if law.Counterexample != nil {
			return out + Exhibit("  ", law.Counterexample)
		}
	}
	return out
}
