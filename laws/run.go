package laws

import (
	"context"
	"errors"

	"example.com/abicheck/enum"
	"example.com/abicheck/model"
)

// A run is one call of Check. Its work is a fixed list of units of concrete
// cases, and then the induction, which finds its work as it goes.
type run struct {
	cfg      Config
	laws     lawSet
	codec    *model.Codec
	universe *enum.Universe
	result   *Result

	cases   *enum.Cases
	layouts *enum.Layouts
	cover   []enum.Case
	batches []batch

	at    position
	saver *saver
}

// A batch is some units of one sort. Each goroutine makes its own worker.
type batch struct {
	units     int
	newWorker func(ctx context.Context) func(unit int) *Result
}

// A position says how far a run has got.
type position struct {
	// Units counts this shard's finished units of concrete cases.
	Units int `json:"units"`
	// States has every state found, in order. Those before Next are finished or
	// another shard's, and those from Next to WaveEnd are being worked on.
	States  []enum.State `json:"states"`
	Next    int          `json:"next"`
	WaveEnd int          `json:"waveEnd"`
}

func (r *run) execute(ctx context.Context) error {
	err := r.prepare(ctx)
	if err == nil {
		err = r.resume()
	}
	for _, stage := range []func(context.Context) error{r.runUnits, r.runInduction} {
		if err == nil {
			err = stage(ctx)
		}
	}
	stopped := func() bool { return ctx.Err() != nil && errors.Is(err, context.Cause(ctx)) }
	if err == nil || stopped() {
		if err := r.saver.save(r); err != nil {
			return err
		}
	}
	if err == nil {
		err = r.confirmSteps(ctx)
	}
	if stopped() {
		r.result.Unfinished = []string{"The rest of the run, which was stopped: " + err.Error() + "."}
		return nil
	}
	return err
}

func (r *run) runUnits(ctx context.Context) error {
	all := 0
	for _, b := range r.batches {
		all += b.units
	}
	mine, first := r.cfg.Shard.share(all), r.at.Units
	newWorker := func() func(int) output {
		workers := make([]func(int) *Result, len(r.batches))
		return func(k int) output {
			i, unit := 0, r.cfg.Shard.Index+(first+k)*r.cfg.Shard.Count
			for ; unit >= r.batches[i].units; i++ {
				unit -= r.batches[i].units
			}
			if workers[i] == nil {
				workers[i] = r.batches[i].newWorker(ctx)
			}
			return output{part: workers[i](unit)}
		}
	}
	return inOrder(ctx, r.cfg.Workers, mine-first, newWorker, func(_ int, out output) error {
		r.result.absorb(out.part)
		r.at.Units++
		return r.committed("cases", uint64(r.at.Units-first), uint64(mine-first))
	})
}

func (r *run) committed(phase string, done, total uint64) error {
	if r.cfg.Progress != nil {
		r.cfg.Progress(phase, done, total)
	}
	return r.saver.saveIfDue(r)
}
