package enum

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"gonum.org/v1/gonum/stat/combin"

	"example.com/abicheck/model"
)

// A levelBuilder makes one level's classes from the top level so far.
type levelBuilder struct {
	ctx   context.Context
	l     *Layouts
	depth int
	// reduce keeps one of the choices that look alike to their rules.
	reduce bool
	// elsewhere keeps a production that is too long at the start of a wire, if it is short at another placement.
	elsewhere bool
	classes   []*Class
	index     map[classKey]int32
	shapes    []shape
	encoder   model.Encoder
	value     model.Value
	batches   []*batch
	unsorted  []Production
	costs     []cost
}

// A batch is some productions that differ only in their items, while the level is built. There are
// millions, so each becomes a [Production] only once its class's size is known.
type batch struct {
	*outline
	// classes has each one's class, and items has their items in a row.
	classes, items []int32
}

type classKey struct {
	layout model.Layout
	tail   int
}

// A shape is the classes of the level below that share a layout.
type shape struct {
	probe   *model.Node
	classes []int32
	least   int32
}

func newLevelBuilder(ctx context.Context, l *Layouts, depth int) *levelBuilder {
	b := &levelBuilder{ctx: ctx, l: l, depth: depth, index: map[classKey]int32{}}
	b.encoder.Probing = &model.Probing{}
	return b
}

func (b *levelBuilder) class(key classKey) int32 {
	i, isKnown := b.index[key]
	if !isKnown {
		i = int32(len(b.classes))
		b.index[key], b.classes = i, append(b.classes, &Class{Layout: key.layout, Tail: key.tail, Depth: b.depth})
	}
	return i
}

func (b *levelBuilder) build() error {
	for _, atom := range b.l.u.atoms {
		b.addAtom(atom.node, atom.values)
	}
	b.findShapes()
	if err := b.checkSize(); err != nil {
		return err
	}
	for i := 0; len(b.shapes) > 0 && i < len(b.l.u.forms); i++ {
		if form := b.l.u.forms[i]; form.Kind.IsChoice() {
			b.addChoices(form)
		} else {
			b.partShapes(form, func(shapes []int) { b.addLengths(b.outline(form, shapes, 0), shapes) })
		}
	}
	return b.finish()
}

func (b *levelBuilder) addAtom(n *model.Node, values []model.Value) {
	for _, v := range values {
		b.add(b.newBatch(&outline{Node: n, top: v}), nil)
	}
}

func (b *levelBuilder) newBatch(m *outline) *batch {
	b.batches = append(b.batches, &batch{outline: m})
	return b.batches[len(b.batches)-1]
}

// fillClasses turns the batches into productions.
func (b *levelBuilder) fillClasses() {
	sizes := make([]int, len(b.classes))
	for _, each := range b.batches {
		for _, class := range each.classes {
			sizes[class]++
		}
	}
	for i, c := range b.classes {
		c.Productions = make([]Production, 0, sizes[i])
	}
	for _, each := range b.batches {
		for i, class := range each.classes {
			n := len(each.items) / len(each.classes)
			p := Production{outline: each.outline, Items: each.items[i*n : (i+1)*n : (i+1)*n]}
			b.classes[class].Productions = append(b.classes[class].Productions, p)
		}
	}
}

func (b *levelBuilder) finish() error {
	b.fillClasses()
	for _, c := range b.classes {
		switch {
		case b.ctx.Err() != nil:
			return context.Cause(b.ctx)
		case c.Words() > maxPosition:
			return fmt.Errorf("%w: a wire in scope is longer than %d words", model.ErrLimit, maxPosition)
		case len(c.Productions) == 0:
			return fmt.Errorf("the rules laid out %s once and then never again, so they keep state", c)
		}
		b.sortByCost(c)
	}
	return context.Cause(b.ctx)
}

// sortByCost is a stable counting sort, since a class has many productions and few costs.
func (b *levelBuilder) sortByCost(c *Class) {
	b.unsorted, b.costs = append(b.unsorted[:0], c.Productions...), b.costs[:0]
	next := map[cost]int{}
	for i := range b.unsorted {
		b.costs = append(b.costs, b.l.costOf(&b.unsorted[i]))
		next[b.costs[i]]++
	}
	start := 0
	for _, each := range slices.Sorted(maps.Keys(next)) {
		next[each], start = start, start+next[each]
	}
	for i, each := range b.costs {
		c.Productions[next[each]] = b.unsorted[i]
		next[each]++
	}
	c.cost = slices.Min(b.costs)
}

func (b *levelBuilder) findShapes() {
	for id, c := range b.l.Classes {
		if isBelow := c.Depth == b.depth-1 || c.Depth == AnyDepth; !isBelow {
			continue
		}
		i := slices.IndexFunc(b.shapes, func(s shape) bool { return s.probe.Frame().Layout == c.Layout })
		if i < 0 {
			i = len(b.shapes)
			b.shapes = append(b.shapes, shape{probe: b.l.u.codec.Probe(c.Layout), least: int32(id)})
		}
		s := &b.shapes[i]
		s.classes = append(s.classes, int32(id))
		if c.cost < b.l.Classes[s.least].cost {
			s.least = int32(id)
		}
	}
}

// tuples calls visit with each tuple of indexes below dims, until the context ends.
func (b *levelBuilder) tuples(dims []int, visit func(indexes []int)) {
	indexes := make([]int, len(dims))
	if len(dims) == 0 { // combin has no product of nothing
		visit(indexes)
		return
	}
	for g, n := combin.NewCartesianGenerator(dims), 0; g.Next() && (n%1024 != 0 || b.ctx.Err() == nil); n++ {
		visit(g.Product(indexes))
	}
}

func (b *levelBuilder) partShapes(form *model.Type, visit func(shapes []int)) {
	b.tuples(slices.Repeat([]int{len(b.shapes)}, len(form.Parts)), visit)
}

func (b *levelBuilder) addLengths(m *outline, shapes []int) {
	form := m.Node.Type()
	low, high := b.l.u.lengths(form)
	for n := low; n <= high && (!form.Kind.HasLength() || b.l.u.codec.Holds(n)); n++ {
		b.addAll(m, shapes, n)
	}
}

// addChoices runs the layout rule on every combination of parts. A choice's
// Encode and Decode see only the frame that comes out, the branch and that
// branch's layout, so of the combinations that agree on those it keeps the smallest.
func (b *levelBuilder) addChoices(form *model.Type) {
	type view struct {
		frame         model.Frame
		branch, shape int
	}
	type kept struct {
		shapes []int
		branch int
		cost   cost
	}
	var keep []kept
	seen, layouts := map[view]int{}, make([]model.Layout, len(form.Parts))
	b.partShapes(form, func(shapes []int) {
		var total cost
		for i, s := range shapes {
			layouts[i] = b.shapes[s].probe.Frame().Layout
			total += b.l.Classes[b.shapes[s].least].cost
		}
		frame := b.l.u.codec.Frame(form, layouts)
		for branch, s := range shapes {
			i, ok := seen[view{frame, branch, s}]
			switch {
			case !ok || !b.reduce:
				seen[view{frame, branch, s}] = len(keep)
				keep = append(keep, kept{slices.Clone(shapes), branch, total})
			case total < keep[i].cost:
				keep[i] = kept{slices.Clone(shapes), branch, total}
			}
		}
	})
	for _, k := range keep {
		b.addAll(b.outline(form, k.shapes, k.branch), k.shapes, 1)
	}
}

func (b *levelBuilder) outline(form *model.Type, shapes []int, branch int) *outline {
	m := &outline{Node: &model.Node{}, top: model.Value{Choice: branch}}
	probes := make([]*model.Node, len(shapes))
	for i, s := range shapes {
		probes[i], m.parts = b.shapes[s].probe, append(m.parts, b.shapes[s].least)
	}
	b.l.u.codec.Assemble(m.Node, form, probes)
	return m
}

// addAll adds m with every choice of tails for n items.
func (b *levelBuilder) addAll(m *outline, shapes []int, n int) {
	choices, dims := make([][]int32, n), make([]int, n)
	for i := range n {
		choices[i] = b.shapes[shapes[partOf(m.Node.Type(), m.top.Choice, i)]].classes
		dims[i] = len(choices[i])
	}
	into, items := b.newBatch(m), make([]int32, n)
	if keepsAll := b.depth != AnyDepth; keepsAll {
		size := combin.Card(dims)
		into.classes, into.items = make([]int32, 0, size), make([]int32, 0, size*n)
	}
	b.tuples(dims, func(indexes []int) {
		for i, j := range indexes {
			items[i] = choices[i][j]
		}
		b.add(into, items)
	})
}

func (l *Layouts) costOf(p *Production) cost {
	total := typeNode + 1
	if p.MixesTails() {
		// One element type must have them all, which takes a larger type if any does.
		total += 3 * typeNode
	}
	for part, least := range p.parts {
		nodes := l.Classes[least].cost / typeNode
		for i, item := range p.Items {
			if c := l.Classes[item].cost; partOf(p.Node.Type(), p.top.Choice, i) == part {
				nodes, total = max(nodes, c/typeNode), total+c%typeNode
			}
		}
		total += nodes * typeNode
	}
	return total
}

// add files a production under the tail length that the rules give it at the start of a wire.
func (b *levelBuilder) add(into *batch, items []int32) {
	b.l.Load(&b.value, b.encoder.Probing, &Production{outline: into.outline, Items: items})
	layout := into.Node.Frame().Layout
	tail := b.tailAt(into.Node, 0, layout.Head)
	if b.depth == AnyDepth && layout.Head+tail > b.l.u.bounds.MaxWords {
		var isShort bool
		tail, isShort = b.shortTail(into.Node)
		if !isShort {
			return
		}
	}
	into.classes, into.items = append(into.classes, b.class(classKey{layout, tail})), append(into.items, items...)
}

func (b *levelBuilder) tailAt(n *model.Node, at, cursor int) int {
	// If the rule fails here, so will the step, which reports it.
	wire, _ := place(&b.encoder, n, &b.value, at, cursor)
	return max(len(wire)/model.WordBytes-cursor, 0)
}

// shortTail looks for a placement at which the loaded production fits in a wire. Its tail
// then depends on its placement, so one of its steps fails and the search for a case starts.
func (b *levelBuilder) shortTail(n *model.Node) (tail int, found bool) {
	head, limit := n.Frame().Head, b.l.u.bounds.MaxWords
	for cursor := head; b.elsewhere && cursor <= limit; cursor++ {
		for at := range cursor - head + 1 {
			if tail := b.tailAt(n, at, cursor); cursor+tail <= limit {
				return tail, true
			}
		}
	}
	return 0, false
}

// place reports false where a rule refuses or panics.
func place(e *model.Encoder, n *model.Node, v *model.Value, at, cursor int) (wire []byte, ok bool) {
	defer func() { ok = recover() == nil && ok }()
	wire, err := e.Place(n, v, at, cursor)
	return wire, err == nil
}
