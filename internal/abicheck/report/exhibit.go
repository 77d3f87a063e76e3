package report

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"example.com/abicheck/internal/abicheck/wireview"
	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/internal/common/wiretable"
	"example.com/abicheck/laws"
)

func wireRows(wire []laws.WireWord) []wireview.Row {
	rows := make([]wireview.Row, len(wire))
	position := 0
	for i, w := range wire {
		rows[i] = wireview.Row{Role: w.Role, Cells: []string{wiretable.ShortWord(w)}, Target: w.Target}
		if position >= 0 {
			rows[i].Position = strconv.Itoa(position)
		}
		if w.Target != nil {
			rows[i].Cells[0] += fmt.Sprintf(" -> word %d", *w.Target)
		}
		run, err := strconv.Atoi(cmp.Or(w.Times, "1"))
		if err != nil || position < 0 {
			position = -1 // too large to print
		} else {
			position += run
		}
	}
	return rows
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

func sampleFacts(e *laws.Exhibit, s *laws.Sample) (f markup.Facts) {
	if s == &e.Sample || s.Type != e.Type {
		f.AddCode("Type", s.Type)
	}
	if s == &e.Sample || s.Value != e.Value || s.Type != e.Type {
		f.AddCode("Value", s.Value)
	}
	return f
}

func twinTitle(e *laws.Exhibit) string {
	if e.Kind == laws.TwoWires {
		return "The value's encoding"
	}
	return "The other case"
}

func outcomeFacts(e *laws.Exhibit) (f markup.Facts) {
	f.AddCode("Decoded", e.Decoded)
	f.Add("Breaks", e.Dropped.String())
	f.Add("Why", e.Why)
	return f
}

// Exhibit lays out a counterexample or witness as text, with its wire word by word.
func Exhibit(indent string, e *laws.Exhibit) string {
	var b strings.Builder
	// Types, values and commands are not wrapped, so that they can be copied.
	line := func(label, text string) { b.WriteString(labelled(indent, label) + markup.Plain(text) + "\n") }
	sample := func(s *laws.Sample) {
		for _, f := range sampleFacts(e, s) {
			line(f.Label, f.Text)
		}
		if len(s.Wire) == 0 {
			line("Wire", "empty")
			return
		}
		line("Wire", wireCaption(e))
		var table [][]string
		for _, row := range wireRows(s.Wire) {
			table = append(table, []string{row.Position, row.Role, row.Cells[0]})
		}
		b.WriteString(markup.Table(labelled(indent, ""), table))
	}
	sample(&e.Sample)
	if e.Twin != nil {
		b.WriteString(indent + twinTitle(e) + ":\n")
		sample(e.Twin)
	}
	for _, f := range outcomeFacts(e) {
		b.WriteString(markup.Wrap(labelled(indent, f.Label), f.Text))
	}
	if e.Replay != "" {
		line("Replay", e.Replay)
	}
	return b.String()
}

func labelled(indent, label string) string { return fmt.Sprintf("%s%-12s", indent, label) }

// summary is a witness in one line.
func summary(e *laws.Exhibit) string {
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
