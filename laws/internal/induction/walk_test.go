package induction

import (
	"context"
	"errors"
	"maps"
	"slices"
	"testing"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/laws/internal/work"
	"example.com/abicheck/model"
)

var placedOnly = claim.Needs{Static: claim.Children, Dynamic: claim.Children}

type walked struct {
	ledger       work.Ledger
	steps, mixed uint64
	outcomes     uint64
	byKind       uint64
}

func (w *walked) add(c *Counts, _ uint64) error {
	w.ledger.Absorb(c.Ledger)
	w.steps, w.mixed = w.steps+c.Steps, w.mixed+c.MixedTails
	for _, tally := range c.Outcomes {
		w.outcomes += tally.Steps
	}
	for _, n := range c.ByKind.All() {
		w.byKind += n
	}
	return nil
}

// enum's Steps finds the states smallest first, through a heap, and shares no code with the walk. A test
// there holds it to the placements in real encodings.
func TestTheWalkRunsTheStepsThatAnIndependentOneFinds(t *testing.T) {
	for _, d := range []model.Dialect{model.Solcore, model.SolcoreRS, model.Solidity} {
		for _, depth := range []int{3, enum.AnyDepth} {
			bounds := enum.DefaultBounds()
			bounds.MaxWords = 8
			l := testenv.Must(testenv.Must(enum.New(d.Codec(), bounds)).Layouts(t.Context(), depth))
			want, states := walked{}, map[enum.State]bool{}
			for step := range l.Steps() {
				states[step.State] = true
				want.steps++
				if step.Production.MixesTails() {
					want.mixed++
				}
			}
			var (
				got walked
				at  Position
			)
			walk := Walk{Layouts: l, Needs: placedOnly, Workers: 2, Shards: 1, Position: &at}
			if err := walk.Run(t.Context(), got.add); err != nil {
				t.Fatal(err)
			}
			sameStates := slices.Equal(slices.Sorted(slices.Values(at.States)), slices.Sorted(maps.Keys(states)))
			sameSteps := got.steps == want.steps && got.outcomes == want.steps && got.byKind == want.steps
			ranEachOnce := got.ledger.Balances() && got.ledger.Done.Count == uint64(len(states))
			if !sameStates || !sameSteps || !ranEachOnce || got.mixed != want.mixed {
				t.Errorf("%s to depth %d: %+v, want %d states and %+v", d, depth, got, len(states), want)
			}
		}
	}
}

func TestOnlyEachShareOnceBalancesTheLedger(t *testing.T) {
	l := layoutsOf(t, model.Solcore.Rules(), 256, 3)
	for shares, want := range map[[3]int]bool{{0, 1, 2}: true, {2, 0, 1}: true, {0, 0, 0}: false, {0, 1, 1}: false} {
		var got walked
		for _, share := range shares {
			walk := Walk{Layouts: l, Needs: placedOnly, Workers: 1, Shard: share, Shards: 3, Position: &Position{}}
			if err := walk.Run(t.Context(), got.add); err != nil {
				t.Fatal(err)
			}
		}
		if got.ledger.Balances() != want {
			t.Errorf("shares %v: %+v", shares, got.ledger)
		}
	}
}

func TestAWalkThatIsStoppedAtEachCommitDoesTheSameWork(t *testing.T) {
	bounds := enum.DefaultBounds()
	bounds.MaxLen, bounds.MaxCtors = 3, 0
	l := testenv.Must(testenv.Must(enum.New(model.Solcore.Codec(), bounds)).Layouts(t.Context(), 3))
	var whole, resumed walked
	walk := Walk{Layouts: l, Needs: placedOnly, Workers: 1, Shard: 1, Shards: 2, Position: &Position{}}
	if err := walk.Run(t.Context(), whole.add); err != nil {
		t.Fatal(err)
	}
	stop := errors.New("stop")
	walk.Position = &Position{}
	for err := stop; err != nil; {
		err = walk.Run(t.Context(), func(c *Counts, n uint64) error { return errors.Join(resumed.add(c, n), stop) })
		if !walk.Position.Within(l) {
			t.Fatalf("%+v", walk.Position)
		}
	}
	if resumed != whole {
		t.Errorf("%+v, want %+v", resumed, whole)
	}
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	walk.Position = &Position{}
	if err := walk.Run(ended, resumed.add); err == nil || resumed != whole {
		t.Errorf("a walk that was told to stop gave %v and %+v", err, resumed)
	}
}

func TestAForeignPositionIsRefused(t *testing.T) {
	l := layoutsOf(t, model.Solcore.Rules(), 256, 1)
	roots, _ := l.Roots()
	for _, p := range []Position{{Next: -1}, {States: roots, Next: 2, WaveEnd: 1},
		{States: roots, WaveEnd: len(roots) + 1},
		{States: []enum.State{enum.State(len(l.Classes)) << 32}}} {
		if p.Within(l) {
			t.Errorf("%+v is accepted", p)
		}
	}
	if (&Position{States: roots}).Within(nil) || !(&Position{}).Within(nil) {
		t.Error("a run with no induction has exactly the empty position")
	}
}

func TestEachOutcomeHasOneTallyOfItsOwnSteps(t *testing.T) {
	l := layoutsOf(t, model.Solcore.Rules(), 256, 0)
	held, failed := Outcome{Held: claim.Value}, Outcome{Failed: claim.Value}
	var counts Counts
	for _, outcome := range []Outcome{held, held, failed, held} {
		counts.add(l.Classes[0], &l.Classes[0].Productions[0], outcome)
	}
	if want := []Tally{{held, 3}, {failed, 1}}; !slices.Equal(counts.Outcomes, want) {
		t.Errorf("%+v", counts.Outcomes)
	}
}
