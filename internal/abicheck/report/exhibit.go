package report

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/internal/common/wiretable"
	"example.com/abicheck/laws"
)

// Exhibit sets out a counterexample or witness, with its wire word by word.
func Exhibit(e *laws.Exhibit) markup.Group {
	var main, outcome markup.Facts
	main.AddAs(markup.Notation, "Type", e.Type)
	main.AddAs(markup.Notation, "Value", e.Value)
	outcome.AddAs(markup.Notation, "Decoded", e.Decoded)
	outcome.Add("Breaks", e.Dropped.String())
	outcome.Add("Why", e.Why)
	outcome.AddAs(markup.Notation, "Replay", e.Replay)
	return markup.Group{append(main, wireFact(e, e.Wire)), otherSample(e), outcome}
}

// otherSample has what differs in the second wire or case, if the exhibit has one.
func otherSample(e *laws.Exhibit) markup.Group {
	other, title := e.Twin, "The other case:"
	if other == nil {
		return nil
	}
	if e.Kind == laws.TwoWires {
		title = "The value's encoding:"
	}
	var f markup.Facts
	if other.Type != e.Type {
		f.AddAs(markup.Notation, "Type", other.Type)
	}
	if other.Type != e.Type || other.Value != e.Value {
		f.AddAs(markup.Notation, "Value", other.Value)
	}
	return markup.Group{markup.Paragraph(title), append(f, wireFact(e, other.Wire))}
}

func wireFact(e *laws.Exhibit, words []laws.WireWord) markup.Fact {
	if len(words) == 0 {
		return markup.Fact{Label: "Wire", Line: markup.Paragraph("empty")}
	}
	var wire markup.Wire
	position, isCountable := 0, true // a run may be too long for an int
	for _, w := range words {
		row := markup.WireRow{Role: w.Role, Cells: []string{wiretable.ShortWord(w)}, Target: w.Target}
		if isCountable {
			row.Position = strconv.Itoa(position)
		}
		if w.Target != nil {
			row.Cells[0] += fmt.Sprintf(" -> word %d", *w.Target)
		}
		wire.Rows = append(wire.Rows, row)
		run, err := strconv.Atoi(cmp.Or(w.Times, "1"))
		position += run
		isCountable = isCountable && err == nil && position >= 0
	}
	return markup.Fact{Label: "Wire", Line: markup.Paragraph(wireCaption(e)), Under: wire}
}

func wireCaption(e *laws.Exhibit) string {
	if e.Kind == laws.OnePacking {
		return "packed"
	}
	if e.Kind == laws.OneTopic {
		return "the topic"
	}
	return fmt.Sprintf("%d-bit words, offsets in %s", e.WordBits, e.Offsets)
}

func inOneLine(e *laws.Exhibit) string {
	text := e.Name + ": " + e.Type + " = " + e.Value
	switch {
	case e.Twin == nil:
		return fmt.Sprintf("%s decodes to %s at %d bits", text, e.Decoded, e.WordBits)
	case e.Kind == laws.TwoWires:
		words := make([]string, len(e.Wire))
		for i, w := range e.Wire {
			words[i] = wiretable.ShortWord(w)
		}
		return text + " also decodes from [" + strings.Join(words, " ") + "]"
	case e.Kind == laws.OnePacking || e.Kind == laws.OneTopic || e.Kind == laws.TwoValues:
		return text + " and " + e.Twin.Value
	}
	return e.Name + ": " + e.Type + " and " + e.Twin.Type
}
