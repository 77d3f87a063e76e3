package induction

import (
	"bytes"
	"slices"
	"testing"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

func TestAConditionAloneBringsAllThatItBuildsOn(t *testing.T) {
	for alone, want := range map[claim.Obligations]claim.Obligations{
		claim.Static: claim.Children, claim.Tiling: claim.Children, claim.Value: claim.Children | claim.Tiling,
		claim.Strictness: claim.Children | claim.Tiling | claim.Value,
		claim.ByteWrap:   claim.Children | claim.Tiling | claim.Labels,
	} {
		if got := withFoundations(alone); got != alone|want {
			t.Errorf("%b brings %b, want %b", alone, got, want)
		}
	}
}

func TestAnOutcomeBreaksOnlyWhatIsNeededOfItsSort(t *testing.T) {
	needs := claim.Needs{Static: claim.Children | claim.Tiling, Dynamic: claim.Value}
	for outcome, want := range map[Outcome]bool{
		{Failed: claim.Children}: true, {Failed: claim.Tiling}: true, {Failed: claim.Value}: false, {}: false,
		{Dynamic: true, Failed: claim.Value}: true, {Dynamic: true, Failed: claim.Tiling}: false,
	} {
		if outcome.Breaks(needs) != want {
			t.Errorf("%+v: want %t", outcome, want)
		}
	}
}

func TestFlawsThatOnlyOneRunShows(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*model.Rules)
		want   claim.Obligations
	}{
		"a head that follows the cursor's parity": {func(r *model.Rules) {
			r.Unit.Layout = stock.Uint.Layout
			r.Unit.Encode = func(w *model.Writer, at, cursor int) int {
				w.Number(at, model.RoleData, cursor%2)
				return cursor
			}
		}, claim.Cursor},
		"a decoder that fails only when it is told no": {after(word, func(r *model.Reader, at int) {
			if !r.Allows(model.SumTag) {
				r.Atom(at).SetOne()
			}
		}), claim.Strictness},
		"an item in a block that is not claimed": {func(r *model.Rules) {
			r.Sum.Decode = func(r *model.Reader, at int) {
				if !r.Frame().Dynamic {
					stock.Sum.Decode(r, at)
					return
				}
				r.Follow(at)
				r.Choose(r.Number(0, model.RoleTag))
				if r.Part(0).Dynamic || r.Part(0).Head != 1 {
					r.Claim(r.Frame().Inner)
				}
				r.Claim(1)
				r.Child(0, 1)
				r.Claim(r.Frame().Inner)
			}
		}, claim.Strictness},
	} {
		rules := model.Solcore.Rules()
		c.change(&rules)
		if failed, why := failures(layoutsOf(t, rules, 256, 2), everything); failed&c.want == 0 {
			t.Errorf("%s fails %b:\n%s", name, failed, why)
		}
	}
}

func TestScalingTakesTheLastWriteOfEachWordOnTheWire(t *testing.T) {
	one := (&model.Word{1}).PaddedBytes(wordBytes)
	wire := slices.Concat(one, one)
	trace := &model.Trace{Spans: []model.Span{
		{Role: model.RoleOffset, Len: wordBytes}, {Role: model.RoleOffset, Start: wordBytes, Len: wordBytes},
		{Role: model.RoleData, Len: wordBytes}, {Role: model.RoleOffset, Start: 2 * wordBytes, Len: wordBytes}}}
	want := slices.Concat(one, (&model.Word{32}).PaddedBytes(wordBytes))
	if got := AppendScaled(nil, wire, trace, model.Solcore.Codec()); !bytes.Equal(got, want) {
		t.Errorf("%x", got)
	}
}

func TestUnitsHaveEachStateOnce(t *testing.T) {
	l := testenv.Must(testenv.Must(enum.New(model.Solcore.Codec(), enum.DefaultBounds())).Layouts(t.Context(), 4))
	roots, _ := l.Roots()
	states, want := slices.Repeat(roots, 4), 0
	for _, s := range states {
		want += len(l.Classes[s.Class()].Productions)
	}
	units, total := (&Walk{Layouts: l}).split(states)
	if len(units) < 2 || !slices.Equal(slices.Concat(units...), states) || total != uint64(want) {
		t.Errorf("%d units of %d steps, want several of %d", len(units), total, want)
	}
}
