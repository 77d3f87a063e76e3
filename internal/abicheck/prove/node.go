package prove

import (
	"fmt"
	"slices"

	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/model"
)

// An invariant is true of every layout. A step assumes it of the parts, and proves it of the node.
type invariant struct {
	says string
	of   func(interp.Layout) smt.Bool
}

var (
	requiredInvariants = []invariant{
		{"a head has at least 0 words", func(l interp.Layout) smt.Bool { return l.Head.AtLeast(zero) }},
	}
	// These are used only for rules that keep them.
	optionalInvariants = []invariant{
		{"only a dynamic layout is spread", func(l interp.Layout) smt.Bool { return l.Spread.Implies(l.Dynamic) }},
		{"no layout is spread", func(l interp.Layout) smt.Bool { return l.Spread.Not() }},
		{"a dynamic head has at least one word",
			func(l interp.Layout) smt.Bool { return l.Dynamic.Implies(l.Head.AtLeast(one)) }},
		{"a dynamic head that is not spread has just one",
			func(l interp.Layout) smt.Bool { return smt.All(l.Dynamic, l.Spread.Not()).Implies(l.Head.Is(one)) }},
	}
)

// findInvariants drops optional invariants until the layout rules keep the rest. The steps prove them again.
func (s *setting) findInvariants(solver *smt.Solver) {
	const partsTried = 3
	s.invariants = slices.Concat(requiredInvariants, optionalInvariants)
	for changed := true; changed; {
		broken := map[string]bool{}
		for _, f := range formsOf(s.rules.Dialect, partsTried) {
			(&setting{rules: s.rules, invariants: s.invariants}).newStep(f, func(p *path) {
				frame := p.layOut().frame
				for _, each := range s.invariants[len(requiredInvariants):] {
					if p.scope.Check(each.of(frame.Layout).Not()) != smt.Unsat {
						broken[each.says] = true
					}
				}
				panic(stuck) // there is nothing to settle
			}).exploreAll(solver, false)
		}
		s.invariants = slices.DeleteFunc(s.invariants, func(each invariant) bool { return broken[each.says] })
		changed = len(broken) > 0
	}
}

// A node is a form over parts of any layout.
type node struct {
	*path
	rule  interp.Rule
	parts []interp.Layout
	size  smt.Int
	frame interp.Frame
	// content is the value that is encoded, once that is known.
	content content
}

// A content is the top of a value.
type content struct {
	branch int
	// items counts the members or elements, and bytes the bytes of a byte string.
	items, bytes smt.Int
	atom         smt.Word
}

// A site is where a node, or one element of a list, sits. The hypothesis is that cursor >= at + head.
type site struct {
	// base is the address of the region. Addresses count words.
	base, at, cursor, head smt.Int
	// wire is the length of the wire.
	wire smt.Int
	// element is set for the step that stands for every element of a list, and is its index.
	element *smt.Int
	// prefix keeps the names of its symbols apart.
	prefix string
}

func (p *path) layOut() *node {
	n := &node{path: p, rule: p.rules.Named(p.rule), size: smt.Num(p.Size)}
	p.node = n
	for i := range p.Parts {
		name := fmt.Sprintf("part%d_", i)
		part := interp.Layout{Dynamic: p.flag(name + "dynamic"), Spread: p.flag(name + "spread"),
			Head: p.natural(name+"head", widestHead)}
		p.scope.Assume(p.meetsInvariants(part))
		n.parts = append(n.parts, part)
	}
	if p.Kind == model.FixedArray {
		n.size = p.listLength(p.natural("length", model.MaxParts))
	}
	p.blame(layoutKept, func() { n.frame = n.rule.Layout(p, n.parts, n.size) })
	p.dynamic = p.decide(n.frame.Dynamic)
	p.require(layoutKept, p.meetsInvariants(n.frame.Layout), n.frame.Inner.AtLeast(zero))
	return n
}

func (p *path) meetsInvariants(l interp.Layout) smt.Bool {
	var all []smt.Bool
	for _, each := range p.invariants {
		all = append(all, each.of(l))
	}
	return smt.All(all...)
}

// listLength leaves a length free, unless the path is unrolling.
func (p *path) listLength(length smt.Int) smt.Int {
	if !p.unrolling {
		return length
	}
	n := p.pick(length, interp.Unrolled+1)
	if n < 0 {
		_, encode, decode := p.node.rule.Where()
		p.Cut(encode + " or " + decode)
	}
	return smt.Num(n)
}

// arity is the number of items in a value that is no array.
func (n *node) arity() smt.Int {
	switch {
	case n.Kind == model.FixedArray:
		return n.size
	case n.Kind.IsChoice():
		return one
	}
	return smt.Num(len(n.parts))
}

// anyContent returns every value of the node that takes that branch.
func (n *node) anyContent(branch int) content {
	v := content{branch: branch, items: n.arity()}
	switch {
	case n.Kind == model.Array:
		v.items = n.listLength(n.natural("length", longestWire))
	case n.isByteString():
		v.bytes = n.natural("length", longestWire)
	case n.Bits() > 0:
		v.atom = n.word("value")
		n.scope.Assume(n.inRange(v.atom))
	}
	return v
}

func (n *node) inRange(x smt.Word) smt.Bool {
	unused, back := smt.WordOf(model.Word{uint64(256 - n.Bits())}), "Rsh"
	if n.Kind == model.Int {
		back = "SRsh"
	}
	return smt.WordOperators[back].Of(smt.WordOperators["Lsh"].Of(x, unused), unused).Is(x)
}

// anySite returns every place that meets the hypothesis.
func (p *path) anySite(prefix string, head smt.Int) site {
	free := func(name string) smt.Int { return p.natural(prefix+name, longestWire) }
	s := site{base: free("base"), at: free("at"), cursor: free("cursor"), head: head,
		wire: free("wire"), prefix: prefix}
	p.scope.Assume(s.cursor.AtLeast(s.at.Plus(head)))
	return s
}

// anyElement returns every place of every element of a list that has some.
func (p *path) anyElement(items, stride smt.Int) site {
	s := p.anySite("element_", stride)
	s.element = new(p.natural("element", longestWire))
	p.scope.Assume(s.element.Below(items))
	return s
}

// partOf returns the layout of item i.
func (n *node) partOf(v content, i smt.Int) interp.Layout {
	if n.Kind.IsList() || n.Kind.IsChoice() {
		return n.parts[v.branch]
	}
	part := n.pick(i, len(n.parts))
	if part < 0 {
		panic(interp.Panic("no such part"))
	}
	return n.parts[part]
}

// A placement is where a rule put, or looked for, one child or all the elements of a list.
type placement struct {
	// index is allItems for a whole list.
	index          int
	base, at, head smt.Int
	// exists is false for an empty list, whose place does not matter.
	exists, dynamic smt.Bool
	// tailAt is an address: the encoder's cursor, or where the decoder expects the next block.
	tailAt, tail smt.Int
	// cursor is the encoder's, in its region.
	cursor smt.Int
	// A whole list has the width of one head, and the rule for one element.
	stride smt.Int
	encode func(i, at, cursor smt.Int) smt.Int
	decode func(i, at smt.Int)
}

const allItems = -1

// child returns item i at a position. Its tail has any length that the hypothesis allows.
func (n *node) child(v content, s site, i, base, at smt.Int) placement {
	c := placement{base: base, at: at, exists: smt.Truth(true)}
	_, isCounted := v.items.Constant()
	switch {
	case s.element != nil && n.decide(i.Is(*s.element)):
	case s.element != nil:
		n.giveUp("the function given to Each takes an item other than its own")
	case !isCounted:
		panic(loopsOverItems)
	default:
		c.index = n.pick(i, constant(v.items))
		if c.index < 0 {
			panic(interp.Panic("no such item"))
		}
	}
	layout := n.partOf(v, smt.Num(c.index))
	c.head, c.dynamic = layout.Head, layout.Dynamic
	c.tail = n.natural(fmt.Sprintf("%sitem%d_tail", s.prefix, c.index), longestWire)
	n.scope.Assume(c.dynamic.Not().Implies(c.tail.Is(zero)))
	return c
}

// list returns all the elements as one child. The step for one element and [listLemma] justify that.
func (n *node) list(v content, s site, base, at, stride smt.Int, mayHaveTails smt.Bool) placement {
	if s.element != nil {
		n.giveUp("the function given to Each takes all the items")
	}
	c := placement{index: allItems, base: base, at: at, head: v.items.Times(stride), stride: stride,
		exists: v.items.Above(zero), tail: n.natural("tails", longestWire)}
	c.dynamic = smt.All(n.frame.Dynamic, c.exists)
	n.scope.Assume(smt.All(c.dynamic, mayHaveTails).Not().Implies(c.tail.Is(zero)))
	return c
}

func constant(x smt.Int) int {
	n, _ := x.Constant()
	return n
}

// eachOnce reports whether the placements have every item once.
func eachOnce(v content, s site, children []placement) smt.Bool {
	seen := map[int]bool{}
	for _, c := range children {
		seen[c.index] = true
	}
	if s.element != nil || seen[allItems] {
		return smt.Truth(len(children) == 1)
	}
	return smt.All(smt.Truth(len(seen) == len(children)), v.items.Is(smt.Num(len(children))))
}

// pairUp returns the encoder's placement of what the decoder placed.
func pairUp(encoded []placement, decoded placement) (_ placement, found bool) {
	i := slices.IndexFunc(encoded, func(c placement) bool { return c.index == decoded.index })
	if i < 0 {
		return placement{}, false
	}
	return encoded[i], true
}

func (c placement) sameHead(other placement) smt.Bool {
	return c.exists.Implies(smt.All(c.base.Is(other.base), c.at.Is(other.at), c.stride.Is(other.stride)))
}
