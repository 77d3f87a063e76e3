package wireview_test

import (
	"strings"
	"testing"

	"example.com/abicheck/internal/abicheck/wireview"
)

func TestArrowsShareALaneUnlessTheyOverlap(t *testing.T) {
	apart := wireview.Draw([]wireview.Row{{Target: new(1)}, {}, {Target: new(3)}, {}})
	crossing := wireview.Draw([]wireview.Row{{Target: new(2)}, {Target: new(3)}, {}, {}})
	if len(apart.Arrows) != 2 || len(crossing.Arrows) != 2 || apart.Width >= crossing.Width {
		t.Errorf("apart: %+v\ncrossing: %+v", apart, crossing)
	}
}

func TestALongWireSaysHowMuchIsLeftOut(t *testing.T) {
	if d := wireview.Draw(make([]wireview.Row, 6000)); d.Omitted == 0 || len(d.Rows)+d.Omitted != 6000 {
		t.Errorf("%d rows, and %d left out", len(d.Rows), d.Omitted)
	}
}

func TestNeighboursOfOneAreaShareABrace(t *testing.T) {
	strip := wireview.DrawStrip("bytes", []wireview.Box{{Label: "offset", Area: "head", Target: new(1)},
		{Label: "n", Area: "tail"}, {Label: "data", Area: "tail"}})
	if len(strip.Braces) != 2 || len(strip.Arrows) != 1 {
		t.Errorf("%+v", strip)
	}
}

func TestAPageKeepsAWordAsText(t *testing.T) {
	var page strings.Builder
	drawing := wireview.Draw([]wireview.Row{{Role: "data", Cells: []string{"<b>"}}})
	err := wireview.Page("test", `{{template "wire" .}}`).Execute(&page, drawing)
	if err != nil || !strings.Contains(page.String(), "&lt;b&gt;") {
		t.Errorf("%v\n%s", err, &page)
	}
}
