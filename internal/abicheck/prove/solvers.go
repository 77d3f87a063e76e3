package prove

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"example.com/abicheck/internal/common/smt"
)

// This file shares work out among solvers.

const maxSolvers = 8

// newSolvers returns one for each core. The caller closes them.
func newSolvers(ctx context.Context, command []string) []*smt.Solver {
	solvers := make([]*smt.Solver, min(runtime.GOMAXPROCS(0), maxSolvers))
	for i := range solvers {
		solvers[i] = smt.NewSolver(ctx, command)
	}
	return solvers
}

func closeAll(solvers []*smt.Solver) {
	for _, solver := range solvers {
		solver.Close()
	}
}

// shareOut gives each of n tasks to the next solver that is free. It starts with the last,
// since the widest forms are last and take longest.
func shareOut(n int, solvers []*smt.Solver, do func(task int, solver *smt.Solver)) {
	var (
		taken atomic.Int64
		group sync.WaitGroup
	)
	next := func() int { return n - int(taken.Add(1)) }
	for _, solver := range solvers {
		group.Go(func() {
			for task := next(); task >= 0; task = next() {
				do(task, solver)
			}
		})
	}
	group.Wait()
}
