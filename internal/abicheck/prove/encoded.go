package prove

import (
	"fmt"
	"slices"

	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/model"
)

// This file has the goals on what an encoder wrote.

func (e *encoding) headSpan() span { return span{address: e.base.Plus(e.at), size: e.head} }
func (e *encoding) tailSpan() span {
	return span{address: e.base.Plus(e.cursor), size: e.end.Minus(e.cursor)}
}
func (s span) end() smt.Int { return s.address.Plus(s.size) }

func (c placement) headSpan() span { return span{address: c.headAt(), size: c.head} }
func (c placement) tailSpan() span { return span{address: c.tailAt, size: c.tail} }

func (c placement) has(address smt.Int) smt.Bool {
	return smt.Any(c.headSpan().has(address), c.tailSpan().has(address))
}

func (w *writer) checkEncoding(s site, encode encodeFunc) *encoding {
	p := w.n.path
	e := w.run(claim.Children, s, encode)
	tail, returned := e.tailSpan(), encoderAt(e.returned)
	w.checkChildren(e)
	p.require(claim.Tiling,
		returned.otherwise(tail.size.AtLeast(zero),
			"The encoder returns %d as the end of its tail, which is before the cursor %d that it was given.",
			e.end, e.cursor),
		e.tiles(p.natural(s.prefix+"point", longestWire)))
	if !p.dynamic {
		facts := []fact{returned.otherwise(tail.size.Is(zero),
			"The layout is static, but the encoder has a tail of length %d.", tail.size)}
		for _, c := range e.children {
			facts = append(facts, origin{function: layoutFunction}.otherwise(c.dynamic.Not(),
				"The layout is static, though "+c.name()+" is dynamic."))
		}
		p.require(claim.Static, facts...)
	}
	w.checkWrites(e)
	return e
}

func (w *writer) checkChildren(e *encoding) {
	tail := e.tailSpan()
	facts := []fact{encoderAt(e.returned).otherwise(eachOnce(w.v, e.site, e.children),
		"The encoder does not encode each of the value's items exactly once.")}
	var reach []fact
	for _, c := range e.children {
		at := encoderAt(c.from)
		inOwnTail := smt.All(tail.address.AtMost(c.tailAt), c.tailSpan().end().AtMost(tail.end()))
		facts = append(facts, c.isInRegion(at),
			at.otherwise(c.tailAt.AtLeast(c.headEnd()),
				"The encoder starts the tail of "+c.name()+" at word %d, before that head ends at word %d.",
				c.tailAt, c.headEnd()).where(c.exists),
			at.otherwise(inOwnTail, "The encoder puts the tail of "+c.name()+" from word %d up to word %d, "+
				"but its own tail runs from word %d up to the cursor that it returns, word %d.",
				c.tailAt, c.tailSpan().end(), tail.address, tail.end()).where(smt.All(c.exists, c.dynamic)))
		reach = append(reach, c.withinReach(tail.end()))
	}
	w.n.require(claim.Children, facts...)
	w.n.require(claim.Range, reach...)
}

// timesWritten counts the writes at an address, the node's own and its children's.
func (e *encoding) timesWritten(address smt.Int) (times smt.Int) {
	for _, piece := range slices.Concat(e.writes, joined(e.children)) {
		times = times.Plus(piece.has(address).Count())
	}
	return times
}

// owns says that an address is in the node's head or tail.
func (e *encoding) owns(address smt.Int) smt.Bool {
	return smt.Any(e.headSpan().has(address), e.tailSpan().has(address))
}

// tiles says that any point is written once if it is in the head or the tail, and otherwise never.
func (e *encoding) tiles(point smt.Int) fact {
	isOwn := e.owns(point)
	return fact{e.timesWritten(point).Is(isOwn.Count()), func(x *example) finding {
		what, origins := e.writersOf(x, point)
		own := fmt.Sprintf("The node's head is %s, and its tail is %s.", x.extent(e.headSpan()), x.extent(e.tailSpan()))
		switch word := x.value(point); {
		case len(what) == 0:
			return finding{[]origin{encoderAt(e.returned)},
				fmt.Sprintf("The encoder never writes word %d. %s", word, own)}
		case !x.holds(isOwn):
			return finding{origins, fmt.Sprintf("The encoder writes %s to word %d, which is not its own. %s",
				what[0], word, own)}
		default:
			return finding{origins, fmt.Sprintf("The encoder writes both %s and %s to word %d.",
				what[0], what[1], word)}
		}
	}}
}

// writersOf says what was written at an address in an example, and by which lines.
func (e *encoding) writersOf(x *example, address smt.Int) (what []string, origins []origin) {
	note := func(s span, name, line string) {
		if x.holds(s.has(address)) {
			what = append(what, name)
			origins = append(origins, encoderAt(line))
		}
	}
	for _, s := range e.writes {
		note(s, s.String(), s.from)
	}
	for _, c := range e.children {
		note(c.headSpan(), "the head of "+c.name(), c.from)
		note(c.tailSpan(), "the tail of "+c.name(), c.from)
	}
	return what, origins
}

// joined returns the children's heads and tails, with those that plainly lie end to end as one span.
// Sixteen members would otherwise give the solver thirty-two.
func joined(children []placement) (spans []span) {
	for i, c := range children {
		if i > 0 && children[i-1].leadsTo(c) {
			last := spans[len(spans)-2:]
			last[0].size, last[1].size = last[0].size.Plus(c.head), last[1].size.Plus(c.tail)
		} else {
			spans = append(spans, c.headSpan(), c.tailSpan())
		}
	}
	return spans
}

func (c placement) leadsTo(next placement) bool {
	return next.base.Same(c.base) && next.at.Same(c.at.Plus(c.head)) && next.cursor.Same(c.cursor.Plus(c.tail))
}

func (s span) target() smt.Int { return s.base.Plus(s.number) }

func (w *writer) checkWrites(e *encoding) {
	p, tail := w.n.path, e.tailSpan()
	var labels []fact
	for _, s := range e.writes {
		labels = append(labels, encoderAt(s.from).otherwise(smt.Truth(s.role != model.RoleOffset),
			"The encoder gives a plain number the role of an offset, which the byte wire would scale. "+
				"Use w.Offset or w.Null."))
	}
	p.require(claim.Labels, labels...)
	for _, s := range e.writes {
		p.goals = append(p.goals, w.fitGoals(e, s)...)
		if s.sort == offset && !s.null {
			// An empty block may be the last in the tail.
			isInTail := smt.All(tail.address.AtMost(s.target()), s.target().AtMost(tail.end()))
			p.require(claim.Offsets, encoderAt(s.from).otherwise(isInTail,
				"The encoder's offset points to word %d, but its tail runs from word %d up to word %d.",
				s.target(), tail.address, tail.end()))
		}
	}
}

// checkArguments shows that a dynamic argument list loses nothing when its head is left off the wire.
func (w *writer) checkArguments(e *encoding) {
	head, tail := e.headSpan(), e.tailSpan()
	mayHide := []smt.Bool{head.size.Is(zero)}
	for _, s := range e.writes {
		if s.sort == offset && !s.null {
			// The tail is one word from the region's start, and a decoder takes the hidden word for that offset.
			pointsToTail := smt.All(s.base.Is(e.base), s.number.Is(one))
			mayHide = append(mayHide, smt.All(head.size.Is(one), s.address.Is(head.address), pointsToTail))
		}
	}
	w.n.require(claim.Arguments,
		encoderAt(e.returned).otherwise(smt.Any(mayHide...),
			"A dynamic argument list's head is left off the wire, so it must be empty, or be what "+
				"w.Offset(at, cursor) writes before any w.Enter. This head, of length %d, is neither. "+
				"Give r.Arguments a rule that puts the members in the tail.", head.size),
		origin{function: layoutFunction}.otherwise(w.n.frame.Inner.AtMost(tail.size),
			"A decoder wants Inner words of a dynamic argument list, which is %d, but its wire has only %d.",
			w.n.frame.Inner, tail.size))
}

// checkCursor runs a static node's encoder again with any other cursor, and compares.
func (w *writer) checkCursor(first *encoding, encode encodeFunc) {
	p, moved := w.n.path, first.site
	moved.cursor = p.natural(moved.prefix+"other_cursor", longestWire)
	p.scope.Assume(moved.cursor.AtLeast(moved.at.Plus(moved.head)))
	second := w.run(claim.Children, moved, encode)
	unmoved := func(line string, same smt.Bool) fact {
		return encoderAt(line).otherwise(same,
			"The layout is static, but the encoder does one thing with the cursor at %d and another with it at %d.",
			first.cursor, moved.cursor)
	}
	sameCalls := len(first.writes) == len(second.writes) && len(first.children) == len(second.children)
	if !sameCalls {
		p.require(claim.Cursor, unmoved(first.returned, smt.Truth(false)))
		return
	}
	var facts []fact
	for i, a := range first.writes {
		b := second.writes[i]
		alike := smt.All(smt.Truth(a.sort == b.sort), a.address.Is(b.address), a.number.Is(b.number),
			a.word.Equals(b.word))
		facts = append(facts, unmoved(a.from, smt.All(a.size.Is(b.size), a.size.Above(zero).Implies(alike))))
	}
	for i, a := range first.children {
		b := second.children[i]
		facts = append(facts, unmoved(a.from, smt.All(smt.Truth(a.index == b.index), a.sameHead(b))))
	}
	p.require(claim.Cursor, facts...)
	list, found := wholeList(first.children)
	other, foundAgain := wholeList(second.children)
	takesWholeList := found && foundAgain
	if takesWholeList && p.decide(w.v.items.Above(zero)) {
		inner := p.anyElement(w.v.items, list.stride)
		w.checkCursor(w.run(claim.Children, inner, inner.encoder(list)), inner.encoder(other))
	}
}
