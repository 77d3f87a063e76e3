package laws

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"example.com/abicheck/enum"
	"example.com/abicheck/model"
)

func studyPacking(l *lab) {
	operands := []*model.Type{{Kind: model.FixedBytes, Size: 32}, {Kind: model.Bytes}}
	if small := (&model.Type{Kind: model.Uint, Size: 8}); l.solidity() {
		operands = append(operands, small, &model.Type{Kind: model.Int, Size: 16}, &model.Type{Kind: model.Bool}, &model.Type{Kind: model.String},
			&model.Type{Kind: model.Array, Parts: []*model.Type{small}}, &model.Type{Kind: model.FixedArray, Size: 2, Parts: []*model.Type{small}})
	}
	injective, collides := l.of(packedInjective), l.of(packedCollision)
	var (
		smallest             *enum.Case
		witness              Exhibit
		found                bool
		ambiguous, twoOrMore int
	)
	for _, list := range argumentLists(operands, 3) {
		n, f, varying := must(l.codec.CompileArgs(list)), injective, 0
		for i := range list.Parts {
			if n.Part(i).Frame().Dynamic {
				varying++
			}
		}
		if varying > 1 {
			f, twoOrMore = collides, twoOrMore+1
		}
		seen, values, collided := map[string]*model.Value{}, argumentValues(list, operandValues), false
		for i := range values {
			v := &values[i]
			packed, err := n.Pack(v)
			first := seen[string(packed)]
			switch f.Direct++; {
			case err != nil:
				f.failEncoding(n, v, model.ByteOffsets, func() string { return "Packing fails: " + err.Error() + "." })
			case first == nil:
				seen[string(packed)] = v
			case f == injective:
				f.fail(n, v, func() Exhibit { e, _ := packingWitness(n, v, first); return e })
			default:
				if collided = true; keepSmallest(&smallest, n, v) {
					witness, found = packingWitness(n, v, first)
				}
			}
		}
		if collided {
			ambiguous++
		}
	}
	names := make([]string, len(operands))
	for i, t := range operands {
		names[i] = l.rules.Dialect.Format(t)
	}
	injective.Scope = "lists of up to 3 operands from " + strings.Join(names, ", ") + ", with the numbers 0 and 1, and lengths of 0 to 2, or 32 bytes"
	collides.Scope = injective.Scope
	collides.Notes = []string{fmt.Sprintf("Of the %d lists with two or more such operands, %d have a collision.", twoOrMore, ambiguous)}
	collides.want("one-packing-"+l.rules.Dialect.String(), witness, found)
}

func operandValues(t *model.Type) []model.Value {
	numbers := []model.Value{{}, {Word: model.Word{1}}}
	two := argumentValues(&model.Type{Parts: make([]*model.Type, 2)}, func(*model.Type) []model.Value { return numbers })
	switch t.Kind {
	case model.Bytes, model.String:
		return []model.Value{{}, {Bytes: []byte{0}}, {Bytes: []byte("a")}, {Bytes: []byte("a\x00")}, {Bytes: make([]byte, 32)}}
	case model.Array:
		return append([]model.Value{{}, {Items: numbers[:1]}, {Items: numbers[1:]}}, two...)
	case model.FixedArray:
		return two
	}
	return numbers
}

func packingWitness(n *model.Node, a, b *model.Value) (Exhibit, bool) {
	x, errA := n.Pack(a)
	y, errB := n.Pack(b)
	lay := func(v *model.Value, packed []byte) Exhibit {
		return exhibitWire(n, v, []WireWord{rawBytes(packed, model.RoleData.String())}, model.ByteOffsets)
	}
	e, twin := lay(a, x), lay(b, y)
	e.Kind, e.Twin = OnePacking, &twin.Sample
	e.Why = "Nothing marks where one operand ends, so " + e.Value + " and " + twin.Value + " pack to the same bytes."
	return e, cmp.Or(errA, errB) == nil && bytes.Equal(x, y) && !a.Equal(b)
}

func rerunPacking(rules model.Rules, e Exhibit) (Exhibit, bool, error) {
	list, err := rules.Dialect.ParseSignature(e.Type)
	if err != nil {
		return Exhibit{}, false, err
	}
	a, errA := rules.Dialect.ParseValue(list.Args, e.Value)
	b, errB := rules.Dialect.ParseValue(list.Args, e.Twin.Value)
	n, err := rules.Codec().CompileArgs(list.Args)
	if err := cmp.Or(errA, errB, err); err != nil {
		return Exhibit{}, false, err
	}
	now, found := packingWitness(n, &a, &b)
	return now, found, nil
}
