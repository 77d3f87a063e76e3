package matrix

import (
	"bytes"
	_ "embed"
	"html/template"
	"strings"

	"example.com/abicheck/internal/common/markup"
)

//go:embed matrix.html
var pageText string

var page = template.Must(template.New("").Parse(pageText))

// The words that both formats have.
const (
	aboutSplits = "Each of these wires is accepted by at least two implementations, with different values. That " +
		"is how a wallet can show one thing while a contract does another. Each word of a wire is one number."
	aboutLeniencies = "Each wire is an encoding with one change. To accept one is no divergence, as long as " +
		"the value is one that a named decoder gives."
)

// HTML returns a page that needs no other file.
func (m *Matrix) HTML() ([]byte, error) {
	var b bytes.Buffer
	err := page.Execute(&b, struct {
		*Matrix
		AboutSplits, AboutLeniencies string
	}{m, aboutSplits, aboutLeniencies})
	return b.Bytes(), err
}

// Summary returns the table of checks for a terminal.
func (m *Matrix) Summary() string {
	rows := [][]string{append([]string{""}, m.Targets...)}
	for _, row := range m.Checks {
		cells := []string{row.Name}
		for _, cell := range row.Cells {
			cells = append(cells, cell.Text)
		}
		rows = append(rows, cells)
	}
	return markup.Table("", rows) + "\nImplementations get different values from " +
		markup.Count(len(m.Splits), "sort") + " of wire.\n" + strings.TrimLeft(m.Unfinished+"\n", "\n")
}

// Markdown returns matrix.md.
func (m *Matrix) Markdown() string {
	var b strings.Builder
	b.WriteString("# Implementations side by side\n\n")
	if m.Unfinished != "" {
		b.WriteString("**" + markup.Text(m.Unfinished) + "**\n\n")
	}
	for _, scope := range m.Scopes {
		b.WriteString("- " + markup.Text(scope) + "\n")
	}
	b.WriteString("\n## Checks\n\n" + m.table(m.Checks) + "\n## One wire, two values\n\n" + aboutSplits + "\n\n")
	rows := [][]string{{"Type", "Change", "Wire", "Values", "Refused by"}}
	for _, s := range m.Splits {
		var values []string
		for _, r := range s.Readings {
			values = append(values, r.By+": "+r.Value)
		}
		rows = append(rows, []string{s.Type, s.Form, s.Wire, strings.Join(values, "; "), s.Refusers})
	}
	b.WriteString(markup.MarkdownTable(rows) + "\n## Leniencies\n\n" + aboutLeniencies + "\n\n" + m.table(m.Leniencies))
	for _, section := range m.Sections {
		b.WriteString(section.markdown())
	}
	return b.String()
}

func (m *Matrix) table(rows []Row) string {
	text := markup.MarkdownTable([][]string{append([]string{""}, m.Targets...)})
	for _, row := range rows {
		text += "| " + markup.Text(row.Name)
		for _, cell := range row.Cells {
			if cell.Anchor == "" {
				text += " | " + cell.Text
			} else {
				text += " | [" + cell.Text + "](#" + cell.Anchor + ")"
			}
		}
		text += " |\n"
	}
	return text
}

func (s Section) markdown() string {
	var b strings.Builder
	anchor := func(c Case) string { return `<a id="` + c.Anchor + `"></a>` }
	b.WriteString("\n## " + markup.Text(s.Target) + "\n")
	for _, c := range s.Findings {
		b.WriteString("\n### " + anchor(c) + markup.Text(c.Title) + "\n\n- Input: " + markup.Text(c.Input) +
			"\n- Expected: " + markup.Text(c.Expected) + "\n- Actual: " + markup.Text(c.Actual) + "\n")
		if c.Snippet != "" {
			b.WriteString("\n" + markup.Block(c.Language, c.Snippet))
		}
	}
	if s.Accepted != nil {
		b.WriteString("\n### The smallest damaged wires that it accepts\n\n")
	}
	for _, c := range s.Accepted {
		b.WriteString("- " + anchor(c) + markup.Text(c.Title+": "+c.Input+" gives "+c.Actual) + "\n")
	}
	return b.String()
}
