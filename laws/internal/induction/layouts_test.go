package induction

import (
	"strings"
	"testing"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/model"
)

// This file has the conditions that only a designer's layout can break.

// withHiddenHead gives a dynamic argument list a head of some words, which write fills. Its layout claims a head
// area that is spare words too long.
func withHiddenHead(words, spare int, write func(w *model.Writer, at, cursor int) (newCursor int)) model.Rules {
	rules := model.Solidity.Rules()
	rules.Arguments.Layout = func(parts []model.Layout, size int) model.Frame {
		f := rules.Tuple.Layout(parts, size)
		if f.Dynamic {
			f.Head, f.Inner = words, f.Inner+spare
		}
		return f
	}
	rules.Arguments.Encode = func(w *model.Writer, at, cursor int) int {
		if !w.Frame().Dynamic {
			return w.Children(at, cursor)
		}
		cursor = write(w, at, cursor)
		w.Enter(cursor)
		return cursor + w.Children(0, w.Frame().Inner-spare)
	}
	return rules
}

// offsetFromTail writes the head's offset in a region that starts at the tail.
func offsetFromTail(target int) encoder {
	return func(w *model.Writer, at, cursor int) int {
		w.Enter(cursor)
		w.Offset(at-cursor, target)
		w.Enter(-cursor)
		return cursor
	}
}

func TestAHiddenHeadHoldsAtMostAnOffsetOfOneWordToTheTail(t *testing.T) {
	const tooMuch, tooLong = "holds more than an offset", "longer than the whole wire"
	toTail := func(w *model.Writer, at, cursor int) int { w.Offset(at, cursor); return cursor }
	for name, c := range map[string]struct {
		rules model.Rules
		why   string
	}{
		"an offset":                       {withHiddenHead(1, 0, toTail), ""},
		"no head":                         {withHiddenHead(0, 0, stock.Unit.Encode), ""},
		"a head area that the wire lacks": {withHiddenHead(1, 1, toTail), tooLong},
		"an offset of no words":           {withHiddenHead(1, 0, offsetFromTail(0)), tooMuch},
		"an offset into the tail":         {withHiddenHead(1, 0, offsetFromTail(1)), tooMuch},
		"a number": {withHiddenHead(1, 0, func(w *model.Writer, at, cursor int) int {
			w.Number(at, model.RoleLength, 1)
			return cursor
		}), tooMuch},
		"a number, and the offset in the tail": {withHiddenHead(1, 0, func(w *model.Writer, at, cursor int) int {
			w.Number(at, model.RoleLength, 0)
			w.Offset(cursor, cursor)
			return cursor + 1
		}), tooMuch},
		"an offset and a number": {withHiddenHead(2, 0, func(w *model.Writer, at, cursor int) int {
			w.Number(at+1, model.RoleLength, 0)
			return toTail(w, at, cursor)
		}), tooMuch},
	} {
		l := layoutsOf(t, c.rules, 256, 2)
		if err := l.AddArguments(t.Context(), 2); err != nil {
			t.Fatal(err)
		}
		expectOnly(t, name, l, claim.Arguments, c.why)
	}
}

// expectOnly checks one obligation. It must fail alone and for that reason, or hold if there is no reason.
func expectOnly(t *testing.T, name string, l *enum.Layouts, needed claim.Obligations, reason string) {
	t.Helper()
	want := needed
	if reason == "" {
		want = 0
	}
	if failed, why := failures(l, claim.Everywhere(needed)); failed != want || !strings.Contains(why, reason) {
		t.Errorf("%s fails %b, want %b and %q:\n%s", name, failed, want, reason, why)
	}
}

// withDynamicUnit gives unit a tail of some zeros, and an offset to some words past that tail's end.
func withDynamicUnit(tail, past int, decode decoder) model.Rules {
	rules := model.Solcore.Rules()
	rules.Unit = model.Rule{Layout: stock.Bytes.Layout, Decode: decode,
		Encode: func(w *model.Writer, at, cursor int) int {
			w.Offset(at, cursor+tail+past)
			w.Pad(cursor, tail)
			return cursor + tail
		}}
	return rules
}

func TestAnOffsetMayPointToTheEndOfItsTailOnlyForAnEmptyBlock(t *testing.T) {
	const outside = "outside the node's own tail"
	follows := func(r *model.Reader, at int) { r.Follow(at) }
	reads := func(r *model.Reader, at int) { r.Follow(at); r.Number(0, model.RoleLength) }
	for name, c := range map[string]struct {
		rules model.Rules
		why   string
	}{
		"an empty block":          {withDynamicUnit(1, 0, follows), ""},
		"no tail to point into":   {withDynamicUnit(0, 0, reads), ""},
		"a block that is read":    {withDynamicUnit(1, 0, reads), outside},
		"an empty block too late": {withDynamicUnit(1, 1, follows), outside},
	} {
		expectOnly(t, name, layoutsOf(t, c.rules, 256, 0), claim.Offsets, c.why)
	}
}

func TestOnlyADynamicNodeUnderStrictnessMayAskWhereTheLastBlockEnded(t *testing.T) {
	asks := func(r *model.Reader, _ int) { r.End() }
	for name, c := range map[string]struct {
		rule   func(*model.Rules) *model.Rule
		needed claim.Obligations
		why    string
	}{
		"dynamic":                {array, claim.Strictness, ""},
		"static":                 {word, claim.Strictness, "a static node asks"},
		"dynamic, with no check": {array, claim.Value, "no selected law checks that"},
	} {
		rules := model.Solcore.Rules()
		after(c.rule, asks)(&rules)
		failed, why := failures(layoutsOf(t, rules, 256, 1), claim.Everywhere(c.needed))
		if (failed == 0) != (c.why == "") || !strings.Contains(why, c.why) {
			t.Errorf("%s fails %b:\n%s", name, failed, why)
		}
	}
}

func TestAStepThatBreaksASideConditionChecksNothingAndLeadsNowhere(t *testing.T) {
	rules := model.Solcore.Rules()
	rules.Pair.Encode = func(w *model.Writer, at, cursor int) int {
		w.Require(false, "no-pairs")
		return w.Children(at, cursor)
	}
	l := layoutsOf(t, rules, 256, 1)
	c := NewChecker(l, everything)
	for step := range l.Steps() {
		outcome := c.Check(step.State, step.Production)
		isLeftOut := outcome == Outcome{Dynamic: outcome.Dynamic, Unmet: "no-pairs"} && len(c.Probes()) == 0
		if isPair := step.Production.Node.Type().Kind == model.Pair; isPair != isLeftOut {
			t.Fatalf("%s: %+v", l.Describe(step.State, step.Production), outcome)
		}
	}
}

func TestAHeadMayChangeWithACursorThatASideConditionRulesOut(t *testing.T) {
	rules := model.Solcore.Rules()
	rules.Unit.Layout = stock.Uint.Layout
	rules.Unit.Encode = func(w *model.Writer, at, cursor int) int {
		w.Require(cursor%2 == 1, "odd-cursor")
		w.Number(at, model.RoleData, cursor%2)
		return cursor
	}
	if failed, why := failures(layoutsOf(t, rules, 256, 0), claim.Needs{Static: claim.Cursor}); failed != 0 {
		t.Error(why)
	}
}
