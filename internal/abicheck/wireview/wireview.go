// Package wireview draws a wire in HTML: a row for each word, coloured by its
// role, with an arrow from each offset to its block. It draws a rule's layout as a strip of boxes.
package wireview

import (
	"embed"
	"fmt"
	"html/template"
	"slices"
)

//go:embed page.html
var files embed.FS

// Page returns a page's template, which may use "head", given the title, "wire", given a Drawing,
// and "strip", given a Strip.
func Page(name, text string) *template.Template {
	return template.Must(template.Must(template.New(name).ParseFS(files, "page.html")).New(name).Parse(text))
}

// A Row is one word.
type Row struct {
	Position, Role string
	// Cells has the word, and then whatever else is said of it.
	Cells []string
	// Target is the row that an offset points to; any row past the last is the end of the wire.
	Target  *int
	Flagged bool
}

// A Drawing is a wire that is ready for the "wire" template.
type Drawing struct {
	Rows          []Row
	Omitted       int
	Arrows        []Arrow
	Width, Height int
}

// An Arrow is two SVG paths.
type Arrow struct{ Line, Tip string }

const (
	maxRows   = 5000
	rowHeight = 28 // as in page.html
	laneWidth = 9
	maxLanes  = 10
)

// Draw lays the arrows out in lanes to the left of the rows.
func Draw(rows []Row) Drawing {
	d := Drawing{Rows: rows[:min(len(rows), maxRows)], Omitted: max(len(rows)-maxRows, 0)}
	type span struct{ from, to, lane int }
	var (
		spans []span
		ends  []int // the last row that each lane is taken to
	)
	for i, row := range d.Rows {
		if row.Target == nil {
			continue
		}
		to := min(max(*row.Target, 0), len(d.Rows))
		lane := slices.IndexFunc(ends, func(end int) bool { return end <= min(i, to) })
		if lane < 0 && len(ends) < maxLanes {
			lane, ends = len(ends), append(ends, 0)
		} else if lane < 0 {
			lane = i % maxLanes
		}
		ends[lane], spans = max(i, to), append(spans, span{i, to, lane})
	}
	d.Width, d.Height = 14+laneWidth*len(ends), rowHeight*len(d.Rows)+rowHeight/2
	for _, s := range spans {
		// Arrows leave from the lower half of a row and arrive in the upper, so both fit on one.
		x, from, to := 3+laneWidth*s.lane, s.from*rowHeight+20, s.to*rowHeight+8
		d.Arrows = append(d.Arrows, Arrow{
			Line: fmt.Sprintf("M%d %dH%dV%dH%d", d.Width, from, x, to, d.Width-6),
			Tip:  fmt.Sprintf("M%d %dl-7 -4v8z", d.Width, to),
		})
	}
	return d
}
