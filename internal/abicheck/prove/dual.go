package prove

import (
	"cmp"
	"fmt"

	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/model"
)

// This file is the step for strict_section: decode any words under the strict policy, and encode what comes out.
//
// The hypothesis on a child that is accepted: if the reader's end was past the child's head and within
// the wire, then its head, and the words that the end moved over, are the encoding of its value with
// the cursor there. The end does not move for a static child, and does not leave the wire.

func dualStep(p *path) {
	n := p.layOut()
	r := newReader(n)
	r.accept(p.anySite("", n.frame.Head), r.rule)
	n.content = r.built
	w := &writer{n: n, v: r.built}
	hasShape := smt.Any(smt.Truth(n.Kind.HasLength()), w.v.items.Is(n.arity()))
	noStrayBytes := smt.Any(smt.Truth(n.isByteString()), w.v.bytes.Is(zero))
	at := decoderAt(cmp.Or(r.builtAt, r.returned))
	if !p.decide(smt.All(hasShape, noStrayBytes)) {
		p.fail(claim.IsValue, at.says("The decoder does not give the value its items, or gives it bytes that it "+
			"cannot have. It must call the one of Choose, Members, Elements and Blob that suits the type."))
	}
	if !p.decide(n.inRange(w.v.atom)) {
		p.fail(claim.IsValue, func(e *example) finding {
			return finding{[]origin{at}, fmt.Sprintf("The strict decoder gives %#x, which is no value of the type. "+
				"It must call r.Lenient on such a word.", e.value(w.v.atom))}
		})
	}
	p.encoded = w.encodeAgain(p.decoded, w.rule)
	decoded, isDecodedWhole := wholeList(p.decoded.children)
	encoded, isEncodedWhole := wholeList(p.encoded.children)
	takesWholeList := isDecodedWhole && isEncodedWhole
	if takesWholeList && p.decide(decoded.exists) {
		inner := p.anyElement(w.v.items, decoded.stride)
		element := r.accept(inner, inner.decoder(decoded))
		w.encodeAgain(element, inner.encoder(encoded))
	}
}

// accept runs the strict decoder, and ends the path if it refuses.
func (r *reader) accept(s site, decode func(at smt.Int)) *decoding {
	p := r.n.path
	d := &decoding{site: s, start: s.base.Plus(s.cursor)}
	if !p.dynamic { // then the encoder's cursor has nothing to do with the reader's end
		d.start = s.base.Plus(s.at).Plus(s.head).Plus(p.natural(s.prefix+"claimed", longestWire))
	}
	d.on = &anyWords{r.n, d}
	p.decoded = cmp.Or(p.decoded, d)
	p.scope.Assume(d.start.AtMost(d.wire))
	r.run(claim.IsValue, d, decode)
	p.require(claim.IsValue, r.takesEachOnce())
	p.require(claim.SameEnd, decoderAt(d.returned).otherwise(d.end.AtMost(d.wire),
		"The strict decoder goes on to word %d of a wire that ends at word %d. Use r.Claim, which looks at that end.",
		d.end, d.wire))
	return d
}

func (w *writer) encodeAgain(d *decoding, encode encodeFunc) *encoding {
	p := w.n.path
	e := w.run(claim.IsValue, d.site, encode)
	passed := d.end.Minus(d.start)
	p.require(claim.SameEnd, decoderAt(d.returned).otherwise(passed.Is(e.tailSpan().size),
		"The strict decoder accepts a tail of length %d for a value whose encoding has one of length %d.",
		passed, e.tailSpan().size).or(encoderAt(e.returned)))
	for _, c := range d.children {
		encoded, found := e.placeOf(c)
		p.require(claim.InPlace,
			decoderAt(c.from).otherwise(smt.Truth(found),
				"The decoder takes "+c.name()+", which the encoder does not write."),
			c.isWhereEncoded(encoded), c.expectsTail(encoded))
	}
	point := p.natural(d.prefix+"point", longestWire)
	for _, write := range e.writes {
		var checked []smt.Bool
		for _, read := range d.reads {
			checked = append(checked, smt.All(read.has(point), w.n.agree(read, write)))
		}
		p.require(claim.SameWords, fact{smt.Any(checked...), d.unchecked(point, write)}.where(write.has(point)))
	}
	return e
}

// unchecked explains a word that the strict decoder accepts though the encoder writes another.
func (d *decoding) unchecked(point smt.Int, write span) func(*example) finding {
	return func(e *example) finding {
		for _, read := range d.reads {
			if !e.holds(read.has(point)) {
				continue
			}
			says := fmt.Sprintf("The strict decoder accepts %s in word %d, "+
				"but the encoding of its result has %s there.",
				e.content(read), e.value(point), e.content(write))
			return finding{[]origin{decoderAt(read.from), encoderAt(write.from)},
				says + " It must call r.Lenient on every word that the encoder would not write."}
		}
		return finding{[]origin{decoderAt(d.returned), encoderAt(write.from)},
			fmt.Sprintf("The strict decoder never looks at word %d, where the encoder writes %s, "+
				"so one value has many wires.", e.value(point), write.sort)}
	}
}

// agree says that where a read and a write overlap, the wire has what was written.
func (n *node) agree(read, write span) smt.Bool {
	// Zero is the one word that reads alike as every sort but a tag or bytes, at either scale.
	mayBeZero := func(s span) bool { return s.sort != tag && s.sort != blob }
	isZero := func(s span) smt.Bool { return smt.All(s.number.Is(zero), s.word.Is(smt.Word{})) }
	switch {
	case read.sort != write.sort:
		return smt.All(smt.Truth(mayBeZero(read) && mayBeZero(write)), isZero(read), isZero(write))
	case read.sort == tag:
		return read.number.Is(n.tagOf(constant(write.number)))
	case read.sort == blob:
		return smt.All(read.address.Is(write.address), read.number.Is(write.number))
	}
	return smt.All(read.number.Is(write.number), read.word.Equals(write.word))
}

func (n *node) tagOf(constructor int) smt.Int {
	return n.natural("tag_"+n.Names[constructor], largestNumber)
}

// anyWords is a wire with a fresh symbol for each word that is read.
type anyWords struct {
	*node
	*decoding
}

func (a *anyWords) missingItems() claim.Obligations { return claim.IsValue }
func (a *anyWords) allows(model.Leniency) smt.Bool  { return smt.Truth(false) }

// Reads of padding and of bytes are in the decoding's list, which is all that the step needs.
func (a *anyWords) readZeros(span) {}
func (a *anyWords) readBlob(span)  {}

func (a *anyWords) strictly(f fact) {
	if !a.decide(f.holds) {
		panic(refused)
	}
}

// read keeps no tie between two reads of one word as different sorts, which only adds wires.
func (a *anyWords) read(address smt.Int, as sort) span {
	for _, earlier := range a.reads {
		if earlier.sort != as {
			continue
		}
		if earlier.address.Same(address) || a.decide(earlier.address.Is(address)) {
			return earlier
		}
	}
	name := fmt.Sprintf("%sread%d", a.prefix, len(a.reads))
	if as == data {
		return span{word: a.word(name)}
	}
	return span{number: a.unsizedNatural(name, largestNumber)}
}

func (a *anyWords) isTag(word span, constructor int) smt.Bool {
	return word.number.Is(a.tagOf(constructor))
}

// visit applies the hypothesis that a child which is accepted does not move the reader's end out of the wire.
//
// The goal on the child's place is what allows that, so it must be checked on every wire, and not only where the
// child is accepted. A fork does so, at the cost of one more path for each member. An assumption does so too if the
// child's tail is a new symbol: nothing so far depends on it, and a tail of 0 always meets the assumption.
func (a *anyWords) visit(c placement) {
	a.require(claim.InPlace, c.isInRegion(a.here()), c.isClaimed())
	staysInWire := c.tailAt.AtMost(a.wire).Implies(c.tailSpan().end().AtMost(a.wire))
	_, isTakenAgain := pairUp(a.children, c)
	if isTakenAgain || a.noShortcuts {
		a.strictly(fact{holds: staysInWire})
		return
	}
	a.scope.Assume(staysInWire)
}
