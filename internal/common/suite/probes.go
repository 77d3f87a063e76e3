package suite

import (
	"bytes"
	"slices"
	"strings"

	"example.com/abicheck/model"
)

// A Probe is an encoding with one thing changed.
type Probe struct {
	// Form says what was changed, and Where in what sort of node.
	Form, Where string
	// Family is the same for forms that one missing check would let through.
	Family string
	Wire   []byte
	// Address is where in the wire the change is.
	Address int
}

// NotUTF8 is the form of the only probe that the model counts as an encoding.
const NotUTF8 = "text that is not UTF-8"

// turnsPerSort keeps the cost of a long value's probes in step with its length.
const turnsPerSort = 4

type prober struct {
	wire   []byte
	trace  *model.Trace
	probes []Probe
	// isWanted is asked before a wire is built, since that takes as long as the wire is.
	isWanted func(form, where string) bool
	// taken is told of each probe.
	taken func(form, where string)
}

// Probes returns wires near v's encoding: one of each form for each sort of node in it.
func Probes(n *model.Node, v *model.Value) []Probe {
	return probesBeyond(n, v, func(_, _ string) bool { return false })
}

func probesBeyond(n *model.Node, v *model.Value, has func(form, where string) bool) []Probe {
	seen := map[[2]string]bool{}
	p := prober{
		isWanted: func(form, where string) bool { return !seen[[2]string{form, where}] && !has(form, where) },
		taken:    func(form, where string) { seen[[2]string{form, where}] = true },
	}
	return p.run(n, v, turnsPerSort)
}

// ProbesEverywhere returns each form at each of the first few dozen places of each sort.
func ProbesEverywhere(n *model.Node, v *model.Value) []Probe {
	p := prober{isWanted: func(_, _ string) bool { return true }, taken: func(_, _ string) {}}
	return p.run(n, v, 32)
}

func (p *prober) run(n *model.Node, v *model.Value, turnsEach int) []Probe {
	encoder := model.Encoder{Trace: &model.Trace{}}
	wire, err := encoder.Encode(n, v)
	if err != nil {
		return nil
	}
	p.wire, p.trace = wire, encoder.Trace
	turns := map[[2]string]int{}
	for i := range p.trace.Spans {
		s := &p.trace.Spans[i]
		// The first block may hold no data, and the first byte string no padding, so a few get their turn.
		key := [2]string{s.Role.String(), p.where(s)}
		turns[key]++
		if turns[key] <= turnsEach {
			p.change(s)
		}
	}
	end := len(wire)
	p.add("trailing word", "the wire", "trailing bytes", end, slices.Concat(wire, word(model.Word{7})))
	p.add("trailing byte", "the wire", "trailing bytes", end, slices.Concat(wire, []byte{7}))
	if end > 0 {
		last := "the head"
		if end > n.Frame().Head*model.WordBytes && n.Frame().Dynamic {
			last = "the tail"
		}
		s := p.trace.ByWord(end)[end/model.WordBytes-1]
		endsInPadding := s != nil && s.Role == model.RoleData && len(p.valueAt(s).Bytes)%model.WordBytes != 0
		if endsInPadding {
			at := s.Start + len(p.valueAt(s).Bytes)
			p.add("missing padding", p.where(s), "missing padding", at, wire[:at])
		} else {
			p.add("last byte cut", last, ShortWire, end-1, wire[:end-1])
		}
		p.add("last word cut", last, ShortWire, end-model.WordBytes, wire[:end-model.WordBytes])
		p.add("empty", "the wire", ShortWire, 0, nil)
	}
	return p.probes
}

func (p *prober) typeAt(s *model.Span) *model.Type   { return p.trace.Visits[s.Visit].Node.Type() }
func (p *prober) valueAt(s *model.Span) *model.Value { return p.trace.Visits[s.Visit].Value }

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
func (p *prober) where(s *model.Span) string {
	visit := p.trace.Visits[s.Visit]
	text := sortOf(visit.Node)
	for s.Role == model.RoleOffset && s.Base > 0 && visit.Parent >= 0 {
		if visit = p.trace.Visits[visit.Parent]; visit.Base < s.Base {
			return text + " in " + sortOf(visit.Node)
		}
	}
	return text
}

// The families that several forms have.
const (
	ShortWire      = "short wire"
	HugeOffset     = "huge offset"
	HugeLength     = "huge length"
	MisplacedBlock = "misplaced block"
)

func (p *prober) add(form, where, family string, at int, wire []byte) {
	if !p.isWanted(form, where) || bytes.Equal(wire, p.wire) {
		return
	}
	p.taken(form, where)
	p.probes = append(p.probes, Probe{form, where, family, bytes.Clone(wire), at})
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

func (p *prober) change(s *model.Span) {
	t, old := p.typeAt(s), model.WordAt(p.wire, s.Start)
	where := p.where(s)
	set := func(form, family string, x model.Word) {
		if p.isWanted(form, where) {
			p.add(form, where, family, s.Start, with(p.wire, s.Start, x))
		}
	}
	plus := func(form, family string, d *model.Word) { set(form, family, *new(model.Word).Add(&old, d)) }
	switch {
	case s.Role == model.RoleOffset:
		plus("offset + 2^32", HugeOffset, power(32))
		plus("offset + 2^64", HugeOffset, power(64))
		plus("offset + 2^255", HugeOffset, power(255))
		set("offset 2^256-32", HugeOffset, signed(-32))
		set("offset 0", MisplacedBlock, model.Word{})
		set("offset to the end", ShortWire, signed(len(p.wire)-s.Base))
		p.moveBlock(s)
	case s.Role == model.RoleLength:
		set("length past the end", ShortWire, signed(len(p.wire)))
		plus("length + 2^64", HugeLength, power(64))
		plus("length + 2^255", HugeLength, power(255))
		set("length 2^256-32", HugeLength, signed(-32))
		set("length 2^256-1", HugeLength, signed(-1))
	case s.Role == model.RolePadding:
		set("dirty padding", "dirty padding", model.Word{0xbb})
	case s.Hashed && s.Number == len(t.Parts)-1:
		plus("unknown tag", "unknown tag", power(0))
	case s.Role == model.RoleTag && !s.Hashed && s.Number == 1:
		set("tag 2", "tag 2", model.Word{2})
	case s.Role == model.RoleTag:
	case t.Kind == model.Bool:
		set("bool 2", "bool", model.Word{2})
		set("bool 2^255+1", "bool", *new(model.Word).AddUint64(power(255), 1))
	case t.Bits() == 0:
		p.changeBlob(s)
	case t.Bits() < 256:
		bit, family := uint(t.Bits()), "dirty "+strings.TrimRight(where, "0123456789")
		if p.isLeftAligned(s) {
			bit = 255 - bit
		}
		set("a bit outside the value", family, *new(model.Word).Xor(&old, power(bit)))
		if t.Kind == model.Int && old.Sign() < 0 {
			set("not sign-extended", family, *new(model.Word).And(&old, new(model.Word).SubUint64(power(bit), 1)))
		}
	}
}

// isLeftAligned reports whether the span's data opens its word.
func (p *prober) isLeftAligned(s *model.Span) bool {
	t := p.typeAt(s)
	isBytesN := t.Kind == model.FixedBytes || t.Kind == model.Function
	return t.Bits() == 0 || isBytesN && p.trace.Visits[0].Node.Codec().Dialect() != model.Solcore
}

func (p *prober) changeBlob(s *model.Span) {
	set := func(form string, at int, b byte) {
		p.add(form, p.where(s), form, at, slices.Concat(p.wire[:at], []byte{b}, p.wire[at+1:]))
	}
	if n := len(p.valueAt(s).Bytes); n < s.Len {
		set("dirty padding", s.Start+n, 0xbb)
	}
	if p.typeAt(s).Kind == model.String {
		set(NotUTF8, s.Start, 0xff)
	}
}
