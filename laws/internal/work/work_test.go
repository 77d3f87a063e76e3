package work_test

import (
	"context"
	"errors"
	"maps"
	"slices"
	"testing"

	"example.com/abicheck/enum"
	"example.com/abicheck/laws/internal/work"
	"example.com/abicheck/model"
)

func TestOutputsAreCommittedInOrderThoughTheFirstFinishesLast(t *testing.T) {
	lastHasRun := make(chan struct{})
	run := func(unit int) int {
		switch unit {
		case 0:
			<-lastHasRun
		case 3:
			close(lastHasRun)
		}
		return unit
	}
	var committed []int
	err := work.InOrder(t.Context(), 2, 4, func() func(int) int { return run }, func(unit int) error {
		committed = append(committed, unit)
		return nil
	})
	if err != nil || !slices.Equal(committed, []int{0, 1, 2, 3}) {
		t.Errorf("committed %v, %v", committed, err)
	}
}

func TestAStoppedRunNeitherWaitsNorCommits(t *testing.T) {
	ctx, stop := context.WithCancelCause(t.Context())
	cause := errors.New("out of time")
	stuck := func(unit int) int {
		stop(cause)
		<-t.Context().Done()
		return unit
	}
	err := work.InOrder(ctx, 1, 2, func() func(int) int { return stuck }, func(int) error {
		return errors.New("a unit was committed")
	})
	if !errors.Is(err, cause) {
		t.Error(err)
	}
}

func setOf(ids ...uint64) (s work.Set) {
	for _, id := range ids {
		s.Add(id, 1)
	}
	return s
}

func TestShardsBalanceOnlyIfEachPieceIsDoneOnce(t *testing.T) {
	shared := setOf(1, 2, 3)
	for name, c := range map[string]struct {
		second   work.Ledger
		balances bool
	}{
		"the rest":          {work.Ledger{Shared: shared, Done: setOf(3, 2)}, true},
		"a piece lost":      {work.Ledger{Shared: shared, Done: setOf(2)}, false},
		"a piece repeated":  {work.Ledger{Shared: shared, Done: setOf(2, 2)}, false},
		"another plan":      {work.Ledger{Shared: setOf(2, 3), Done: setOf(2, 3)}, false},
		"own work not done": {work.Ledger{Shared: shared, Own: setOf(9), Done: setOf(2, 3)}, false},
	} {
		merged := work.Ledger{Shared: shared, Done: setOf(1)}
		merged.Absorb(c.second)
		if merged.Balances() != c.balances {
			t.Errorf("%s: Balances() = %t", name, merged.Balances())
		}
	}
}

func TestCoverageKeepsArgumentListsApartFromTuples(t *testing.T) {
	var coverage work.Coverage
	coverage.Add(enum.AnyDepth, &model.Type{Kind: model.Bool})
	coverage.Add(1, &model.Type{Kind: model.Tuple})
	coverage.Add(1, &model.Type{Kind: model.Tuple})
	coverage.Add(1, &model.Type{Kind: model.Tuple, Arguments: true})
	want := map[work.Cell]uint64{{enum.AnyDepth, "atom"}: 1, {1, "tuple"}: 2, {1, "argument list"}: 1}
	if got := maps.Collect(coverage.All()); !maps.Equal(got, want) {
		t.Error(got)
	}
}
