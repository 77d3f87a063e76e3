package explain

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/model"
)

// Document is the explanation for people.
func (x *Explanation) Document() markup.Document {
	return markup.Document{Title: "abicheck explain", Subject: x.Subject, Blocks: x.cards(nil)}
}

// cards has one for this call, and one for each call in it. paths leads to the call that holds this one.
func (x *Explanation) cards(paths []string) markup.Group {
	if x.Path != "" {
		paths = append(slices.Clip(paths), x.Path)
	}
	cards := markup.Group{markup.Card(x.Subject, x.facts(paths), markup.Only(x.warnings(), markup.HTML), x.wire())}
	for _, call := range x.Calls {
		cards.Add(call.cards(paths))
	}
	return cards
}

func (x *Explanation) facts(paths []string) (f markup.Facts) {
	add := func(label, text string) { f.AddAs(markup.Data, label, text) }
	size := markup.Count(x.Bytes, "byte")
	if x.Selector != "" {
		size += " after the selector, which positions count from"
	}
	add("Nested in", strings.Join(paths, " > "))
	add("Sent as", x.Envelope)
	add("Selector", x.Selector)
	add("Wire", size)
	for _, problem := range x.Problems {
		f.AddAs(markup.Problem, "Problem", problem)
	}
	add("Value", x.Value)
	for _, reading := range x.Readings {
		add("Value under", reading.String())
	}
	add("Accepted by", x.acceptance())
	for _, o := range x.RefusedBy {
		reason := o.why
		if o.OnRead {
			reason += "; but only if the function reads that part"
		}
		add("Refused by", Named(o.Policy)+": "+reason)
	}
	for _, note := range x.Notes {
		add("Note", note)
	}
	return f
}

func (x *Explanation) acceptance() string {
	switch {
	case len(x.RefusedBy) > 0 || len(x.AcceptedBy) == 0:
		return Names(x.AcceptedBy)
	case len(x.Problems) > 0:
		return "all policies, as to this call's own words; but see the problem above"
	}
	return "every policy: it is the encoding of its value"
}

func (row Row) position() string {
	if row.Position < 0 {
		return "before"
	}
	if row.Position > model.MaxWireBytes {
		return "far"
	}
	return fmt.Sprintf("0x%04x", row.Position)
}

// cells leaves the word out where the value shows all of it.
func (row Row) cells() []string {
	value := row.Value
	if row.Role == model.RolePadding.String() && len(row.Flags) == 0 {
		value = "0"
	} else if value == "" {
		value = row.Word
	} else if row.unclean {
		value = row.Word + " as " + value
	}
	return []string{row.Path, row.Type, value}
}

// warnings repeats the first flags in full, since a page has only one line for each word.
func (x *Explanation) warnings() (f markup.Facts) {
	const most = 20
	for _, row := range x.Rows {
		if len(row.Flags) > 0 && len(f) < most {
			place := strings.TrimSpace(row.position() + " " + row.Path)
			f.AddAs(markup.Problem, "Warning", place+": "+strings.Join(row.Flags, "; "))
		}
	}
	return f
}

func (x *Explanation) wire() markup.Wire {
	wire := markup.Wire{Header: []string{"position", "role", "path", "type", "value"}}
	for _, row := range x.Rows {
		drawn := markup.WireRow{Position: row.position(), Role: row.Role, Cells: row.cells(),
			Warning: strings.Join(row.Flags, "; ")}
		if row.Base != nil {
			isTarget := func(i int) bool { return row.Target != nil && x.Rows[i].Position >= *row.Target }
			drawn.Target = new(sort.Search(len(x.Rows), isTarget))
		}
		wire.Rows = append(wire.Rows, drawn)
	}
	return wire
}
