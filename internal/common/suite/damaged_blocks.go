package suite

import (
	"slices"

	"example.com/abicheck/model"
)

// moveBlock points an offset at a copy of its block: after the wire, or before its own region.
// Other data is left in the old place, so that a decoder which ignores the offset gets another value.
func (p *damager) moveBlock(s *model.Span) {
	visit := p.trace.Visits[s.Visit]
	from, to := s.Number, visit.Base+visit.End*model.WordBytes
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
		copy(wire[o.Start:], word(signed(o.Number+len(block))))
	}
	at := s.Start + len(block)
	p.add(offsetWraps, p.where(s), at, with(wire, at, signed(head-s.Base-len(block))))
}

// shareBlock points the next offset of the same type at the span's block.
func (p *damager) shareBlock(s *model.Span) {
	later := p.offsets(func(other *model.Span) bool {
		return other.Base == s.Base && other.Start > s.Start && p.typeAt(other) == p.typeAt(s)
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
