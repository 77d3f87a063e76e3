// Package matrix lays the reports of several targets side by side.
package matrix

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/abicheck/internal/abidiff/diff"
	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/model"
)

// A Matrix is the comparison, ready for either format.
type Matrix struct {
	// Targets has a column's heading for each, and Scopes says what each was run on.
	Targets, Scopes    []string
	Checks, Leniencies []Row
	Splits             []Split
	Sections           []Section
	// Verdict is the worst of the targets'. Unfinished is a sentence that names those that were not run, if any.
	Verdict, Unfinished string
}

// A Row has a cell for each target.
type Row struct {
	Name  string
	Cells []Cell
}

// A Cell links to its smallest case, if it has one.
type Cell struct{ Text, Anchor string }

// A Split is a wire that two implementations both accept, with different values.
type Split struct {
	Type, Form, Wire string
	Readings         []Reading
	// Refusers are the implementations that were given the wire and refuse it.
	Refusers string
}

// A Reading is one value, with the implementations that give it.
type Reading struct{ Value, By string }

// A Section has the cases that one target's cells link to.
type Section struct {
	Target   string
	Findings []Case
	Accepted []Case
}

// A Case is a finding, or a damaged wire that is accepted.
type Case struct {
	Anchor, Title, Input, Expected, Actual string
	Language, Snippet                      string
}

// New compares reports of one dialect. notRun names the targets that have none.
func New(reports []*diff.Report, notRun ...string) *Matrix {
	m := &Matrix{Splits: splits(reports), Verdict: diff.Agrees}
	if len(notRun) > 0 {
		m.Verdict = diff.Incomplete
		m.Unfinished = "INCOMPLETE. These have not been run: " + strings.Join(notRun, ", ") + "."
	}
	for _, c := range checks {
		m.Checks = append(m.Checks, Row{Name: c.name})
	}
	for _, family := range families(reports) {
		m.Leniencies = append(m.Leniencies, Row{Name: family})
	}
	for i, r := range reports {
		if m.Verdict != diff.Diverges && r.Verdict != diff.Agrees {
			m.Verdict = r.Verdict
		}
		name := strings.TrimSpace(r.Target.Name + " " + r.Target.Version)
		m.Targets, m.Scopes = append(m.Targets, name), append(m.Scopes, scopeOf(name, r))
		section := Section{Target: name}
		for k, c := range checks {
			m.Checks[k].Cells = append(m.Checks[k].Cells, c.cell(r, &section, fmt.Sprintf("t%d-c%d", i, k)))
		}
		for k := range m.Leniencies {
			row := &m.Leniencies[k]
			row.Cells = append(row.Cells, leniencyCell(r, row.Name, &section, fmt.Sprintf("t%d-l%d", i, k)))
		}
		m.Sections = append(m.Sections, section)
	}
	return m
}

func scopeOf(name string, r *diff.Report) string {
	text := fmt.Sprintf("%s ran %s (%s) and %s. Its fragment: %s", name, markup.Count(r.Cases, "case"), r.Suite,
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

// maxSnippet keeps a wire of hundreds of words off the page.
const maxSnippet = 4000

func (c check) cell(r *diff.Report, section *Section, anchor string) Cell {
	found := 0
	for _, f := range r.Divergences {
		if f.ZeroSize != c.isZeroSize || !f.ZeroSize && !slices.Contains(c.ids, f.Check) {
			continue
		}
		found++
		shown := Case{Anchor: fmt.Sprint(anchor, "-", found), Title: f.Title, Input: markup.Clip(f.Smallest(), 200),
			Expected: words(f.Expected), Actual: words(f.Actual)}
		if snippet := f.Reproduction(); len(snippet.Source) <= maxSnippet {
			shown.Language, shown.Snippet = snippet.Language, snippet.Source
		}
		section.Findings = append(section.Findings, shown)
	}
	switch {
	case found > 0:
		return Cell{markup.Count(found, "finding"), anchor + "-1"}
	case !c.wasRun(r):
		return Cell{Text: "not checked"}
	case r.Stopped != "":
		return Cell{Text: "incomplete"}
	}
	return Cell{Text: "agrees"}
}

func families(reports []*diff.Report) (all []string) {
	for _, r := range reports {
		for _, reading := range r.Readings {
			if !reading.ZeroSize && !slices.Contains(all, reading.Family) {
				all = append(all, reading.Family)
			}
		}
	}
	return slices.Sorted(slices.Values(all))
}

func leniencyCell(r *diff.Report, family string, section *Section, anchor string) Cell {
	tried := slices.DeleteFunc(slices.Clone(r.Readings), func(x diff.Reading) bool {
		return x.ZeroSize || x.Family != family
	})
	i := slices.IndexFunc(tried, func(x diff.Reading) bool { return x.Accepted })
	switch {
	case len(tried) == 0:
		return Cell{Text: "not checked"}
	case i < 0:
		return Cell{Text: "refuses"}
	}
	x, text := tried[i], "accepts"
	if slices.ContainsFunc(tried, func(x diff.Reading) bool { return !x.Accepted }) {
		text = "accepts some"
	}
	section.Accepted = append(section.Accepted, Case{Anchor: anchor, Title: x.Form,
		Input: x.Type + " from " + words(x.Wire), Actual: markup.Clip(x.Returned, 100)})
	return Cell{text, anchor}
}

// splits returns the smallest wire of each family for each way in which the implementations divide.
func splits(reports []*diff.Report) (all []Split) {
	type reader struct {
		diff.Reading
		name string
	}
	var order []string
	byWire := map[string][]reader{}
	for _, r := range reports {
		for _, x := range r.Readings {
			key := x.Type + x.Wire
			if byWire[key] == nil && !x.ZeroSize {
				order = append(order, key)
			}
			// A compiler's pipelines nearly always agree, so only the last part of a variant is named.
			variant := x.Variant[strings.LastIndex(x.Variant, " ")+1:]
			byWire[key] = append(byWire[key], reader{x, strings.TrimSpace(r.Target.Name + " " + variant)})
		}
	}
	slices.SortStableFunc(order, func(a, b string) int {
		return cmp.Compare(len(byWire[a][0].Wire), len(byWire[b][0].Wire))
	})
	seen := map[string]bool{}
	for _, key := range order {
		first := byWire[key][0]
		split := Split{Type: first.Type, Form: first.Form, Wire: words(first.Wire)}
		for _, x := range byWire[key] {
			split.add(x.Reading, x.name)
		}
		division := first.Family
		for _, reading := range split.Readings {
			division += "|" + reading.By
		}
		if len(split.Readings) > 1 && !seen[division] {
			seen[division], all = true, append(all, split)
		}
	}
	return all
}

func (s *Split) add(x diff.Reading, name string) {
	names := &s.Refusers
	if x.Accepted {
		value := markup.Clip(x.Returned, 200)
		i := slices.IndexFunc(s.Readings, func(r Reading) bool { return r.Value == value })
		if i < 0 {
			i, s.Readings = len(s.Readings), append(s.Readings, Reading{Value: value})
		}
		names = &s.Readings[i].By
	}
	if !slices.Contains(strings.Split(*names, ", "), name) {
		*names = strings.TrimPrefix(*names+", "+name, ", ")
	}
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
