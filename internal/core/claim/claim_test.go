package claim_test

import (
	"fmt"
	"testing"

	"example.com/abicheck/internal/core/claim"
)

func ExampleNeeds_Of() {
	for obligation := range claim.IgnoresCursor.Needs.Of(false).Each() {
		fmt.Println(obligation.Name()+":", obligation.Says())
	}
	// Output:
	// static: If static, it has no tail and no dynamic child.
	// cursor: If static, it writes the same wherever the tail cursor is.
}

func TestEachObligationHasAStatementAndANameOfItsOwn(t *testing.T) {
	isTaken := map[string]bool{"": true}
	for o := range claim.All.Each() {
		if isTaken[o.Name()] || o.Says() == "" {
			t.Errorf("obligation %d is named %q, and says %q", o.Index(), o.Name(), o.Says())
		}
		isTaken[o.Name()] = true
	}
}

func TestEachInductiveLawNeedsSomethingAndRestsOnLawsOfTheTable(t *testing.T) {
	isListed := map[string]bool{}
	for _, law := range claim.Inductive {
		isListed[law.Name] = true
	}
	for _, law := range claim.Inductive {
		if law.Needs == (claim.Needs{}) {
			t.Errorf("%s would follow from nothing", law.Name)
		}
		for _, lemma := range law.RestsOn {
			if !isListed[lemma] {
				t.Errorf("%s rests on %s, which is no law", law.Name, lemma)
			}
		}
	}
}
