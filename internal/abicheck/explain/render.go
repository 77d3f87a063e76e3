package explain

import (
	"bytes"
	_ "embed"
	"fmt"
	"sort"
	"strings"

	"example.com/abicheck/internal/abicheck/wireview"
	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/model"
)

// Formats lists the names that Render takes.
var Formats = []string{"text", "json", "html"}

//go:embed explain.html
var pageText string

// Render returns the explanation in the named format.
func (x *Explanation) Render(format string) ([]byte, error) {
	var b bytes.Buffer
	switch format {
	case "json":
		return markup.JSON(x)
	case "html":
		err := wireview.Page("explain", pageText).Execute(&b, x.views(""))
		return b.Bytes(), err
	}
	for i, v := range x.views("") {
		if i > 0 {
			b.WriteByte('\n')
		}
		b.WriteString(v.text())
	}
	return b.Bytes(), nil
}

// A view is one call, flattened out of the nesting.
type view struct {
	Title string
	Facts markup.Facts
	Rows  []Row
}

func (x *Explanation) views(outer string) []view {
	v := view{Title: x.Subject, Rows: x.Rows}
	if x.Path != "" {
		outer = strings.TrimPrefix(outer+" > "+x.Path, " > ")
		v.Facts.Add("Nested in", outer)
	}
	size := markup.Count(x.Bytes, "byte")
	if x.Selector != "" {
		size += " after the selector, which positions count from"
	}
	v.Facts.Add("Sent as", x.Envelope)
	v.Facts.Add("Selector", x.Selector)
	v.Facts.Add("Wire", size)
	for _, problem := range x.Problems {
		v.Facts.AddProblem("Problem", problem)
	}
	v.Facts.Add("Value", x.Value)
	for _, reading := range x.Readings {
		v.Facts.Add("Value under", reading.String())
	}
	v.Facts.Add("Accepted by", x.acceptance())
	for _, o := range x.RefusedBy {
		reason := strings.TrimPrefix(o.Reason, "refused: ")
		if o.OnRead {
			reason += "; but only if the function reads that part"
		}
		v.Facts.Add("Refused by", Named(o.Policy)+": "+reason)
	}
	for _, note := range x.Notes {
		v.Facts.Add("Note", note)
	}
	views := []view{v}
	for _, call := range x.Calls {
		views = append(views, call.views(outer)...)
	}
	return views
}

func (x *Explanation) acceptance() string {
	switch {
	case len(x.RefusedBy) > 0 || len(x.AcceptedBy) == 0:
		return names(x.AcceptedBy)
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

func (v view) text() string {
	var b strings.Builder
	b.WriteString(markup.Plain(v.Title) + "\n")
	for _, f := range v.Facts {
		fmt.Fprintf(&b, "  %-12s %s\n", f.Label, markup.Plain(markup.Clip(f.Text, 2000)))
	}
	if len(v.Rows) == 0 {
		return b.String()
	}
	table := [][]string{{"position", "role", "path", "type", "value"}}
	for _, row := range v.Rows {
		cells := append([]string{row.position(), row.Role}, row.cells()...)
		if len(row.Flags) > 0 {
			cells[len(cells)-1] += "  !! " + strings.Join(row.Flags, "; ")
		}
		table = append(table, cells)
	}
	return b.String() + "\n" + markup.Table("  ", table)
}

// Warnings repeats the first flags in full, since the table has one line for each word.
func (v view) Warnings() (warnings []string) {
	const most = 20
	for _, row := range v.Rows {
		if len(row.Flags) > 0 && len(warnings) < most {
			warnings = append(warnings, strings.TrimSpace(row.position()+" "+row.Path)+": "+
				strings.Join(row.Flags, "; "))
		}
	}
	return warnings
}

// Drawing is for the template.
func (v view) Drawing() wireview.Drawing {
	rows := make([]wireview.Row, len(v.Rows))
	for i, row := range v.Rows {
		rows[i] = wireview.Row{Position: row.position(), Role: row.Role, Flagged: len(row.Flags) > 0,
			Cells: append(row.cells(), strings.Join(row.Flags, "; "))}
		if row.Base != nil {
			isTarget := func(i int) bool { return row.Target != nil && v.Rows[i].Position >= *row.Target }
			rows[i].Target = new(sort.Search(len(v.Rows), isTarget))
		}
	}
	return wireview.Draw(rows)
}
