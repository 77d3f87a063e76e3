package laws

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/abicheck/enum"
	"example.com/abicheck/model"
)

func studySignatures(l *lab) {
	f := l.of(signatureAmbiguity)
	f.Scope = "every type to depth 2 with enums of 2 constructors"
	var cases []enum.Case
	for cur := range l.cases(l.codec, enum.Bounds{Depth: 2, MaxLen: 2, MinCtors: 2, MaxCtors: 2}) {
		if cur.NewType {
			cases = append(cases, cur.Case())
		}
	}
	f.Direct = uint64(len(cases))
	slices.SortStableFunc(cases, func(a, b enum.Case) int { return cmp.Compare(a.Type.Nodes(), b.Type.Nodes()) })
	var (
		e     Exhibit
		found bool
		first = map[string]*enum.Case{}
	)
	for i := 0; i < len(cases) && !found; i++ {
		signature := l.codec.Preimage("f", cases[i].Type)
		if other := first[signature]; other != nil {
			e, found = signatureWitness(l.codec, *other, cases[i])
		} else {
			first[signature] = &cases[i]
		}
	}
	f.want("one-signature", e, found)
}

func signatureWitness(codec *model.Codec, a, b enum.Case) (Exhibit, bool) {
	x, y := must(codec.Compile(a.Type)), must(codec.Compile(b.Type))
	signature := codec.Preimage("f", a.Type)
	if signature != codec.Preimage("f", b.Type) || x.Frame().Head == y.Frame().Head {
		return Exhibit{}, false
	}
	e, twin := exhibit(x, &a.Value, model.ByteOffsets), exhibit(y, &b.Value, model.ByteOffsets)
	e.Kind, e.Twin = OneSignature, &twin.Sample
	e.Why = fmt.Sprintf("As the argument of f, both types sign as %q, but their heads have %d and %d words.", signature, x.Frame().Head, y.Frame().Head)
	return e, true
}

func rerunSignatures(rules model.Rules, e Exhibit) (Exhibit, bool, error) {
	var cases []enum.Case
	for _, s := range []Sample{e.Sample, *e.Twin} {
		n, v, err := parseCase(rules, 256, s.Type, s.Value)
		if err != nil {
			return Exhibit{}, false, err
		}
		cases = append(cases, enum.Case{Type: n.Type(), Value: v})
	}
	now, found := signatureWitness(rules.Codec(), cases[0], cases[1])
	return now, found, nil
}
