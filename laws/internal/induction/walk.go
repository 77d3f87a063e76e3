package induction

import (
	"context"
	"slices"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/laws/internal/work"
)

// unitSteps is about the number of steps that a worker claims.
const unitSteps = 1 << 15

// A Walk runs every step of every state. It starts from the top level's classes
// at the start of a wire, and steps find the other states, so it goes in waves
// until one finds none.
//
//	wave 0        every shard runs the top level
//	wave 1        the shards divide the states that it led to
//	later waves   each shard follows its own to the end
type Walk struct {
	Layouts       *enum.Layouts
	Needs         claim.Needs
	Workers       int
	Shard, Shards int
	// Reduced follows each item to its class's stand-ins, and not to its own state.
	Reduced bool
	// Position is updated before each commit. The zero Position starts the walk.
	Position *Position
}

// A Position says how far a walk has got.
type Position struct {
	// States has every state found, in order. Those before Next are finished or
	// another shard's, and those from Next to WaveEnd are being worked on.
	States  []enum.State `json:"states"`
	Next    int          `json:"next"`
	WaveEnd int          `json:"waveEnd"`
}

// Within reports whether a stored position is one that a walk of the layouts can go on from.
func (p *Position) Within(l *enum.Layouts) bool {
	isForeign := func(s enum.State) bool { return l == nil || s.Class() >= len(l.Classes) }
	inOrder := 0 <= p.Next && p.Next <= p.WaveEnd && p.WaveEnd <= len(p.States)
	return inOrder && !slices.ContainsFunc(p.States, isForeign)
}

// Counts are what some steps showed.
type Counts struct {
	Ledger            work.Ledger
	Steps, MixedTails uint64
	Outcomes          []Tally
	ByKind            work.Coverage

	// claimed counts the states in the unit.
	claimed int
	// found has the states that the steps placed their items in.
	found []enum.State
}

// A Tally counts the steps with one outcome. A walk meets only a few.
type Tally struct {
	Outcome
	Steps uint64
}

// Run walks on from the position. commit gets the counts unit by unit, with the steps planned so far.
func (w *Walk) Run(ctx context.Context, commit func(counts *Counts, planned uint64) error) error {
	at := w.Position
	roots, _ := w.Layouts.Roots()
	// due is planned work that no commit has recorded yet.
	var due work.Ledger
	if len(at.States) == 0 {
		at.States, at.WaveEnd = roots, len(roots)
	}
	if at.Next == 0 {
		due.Own = w.setOf(roots)
	}
	seen := make(map[enum.State]bool, len(at.States))
	for _, s := range at.States {
		seen[s] = true
	}
	var planned uint64
	for at.Next < len(at.States) {
		if at.Next == at.WaveEnd {
			at.WaveEnd = len(at.States)
		}
		units, steps := w.split(at.States[at.Next:at.WaveEnd])
		planned += steps
		newWorker := func() func(int) *Counts {
			worker := &worker{NewChecker(w.Layouts, w.Needs), map[enum.State]bool{}}
			worker.reduced = w.Reduced
			return func(unit int) *Counts { return worker.run(ctx, units[unit]) }
		}
		err := work.InOrder(ctx, w.Workers, len(units), newWorker, func(counts *Counts) error {
			isTopLevel := at.Next < len(roots)
			known := len(at.States)
			for _, s := range counts.found {
				if !seen[s] {
					seen[s] = true
					at.States = append(at.States, s)
				}
			}
			at.Next += counts.claimed
			if !isTopLevel {
				due.Own = w.setOf(at.States[known:])
			} else if at.Next == len(roots) {
				due.Shared = w.setOf(at.States[at.Next:])
				w.takeShare()
			}
			counts.Ledger.Absorb(due)
			due = work.Ledger{}
			return commit(counts, planned)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *Walk) setOf(states []enum.State) (set work.Set) {
	for _, s := range states {
		set.Add(uint64(s), len(w.Layouts.Classes[s.Class()].Productions))
	}
	return set
}

// takeShare keeps this shard's share of the states that the top level led to.
// The others count as finished: their own shards follow them to the end.
func (w *Walk) takeShare() {
	at := w.Position
	var mine, others []enum.State
	for i, s := range at.States[at.Next:] {
		if i%w.Shards == w.Shard {
			mine = append(mine, s)
		} else {
			others = append(others, s)
		}
	}
	at.States = slices.Concat(at.States[:at.Next], others, mine)
	at.Next += len(others)
	at.WaveEnd = at.Next
}

func (w *Walk) split(states []enum.State) (units [][]enum.State, total uint64) {
	start, steps := 0, 0
	for i, s := range states {
		steps += len(w.Layouts.Classes[s.Class()].Productions)
		if steps >= unitSteps || i == len(states)-1 {
			units = append(units, states[start:i+1])
			total += uint64(steps)
			start, steps = i+1, 0
		}
	}
	return units, total
}

type worker struct {
	*Checker
	// reported has the states that this worker's earlier units have handed in.
	reported map[enum.State]bool
}

func (w *worker) run(ctx context.Context, states []enum.State) *Counts {
	counts := &Counts{claimed: len(states)}
	for _, state := range states {
		class, before := w.layouts.Classes[state.Class()], counts.Steps
		for i := range class.Productions {
			if counts.Steps%1024 == 0 && ctx.Err() != nil {
				return counts
			}
			p := &class.Productions[i]
			counts.add(class, p, w.Check(state, p))
			w.follow(p, counts)
		}
		counts.Ledger.Done.Add(uint64(state), int(counts.Steps-before))
	}
	return counts
}

func (w *worker) follow(p *enum.Production, counts *Counts) {
	probes := w.Probes()
	for i := range probes {
		next, isState := w.layouts.StateOf(p, &probes[i])
		if w.reduced {
			next, isState = w.layouts.State(int(p.Items[probes[i].Item]), 0, 0), true
		}
		if !isState || w.reported[next] {
			continue
		}
		w.reported[next] = true
		if w.reduced {
			counts.found = append(counts.found, standIns(w.layouts, next.Class())...)
		} else {
			counts.found = append(counts.found, next)
		}
	}
}

func (c *Counts) add(class *enum.Class, p *enum.Production, outcome Outcome) {
	c.Steps++
	i := slices.IndexFunc(c.Outcomes, func(t Tally) bool { return t.Outcome == outcome })
	if i < 0 {
		i, c.Outcomes = len(c.Outcomes), append(c.Outcomes, Tally{Outcome: outcome})
	}
	c.Outcomes[i].Steps++
	c.ByKind.Add(class.Depth, p.Node.Type())
	if p.MixesTails() {
		c.MixedTails++
	}
}
