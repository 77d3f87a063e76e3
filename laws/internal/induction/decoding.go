package induction

import (
	"bytes"
	"slices"

	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/internal/core/guarded"
	"example.com/abicheck/model"
)

// This file has the conditions on the decoder.

func (c *Checker) decodes() problem {
	if found := c.decodeTraced(model.Lenient); found != holds {
		return found
	}
	c.next = c.blocksFollowOn()
	c.plainDecoder.Scale, c.plainDecoder.Policy = model.WordOffsets, model.Lenient
	if found := c.decode(&c.plainDecoder, c.wire); found != holds {
		return "without a trace, " + found
	}
	return holds
}

func (c *Checker) everyPolicy() problem {
	if len(c.tracedDecoder.Trace.Uses) > 0 {
		return "the decoder needs the leniency " + problem(c.tracedDecoder.Trace.Uses[0].Leniency.String())
	}
	found := c.next
	if found != holds || c.tracedDecoder.Asked() == 0 {
		return found
	}
	guarded.EachPolicy(func(p model.Policy) (model.Policy, bool) {
		found = c.decodeTraced(p)
		if found == holds {
			found = c.blocksFollowOn()
		}
		return c.tracedDecoder.Asked(), found == holds
	})
	return found
}

func (c *Checker) decodesBytes() problem {
	if !c.node.Codec().Holds(c.tailEnd()) {
		return nothingToCheck // every wire with this step breaks wire-length
	}
	c.plainDecoder.Scale, c.plainDecoder.Policy = model.ByteOffsets, model.Strict
	if found := c.decode(&c.plainDecoder, c.byteWire); found != holds {
		return "on the byte wire, " + found
	}
	return c.blocksFollowOn()
}

func (c *Checker) decodeTraced(p model.Policy) problem {
	c.tracedDecoder.Policy = p
	if found := c.decode(&c.tracedDecoder, c.wire); found != holds {
		return found
	}
	for i := range c.tracedDecoder.Trace.Spans {
		read := &c.tracedDecoder.Trace.Spans[i]
		if !c.wrote(read.Start, read.Start+read.Len, sortOf(read, read.Followed || read.Null)) {
			return "the node reads a word that it did not write, or takes a tag for a number, " +
				"or an offset for either, or the reverse"
		}
	}
	return holds
}

func (c *Checker) wrote(start, end int, s sort) bool {
	for _, p := range c.pieces {
		if p.sort == s && p.start <= start && start < p.end {
			start = p.end
		}
	}
	return start >= end
}

// decode checks that the node's own part of the value comes back, with each item in its slot.
func (c *Checker) decode(d *model.Decoder, wire []byte) problem {
	want := &c.value
	d.Work = guarded.QuickWork + len(want.Items) + len(wire)/wordBytes
	c.probing.Next, _ = c.nextBlock()
	got, err := guarded.DecodeAt(d, c.node, wire, 0, c.at)
	if err != nil {
		return problem(err.Error())
	}
	if found := c.mayAskEnd(); c.probing.AskedEnd && found != holds {
		return found
	}
	sameShape := got.Choice == want.Choice && len(got.Items) == len(want.Items)
	if !sameShape || !got.Word.Eq(&want.Word) || !bytes.Equal(got.Bytes, want.Bytes) {
		return "the node decodes to another branch, length or value"
	}
	for i := range c.probing.Placed {
		p := &c.probing.Placed[i]
		if p.Item >= len(got.Items) || p.Value != &got.Items[p.Item] {
			return "an item is decoded into a slot that is thrown away"
		}
		if encoded := &c.items[p.Item]; p.Base != encoded.Base || p.At != encoded.At {
			return "an item is not decoded from where it was encoded"
		}
	}
	return c.eachItemOnce("decoded")
}

// A strict decoder keeps the address at which the next block must start. The hypothesis on it has two cases.
//
//	A node with blocks finds it at its cursor, and leaves it at the end of its tail.
//	A node with none finds it anywhere past its head, and leaves it as it is.
//
// The second is run from nowhere, which no offset points to and any claim moves.
// It may claim its own head, since that is no move in a real run.
const nowhere = -1 << 40

func hasBlocks(l model.Layout, tail int) bool { return l.Dynamic || tail > 0 }

// mayAskEnd says whether the step knows where the reader's end is.
func (c *Checker) mayAskEnd() problem {
	switch {
	case !hasBlocks(c.class.Layout, c.class.Tail):
		return "a static node asks where the last block ended, which depends on what came before it"
	case c.needs.Static&c.needs.Dynamic&claim.Strictness == 0:
		return "the decoder asks where the last block ended, and no selected law checks that; select the round trip too"
	}
	return holds
}

// nextBlock returns that address before the node, and the most that it may be afterwards.
func (c *Checker) nextBlock() (before, after int) {
	if hasBlocks(c.class.Layout, c.class.Tail) {
		return c.tailStart(), c.tailEnd()
	}
	return nowhere, c.headEnd()
}

// blocksFollowOn checks that the last decoder gave its items that hypothesis, and kept it itself.
func (c *Checker) blocksFollowOn() problem {
	before, after := c.nextBlock()
	if before == nowhere && slices.ContainsFunc(c.pieces, func(p piece) bool { return p.sort == offset }) {
		return "a static node has an offset"
	}
	for _, p := range c.probing.Placed {
		layout := c.itemLayout(p.Item)
		if hasBlocks(layout, c.probing.Tails[p.Item]) {
			if before == nowhere || p.Tail != c.items[p.Item].Tail {
				return "the decoder expects an item's tail where the encoder did not put it"
			}
		} else if headEnd := p.Base + (p.At+layout.Head)*wordBytes; max(p.Tail, c.headEnd()) < headEnd {
			return "the decoder reads an item from words that it has not claimed"
		}
	}
	claimsTooLittle := before != nowhere && c.probing.Next < after
	if claimsTooLittle || c.probing.Next > after {
		return "the words that the decoder claims do not end where the node does"
	}
	return holds
}
