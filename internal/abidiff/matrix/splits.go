package matrix

import (
	"cmp"
	"slices"
	"strings"

	"example.com/abicheck/internal/abidiff/diff"
	"example.com/abicheck/internal/common/markup"
)

// A split is a damaged wire, with the readings of each target that was given it. A compiler has one for each variant.
type split struct {
	diff.Reading
	targets []targetReadings
}

type targetReadings struct {
	name     string
	readings []diff.Reading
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
	for _, r := range reports {
		own := map[*split][]diff.Reading{}
		for _, x := range r.Readings {
			if x.ZeroSize {
				continue
			}
			key := [2]string{x.Type, x.Wire}
			if index[key] == nil {
				index[key] = &split{Reading: x}
				all = append(all, index[key])
			}
			own[index[key]] = append(own[index[key]], x)
		}
		for s, readings := range own {
			s.targets = append(s.targets, targetReadings{r.Target.Name, readings})
		}
	}
	slices.SortStableFunc(all, func(a, b *split) int { return cmp.Compare(len(a.Wire), len(b.Wire)) })
	return all
}

func (s *split) values() (values []string) {
	for _, target := range s.targets {
		for _, x := range target.readings {
			if x.Accepted && !slices.Contains(values, x.Returned) {
				values = append(values, x.Returned)
			}
		}
	}
	return values
}

// who names the targets that have such a reading. It names the variants of one that has another reading too.
func (s *split) who(matches func(diff.Reading) bool) string {
	var names []string
	for _, target := range s.targets {
		var variants []string
		for _, x := range target.readings {
			if matches(x) {
				variants = append(variants, cmp.Or(x.Variant, "by default"))
			}
		}
		if len(variants) == len(target.readings) {
			names = append(names, target.name)
		} else if variants != nil {
			names = append(names, target.name+" ("+strings.Join(slices.Compact(variants), "; ")+")")
		}
	}
	return strings.Join(names, ", ")
}
