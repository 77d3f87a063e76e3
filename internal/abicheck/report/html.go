package report

import (
	"bytes"
	_ "embed"
	"math"
	"slices"

	"example.com/abicheck/internal/abicheck/wireview"
	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/laws"
)

//go:embed report.html
var pageText string

type page struct {
	Result     *laws.Result
	Conclusion string
	Sections   []sectionView
}

type sectionView struct {
	section
	Bars     chart
	Articles []lawView
}

type lawView struct {
	*laws.LawResult
	Heading string
	Facts   markup.Facts
	// Lemmas has a nil result for one that was not selected.
	Lemmas   []lemmaView
	Exhibits []exhibitView
}

type lemmaView struct {
	Name   string
	Result *laws.LawResult
}

type exhibitView struct {
	Title, Caption, TwinTitle string
	Facts, Outcome, TwinFacts markup.Facts
	Wire, TwinWire            wireview.Drawing
	Replay                    string
}

func html(r *laws.Result) ([]byte, error) {
	p := page{Result: r, Conclusion: Conclusion(r)}
	for _, s := range outline(r) {
		view := sectionView{section: s, Bars: chartOf(s.Chart)}
		for _, law := range s.Laws {
			view.Articles = append(view.Articles, viewLaw(r, law))
		}
		p.Sections = append(p.Sections, view)
	}
	var b bytes.Buffer
	err := wireview.Page("report", pageText).Execute(&b, p)
	return b.Bytes(), err
}

func viewLaw(r *laws.Result, law *laws.LawResult) lawView {
	f := evidence(r, law)
	if law.Verdict == laws.Inapplicable {
		f.Add("Inapplicable", law.Reason)
	} else {
		f.Add("Incomplete", law.Reason)
	}
	view := lawView{LawResult: law, Heading: heading(law), Facts: f}
	for _, name := range law.RestsOn {
		view.Lemmas = append(view.Lemmas, lemmaView{name, r.Law(name)})
	}
	if law.Counterexample != nil {
		view.Exhibits = append(view.Exhibits, viewExhibit("Smallest counterexample found", law.Counterexample))
	}
	for i, w := range law.Witnesses {
		view.Exhibits = append(view.Exhibits, viewExhibit("Witness "+w.Name, &law.Witnesses[i]))
	}
	return view
}

func viewExhibit(title string, e *laws.Exhibit) exhibitView {
	view := exhibitView{Title: title, Caption: wireCaption(e),
		Facts: sampleFacts(e, &e.Sample), Outcome: outcomeFacts(e),
		Wire: wireview.Draw(wireRows(e.Wire)), Replay: e.Replay}
	if e.Twin != nil {
		view.TwinTitle, view.TwinFacts, view.TwinWire = twinTitle(e), sampleFacts(e, e.Twin),
			wireview.Draw(wireRows(e.Twin.Wire))
	}
	return view
}

type chart struct {
	Depths []int
	Rows   []chartRow
}

type chartRow struct {
	Constructor string
	Cells       [][]bar
}

type bar struct {
	Series, Label string
	Percent       int
}

func chartOf(coverage []laws.Coverage) (c chart) {
	var (
		depths  []int
		names   []string
		largest uint64
	)
	for _, cell := range coverage {
		if !slices.Contains(depths, cell.Depth) {
			depths = append(depths, cell.Depth)
		}
		if !slices.Contains(names, cell.Constructor) {
			names = append(names, cell.Constructor)
		}
		largest = max(largest, cell.Direct, cell.Steps)
	}
	c.Depths = depths
	for _, name := range names {
		c.Rows = append(c.Rows, chartRow{name, make([][]bar, len(depths))})
	}
	for _, cell := range coverage {
		bars := &c.Rows[slices.Index(names, cell.Constructor)].Cells[slices.Index(depths, cell.Depth)]
		for i, n := range []uint64{cell.Direct, cell.Steps} {
			if n > 0 {
				*bars = append(*bars, bar{[]string{"direct", "steps"}[i], number(n),
					int(100 * math.Log1p(float64(n)) / math.Log1p(float64(largest)))})
			}
		}
	}
	return c
}
