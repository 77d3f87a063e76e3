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
	for _, reading := range p.Readings(n) {
		trace := reading.Trace
		for _, s := range trace.Spans {
			isInWire := s.Start >= 0 && s.Start+s.Len <= len(p.Wire)
			if !isInWire {
				continue
			}
			defect := Defect{damageOf(trace, s, p.Wire), sortOf(trace.Visits[s.Visit].Node)}
			isOther := defect.Damage != "" && defect.Damage != p.Damage
			if isOther && !slices.Contains(found, defect) {
				found = append(found, defect)
			}
		}
	}
	return found
}

// A Reading is the way of a lenient decoder through a wire. Value is nil if it did not get to the end.
type Reading struct {
	Trace *model.Trace
	Value *model.Value
}

// wrapsLeniently checks no word, and takes a huge offset to point backwards, as code on the EVM does.
var wrapsLeniently = model.SolcorePolicy.Allow(model.BoolWord)

// Readings returns the ways through the wire of a decoder whose positions wrap at 2^256, and of one whose do not.
func (p DamagedWire) Readings(n *model.Node) (all []Reading) {
	for _, policy := range []model.Policy{model.Lenient, wrapsLeniently} {
		decoder := model.Decoder{Policy: policy, Work: WireWork, Trace: &model.Trace{}}
		v, _ := decoder.Decode(n, p.Wire) // what it read before any refusal counts too
		all = append(all, Reading{decoder.Trace, v})
	}
	return all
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
