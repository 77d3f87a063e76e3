package laws

import (
	"context"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"example.com/abicheck/enum"
)

// An output is what one unit of work found: its share of the result, and any new states.
type output struct {
	part   *Result
	states []enum.State
}

// inOrder runs units 0 to n-1 on workers, and commits their outputs in that
// order. So what has been committed is always a prefix of the work, whatever
// the number of workers, and a checkpoint needs only its length.
//
// When ctx ends it returns without waiting: a worker may be stuck in a caller's rule.
func inOrder(ctx context.Context, workers, n int, newWorker func() func(unit int) output, commit func(unit int, out output) error) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	type done struct {
		unit int
		out  output
	}
	var (
		claimed atomic.Int64
		group   errgroup.Group
		results = make(chan done, 16*workers)
		waiting = map[int]output{}
	)
	for range min(workers, n) {
		group.Go(func() error {
			work := newWorker()
			for unit := int(claimed.Add(1) - 1); unit < n && ctx.Err() == nil; unit = int(claimed.Add(1) - 1) {
				select {
				case results <- done{unit, work(unit)}:
				case <-ctx.Done():
				}
			}
			return nil
		})
	}
	for next := 0; next < n; {
		out, ready := waiting[next]
		switch {
		case ctx.Err() != nil: // a unit that was cut short must not be committed
			return context.Cause(ctx)
		case ready:
			if err := commit(next, out); err != nil {
				return err
			}
			delete(waiting, next)
			next++
		default:
			select {
			case d := <-results:
				waiting[d.unit] = d.out
			case <-ctx.Done():
			}
		}
	}
	return group.Wait()
}
