package markup

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"unicode/utf8"
)

const (
	terminalWidth  = 100
	narrowestLabel = 12
	// maxChars is the most of one span that Markdown shows, and of one span of data that a terminal does.
	maxChars = 2000
	step     = "  "
)

// Text lays the document out for a terminal.
func (d Document) Text() string {
	var t terminal
	for _, block := range slices.Concat(d.Blocks, Group{Paragraph(d.Conclusion)}).shown(Text) {
		t.gap()
		block.text(&t, "")
	}
	return t.out.String()
}

// TextOf lays out blocks that belong together, for a terminal.
func TextOf(blocks ...Block) string { return Document{Blocks: Group{Group(blocks)}}.Text() }

// A terminal is text that is being written. All of it goes through line, which escapes it.
type terminal struct{ out strings.Builder }

func (t *terminal) line(text string) { t.out.WriteString(strings.TrimRight(Plain(text), " ") + "\n") }

// gap sees that there is one blank line before what comes next.
func (t *terminal) gap() {
	if t.out.Len() > 0 && !strings.HasSuffix(t.out.String(), "\n\n") {
		t.line("")
	}
}

// hang writes a line after its lead. If it is wrapped, its later parts start under its first.
func (t *terminal) hang(lead string, l Line) {
	text, isProse := "", true
	for _, span := range l {
		if span.Style == Data || span.Style == Problem {
			span.Text = Clip(span.Text, maxChars)
		}
		text += span.Text
		isProse = isProse && span.Style == Prose
	}
	if !isProse {
		t.line(lead + text)
		return
	}
	words := strings.Split(Plain(text), " ")
	filled := lead + words[0]
	for _, word := range words[1:] {
		if utf8.RuneCountInString(filled+" "+word) > terminalWidth {
			t.line(filled)
			filled = blank(lead) + word
		} else {
			filled += " " + word
		}
	}
	t.line(filled)
}

func blank(text string) string { return strings.Repeat(" ", utf8.RuneCountInString(text)) }

func (g Group) text(t *terminal, indent string) {
	for _, block := range g.shown(Text) {
		block.text(t, indent)
	}
}

func (s Section) text(t *terminal, indent string) {
	if s.Level != partLevel {
		t.gap()
		indent = ""
	}
	t.line(indent + joined(s.Label, step, s.Title))
	s.Blocks.text(t, indent+step)
}

func (l Line) text(t *terminal, indent string) { t.hang(indent, l) }

func (n Note) text(t *terminal, indent string) { t.hang(indent+n.Label+": ", Paragraph(n.Text)) }

func (facts Facts) text(t *terminal, indent string) {
	width := narrowestLabel
	for _, f := range facts {
		width = max(width, utf8.RuneCountInString(f.Label+step))
	}
	for _, f := range facts {
		lead := fmt.Sprintf("%s%-*s", indent, width, f.Label)
		t.hang(lead, f.Line)
		Group{f.Under}.text(t, blank(lead))
	}
}

func (l List) text(t *terminal, indent string) {
	if l.Intro != "" {
		t.hang(indent, Paragraph(l.Intro))
		indent += step
	}
	for _, item := range l.Items {
		t.hang(indent+"- ", item)
	}
}

func (table Table) text(t *terminal, indent string) {
	var aligned strings.Builder
	w := tabwriter.NewWriter(&aligned, 0, 0, len(step), ' ', 0)
	for _, row := range slices.Concat([][]Line{Cells(table.Header...)}, table.Rows) {
		for _, cell := range row {
			_, _ = fmt.Fprint(w, Plain(cell.String()), "\t") // a Builder takes every write
		}
		if row != nil {
			_, _ = fmt.Fprintln(w)
		}
	}
	_ = w.Flush()
	for line := range strings.Lines(aligned.String()) {
		t.line(indent + strings.TrimSuffix(line, "\n"))
	}
}

func (c Code) text(t *terminal, indent string) {
	for _, line := range c.lines() {
		t.line(indent + step + strings.ReplaceAll(line, "\t", step+step))
	}
}

func (w Wire) text(t *terminal, indent string) {
	if w.Header != nil {
		t.gap()
	}
	w.table().text(t, indent)
}

func (f Figure) text(t *terminal, indent string) {
	t.hang(indent, Paragraph(f.Caption))
	Group{Code{Text: f.InText}, ListOf("", f.Notes...)}.text(t, indent+step)
}
