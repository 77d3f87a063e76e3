package induction

import (
	"maps"
	"slices"
	"testing"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/model"
)

func TestAReducedWalkRunsTheStandInsOfEveryItem(t *testing.T) {
	l := layoutsOf(t, model.Solcore.Rules(), 256, 4)
	roots, _ := l.Roots()
	want, items := map[enum.State]bool{}, map[int]bool{}
	for _, root := range roots {
		want[root] = true
	}
	for step := range l.Steps() {
		for _, item := range step.Production.Items {
			items[int(item)] = true
		}
	}
	for id := range items {
		class := l.Classes[id]
		for moved := range max(l.LongestWire, class.Words()+1) + 1 {
			isSwept := class.Depth <= 2 && moved <= l.LongestWire
			if isSwept || moved == 0 || moved == class.Words()+1 {
				want[l.State(id, 0, class.Layout.Head+moved)] = true
				want[l.State(id, moved, class.Layout.Head+moved)] = true
			}
		}
	}
	walk := Walk{Layouts: l, Needs: placedOnly, Workers: 1, Shards: 1, Reduced: true, Position: &Position{}}
	if err := walk.Run(t.Context(), new(walked).add); err != nil {
		t.Fatal(err)
	}
	if got := walk.Position.States; !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(maps.Keys(want))) {
		t.Errorf("%d states, which are not the %d wanted", len(got), len(want))
	}
}

func TestStandInsSpeakOnlyForItemsInsideTheirNode(t *testing.T) {
	for name, c := range map[string]struct {
		at, cursor int
		want       claim.Obligations
	}{
		"the stock rule":           {0, 0, 0},
		"a head before the wire":   {-1, 0, placing},
		"a cursor inside the head": {0, -1, placing},
		"a cursor past the tail":   {0, 1, placing},
	} {
		rules := model.Solcore.Rules()
		rules.Tup.Encode = func(w *model.Writer, at, cursor int) int {
			if w.Frame().Dynamic || w.Frame().Head == 0 {
				return stock.Tup.Encode(w, at, cursor)
			}
			w.Child(0, at+c.at, cursor+c.cursor)
			return cursor
		}
		l := layoutsOf(t, rules, 256, 1)
		checker := NewChecker(l, placedOnly)
		checker.reduced = true
		var failed claim.Obligations
		roots, _ := l.Roots()
		for _, root := range roots {
			for _, p := range l.Classes[root.Class()].Productions {
				failed |= checker.Check(root, &p).Failed
			}
		}
		if failed != c.want {
			t.Errorf("%s fails %b", name, failed)
		}
	}
}
