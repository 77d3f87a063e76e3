package suite

import (
	"slices"
	"unicode/utf8"

	"example.com/abicheck/model"
)

// A Defect is a damage at a sort of node, in the names that a [DamagedWire] has for them.
type Defect struct {
	Damage Damage
	Place  string
}

// Further returns the other damages that a lenient decoder meets in the damaged wire's wire. A changed offset or length
// makes it read words that were written for other nodes, so an address may be read as a dirty uint8.
func (p DamagedWire) Further(n *model.Node) (found []Defect) {
	decoder := model.Decoder{Policy: model.Lenient, Work: WireWork, Trace: &model.Trace{}}
	_, _ = decoder.Decode(n, p.Wire) // what it read before any refusal counts too
	for _, s := range decoder.Trace.Spans {
		isInWire := s.Start >= 0 && s.Start+s.Len <= len(p.Wire)
		if !isInWire {
			continue
		}
		defect := Defect{damageOf(decoder.Trace, s, p.Wire), sortOf(decoder.Trace.Visits[s.Visit].Node)}
		isOther := defect.Damage != "" && defect.Damage != p.Damage
		if isOther && !slices.Contains(found, defect) {
			found = append(found, defect)
		}
	}
	return found
}

// hugeBits is the width of the largest offset or length that is not huge.
const hugeBits = 32

// damageOf returns nothing for bytes that an encoder could have written in the span.
func damageOf(trace *model.Trace, s model.Span, wire []byte) Damage {
	t, word := trace.Visits[s.Visit].Node.Type(), model.WordAt(wire, s.Start)
	needs := func(l model.Leniency) bool {
		return s.Role == model.RoleData && slices.Contains(trace.Uses, model.Use{Leniency: l, Address: s.Start})
	}
	switch {
	case s.Role == model.RoleOffset && word.BitLen() > hugeBits:
		return DamageHugeOffset
	case s.Role == model.RoleLength && word.BitLen() > hugeBits:
		return DamageHugeLength
	case needs(model.BoolWord):
		return DamageBool
	case needs(model.DirtyValue):
		return dirtyAtom(t)
	case s.Role == model.RoleData && t.Kind == model.String && !utf8.Valid(wire[s.Start:][:s.Len]):
		return DamageNotUTF8
	}
	return ""
}
