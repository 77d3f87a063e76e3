package induction

import (
	"example.com/abicheck/enum"
	"example.com/abicheck/model"
)

// sweptDepth is the deepest level that is also run at every position. It has each constructor, static and dynamic.
const sweptDepth = 2

// standIns returns the states that stand for every placement of a class, if the rules only add numbers to
// positions. Each address in a step is then at or cursor plus a constant. Moving the cursor away by more than the
// node's size throws an address that counts from the wrong one out of the node, and a condition fails.
func standIns(l *enum.Layouts, id int) []enum.State {
	class := l.Classes[id]
	head, far := class.Layout.Head, class.Words()+1
	states := []enum.State{l.State(id, 0, head), l.State(id, 0, head+far), l.State(id, far, far+head)}
	for k := 1; class.Depth <= sweptDepth && k <= l.LongestWire; k++ {
		if k != far {
			states = append(states, l.State(id, 0, head+k), l.State(id, k, k+head))
		}
	}
	return states
}

// isStoodFor reports whether an item's placement is one that its class's stand-ins speak for.
// The upper bound makes that true of the step's other placements too.
func (c *Checker) isStoodFor(probe *model.Visit) bool {
	headEnd := probe.At + c.itemLayout(probe.Item).Head
	return 0 <= probe.At && headEnd <= probe.Cursor && probe.Cursor*wordBytes <= c.tailEnd()
}
