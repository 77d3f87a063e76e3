package ownscope

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/internal/core/exhibit"
	"example.com/abicheck/model"
)

var (
	signatureLaws = &Group{[]*claim.Law{signatureAmbiguity}, checkSignatures}

	signatureAmbiguity = &claim.Law{Name: "signature_ambiguity",
		Title: "Signatures are ambiguous", Witness: true,
		Statement: "Two types can have one signature and different layouts.",
		Languages: claim.SolcoreOnly}
)

func checkSignatures(s *search) {
	f := s.of(signatureAmbiguity)
	f.Scope = "every type to depth 2 with enums of 2 constructors"
	var cases []enum.Case
	for cur := range s.cases(s.codec, enum.Bounds{Depth: 2, MaxLen: 2, MinCtors: 2, MaxCtors: 2}) {
		if cur.NewType {
			cases = append(cases, cur.Case())
		}
	}
	f.Cases = uint64(len(cases))
	slices.SortStableFunc(cases, func(a, b enum.Case) int { return cmp.Compare(a.Type.Nodes(), b.Type.Nodes()) })
	var e *exhibit.Exhibit
	first := map[string]*enum.Case{}
	for i := 0; i < len(cases) && e == nil; i++ {
		signature := s.codec.Preimage("f", cases[i].Type)
		if other := first[signature]; other != nil {
			e = signatureWitness(s.codec, *other, cases[i])
		} else {
			first[signature] = &cases[i]
		}
	}
	f.want("one-signature", e)
}

func signatureWitness(codec *model.Codec, a, b enum.Case) *exhibit.Exhibit {
	x, y := must(codec.Compile(a.Type)), must(codec.Compile(b.Type))
	signature := codec.Preimage("f", a.Type)
	if signature != codec.Preimage("f", b.Type) || x.Frame().Head == y.Frame().Head {
		return nil
	}
	e, twin := exhibit.Of(x, &a.Value, model.ByteOffsets), exhibit.Of(y, &b.Value, model.ByteOffsets)
	e.Kind, e.Twin = exhibit.OneSignature, &twin.Sample
	e.Why = fmt.Sprintf("As the argument of f, both types sign as %q, but their heads have %d and %d words.",
		signature, x.Frame().Head, y.Frame().Head)
	return &e
}

func rerunSignatures(rules model.Rules, e exhibit.Exhibit) (*exhibit.Exhibit, error) {
	var cases []enum.Case
	for _, s := range []exhibit.Sample{e.Sample, *e.Twin} {
		n, v, err := exhibit.ParseCase(rules, 256, s.Type, s.Value)
		if err != nil {
			return nil, err
		}
		cases = append(cases, enum.Case{Type: n.Type(), Value: v})
	}
	return signatureWitness(rules.Codec(), cases[0], cases[1]), nil
}
