package work

import (
	"iter"

	"example.com/abicheck/enum"
	"example.com/abicheck/model"
)

// maxKinds leaves room for new constructors.
const maxKinds = 32

// argumentLists is the column for those, apart from tuples.
const argumentLists = maxKinds - 1

// Coverage counts work by a node's depth, from [enum.AnyDepth], and its kind.
type Coverage [enum.MaxDepth - enum.AnyDepth + 1][maxKinds]uint64

// A Cell is one depth and constructor.
type Cell struct {
	Depth       int
	Constructor string
}

// Add counts one node with that top.
func (c *Coverage) Add(depth int, top *model.Type) {
	column := int(top.Kind)
	if top.Arguments {
		column = argumentLists
	}
	c[depth-enum.AnyDepth][column]++
}

func nameOf(column int) string {
	switch {
	case column == argumentLists:
		return "argument list"
	case model.Kind(column).IsAtom():
		return "atom"
	}
	return model.Kind(column).String()
}

// All yields the cells that are not zero.
func (c *Coverage) All() iter.Seq2[Cell, uint64] {
	return func(yield func(Cell, uint64) bool) {
		for row := range c {
			for kind, n := range c[row] {
				if n > 0 && !yield(Cell{row + enum.AnyDepth, nameOf(kind)}, n) {
					return
				}
			}
		}
	}
}
