package prove

import (
	"fmt"
	"slices"

	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/model"
)

// This file is the step for equality: both sides encode any value of one form at one site.

var sideNames = [2]string{"old", "new"}

// The step counts its goals under these obligations.
const (
	// hasLayout fails where a Layout panics, which is before the path knows whether its node is dynamic.
	hasLayout  = claim.Layout
	sameLayout = claim.Static
	sameBytes  = claim.Value
)

// A sideNode is one side's node of the step's form.
type sideNode struct {
	*node
	// chain is set if the side has no such form, and builds it from others.
	chain *link
}

// layOut runs both sides' Layout over the same parts.
func (q *equality) layOut(p *path) (nodes [2]sideNode) {
	for side, s := range q.sides {
		n := &node{path: p, size: smt.Num(p.Size)}
		for i := range p.Parts {
			name := fmt.Sprintf("part%d_", i)
			spread := name + "spread"
			if !q.spreadsAlike {
				spread += "_" + sideNames[side]
			}
			part := interp.Layout{Dynamic: p.flag(name + "dynamic"), Spread: p.flag(spread),
				Head: p.natural(name+"head", widestHead)}
			p.scope.Assume(s.meetsInvariants(part))
			n.parts = append(n.parts, part)
		}
		nodes[side].node = n
	}
	for side, s := range q.sides {
		n := &nodes[side]
		p.node = n.node
		p.blame(hasLayout, layoutFunction, func() {
			if isChain(p.form) && !s.rules.Dialect.IsSolidity() {
				n.chain = newChain(n.node, s.rules)
				n.frame = n.chain.frame
				return
			}
			n.rule = s.rules.For(p.row)
			if p.isSized() {
				n.size = p.listLength(p.natural("length", model.MaxParts))
			}
			n.frame = n.rule.Layout(p, n.parts, n.size)
		})
	}
	return nodes
}

func (q *equality) step(branch int) func(*path) {
	return func(p *path) {
		nodes := q.layOut(p)
		isDynamic := [2]bool{p.decide(nodes[0].frame.Dynamic), p.decide(nodes[1].frame.Dynamic)}
		p.dynamic = isDynamic[0]
		p.node = q.exampleNode(nodes)
		v := p.node.anyContent(branch)
		p.node.content = v
		r := &comparison{equality: q, path: p, isDynamic: isDynamic}
		var encoders [2]encodeFunc
		for side, n := range nodes {
			r.writers[side] = &writer{n: n.node, v: v}
			encoders[side] = r.writers[side].rule
			if n.chain != nil {
				encoders[side] = n.chain.encoder(r.writers[side])
			}
		}
		encoded := r.compare(r.sites(), encoders)
		if encoded[0] == nil {
			return
		}
		before, hasList := wholeList(encoded[0].children)
		after, bothHave := wholeList(encoded[1].children)
		if hasList && bothHave && p.decide(v.items.Above(zero)) {
			// What follows is the step for one element, which needs both sides to place it alike.
			inner := p.anyElement(v.items, before.stride)
			r.compare(r.onBothSides(inner), [2]encodeFunc{inner.encoder(before), inner.encoder(after)})
		}
	}
}

// exampleNode returns the side from which cases are built: the one that can tell a Spread part from another.
func (q *equality) exampleNode(nodes [2]sideNode) *node {
	if slices.Contains(q.sides[0].invariants, noneSpread) {
		return nodes[1].node
	}
	return nodes[0].node
}

// A comparison is one path of a step.
type comparison struct {
	*equality
	path      *path
	writers   [2]*writer
	isDynamic [2]bool
	// start is the first address that is on the wire.
	start smt.Int
}

// sites compares the layouts, and returns where each side puts the node.
func (r *comparison) sites() [2]site {
	p, before, after := r.path, r.writers[0].n.frame, r.writers[1].n.frame
	if p.row.Arguments {
		return r.argumentSites([2]smt.Int{before.Head, after.Head})
	}
	layout := origin{function: layoutFunction}
	facts := []fact{
		layout.otherwise(before.Dynamic.Is(after.Dynamic), "One layout is static, and the other dynamic."),
		layout.otherwise(before.Head.Is(after.Head), "The old head has %d words, and the new one %d.",
			before.Head, after.Head),
	}
	if r.spreadsAlike {
		facts = append(facts, layout.otherwise(before.Spread.Is(after.Spread), "Only one layout is marked Spread."))
	}
	for side, w := range r.writers {
		facts = append(facts, layout.otherwise(r.sides[side].meetsInvariants(w.n.frame.Layout),
			"The "+sideNames[side]+" layout is not like those that the steps assume of its parts."))
	}
	p.require(sameLayout, facts...)
	return r.onBothSides(p.anySite("", before.Head))
}

// onBothSides gives a static node any two cursors, so that a parent need not pass it the same one.
func (r *comparison) onBothSides(s site) [2]site {
	moved := s
	if !r.isDynamic[0] {
		moved.cursor = r.path.natural(s.prefix+"other_cursor", longestWire)
		r.path.scope.Assume(moved.cursor.AtLeast(s.at.Plus(s.head)))
	}
	return [2]site{s, moved}
}

// argumentSites starts both wires at one address. A dynamic list's head lies before it, and may differ.
func (r *comparison) argumentSites(heads [2]smt.Int) (sites [2]site) {
	var hidden [2]smt.Int
	for side, head := range heads {
		if r.isDynamic[side] {
			hidden[side] = head
		}
		r.path.require(sameLayout, origin{function: layoutFunction}.otherwise(head.AtLeast(zero),
			"The layout has a head of %d words.", head))
	}
	base := r.path.natural("base", longestWire)
	r.start = base.Plus(hidden[0]).Plus(hidden[1])
	for side, head := range heads {
		sites[side] = site{base: base.Plus(hidden[1-side]), cursor: head, head: head}
	}
	return sites
}

// compare runs both encoders, and requires that they do the same. It returns nothing unless both write the value.
func (r *comparison) compare(sites [2]site, encoders [2]encodeFunc) (encoded [2]*encoding) {
	p := r.path
	for side, w := range r.writers {
		encoded[side] = r.encodeIfFit(w, sites[side], encoders[side])
	}
	if encoded[0] == nil || encoded[1] == nil {
		p.require(sameBytes, p.here().otherwise(smt.Truth(encoded[0] == encoded[1]),
			"A side condition of one side's rules refuses a value that the other writes."))
		return [2]*encoding{}
	}
	point := p.natural(sites[0].prefix+"point", longestWire)
	before, after := encoded[0], encoded[1]
	ends := [2]smt.Int{before.tailSpan().end(), after.tailSpan().end()}
	// A static node has no tail, as checkShape shows. An argument list's end is the wire's.
	hasEnd := r.isDynamic[0] || p.row.Arguments
	facts := []fact{
		encoderAt(after.returned).otherwise(ends[0].Is(ends[1]),
			"The old tail ends at word %d, and the new one at word %d.", ends[0], ends[1]).where(smt.Truth(hasEnd)),
		encoderAt(after.returned).otherwise(r.sameWord(before, after, point),
			"The two sides may write different things to word %d.", point).where(point.AtLeast(r.start)),
	}
	p.require(sameBytes, slices.Concat(facts, samePlaces(before, after), samePlaces(after, before))...)
	for side, e := range encoded {
		r.checkShape(side, e, point)
	}
	return encoded
}

// encodeIfFit returns nil for a value that a Require refuses.
func (r *comparison) encodeIfFit(w *writer, s site, encode encodeFunc) *encoding {
	defer func() {
		if failure := recover(); failure != nil && failure != unfit {
			panic(failure)
		}
	}()
	return w.run(sameBytes, s, encode)
}

// checkShape is the part of the hypothesis that each side meets by itself.
func (r *comparison) checkShape(side int, e *encoding, point smt.Int) {
	w, tail, returned := r.writers[side], e.tailSpan(), encoderAt(e.returned)
	name := "The " + sideNames[side] + " encoder"
	w.checkChildren(e)
	if r.path.row.Arguments && r.isDynamic[side] {
		w.checkArguments(e)
	}
	r.path.require(claim.Tiling,
		returned.otherwise(tail.size.AtLeast(zero), name+" returns an end that is before its cursor."),
		returned.otherwise(tail.size.Is(zero), name+" has a tail, though its layout is static.").
			where(smt.Truth(!r.isDynamic[side])),
		returned.otherwise(e.timesWritten(point).AtMost(e.owns(point).Count()),
			name+" writes word %d twice, or writes it though it is not its own.", point))
}

// samePlaces says that the other side puts each of one side's children at the same site.
func samePlaces(one, other *encoding) (facts []fact) {
	for _, c := range one.children {
		same := c.exists.Not()
		if partner, found := pairUp(other.children, c); found {
			same = smt.All(c.sameHead(partner), c.dynamic.Implies(c.cursor.Is(partner.cursor)))
		}
		facts = append(facts, encoderAt(c.from).otherwise(same, "The two sides give "+c.name()+" different places."))
	}
	return facts
}

// sameWord compares the node's own writes at one address. A word that no one writes is zero.
func (r *comparison) sameWord(before, after *encoding, point smt.Int) smt.Bool {
	var all []smt.Bool
	for _, a := range before.writes {
		for _, b := range after.writes {
			all = append(all, smt.All(a.has(point), b.has(point)).Implies(r.sameContent(a, b)))
		}
	}
	for _, pair := range [][2]*encoding{{before, after}, {after, before}} {
		var inOther []smt.Bool
		for _, b := range pair[1].writes {
			inOther = append(inOther, b.has(point))
		}
		for _, a := range pair[0].writes {
			all = append(all, smt.All(a.has(point), smt.Any(inOther...).Not()).Implies(isBlank(a)))
		}
	}
	return smt.All(all...)
}

func (r *comparison) sameContent(a, b span) smt.Bool {
	x, isNumber := storedNumber(a)
	y, bothAre := storedNumber(b)
	u, isWord := storedWord(a)
	v, bothAreWords := storedWord(b)
	switch {
	case isNumber && bothAre:
		return x.Is(y)
	case isWord && bothAreWords:
		return u.Is(v)
	case a.sort != b.sort:
		return smt.All(isBlank(a), isBlank(b))
	case a.sort == tag:
		return smt.All(a.number.Is(b.number), smt.Truth(r.tagBytes(0) == r.tagBytes(1)))
	}
	return smt.All(a.address.Is(b.address), a.number.Is(b.number)) // the value's bytes
}

func (q *equality) tagBytes(side int) int {
	return q.sides[side].rules.TagBytes() % model.WordBytes // 0 means 32
}

// storedNumber returns the word of a span on the byte wire, if that is an integer of the rule's.
func storedNumber(s span) (n smt.Int, isNumber bool) {
	switch s.sort {
	case number, zeros:
		return s.number, true
	case offset:
		return s.number.Times(smt.Num(model.WordBytes)), true
	case data:
		x, isConstant := s.word.Constant()
		return smt.Num(int(x.Uint64())), isConstant && x.LtUint64(largestNumber)
	}
	return zero, false
}

// storedWord is storedNumber for an atom's word, which only a constant can be compared with.
func storedWord(s span) (x smt.Word, isWord bool) {
	if s.sort == data {
		return s.word, true
	}
	stored, isNumber := storedNumber(s)
	n, isConstant := stored.Constant()
	return smt.WordOf(model.Word{uint64(n)}), isNumber && isConstant && n >= 0
}

func isBlank(s span) smt.Bool {
	if n, isNumber := storedNumber(s); isNumber {
		return n.Is(zero)
	}
	return smt.All(smt.Truth(s.sort == data), s.word.Is(smt.Word{}))
}
