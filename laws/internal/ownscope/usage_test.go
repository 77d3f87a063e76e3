package ownscope_test

import (
	"slices"
	"testing"

	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/internal/core/exhibit"
	"example.com/abicheck/laws/internal/ownscope"
	"example.com/abicheck/model"
)

// find runs the group that has a law, and returns what it found about that law.
func find(t *testing.T, rules model.Rules, name string) *ownscope.Finding {
	t.Helper()
	for _, group := range ownscope.Groups {
		if i := slices.IndexFunc(group.Laws, func(law *claim.Law) bool { return law.Name == name }); i >= 0 {
			return group.Check(t.Context(), rules)[group.Laws[i]]
		}
	}
	t.Fatalf("no group has %s", name)
	return nil
}

func TestAWitnessIsFoundAndRunsAgain(t *testing.T) {
	rules := model.Solidity.Rules()
	found := find(t, rules, "packed_collision")
	if found.Scope == "" || found.Counterexample != nil || len(found.Witnesses) == 0 {
		t.Fatalf("%+v", found)
	}
	for _, witness := range found.Witnesses {
		if again, err := ownscope.Rerun(rules, witness); err != nil || again == nil || again.Value != witness.Value {
			t.Errorf("%s runs again as %+v, %v", witness.Name, again, err)
		}
	}
}

func TestRerunRefusesAWitnessThatIsNotWhole(t *testing.T) {
	for _, kind := range []exhibit.WitnessKind{"", exhibit.TwoWires} {
		if _, err := ownscope.Rerun(model.Solcore.Rules(), exhibit.Exhibit{Kind: kind}); err == nil {
			t.Errorf("an empty witness of the kind %q ran", kind)
		}
	}
}

func TestAFaultAtAnAtomsBoundaryHasACounterexample(t *testing.T) {
	rules := model.Solidity.Rules()
	if found := find(t, rules, "atom_boundaries"); found.Cases == 0 || found.Counterexample != nil {
		t.Errorf("the stock rules: %+v", found)
	}
	rules.Int.Decode = rules.Uint.Decode
	if found := find(t, rules, "atom_boundaries"); found.Counterexample == nil {
		t.Errorf("integers that lose their sign: %+v", found)
	}
}
