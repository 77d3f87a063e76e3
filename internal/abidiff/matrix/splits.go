package matrix

import (
	"cmp"
	"slices"
	"strings"

	"example.com/abicheck/internal/abidiff/diff"
	"example.com/abicheck/internal/common/markup"
)

// A split is a damaged wire, with each target's readings of it. A compiler has one for each variant.
type split struct {
	diff.Reading
	reports  []*diff.Report
	byTarget [][]diff.Reading
}

// splits has a row for the smallest wire of each family, for each way in which the values divide the targets.
func splits(reports []*diff.Report) markup.Table {
	table := markup.Table{Header: []string{"Type", "Change", "Wire", "Values", "Refused by"}}
	seen := map[string]bool{}
	for _, s := range byWire(reports) {
		values := s.values()
		division := s.Family
		var cell markup.Line
		for _, value := range values {
			names := s.who(func(x diff.Reading) bool { return x.Accepted && x.Returned == value })
			division += "|" + names
			cell = append(cell, markup.Span{Text: "; "}, markup.Span{Text: names + ": "},
				markup.Quote(markup.Clip(value, 200)))
		}
		if len(values) < 2 || seen[division] {
			continue
		}
		seen[division] = true
		refusers := s.who(func(x diff.Reading) bool { return !x.Accepted })
		table.Rows = append(table.Rows, []markup.Line{markup.Paragraph(s.Type), markup.Paragraph(s.Form),
			{markup.Quote(words(s.Wire))}, cell[1:], markup.Paragraph(refusers)})
	}
	return table
}

// byWire gathers the readings of each wire, the shortest first.
func byWire(reports []*diff.Report) (all []*split) {
	index := map[[2]string]*split{}
	for target, r := range reports {
		for _, x := range r.Readings {
			key := [2]string{x.Type, x.Wire}
			if index[key] == nil && !x.ZeroSize {
				index[key] = &split{x, reports, make([][]diff.Reading, len(reports))}
				all = append(all, index[key])
			}
			if s := index[key]; s != nil {
				s.byTarget[target] = append(s.byTarget[target], x)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b *split) int { return cmp.Compare(len(a.Wire), len(b.Wire)) })
	return all
}

func (s *split) values() (values []string) {
	for _, x := range slices.Concat(s.byTarget...) {
		if x.Accepted && !slices.Contains(values, x.Returned) {
			values = append(values, x.Returned)
		}
	}
	return values
}

// who names the targets that have such a reading. It names the variants of one that has another reading too.
func (s *split) who(matches func(diff.Reading) bool) string {
	var names []string
	for target, readings := range s.byTarget {
		var variants []string
		for _, x := range readings {
			if matches(x) {
				variants = append(variants, cmp.Or(x.Variant, "by default"))
			}
		}
		name := s.reports[target].Target.Name
		if len(variants) < len(readings) {
			name += " (" + strings.Join(slices.Compact(variants), "; ") + ")"
		}
		if variants != nil {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}
