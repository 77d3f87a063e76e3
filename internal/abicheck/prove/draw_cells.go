package prove

import (
	"cmp"
	"slices"
	"strconv"

	"example.com/abicheck/internal/abicheck/formula"
	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/laws"
	"example.com/abicheck/model"
)

// This file draws one path of an encoder.

// A sheet is one run of an encoder while it is drawn.
type sheet struct {
	*writer
	*formula.Printer
	run    *encoding
	blocks []block
}

// A block is a cell with its terms. Only an offset has a target, and only it and a dynamic head have a base.
type block struct {
	laws.Cell
	address, size smt.Int
	base, target  *smt.Int
}

func drawEncoder(p *path, branch int) (d laws.Drawing) {
	n := p.layOut()
	w := &writer{n: n, v: n.anyContent(branch)}
	d.HeadHidden = p.row.Arguments && p.dynamic
	e := w.run(0, p.anySite("", n.frame.Head), w.rule)
	d.Cells = w.drawRun(e, &d)
	list, isList := wholeList(e.children)
	if !isList || p.proves(list.exists.Not()) {
		return d
	}
	inner := p.anyElement(w.v.items, list.stride)
	element := w.run(0, inner, inner.encoder(list))
	cells := w.drawRun(element, &d)
	if !isPlainElement(cells) {
		d.Element = cells
		for i := range d.Cells {
			if d.Cells[i].Holds == laws.AllHeads && !slices.ContainsFunc(cells, countsFromRegion) {
				d.Cells[i].From = nil
			}
		}
	}
	return d
}

func countsFromRegion(c laws.Cell) bool { return c.From != nil && c.From.Area == laws.InRegion }

// isPlainElement reports whether an element is just its own head and tail, as Children puts them.
func isPlainElement(cells []laws.Cell) bool {
	for _, c := range cells {
		isHead := c.Holds == laws.AHead && c.At.Area == laws.InHead && (c.From == nil || *c.From == regionStart)
		isTail := c.Holds == laws.ATail && c.At.Area == laws.InTail
		if c.Stray || !isHead && !isTail {
			return false
		}
	}
	return true
}

var regionStart = laws.Place{Area: laws.InRegion, Words: "0"}

// drawRun returns the cells of a run, and adds its side conditions and its fault to the drawing.
func (w *writer) drawRun(e *encoding, d *laws.Drawing) (cells []laws.Cell) {
	s := &sheet{writer: w, Printer: w.n.printer(w.v.branch), run: e}
	var loose []block
	for _, write := range e.writes {
		loose = append(loose, s.written(write))
	}
	for _, child := range e.children {
		loose = append(loose, s.placed(child)...)
	}
	loose = slices.DeleteFunc(loose, func(b block) bool { return s.equal(b.size, zero) })
	loose, isHeadFull := s.chain(laws.InHead, e.headSpan(), loose)
	loose, isTailFull := s.chain(laws.InTail, e.tailSpan(), loose)
	if !isHeadFull || !isTailFull || len(loose) > 0 {
		d.Fault = "These words were not shown to lie end to end in a head of " + s.Term(e.head) +
			" and a tail of " + s.Term(e.tailSpan().size) + " words."
	}
	for _, b := range loose {
		b.At, b.Stray = s.measure(b.address), true
		s.blocks = append(s.blocks, b)
	}
	for _, b := range s.blocks {
		b.Words, b.From, b.To = s.Term(b.size), s.locate(b.base), s.locate(b.target)
		cells = append(cells, b.Cell)
	}
	for _, r := range e.required {
		if holds, isConstant := r.holds.Constant(); !holds || !isConstant {
			d.Given = appendNew(d.Given, laws.Requirement{Name: r.name, Holds: s.Term(r.holds)})
		}
	}
	return cells
}

func (s *sheet) equal(a, b smt.Int) bool { return a.Same(b) || s.n.proves(a.Is(b)) }

// chain takes blocks that lie end to end from the start of an area. It returns the rest.
func (s *sheet) chain(name laws.Area, area span, loose []block) (rest []block, isFull bool) {
	next, filled := area.address, zero
	for {
		// An argument list's empty head starts where its tail does.
		if name == laws.InHead && s.equal(filled, area.size) {
			return loose, true
		}
		i := slices.IndexFunc(loose, func(b block) bool { return s.equal(b.address, next) })
		if i < 0 {
			return loose, s.equal(filled, area.size)
		}
		b := loose[i]
		b.At = laws.Place{Area: name, Words: s.Term(filled)}
		s.blocks = append(s.blocks, b)
		loose = slices.Delete(loose, i, i+1)
		next, filled = next.Plus(b.size), filled.Plus(b.size)
	}
}

// locate names an address by the block that starts there, if one does.
func (s *sheet) locate(address *smt.Int) *laws.Place {
	if address == nil {
		return nil
	}
	// An argument list's region starts at its head, which may be hidden or empty.
	if !s.n.row.Arguments && s.equal(*address, s.run.base) {
		return new(regionStart)
	}
	for _, b := range s.blocks {
		if s.equal(*address, b.address) {
			return &b.At
		}
	}
	return new(s.measure(*address))
}

// measure counts to an address from the area that gives the shortest formula.
func (s *sheet) measure(address smt.Int) laws.Place {
	return slices.MinFunc([]laws.Place{
		{Area: laws.InTail, Words: s.Term(address.Minus(s.run.tailSpan().address))},
		{Area: laws.InHead, Words: s.Term(address.Minus(s.run.headSpan().address))},
		{Area: laws.InRegion, Words: s.Term(address.Minus(s.run.base))},
	}, func(a, b laws.Place) int { return len(a.Words) - len(b.Words) })
}

func (s *sheet) written(write span) block {
	b := block{address: write.address, size: write.size}
	var stored smt.Term = write.number
	switch write.sort {
	case offset:
		b.Holds = laws.ANullOffset
		if !write.null {
			b.Holds, b.base, b.target = laws.AnOffset, &write.base, new(write.base.Plus(write.number))
		}
	case number:
		b.Holds, b.Role, b.Stores = laws.ANumber, write.role.String(), s.Term(write.number)
		if write.role == model.RoleTag {
			b.Stores = s.tagNumber(write.number)
		}
	case tag:
		b.Holds, b.Stores = laws.AHash, s.tagNumber(write.number)
		b.HashBytes = cmp.Or(s.n.rules.TagBytes(), model.WordBytes)
	case data:
		b.Holds, b.Stores, stored = laws.AnAtom, s.Term(write.word), write.word
	case zeros:
		b.Holds = laws.SomeZeros
	case blob:
		b.Holds, b.Stores, stored = laws.SomeBytes, s.Term(write.number), zero
	}
	needs, fits := s.needsOf(s.run, write)
	if write.sort == tag && s.n.branches() > 1 {
		needs = append(needs, model.DistinctTags.String())
	}
	b.Needs = appendNew(needs, s.bounding(stored)...)
	b.MayWrap = !fits
	return b
}

// tagNumber gives every branch the same formula, where the tag is the branch's number.
func (s *sheet) tagNumber(x smt.Int) string {
	n, isConstant := x.Constant()
	switch {
	case !isConstant:
		return s.Term(x)
	case n == s.v.branch && s.n.branches() > 1:
		return formula.Branch
	}
	return strconv.Itoa(n)
}

// bounding names the rules' own side conditions that speak of what is stored.
func (s *sheet) bounding(stored smt.Term) (names []string) {
	symbols := smt.Inspect(stored).Symbols()
	for _, r := range s.run.required {
		for symbol := range smt.Inspect(r.holds).Symbols() {
			if symbols[symbol] {
				names = appendNew(names, r.name)
			}
		}
	}
	return names
}

func (s *sheet) placed(c placement) []block {
	head := block{Cell: laws.Cell{Holds: laws.AllHeads, Part: "a"}, address: c.headAt(), size: c.head}
	tail := block{Cell: laws.Cell{Holds: laws.AllTails, Part: "a"}, address: c.tailAt, size: c.tail}
	if c.index != allItems {
		name := s.n.itemName(c.index, s.run.element != nil)
		head.Cell, tail.Cell = laws.Cell{Holds: laws.AHead, Part: name}, laws.Cell{Holds: laws.ATail, Part: name}
	}
	if !s.n.proves(c.dynamic.Not()) {
		head.base = &c.base
	}
	return []block{head, tail}
}
