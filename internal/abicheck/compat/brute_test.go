package compat

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"example.com/abicheck/internal/common/values"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

var everyPolicy = flag.Bool("every-policy", false, "hold each set of types to brute force under both its policies")

// smallTypes applies each pattern to every choice of the parts.
func smallTypes(parts []string, patterns ...string) []string {
	all := slices.Clone(parts)
	for _, pattern := range patterns {
		for _, a := range parts {
			for _, b := range parts {
				all = add(all, strings.NewReplacer("_1", a, "_2", b).Replace(pattern))
			}
		}
	}
	return all
}

// allValues knows nothing of the reader. It is the whole product of fixed lists, which are longer than the search's.
func allValues(t *model.Type) (all []model.Value) {
	switch {
	case isByteString(t):
		for _, size := range []int{0, 1, 2, 32, 33, 64, 256} {
			for _, fill := range []string{"\x00", "z"} {
				all = append(all, model.Value{Bytes: []byte(strings.Repeat(fill, size))})
			}
		}
		return all
	case t.Bits() > 0:
		var top model.Word
		top.SetAllOne()
		for _, x := range []model.Word{{0}, {1}, {2}, {32}, {64}, {127}, {128}, {255}, {256}, top} {
			if holds(t, x) {
				all = append(all, model.Value{Word: x})
			}
		}
		return all
	case t.Kind.IsChoice():
		for i, part := range t.Parts {
			for _, payload := range allValues(part) {
				all = append(all, model.Value{Choice: i, Items: []model.Value{payload}})
			}
		}
		return all
	case t.Kind == model.Array:
		for length := 0; length <= 2 || length == 3 && len(all)*len(allValues(t.Parts[0])) < 300; length++ {
			all = append(all, products(slices.Repeat(t.Parts, length))...)
		}
		long := slices.Repeat(allValues(t.Parts[0])[:1], 256)
		return append(all, model.Value{Items: long})
	case t.Kind == model.FixedArray:
		return products(slices.Repeat(t.Parts, t.Size))
	}
	return products(t.Parts)
}

func products(parts []*model.Type) []model.Value {
	all := []model.Value{{}}
	for _, part := range parts {
		var longer []model.Value
		for _, item := range allValues(part) {
			for _, v := range all {
				longer = append(longer, model.Value{Items: append(slices.Clip(v.Items), item)})
			}
		}
		all = longer
	}
	return all
}

// A written is one value with its wire.
type written struct {
	value model.Value
	wire  []byte
}

// bruteForce returns the length of the shortest wire of each kind.
func bruteForce(writer, reader *model.Node, cases []written, policy model.Policy) map[Kind]int {
	shortest, decoder := map[Kind]int{}, model.Decoder{Policy: policy}
	for _, c := range cases {
		decoder.Work = spareWork + (c.value.Nodes()+len(c.wire)/model.WordBytes)*values.Weight(reader.Type())
		got, err := decoder.Decode(reader, c.wire)
		kind := Refused
		if err == nil {
			kind = Misread
			if len(match(member{"", writer.Type(), &c.value}, member{"", reader.Type(), got}).mismatches) == 0 {
				continue
			}
		}
		if best, found := shortest[kind]; !found || len(c.wire) < best {
			shortest[kind] = len(c.wire)
		}
	}
	return shortest
}

type grid struct {
	dialect model.Dialect
	policy  model.Policy
	types   []string
}

func (g grid) run(t *testing.T) {
	var nodes []*model.Node
	for _, text := range g.types {
		nodes = append(nodes, compile(g.dialect.Codec(), text))
	}
	verdicts := map[string]int{}
	for i, writer := range nodes {
		var cases []written
		for _, v := range allValues(writer.Type()) {
			cases = append(cases, written{v, testenv.Must(writer.Encode(&v))})
		}
		for j, reader := range nodes {
			s := newSearch(t.Context(), newChannel(writer, reader, g.policy), DefaultWork)
			s.run()
			pair := fmt.Sprintf("%s: %s read as %s", g.policy, g.types[i], g.types[j])
			if s.cut != nil && s.smallest[Misread] == nil {
				t.Errorf("%s: %v", pair, s.cut)
			}
			// The search may find more, since it knows the reader's tags, and its witnesses are run for real.
			want := bruteForce(writer, reader, cases, g.policy)
			for kind, length := range want {
				if w := s.smallest[kind]; w == nil || w.size.wireBytes > length {
					t.Errorf("%s: brute force has %s at %d bytes, and the search %v", pair, kind, length, lengthsOf(s))
				}
			}
			if len(want) == 0 && len(s.smallest) > 0 {
				t.Errorf("%s: brute force finds nothing, and the search %v", pair, lengthsOf(s))
			}
			verdicts[fmt.Sprint(slices.Sorted(maps.Keys(s.smallest)))]++
		}
	}
	t.Log(len(nodes)*len(nodes), "pairs:", verdicts)
	if len(verdicts) < 3 {
		t.Errorf("the pairs have only the verdicts %v", verdicts)
	}
}

var (
	solcorePatterns = []string{"pair(_1,_2)", "sum(_1,_2)", "tup(_1)", "array(_1)",
		"enum{A(_1),B(_2)}", "enum{B(_1),C}"}
	solidityPatterns = []string{"(_1 a,_2 b)", "(_1 b,_2 a)", "(_1 a)", "_1[]", "_1[2]"}
)

func solidityGrid() []string {
	return smallTypes([]string{"uint256", "uint8", "int8", "bool", "bytes"}, solidityPatterns...)
}

func TestTheSearchAgreesWithBruteForceOnTheSmallestTypes(t *testing.T) {
	grid{model.Solcore, model.SolcorePolicy, smallTypes([]string{"word", "bool"}, solcorePatterns...)}.run(t)
	grid{model.Solidity, model.SolcPolicy, smallTypes([]string{"uint8", "bytes"}, solidityPatterns...)}.run(t)
}

func TestTheSearchAgreesWithBruteForceOnSmallTypes(t *testing.T) {
	testenv.Slow(t)
	flat := smallTypes([]string{"unit", "word", "bool", "bytes"}, solcorePatterns...)
	nested := smallTypes([]string{"unit", "word", "array(bool)", "pair(word,bool)", "sum(unit,word)"},
		solcorePatterns...)
	structs := smallTypes([]string{"uint256", "uint8", "string", "bool[]", "(uint8 x,bool y)"}, solidityPatterns...)
	grids := []grid{
		{model.Solcore, model.SolcorePolicy, flat}, {model.SolcoreRS, model.SolcoreRSPolicy, nested},
		{model.Solidity, model.SolcPolicy, solidityGrid()}, {model.Solidity, model.Strict, structs},
	}
	if *everyPolicy {
		grids = append(grids,
			grid{model.SolcoreRS, model.SolcoreRSPolicy, flat}, grid{model.Solcore, model.SolcorePolicy, nested},
			grid{model.Solidity, model.Strict, solidityGrid()}, grid{model.Solidity, model.SolcPolicy, structs})
	}
	for _, g := range grids {
		g.run(t)
	}
}

func lengthsOf(s *search) map[Kind]int {
	lengths := map[Kind]int{}
	for kind, w := range s.smallest {
		lengths[kind] = w.size.wireBytes
	}
	return lengths
}
