// Package matrix lays the reports of several targets side by side. It runs nothing, and judges nothing again.
//
// Each target is a column of two tables: its findings by check, and what it accepts by family of damaged wire.
// A cell says "agrees" only if that check was run to its end. splits.go finds the wires that get two values.
package matrix

import (
	"fmt"
	"slices"
	"strings"

	"example.com/abicheck/internal/abidiff/diff"
	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/model"
)

// A Matrix is the comparison.
type Matrix struct {
	// Verdict is the worst of the targets'.
	Verdict string
	// Summary is for a terminal, and Report has every finding too.
	Summary, Report markup.Document
}

const (
	aboutSplits = "Each of these wires is accepted by at least two implementations, with different values. That " +
		"is how a wallet can show one thing while a contract does another. Each word of a wire is one number."
	aboutLeniencies = "Each wire is an encoding with one change. To accept one is no divergence, as long as " +
		"the value is one that a named decoder gives."
)

// New compares reports of one dialect. notRun names the targets that have none.
func New(reports []*diff.Report, notRun ...string) *Matrix {
	m := &Matrix{Verdict: diff.Agrees}
	if len(notRun) > 0 {
		m.Verdict = diff.Incomplete
		m.Summary.Conclusion = "INCOMPLETE. These have not been run: " + strings.Join(notRun, ", ") + "."
	}
	findings, leniencies := markup.Table{Header: []string{""}}, markup.Table{Header: []string{""}}
	for _, c := range checks {
		findings.Add(c.name)
	}
	families := familiesIn(reports)
	for _, family := range families {
		leniencies.Add(family)
	}
	var (
		scopes   []string
		chapters markup.Group
	)
	for i, r := range reports {
		if m.Verdict != diff.Diverges && r.Verdict != diff.Agrees {
			m.Verdict = r.Verdict
		}
		name, col := strings.TrimSpace(r.Target.Name+" "+r.Target.Version), column{Report: r, id: fmt.Sprint("t", i)}
		findings.Header = append(findings.Header, name)
		leniencies.Header = findings.Header
		for row, c := range checks {
			findings.Rows[row] = append(findings.Rows[row], col.checkCell(c, row))
		}
		for row, family := range families {
			leniencies.Rows[row] = append(leniencies.Rows[row], col.leniencyCell(family, row))
		}
		scopes = append(scopes, scopeOf(name, r))
		accepted := markup.Card("The smallest damaged wires that it accepts", col.accepted)
		chapters.Add(markup.Chapter(name, col.findings, accepted))
	}
	split := splits(reports)
	sorts := markup.Count(len(split.Rows), "sort")
	m.Summary.Blocks.Add(findings, markup.Paragraph("Implementations get different values from "+sorts+" of wire."))
	m.Report = markup.Document{Title: "Implementations side by side", Conclusion: m.Summary.Conclusion}
	m.Report.Blocks.Add(markup.Chapter("Checks", findings, markup.ListOf("", scopes...)),
		markup.Chapter("One wire, two values", markup.Paragraph(aboutSplits), split),
		markup.Chapter("Leniencies", markup.Paragraph(aboutLeniencies), leniencies), chapters)
	return m
}

// A column is one target. As its cells are made, it gathers the cases that they link to.
type column struct {
	*diff.Report
	id       string
	findings markup.Group
	accepted markup.List
}

func scopeOf(name string, r *diff.Report) string {
	text := fmt.Sprintf("%s ran %s (%s) and %s. It supports %s", name, markup.Count(r.Cases, "case"), r.Suite,
		markup.Count(r.DamagedWires, "damaged wire"), r.Target.Fragment)
	if r.Rules != nil {
		text += " It was held to the rules of " + r.Rules.File + "."
	}
	if r.Stopped != "" {
		text += " The run was stopped: " + r.Stopped + "."
	}
	return strings.TrimSpace(text + " " + r.Target.Caveat)
}

// A check is a row of findings. It was run if any of its operations was, or if it has none.
type check struct {
	name string
	ids  []string
	ops  []protocol.Op
	// isZeroSize marks the row that has the findings on () and T[0], whatever their check.
	isZeroSize bool
}

var checks = []check{
	{name: "encoding", ids: []string{diff.CheckEncode, diff.CheckCompile}},
	{name: "decoding", ids: []string{diff.CheckDecode}},
	{name: "damaged wires", ids: []string{diff.CheckPolicy}},
	{name: "values out of range", ids: []string{diff.CheckRange}, ops: []protocol.Op{protocol.Range}},
	{name: "costly wires", ids: []string{diff.CheckResource}, ops: []protocol.Op{protocol.Resource}},
	{name: "selectors", ids: []string{diff.CheckSelector}, ops: []protocol.Op{protocol.Selector, protocol.SelectorABI}},
	{name: "packing", ids: []string{diff.CheckPacked}, ops: []protocol.Op{protocol.Packed}},
	{name: "events", ids: []string{diff.CheckEvent}, ops: []protocol.Op{protocol.EncodeEvent, protocol.DecodeEvent}},
	{name: "zero-size types", isZeroSize: true},
}

func (c check) wasRun(r *diff.Report) bool {
	if c.isZeroSize {
		return slices.ContainsFunc(r.Areas, func(a diff.Area) bool { return a.Name == diff.ZeroSizeArea })
	}
	if c.ops == nil {
		return r.Cases > 0
	}
	return slices.ContainsFunc(c.ops, func(op protocol.Op) bool { return r.Covered.Operations[op] > 0 })
}

func (c check) has(f diff.Finding) bool {
	if f.ZeroSize || c.isZeroSize {
		return f.ZeroSize && c.isZeroSize
	}
	return slices.Contains(c.ids, f.Check)
}

func (col *column) checkCell(c check, row int) markup.Line {
	id := func(finding int) string { return fmt.Sprintf("%s-c%d-%d", col.id, row, finding) }
	found := 0
	for _, f := range col.Divergences {
		if c.has(f) {
			found++
			col.findings.Add(card(f, id(found)))
		}
	}
	switch {
	case found > 0:
		return markup.Line{{Text: markup.Count(found, "finding"), Link: id(1)}}
	case !c.wasRun(col.Report):
		return markup.Paragraph("not checked")
	case col.Stopped != "":
		return markup.Paragraph("incomplete")
	}
	return markup.Paragraph("agrees")
}

func card(f diff.Finding, id string) markup.Section {
	const maxSnippet = 4000 // which keeps a wire of hundreds of words off the page
	var facts markup.Facts
	facts.AddAs(markup.Notation, "Input", markup.Clip(f.Smallest(), 200))
	facts.AddAs(markup.Notation, "Expected", words(f.Expected))
	facts.AddAs(markup.Notation, "Actual", words(f.Actual))
	card := markup.Card(f.Title, facts)
	card.ID = id
	if snippet := f.Reproduction(); len(snippet.Source) <= maxSnippet {
		card.Blocks.Add(markup.Code{Language: snippet.Language, Text: snippet.Source})
	}
	return card
}

func familiesIn(reports []*diff.Report) (all []string) {
	for _, r := range reports {
		for _, reading := range r.Readings {
			if !reading.ZeroSize && !slices.Contains(all, reading.Family) {
				all = append(all, reading.Family)
			}
		}
	}
	return slices.Sorted(slices.Values(all))
}

func (col *column) leniencyCell(family string, row int) markup.Line {
	tried := slices.DeleteFunc(slices.Clone(col.Readings), func(x diff.Reading) bool {
		return x.ZeroSize || x.Family != family
	})
	accepted := slices.DeleteFunc(slices.Clone(tried), func(x diff.Reading) bool { return !x.Accepted })
	switch {
	case len(tried) == 0:
		return markup.Paragraph("not checked")
	case len(accepted) == 0:
		return markup.Paragraph("refuses")
	}
	x, id := accepted[0], fmt.Sprintf("%s-l%d", col.id, row)
	col.accepted.Items = append(col.accepted.Items, markup.Line{{Text: x.Form + ": ", ID: id},
		markup.Quote(x.Type + " from " + words(x.Wire)), {Text: " gives "}, markup.Quote(markup.Clip(x.Returned, 100))})
	if len(accepted) < len(tried) {
		return markup.Line{{Text: "accepts some", Link: id}}
	}
	return markup.Line{{Text: "accepts", Link: id}}
}

// words prints a wire of whole words as a number for each, and leaves any other text as it is.
func words(text string) string {
	var wire protocol.Bytes
	if !strings.HasPrefix(text, "0x") || wire.UnmarshalText([]byte(text)) != nil || len(wire) < model.WordBytes {
		return markup.Clip(text, 300)
	}
	var all []string
	for word := range slices.Chunk(wire, model.WordBytes) {
		if x := model.WordAt(word, 0); x.IsUint64() && len(word) == model.WordBytes {
			all = append(all, x.Dec())
		} else {
			all = append(all, suite.Hex(word))
		}
	}
	return markup.Clip(strings.Join(all, " "), 400)
}
