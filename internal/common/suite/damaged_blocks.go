package suite

import (
	"slices"

	"example.com/abicheck/model"
)

// moveBlock points an offset at a copy of its block: after the wire, or before its own region.
// Other data is left in the old place, so that a decoder which ignores the offset gets another value.
func (p *damager) moveBlock(s *model.Span) {
	from, to := s.Number, p.blockEnd(s)
	p.shareBlock(s)
	mayWrap := s.Base > 0 && p.wants(offsetWraps, p.where(s))
	if !p.wants(blockMoved, p.where(s)) && !mayWrap {
		return
	}
	decoy, differs := p.withOtherData(from, to)
	if !differs {
		return
	}
	block, end := p.wire[from:to], len(p.wire)
	p.add(blockMoved, p.where(s), s.Start,
		slices.Concat(with(decoy, s.Start, signed(end-s.Base)), block))
	p.add(blockUnaligned, p.where(s), s.Start,
		slices.Concat(with(decoy, s.Start, signed(end+1-s.Base)), []byte{0}, block, make([]byte, model.WordBytes-1)))
	outer := p.offsets(func(other *model.Span) bool { return other.Base == 0 })
	if s.Base == 0 || len(outer) == 0 {
		return
	}
	head := outer[0].Number
	wire := slices.Concat(decoy[:head], block, decoy[head:])
	for _, o := range outer {
		point(wire, o, o.Number+len(block))
	}
	at := s.Start + len(block)
	p.add(offsetWraps, p.where(s), at, with(wire, at, signed(head-s.Base-len(block))))
}

// shareBlock points the next offset of the same type at the span's block.
func (p *damager) shareBlock(s *model.Span) {
	later := p.offsets(func(other *model.Span) bool {
		return other.Base == s.Base && other.Start > s.Start && p.areAlike(p.typeAt(other), p.typeAt(s))
	})
	if len(later) > 0 {
		at := later[0].Start
		p.add(blockShared, p.where(s), at, with(p.wire, at, signed(s.Number-s.Base)))
	}
}

func (p *damager) offsets(keep func(*model.Span) bool) (spans []*model.Span) {
	for i := range p.trace.Spans {
		if s := &p.trace.Spans[i]; s.Role == model.RoleOffset && keep(s) {
			spans = append(spans, s)
		}
	}
	return spans
}

// withOtherData returns the wire with one bit changed in each atom between two addresses.
func (p *damager) withOtherData(from, to int) (wire []byte, differs bool) {
	wire = slices.Clone(p.wire)
	for i := range p.trace.Spans {
		s := &p.trace.Spans[i]
		if s.Role != model.RoleData || s.Len == 0 || s.Start < from || s.Start >= to {
			continue
		}
		at := s.Start + model.WordBytes - 1
		if p.isLeftAligned(s) {
			at = s.Start
		}
		wire[at] ^= 1
		differs = true
	}
	return wire, differs
}

// maxSwaps limits the wires in which two blocks have changed places.
const maxSwaps = 8

// Rearranged returns wires that hold v with several blocks moved at once. A decoder that follows one moved offset
// follows these too, so they are for code that reads its calldata at fixed positions.
func Rearranged(n *model.Node, v *model.Value) []DamagedWire {
	p := newDamager(n, v)
	if p == nil || !n.Frame().Dynamic {
		return nil
	}
	p.swapBlocks()
	p.moveBehindGap(n.Frame().Inner * model.WordBytes)
	return p.made
}

// swapBlocks exchanges neighbouring blocks. That keeps the length, and so gets past a check of it.
func (p *damager) swapBlocks() {
	// The last offset of each frame, by the frame's base.
	last := map[int]*model.Span{}
	for _, second := range p.offsets(func(*model.Span) bool { return true }) {
		first := last[second.Base]
		last[second.Base] = second
		areNeighbours := first != nil && p.blockEnd(first) == second.Number
		if !areNeighbours || len(p.made) == maxSwaps {
			continue
		}
		from, middle, to := first.Number, second.Number, p.blockEnd(second)
		wire := slices.Concat(p.wire[:from], p.wire[middle:to], p.wire[from:middle], p.wire[to:])
		point(wire, second, from)
		point(wire, first, from+to-middle)
		p.made = append(p.made, newDamagedWire(blocksSwapped, p.where(first), first.Start, wire))
	}
}

// moveBehindGap moves all the blocks behind other words, so that no length or inner offset stays where it was.
func (p *damager) moveBehindGap(head int) {
	// It is small enough to pass for a length, and is that of no made-up value.
	filler := word(model.Word{3})
	gap := slices.Repeat(filler, (len(p.wire)-head)/model.WordBytes)
	wire := slices.Concat(p.wire[:head], gap, p.wire[head:])
	for _, s := range p.offsets(func(s *model.Span) bool { return s.Start < head }) {
		point(wire, s, s.Number+len(gap))
	}
	p.made = append(p.made, newDamagedWire(blocksBehind, wholeWire, head, wire))
}

// blockEnd returns the address after an offset's block. The offset's Number is where that starts.
func (p *damager) blockEnd(offset *model.Span) int {
	visit := p.trace.Visits[offset.Visit]
	return visit.Base + visit.End*model.WordBytes
}

// point makes an offset lead to an address.
func point(wire []byte, offset *model.Span, at int) {
	copy(wire[offset.Start:], word(signed(at-offset.Base)))
}
