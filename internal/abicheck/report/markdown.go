package report

import (
	"strings"

	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/laws"
)

// GitHub drops a job summary over 1 MiB. The report stays under it by giving
// each part a share, so the verdict and the table are never lost.
const (
	maxFactChars   = 1000
	maxBlockChars  = 6000
	maxSourceChars = 60_000
	maxFacts       = 30
	maxMarkdown    = 900_000
)

func markdown(r *laws.Result) string {
	var b strings.Builder
	b.WriteString("# abicheck: " + markup.Text(string(r.Verdict)) + "\n\n" +
		markup.Text(markup.Clip(Conclusion(r), maxFactChars)) + "\n")
	add := func(part string) {
		if b.Len()+len(part) <= maxMarkdown {
			b.WriteString(part)
		} else if b.Len() <= maxMarkdown {
			b.WriteString("\nA part is left out here for its size. The JSON report has it.\n")
		}
	}
	for _, s := range outline(r) {
		switch {
		case s.Chart != nil:
		case s.Folded:
			add("\n<details><summary>" + markup.Text(s.Title) + "</summary>\n\n" +
				lawsMarkdown(r, s.Laws) + "</details>\n")
		case s.Laws != nil:
			for i, law := range s.Laws {
				add("\n### " + markup.Text(law.Name) + "\n\n" + lawsMarkdown(r, s.Laws[i:i+1]))
			}
		default:
			add(sectionMarkdown(s))
		}
	}
	return b.String()
}

func lawsMarkdown(r *laws.Result, results []*laws.LawResult) string {
	var b strings.Builder
	for _, law := range results {
		b.WriteString(markup.Block("text", markup.Clip(lawText(r, law), maxBlockChars)) + "\n")
	}
	return b.String()
}

func sectionMarkdown(s section) string {
	var b strings.Builder
	level := "##"
	if s.Minor {
		level = "###"
	}
	b.WriteString("\n" + level + " " + markup.Text(s.Title) + "\n\n")
	for _, f := range s.Facts[:min(len(s.Facts), maxFacts)] {
		b.WriteString("- ")
		if f.Label != "" {
			b.WriteString("**" + markup.Text(f.Label) + ".** ")
		}
		b.WriteString(markup.Text(markup.Clip(f.Text, maxFactChars)) + "\n")
	}
	if len(s.Facts) > maxFacts {
		b.WriteString("- The JSON report has " + markup.Count(len(s.Facts)-maxFacts, "more item") + ".\n")
	}
	for _, layout := range s.Layouts {
		b.WriteString(layoutMarkdown(layout))
	}
	if s.Source != "" {
		b.WriteString("\n" + markup.Block("go", markup.Clip(s.Source, maxSourceChars)))
	}
	return b.String() + markup.MarkdownTable(s.Table)
}

func layoutMarkdown(layout layoutView) string {
	var b strings.Builder
	list := func(items []string) {
		for _, item := range items {
			b.WriteString("- " + markup.Text(item) + "\n")
		}
	}
	if layout.Title != "" {
		b.WriteString("\n#### " + markup.Text(layout.Title) + "\n")
	}
	for _, f := range layout.Figures {
		b.WriteString("\n" + markup.Text(f.Caption) + "\n\n" + markup.Block("text", markup.Plain(f.Line())) + "\n")
		list(f.Notes)
	}
	for _, remark := range layout.Remarks {
		b.WriteString("\n" + markup.Text(remark.Text) + "\n\n")
		list(remark.Items)
	}
	return b.String()
}
