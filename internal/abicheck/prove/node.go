package prove

import (
	"fmt"
	"slices"
	"strconv"

	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/model"
)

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
	n := &node{path: p, rule: p.rules.For(p.row), size: smt.Num(p.Size)}
	p.node = n
	if p.assumes != nil {
		p.assumes.layOut(n)
		return n
	}
	for i := range p.Parts {
		n.parts = append(n.parts, p.anyLayout(fmt.Sprintf("part%d_", i), widestHead))
	}
	if p.isSized() {
		n.size = p.listLength(p.natural("length", model.MaxParts))
	}
	p.blame(claim.Layout, layoutFunction, func() { n.frame = n.rule.Layout(p, n.parts, n.size) })
	p.dynamic = p.decide(n.frame.Dynamic)
	facts := []fact{p.here().otherwise(n.frame.Inner.AtLeast(zero),
		"The layout has an Inner of %d words.", n.frame.Inner)}
	for _, each := range p.invariants {
		facts = append(facts, p.here().otherwise(each.of(n.frame.Layout),
			"The layout has a head of %d words, and the other steps assume that "+each.says+".", n.frame.Head))
	}
	if p.row.Arguments { // which is no part of another type
		facts = facts[:1+len(requiredInvariants)]
	}
	p.require(claim.Layout, facts...)
	return n
}

func (p *path) anyLayout(prefix string, widest int) interp.Layout {
	l := interp.Layout{Dynamic: p.flag(prefix + "dynamic"), Spread: p.flag(prefix + "spread"),
		Head: p.natural(prefix+"head", widest)}
	p.scope.Assume(p.meetsInvariants(l))
	return l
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
	case n.isSized():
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
	case n.Kind.HasLength():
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
	if n.Enumerated {
		return smt.WordOf(model.Word{uint64(n.variants() - 1)}).Below(x).Not()
	}
	unused, back := smt.WordOf(model.Word{uint64(256 - n.Bits())}), "Rsh"
	if n.Kind.IsSigned() {
		back = "SRsh"
	}
	return smt.WordOperators[back].Of(smt.WordOperators["Lsh"].Of(x, unused), unused).Is(x)
}

// anySite returns every place that meets the hypothesis.
func (p *path) anySite(prefix string, head smt.Int) site {
	free := func(name string) smt.Int { return p.natural(prefix+name, longestWire) }
	s := site{base: free("base"), at: free("at"), cursor: free("cursor"), head: head,
		wire: p.unsizedNatural(prefix+"wire", longestWire), prefix: prefix}
	p.scope.Assume(s.cursor.AtLeast(s.at.Plus(head)))
	if p.row.Arguments && prefix == "" { // which is a whole wire
		p.scope.Assume(s.at.Is(zero), s.cursor.Is(head))
	}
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
	panicIf(part < 0, "it asks for a part that the node does not have")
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
	// from is the line that placed it.
	from string
}

const allItems = -1

func (c placement) name() string {
	if c.index == allItems {
		return "the elements"
	}
	return "item " + strconv.Itoa(c.index)
}

// headAt is the address of its head.
func (c placement) headAt() smt.Int { return c.base.Plus(c.at) }

// headEnd is the address after its head.
func (c placement) headEnd() smt.Int { return c.headAt().Plus(c.head) }

// isInRegion is the part of the hypothesis that is about the head alone.
func (c placement) isInRegion(by origin) fact {
	return by.otherwise(smt.All(c.base.AtLeast(zero), c.at.AtLeast(zero), c.head.AtLeast(zero)),
		"The rule places "+c.name()+" at position %d of a region that starts at word %d, with %d words of head. "+
			"None of these may be negative.", c.at, c.base, c.head).where(c.exists)
}

// child returns item i at a position. Its tail has any length that the hypothesis allows.
func (n *node) child(v content, s site, i, base, at smt.Int) placement {
	n.position(base, at)
	c := placement{base: base, at: at, exists: smt.Truth(true), from: n.line}
	_, isCounted := v.items.Constant()
	switch {
	case s.element != nil && n.decide(i.Is(*s.element)):
	case s.element != nil:
		n.giveUp("The function given to Each takes an item other than its own. Pass on the i that it is given.")
	case !isCounted:
		panic(loopsOverItems)
	default:
		c.index = n.pick(i, constant(v.items))
		panicIf(c.index < 0, "it takes an item that the value does not have")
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
		n.giveUp("The function given to Each takes all the items. Use Child with the i that it is given.")
	}
	n.position(base, at)
	c := placement{index: allItems, from: n.line, base: base, at: at, head: v.items.Times(stride), stride: stride,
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

// placeOf is [pairUp] for a step. If one side takes a list whole and the other
// item by item, it ends the path, since only a list of known length can match them.
func (e *encoding) placeOf(decoded placement) (encoded placement, found bool) {
	encoded, found = pairUp(e.children, decoded)
	_, encodesWholeList := wholeList(e.children)
	oneSideIsWhole := encodesWholeList || decoded.index == allItems
	if !found && oneSideIsWhole {
		panic(loopsOverItems)
	}
	return encoded, found
}

func (c placement) sameHead(other placement) smt.Bool {
	return c.exists.Implies(smt.All(c.base.Is(other.base), c.at.Is(other.at), c.stride.Is(other.stride)))
}

// isWhereEncoded says that the decoder looks for a child's head where the encoder puts it.
func (c placement) isWhereEncoded(encoded placement) fact {
	return fact{encoded.sameHead(c), func(e *example) finding {
		says := fmt.Sprintf("The decoder takes %s from word %d, but the encoder's place for that is word %d.",
			c.name(), e.value(c.headAt()), e.value(encoded.headAt()))
		switch {
		case !e.holds(c.headAt().Is(encoded.headAt())):
		case !e.holds(c.base.Is(encoded.base)):
			says = fmt.Sprintf("The decoder counts the offsets in %s from word %d, but the encoder from word %d.",
				c.name(), e.value(c.base), e.value(encoded.base))
		default:
			says = fmt.Sprintf("The decoder steps through the elements by %s, but the encoder by %d.",
				markup.Count(e.int(c.stride), "word"), e.value(encoded.stride))
		}
		return finding{[]origin{decoderAt(c.from), encoderAt(encoded.from)}, says}
	}}
}

// expectsTail says that the reader's end is where the encoder puts a dynamic child's tail.
func (c placement) expectsTail(encoded placement) fact {
	return decoderAt(c.from).otherwise(c.tailAt.Is(encoded.tailAt),
		"The decoder has claimed up to word %d when it comes to "+c.name()+", but the encoder puts that tail at "+
			"word %d. Claim each head area before its items, and take the items in the order of their tails.",
		c.tailAt, encoded.tailAt).or(encoderAt(encoded.from)).where(c.dynamic)
}

// isClaimed says that the reader's end is past a child's head, as the child's decoder may assume.
func (c placement) isClaimed() fact {
	return decoderAt(c.from).otherwise(c.tailAt.AtLeast(c.headEnd()),
		"The decoder takes "+c.name()+" from a head that ends at word %d, but has claimed only up to word %d. "+
			"Call r.Claim for the head area first.", c.headEnd(), c.tailAt).where(c.exists)
}
