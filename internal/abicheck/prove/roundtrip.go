package prove

import (
	"slices"

	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/model"
)

// This file is the step for T1: encode any value anywhere, and decode what was written.

func roundTripStep(branch int) func(*path) {
	return func(p *path) {
		n := p.layOut()
		w, r := &writer{n: n, v: n.anyContent(branch)}, newReader(n)
		n.content = w.v
		s := p.anySite("", n.frame.Head)
		p.encoded = w.checkEncoding(s, w.rule)
		if !p.dynamic {
			w.checkCursor(p.encoded, w.rule)
		}
		// The encoder's laws do not wait for the decoder, so its elements go first.
		var element *encoding
		if list, found := wholeList(p.encoded.children); found && p.decide(w.v.items.Above(zero)) {
			inner := p.anyElement(w.v.items, list.stride)
			element = w.checkEncoding(inner, inner.encoder(list))
		}
		p.decoded = r.checkDecoding(p.encoded, r.rule)
		got, want := r.built, w.v
		p.require(valueBack, smt.Truth(got.branch == want.branch), got.items.Is(want.items),
			got.bytes.Is(want.bytes), got.atom.Is(want.atom))
		if list, found := wholeList(p.decoded.children); found && element != nil {
			r.checkDecoding(element, element.decoder(list))
		}
	}
}

func wholeList(children []placement) (_ placement, found bool) {
	return pairUp(children, placement{index: allItems})
}

func (s site) encoder(list placement) encodeFunc {
	return func(at, cursor smt.Int) smt.Int { return list.encode(*s.element, at, cursor) }
}

func (s site) decoder(list placement) func(at smt.Int) {
	return func(at smt.Int) { list.decode(*s.element, at) }
}

func (e *encoding) headSpan() span { return span{address: e.base.Plus(e.at), size: e.head} }
func (e *encoding) tailSpan() span {
	return span{address: e.base.Plus(e.cursor), size: e.end.Minus(e.cursor)}
}
func (s span) end() smt.Int { return s.address.Plus(s.size) }

func (w *writer) checkEncoding(s site, encode encodeFunc) *encoding {
	p, e := w.n.path, w.run(placed, s, encode)
	tail := e.tailSpan()
	all, static := []smt.Bool{eachOnce(w.v, s, e.children)}, []smt.Bool{tail.size.Is(zero)}
	for _, c := range e.children {
		afterHead := c.tailAt.AtLeast(c.base.Plus(c.at).Plus(c.head))
		inOwnTail := smt.All(tail.address.AtMost(c.tailAt), c.tailAt.Plus(c.tail).AtMost(tail.end()))
		all = append(all, c.exists.Implies(smt.All(
			c.base.AtLeast(zero), c.at.AtLeast(zero), c.head.AtLeast(zero), afterHead, c.dynamic.Implies(inOwnTail))))
		static = append(static, c.dynamic.Not())
	}
	p.require(placed, all...)
	p.require(tiled, tail.size.AtLeast(zero), e.tiles(p.natural(s.prefix+"point", longestWire)))
	if !p.dynamic {
		p.require(staysStatic, static...)
	}
	w.checkWrites(e)
	return e
}

// tiles says that any point is written once if it is in the head or the tail, and otherwise never.
func (e *encoding) tiles(point smt.Int) smt.Bool {
	written := zero
	for _, piece := range slices.Concat(e.writes, joined(e.children)) {
		written = written.Plus(piece.has(point).Count())
	}
	return written.Is(smt.Any(e.headSpan().has(point), e.tailSpan().has(point)).Count())
}

// joined returns the children's heads and tails, with those that plainly lie end to end as one span.
// Sixteen members would otherwise give the solver thirty-two.
func joined(children []placement) (spans []span) {
	for i, c := range children {
		head, tail := span{address: c.base.Plus(c.at), size: c.head}, span{address: c.tailAt, size: c.tail}
		if i > 0 && children[i-1].leadsTo(c) {
			last := spans[len(spans)-2:]
			last[0].size, last[1].size = last[0].size.Plus(head.size), last[1].size.Plus(tail.size)
		} else {
			spans = append(spans, head, tail)
		}
	}
	return spans
}

func (c placement) leadsTo(next placement) bool {
	return next.base.Same(c.base) && next.at.Same(c.at.Plus(c.head)) && next.cursor.Same(c.cursor.Plus(c.tail))
}

func (w *writer) checkWrites(e *encoding) {
	p, tail := w.n.path, e.tailSpan()
	p.require(labelled, smt.Truth(!slices.ContainsFunc(e.writes, func(s span) bool {
		return s.role == model.RoleOffset
	})))
	for _, s := range e.writes {
		if s.sort == number || s.sort == offset {
			w.requireFit(noWrap, e, s.number, 1)
		}
		if s.sort == offset {
			target := s.base.Plus(s.number)
			p.require(offsetsInTail, smt.Any(target.Is(tail.address), tail.has(target)))
			w.requireFit(noByteWrap, e, s.number, model.WordBytes)
		}
	}
}

// smallestCapacity lets a small constant be stored with no side condition. The proof is for every
// capacity from there up, so it covers 2^256, and also the 2^40 at which the Go reader stops counting.
const smallestCapacity = 1 << 32

// requireFit claims that x, times the scale, is stored as it is.
func (w *writer) requireFit(o obligation, e *encoding, x smt.Int, scale int) {
	p, stored := w.n.path, x.Times(smt.Num(scale))
	capacity := p.natural("capacity", largestNumber)
	p.scope.Assume(capacity.AtLeast(smt.Num(smallestCapacity)))
	c := claim{obligation: o, goal: stored.In(zero, capacity)}
	if p.Kind == model.Array || p.isByteString() {
		c.mayUse = append(c.mayUse, sideCondition{model.ArrayLength, w.v.items.Plus(w.v.bytes).Below(capacity)})
	}
	if _, isConstant := x.Constant(); p.dynamic && !isConstant {
		c.mayUse = append(c.mayUse,
			sideCondition{model.WireLength, e.tailSpan().end().Times(smt.Num(scale)).Below(capacity)})
	}
	p.claims = append(p.claims, c)
}

// checkCursor runs a static node's encoder again with any other cursor, and compares.
func (w *writer) checkCursor(first *encoding, encode encodeFunc) {
	p, moved := w.n.path, first.site
	moved.cursor = p.natural(moved.prefix+"other_cursor", longestWire)
	p.scope.Assume(moved.cursor.AtLeast(moved.at.Plus(moved.head)))
	second := w.run(placed, moved, encode)
	sameCalls := len(first.writes) == len(second.writes) && len(first.children) == len(second.children)
	if !sameCalls {
		p.require(ignoresCursor, smt.Truth(false))
		return
	}
	var same []smt.Bool
	for i, a := range first.writes {
		b := second.writes[i]
		alike := smt.All(smt.Truth(a.sort == b.sort), a.address.Is(b.address), a.number.Is(b.number), a.word.Is(b.word))
		same = append(same, a.size.Is(b.size), a.size.Above(zero).Implies(alike))
	}
	for i, a := range first.children {
		same = append(same, smt.Truth(a.index == second.children[i].index), a.sameHead(second.children[i]))
	}
	p.require(ignoresCursor, same...)
	list, found := wholeList(first.children)
	if other, both := wholeList(second.children); found && both && p.decide(w.v.items.Above(zero)) {
		inner := p.anyElement(w.v.items, list.stride)
		w.checkCursor(w.run(placed, inner, inner.encoder(list)), inner.encoder(other))
	}
}

// checkDecoding decodes what an encoder wrote. A strict decoder keeps the address of the next block:
//
//	a dynamic node finds it at its cursor, and leaves it at the end of its tail;
//	a static node finds it anywhere past its head, and leaves it as it is.
//
// In both cases the wire reaches that far.
func (r *reader) checkDecoding(e *encoding, decode func(at smt.Int)) *decoding {
	p, d := r.n.path, &decoding{site: e.site, on: &written{r.n, e}, start: e.tailSpan().address}
	if !p.dynamic {
		d.start = e.headSpan().end().Plus(p.natural(e.prefix+"claimed", longestWire))
	}
	last := d.start.Plus(e.tailSpan().size)
	p.scope.Assume(d.wire.AtLeast(last))
	r.run(valueBack, d, decode)
	p.require(valueBack, eachOnce(r.built, d.site, d.children))
	p.require(noLeniency, d.end.Is(last))
	return d
}

// written is the wire that an encoder wrote. The decoder runs under any policy, and must need none of it.
type written struct {
	*node
	*encoding
}

func (w *written) missingItems() obligation         { return valueBack }
func (w *written) strictly(condition smt.Bool)      { w.require(noLeniency, condition) }
func (w *written) allows(l model.Leniency) smt.Bool { return w.flag("allows_" + l.String()) }

func (w *written) read(address smt.Int, as sort) span {
	for _, s := range w.writes {
		readable := s.sort == as || s.sort == zeros && (as == number || as == data)
		if readable && w.decide(s.has(address)) {
			w.require(readsOwn, s.has(address))
			return s
		}
	}
	w.fail(readsOwn)
	return span{}
}

func (w *written) isTag(word span, constructor int) smt.Bool {
	if constant(word.number) == constructor {
		return smt.Truth(true)
	}
	if w.symbols["tags_collide"] == nil {
		distinct := w.flag("tags_collide").Not()
		w.claims = append(w.claims, claim{valueBack, distinct, []sideCondition{{model.DistinctTags, distinct}}})
	}
	return smt.Truth(false)
}

func (w *written) readZeros(read span) {
	point := w.natural(w.prefix+"point", longestWire)
	var isZero []smt.Bool
	for _, s := range w.writes {
		if s.sort == zeros || s.sort == number || s.sort == data {
			isZero = append(isZero, smt.All(s.has(point), s.number.Is(zero), s.word.Is(smt.Word{})))
		}
	}
	w.strictly(smt.All(smt.Any(read.size.Is(zero), read.address.AtLeast(zero)),
		read.has(point).Implies(smt.Any(isZero...))))
}

func (w *written) readBlob(read span) {
	var matches []smt.Bool
	for _, s := range w.writes {
		matches = append(matches,
			smt.All(smt.Truth(s.sort == blob), s.address.Is(read.address), s.number.Is(read.number)))
	}
	w.require(readsOwn, smt.Any(matches...))
}

func (w *written) visit(c placement) {
	encoded, found := pairUp(w.children, c)
	_, listed := wholeList(w.children)
	if !found && (listed || c.index == allItems) {
		panic(loopsOverItems)
	}
	if !found {
		w.fail(valueBack)
	}
	w.require(valueBack, encoded.sameHead(c))
	w.strictly(c.dynamic.Implies(c.tailAt.Is(encoded.tailAt)))
	w.strictly(c.exists.Implies(c.tailAt.AtLeast(c.base.Plus(c.at).Plus(c.head))))
}

// listLemma is the induction on a list's length. If i elements fill their heads and tails
// from the start, then the next is placed as the hypothesis asks, and i+1 fill theirs.
func listLemma(p *path) {
	free := func(name string) smt.Int { return p.natural(name, longestWire) }
	n := free("length")
	i := free("i")
	stride := free("stride")
	tails := free("tails")
	tail := free("tail")
	point := free("point")
	s := p.anySite("", n.Times(stride))
	p.dynamic = p.decide(p.flag("dynamic"))
	filled := func(i, tails smt.Int) smt.Int {
		return point.In(s.at, i.Times(stride)).Count().Plus(point.In(s.cursor, tails).Count())
	}
	at, cursor := s.at.Plus(i.Times(stride)), s.cursor.Plus(tails)
	next := point.In(at, stride).Count().Plus(point.In(cursor, tail).Count())
	p.require(tiled, filled(zero, zero).Is(zero))
	p.require(tiled, filled(i, tails).Plus(next).Is(filled(i.Plus(one), tails.Plus(tail))))
	p.require(placed, i.Below(n).Implies(smt.All(at.AtLeast(zero), cursor.AtLeast(at.Plus(stride)))))
}
