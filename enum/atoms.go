package enum

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"example.com/abicheck/model"
)

func defaultAtoms(d model.Dialect) []*model.Type {
	word := &model.Type{Kind: model.Uint, Size: 256}
	if !d.IsSolidity() {
		return []*model.Type{{Kind: model.Unit}, word, {Kind: model.Bool}}
	}
	return []*model.Type{word, {Kind: model.Uint, Size: 24}, {Kind: model.Int, Size: 24}, {Kind: model.Address},
		{Kind: model.Bool}, {Kind: model.FixedBytes, Size: 4}, {Kind: model.Function},
		{Kind: model.Bytes}, {Kind: model.String}}
}

func (u *Universe) addAtoms() error {
	types := u.bounds.Atoms
	if bits := u.codec.WordBits(); bits < 256 && u.codec.Dialect().IsSolidity() && !u.bounds.OnlyAtoms {
		return fmt.Errorf("the scope of solidity needs 256-bit words, not %d, since it has narrow atoms and "+
			"byte strings: use a solcore dialect, or the law side_conditions, which tries small widths", bits)
	}
	if !u.bounds.OnlyAtoms {
		types = append(defaultAtoms(u.codec.Dialect()), types...)
	}
	for _, t := range types {
		if !t.Kind.IsAtom() {
			return fmt.Errorf("%s is not an atom", u.codec.Dialect().Format(t))
		}
		node, err := u.codec.Compile(t)
		if err != nil {
			return err
		}
		same := func(e entry) bool {
			other := e.node.Type()
			return other.Kind == t.Kind && other.Size == t.Size && members(other) == members(t)
		}
		if !slices.ContainsFunc(u.atoms, same) {
			u.atoms = append(u.atoms, entry{node: node, values: u.Values(t)})
		}
	}
	return nil
}

// members counts those of a Solidity enum, if they are known.
func members(t *model.Type) int {
	if !t.Enumerated {
		return 0
	}
	return len(t.Names)
}

// Atoms returns the universe's types of depth 0.
func (u *Universe) Atoms() []*model.Type {
	types := make([]*model.Type, len(u.atoms))
	for i, a := range u.atoms {
		types[i] = a.node.Type()
	}
	return types
}

// Values returns the values that an atom takes: both ends of its range, and
// for byte strings the lengths on each side of a word.
func (u *Universe) Values(atom *model.Type) []model.Value {
	var top, half, lowest model.Word
	top.Rsh(top.SetAllOne(), uint(256-atom.Bits()))
	half.Rsh(&top, 1)
	words := []model.Word{{0}, {1}, top}
	switch {
	case atom.Kind == model.Unit:
		words = words[:1]
	case members(atom) > 0:
		words = slices.Compact([]model.Word{{0}, {uint64(members(atom) - 1)}})
	case atom.Kind == model.Bool:
		words = words[:2]
	case atom.Kind == model.Uint && atom.Size == 256:
		words = u.bounds.Words
	case atom.Kind == model.Int:
		words = []model.Word{{0}, *new(model.Word).SetAllOne(), half, *lowest.Not(&half)}
	case atom.Kind == model.Bytes:
		return []model.Value{{}, {Bytes: []byte{1}}, {Bytes: bytes.Repeat([]byte{0xab}, 32)},
			{Bytes: bytes.Repeat([]byte{0xcd}, 33)}}
	case atom.Kind == model.String:
		return []model.Value{{}, {Bytes: []byte("a")}, {Bytes: []byte(strings.Repeat("é", 17))}}
	}
	values := make([]model.Value, len(words))
	for i, w := range words {
		values[i].Word = w
	}
	return values
}
