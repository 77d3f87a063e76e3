package suite

import (
	"bytes"
	"slices"

	"example.com/abicheck/model"
)

// A DamagedWire is an encoding with one thing changed.
type DamagedWire struct {
	// Name is the stable name of the change and its place, such as "offset=0@bytes@tuple". Damage is the same for
	// changes that one missing check would let through, and Place is the sort of node that is changed.
	Name   string
	Damage Damage
	Place  string
	// Wraps is set if only a decoder whose positions wrap at 2^256 can follow the changed offset.
	Wraps bool
	// Form, Where and Family say the change, the place and the damage in words.
	Form, Where, Family string
	Wire                []byte
	// Address is where in the wire the change is.
	Address int
}

// turnsPerSort keeps the cost of a long value's damaged wires in step with its length.
const turnsPerSort = 4

type damager struct {
	wire  []byte
	trace *model.Trace
	made  []DamagedWire
	// isWanted is asked for a name before its wire is built, since that takes as long as the wire is.
	isWanted func(name string) bool
	// taken is told the name of each wire that is made.
	taken func(name string)
	// areAlike says which offsets may share a block, by their types.
	areAlike func(a, b *model.Type) bool
}

// newDamager returns one that wants every wire, or nil if the rules do not encode v.
func newDamager(n *model.Node, v *model.Value) *damager {
	encoder := model.Encoder{Trace: &model.Trace{}}
	wire, err := encoder.Encode(n, v)
	if err != nil {
		return nil
	}
	return &damager{wire: wire, trace: encoder.Trace,
		isWanted: func(string) bool { return true }, taken: func(string) {}, areAlike: isSameNode}
}

// DamagedWires returns wires near v's encoding: one of each form for each sort of node in it.
func DamagedWires(n *model.Node, v *model.Value) []DamagedWire {
	return damagedBeyond(n, v, hasNone, isSameNode)
}

// DamagedAgain is [DamagedWires] for a type that has been printed and parsed. That makes copies of a part which its
// generator shared, so types are compared by what they are.
func DamagedAgain(n *model.Node, v *model.Value) []DamagedWire {
	format := n.Codec().Dialect().Format
	return damagedBeyond(n, v, hasNone, func(a, b *model.Type) bool { return format(a) == format(b) })
}

func hasNone(string) bool              { return false }
func isSameNode(a, b *model.Type) bool { return a == b }

// damagedBeyond leaves out the names that the caller has.
func damagedBeyond(n *model.Node, v *model.Value, has func(name string) bool,
	areAlike func(a, b *model.Type) bool) []DamagedWire {
	p, seen := newDamager(n, v), map[string]bool{}
	if p == nil {
		return nil
	}
	p.isWanted = func(name string) bool { return !seen[name] && !has(name) }
	p.taken = func(name string) { seen[name] = true }
	p.areAlike = areAlike
	return p.run(n, turnsPerSort)
}

// DamagedEverywhere returns each form at each of the first few dozen places of each sort.
func DamagedEverywhere(n *model.Node, v *model.Value) []DamagedWire {
	p := newDamager(n, v)
	if p == nil {
		return nil
	}
	return p.run(n, 32)
}

func (p *damager) run(n *model.Node, turnsEach int) []DamagedWire {
	type sort struct {
		role model.Role
		in   place
	}
	turns := map[sort]int{}
	for i := range p.trace.Spans {
		s := &p.trace.Spans[i]
		// The first block may hold no data, and the first byte string no padding, so a few get their turn.
		key := sort{s.Role, p.where(s)}
		turns[key]++
		if turns[key] <= turnsEach {
			p.changeSpan(s)
		}
	}
	wire, end := p.wire, len(p.wire)
	p.add(trailingWord, wholeWire, end, slices.Concat(wire, word(model.Word{7})))
	p.add(trailingByte, wholeWire, end, slices.Concat(wire, []byte{7}))
	if end > 0 {
		last := theHead
		if end > n.Frame().Head*model.WordBytes && n.Frame().Dynamic {
			last = theTail
		}
		s := p.trace.ByWord(end)[end/model.WordBytes-1]
		endsInPadding := s != nil && s.Role == model.RoleData && len(p.valueAt(s).Bytes)%model.WordBytes != 0
		if endsInPadding {
			at := s.Start + len(p.valueAt(s).Bytes)
			p.add(missingPadding, p.where(s), at, wire[:at])
		} else {
			p.add(lastByteCut, last, end-1, wire[:end-1])
		}
		p.add(lastWordCut, last, end-model.WordBytes, wire[:end-model.WordBytes])
		p.add(emptyWire, wholeWire, 0, nil)
	}
	return p.made
}

func (p *damager) typeAt(s *model.Span) *model.Type   { return p.trace.Visits[s.Visit].Node.Type() }
func (p *damager) valueAt(s *model.Span) *model.Value { return p.trace.Visits[s.Visit].Value }

func sortOf(n *model.Node) string {
	switch t := n.Type(); {
	case t.Kind.IsAtom():
		return n.Codec().Dialect().Format(t)
	case t.Kind == model.FixedArray:
		return "T[k]"
	case t.Kind == model.Array && n.Codec().Dialect().IsSolidity():
		return "T[]"
	default:
		return t.Kind.String()
	}
}

// where names the node, and for an offset also the node whose block holds it.
func (p *damager) where(s *model.Span) place {
	visit := p.trace.Visits[s.Visit]
	sort := sortOf(visit.Node)
	for s.Role == model.RoleOffset && s.Base > 0 && visit.Parent >= 0 {
		if visit = p.trace.Visits[visit.Parent]; visit.Base < s.Base {
			holder := sortOf(visit.Node)
			return place{sort, sort + " in " + holder, holder}
		}
	}
	return place{name: sort, words: sort}
}

func (p *damager) wants(c change, in place) bool { return p.isWanted(c.at(in)) }

func (p *damager) add(c change, in place, at int, wire []byte) {
	if !p.wants(c, in) || bytes.Equal(wire, p.wire) {
		return
	}
	p.taken(c.at(in))
	p.made = append(p.made, newDamagedWire(c, in, at, bytes.Clone(wire)))
}

func word(x model.Word) []byte { return x.PaddedBytes(model.WordBytes) }

func power(k uint) *model.Word { return new(model.Word).Lsh(&model.Word{1}, k) }

func signed(n int) model.Word {
	if n < 0 {
		return *new(model.Word).Neg(&model.Word{uint64(-n)})
	}
	return model.Word{uint64(n)}
}

func with(wire []byte, at int, x model.Word) []byte {
	return slices.Concat(wire[:at], word(x), wire[at+model.WordBytes:])
}

func (p *damager) changeSpan(s *model.Span) {
	t, old := p.typeAt(s), model.WordAt(p.wire, s.Start)
	where := p.where(s)
	set := func(c change, x model.Word) {
		if p.wants(c, where) {
			p.add(c, where, s.Start, with(p.wire, s.Start, x))
		}
	}
	plus := func(c change, d *model.Word) { set(c, *new(model.Word).Add(&old, d)) }
	switch {
	case s.Role == model.RoleOffset:
		plus(offsetPlus32, power(32))
		plus(offsetPlus64, power(64))
		plus(offsetPlus255, power(255))
		set(offsetMinus32, signed(-32))
		set(offsetZero, model.Word{})
		set(offsetToEnd, signed(len(p.wire)-s.Base))
		p.moveBlock(s)
	case s.Role == model.RoleLength:
		set(lengthPastEnd, signed(len(p.wire)))
		plus(lengthPlus64, power(64))
		plus(lengthPlus255, power(255))
		set(lengthMinus32, signed(-32))
		set(lengthMinus1, signed(-1))
	case s.Role == model.RolePadding:
		set(dirtyPadding, model.Word{0xbb})
	case s.Hashed && s.Number == len(t.Parts)-1:
		plus(unknownTag, power(0))
	case s.Role == model.RoleTag && !s.Hashed && s.Number == 1:
		set(tagTwo, model.Word{2})
	case s.Role == model.RoleTag:
	case t.Kind == model.Bool:
		set(boolTwo, model.Word{2})
		set(boolTopBit, *new(model.Word).AddUint64(power(255), 1))
	case t.Bits() == 0:
		p.changeBlob(s)
	case t.Bits() < 256:
		bit := uint(t.Bits())
		if p.isLeftAligned(s) {
			bit = 255 - bit
		}
		set(bitOutside(t), *new(model.Word).Xor(&old, power(bit)))
		if t.Kind == model.Int && old.Sign() < 0 {
			set(notExtended(t), *new(model.Word).And(&old, new(model.Word).SubUint64(power(bit), 1)))
		}
	}
}

// isLeftAligned reports whether the span's data opens its word.
func (p *damager) isLeftAligned(s *model.Span) bool {
	t := p.typeAt(s)
	isBytesN := t.Kind == model.FixedBytes || t.Kind == model.Function
	return t.Bits() == 0 || isBytesN && p.trace.Visits[0].Node.Codec().Dialect() != model.Solcore
}

func (p *damager) changeBlob(s *model.Span) {
	set := func(c change, at int, b byte) {
		p.add(c, p.where(s), at, slices.Concat(p.wire[:at], []byte{b}, p.wire[at+1:]))
	}
	if n := len(p.valueAt(s).Bytes); n < s.Len {
		set(dirtyPadding, s.Start+n, 0xbb)
	}
	if p.typeAt(s).Kind == model.String {
		set(notUTF8, s.Start, 0xff)
	}
}
