package markup

import (
	"html"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// GitHub drops a job summary over 1 MiB. Each block has only a share of that, so the first cannot crowd out the rest.
const (
	maxSummaryBytes = 1_000_000
	maxBlockBytes   = 250_000
	maxCodeChars    = 60_000
	maxWireRows     = 150
)

// Markdown lays the document out for GitHub.
func (d Document) Markdown() string {
	var m jobSummary
	m.block("# " + escape(joined(d.Title, ": ", d.Subject)))
	if d.Conclusion != "" {
		m.block("**" + escape(d.Conclusion) + "**")
	}
	d.Blocks.markdown(&m)
	if m.isFull {
		m.out.WriteString("\nThe rest is left out for its size. The JSON report has it.\n")
	}
	return strings.TrimPrefix(m.out.String(), "\n")
}

// A jobSummary is Markdown that is being written.
type jobSummary struct {
	out    strings.Builder
	isFull bool
}

// block writes a blank line, and then as many of the lines as there is room for.
func (m *jobSummary) block(lines ...string) {
	text := "\n"
	for i, line := range lines {
		if len(text)+len(line) > maxBlockBytes {
			text += "\n" + leftOut(len(lines)-i) + "\n"
			break
		}
		text += line + "\n"
	}
	if m.out.Len()+len(text) > maxSummaryBytes {
		m.isFull = true
	}
	if !m.isFull {
		m.out.WriteString(text)
	}
}

func leftOut(lines int) string { return "The JSON report has " + Count(lines, "more line") + "." }

// escape keeps s as text in a paragraph, a heading or a cell.
func escape(s string) string {
	var b strings.Builder
	for _, r := range Plain(Clip(s, maxChars)) {
		if strings.ContainsRune("\\`*_[]<>&|#~!$", r) {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return unlinked.Replace(b.String())
}

// unlinked keeps GitHub from making a link of a bare address. Such a link takes in the backslashes that follow
// it, so what they escaped, such as a tag, would be live again.
var unlinked = strings.NewReplacer("://", `\://`, "www.", `www\.`)

// marker matches what would open a list or a rule at the start of a block.
var marker = regexp.MustCompile(`^([-+]|[0-9]+[.)]( |$))`)

// opening keeps an escaped line as text at the start of a paragraph or an item, where an indent would make it code.
func opening(line string) string {
	line = strings.TrimLeft(line, " ")
	if !marker.MatchString(line) {
		return line
	}
	punctuation := strings.IndexAny(line, "-+.)")
	return line[:punctuation] + `\` + line[punctuation:]
}

func anchor(id string) string {
	if id == "" {
		return ""
	}
	return `<a id="` + url.QueryEscape(id) + `"></a>`
}

// inline sets notation as code if asked to, unless it has anything that could end the code or be taken for a tag.
func (l Line) inline(withCode bool) (text string) {
	for _, span := range l {
		written := escape(span.Text)
		isSafe := span.Text != "" && !strings.ContainsAny(span.Text, "`<")
		if span.Style == Notation && withCode && isSafe {
			written = "`" + Plain(Clip(span.Text, maxChars)) + "`"
		}
		if span.Link != "" {
			written = "[" + written + "](#" + url.QueryEscape(span.Link) + ")"
		}
		text += anchor(span.ID) + written
	}
	return text
}

func (g Group) markdown(m *jobSummary) {
	for _, block := range g.shown(Markdown) {
		block.markdown(m)
	}
}

func (s Section) markdown(m *jobSummary) {
	if s.IsFolded {
		m.block("<details><summary>" + html.EscapeString(Plain(s.Title)) + "</summary>")
		s.Blocks.markdown(m)
		m.block("</details>")
		return
	}
	m.block(strings.Repeat("#", s.Level) + " " + anchor(s.ID) + escape(joined(s.Label, ": ", s.Title)))
	s.Blocks.markdown(m)
}

func (l Line) markdown(m *jobSummary) { m.block(opening(l.inline(true))) }

func (n Note) markdown(m *jobSummary) { m.block("**" + escape(n.Label) + ":** " + escape(n.Text)) }

func (facts Facts) markdown(m *jobSummary) {
	var items []string
	for i, f := range facts {
		items = append(items, "- **"+escape(f.Label)+":** "+f.Line.inline(true))
		if f.Under != nil || i == len(facts)-1 {
			m.block(items...)
			items = nil
		}
		Group{f.Under}.markdown(m)
	}
}

func (l List) markdown(m *jobSummary) {
	Group{Paragraph(l.Intro)}.markdown(m)
	var items []string
	for _, item := range l.Items {
		items = append(items, "- "+opening(item.inline(true)))
	}
	m.block(items...)
}

func (t Table) markdown(m *jobSummary) {
	if t.Header == nil { // Markdown has no table without one
		t.Header = make([]string, len(t.Rows[0]))
	}
	var lines []string
	for _, row := range slices.Concat([][]Line{Cells(t.Header...)}, t.Rows) {
		line := "|"
		for _, cell := range row {
			line += " " + cell.inline(false) + " |" // code could not hold a bar here
		}
		lines = append(lines, line)
	}
	m.block(slices.Insert(lines, 1, strings.Repeat("|---", len(t.Header))+"|")...)
}

func (c Code) markdown(m *jobSummary) {
	c.Text = Clip(c.Text, maxCodeChars)
	fence := "```"
	for strings.Contains(c.Text, fence) { // so that nothing in the code can close it
		fence += fence
	}
	m.block(fence + url.QueryEscape(c.Language) + "\n" + strings.Join(c.lines(), "\n") + "\n" + fence)
}

func (w Wire) markdown(m *jobSummary) {
	more := len(w.Rows) - maxWireRows
	w.Rows = w.Rows[:min(len(w.Rows), maxWireRows)]
	Code{"text", TextOf(w)}.markdown(m)
	if more > 0 {
		m.block(leftOut(more))
	}
}

func (f Figure) markdown(m *jobSummary) {
	Group{Paragraph(f.Caption), Code{"text", f.InText}, ListOf("", f.Notes...)}.markdown(m)
}
