package suite

import (
	"slices"
	"strings"

	"example.com/abicheck/enum"
	"example.com/abicheck/model"
)

// HostBits has the widths at which the integer types of host languages end. A float holds 24 or 53 bits.
var HostBits = []int{7, 8, 15, 16, 24, 31, 32, 53, 63, 64, 127, 128, 255}

// edgeValues returns an atom's values at the ends of its range, and at those of host languages' types.
func (s *Suite) edgeValues(t *model.Type) []model.Value {
	values := slices.Clone(s.Universe.Values(t))
	add := func(v model.Value) {
		if !slices.ContainsFunc(values, func(u model.Value) bool { return u.Equal(&v) }) {
			values = append(values, v)
		}
	}
	switch t.Kind {
	case model.Uint, model.Int:
		for _, x := range edgeNumbers(t) {
			add(model.Value{Word: x})
		}
	case model.Address, model.FixedBytes, model.Function:
		add(model.Value{Word: *power(uint(t.Bits() - 1))})
		add(model.Value{Word: *new(model.Word).SetBytes(pattern(t.Bits() / 8))})
	case model.Bytes, model.String:
		for _, n := range []int{31, 32, 33, 63, 64, 65} {
			add(model.Value{Bytes: pattern(n)})
		}
		add(model.Value{Bytes: []byte{0, 'a', 0}})
	}
	if t.Kind == model.String {
		for _, text := range edgeTexts() {
			add(model.Value{Bytes: []byte(text)})
		}
	}
	return values
}

// someEdgeValues is edgeValues for a main atom, and only the ends of the range for another.
func (s *Suite) someEdgeValues(t *model.Type) []model.Value {
	if s.isMain(t) {
		return s.edgeValues(t)
	}
	return s.Universe.Values(t)
}

// edgeNumbers has 2^k-1, 2^k and 2^k+1 for each host width inside the type, and their negatives if it is signed.
func edgeNumbers(t *model.Type) (numbers []model.Word) {
	room := t.Size
	if t.Kind == model.Int {
		room--
	}
	for _, k := range HostBits {
		if k >= room {
			break
		}
		at := power(uint(k))
		above := new(model.Word).AddUint64(at, 1)
		numbers = append(numbers, *new(model.Word).SubUint64(at, 1), *at, *above)
		if t.Kind == model.Int {
			numbers = append(numbers, *new(model.Word).Neg(at), *new(model.Word).Neg(above))
		}
	}
	return numbers
}

// pattern returns text whose words all differ from their neighbours.
func pattern(n int) []byte {
	const letters = "0123456789abcdefghijklmnopqrstuvwxyzA"
	return []byte(strings.Repeat(letters, n/len(letters)+1)[:n])
}

// edges returns the cases that no induction step has: every atom at its edges, long values and wide tuples.
// For a dear target an atom's values go together in one array, and nothing is long.
func (s *Suite) edges(dear bool) (cases []enum.Case) {
	for _, atom := range s.allAtoms() {
		values := s.edgeValues(atom)
		list := arrayOf(atom)
		if dear {
			cases = append(cases, enum.Case{Type: list, Value: model.Value{Items: values}})
			continue
		}
		for _, v := range values {
			cases = append(cases, enum.Case{Type: atom, Value: v})
		}
		cases = append(cases, enum.Case{Type: list, Value: model.Value{Items: values[len(values)-1:]}})
	}
	if dear {
		return cases
	}
	return append(cases, s.long()...)
}

// long has lengths, sizes and offsets on both sides of 2^8 and 2^16.
func (s *Suite) long() (cases []enum.Case) {
	number, blob := s.atoms[0], &model.Type{Kind: model.Bytes}
	repeat := func(t *model.Type, n int) {
		v := model.Value{Items: make([]model.Value, n)}
		for i := range v.Items {
			if t.Item(&v, i).Kind == model.Bytes {
				v.Items[i].Bytes = []byte{0}
			}
		}
		cases = append(cases, enum.Case{Type: t, Value: Distinct(t, v)})
	}
	for _, n := range []int{127, 128, 255, 256, 257, 1025, 65535, 65537} {
		for _, t := range []*model.Type{blob, {Kind: model.String}} {
			cases = append(cases, enum.Case{Type: t, Value: model.Value{Bytes: pattern(n)}})
		}
	}
	for _, n := range []int{8, 33, 128, 257, 1025} {
		repeat(arrayOf(number), n)
		repeat(arrayOf(blob), n)
	}
	for _, outline := range s.constructors(2, 1) {
		isProductOfTwo := len(outline.Parts) == 2 && !outline.Kind.IsChoice()
		if isProductOfTwo {
			cases = append(cases, s.farOffsets(outline)...)
		}
		for n := 4; n <= 300; n += n/2 + 1 {
			switch {
			case outline.Kind == model.FixedArray:
				repeat(&model.Type{Kind: outline.Kind, Size: n, Parts: []*model.Type{number}}, n)
				repeat(&model.Type{Kind: outline.Kind, Size: n, Parts: []*model.Type{blob}}, n)
			case outline.Kind == model.Tuple && isProductOfTwo && n < 50:
				repeat(tupleOf(slices.Repeat([]*model.Type{number, blob}, n)[:n]...), n)
			}
		}
	}
	return cases
}

// farOffsets puts a byte string, alone and under each constructor, after a long array in a product of two.
func (s *Suite) farOffsets(product *model.Type) (cases []enum.Case) {
	blob := &model.Type{Kind: model.Bytes}
	for _, later := range append(s.under(blob, branches(blob)), filled(blob)) {
		for _, n := range []int{40, 2100} {
			t := withParts(product, arrayOf(s.atoms[0]), later.Type)
			v := model.Value{Items: []model.Value{{Items: make([]model.Value, n)}, later.Value}}
			cases = append(cases, enum.Case{Type: t, Value: Distinct(t, v)})
		}
	}
	return cases
}
