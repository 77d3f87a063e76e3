package enum

import (
	"cmp"
	"container/heap"
	"iter"

	"example.com/abicheck/model"
)

// A Step is one production in one state, with the smallest context that reaches the state.
//
// Deprecated: Only abicheck itself needs this. It stays for compatibility.
type Step struct {
	State      State
	Production *Production
	// parent is the step that placed this one, as its item number slot.
	parent *Step
	slot   int
	maker  *caseMaker
}

// Steps yields every step of the induction, those with the smallest cases
// first. The order depends only on the universe and the rules.
func (l *Layouts) Steps() iter.Seq[*Step] {
	return func(yield func(*Step) bool) {
		var (
			queue   stateQueue
			value   model.Value
			trace   model.Trace
			encoder = model.Encoder{Scale: model.WordOffsets, Trace: &trace, Probing: &model.Probing{}}
			seen    = map[State]bool{}
			maker   = newCaseMaker(l)
		)
		reach := func(s State, parent *Step, slot int, total cost) {
			if !seen[s] {
				seen[s] = true
				heap.Push(&queue,
					&pending{Step{State: s, parent: parent, slot: slot, maker: maker}, 0, total, len(seen)})
			}
		}
		roots, _ := l.Roots()
		for _, s := range roots {
			reach(s, nil, 0, l.Classes[s.Class()].cost)
		}
		for len(queue) > 0 {
			next := queue[0]
			step, total := next.Step, next.total
			productions := l.Classes[step.State.Class()].Productions
			step.Production = &productions[next.production]
			next.production++
			if next.production < len(productions) {
				next.total += l.costOf(&productions[next.production]) - l.costOf(step.Production)
				heap.Fix(&queue, 0)
			} else {
				heap.Pop(&queue)
			}
			if !yield(&step) {
				return
			}
			l.Load(&value, encoder.Probing, step.Production)
			if _, ok := place(&encoder, step.Production.Node, &value, step.State.At(), step.State.Cursor()); !ok {
				continue
			}
			// A child's smallest production costs what its parent was charged for it, so
			// totals never fall, and the first context to reach a state is the smallest.
			for i := 1; i < len(trace.Visits); i++ {
				if s, ok := l.StateOf(step.Production, &trace.Visits[i]); ok {
					reach(s, &step, trace.Visits[i].Item, total)
				}
			}
		}
	}
}

// pending is a state with the next of its productions to run.
type pending struct {
	Step
	production int
	total      cost
	found      int
}

type stateQueue []*pending

func (q stateQueue) Len() int      { return len(q) }
func (q stateQueue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q stateQueue) Less(i, j int) bool {
	return cmp.Or(cmp.Compare(q[i].total, q[j].total), q[i].found-q[j].found) < 0
}
func (q *stateQueue) Push(x any) { *q = append(*q, x.(*pending)) }
func (q *stateQueue) Pop() any {
	*q = (*q)[:len(*q)-1]
	return nil
}

// Case returns a case of the universe that takes this step. If no type was
// found whose values have the tails that an array's elements need, the case has
// other tails there, and exact is false. Steps of one walk share memory, so
// call it from one goroutine.
func (s *Step) Case() (c Case, exact bool) {
	made := s.maker.production(s.Production)
	for ; s.parent != nil; s = s.parent {
		made = s.maker.build(s.parent.Production, s.slot, made)
	}
	return made.Case, made.exact
}

// Cover yields the cover suite: the steps' cases, smallest first, each once.
func (l *Layouts) Cover() iter.Seq[Case] {
	return func(yield func(Case) bool) {
		seen := map[string]bool{}
		for step := range l.Steps() {
			c, _ := step.Case()
			if text := c.String(); !seen[text] {
				seen[text] = true
				if !yield(c) {
					return
				}
			}
		}
	}
}
