package enum

import (
	"fmt"
	"iter"
	"slices"

	"example.com/abicheck/model"
)

// maxHeld limits the cases below the top level, which are kept in memory.
const maxHeld = 4_000_000

// Cases numbers every case up to a depth: atoms first, then form by form, with
// each type's values together. It is safe for concurrent use.
type Cases struct {
	u          *Universe
	forms      []*model.Type // none at depth 0
	below      []entry
	belowCases uint64
	size       uint64
}

// Cases prepares the cases up to a depth. It holds the level below in memory
// and streams the top one.
func (u *Universe) Cases(depth int) (*Cases, error) {
	sizes := u.Sizes(depth)
	total := sizes[depth].Cases
	if !total.IsInt64() || depth > 0 && sizes[depth-1].Cases.Uint64() > maxHeld {
		return nil, fmt.Errorf("%w: %s cases are too many to enumerate", model.ErrLimit, total)
	}
	c := &Cases{u: u, size: total.Uint64()}
	if depth == 0 {
		return c, nil
	}
	lower, err := u.Cases(depth - 1)
	if err != nil {
		return nil, err
	}
	c.forms, c.below, c.belowCases = u.forms, lower.hold(), lower.size
	return c, nil
}

// Len returns the number of cases.
func (c *Cases) Len() uint64 { return c.size }

// All yields a cursor at each case in turn.
func (c *Cases) All() iter.Seq[*Cursor] {
	return func(yield func(*Cursor) bool) {
		cur := c.Cursor()
		for ok := cur.Seek(0); ok && yield(cur); ok = cur.Next() {
		}
	}
}

func (c *Cases) hold() (held []entry) {
	for cur := range c.All() {
		if cur.NewType {
			held = append(held, entry{node: cur.keepNode(), depth: cur.Depth})
		}
		last := &held[len(held)-1]
		last.values = append(last.values, cur.keepValue())
	}
	return held
}

// count returns the number of cases of a form whose first parts are fixed.
// Each term is part of a total that fits in 63 bits, so none overflows.
func (c *Cases) count(form *model.Type, fixed []int) uint64 {
	free, types := uint64(len(form.Parts)-len(fixed)), uint64(len(c.below))
	values := func(part int) uint64 { return uint64(len(c.below[part].values)) }
	var n uint64
	switch {
	case form.Kind.IsList() && free > 0:
		for part := range c.below {
			n += c.count(form, []int{part})
		}
	case form.Kind.IsList():
		low, high := c.u.lengths(form)
		for length := low; length <= high; length++ {
			n += pow(values(fixed[0]), uint64(c.u.freeItems(form, length)))
		}
	case form.Kind.IsChoice():
		for _, part := range fixed {
			n += values(part) * pow(types, free)
		}
		if free > 0 {
			n += free * c.belowCases * pow(types, free-1)
		}
	default:
		n = pow(c.belowCases, free)
		for _, part := range fixed {
			n *= values(part)
		}
	}
	return n
}

func pow(base, exponent uint64) uint64 {
	n := uint64(1)
	for range exponent {
		n *= base
	}
	return n
}

func (cur *Cursor) keepNode() *model.Node {
	if cur.Node != &cur.node {
		return cur.Node // an atom's
	}
	node := &model.Node{}
	cur.c.u.codec.Assemble(node, withParts(&cur.typ, slices.Clone(cur.typ.Parts)), slices.Clone(cur.nodes))
	return node
}

func (cur *Cursor) keepValue() model.Value {
	v := *cur.Value
	v.Items = slices.Clone(v.Items)
	return v
}

// Case returns the current case, in memory that the cursor does not reuse.
func (cur *Cursor) Case() Case {
	t := cur.Node.Type()
	return Case{withParts(t, slices.Clone(t.Parts)), cur.keepValue()}
}
