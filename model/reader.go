package model

import "encoding/binary"

// A Reader is what a decoding rule works with: the current node's shape, reads
// at positions in the current region, and the value being built. Words past the
// end of the wire are zero. After an error no further child is run.
type Reader struct {
	node  *Node
	value *Value
	base  int // bytes
	outer int // the base before the last Follow
	wire  []byte
	// end is the address after the furthest block so far. In an encoding, the next block starts there.
	end         int
	offsetUnit  int // bytes
	policy      Policy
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

// Part returns the layout of item i. A choice must call Choose first.
func (r *Reader) Part(i int) Layout {
	if r.node.branches > 1 && r.value.Items == nil && r.err == nil {
		panic("Part before Choose: a rule may not see an unselected branch")
	}
	return r.node.layouts[i&r.node.itemMask+r.value.Choice]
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
	if n == 0 || !r.spend(n) {
		return 0
	}
	if r.used+n > len(r.arena) {
		// Values already built keep the old arena alive.
		r.arena, r.used = make([]Value, max(n, min(2*len(r.arena), 1<<16), 64)), 0
	}
	r.value.Items = r.arena[r.used : r.used+n : r.used+n]
	r.used += n
	return n
}

func (r *Reader) spend(n int) bool {
	if r.work -= n; r.work < 0 && r.err == nil {
		r.err = workError(r.limit)
	}
	return r.err == nil
}

// Child decodes item i from a position in the current region.
func (r *Reader) Child(i, at int) {
	if r.err != nil {
		return
	}
	node, value, base, outer := r.node, r.value, r.base, r.outer
	r.run(node.item(value, i), &value.Items[i], i, at)
	r.node, r.value, r.base, r.outer = node, value, base, outer
}

func (r *Reader) run(n *Node, v *Value, item, at int) {
	r.node, r.value, r.outer = n, v, r.base
	if r.trace == nil {
		n.decode(r, at)
		return
	}
	parent := r.visit
	r.visit = r.trace.visit(n, v, parent, item, r.base, at, 0)
	n.decode(r, at)
	r.visit = parent
}

// Enter starts a region at a position in the current one. It lasts until the rule returns.
func (r *Reader) Enter(at int) { r.base += at * WordBytes }

// Follow starts a region where the offset at that position points.
func (r *Reader) Follow(at int) {
	if r.node.bare {
		return
	}
	target := min(r.base+r.Number(at, RoleOffset)*r.offsetUnit, far)
	if r.trace != nil {
		r.trace.Spans[len(r.trace.Spans)-1].Number = target
	}
	if target != r.end {
		r.Lenient(OffsetGap, at)
	}
	r.outer, r.base = r.base, target
}

// Back returns to the region that the rule's last Follow left.
func (r *Reader) Back() { r.base = r.outer }

// Claim says that the region's first n words are a block's head area. They
// must be on the wire, and the next block should start after them.
func (r *Reader) Claim(n int) {
	if r.base+min(n, far)*WordBytes > len(r.wire) {
		r.use(Truncated.bit(), Truncated, len(r.wire))
	}
	r.Skip(n)
}

// Skip is Claim without the look at the end of the wire.
func (r *Reader) Skip(n int) { r.end = max(r.end, r.base+min(n, far)*WordBytes) }

// Allows reports whether the policy allows l.
func (r *Reader) Allows(l Leniency) bool { return r.policy&l.bit() != 0 }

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
	if r.policy&need == 0 {
		r.err = &Refusal{l, address}
	}
}

// Atom reads a word as the value of a one-word atom. The rule may clean it in place.
func (r *Reader) Atom(at int) *Word {
	r.read(&r.value.Word, at, RoleData)
	return &r.value.Word
}

// Number reads a length or a sum's tag. Anything above 2^40 is 2^40.
func (r *Reader) Number(at int, role Role) int {
	var x Word
	r.read(&x, at, role)
	n := int(min(x[0], far))
	if x[1]|x[2]|x[3] != 0 {
		n = far
	}
	if r.trace != nil {
		r.trace.Spans[len(r.trace.Spans)-1].Number = n
	}
	return n
}

// IsTag reports whether a word is the tag of constructor i.
func (r *Reader) IsTag(at, i int) bool {
	var x Word
	r.read(&x, at, RoleTag)
	if r.trace != nil {
		span := &r.trace.Spans[len(r.trace.Spans)-1]
		span.Hashed, span.Number = true, i
	}
	tag := &r.node.tags[i]
	return (x[0]^tag[0])|(x[1]^tag[1])|(x[2]^tag[2])|(x[3]^tag[3]) == 0
}

// Pad checks that n words are zero.
func (r *Reader) Pad(at, n int) {
	if n > 0 {
		r.zeros(r.base+at*WordBytes, n*WordBytes)
	}
}

func (r *Reader) zeros(start, size int) {
	if r.trace == nil && r.policy&Padding.bit() != 0 {
		return
	}
	if r.trace != nil {
		r.trace.span(r.visit, RolePadding, start, size, r.base, 0)
	}
	padding := r.wire[min(max(start, 0), len(r.wire)):min(max(start+size, 0), len(r.wire))]
	// Shared blocks can ask for the same padding many times.
	if !r.spend(len(padding) / WordBytes) {
		return
	}
	i := 0
	for i+8 <= len(padding) && binary.LittleEndian.Uint64(padding[i:]) == 0 {
		i += 8
	}
	for ; i < len(padding); i++ {
		if padding[i] != 0 {
			r.use(Padding.bit(), Padding, start+i)
			return
		}
	}
}

// Blob reads n bytes, zero-padded to whole words, as the value of a byte string.
func (r *Reader) Blob(at, n int) {
	start, padded := r.base+at*WordBytes, wordsFor(n)*WordBytes
	switch {
	case n == 0:
		return
	case start+n > len(r.wire):
		r.use(Truncated.bit(), Truncated, len(r.wire))
	case start+padded > len(r.wire) && r.policy&Truncated.bit() == 0 && r.policy&missingPadding != 0:
		r.use(missingPadding, Padding, len(r.wire))
	case start+padded > len(r.wire):
		r.use(Truncated.bit(), Truncated, len(r.wire))
	}
	r.end = max(r.end, start+padded)
	if r.trace != nil {
		r.trace.span(r.visit, RoleData, start, n, r.base, 0)
	}
	if !r.spend(padded / WordBytes) {
		return
	}
	if start+n <= len(r.wire) {
		r.value.Bytes = r.wire[start : start+n : start+n]
	} else {
		r.value.Bytes = make([]byte, n)
		copy(r.value.Bytes, r.wire[min(start, len(r.wire)):])
	}
	if padded > n {
		r.zeros(start+n, padded-n)
	}
}

// read is under every read of a word.
func (r *Reader) read(x *Word, at int, role Role) {
	address := r.base + at*WordBytes
	if r.trace != nil {
		r.trace.span(r.visit, role, address, WordBytes, r.base, 0)
	}
	switch {
	case r.load != nil:
		*x = r.load(r.wire, address, role)
	case address >= 0 && address+WordBytes <= len(r.wire):
		b := r.wire[address : address+WordBytes]
		x[3], x[2] = binary.BigEndian.Uint64(b), binary.BigEndian.Uint64(b[8:])
		x[1], x[0] = binary.BigEndian.Uint64(b[16:]), binary.BigEndian.Uint64(b[24:])
	default:
		*x = WordAt(r.wire, address)
	}
}

// WordAt returns the 32 bytes at an address, with zeros for those outside the wire.
func WordAt(wire []byte, address int) (x Word) {
	if address >= 0 && address < len(wire) {
		var b [WordBytes]byte
		copy(b[:], wire[address:])
		x.SetBytes32(b[:])
	}
	return x
}
