package suite

import (
	"math/big"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/model"
)

// outOfRange returns values just outside their types, which an encoder must refuse.
func (s *Suite) outOfRange() (tasks []Task) {
	add := func(t *model.Type, flaw string, invalid protocol.Unchecked) {
		c := enum.Case{Type: t, Value: s.Universe.Least(t)}
		tasks = append(tasks, Task{c, Operation{Op: protocol.Range, Invalid: &invalid, Flaw: flaw}})
	}
	number := func(bits int, plus int64, negate bool) protocol.Unchecked {
		n := new(big.Int).Lsh(big.NewInt(1), uint(bits))
		if n.Add(n, big.NewInt(plus)); negate {
			n.Neg(n)
		}
		return protocol.Unchecked{Number: n}
	}
	for _, t := range s.allAtoms() {
		switch t.Kind {
		case model.Uint:
			add(t, tooLarge, number(t.Size, 0, false))
			add(t, tooLarge, number(256, 5, false))
			add(t, negative, number(0, 0, true))
		case model.Int:
			add(t, tooLarge, number(t.Size-1, 0, false))
			add(t, tooSmall, number(t.Size-1, 1, true))
		case model.FixedBytes, model.Address:
			add(t, tooManyBytes, protocol.Unchecked{Bytes: pattern(t.Bits()/8 + 1)})
		}
	}
	add(s.mustParse("address"), tooFewBytes, protocol.Unchecked{Bytes: pattern(19)})
	one, large := number(0, 0, false), number(24, 0, false)
	for _, c := range s.under(s.mustParse("uint24"), []model.Value{{}}) {
		switch {
		case c.Type.Kind == model.Array:
			add(c.Type, tooLarge, protocol.Unchecked{Items: []protocol.Unchecked{large}})
		case len(c.Value.Items) == 2:
			add(c.Type, tooFewItems, protocol.Unchecked{Items: []protocol.Unchecked{one}})
			add(c.Type, tooManyItems, protocol.Unchecked{Items: []protocol.Unchecked{one, one, one}})
			add(c.Type, tooLarge, protocol.Unchecked{Items: []protocol.Unchecked{one, large}})
		}
	}
	return tasks
}
