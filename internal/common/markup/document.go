package markup

import (
	"slices"
	"strings"
)

// A Format is a way to lay out a document. Its value is its name on a command line.
type Format string

// The formats.
const (
	Text     Format = "text"
	Markdown Format = "markdown"
	HTML     Format = "html"
)

// A Document is a report. The zero Document is empty.
type Document struct {
	// A terminal has no use for a title. The Subject follows it in Markdown and in a browser's tab, and the Badge
	// follows it on the page.
	Title, Subject, Badge string
	// Conclusion goes where the eye lands: last in a terminal, and first elsewhere.
	Conclusion string
	Blocks     Group
}

// Render lays the document out in one of the three formats.
func (d Document) Render(format Format) string {
	switch format {
	case Markdown:
		return d.Markdown()
	case HTML:
		return d.HTML()
	}
	return d.Text()
}

// A Block is a part of a document. page.html has a template with the name of each type that is one.
type Block interface {
	text(t *terminal, indent string)
	markdown(m *jobSummary)
}

// A Group is blocks that belong together, so that a terminal has no blank line between them.
type Group []Block

// Add adds blocks at the end.
func (g *Group) Add(blocks ...Block) { *g = append(*g, blocks...) }

// Columns are blocks that a page puts side by side.
type Columns struct{ Group }

// A Section is blocks under a heading. [Chapter], [Card] and [Part] make one.
type Section struct {
	Title string
	// Label goes before the title. Badge is a verdict that a page puts after it.
	Label, Badge string
	// ID is what a [Span] links to.
	ID string
	// IsFolded hides the blocks in Markdown until a reader asks for them.
	IsFolded bool
	Blocks   Group
	// Level is that of its heading, where the document's title has level 1.
	Level int
}

const chapterLevel, cardLevel, partLevel = 2, 3, 4

// Chapter makes one of a document's main sections.
func Chapter(title string, blocks ...Block) Section {
	return Section{Title: title, Blocks: blocks, Level: chapterLevel}
}

// Card makes a section about one thing, such as a law or a finding. A page frames it.
func Card(title string, blocks ...Block) Section {
	return Section{Title: title, Blocks: blocks, Level: cardLevel}
}

// Part makes a section of a card. A terminal indents it, and sets no blank line before it.
func Part(title string, blocks ...Block) Section {
	return Section{Title: title, Blocks: blocks, Level: partLevel}
}

// A Note is a paragraph that opens with a label.
type Note struct{ Label, Text string }

// Notes makes a note of each text.
func Notes(label string, texts ...string) (notes Group) {
	for _, text := range texts {
		notes.Add(Note{label, text})
	}
	return notes
}

// A Fact is a line with a label, and with any block that goes under that line.
type Fact struct {
	Label string
	Line  Line
	Under Block
}

// Facts have their labels in one column, and their lines in another.
type Facts []Fact

// Add adds a fact in prose, unless its text is empty.
func (f *Facts) Add(label, text string) { f.AddAs(Prose, label, text) }

// AddAs is [Facts.Add] in any style.
func (f *Facts) AddAs(style Style, label, text string) {
	if text != "" {
		*f = append(*f, Fact{Label: label, Line: Line{{Text: text, Style: style}}})
	}
}

// A List is items, after the sentence that introduces them if there is one.
type List struct {
	Intro string
	Items []Line
}

// ListOf makes a list in prose.
func ListOf(intro string, items ...string) List { return List{intro, Cells(items...)} }

// A Table has a Header unless that is nil. If the header's first cell is empty, each row's first cell is its heading.
type Table struct {
	Header []string
	Rows   [][]Line
}

// TableOf makes a table in prose.
func TableOf(header []string, rows [][]string) Table {
	t := Table{Header: header}
	for _, row := range rows {
		t.Add(row...)
	}
	return t
}

// Add adds a row in prose.
func (t *Table) Add(cells ...string) { t.Rows = append(t.Rows, Cells(cells...)) }

// Code is lines that keep their breaks and columns.
type Code struct{ Language, Text string }

// lines escapes all that [Plain] does, but for tabs.
func (c Code) lines() (lines []string) {
	for line := range strings.Lines(strings.TrimRight(c.Text, "\n")) {
		pieces := strings.Split(strings.TrimRight(line, "\r\n"), "\t")
		for i := range pieces {
			pieces[i] = Plain(pieces[i])
		}
		lines = append(lines, strings.Join(pieces, "\t"))
	}
	return lines
}

// Only keeps a block out of all but the given formats.
func Only(block Block, formats ...Format) Block { return restricted{block, formats} }

type restricted struct {
	Block
	formats []Format
}

// shown returns the blocks that have something to say in a format.
func (g Group) shown(format Format) Group {
	return slices.DeleteFunc(slices.Clone(g), func(b Block) bool { return isEmpty(b, format) })
}

func isEmpty(block Block, format Format) bool {
	switch b := block.(type) {
	case restricted:
		return !slices.Contains(b.formats, format) || isEmpty(b.Block, format)
	case Group:
		return len(b.shown(format)) == 0
	case Section:
		return isEmpty(b.Blocks, format)
	case Line:
		return b.String() == ""
	case Facts:
		return len(b) == 0
	case List:
		return len(b.Items) == 0
	case Table:
		return b.Header == nil && len(b.Rows) == 0
	case Code:
		return b.Text == ""
	case Wire:
		return len(b.Rows) == 0
	}
	return block == nil
}
