package report

import (
	"slices"
	"strings"

	"example.com/abicheck/internal/abicheck/formula"
	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/laws"
	"example.com/abicheck/model"
)

// This file puts one drawing in words and boxes. Text and pictures are made from the same boxes.

const elision = "…"

// inText starts at the head.
func inText(boxes []markup.Box) string {
	var labels []string
	for _, b := range boxes {
		if b.Area != enclosing {
			labels = append(labels, b.Label)
		}
	}
	if labels == nil {
		return "(no words)"
	}
	return "| " + strings.Join(labels, " | ") + " |"
}

func figuresOf(d laws.Drawing, types string) markup.Group {
	var alternatives []string
	for _, conditions := range d.When {
		alternatives = append(alternatives, strings.Join(conditions, ", and ")) // the comma closes any "or"
	}
	caption := types
	if alternatives != nil {
		caption += ", when " + strings.Join(alternatives, "; or when ")
	}
	main := sketch{cells: d.Cells, region: "the enclosing region", headHidden: d.HeadHidden}.figure(caption + ":")
	if d.HeadHidden {
		main.Notes = append(main.Notes, "The list's own head is not on the wire, which starts here.")
	}
	for _, given := range d.Given {
		main.Notes = append(main.Notes, "The encoder refuses a value unless "+given.Holds+" ("+given.Name+").")
	}
	if d.Fault != "" {
		main.Notes = append(main.Notes, "FAULT. "+d.Fault)
	}
	if d.Element == nil {
		return markup.Group{main}
	}
	element := sketch{cells: d.Element, region: "the elements' region"}
	return markup.Group{main, element.figure("Each of those elements has this head and tail:")}
}

// A sketch is the cells of a node or of an element.
type sketch struct {
	cells      []laws.Cell
	region     string
	headHidden bool
}

// enclosing is the area of the box that stands for all of the region before the head.
const enclosing = "region"

var regionStart = laws.Place{Area: laws.InRegion, Words: "0"}

func (s sketch) figure(caption string) markup.Figure {
	if s.headHidden {
		s.cells = slices.DeleteFunc(slices.Clone(s.cells), func(c laws.Cell) bool { return c.At.Area == laws.InHead })
	}
	boxes := s.boxes()
	return markup.Figure{Caption: caption, InText: inText(boxes), Boxes: boxes, Notes: s.notes()}
}

func (s sketch) boxes() (boxes []markup.Box) {
	boxAt, boxOfCell := map[laws.Place]int{}, make([]int, len(s.cells))
	if slices.ContainsFunc(s.cells, func(c laws.Cell) bool { return c.From != nil && *c.From == regionStart }) {
		boxAt[regionStart] = 0
		boxes = append(boxes, markup.Box{Label: elision, Class: "elided", Area: enclosing})
	}
	for i, c := range s.cells {
		startsTail := c.At.Area == laws.InTail && (i == 0 || s.cells[i-1].At.Area != laws.InTail)
		followsHead := startsTail && !s.headHidden
		if followsHead || c.Stray {
			boxes = append(boxes, markup.Box{Label: elision, Class: "elided"})
		}
		boxAt[c.At], boxOfCell[i] = len(boxes), len(boxes)
		boxes = append(boxes, s.box(c))
	}
	for i, c := range s.cells {
		if c.To != nil {
			if target, isDrawn := boxAt[*c.To]; isDrawn {
				boxes[boxOfCell[i]].Target = &target
			}
		}
	}
	for place, box := range boxAt {
		boxes[box].Origin = s.origin(place)
	}
	return boxes
}

// origin says which offsets count from a place, if any do.
func (s sketch) origin(place laws.Place) string {
	var own, inner bool
	for _, c := range s.cells {
		if c.From != nil && *c.From == place {
			own = own || c.Holds == laws.AnOffset
			inner = inner || c.Holds != laws.AnOffset
		}
	}
	switch {
	case own && inner:
		return "all offsets count from here"
	case own:
		return "the offset counts from here"
	case inner:
		return "inner offsets count from here"
	}
	return ""
}

func (s sketch) box(c laws.Cell) markup.Box {
	b := markup.Box{Label: s.label(c), Size: c.Words, Area: string(c.At.Area), Class: colourOf(c)}
	if s.headHidden {
		b.Area = "wire"
	}
	if c.Words != "1" {
		b.Class += " run"
	}
	if c.Stray {
		b.Class, b.Area = b.Class+" stray", "stray"
	}
	return b
}

func colourOf(c laws.Cell) string {
	switch c.Holds {
	case laws.AnOffset, laws.ANullOffset:
		return model.RoleOffset.String()
	case laws.ANumber:
		return c.Role
	case laws.AHash:
		return model.RoleTag.String()
	case laws.AnAtom, laws.SomeBytes:
		return model.RoleData.String()
	case laws.SomeZeros:
		return model.RolePadding.String()
	}
	return "part"
}

// showsFormula reports whether a number's box has what it stores, and not just its role.
func showsFormula(c laws.Cell) bool {
	const longestLabel = 24
	return c.Stores != formula.Branch && len(c.Stores) <= longestLabel
}

func (s sketch) label(c laws.Cell) string {
	switch c.Holds {
	case laws.ANumber:
		if showsFormula(c) {
			return c.Stores
		}
		return c.Role
	case laws.AHash:
		return "tag"
	case laws.AnAtom:
		return c.Stores
	case laws.SomeBytes:
		return c.Stores + " bytes"
	case laws.AHead:
		if c.From == nil { // a static part is all head
			return c.Part
		}
		return "head of " + c.Part
	case laws.ATail:
		return "tail of " + c.Part
	case laws.AllHeads:
		if !slices.ContainsFunc(s.cells, func(other laws.Cell) bool { return other.Holds == laws.AllTails }) {
			return "n elements"
		}
		return "n heads"
	}
	return string(c.Holds)
}

func (s sketch) notes() (notes []string) {
	for _, c := range s.cells {
		if sentences := s.sentences(c); sentences != nil {
			notes = append(notes, s.label(c)+": "+strings.Join(sentences, " "))
		}
	}
	var origins []laws.Place
	for _, c := range s.cells {
		if c.Part != "" && c.From != nil && !slices.Contains(origins, *c.From) {
			origins = append(origins, *c.From)
		}
	}
	for _, origin := range origins {
		var heads []string
		for _, c := range s.cells {
			if c.Part != "" && c.From != nil && *c.From == origin {
				heads = append(heads, quoted(s.label(c)))
			}
		}
		notes = append(notes, "Any offset in "+strings.Join(heads, " or ")+" counts from "+s.place(origin)+".")
	}
	return notes
}

func quoted(label string) string { return `"` + label + `"` }

func (s sketch) sentences(c laws.Cell) (sentences []string) {
	if meaning := s.meaning(c); meaning != "" {
		sentences = append(sentences, meaning+".")
	}
	if c.Stray {
		sentences = append(sentences, "It is at "+s.distance(c.At)+".")
	}
	if c.Needs != nil {
		sentences = append(sentences, "It needs "+strings.Join(c.Needs, " and ")+".")
	}
	if c.MayWrap {
		sentences = append(sentences, "No side condition shows that it fits in a word.")
	}
	return sentences
}

func (s sketch) meaning(c laws.Cell) string {
	switch {
	case c.Holds == laws.AnOffset && c.From != nil && c.To != nil:
		return "points to " + s.place(*c.To) + ", and counts from " + s.place(*c.From)
	case c.Holds == laws.ANullOffset:
		return "a zero word in place of an offset"
	case c.Holds == laws.ANumber && c.Stores == formula.Branch:
		return "the number of the value's constructor, from 0"
	case c.Holds == laws.ANumber && showsFormula(c):
		return "a " + c.Role + " word"
	case c.Holds == laws.ANumber:
		return "stores " + c.Stores
	case c.Holds == laws.AHash:
		return hashInWords(c)
	case c.Holds == laws.SomeBytes:
		return "padded with zeros to whole words"
	case c.Holds == laws.SomeZeros || c.Holds == laws.AllHeads:
		return c.Words + " words"
	}
	return ""
}

func hashInWords(c laws.Cell) string {
	whose := "the value's constructor"
	if c.Stores != formula.Branch {
		whose = "constructor number " + c.Stores
	}
	hash := "the Keccak-256 of " + whose + " with its payload's signature, as in A(uint256)"
	if c.HashBytes < model.WordBytes {
		return "the number made of the first " + markup.Count(c.HashBytes, "byte") + " of " + hash
	}
	return hash
}

func (s sketch) place(p laws.Place) string {
	if i := slices.IndexFunc(s.cells, func(c laws.Cell) bool { return c.At == p }); i >= 0 {
		return "the start of " + quoted(s.label(s.cells[i]))
	}
	return s.distance(p)
}

func (s sketch) distance(p laws.Place) string {
	area := "its " + string(p.Area)
	if p.Area == laws.InRegion {
		area = s.region
	}
	if p.Words == "0" {
		return "the start of " + area
	}
	return "word " + p.Words + " of " + area + ", counted from 0"
}
