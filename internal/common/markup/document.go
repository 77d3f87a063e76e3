package markup

import "strings"

// A Document is a report in Markdown, built from the top down. It escapes all text that it is given, and keeps a
// blank line between its parts. Items and facts that follow each other make one list. The zero Document is empty.
type Document struct {
	text   strings.Builder
	inList bool
}

// Heading adds a heading. The document's title has level 1.
func (d *Document) Heading(level int, text string) {
	d.part(strings.Repeat("#", level) + " " + Text(text) + "\n")
}

// Paragraph adds a paragraph.
func (d *Document) Paragraph(text string) { d.Prose(Text(text)) }

// Strong adds a paragraph in bold.
func (d *Document) Strong(text string) { d.Prose("**" + Text(text) + "**") }

// Prose adds a paragraph that is Markdown already, and so must hold nothing of a user's.
func (d *Document) Prose(markdown string) { d.part(markdown + "\n") }

// Code adds a block of code.
func (d *Document) Code(language, text string) { d.part(Block(language, text)) }

// Table adds a header and rows.
func (d *Document) Table(rows [][]string) { d.part(MarkdownTable(rows)) }

// Item adds an item of a list.
func (d *Document) Item(text string) { d.item(Text(text)) }

// Facts adds an item for each fact, with its text clipped to so many characters.
func (d *Document) Facts(facts Facts, most int) {
	for _, f := range facts {
		d.item("**" + Text(f.Label) + ":** " + Text(Clip(f.Text, most)))
	}
}

func (d *Document) String() string { return d.text.String() }

func (d *Document) part(markdown string) {
	if d.text.Len() > 0 {
		d.text.WriteByte('\n')
	}
	d.text.WriteString(markdown)
	d.inList = false
}

func (d *Document) item(markdown string) {
	if !d.inList {
		d.part("")
	}
	d.text.WriteString("- " + markdown + "\n")
	d.inList = true
}
