package prove

import (
	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/model"
)

// A sort says how a word may be read.
type sort uint8

const (
	number sort = iota
	offset      // only by following it, so that no rule sees the scale
	tag         // only by comparing it with a constructor's
	data
	zeros // as padding, or as a number or data
	blob
)

func (s sort) String() string {
	return [...]string{"a number", "an offset", "a hashed tag", "an atom", "padding", "a byte string"}[s]
}

// A span is some words that a rule wrote or read.
type span struct {
	sort
	address, size smt.Int
	// number is the number stored, an offset from the region's base, a constructor, or a blob's bytes.
	number smt.Int
	word   smt.Word
	role   model.Role
	base   smt.Int
	// null marks an offset that points nowhere. Its number is 0.
	null bool
	// from is the line that wrote or read it.
	from string
}

func (s span) has(address smt.Int) smt.Bool { return address.In(s.address, s.size) }

func wordsFor(bytes smt.Int) smt.Int {
	return bytes.Plus(smt.Num(model.WordBytes - 1)).Over(model.WordBytes)
}

// An encoding is what one run of an encoding rule did.
type encoding struct {
	site
	// region is the address of the current region.
	region   smt.Int
	writes   []span
	children []placement
	// end is the cursor that the rule returned.
	end smt.Int
	// returned is the line that returned it.
	returned string
	// required has the rule's own side conditions, which hold on this path.
	required []requirement
}

// A requirement is one call of Require.
type requirement struct {
	name, where string
	holds       smt.Bool
}

// A writer is the meaning that a proof gives to [model.Writer].
type writer struct {
	n *node
	v content
	*encoding
}

type encodeFunc func(at, cursor smt.Int) smt.Int

// run runs a rule, or the function that it gave to Each. A panic breaks that obligation.
func (w *writer) run(o claim.Obligations, s site, encode encodeFunc) *encoding {
	e := &encoding{site: s, region: s.base}
	w.encoding = e
	w.n.blame(o, encodeFunction, func() { e.end = encode(s.at, s.cursor) })
	e.returned = w.n.line
	return e
}

func (w *writer) rule(at, cursor smt.Int) smt.Int { return w.n.rule.Encode(w.n.path, w, at, cursor) }

func (w *writer) Frame() interp.Frame          { return w.n.frame }
func (w *writer) Len() smt.Int                 { return w.v.items }
func (w *writer) Branch() int                  { return w.v.branch }
func (w *writer) Branches() int                { return w.n.branches() }
func (w *writer) Part(i smt.Int) interp.Layout { return w.n.partOf(w.v, i) }
func (w *writer) Bits() int                    { return w.n.Bits() }
func (w *writer) Atom() *interp.Cell           { return interp.NewCell(w.v.atom) }
func (w *writer) Bytes() *interp.Bytes         { return &interp.Bytes{Len: w.v.bytes} }
func (w *writer) Enter(at smt.Int)             { w.region = w.n.regionAt(w.region, at) }

func (w *writer) place(c placement, cursor smt.Int) smt.Int {
	c.cursor, c.tailAt = cursor, w.region.Plus(cursor)
	w.children = append(w.children, c)
	return cursor.Plus(c.tail)
}

func (w *writer) Child(i, at, cursor smt.Int) smt.Int {
	return w.place(w.n.child(w.v, w.site, i, w.region, at), cursor)
}

func (w *writer) Children(at, cursor smt.Int) smt.Int {
	if _, isCounted := w.v.items.Constant(); !isCounted {
		element := w.Part(zero)
		return w.placeList(at, element.Head, cursor, element.Dynamic, w.Child)
	}
	for i := range constant(w.v.items) {
		cursor = w.Child(smt.Num(i), at, cursor)
		at = at.Plus(w.Part(smt.Num(i)).Head)
	}
	return cursor
}

func (w *writer) Each(at, stride, cursor smt.Int, item func(i, at, cursor smt.Int) smt.Int) smt.Int {
	if _, isCounted := w.v.items.Constant(); !isCounted {
		return w.placeList(at, stride, cursor, smt.Truth(true), item)
	}
	region := w.region
	for i := range constant(w.v.items) {
		cursor = item(smt.Num(i), at.Plus(smt.Num(i).Times(stride)), cursor)
		w.region = region
	}
	return cursor
}

func (w *writer) placeList(at, stride, cursor smt.Int, tails smt.Bool,
	item func(i, at, cursor smt.Int) smt.Int) smt.Int {
	c := w.n.list(w.v, w.site, w.region, at, stride, tails)
	c.encode = item
	return w.place(c, cursor)
}

func (w *writer) write(at, size smt.Int, s span) {
	s.address, s.size, s.base, s.from = w.n.position(w.region, at), size, w.region, w.n.line
	w.writes = append(w.writes, s)
}

func (w *writer) Data(at smt.Int, x smt.Word) { w.write(at, one, span{sort: data, word: x}) }
func (w *writer) Offset(at, target smt.Int)   { w.write(at, one, span{sort: offset, number: target}) }
func (w *writer) Pad(at, n smt.Int)           { w.write(at, n.Max(zero), span{sort: zeros}) }

func (w *writer) Null(at smt.Int) { w.write(at, one, span{sort: offset, null: true}) }

func (w *writer) At(where string) { w.n.line = where }

// Require ends the path of a value that the encoder refuses, since no law speaks of one.
func (w *writer) Require(ok smt.Bool, name string) {
	w.n.asked = appendNew(w.n.asked, name)
	if name == w.n.waived {
		return
	}
	if !w.n.decide(ok) {
		w.n.refusals = appendNew(w.n.refusals, refusal{name, w.n.line, w.n.dynamic})
		panic(unfit)
	}
	w.required = append(w.required, requirement{name, w.n.line, ok})
}

func (w *writer) Number(at smt.Int, role model.Role, n smt.Int) {
	w.write(at, one, span{sort: number, number: n, role: role})
}

func (w *writer) Tag(at, i smt.Int) { w.write(at, one, span{sort: tag, number: w.n.constructor(i)}) }

func (w *writer) Blob(at smt.Int, bytes *interp.Bytes) smt.Int {
	words := wordsFor(bytes.Len)
	w.write(at, words, span{sort: blob, number: bytes.Len})
	return at.Plus(words)
}

// constructor returns the number of one that has a tag.
func (n *node) constructor(i smt.Int) smt.Int {
	k := n.pick(i, len(n.parts))
	panicIf(k < 0 || !n.hasTags(), "it asks for a hashed tag that the node does not have")
	n.usedTags = true
	return smt.Num(k)
}
