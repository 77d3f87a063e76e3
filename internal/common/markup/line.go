package markup

import "strings"

// A Line is running text. As a block, it is a paragraph.
type Line []Span

// A Span is text in one style.
type Span struct {
	Text  string
	Style Style
	// Link is the ID of the section or span that it leads to.
	ID, Link string
	// Badge is a verdict that a page puts after the text.
	Badge string
	// Bar is drawn behind the text on a page.
	Bar *Bar
}

// A Bar is part of a chart. With no Percent it is a key to the colour of its series.
type Bar struct {
	// Series has a colour in page.html.
	Series  string
	Percent int
}

// A Style says what sort of text a span is. A terminal wraps only a line that is all prose.
type Style string

// The styles.
const (
	Prose Style = ""
	// Notation is a type, a value or a command, which a reader may copy.
	Notation Style = "notation"
	// Data may be huge. A terminal clips it, and a page folds it.
	Data Style = "data"
	// Problem is data that a page must not let a reader miss.
	Problem Style = "problem"
)

// Paragraph makes a line of prose.
func Paragraph(text string) Line { return Line{{Text: text}} }

// Quote makes a span of notation.
func Quote(text string) Span { return Span{Text: text, Style: Notation} }

// Cells makes a line of prose of each text.
func Cells(texts ...string) (lines []Line) {
	for _, text := range texts {
		lines = append(lines, Paragraph(text))
	}
	return lines
}

// String returns the text alone, unescaped.
func (l Line) String() string {
	var b strings.Builder
	for _, span := range l {
		b.WriteString(span.Text)
	}
	return b.String()
}
