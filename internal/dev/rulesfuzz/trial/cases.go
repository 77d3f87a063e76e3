package trial

import (
	"math/rand/v2"
	"slices"

	"example.com/abicheck/model"
)

// A sampler makes cases at random from a dialect's grammar. It shares no code with the checkers.
type sampler struct {
	*rand.Rand
	// parts has the forms that can be a part of a type.
	parts []model.Form
	// budget is what is left of one value's size. Lists are short once it is spent.
	budget int
}

func newSampler(f File) *sampler {
	forms := slices.DeleteFunc(f.Dialect.Forms(), func(f model.Form) bool { return f.Arguments })
	return &sampler{Rand: rand.New(rand.NewPCG(uint64(f.Number), 1)), parts: forms}
}

func pick[T any](s *sampler, choices ...T) T { return choices[s.IntN(len(choices))] }

// typeOf returns a type of the form, whose parts have at most that depth.
func (s *sampler) typeOf(form model.Form, depth int) *model.Type {
	t := *pick(s, outlinesOf(form)...)
	t.Parts = slices.Clone(t.Parts)
	if t.Kind.IsList() && !t.Kind.HasLength() {
		t.Size = pick(s, 1, 2, 3, 7, 40)
	}
	for i := range t.Parts {
		t.Parts[i] = s.anyType(depth)
	}
	return &t
}

var outlines = map[string][]*model.Type{}

func outlinesOf(form model.Form) []*model.Type {
	if !form.Enumerated {
		return form.Outlines(maxParts)
	}
	if outlines[form.Name] == nil { // there are hundreds
		outlines[form.Name] = form.Outlines(maxParts)
	}
	return outlines[form.Name]
}

func (s *sampler) anyType(depth int) *model.Type {
	form := pick(s, s.parts...)
	for depth == 0 && !form.Kind.IsAtom() {
		form = pick(s, s.parts...)
	}
	return s.typeOf(form, depth-1)
}

// around returns a type that has one of the form in it, at its top or among siblings.
func (s *sampler) around(form model.Form) *model.Type {
	t := s.typeOf(form, s.IntN(3))
	for left := s.IntN(3); left > 0 && !form.Arguments; {
		outer := s.typeOf(pick(s, s.parts...), 1)
		if len(outer.Parts) > 0 {
			outer.Parts[s.IntN(len(outer.Parts))] = t
			t, left = outer, left-1
		}
	}
	return t
}

func (s *sampler) length() int {
	if s.budget <= 0 {
		return s.IntN(2)
	}
	return pick(s, 0, 0, 1, 1, 2, 2, 3, 4, 5, 6, 8, 33, pick(s, 64, 257))
}

func (s *sampler) value(t *model.Type) (v model.Value) {
	s.budget--
	parts := t.Parts
	switch {
	case t.Kind.IsChoice():
		v.Choice = s.IntN(len(parts))
		parts = parts[v.Choice : v.Choice+1]
	case t.Kind.HasLength():
		parts = slices.Repeat(parts, s.length())
	case t.Kind.IsList():
		parts = slices.Repeat(parts, t.Size)
	case t.Kind == model.Bytes, t.Kind == model.String:
		v.Bytes = make([]byte, s.length())
		for i := range v.Bytes {
			v.Bytes[i] = 'a' + byte(s.IntN(26))
		}
	case t.Enumerated:
		v.Word[0] = uint64(pick(s, 0, len(t.Names)-1))
	case t.Bits() > 0:
		v.Word = s.word()
		unused := uint(256 - t.Bits())
		if t.Kind == model.Int {
			v.Word.SRsh(&v.Word, unused)
		} else {
			v.Word.Rsh(&v.Word, unused)
		}
	}
	s.budget -= len(parts)
	for _, part := range parts {
		v.Items = append(v.Items, s.value(part))
	}
	return v
}

func (s *sampler) word() model.Word {
	return pick(s, model.Word{}, *new(model.Word).SetAllOne(), model.Word{3: 1 << 63},
		model.Word{s.Uint64(), s.Uint64(), s.Uint64(), s.Uint64()})
}

// damaged returns the wire with one thing changed.
func (s *sampler) damaged(wire []byte) []byte {
	words := len(wire) / model.WordBytes
	if words == 0 || s.IntN(8) == 0 {
		return append(slices.Clone(wire), make([]byte, model.WordBytes)...)
	}
	wire, last := slices.Clone(wire), s.IntN(words)*model.WordBytes+model.WordBytes-1
	switch s.IntN(6) {
	case 0:
		return wire[:len(wire)-model.WordBytes]
	case 1:
		wire[last-s.IntN(model.WordBytes)] ^= 1 << s.IntN(8)
	case 2:
		wire[last] = 0
	default:
		wire[last] += pick[byte](s, 1, 2, 32, 255, 224)
	}
	return wire
}

func (s *sampler) layout() model.Layout {
	return model.Layout{Dynamic: s.IntN(2) == 0, Head: pick(s, 0, 1, 1, 2, 3, 7, 300), Spread: s.IntN(4) == 0}
}
