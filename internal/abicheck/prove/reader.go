package prove

import (
	"slices"

	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/model"
)

// A wire is what a decoder runs on: an encoding, or any words at all.
type wire interface {
	// read returns the word at an address, as one of that sort.
	read(address smt.Int, as sort) span
	isTag(word span, constructor int) smt.Bool
	readZeros(s span)
	readBlob(s span)
	// strictly is told what the strict policy insists on.
	strictly(f fact)
	allows(l model.Leniency) smt.Bool
	// visit is told of a child before the reader's end moves over its tail.
	visit(c placement)
	// missingItems is the obligation that a decoder breaks by leaving items out.
	missingItems() claim.Obligations
}

// A decoding is what one run of a decoding rule did.
type decoding struct {
	site
	on wire
	// region is the address of the current region, and outer that of the one before the last Follow.
	region, outer smt.Int
	// start and end are where the next block is expected, before the rule and now.
	start, end smt.Int
	children   []placement
	reads      []span
	// returned is the line at which the rule ended.
	returned string
}

// A reader is the meaning that a proof gives to [model.Reader].
type reader struct {
	n *node
	// built is the value so far. Its atom is in cell.
	built             content
	cell              *interp.Cell
	hasItems, hasBlob bool
	// builtAt is the line that last said something of the value.
	builtAt string
	*decoding
}

func newReader(n *node) *reader { return &reader{n: n, cell: interp.NewCell(smt.Word{})} }

// run runs a rule, or the function that it gave to Each. A panic breaks that obligation.
func (r *reader) run(o claim.Obligations, d *decoding, decode func(at smt.Int)) {
	d.region, d.outer, d.end = d.base, d.base, d.start
	if d.element != nil {
		d.outer = r.n.natural("element_outer", longestWire)
	}
	r.decoding = d
	r.n.blame(o, decodeFunction, func() { decode(d.at) })
	d.returned = r.n.line
	r.built.atom = r.cell.Word()
}

func (r *reader) rule(at smt.Int) { r.n.rule.Decode(r.n.path, r, at) }

func (r *reader) Frame() interp.Frame { return r.n.frame }
func (r *reader) Branches() int       { return r.n.branches() }
func (r *reader) Bits() int           { return r.n.Bits() }
func (r *reader) Enter(at smt.Int)    { r.region = r.n.regionAt(r.region, at) }
func (r *reader) Back()               { r.region = r.outer }

func (r *reader) Part(i smt.Int) interp.Layout {
	panicIf(r.Branches() > 1 && !r.hasItems, "Part comes before Choose, and a rule may not see an unselected branch")
	return r.n.partOf(r.built, i)
}

// buildsOwnValue guards what only the node's own rule may do, and only once.
func (r *reader) buildsOwnValue(again bool) {
	if again || r.element != nil {
		r.n.giveUp("The decoder builds its value twice, or inside Each. Say what the value is once, before Each.")
	}
	r.builtAt = r.n.line
}

func (r *reader) allocate(items smt.Int) smt.Int {
	r.buildsOwnValue(r.hasItems)
	r.built.items, r.hasItems = items, true
	return items
}

func (r *reader) Choose(i smt.Int) {
	r.built.branch = r.n.pick(i, r.Branches())
	panicIf(r.hasItems || r.built.branch < 0, "Choose is called twice, or for no branch")
	r.allocate(one)
}

func (r *reader) Members() smt.Int {
	panicIf(r.Branches() > 1 || r.n.Kind.HasLength(), "Members is not for a choice or an array")
	return r.allocate(r.n.arity())
}

func (r *reader) Elements(n smt.Int) smt.Int {
	panicIf(!r.n.Kind.HasLength(), "Elements is only for an array")
	panicIf(r.n.decide(n.Below(zero)), "Elements is given a negative number")
	return r.allocate(r.n.listLength(n))
}

func (r *reader) visit(c placement) {
	c.tailAt = r.end
	r.on.visit(c)
	r.children = append(r.children, c)
	r.end = r.end.Plus(c.tail)
}

func (r *reader) Child(i, at smt.Int) { r.visit(r.n.child(r.built, r.site, i, r.region, at)) }

// takesWholeList reports whether n items are all those of a list of free length. Otherwise n is a constant.
func (r *reader) takesWholeList(n *smt.Int) bool {
	const tooMany = "it takes more items than the value has"
	if _, isCounted := r.built.items.Constant(); isCounted {
		*n = smt.Num(r.n.pick(n.Max(zero), constant(r.built.items)+1))
		panicIf(constant(*n) < 0, tooMany)
		return false
	}
	if !r.n.decide(n.Is(r.built.items)) {
		panicIf(r.n.decide(n.Above(r.built.items)), tooMany)
		r.n.fail(r.on.missingItems(), r.n.here().otherwise(smt.Truth(false),
			"The decoder takes only %d of the %d elements.", *n, r.built.items).explain)
	}
	return true
}

func (r *reader) Children(n, at smt.Int) {
	if r.takesWholeList(&n) {
		element := r.Part(zero)
		r.visitList(at, element.Head, element.Dynamic, r.Child)
		return
	}
	for i := range constant(n) {
		r.Child(smt.Num(i), at)
		at = at.Plus(r.Part(smt.Num(i)).Head)
	}
}

func (r *reader) Each(n, at, stride smt.Int, item func(i, at smt.Int)) {
	if r.takesWholeList(&n) {
		r.visitList(at, stride, smt.Truth(true), item)
		return
	}
	region, outer := r.region, r.outer
	for i := range constant(n) {
		item(smt.Num(i), at.Plus(smt.Num(i).Times(stride)))
		r.region, r.outer = region, outer
	}
}

func (r *reader) visitList(at, stride smt.Int, tails smt.Bool, item func(i, at smt.Int)) {
	c := r.n.list(r.built, r.site, r.region, at, stride, tails)
	c.decode = item
	r.visit(c)
}

func (r *reader) read(at smt.Int, as sort) span {
	address := r.n.position(r.region, at)
	s := r.on.read(address, as)
	s.sort, s.address, s.size, s.from = as, address, one, r.n.line
	isRepeat := func(earlier span) bool { return earlier.sort == as && earlier.address.Same(s.address) }
	if !slices.ContainsFunc(r.reads, isRepeat) {
		r.reads = append(r.reads, s)
	}
	return s
}

func (r *reader) Follow(at smt.Int) {
	word := r.read(at, offset)
	target := r.region.Plus(word.number)
	r.on.strictly(r.n.here().otherwise(target.Is(r.end),
		"The decoder follows the offset in word %d to word %d, but expects the next block at word %d. "+
			"An offset must point to the first word of its block, and both sides must count offsets from one "+
			"place and take blocks in one order.",
		word.address, target, r.end))
	r.outer, r.region = r.region, target
}

func (r *reader) IsNull(at smt.Int) smt.Bool { return r.read(at, offset).number.Is(zero) }
func (r *reader) Variants() smt.Int          { return smt.Num(r.n.variants()) }
func (r *reader) At(where string)            { r.n.line = where }

func (r *reader) End() smt.Int {
	r.n.calledEnd = true
	return r.end.Minus(r.region)
}

func (r *reader) Skip(n smt.Int) { r.end = r.end.Max(r.region.Plus(r.n.words(n))) }

func (r *reader) Claim(n smt.Int) {
	r.Skip(n)
	r.on.strictly(r.n.here().otherwise(r.region.Plus(n).AtMost(r.wire),
		"The decoder claims the words up to %d, but the encoding may end at word %d.", r.region.Plus(n), r.wire))
}

func (r *reader) Allows(l model.Leniency) smt.Bool { return r.on.allows(l) }

func (r *reader) Lenient(l model.Leniency, _ smt.Int) {
	r.on.strictly(r.n.here().otherwise(smt.Truth(false),
		"The decoder takes a true encoding for one that needs the leniency "+l.String()+"."))
}

func (r *reader) Number(at smt.Int, _ model.Role) smt.Int { return r.read(at, number).number }

func (r *reader) Atom(at smt.Int) *interp.Cell {
	r.buildsOwnValue(false)
	*r.cell = *interp.NewCell(r.read(at, data).word)
	return r.cell
}

func (r *reader) IsTag(at, i smt.Int) smt.Bool {
	k := constant(r.n.constructor(i))
	return r.on.isTag(r.read(at, tag), k)
}

func (r *reader) Pad(at, n smt.Int) {
	s := span{sort: zeros, address: r.n.position(r.region, at), size: r.n.words(n).Max(zero), from: r.n.line}
	r.on.readZeros(s)
	r.reads = append(r.reads, s)
}

func (r *reader) Blob(at, n smt.Int) {
	r.buildsOwnValue(r.hasBlob)
	panicIf(r.n.decide(n.Below(zero)), "Blob is given a negative length")
	r.n.bound(n, -farthest, farthest, "a length")
	r.built.bytes, r.hasBlob = n, true
	if r.n.decide(n.Is(zero)) {
		return
	}
	s := span{sort: blob, address: r.n.position(r.region, at), size: wordsFor(n), number: n, from: r.n.line}
	r.on.readBlob(s)
	r.reads = append(r.reads, s)
	r.Claim(at.Plus(s.size))
}
