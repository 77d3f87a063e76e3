package laws

import (
	"context"
	"slices"

	"example.com/abicheck/enum"
)

// inductionUnit is about the number of steps that a worker claims.
const inductionUnit = 1 << 15

// runInduction runs every step of every state. Steps find new states, so it
// goes in waves until one finds none.
func (r *run) runInduction(ctx context.Context) error {
	if r.layouts == nil {
		return nil
	}
	roots, _ := r.layouts.Roots()
	seen := make(map[enum.State]bool, len(r.at.States))
	for _, s := range r.at.States {
		seen[s] = true
	}
	var done, total uint64
	for r.at.Next < len(r.at.States) {
		if r.at.Next == r.at.WaveEnd {
			if r.at.Next == len(roots) {
				r.takeShare()
			}
			r.at.WaveEnd = len(r.at.States)
		}
		units, steps := r.split(r.at.States[r.at.Next:r.at.WaveEnd])
		total += steps
		newWorker := func() func(int) output {
			w := &inductionWorker{run: r, stepper: newStepper(r.layouts, r.laws), reported: map[enum.State]bool{}}
			return func(unit int) output { return w.work(ctx, units[unit]) }
		}
		err := inOrder(ctx, r.cfg.Workers, len(units), newWorker, func(unit int, out output) error {
			r.result.absorb(out.part)
			r.at.Next += len(units[unit])
			for _, s := range out.states {
				if !seen[s] {
					seen[s], r.at.States = true, append(r.at.States, s)
				}
			}
			done += out.part.Methods.Induction.Steps
			return r.committed("induction", done, total)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// takeShare keeps this shard's share of the states that the top level led to.
// The others count as finished: their own shards follow them to the end.
func (r *run) takeShare() {
	var mine, others []enum.State
	for i, s := range r.at.States[r.at.Next:] {
		if i%r.cfg.Shard.Count == r.cfg.Shard.Index {
			mine = append(mine, s)
		} else {
			others = append(others, s)
		}
	}
	r.at.States = slices.Concat(r.at.States[:r.at.Next], others, mine)
	r.at.Next += len(others)
}

func (r *run) split(states []enum.State) (units [][]enum.State, total uint64) {
	start, steps := 0, 0
	for i, s := range states {
		if steps += len(r.layouts.Classes[s.Class()].Productions); steps >= inductionUnit || i == len(states)-1 {
			units, total = append(units, states[start:i+1]), total+uint64(steps)
			start, steps = i+1, 0
		}
	}
	return units, total
}

type inductionWorker struct {
	run     *run
	stepper *stepper
	// reported has the states that this worker's earlier units have handed in.
	reported map[enum.State]bool
}

func (w *inductionWorker) work(ctx context.Context, states []enum.State) (out output) {
	var t tally
	counts, layouts := InductionRun{States: uint64(len(states))}, w.run.layouts
	for _, state := range states {
		class := layouts.Classes[state.Class()]
		for i := 0; i < len(class.Productions) && (i%1024 != 0 || ctx.Err() == nil); i++ {
			p := &class.Productions[i]
			met, failed := w.stepper.run(state, p)
			placed := w.stepper.placed()
			for k := range placed {
				if next, ok := layouts.StateOf(p, &placed[k]); ok && !w.reported[next] {
					w.reported[next], out.states = true, append(out.states, next)
				}
			}
			t.met.add(met)
			t.failed.add(failed)
			t.coverage[class.Depth+1][p.Node.Type().Kind]++
			if counts.Steps++; p.MixesTails() {
				counts.MixedTails++
			}
		}
	}
	out.part = w.run.part(&t, func(law *LawResult, n uint64) { law.Steps = n }, asItIs)
	out.part.Methods.Induction = &counts
	out.part.Coverage = t.cells(func(n uint64) Coverage { return Coverage{Steps: n} })
	return out
}
