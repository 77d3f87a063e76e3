package report

import (
	"math"
	"slices"
	"strconv"

	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/laws"
)

var chartKey = markup.Line{
	{Text: "Cases run directly", Bar: &markup.Bar{Series: "direct"}},
	{Text: " whose type has that depth and top constructor, and "},
	{Text: "induction steps", Bar: &markup.Bar{Series: "steps"}},
	{Text: " for that constructor on that level. The scale is logarithmic."},
}

// chart has a row for each constructor and a column for each depth, with a bar for each method that ran there.
func chart(coverage []laws.Coverage) markup.Group {
	if len(coverage) == 0 {
		return nil
	}
	var (
		depths  []int
		largest uint64
	)
	t := markup.Table{Header: []string{""}}
	for _, c := range coverage {
		largest = max(largest, c.Direct, c.Steps)
		if !slices.Contains(depths, c.Depth) {
			depths = append(depths, c.Depth)
			t.Header = append(t.Header, depthInWords(c.Depth))
		}
	}
	rows := map[string][]markup.Line{}
	for _, c := range coverage {
		if rows[c.Constructor] == nil {
			rows[c.Constructor] = append(markup.Cells(c.Constructor), make([]markup.Line, len(depths))...)
			t.Rows = append(t.Rows, rows[c.Constructor])
		}
		column := 1 + slices.Index(depths, c.Depth)
		rows[c.Constructor][column] = append(bar("direct", c.Direct, largest), bar("steps", c.Steps, largest)...)
	}
	return markup.Group{chartKey, t}
}

func bar(series string, n, largest uint64) markup.Line {
	if n == 0 {
		return nil
	}
	percent := int(100 * math.Log1p(float64(n)) / math.Log1p(float64(largest)))
	return markup.Line{{Text: markup.Number(n), Bar: &markup.Bar{Series: series, Percent: percent}}}
}

func depthInWords(depth int) string {
	if depth < 0 {
		return "any depth"
	}
	return "depth " + strconv.Itoa(depth)
}
