package model

// A Reader is what a decoding rule works with: the current node's shape, reads
// at positions in the current region, and the value being built. Words past the
// end of the wire are zero. After an error no further child is run.
//
// Each child gets another Reader, and what they build is in none of them. So a rule
// that copies its Reader and puts the copy back undoes only its own move to another region.
type Reader struct {
	node  *Node
	value *Value
	item  int     // the node's place in its parent
	base  int     // bytes
	outer int     // the base before the last Follow
	depth int     // of the node in the type
	below *Reader // the children's, reused
	// hidesHead is set for an argument list whose offset, at word -1, is not on the wire.
	hidesHead bool
	*reading
}

// reading is the state of one run of a decoder.
type reading struct {
	wire []byte
	// wholeWords is the first address whose word is not wholly on the wire.
	wholeWords uint
	// mayCopy allows the one shortcut, copyNumber: there is no trace, and no Load.
	mayCopy bool
	// end is the address after the furthest block so far. In an encoding, the next block starts there.
	end        int
	offsetUnit int // bytes
	// policy is read only through permitted, which notes in consulted what was looked at.
	policy, consulted Policy
	asked             Policy // the leniencies that a rule asked about
	selector          Selector
	// parameterDepth is 1 under an argument list, and else 0.
	parameterDepth         int
	wrapped, refusedInside bool
	// checksReads is set once a claim past the end was let through, so that each read must be checked.
	checksReads bool
	probing     *Probing
	work, limit int
	// arena is zero from used on.
	arena []Value
	used  int
	load  func([]byte, int, Role) Word
	trace *Trace
	visit int
	err   error
}

// Frame returns the current node's frame.
func (r *Reader) Frame() Frame { return r.node.frame }

// Branches returns the number of a choice's branches.
func (r *Reader) Branches() int { return r.node.branches }

// Bits returns the width of a one-word atom.
func (r *Reader) Bits() int { return r.node.bits }

// Variants returns the number of members of a Solidity enum, and 0 for any other node.
func (r *Reader) Variants() int {
	if !r.node.typ.Enumerated {
		return 0
	}
	return r.node.typ.members()
}

// Part returns the layout of item i. A choice must call Choose first.
func (r *Reader) Part(i int) Layout {
	if r.node.branches > 1 && r.value.Items == nil && r.err == nil {
		panic("Part before Choose: a rule may not see an unselected branch")
	}
	return r.node.item(r.value, i).frame.Layout
}

// Choose makes the value branch i of a choice, with one item. It may be called once.
func (r *Reader) Choose(i int) {
	if r.value.Items != nil || uint(i) >= uint(r.node.branches) {
		panic("Choose was called twice, or for no branch")
	}
	r.value.Choice = i
	r.items(1)
}

// Members gives the value the items that its type fixes, and returns their number, or 0 after an error.
func (r *Reader) Members() int {
	if r.node.branches > 1 {
		panic("Members on a choice: a rule may not see an unselected branch")
	}
	return r.items(r.node.arity)
}

// Elements gives an array n items, and returns n, or 0 after an error.
func (r *Reader) Elements(n int) int {
	if r.node.arity >= 0 {
		panic("Elements on a node that is no array")
	}
	return r.items(n)
}

func (r *Reader) items(n int) int {
	run := r.reading
	if n == 0 || !run.spend(n) {
		return 0
	}
	if run.used+n > len(run.arena) {
		// Values already built keep the old arena alive.
		run.arena, run.used = make([]Value, max(n, min(2*len(run.arena), 1<<16), 64)), 0
	}
	r.value.Items = run.arena[run.used : run.used+n : run.used+n]
	run.used += n
	return n
}

func (r *reading) spend(n int) bool {
	r.work -= n
	if r.work < 0 && r.err == nil {
		r.err = workError(r.limit)
	}
	return r.err == nil
}

// Child decodes item i from a position in the current region.
func (r *Reader) Child(i, at int) { r.children(i, i+1, at) }

// Children is Child for the first n items, with their heads side by side from at.
func (r *Reader) Children(n, at int) { r.children(0, n, at) }

// Each undoes [Writer.Each] for the first n items.
func (r *Reader) Each(n, at, stride int, item func(r *Reader, i, at int)) {
	base, outer := r.base, r.outer
	for i := 0; i < n && r.err == nil; i++ {
		item(r, i, at+i*stride)
		r.base, r.outer = base, outer
	}
}

func (r *Reader) children(from, to, at int) {
	if r.below == nil {
		r.below = &Reader{depth: r.depth + 1, reading: r.reading}
	}
	for i := from; i < to && r.err == nil; i++ {
		n, v, here := r.node.item(r.value, i), &r.value.Items[i], at
		at += n.frame.Head
		if n.plainNumber && r.copyNumber(n, v, r.base+here*WordBytes) {
			continue
		}
		child := r.below
		child.node, child.value, child.item, child.base, child.outer = n, v, i, r.base, r.base
		if r.trace == nil {
			n.decode(child, here)
		} else {
			child.runTraced(here)
		}
	}
}

// copyNumber is the one shortcut: most nodes are numbers that their rule would only copy.
func (r *reading) copyNumber(n *Node, v *Value, address int) (done bool) {
	if !r.mayCopy || uint(address) >= r.wholeWords {
		return false
	}
	x0, x1, x2, x3 := limbs(r.wire[address : address+WordBytes])
	if !n.holdsNumber(x0, x1, x2, x3) {
		return false
	}
	v.Word[0], v.Word[1], v.Word[2], v.Word[3] = x0, x1, x2, x3
	return true
}

func (r *Reader) runTraced(at int) {
	run, parent := r.reading, r.visit
	run.visit = run.trace.visit(r.node, r.value, parent, r.item, r.base, at, 0)
	r.node.decode(r, at)
	run.visit = parent
}

// Enter starts a region at a position in the current one. It lasts until the rule returns.
func (r *Reader) Enter(at int) { r.base += at * WordBytes }

// Follow starts a region where the offset at that position points.
func (r *Reader) Follow(at int) {
	if r.isHidden(at) {
		r.goTo(r.base+WordBytes, at)
		return
	}
	x0, x1, x2, x3 := r.read(at, RoleOffset)
	target := min(r.base+saturate(x0, x1, x2, x3)*r.offsetUnit, far)
	if x3>>63 == 1 && r.wraps() {
		target = r.backward(Word{x0, x1, x2, x3})
	}
	if r.overflowsSolcCheck() {
		r.use(Truncated.bit(), Truncated, len(r.wire))
	}
	if r.trace != nil {
		span := r.trace.last()
		span.Followed, span.Number = true, target
	}
	r.goTo(target, at)
}

func (r *Reader) goTo(target, at int) {
	if target != r.end {
		r.Lenient(OffsetGap, at)
	}
	r.outer, r.base = r.base, target
}

// isHidden reports whether a position is that of an argument list's offset. It reads as an offset of one word.
func (r *Reader) isHidden(at int) bool { return r.hidesHead && r.base+at*WordBytes == -WordBytes }

// IsNull reports whether the word at that position, an offset or [Writer.Null], is null.
func (r *Reader) IsNull(at int) bool {
	if r.isHidden(at) {
		return false
	}
	x0, x1, x2, x3 := r.read(at, RoleOffset)
	if r.trace != nil {
		r.trace.last().Null = true
	}
	return x0|x1|x2|x3 == 0
}

// End returns the position where the next block should start. For a dynamic node that is at first its
// encoder's cursor, and after Child the end of that child's tail. So a block needs no offset to be found.
func (r *Reader) End() int {
	if r.probing != nil {
		r.probing.AskedEnd = true
	}
	const log2WordBytes = 5
	return (r.end - r.base) >> log2WordBytes
}

// Back returns to the region that the rule's last Follow left.
func (r *Reader) Back() { r.base = r.outer }

// Claim says that the region's first n words are a block's head area. They
// must be on the wire, and the next block should start after them.
func (r *Reader) Claim(n int) {
	end := r.base + bytesOf(n)
	r.end = max(r.end, end)
	if end > len(r.wire) {
		r.claimPastEnd()
	}
}

// claimPastEnd lets solcore-rs's policy through for a choice. Each word that is read is checked
// again, so all that can be missing is padding.
func (r *Reader) claimPastEnd() {
	const both = missingPadding | 1<<SumTag
	if r.permitted(both|Truncated.bit()) == both && r.node.typ != nil && r.node.typ.Kind.IsChoice() {
		r.use(missingPadding, Padding, len(r.wire))
		r.checksReads = true
		return
	}
	r.use(Truncated.bit(), Truncated, len(r.wire))
}

// Skip is Claim without the look at the end of the wire.
func (r *Reader) Skip(n int) { r.end = max(r.end, r.base+bytesOf(n)) }

// bytesOf stops at far, since a wire's lengths can ask for any count. Only a faulty rule asks for less than -far.
func bytesOf(words int) int {
	if words < -far {
		panic("a count of words is far below zero")
	}
	return min(words, far) * WordBytes
}

// Allows reports whether the policy allows l.
func (r *Reader) Allows(l Leniency) bool {
	r.asked |= l.bit()
	return r.permits(l.bit())
}

// permitted returns those of the leniencies that the policy allows.
func (r *reading) permitted(leniencies Policy) Policy {
	r.consulted |= leniencies
	return r.policy & leniencies
}

func (r *reading) permits(leniency Policy) bool { return r.permitted(leniency) != 0 }

// Lenient says that the word at that position is no part of an encoding. It
// ends the run unless the policy allows l.
func (r *Reader) Lenient(l Leniency, at int) {
	need := l.bit()
	if l == DirtyValue && r.node.typ.Kind == Address {
		need = dirtyAddress
	}
	r.use(need, l, r.base+at*WordBytes)
}

func (r *Reader) use(need Policy, l Leniency, address int) {
	if r.err != nil {
		return
	}
	if r.trace != nil {
		r.trace.Uses = append(r.trace.Uses, Use{l, address})
	}
	if !r.permits(need) {
		r.err, r.refusedInside = &Refusal{l, address}, r.isInside()
	}
}
