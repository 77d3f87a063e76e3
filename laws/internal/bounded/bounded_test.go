package bounded_test

import (
	"slices"
	"strings"
	"testing"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/internal/core/exhibit"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/laws/internal/bounded"
	"example.com/abicheck/model"
)

var anyLength = bounded.Options{MaxWords: -1, Prefixes: 1}

func parse(t *testing.T, rules model.Rules, typeText, valueText string) (*model.Node, *model.Value) {
	t.Helper()
	n, v, err := exhibit.ParseCase(rules, 256, typeText, valueText)
	if err != nil {
		t.Fatal(err)
	}
	return n, &v
}

// checkAll runs every law on every case to depth 1.
func checkAll(rules model.Rules, options bounded.Options, withShortcuts bool) []bounded.Tally {
	options.Lookalikes = withShortcuts
	checker := bounded.NewChecker(bounded.Laws, options)
	checker.Reset(withShortcuts)
	universe := testenv.Must(enum.New(rules.Codec(), enum.DefaultBounds()))
	for cursor := range testenv.Must(universe.Cases(1)).All() {
		checker.Check(cursor.Node, cursor.Value)
	}
	return checker.Tallies
}

// forgetful rules decode every bool as false.
func forgetful() model.Rules {
	rules := model.Solcore.Rules()
	rules.Bool.Decode = func(r *model.Reader, at int) { r.Atom(at).Clear() }
	return rules
}

func TestEveryLawMeetsCasesAndPassesOnTheStockRules(t *testing.T) {
	for _, tally := range checkAll(model.Solcore.Rules(), anyLength, false) {
		if tally.Met == 0 || tally.Smallest != nil {
			t.Errorf("%s met %d cases, and failed on %v", tally.Name, tally.Met, tally.Smallest)
		}
	}
}

func TestTheShortcutsChangeNoTally(t *testing.T) {
	for _, rules := range []model.Rules{model.Solcore.Rules(), forgetful()} {
		full := checkAll(rules, anyLength, false)
		for i, quick := range checkAll(rules, anyLength, true) {
			if quick.Met != full[i].Met || (quick.Smallest == nil) != (full[i].Smallest == nil) {
				t.Errorf("%s: %+v with the shortcuts, and %+v without", quick.Name, quick, full[i])
			}
		}
	}
}

func TestAFaultyDecoderBreaksOnlyLawsThatDecodeOnTheSmallestCase(t *testing.T) {
	for _, tally := range checkAll(forgetful(), anyLength, false) {
		smallest := tally.Smallest
		if smallest != nil && !tally.Decodes() {
			t.Errorf("%s failed, and does not decode", tally.Name)
		}
		if tally.Law == bounded.T1 && (smallest == nil || smallest.Type.Kind != model.Bool) {
			t.Errorf("T1 fails on %v, want a lone bool", smallest)
		}
	}
}

func TestShowExplainsAFailureAndNothingElse(t *testing.T) {
	n, v := parse(t, forgetful(), "bool", "true")
	shown := bounded.Show(bounded.T1, anyLength, n, v)
	if shown == nil || shown.Decoded != "false" || !strings.Contains(shown.Why, "gives false, not true") {
		t.Errorf("true is shown as %+v", shown)
	}
	if shown := bounded.Show(bounded.T1, anyLength, n, &model.Value{}); shown != nil {
		t.Errorf("false comes back, and is shown as %+v", shown)
	}
}

func TestAPanicInARuleFailsTheCase(t *testing.T) {
	rules := model.Solcore.Rules()
	rules.Bool.Encode = func(*model.Writer, int, int) int { panic("unfinished") }
	if !bounded.NewChecker([]*bounded.Law{bounded.T1}, anyLength).FailsAt(parse(t, rules, "bool", "true")) {
		t.Error("it passed")
	}
}

func TestACaseThatIsLeftOutCountsForNoLaw(t *testing.T) {
	checker := bounded.NewChecker(bounded.Laws, bounded.Options{MaxWords: 3, Prefixes: 1})
	isCounted := func(tally bounded.Tally) bool { return tally.Met > 0 }
	leftOut := checker.Check(parse(t, model.Solcore.Rules(), "array(bool)", "[true,true]"))
	if !leftOut || slices.ContainsFunc(checker.Tallies, isCounted) {
		t.Errorf("a wire of four words was checked: %+v", checker.Tallies)
	}
	leftOut = checker.Check(parse(t, model.Solcore.Rules(), "array(bool)", "[true]"))
	if leftOut || !slices.ContainsFunc(checker.Tallies, isCounted) {
		t.Error("a wire of three words was left out")
	}
}

func TestALawOnStaticPartsMeetsADynamicCaseAndOneOnStaticTypesDoesNot(t *testing.T) {
	checker := bounded.NewChecker(bounded.Laws, anyLength)
	checker.Check(parse(t, model.Solcore.Rules(), "array(bool)", "[true]"))
	for _, tally := range checker.Tallies {
		if isMet := tally.Met > 0; isMet != (tally.Types != claim.StaticTypes) {
			t.Errorf("%s met %d cases", tally.Name, tally.Met)
		}
	}
}

func TestASideConditionThatLeavesCasesOutIsNamedOnce(t *testing.T) {
	rules := model.Solcore.Rules()
	rules.Bool.Encode = func(w *model.Writer, _, cursor int) int {
		w.Require(false, "no-bools")
		return cursor
	}
	checker := bounded.NewChecker(bounded.Laws, anyLength)
	checker.Check(parse(t, rules, "bool", "true"))
	checker.Check(parse(t, rules, "bool", "false"))
	if !slices.Equal(checker.Unmet, []string{"no-bools"}) {
		t.Error(checker.Unmet)
	}
}

func TestFailsSpeaksOfOneCaseAlone(t *testing.T) {
	rules, checker := forgetful(), bounded.NewChecker(bounded.Laws, anyLength)
	for _, flag := range []uint64{1, 0} {
		c := enum.Case{Type: &model.Type{Kind: model.Bool}, Value: model.Value{Word: model.Word{flag}}}
		if checker.Fails(rules.Codec(), c) != (flag == 1) {
			t.Errorf("it is wrong about %s", c)
		}
	}
}
