package induction

import (
	"bytes"
	"slices"

	"example.com/abicheck/model"
)

// This file has the conditions on the encoder.

func (c *Checker) placed() problem {
	var found problem
	c.wire, found = c.encode(&c.traced, 0)
	c.unmet = c.probing.Unmet()
	if found != holds || c.unmet != "" {
		return found
	}
	if c.tailStart() < c.headEnd() {
		return "the node's parent put its tail cursor before the end of its head"
	}
	probes := c.Probes()
	for i := range probes {
		if c.reduced && !c.isStoodFor(&probes[i]) || !c.reduced && !c.layouts.Follows(&probes[i]) {
			return "an item is placed outside every wire in scope"
		}
	}
	c.items = slices.Grow(c.items[:0], len(probes))[:len(probes)]
	for _, p := range c.probing.Placed {
		c.items[p.Item] = p
	}
	return holds
}

// A piece is a run of bytes with one owner.
type piece struct {
	start, end int
	sort       sort
}

// A sort says how a word may be read.
type sort uint8

const (
	number sort = iota
	tag         // only by comparing it with a constructor's
	offset      // only by following it, so that no rule sees the scale
	child       // not at all
)

// tiled sorts the pieces, which must then be these and no more:
//
//	| the head, from at, with no gap | ... | the tail, from the cursor, with no gap |
func (c *Checker) tiled() problem {
	c.pieces = c.pieces[:0]
	for i, item := range c.items {
		c.addPiece(item.Base+item.At*wordBytes, c.itemLayout(i).Head*wordBytes, child)
		c.addPiece(item.Tail, c.probing.Tails[i]*wordBytes, child)
	}
	for i := range c.traced.Trace.Spans {
		write := &c.traced.Trace.Spans[i]
		c.addPiece(write.Start, write.Len, sortOf(write, write.Role == model.RoleOffset))
	}
	rest, headIsFull := fill(c.pieces, c.headStart(), c.headEnd())
	rest, tailIsFull := fill(rest, c.tailStart(), c.tailEnd())
	if !headIsFull || !tailIsFull || len(rest) > 0 {
		return "a word of the head or tail is not written exactly once, or one outside them is written"
	}
	return holds
}

func sortOf(s *model.Span, isOffset bool) sort {
	switch {
	case s.Hashed:
		return tag
	case isOffset:
		return offset
	}
	return number
}

func (c *Checker) addPiece(start, size int, s sort) {
	if size == 0 {
		return
	}
	i := len(c.pieces)
	c.pieces = append(c.pieces, piece{})
	for ; i > 0 && c.pieces[i-1].start > start; i-- {
		c.pieces[i] = c.pieces[i-1]
	}
	c.pieces[i] = piece{start, start + size, s}
}

// fill takes the first pieces that lie end to end from start, and reports whether they stop exactly at end.
func fill(pieces []piece, start, end int) (rest []piece, full bool) {
	for start < end && len(pieces) > 0 && pieces[0].start == start {
		start, pieces = pieces[0].end, pieces[1:]
	}
	return pieces, start == end
}

// encodeAgain runs another encoder, which must place the items as the traced one did.
func (c *Checker) encodeAgain(e *model.Encoder, moved int) ([]byte, problem) {
	wire, found := c.encode(e, moved)
	if found != holds {
		return nil, found
	}
	for _, p := range c.probing.Placed {
		first := &c.items[p.Item]
		if p.Base != first.Base || p.At != first.At || p.Tail != first.Tail+moved*wordBytes {
			return nil, "two runs of the step place an item differently"
		}
	}
	return wire, holds
}

func (c *Checker) untraced() problem {
	wire, found := c.encodeAgain(&c.plain, 0)
	if found == holds && !bytes.Equal(wire, c.wire) {
		return "the encoder writes other words without a trace"
	}
	return found
}

func (c *Checker) static() problem {
	if c.class.Tail != 0 {
		return "a static node has a tail"
	}
	for i := range c.items {
		if c.itemLayout(i).Dynamic {
			return "a static node has a dynamic item"
		}
	}
	return holds
}

func (c *Checker) ignoresCursor() problem {
	wire, found := c.encodeAgain(&c.plain, 1)
	if c.probing.Unmet() != "" {
		return nothingToCheck
	}
	if found == holds && !bytes.Equal(wire[:c.headEnd()], c.wire[:c.headEnd()]) {
		return "a static node writes another head when the cursor moves on"
	}
	return found
}

// headCanBeHidden is what lets the encoder leave out a dynamic argument list's head, and the decoder do without it.
func (c *Checker) headCanBeHidden() problem {
	frame := c.node.Frame()
	if !c.node.IsArguments() || !frame.Dynamic {
		return holds
	}
	if frame.Inner > c.class.Tail {
		return "the head area is longer than the whole wire"
	}
	pointsToTail := func(write model.Span) bool {
		isOffset := write.Role == model.RoleOffset && !write.Null
		// A decoder takes the hidden word for an offset of one word.
		isOneWord := model.WordAt(c.wire, write.Start) == model.Word{1}
		return isOffset && isOneWord && write.Start == c.headStart() && Target(&write, c.wire) == c.tailStart()
	}
	if frame.Head > 1 || frame.Head == 1 && !slices.ContainsFunc(c.traced.Trace.Spans, pointsToTail) {
		return "the head, which is left off the wire, holds more than an offset to the tail"
	}
	return holds
}

func (c *Checker) offsetsInTail() problem {
	found := nothingToCheck
	for i := range c.traced.Trace.Spans {
		write := &c.traced.Trace.Spans[i]
		if write.Role != model.RoleOffset || write.Null {
			continue
		}
		to := Target(write, c.wire)
		inTail := c.tailStart() <= to && to < c.tailEnd()
		// A decoder that reads only its own words finds the block at the tail's end empty.
		endsEmpty := to == c.tailEnd() && (c.class.Tail == 0 || c.decodeTraced(model.Lenient) == holds)
		if !inTail && !endsEmpty {
			return "an offset points outside the node's own tail"
		}
		found = holds
	}
	return found
}

// Target returns the address that the word offset in a span points to.
func Target(s *model.Span, wire []byte) int {
	if x := model.WordAt(wire, s.Start); x.LtUint64(model.MaxWireBytes) {
		return s.Base + int(x[0])*wordBytes
	}
	return 2 * model.MaxWireBytes
}

func (c *Checker) scaled() problem {
	var found problem
	c.byteWire, found = c.encodeAgain(&c.bytes, 0)
	c.scratch = AppendScaled(c.scratch[:0], c.wire, c.traced.Trace, c.node.Codec())
	if found == holds && !bytes.Equal(c.byteWire, c.scratch) {
		return "the byte wire is not the word wire with its offsets scaled"
	}
	return found
}

// AppendScaled appends a word wire to an empty slice, with each word that the trace labels an offset times 32.
func AppendScaled(out, wire []byte, trace *model.Trace, codec *model.Codec) []byte {
	out = append(out, wire...)
	scaledAny := false
	for i := range trace.Spans {
		switch s := &trace.Spans[i]; {
		case s.Start+s.Len > len(wire):
		case s.Role == model.RoleOffset:
			x, mask := model.WordAt(wire, s.Start), codec.MaxWord()
			x.And(x.Lsh(&x, 5), &mask).PutUint256(out[s.Start:])
			scaledAny = true
		case scaledAny:
			copy(out[s.Start:], wire[s.Start:s.Start+s.Len]) // it may overwrite an offset
		}
	}
	return out
}
