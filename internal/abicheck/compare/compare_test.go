package compare

import (
	"context"
	"slices"
	"strings"
	"testing"

	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

// changed returns a dialect's rules after a Change with that body.
func changed(d model.Dialect, body string) *interp.Rules {
	const header = "package rules\nimport \"example.com/abicheck/model\"\n"
	return loaded(d, header+"func Change(r *model.Rules) {\n"+body+"\n}\n")
}

func loaded(d model.Dialect, text string) *interp.Rules {
	change := interp.Change{Files: []interp.File{{Name: "rules.go", Text: text}}, Function: "Change"}
	return testenv.Must(testenv.Must(interp.Load(interp.Stock(), change)).Rules(d))
}

func stock(d model.Dialect) *interp.Rules { return changed(d, "") }

func optionsOf(before, after *interp.Rules, depth int) Options {
	o := Options{Depth: depth}
	for i, rules := range []*interp.Rules{before, after} {
		o.Sides[i] = Side{Name: []string{"old", "new"}[i], Rules: rules.Mixed(), Policy: rules.Dialect.Policy()}
	}
	return o
}

func compared(t *testing.T, before, after *interp.Rules, depth int) *Report {
	return testenv.Must(Run(t.Context(), optionsOf(before, after, depth)))
}

func rulesOf(r *Report) (rules []string) {
	for _, e := range r.Effects {
		rules = append(rules, e.Rule)
	}
	slices.Sort(rules)
	return rules
}

func TestEachDifferenceIsPutDownToItsOwnRule(t *testing.T) {
	solcore, solidity := stock(model.Solcore), stock(model.Solidity)
	for want, sides := range map[string][2]*interp.Rules{
		"Enum FixedBytes":   {solcore, stock(model.SolcoreRS)},
		"FixedBytes Struct": {solidity, solcore},
		"Enum":              {solcore, changed(model.Solcore, "r.TagBytes = 4")},
		"Arguments":         {solcore, changed(model.Solcore, "r.Arguments.Encode = r.Array.Encode")},
		"Enumerated":        {solidity, changed(model.Solidity, "r.Enumerated = r.FixedBytes")},
		// A tup of this bool has other bytes, though the bool alone has not.
		"Bool": {solcore, changed(model.Solcore, `r.Bool.Layout = func([]model.Layout, int) model.Frame {
			return model.Boxed(true, 1) }`)},
		"": {solcore, changed(model.Solcore, "r.String = r.Bytes")},
	} {
		if got := strings.Join(rulesOf(compared(t, sides[0], sides[1], 2)), " "); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// The arrays differ only because solcore-rs also marks a pair as Spread.
func TestTwoRulesThatMatterOnlyTogetherAreOneDifferenceEitherWay(t *testing.T) {
	testenv.Slow(t)
	a, b := stock(model.Solcore), stock(model.SolcoreRS)
	for _, r := range []*Report{compared(t, a, b, 3), compared(t, b, a, 3)} {
		if got := strings.Join(rulesOf(r), " "); got != "Array Enum FixedBytes" {
			t.Errorf("from %s: got %q", r.Dialects[0], got)
		}
	}
}

func TestADifferenceHasItsReadingsAndItsCost(t *testing.T) {
	r := compared(t, stock(model.Solcore), changed(model.Solcore, "r.Enum.Layout = r.Sum.Layout"), 2)
	e := r.Effects[0]
	// The word that goes is padding, which is 32 zero bytes.
	if e.Words != [2]int{3, 2} || e.Gas[0]-e.Gas[1] != 32*4 || e.ExtraWords[1] != -1 {
		t.Errorf("got %+v", e)
	}
	old, next := e.Readers[0], e.Readers[1]
	if old.Smallest.Outcome != Refused || next.Smallest.Outcome != Right || next.Misread == nil {
		t.Fatalf("got %+v and %+v", old, next)
	}
	if m := next.Misread; !strings.Contains(m.Type, "(enum{") || m.Read == m.Value {
		t.Errorf("got %+v", m)
	}
	if gas := calldataGas([]byte{0, 0, 1}); gas != 24 {
		t.Errorf("got %d gas", gas)
	}
}

func TestSelectorsAndTagsAreCompared(t *testing.T) {
	o := optionsOf(stock(model.Solcore), stock(model.Solidity), 1)
	o.Signatures = []string{"f(tup(pair(address,uint256)))", "transfer(address,uint256)"}
	hashes := testenv.Must(Run(t.Context(), o)).Hashes
	asked := hashes[len(hashes)-2:]
	want := [2][2]string{{"0x724658c1", "0x1727c3dd"}, {"0xa9059cbb", "0xa9059cbb"}}
	if asked[0].Values != want[0] || asked[1].Values != want[1] {
		t.Errorf("got %+v", asked)
	}
	if !slices.ContainsFunc(hashes, func(h Hash) bool { return h.Of[0] == "f(tup(word))" && h.differs() }) {
		t.Errorf("got %+v", hashes)
	}
	short := compared(t, stock(model.Solcore), changed(model.Solcore, "r.TagBytes = 4"), 1).Hashes
	if len(short) != 1 || short[0].Kind != "tag" || !strings.HasPrefix(short[0].Values[0], short[0].Values[1]) {
		t.Errorf("got %+v", short)
	}
}

func TestWhatWasNotRunIsIncomplete(t *testing.T) {
	before, after := stock(model.Solcore), changed(model.Solcore, "r.Enum.Layout = r.Sum.Layout")
	if r := compared(t, before, after, 0); r.Verdict != Incomplete || !slices.Contains(r.NotRun, "enum") {
		t.Errorf("got %s, %q", r.Verdict, r.NotRun)
	}
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if r := testenv.Must(Run(stopped, optionsOf(before, after, 2))); r.Verdict != Incomplete {
		t.Errorf("got %s", r.Verdict)
	}
}

func TestAWireThatOnlyOneSideCanHoldIsADifference(t *testing.T) {
	huge := changed(model.Solcore, `stock := r.Array.Encode
	r.Array.Encode = func(w *model.Writer, at, cursor int) int {
		if w.Len() == 2 { w.Pad(cursor, 1<<40) }
		return stock(w, at, cursor) }`)
	r := compared(t, stock(model.Solcore), huge, 1)
	if !slices.Equal(rulesOf(r), []string{"Array"}) || r.Effects[0].NoWire[1] == "" {
		t.Error(r.Document().Text())
	}
}

func TestAFileThatChangesNothingGetsANote(t *testing.T) {
	elsewhere := changed(model.Solcore, "if r.Dialect.IsSolidity() { r.Tuple = r.Pair }")
	r := compared(t, stock(model.Solcore), elsewhere, 0)
	if !slices.Contains(r.Notes, "new changes nothing in solcore.") {
		t.Errorf("got %q", r.Notes)
	}
}

func TestATypeThatOnlyOneSideCanLayOutIsIncomplete(t *testing.T) {
	wide := changed(model.Solcore, `stock := r.Tup.Layout
	r.Tup.Layout = func(parts []model.Layout, size int) model.Frame {
		if parts[0].Dynamic { return model.Boxed(false, 1<<40) }
		return stock(parts, size) }`)
	if r := compared(t, stock(model.Solcore), wide, 1); r.Verdict != Incomplete || r.TooWide == 0 || r.LeftOut > 0 {
		t.Error(r.Document().Text())
	}
}
