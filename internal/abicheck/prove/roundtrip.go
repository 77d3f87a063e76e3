package prove

import (
	"slices"

	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/internal/core/claim"
)

// This file is the step for T1: encode any value anywhere, and decode what was written.
// encoded.go has its goals for the encoder, and written.go those for the decoder.

func roundTripStep(branch int) func(*path) {
	return func(p *path) {
		n := p.layOut()
		w := &writer{n: n, v: n.anyContent(branch)}
		r := newReader(n)
		n.content = w.v
		s := p.anySite("", n.frame.Head)
		p.encoded = w.checkEncoding(s, w.rule)
		p.limits = append(p.limits, p.encoded.tailSpan().end().AtMost(smt.Num(mostWords)))
		if p.row.Arguments && p.dynamic {
			w.checkArguments(p.encoded)
		}
		if !p.dynamic {
			w.checkCursor(p.encoded, w.rule)
		}
		// The encoder's laws do not wait for the decoder, so its elements go first.
		var element *encoding
		if list, found := wholeList(p.encoded.children); found && p.decide(w.v.items.Above(zero)) {
			inner := p.anyElement(w.v.items, list.stride)
			element = w.checkEncoding(inner, inner.encoder(list))
		}
		ofDecoder := len(p.goals)
		p.decoded = r.checkDecoding(p.encoded, r.rule)
		// A wrong length or branch explains the decoder's other failures, so it is told first.
		p.goals = slices.Insert(p.goals, ofDecoder, r.sameValue(w.v))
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
	lemma := func(holds smt.Bool) fact { return origin{}.otherwise(holds, "The lemma on lists is not proved.") }
	at, cursor := s.at.Plus(i.Times(stride)), s.cursor.Plus(tails)
	next := point.In(at, stride).Count().Plus(point.In(cursor, tail).Count())
	p.require(claim.Tiling, lemma(filled(zero, zero).Is(zero)))
	p.require(claim.Tiling, lemma(filled(i, tails).Plus(next).Is(filled(i.Plus(one), tails.Plus(tail)))))
	p.require(claim.Children, lemma(smt.All(at.AtLeast(zero), cursor.AtLeast(at.Plus(stride)))).where(i.Below(n)))
}
