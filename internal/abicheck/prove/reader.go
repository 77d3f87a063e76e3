package prove

import (
	"slices"

	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/internal/common/smt"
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
	strictly(condition smt.Bool)
	allows(l model.Leniency) smt.Bool
	// visit is told of a child before the reader's end moves over its tail.
	visit(c placement)
	// missingItems is the obligation that a decoder breaks by leaving items out.
	missingItems() obligation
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
}

// A reader is the meaning that a proof gives to [model.Reader].
type reader struct {
	n *node
	// built is the value so far. Its atom is in cell.
	built             content
	cell              *interp.Cell
	hasItems, hasBlob bool
	*decoding
}

func newReader(n *node) *reader { return &reader{n: n, cell: interp.NewCell(smt.Word{})} }

// run runs a rule, or the function that it gave to Each. A panic breaks that obligation.
func (r *reader) run(o obligation, d *decoding, decode func(at smt.Int)) {
	d.region, d.outer, d.end = d.base, d.base, d.start
	if d.element != nil {
		d.outer = r.n.natural("element_outer", longestWire)
	}
	r.decoding = d
	r.n.blame(o, func() { decode(d.at) })
	r.built.atom = r.cell.Word()
}

func (r *reader) rule(at smt.Int) { r.n.rule.Decode(r.n.path, r, at) }

func (r *reader) Frame() interp.Frame { return r.n.frame }
func (r *reader) Branches() int       { return r.n.branches() }
func (r *reader) Bits() int           { return r.n.Bits() }
func (r *reader) Enter(at smt.Int)    { r.region = r.region.Plus(at) }
func (r *reader) Back()               { r.region = r.outer }

func panicIf(misuse bool) {
	if misuse {
		panic(interp.Panic("the rule misuses its Reader"))
	}
}

func (r *reader) Part(i smt.Int) interp.Layout {
	panicIf(r.Branches() > 1 && !r.hasItems)
	return r.n.partOf(r.built, i)
}

// buildsOwnValue guards what only the node's own rule may do, and only once.
func (r *reader) buildsOwnValue(again bool) {
	if again || r.element != nil {
		r.n.giveUp("the decoder builds a value twice, or builds a list's value inside Each")
	}
}

func (r *reader) allocate(items smt.Int) smt.Int {
	r.buildsOwnValue(r.hasItems)
	r.built.items, r.hasItems = items, true
	return items
}

func (r *reader) Choose(i smt.Int) {
	r.built.branch = r.n.pick(i, r.Branches())
	panicIf(r.hasItems || r.built.branch < 0)
	r.allocate(one)
}

func (r *reader) Members() smt.Int {
	panicIf(r.Branches() > 1 || r.n.Kind == model.Array)
	return r.allocate(r.n.arity())
}

func (r *reader) Elements(n smt.Int) smt.Int {
	panicIf(r.n.Kind != model.Array || r.n.decide(n.Below(zero)))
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
	if _, isCounted := r.built.items.Constant(); isCounted {
		*n = smt.Num(r.n.pick(n.Max(zero), constant(r.built.items)+1))
		panicIf(constant(*n) < 0)
		return false
	}
	if !r.n.decide(n.Is(r.built.items)) {
		panicIf(r.n.decide(n.Above(r.built.items)))
		r.n.fail(r.on.missingItems())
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
	s := r.on.read(r.region.Plus(at), as)
	s.sort, s.address, s.size = as, r.region.Plus(at), one
	isRepeat := func(earlier span) bool { return earlier.sort == as && earlier.address.Same(s.address) }
	if !slices.ContainsFunc(r.reads, isRepeat) {
		r.reads = append(r.reads, s)
	}
	return s
}

func (r *reader) Follow(at smt.Int) {
	target := r.region.Plus(r.read(at, offset).number)
	r.on.strictly(target.Is(r.end))
	r.outer, r.region = r.region, target
}

func (r *reader) IsNull(at smt.Int) smt.Bool { return r.read(at, offset).number.Is(zero) }
func (r *reader) End() smt.Int               { return r.end.Minus(r.region) }
func (r *reader) Variants() smt.Int          { return smt.Num(len(r.n.Names)) }
func (r *reader) At(where string)            { r.n.line = where }

func (r *reader) Skip(n smt.Int) { r.end = r.end.Max(r.region.Plus(n)) }

func (r *reader) Claim(n smt.Int) {
	r.Skip(n)
	r.on.strictly(r.region.Plus(n).AtMost(r.wire))
}

func (r *reader) Allows(l model.Leniency) smt.Bool { return r.on.allows(l) }
func (r *reader) Lenient(model.Leniency, smt.Int)  { r.on.strictly(smt.Truth(false)) }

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
	s := span{sort: zeros, address: r.region.Plus(at), size: n.Max(zero)}
	r.on.readZeros(s)
	r.reads = append(r.reads, s)
}

func (r *reader) Blob(at, n smt.Int) {
	r.buildsOwnValue(r.hasBlob)
	panicIf(r.n.decide(n.Below(zero)))
	r.built.bytes, r.hasBlob = n, true
	if r.n.decide(n.Is(zero)) {
		return
	}
	s := span{sort: blob, address: r.region.Plus(at), size: wordsFor(n), number: n}
	r.on.readBlob(s)
	r.reads = append(r.reads, s)
	r.Claim(at.Plus(s.size))
}
