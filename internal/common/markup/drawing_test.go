package markup

import "testing"

func TestArrowsShareALaneUnlessTheyOverlap(t *testing.T) {
	apart := layOutWire([]WireRow{{Target: new(1)}, {}, {Target: new(3)}, {}})
	crossing := layOutWire([]WireRow{{Target: new(2)}, {Target: new(3)}, {}, {}})
	if len(apart.Arrows) != 2 || len(crossing.Arrows) != 2 || apart.Width >= crossing.Width {
		t.Errorf("apart: %+v\ncrossing: %+v", apart, crossing)
	}
}

func TestALongWireSaysHowMuchIsLeftOut(t *testing.T) {
	if d := layOutWire(make([]WireRow, 6000)); d.Omitted == 0 || len(d.Rows)+d.Omitted != 6000 {
		t.Errorf("%d rows, and %d left out", len(d.Rows), d.Omitted)
	}
}

func TestNeighboursOfOneAreaShareABrace(t *testing.T) {
	strip := layOutStrip([]Box{{Label: "offset", Area: "head", Target: new(1)},
		{Label: "n", Area: "tail"}, {Label: "data", Area: "tail"}})
	if len(strip.Braces) != 2 || len(strip.Arrows) != 1 {
		t.Errorf("%+v", strip)
	}
}
