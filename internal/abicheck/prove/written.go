package prove

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/model"
)

// This file has the goals on a decoder that reads what the encoder wrote.

// checkDecoding decodes what an encoder wrote. The reader's end is the address of the next block:
//
//	a dynamic node finds it at its cursor, and leaves it at the end of its tail;
//	a static node finds it anywhere past its head, and leaves it as it is.
//
// In both cases the wire reaches that far.
func (r *reader) checkDecoding(e *encoding, decode func(at smt.Int)) *decoding {
	p := r.n.path
	d := &decoding{site: e.site, on: &written{r.n, e}, start: e.tailSpan().address}
	if !p.dynamic {
		d.start = e.headSpan().end().Plus(p.natural(e.prefix+"claimed", longestWire))
	}
	last := d.start.Plus(e.tailSpan().size)
	p.scope.Assume(d.wire.AtLeast(last))
	r.run(claim.Value, d, decode)
	p.require(claim.Value, r.takesEachOnce())
	p.require(claim.Strictness, decoderAt(d.returned).otherwise(d.end.Is(last),
		"The decoder ends having claimed up to word %d, but the encoding ends at word %d. "+
			"It must claim just the words that were written.", d.end, last).or(encoderAt(e.returned)))
	return d
}

func (r *reader) takesEachOnce() fact {
	return decoderAt(r.returned).otherwise(eachOnce(r.built, r.site, r.children),
		"The decoder does not take each of the value's items exactly once.")
}

// sameValue is the goal that the top of the value comes back.
func (r *reader) sameValue(want content) goal {
	got := r.built
	comesBack := func(want, got smt.Int, sentence string) fact {
		return fact{got.Is(want), func(e *example) finding {
			isStored := func(s span) bool { return s.sort == number && e.holds(s.number.Is(got)) }
			return finding{r.suspects(isStored), fmt.Sprintf(sentence, e.value(want), e.value(got))}
		}}
	}
	atom := fact{got.atom.Equals(want.atom), func(e *example) finding {
		isStored := func(s span) bool { return s.sort == data && e.holds(s.word.Equals(got.atom)) }
		return finding{r.suspects(isStored),
			fmt.Sprintf("The value %#x comes back as %#x.", e.value(want.atom), e.value(got.atom))}
	}}
	return newGoal(claim.Value,
		comesBack(smt.Num(want.branch), smt.Num(got.branch), "Branch %d comes back as branch %d."),
		comesBack(want.items, got.items, "The number of items is %d, and comes back as %d."),
		comesBack(want.bytes, got.bytes, "The number of bytes is %d, and comes back as %d."),
		atom)
}

// suspects lists the lines that may have made a value come back wrong. A
// decoder that returns just what was stored is less likely at fault than the line that stored it.
func (r *reader) suspects(isWhatCameBack func(span) bool) []origin {
	origins := []origin{decoderAt(cmp.Or(r.builtAt, r.n.decoded.returned))}
	for _, s := range r.n.encoded.writes {
		switch {
		case isWhatCameBack(s):
			origins = slices.Insert(origins, 0, encoderAt(s.from))
		case s.sort == number || s.sort == data || s.sort == tag:
			origins = append(origins, encoderAt(s.from))
		}
	}
	return origins
}

// written is the wire that an encoder wrote. The decoder runs under any policy, and must need none of it.
type written struct {
	*node
	*encoding
}

func (w *written) missingItems() claim.Obligations  { return claim.Value }
func (w *written) strictly(f fact)                  { w.require(claim.Strictness, f) }
func (w *written) allows(l model.Leniency) smt.Bool { return w.flag("allows_" + l.String()) }

func (w *written) read(address smt.Int, as sort) span {
	for _, s := range w.writes {
		readsPaddingAsZero := s.sort == zeros && (as == number || as == data)
		readable := s.sort == as || readsPaddingAsZero
		if readable && w.decide(s.has(address)) {
			w.require(claim.Reads) // the fork has shown it
			return s
		}
	}
	// The function given to Each may have written the word, and only a list of known length shows that.
	if list, found := wholeList(w.children); found && w.decide(list.has(address)) {
		panic(loopsOverItems)
	}
	w.fail(claim.Reads, w.misread(address, as))
	return span{}
}

// misread explains a read of a word that the encoder did not write as that sort.
func (w *written) misread(address smt.Int, as sort) func(*example) finding {
	at := w.here()
	return func(e *example) finding {
		what, origins := w.writersOf(e, address)
		says := fmt.Sprintf("The decoder reads word %d as %s, but the encoder writes ", e.value(address), as)
		if what == nil {
			return finding{[]origin{at}, says + "nothing there."}
		}
		says += what[0] + " there."
		for _, s := range w.writes {
			if e.holds(s.has(address)) {
				says += adviceOn(s.sort, as)
				break
			}
		}
		return finding{append([]origin{at}, origins...), says}
	}
}

func adviceOn(written, read sort) string {
	switch {
	case written == offset || read == offset:
		return " No rule sees an offset as a number, since it may count bytes or words. " +
			"For a word that is an offset or none, write w.Offset or w.Null, and test it with r.IsNull."
	case written == tag || read == tag:
		return " A hashed tag is written with w.Tag, and only tested, with r.IsTag."
	}
	return ""
}

func (w *written) isTag(word span, constructor int) smt.Bool {
	if constant(word.number) == constructor {
		return smt.Truth(true)
	}
	if w.symbols["tags_collide"] == nil {
		distinct := w.flag("tags_collide").Not()
		g := newGoal(claim.Value, w.here().otherwise(distinct,
			"If constructors %d and %d have one tag, the decoder takes the one for the other.",
			smt.Num(constructor), word.number))
		g.mayUse = []sideCondition{{is: model.DistinctTags, holds: func(int) smt.Bool { return distinct }}}
		w.goals = append(w.goals, g)
	}
	return smt.Truth(false)
}

func (w *written) readZeros(read span) {
	point := w.natural(w.prefix+"point", longestWire)
	var isZero []smt.Bool
	for _, s := range w.writes {
		canBeZero := s.null || slices.Contains([]sort{zeros, number, data}, s.sort)
		if canBeZero {
			isZero = append(isZero, smt.All(s.has(point), s.number.Is(zero), s.word.Is(smt.Word{})))
		}
	}
	at := w.here()
	w.require(claim.Strictness,
		at.otherwise(smt.Any(read.size.Is(zero), read.address.AtLeast(zero)),
			"The decoder looks for padding at word %d, before the wire.", read.address),
		at.otherwise(smt.Any(isZero...),
			"The decoder wants word %d to be zero, but the encoder does not pad it.", point).where(read.has(point)))
}

func (w *written) readBlob(read span) {
	var matches []smt.Bool
	for _, s := range w.writes {
		matches = append(matches,
			smt.All(smt.Truth(s.sort == blob), s.address.Is(read.address), s.number.Is(read.number)))
	}
	const reads = "The decoder reads a byte string of length %d from word %d, but the encoder writes "
	found := w.here().otherwise(smt.Any(matches...), reads+"none.", read.number, read.address)
	for _, s := range w.writes {
		if s.sort == blob {
			found = w.here().otherwise(found.holds, reads+"one of length %d from word %d.",
				read.number, read.address, s.number, s.address).or(encoderAt(s.from))
		}
	}
	w.require(claim.Reads, found)
}

func (w *written) visit(c placement) {
	encoded, found := w.placeOf(c)
	if !found {
		w.fail(claim.Value, w.here().says("The decoder takes "+c.name()+", which the encoder does not write."))
	}
	w.require(claim.Value, c.isWhereEncoded(encoded))
	w.require(claim.Strictness, c.isClaimed(), c.expectsTail(encoded))
}
