package markup

import (
	"fmt"
	"slices"
)

// A Wire has a row for each word. A page colours each by its role, and draws an arrow from each offset to its block.
type Wire struct {
	// Header names the position, the role and the cells. A page gives a wire that has one its full width.
	Header []string
	Rows   []WireRow
}

// A WireRow is one word.
type WireRow struct {
	Position, Role string
	// Cells has the word, and whatever else is said of it.
	Cells []string
	// Target is the row that an offset points to; any row past the last is the end of the wire.
	Target *int
	// Warning says what is wrong with the word. Only a wire with a header may have one.
	Warning string
}

func (w Wire) table() Table {
	t := Table{Header: w.Header}
	for _, row := range w.Rows {
		cells := append([]string{row.Position, row.Role}, row.Cells...)
		if row.Warning != "" {
			cells[len(cells)-1] += "  !! " + row.Warning
		}
		t.Add(cells...)
	}
	return t
}

// A drawnWire is where a page puts the parts of a wire.
type drawnWire struct {
	Rows          []WireRow
	Omitted       int
	Arrows        []arrow
	Width, Height int
}

// An arrow is two SVG paths.
type arrow struct{ Line, Tip string }

const (
	maxDrawnRows = 5000
	rowHeight    = 28 // as in page.html
	laneWidth    = 9
	maxLanes     = 10
)

// layOutWire puts the arrows in lanes to the left of the rows.
func layOutWire(rows []WireRow) drawnWire {
	d := drawnWire{Rows: rows[:min(len(rows), maxDrawnRows)], Omitted: max(len(rows)-maxDrawnRows, 0)}
	type route struct{ from, to, lane int }
	var (
		routes []route
		ends   []int // the last row that each lane is taken to
	)
	for i, row := range d.Rows {
		if row.Target == nil {
			continue
		}
		to := min(max(*row.Target, 0), len(d.Rows))
		lane := slices.IndexFunc(ends, func(end int) bool { return end <= min(i, to) })
		if lane < 0 && len(ends) < maxLanes {
			lane = len(ends)
			ends = append(ends, 0)
		} else if lane < 0 {
			lane = i % maxLanes
		}
		ends[lane] = max(i, to)
		routes = append(routes, route{i, to, lane})
	}
	d.Width, d.Height = 14+laneWidth*len(ends), rowHeight*len(d.Rows)+rowHeight/2
	for _, r := range routes {
		// Arrows leave from the lower half of a row and arrive in the upper, so both fit on one.
		x, from, to := 3+laneWidth*r.lane, r.from*rowHeight+20, r.to*rowHeight+8
		d.Arrows = append(d.Arrows, arrow{
			Line: fmt.Sprintf("M%d %dH%dV%dH%d", d.Width, from, x, to, d.Width-6),
			Tip:  fmt.Sprintf("M%d %dl-7 -4v8z", d.Width, to),
		})
	}
	return d
}
