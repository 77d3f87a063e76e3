package markup

import (
	"fmt"
	"unicode/utf8"
)

// A Figure is a layout. A page draws its boxes as a strip, and the other formats have InText.
type Figure struct {
	Caption, InText string
	Boxes           []Box
	Notes           []string
}

// A Box is a word, or a run of words, in a layout.
type Box struct {
	// Label goes inside, and Size below.
	Label, Size string
	// Class has a colour of page.html, and "run" for what may be any number of words.
	Class string
	// Area names the brace under it. Neighbours with one name share a brace.
	Area string
	// Target is the box to whose start it points. The one past the last is the end.
	Target *int
	// Origin says what counts from its start.
	Origin string
}

// A strip is where a page puts the parts of a figure. Its boxes' tops are at 0.
type strip struct {
	Top, Width, Height int
	Boxes              []placedBox
	Arrows             []arrow
	Braces, Origins    []caption
}

type placedBox struct {
	Box
	X, Width, Middle int
}

// A caption is some text with an SVG path.
type caption struct {
	Line, Text string
	X, Y       int
}

// Sizes in pixels, for the fonts of page.html.
const (
	letterWidth, smallLetterWidth = 8, 7
	margin, narrowestBox          = 6, 40
	arrowStep                     = 10
	braceTop, belowBraces         = 52, 74
	originStep                    = 15
)

// layOutStrip puts the boxes side by side, with arrows above them, and braces and origins below.
func layOutStrip(boxes []Box) strip {
	s, edges := strip{Top: -margin}, []int{margin}
	for i, b := range boxes {
		width := max(narrowestBox, utf8.RuneCountInString(b.Label)*letterWidth+2*margin,
			utf8.RuneCountInString(b.Size)*smallLetterWidth+2*margin)
		s.Boxes = append(s.Boxes, placedBox{b, edges[i], width, edges[i] + width/2})
		edges = append(edges, edges[i]+width)
	}
	s.Width = edges[len(boxes)] + margin
	braceStart := 0
	for i, b := range s.Boxes {
		if b.Target != nil {
			s.addArrow(b.Middle, edges[*b.Target])
		}
		if i+1 == len(boxes) || boxes[i+1].Area != b.Area {
			s.addBrace(b.Area, edges[braceStart], edges[i+1])
			braceStart = i + 1
		}
	}
	// The leftmost origin goes lowest, so that no line crosses a text.
	for i := len(boxes) - 1; i >= 0; i-- {
		if boxes[i].Origin != "" {
			s.addOrigin(boxes[i].Origin, edges[i])
		}
	}
	s.Height = belowBraces + originStep*len(s.Origins) + margin - s.Top
	return s
}

func (s *strip) addArrow(from, to int) {
	height := -arrowStep * (len(s.Arrows) + 2)
	s.Top = height - margin
	s.Arrows = append(s.Arrows, arrow{
		Line: fmt.Sprintf("M%d 0V%dH%dV-6", from, height, to),
		Tip:  fmt.Sprintf("M%d 0l-4 -8h8z", to),
	})
}

func (s *strip) addBrace(name string, from, to int) {
	if name != "" {
		line := fmt.Sprintf("M%d %dv4H%dv-4", from+3, braceTop, to-3)
		s.Braces = append(s.Braces, caption{line, name, (from + to) / 2, belowBraces - margin})
	}
}

func (s *strip) addOrigin(text string, x int) {
	y := belowBraces + originStep*(len(s.Origins)+1) - margin/2
	s.Origins = append(s.Origins, caption{fmt.Sprintf("M%d 0V%dh4", x, y-4), text, x + margin, y})
	s.Width = max(s.Width, x+margin+utf8.RuneCountInString(text)*smallLetterWidth)
}
