package enum

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

func TestLayoutsFollowJustThePlacementsWithinTheLongestWire(t *testing.T) {
	l := &Layouts{LongestWire: 3}
	for probe, want := range map[[2]int]bool{
		{3, 3}: true, {0, 0}: true, {4, 3}: false, {3, 4}: false, {-1, 0}: false, {0, -1}: false} {
		if l.Follows(&model.Visit{At: probe[0], Cursor: probe[1]}) != want {
			t.Errorf("%v: want %t", probe, want)
		}
	}
}

func TestEachItemOfALevelOfAnyDepthHasTheLayoutOfItsProbe(t *testing.T) {
	u := universe(model.Solcore, func(b *Bounds) { b.MaxWords = 6 })
	l := testenv.Must(u.Layouts(t.Context(), AnyDepth))
	for _, c := range l.Classes {
		for _, p := range c.Productions {
			for i, item := range p.Items {
				probe := p.Node.Part(partOf(p.Node.Type(), p.top.Choice, i))
				if probe.Frame().Layout != l.Classes[item].Layout {
					t.Fatalf("%s has an item %s over a probe of %+v", c, l.Classes[item], probe.Frame())
				}
			}
		}
	}
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if _, err := u.Layouts(stopped, AnyDepth); !errors.Is(err, context.Canceled) {
		t.Errorf("a level that was cut short gives %v", err)
	}
}

func TestALevelOfAnyDepthFilesAProductionUnderItsTailAtTheStartOfAWire(t *testing.T) {
	const limit = 3
	rules := model.Solcore.Rules()
	rules.Unit.Encode = func(_ *model.Writer, at, cursor int) int { return cursor + limit - min(at+cursor, 1) }
	u := testenv.Must(New(rules.Codec(),
		Bounds{Depth: AnyDepth, MaxWords: limit, OnlyAtoms: true, Atoms: []*model.Type{{}}}))
	first := testenv.Must(u.Layouts(t.Context(), AnyDepth)).Classes[0]
	if first.Tail != limit || first.Productions[0].Items != nil {
		t.Errorf("the first class is %s", first)
	}
}

func TestStepsAreDescribedAndFilled(t *testing.T) {
	l := testenv.Must(universe(model.Solcore, func(*Bounds) {}).Layouts(t.Context(), 2))
	var text strings.Builder
	for step := range l.Steps() {
		text.WriteString(l.Describe(step.State, step.Production) + "\n")
		var v model.Value
		l.Fill(&v, step.Production)
		if len(v.Items) != len(step.Production.Items) {
			t.Fatalf("%d items", len(v.Items))
		}
	}
	const want = "sum, branch 2 of 2, in a head area of 2, item 0 dynamic(head 1, tail 1); as dynamic(head 1, tail 3)"
	if !strings.Contains(text.String(), want) || !strings.Contains(text.String(), "as static(head 1)") {
		t.Errorf("no step is %q", want)
	}
}

func TestArgumentLayoutsHaveEveryListOfTheClassesBelow(t *testing.T) {
	for _, c := range []struct{ depth, asked, below int }{{2, 2, 1}, {3, 2, 1}, {2, 4, 1}, {1, 1, 0}, {0, 4, -1}} {
		l := testenv.Must(universe(model.Solcore, unchanged).Layouts(t.Context(), c.depth))
		members, known := 0, len(l.Classes)
		for _, class := range l.Classes {
			if class.Depth == c.below {
				members++
			}
		}
		if err := l.AddArguments(t.Context(), c.asked); err != nil {
			t.Fatal(err)
		}
		lists, want := 0, 1+members+members*members
		for _, class := range l.Classes[known:] {
			lists += len(class.Productions)
		}
		if members == 0 {
			want = 0
		}
		if lists != want {
			t.Errorf("%+v: %d argument lists, want %d", c, lists, want)
		}
	}
}

func TestArgumentLayoutsCountTowardsTheLongestWireAndItsLimit(t *testing.T) {
	for words, fits := range map[int]bool{100: true, maxPosition + 1: false} {
		rules := model.Solcore.Rules()
		rules.Arguments.Layout = func([]model.Layout, int) model.Frame { return model.Boxed(false, words) }
		l := testenv.Must(testenv.Must(New(rules.Codec(), DefaultBounds())).Layouts(t.Context(), 1))
		err := l.AddArguments(t.Context(), 1)
		if (err == nil) != fits || fits && l.LongestWire != words {
			t.Errorf("lists of %d words: the longest wire has %d, and the error is %v", words, l.LongestWire, err)
		}
	}
}

func TestALevelHasEachClassesCheapestProductionsFirst(t *testing.T) {
	l := testenv.Must(universe(model.Solcore, unchanged).Layouts(t.Context(), 3))
	byCost := func(a, b Production) int { return cmp.Compare(l.costOf(&a), l.costOf(&b)) }
	for _, c := range l.Classes {
		if !slices.IsSortedFunc(c.Productions, byCost) || c.cost != l.costOf(&c.Productions[0]) {
			t.Fatalf("%s is out of order", c)
		}
	}
}

func TestArgumentLayoutsOfALoneAtomCanBeEncoded(t *testing.T) {
	u := universe(model.Solcore, func(b *Bounds) { b.OnlyAtoms, b.Atoms = true, []*model.Type{{Kind: model.Bool}} })
	l := testenv.Must(u.Layouts(t.Context(), 1))
	if err := l.AddArguments(t.Context(), 1); err != nil {
		t.Fatal(err)
	}
	lists := 0
	for c := range l.Cover() {
		if c.Type.Arguments {
			lists++
			testenv.Must(testenv.Must(u.codec.Compile(c.Type)).Encode(&c.Value))
		}
	}
	if lists < 3 {
		t.Errorf("only %d cases are argument lists", lists)
	}
}
