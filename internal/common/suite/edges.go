package suite

import (
	"slices"
	"strings"

	"example.com/abicheck/enum"
	"example.com/abicheck/model"
)

// HostBits has the widths at which the integer types of host languages end. A float holds 24 or 53 bits.
var HostBits = []int{7, 8, 15, 16, 24, 31, 32, 53, 63, 64, 127, 128, 255}

// Characters that codecs have got wrong: control, zero-width, multi-byte and combining ones, and those of JSON.
var awkward = []string{"\x00", "\n", "\r", " ", "\x7f", "\u0080", "\u200b", "\u2028", "\ufeff", "\ufffd", "é",
	"e\u0301", "€", "\U0001f680", "\U0010ffff", `"`, `\`}

// Strings that look like values of other types.
var lookalikes = []string{"0x", "0x12", "0X1", "12", "true", "null", "AbC"}

// allAtoms returns every atom of the dialect.
func (s *Suite) allAtoms() []*model.Type {
	atoms := slices.Clone(s.atoms)
	for size := 1; size <= model.WordBytes && s.Codec.Dialect().IsSolidity(); size++ {
		for _, t := range []*model.Type{
			{Kind: model.Uint, Size: 8 * size}, {Kind: model.Int, Size: 8 * size}, {Kind: model.FixedBytes, Size: size},
		} {
			if !slices.ContainsFunc(s.atoms, func(a *model.Type) bool { return a.Kind == t.Kind && a.Size == t.Size }) {
				atoms = append(atoms, t)
			}
		}
	}
	return atoms
}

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
		for _, text := range awkward {
			add(model.Value{Bytes: []byte(text + "a")})
			add(model.Value{Bytes: []byte("a" + text)})
		}
		for _, text := range lookalikes {
			add(model.Value{Bytes: []byte(text)})
		}
	}
	return values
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
		list := &model.Type{Kind: model.Array, Parts: []*model.Type{atom}}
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
	filled := func(t *model.Type, n int) {
		v := model.Value{Items: make([]model.Value, n)}
		for i := range v.Items {
			if t.Item(&v, i).Kind == model.Bytes {
				v.Items[i].Bytes = []byte{0}
			}
		}
		cases = append(cases, enum.Case{Type: t, Value: Distinct(t, v)})
	}
	listOf := func(t *model.Type) *model.Type { return &model.Type{Kind: model.Array, Parts: []*model.Type{t}} }
	for _, n := range []int{127, 128, 255, 256, 257, 1025, 65535, 65537} {
		for _, t := range []*model.Type{blob, {Kind: model.String}} {
			cases = append(cases, enum.Case{Type: t, Value: model.Value{Bytes: pattern(n)}})
		}
	}
	for _, n := range []int{8, 33, 128, 257, 1025} {
		filled(listOf(number), n)
		filled(listOf(blob), n)
	}
	// What follows a long array has a large offset.
	pair := "pair(array(word),_)"
	later := []string{"bytes", "array(word)", "tup(bytes)", "sum(word,bytes)", "enum{A,B(bytes)}"}
	if s.Codec.Dialect().IsSolidity() {
		pair, later = "(uint8[],_)", []string{"bytes", "uint8[]", "bytes[1]", "(bytes)"}
	}
	for _, text := range later {
		for _, n := range []int{40, 2100} {
			t := s.mustParse(strings.Replace(pair, "_", text, 1))
			v := s.Universe.Least(t)
			v.Items[0].Items = make([]model.Value, n)
			cases = append(cases, enum.Case{Type: t, Value: Distinct(t, v)})
		}
	}
	for n := 4; n <= 300 && s.Codec.Dialect().IsSolidity(); n += n/2 + 1 {
		for _, t := range []*model.Type{number, blob} {
			filled(&model.Type{Kind: model.FixedArray, Size: n, Parts: []*model.Type{t}}, n)
		}
		if n < 50 {
			filled(&model.Type{Kind: model.Tuple, Parts: slices.Repeat([]*model.Type{number, blob}, n)[:n]}, n)
		}
	}
	return cases
}
