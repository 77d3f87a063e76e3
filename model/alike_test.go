package model_test

import (
	"fmt"
	"slices"
	"testing"

	"example.com/abicheck/model"
)

// shortWires returns every wire of up to three words over a few, whole and without its last byte.
func shortWires() [][]byte {
	words := []model.Word{{0}, {1}, {2}, {32}, {0, 0, 0, 1 << 56}, *new(model.Word).Neg(&model.Word{32})}
	wires := [][]byte{nil}
	for i := 0; len(wires[i]) < 3*model.WordBytes; i++ {
		for _, word := range words {
			wires = append(wires, slices.Concat(wires[i], wireOf(word)))
		}
	}
	for _, wire := range wires[1:] {
		wires = append(wires, wire[:len(wire)-1])
	}
	return wires
}

func TestPoliciesThatRunAlikeGiveOneOutcome(t *testing.T) {
	policies := model.NamedPolicies()
	for _, l := range model.Leniencies() {
		policies = append(policies, model.Strict.Allow(l))
	}
	nodes := []*model.Node{compileArgs("f(bytes[])"), compileArgs("f(uint8,string)"), compile(model.Solcore, "bytes"),
		compile(model.Solcore, "sum(bool,pair(address,word))"), compile(model.SolcoreRS, "sum(bytes,pair(word,word))"),
		compile(model.Solcore, "array(enum{A,B(bool)})")}
	shared := 0
	for _, n := range nodes {
		for _, wire := range shortWires() {
			decoders, outcomes := make([]model.Decoder, len(policies)), make([]string, len(policies))
			for i, p := range policies {
				decoders[i].Policy, decoders[i].Work = p, 40
				v, err := decoders[i].Decode(n, wire)
				outcomes[i] = fmt.Sprint(model.FormatValue(n.Type(), v), err, decoders[i].Wrapped())
			}
			for i := range policies {
				for j, other := range policies {
					if i == j || !decoders[i].RunsAlike(other) {
						continue
					}
					shared++
					if outcomes[i] != outcomes[j] {
						t.Fatalf("%s on %x: %s gives %s, and %s gives %s",
							n.Type(), wire, policies[i], outcomes[i], other, outcomes[j])
					}
				}
			}
		}
	}
	if shared == 0 {
		t.Error("no two policies ran alike")
	}
}
