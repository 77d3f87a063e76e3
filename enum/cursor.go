package enum

import (
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"example.com/abicheck/model"
)

// A Cursor walks [Cases] without allocating. Its fields describe the current
// case, and are valid until it moves. Call Seek first.
type Cursor struct {
	Node  *model.Node
	Value *model.Value
	Depth int
	// NewType is set at a type's first value, and after Seek.
	NewType bool

	c *Cases
	// top counts through the atoms and then the forms.
	top   int
	typ   model.Type
	node  model.Node
	value model.Value
	parts []int // into c.below
	nodes []*model.Node
	// digits pick a value for each free item, or the atom's; radix has their ranges.
	digits, radix []int
}

// Cursor returns a new cursor. Each goroutine needs its own.
func (c *Cases) Cursor() *Cursor { return &Cursor{c: c} }

// Seek moves to a case, and reports whether there is one with that index.
func (cur *Cursor) Seek(index uint64) bool {
	c := cur.c
	take := func(n uint64) bool {
		if index < n {
			return true
		}
		index -= n
		return false
	}
	for cur.top = 0; cur.top < len(c.u.atoms)+len(c.forms); cur.top++ {
		form := cur.form()
		if form == nil && take(uint64(len(c.u.atoms[cur.top].values))) || form != nil && take(c.count(form, nil)) {
			break
		}
	}
	if !cur.startTop() {
		return false
	}
	for i := range cur.parts {
		for !take(c.count(cur.form(), cur.parts[:i+1])) {
			cur.parts[i]++
		}
	}
	cur.startType()
	for !take(uint64(max(combin.Card(cur.radix), 1))) {
		cur.nextShape()
	}
	if len(cur.radix) > 0 {
		combin.SubFor(cur.digits, int(index), cur.radix)
	}
	cur.fill(0)
	return true
}

// Next moves to the next case, and reports whether there is one.
func (cur *Cursor) Next() bool {
	cur.NewType = false
	for i := len(cur.digits) - 1; i >= 0; i-- {
		if cur.digits[i]++; cur.digits[i] < cur.radix[i] {
			cur.fill(i)
			return true
		}
		cur.digits[i] = 0
	}
	if !cur.nextShape() && !cur.nextType() {
		return false
	}
	cur.fill(0)
	return true
}

func (cur *Cursor) form() *model.Type {
	if i := cur.top - len(cur.c.u.atoms); i >= 0 {
		return cur.c.forms[i]
	}
	return nil
}

func (cur *Cursor) startTop() bool {
	if cur.top == len(cur.c.u.atoms)+len(cur.c.forms) {
		return false
	}
	cur.parts = cur.parts[:0]
	if form := cur.form(); form != nil {
		cur.parts = resize(cur.parts, len(form.Parts))
	}
	return true
}

func (cur *Cursor) nextType() bool {
	i := len(cur.parts) - 1
	for ; i >= 0 && cur.parts[i] == len(cur.c.below)-1; i-- {
		cur.parts[i] = 0
	}
	if i >= 0 {
		cur.parts[i]++
	} else if cur.top++; !cur.startTop() {
		return false
	}
	cur.startType()
	return true
}

func (cur *Cursor) startType() {
	cur.NewType = true
	form := cur.form()
	if form == nil {
		atom := &cur.c.u.atoms[cur.top]
		cur.Node, cur.Depth = atom.node, 0
		cur.digits, cur.radix = resize(cur.digits, 1), append(cur.radix[:0], len(atom.values))
		return
	}
	types := cur.typ.Parts[:0]
	cur.nodes, cur.Depth = cur.nodes[:0], 1
	for _, i := range cur.parts {
		part := &cur.c.below[i]
		types, cur.nodes = append(types, part.node.Type()), append(cur.nodes, part.node)
		cur.Depth = max(cur.Depth, part.depth+1)
	}
	cur.typ = *form
	cur.typ.Parts = types
	cur.c.u.codec.Assemble(&cur.node, &cur.typ, cur.nodes)
	cur.Node, cur.Value = &cur.node, &cur.value
	low, _ := cur.c.u.lengths(form)
	cur.startShape(0, low)
}

// A value's shape is its branch and its length.
func (cur *Cursor) nextShape() bool {
	form := cur.form()
	if form == nil {
		return false
	}
	choice, n := cur.value.Choice, len(cur.value.Items)
	switch _, high := cur.c.u.lengths(form); {
	case n < high:
		cur.startShape(choice, n+1)
	case choice+1 < branches(form):
		cur.startShape(choice+1, n)
	default:
		return false
	}
	return true
}

func (cur *Cursor) startShape(choice, n int) {
	cur.value.Choice, cur.value.Items = choice, slices.Grow(cur.value.Items[:0], n)[:n]
	free := cur.c.u.freeItems(&cur.typ, n)
	cur.digits, cur.radix = resize(cur.digits, free), cur.radix[:0]
	for i := range free {
		cur.radix = append(cur.radix, len(cur.valuesOf(i)))
	}
}

func (cur *Cursor) valuesOf(item int) []model.Value {
	return cur.c.below[cur.parts[partOf(&cur.typ, cur.value.Choice, item)]].values
}

// fill brings the value up to date with the digits, from one item on.
func (cur *Cursor) fill(from int) {
	if cur.top < len(cur.c.u.atoms) {
		cur.Value = &cur.c.u.atoms[cur.top].values[cur.digits[0]]
		return
	}
	for i := from; i < len(cur.value.Items); i++ {
		cur.value.Items[i] = cur.valuesOf(i)[cur.digits[min(i, len(cur.digits)-1)]]
	}
}

// resize returns n zeros, in s's memory if there is room.
func resize(s []int, n int) []int {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}
