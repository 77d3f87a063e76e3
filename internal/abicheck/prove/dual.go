package prove

import (
	"cmp"
	"fmt"

	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/model"
)

// This file is the step for strict_section: decode any words under the strict policy, and encode what comes out.
//
// The hypothesis on a child that is accepted: if the reader's end was past the child's head,
// then its head, and the words that the end moved over, are the encoding of its value with
// the cursor there. The end does not move for a static child, and does not leave the wire.

func dualStep(p *path) {
	n := p.layOut()
	r := newReader(n)
	r.accept(p.anySite("", n.frame.Head), r.rule)
	n.content = r.built
	w := &writer{n: n, v: r.built}
	hasShape := smt.Truth(n.Kind == model.Array)
	if n.Kind != model.Array {
		hasShape = w.v.items.Is(n.arity())
	}
	noStrayBytes := smt.Any(smt.Truth(n.isByteString()), w.v.bytes.Is(zero))
	if !p.decide(smt.All(hasShape, noStrayBytes, n.inRange(w.v.atom))) {
		p.fail(isValue)
	}
	p.encoded = w.encodeAgain(p.decoded, w.rule)
	decoded, found := wholeList(p.decoded.children)
	if encoded, both := wholeList(p.encoded.children); found && both && p.decide(decoded.exists) {
		inner := p.anyElement(w.v.items, decoded.stride)
		w.encodeAgain(r.accept(inner, inner.decoder(decoded)), inner.encoder(encoded))
	}
}

// accept runs the strict decoder, and ends the path if it refuses.
func (r *reader) accept(s site, decode func(at smt.Int)) *decoding {
	p, d := r.n.path, &decoding{site: s, start: s.base.Plus(s.cursor)}
	if !p.dynamic { // then the encoder's cursor has nothing to do with the reader's end
		d.start = s.base.Plus(s.at).Plus(s.head).Plus(p.natural(s.prefix+"claimed", longestWire))
	}
	d.on = &anyWords{r.n, d}
	p.decoded = cmp.Or(p.decoded, d)
	p.scope.Assume(d.start.AtMost(d.wire))
	r.run(isValue, d, decode)
	p.require(isValue, eachOnce(r.built, s, d.children))
	p.require(sameEnd, d.end.AtMost(d.wire))
	return d
}

func (w *writer) encodeAgain(d *decoding, encode encodeFunc) *encoding {
	p, e := w.n.path, w.run(isValue, d.site, encode)
	p.require(sameEnd, d.end.Minus(d.start).Is(e.tailSpan().size))
	_, listed := wholeList(e.children)
	for _, c := range d.children {
		encoded, found := pairUp(e.children, c)
		if !found && (listed || c.index == allItems) {
			panic(loopsOverItems)
		}
		p.require(readInPlace, smt.Truth(found), encoded.sameHead(c), c.dynamic.Implies(c.tailAt.Is(encoded.tailAt)))
	}
	point := p.natural(d.prefix+"point", longestWire)
	for _, write := range e.writes {
		var checked []smt.Bool
		for _, read := range d.reads {
			checked = append(checked, smt.All(read.has(point), w.n.agree(read, write)))
		}
		p.require(sameWords, write.has(point).Implies(smt.Any(checked...)))
	}
	return e
}

// agree says that where a read and a write overlap, the wire has what was written.
func (n *node) agree(read, write span) smt.Bool {
	isPlain := func(s span) bool { return s.sort == number || s.sort == data || s.sort == zeros }
	isZero := func(s span) smt.Bool { return smt.All(s.number.Is(zero), s.word.Is(smt.Word{})) }
	switch {
	case read.sort != write.sort:
		return smt.All(smt.Truth(isPlain(read) && isPlain(write)), isZero(read), isZero(write))
	case read.sort == tag:
		return read.number.Is(n.tagOf(constant(write.number)))
	case read.sort == blob:
		return smt.All(read.address.Is(write.address), read.number.Is(write.number))
	}
	return smt.All(read.number.Is(write.number), read.word.Is(write.word))
}

func (n *node) tagOf(constructor int) smt.Int {
	return n.natural("tag_"+constructorName(constructor), largestNumber)
}

// anyWords is a wire with a fresh symbol for each word that is read.
type anyWords struct {
	*node
	*decoding
}

func (a *anyWords) missingItems() obligation       { return isValue }
func (a *anyWords) allows(model.Leniency) smt.Bool { return smt.Truth(false) }

// Reads of padding and of bytes are in the decoding's list, which is all that the step needs.
func (a *anyWords) readZeros(span) {}
func (a *anyWords) readBlob(span)  {}

func (a *anyWords) strictly(condition smt.Bool) {
	if !a.decide(condition) {
		panic(refused)
	}
}

// read keeps no tie between two reads of one word as different sorts, which only adds wires.
func (a *anyWords) read(address smt.Int, as sort) span {
	for _, earlier := range a.reads {
		if earlier.sort == as && (earlier.address.Same(address) || a.decide(earlier.address.Is(address))) {
			return earlier
		}
	}
	name := fmt.Sprintf("%sread%d", a.prefix, len(a.reads))
	if as == data {
		return span{word: a.word(name)}
	}
	return span{number: a.natural(name, largestNumber)}
}

func (a *anyWords) isTag(word span, constructor int) smt.Bool {
	return word.number.Is(a.tagOf(constructor))
}

func (a *anyWords) visit(c placement) {
	a.require(readInPlace, c.exists.Implies(smt.All(c.base.AtLeast(zero), c.at.AtLeast(zero), c.head.AtLeast(zero),
		c.tailAt.AtLeast(c.base.Plus(c.at).Plus(c.head)))))
	// This is a fork and no assumption, so that the claim above is checked on both sides of it.
	a.strictly(c.tailAt.AtMost(a.wire).Implies(c.tailAt.Plus(c.tail).AtMost(a.wire)))
}
