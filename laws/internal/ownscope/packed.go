package ownscope

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/internal/core/exhibit"
	"example.com/abicheck/model"
)

var (
	packingLaws = &Group{[]*claim.Law{packedInjective, packedCollision}, checkPacking}

	packedInjective = &claim.Law{Name: "packed_injective", Title: "Packing is safe with one varying operand",
		Statement:  "Different values of one operand list have different packed encodings.",
		Hypotheses: []string{"at most one operand varies in length"}}
	packedCollision = &claim.Law{Name: "packed_collision", Title: "Packing collides with two", Witness: true,
		Statement: "With two operands that vary in length, different values can have one packed encoding."}
)

func checkPacking(s *search) {
	operands := []*model.Type{{Kind: model.FixedBytes, Size: 32}, {Kind: model.Bytes}}
	if small := (&model.Type{Kind: model.Uint, Size: 8}); s.solidity() {
		operands = append(operands, small, &model.Type{Kind: model.Int, Size: 16}, &model.Type{Kind: model.Bool},
			&model.Type{Kind: model.String}, &model.Type{Kind: model.Array, Parts: []*model.Type{small}},
			&model.Type{Kind: model.FixedArray, Size: 2, Parts: []*model.Type{small}})
	}
	injective, collides := s.of(packedInjective), s.of(packedCollision)
	var (
		smallest             *enum.Case
		witness              *exhibit.Exhibit
		ambiguous, twoOrMore int
	)
	for _, list := range argumentLists(operands, 3) {
		n, f, varying := must(s.codec.CompileArgs(list)), injective, 0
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
			f.Cases++
			switch {
			case err != nil:
				f.failEncoding(n, v, model.ByteOffsets, func() string { return "Packing fails: " + err.Error() + "." })
			case first == nil:
				seen[string(packed)] = v
			case f == injective:
				f.fail(n, v, func() exhibit.Exhibit { return packedTwins(n, v, first) })
			default:
				collided = true
				if keepSmallest(&smallest, n, v) {
					witness = packingWitness(n, v, first)
				}
			}
		}
		if collided {
			ambiguous++
		}
	}
	names := make([]string, len(operands))
	for i, t := range operands {
		names[i] = s.rules.Dialect.Format(t)
	}
	injective.Scope = "lists of up to 3 operands from " + strings.Join(names, ", ") +
		", with the numbers 0 and 1, and lengths of 0 to 2, or 32 bytes"
	collides.Scope = injective.Scope
	collides.Notes = []string{
		fmt.Sprintf("Of the %d lists with two or more such operands, %d have a collision.", twoOrMore, ambiguous)}
	collides.want("one-packing-"+s.rules.Dialect.String(), witness)
}

func operandValues(t *model.Type) []model.Value {
	numbers := []model.Value{{}, {Word: model.Word{1}}}
	pair := &model.Type{Parts: make([]*model.Type, 2)}
	two := argumentValues(pair, func(*model.Type) []model.Value { return numbers })
	switch t.Kind {
	case model.Bytes, model.String:
		return []model.Value{{}, {Bytes: []byte{0}}, {Bytes: []byte("a")}, {Bytes: []byte("a\x00")},
			{Bytes: make([]byte, 32)}}
	case model.Array:
		return append([]model.Value{{}, {Items: numbers[:1]}, {Items: numbers[1:]}}, two...)
	case model.FixedArray:
		return two
	}
	return numbers
}

func packingWitness(n *model.Node, a, b *model.Value) *exhibit.Exhibit {
	x, errA := n.Pack(a)
	y, errB := n.Pack(b)
	if cmp.Or(errA, errB) != nil || !bytes.Equal(x, y) || a.Equal(b) {
		return nil
	}
	return new(packedTwins(n, a, b))
}

func packedTwins(n *model.Node, a, b *model.Value) exhibit.Exhibit {
	lay := func(v *model.Value) exhibit.Exhibit {
		packed, _ := n.Pack(v) // the caller has packed it
		wire := []exhibit.WireWord{exhibit.Raw(packed, model.RoleData.String())}
		return exhibit.WithWire(n, v, wire, model.ByteOffsets)
	}
	e, twin := lay(a), lay(b)
	e.Kind, e.Twin = exhibit.OnePacking, &twin.Sample
	e.Why = "Nothing marks where one operand ends, so " + e.Value + " and " + twin.Value + " pack to the same bytes."
	return e
}

func rerunPacking(rules model.Rules, e exhibit.Exhibit) (*exhibit.Exhibit, error) {
	list, err := rules.Dialect.ParseSignature(e.Type)
	if err != nil {
		return nil, err
	}
	a, errA := rules.Dialect.ParseValue(list.Args, e.Value)
	b, errB := rules.Dialect.ParseValue(list.Args, e.Twin.Value)
	n, err := rules.Codec().CompileArgs(list.Args)
	if err := cmp.Or(errA, errB, err); err != nil {
		return nil, err
	}
	return packingWitness(n, &a, &b), nil
}
