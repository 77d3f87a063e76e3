package ownscope

import (
	"fmt"

	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/internal/core/exhibit"
	"example.com/abicheck/internal/core/guarded"
	"example.com/abicheck/model"
)

var (
	wrappingLaws = &Group{[]*claim.Law{wrappedOffsets}, checkWrappedOffsets}

	wrappedOffsets = &claim.Law{Name: "wrapped_offsets", Title: "Two decoders can read one wire differently",
		Statement: "Where positions wrap at 2^256, as they do for solc's calldata parameters, " +
			"one wire can have another value than it has where they do not.",
		Witness: true, Languages: claim.SolidityOnly}
)

const longestWrappedWire = 5 // words

func checkWrappedOffsets(s *search) {
	f := s.of(wrappedOffsets)
	f.Scope = fmt.Sprintf("wires of up to %d words over 0, 1, 96, 2^256-96 and one byte of data, "+
		"for bytes[], shortest first, until one smuggles that byte", longestWrappedWire)
	n := must(s.codec.Compile(&model.Type{Kind: model.Array, Parts: []*model.Type{{Kind: model.Bytes}}}))
	const payload = 0xaa
	words := []model.Word{{0}, {1}, {96}, *new(model.Word).Neg(&model.Word{96}), {0, 0, 0, payload << 56}}
	var found *exhibit.Exhibit
	for wires := [][]byte{nil}; found == nil && len(wires[0]) <= longestWrappedWire*model.WordBytes; wires = wires[1:] {
		f.Cases++
		v, err := guarded.Decode(&model.Decoder{Policy: model.SolcCalldataPolicy, Work: wireWork}, n, wires[0])
		if err == nil && len(v.Items) == 1 && string(v.Items[0].Bytes) == "\xaa" {
			found = twoValuesWitness(n, wires[0])
		}
		for _, word := range words {
			wires = append(wires, append(wires[0][:len(wires[0]):len(wires[0])], word.PaddedBytes(model.WordBytes)...))
		}
	}
	f.want("wrapped-offset", found)
}

func twoValuesWitness(n *model.Node, wire []byte) *exhibit.Exhibit {
	wrapping := model.Decoder{Policy: model.SolcCalldataPolicy, Trace: &model.Trace{}}
	plain := model.Decoder{Policy: model.Lenient, Trace: &model.Trace{}}
	onChain, err := guarded.Decode(&wrapping, n, wire)
	shown, plainErr := guarded.Decode(&plain, n, wire)
	if err != nil || plainErr != nil || !wrapping.Wrapped() || onChain.Equal(shown) {
		return nil
	}
	e, twin := exhibit.OfWire(n, onChain, wire, &wrapping), exhibit.OfWire(n, shown, wire, &plain)
	e.Kind, e.Twin = exhibit.TwoValues, &twin.Sample
	e.Why = fmt.Sprintf("For a calldata parameter, solc adds an offset modulo 2^256, goes back in the wire, and "+
		"gets %s. A decoder that reads zeros past the end gets %s.", e.Value, twin.Value)
	return &e
}

func rerunTwoValues(rules model.Rules, e exhibit.Exhibit) (*exhibit.Exhibit, error) {
	n, err := exhibit.ParseType(rules, e.WordBits, e.Type)
	if err != nil {
		return nil, err
	}
	wire, err := exhibit.Bytes(e.Wire)
	if err != nil {
		return nil, err
	}
	return twoValuesWitness(n, wire), nil
}
