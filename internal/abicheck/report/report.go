package report

import (
	"slices"

	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/laws"
)

// Formats lists the names that Render takes.
var Formats = []string{"text", "json", "markdown", "html", "junit"}

// Render returns the report in one of the Formats.
func Render(r *laws.Result, format string) ([]byte, error) {
	switch format {
	case "json":
		return markup.JSON(r)
	case "junit":
		return junit(r)
	}
	return []byte(document(r).Render(markup.Format(format))), nil
}

func document(r *laws.Result) markup.Document {
	shown, others := splitLaws(r)
	failures := markup.Chapter("Failures", lawCards(r, shown))
	verdicts := markup.Chapter("Laws", table(r, r.Laws...))
	rest := markup.Chapter("The other laws, with their hypotheses and evidence", lawCards(r, others))
	rest.IsFolded = true

	d := markup.Document{Title: "abicheck", Subject: string(r.Verdict), Badge: string(r.Verdict)}
	d.Blocks.Add(markup.Paragraph(Conclusion(r)), causes(r))
	if r.Proof == nil {
		d.Blocks.Add(verdicts, failures)
	} else {
		d.Blocks.Add(failures, whatIsProved(r), verdicts)
	}
	coverage := markup.Chapter("Coverage by depth and constructor", markup.Only(chart(r.Coverage), markup.HTML))
	d.Blocks.Add(account(r), coverage, rest, markup.Paragraph("abicheck "+r.Version+": "+string(r.Verdict)))
	return d
}

// Failure is the conclusion with its causes and the first counterexample, for a log.
func Failure(r *laws.Result) string {
	blocks := markup.Group{markup.Paragraph(Conclusion(r)), causes(r)}
	if i := slices.IndexFunc(r.Laws, func(law laws.LawResult) bool { return law.Counterexample != nil }); i >= 0 {
		blocks.Add(markup.Chapter(smallestFound, Exhibit(r.Laws[i].Counterexample)))
	}
	return markup.TextOf(blocks)
}
