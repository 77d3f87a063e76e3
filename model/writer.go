package model

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// A Writer is what an encoding rule works with: the current node's shape, and
// writes at positions in the current region. After an error it writes nothing.
//
// Each child gets another Writer, and what they write is in none of them. So a
// rule that copies its Writer and puts the copy back undoes only its own Enter.
type Writer struct {
	node  *Node
	value *Value
	item  int     // the node's place in its parent
	base  int     // words
	below *Writer // the children's, reused
	// hidesHead is set for an argument list whose offset, at word -1, is not on the wire.
	hidesHead bool
	*writing
}

// writing is the state of one run of an encoder.
type writing struct {
	// buf is zero from dirty on.
	buf   []byte
	dirty int
	// mayCopy allows the one shortcut, copyNumber: there is no trace, and no Store.
	mayCopy bool
	scale   Scale
	perWord int
	codec   *Codec
	probing *Probing
	trace   *Trace
	visit   int
	lent    []byte // what Bytes last returned
	err     error
}

// Frame returns the current node's frame.
func (w *Writer) Frame() Frame { return w.node.frame }

// Len returns the number of members or elements. A choice has one item.
func (w *Writer) Len() int { return len(w.value.Items) }

// Branch returns the selected branch of a choice.
func (w *Writer) Branch() int { return w.value.Choice }

// Branches returns the number of a choice's branches.
func (w *Writer) Branches() int { return w.node.branches }

// Part returns the layout of item i. An empty array answers for its element type.
func (w *Writer) Part(i int) Layout { return w.node.item(w.value, i).frame.Layout }

// Bits returns the width of a one-word atom.
func (w *Writer) Bits() int { return w.node.bits }

// Atom returns a copy of a one-word atom's value.
func (w *Writer) Atom() *Word { return new(w.value.Word) }

// Bytes returns a copy of a byte string's value, in memory that the next call reuses.
func (w *Writer) Bytes() []byte {
	n := len(w.value.Bytes)
	w.lent = append(w.lent[:0], w.value.Bytes...)
	return w.lent[:n:n]
}

// Enter starts a region at a position in the current one. It lasts until the rule returns.
func (w *Writer) Enter(at int) { w.base += at }

// Child encodes item i, and returns the position after its tail.
func (w *Writer) Child(i, at, cursor int) int { return w.children(i, i+1, at, cursor) }

// Children is Child for every item, with their heads side by side from at, and their tails from cursor.
func (w *Writer) Children(at, cursor int) int { return w.children(0, w.Len(), at, cursor) }

// Each is Children for items that have words of their own, such as an offset. It calls item for each,
// with heads of stride words, and undoes its Enter. Unlike a loop, it can be proved for any length.
func (w *Writer) Each(at, stride, cursor int, item func(w *Writer, i, at, cursor int) int) int {
	base := w.base
	for i := range w.Len() {
		cursor = item(w, i, at+i*stride, cursor)
		w.base = base
	}
	return cursor
}

func (w *Writer) children(from, to, at, cursor int) int {
	if w.below == nil {
		w.below = &Writer{writing: w.writing}
	}
	for i := from; i < to; i++ {
		n, v, here := w.node.item(w.value, i), &w.value.Items[i], at
		at += n.frame.Head
		if n.plainNumber && w.copyNumber(n, v, (w.base+here)*WordBytes) {
			continue
		}
		child := w.below
		child.node, child.value, child.item, child.base = n, v, i, w.base
		if child.needsCare() {
			cursor = child.runWithCare(here, cursor)
		} else {
			cursor = n.encode(child, here, cursor)
		}
	}
	return cursor
}

// copyNumber is the one shortcut: most nodes are numbers that their rule would only copy.
func (w *writing) copyNumber(n *Node, v *Value, start int) (done bool) {
	x := &v.Word
	isValue := len(v.Items)|v.Choice == 0 && n.holdsNumber(x[0], x[1], x[2], x[3])
	if !isValue || !w.mayCopy || uint(start) >= uint(w.dirty) {
		return false
	}
	putLimbs(w.buf[start:start+WordBytes], x[0], x[1], x[2], x[3])
	return true
}

// needsCare reports whether there is more to running the node than calling its rule.
func (w *Writer) needsCare() bool {
	return w.trace != nil || w.node.narrow || !w.node.hasShapeOf(w.value)
}

// runWithCare refuses what is no value of the node, and records the visit.
func (w *Writer) runWithCare(at, cursor int) int {
	n, v, run := w.node, w.value, w.writing
	if !n.hasShapeOf(v) || n.narrow && !n.hasNumber(&v.Word) {
		w.refuse(n, v)
		return cursor
	}
	if run.trace == nil {
		return n.encode(w, at, cursor)
	}
	parent := run.visit
	run.visit = run.trace.visit(n, v, parent, w.item, w.base*WordBytes, at, cursor)
	cursor = n.encode(w, at, cursor)
	run.trace.Visits[run.visit].End, run.visit = cursor, parent
	return cursor
}

// Data writes an atom's word, modulo 2^W.
func (w *Writer) Data(at int, x *Word) { w.put(at, RoleData, x[0], x[1], x[2], x[3], 0) }

// Number writes n modulo 2^W, as a length or a sum's tag.
func (w *Writer) Number(at int, role Role, n int) { w.putInt(at, role, n, n) }

// Offset writes the offset of a position in the current region, scaled, modulo 2^W.
func (w *Writer) Offset(at, target int) {
	if isHidden := w.hidesHead && w.base+at == -1; !isHidden {
		w.putInt(at, RoleOffset, target*w.perWord, (w.base+target)*WordBytes)
	}
}

// Null writes the null offset: a zero, which points nowhere. [Reader.IsNull] tells it from an offset.
func (w *Writer) Null(at int) {
	w.put(at, RoleOffset, 0, 0, 0, 0, 0)
	if w.trace != nil {
		w.trace.last().Null = true
	}
}

// Require adds a side condition to Fits: unless ok, the encoder refuses the value as [*Unfit].
// The name must be a constant. Reports give it, and `--drop` takes it.
func (w *Writer) Require(ok bool, name string) {
	if name == "" {
		panic("a side condition needs a name")
	}
	switch {
	case w.probing != nil:
		w.probing.Required = append(w.probing.Required, Requirement{name, ok || name == w.codec.rules.Waived})
	case !ok && name != w.codec.rules.Waived && w.err == nil:
		w.err = &Unfit{name}
	}
}

// Tag writes the tag of constructor i.
func (w *Writer) Tag(at, i int) {
	tag := &w.node.tags[i]
	w.put(at, RoleTag, tag[0], tag[1], tag[2], tag[3], i)
	if w.trace != nil {
		w.trace.last().Hashed = true
	}
}

// Pad writes n words of zeros.
func (w *Writer) Pad(at, n int) {
	switch {
	case n <= 0:
	case w.codec.rules.Store != nil:
		for i := 0; i < n && w.err == nil; i++ {
			w.put(at+i, RolePadding, 0, 0, 0, 0, 0)
		}
	default:
		clear(w.room(at, min(n, far), RolePadding))
	}
}

// Blob writes data zero-padded to whole words, and returns the position after it.
func (w *Writer) Blob(at int, data []byte) int {
	n := wordsFor(len(data))
	if n == 0 {
		return at
	}
	if slot := w.room(at, n, RoleData); slot != nil {
		*(*[WordBytes]byte)(slot[len(slot)-WordBytes:]) = [WordBytes]byte{}
		copy(slot, data)
	}
	return at + n
}

func wordsFor(bytes int) int { return (bytes + WordBytes - 1) / WordBytes }

// putInt writes n in two's complement.
func (w *Writer) putInt(at int, role Role, n, meaning int) {
	sign := uint64(n >> 63)
	w.put(at, role, uint64(n), sign, sign, sign, meaning)
}

// put is under every write of one word. A trace records it, and changes nothing.
func (w *Writer) put(at int, role Role, x0, x1, x2, x3 uint64, meaning int) {
	run, start := w.writing, (w.base+at)*WordBytes
	mask := &run.codec.max
	y0, y1, y2, y3 := x0&mask[0], x1&mask[1], x2&mask[2], x3&mask[3]
	if store := run.codec.rules.Store; store != nil {
		y := store(Stored{Role: role, Scale: run.scale, Exact: Word{x0, x1, x2, x3}, Word: Word{y0, y1, y2, y3}})
		y0, y1, y2, y3 = y[0], y[1], y[2], y[3]
	}
	if uint(start) < uint(run.dirty) || run.grow(start, WordBytes) {
		putLimbs(run.buf[start:start+WordBytes], y0, y1, y2, y3)
	}
	if run.trace != nil {
		run.trace.span(run.visit, role, start, WordBytes, w.base*WordBytes, meaning)
	}
}

// room is under every write of several words. It returns nil for one that is out of bounds.
func (w *Writer) room(at, words int, role Role) []byte {
	start, size := (w.base+at)*WordBytes, words*WordBytes
	if w.trace != nil {
		w.trace.span(w.visit, role, start, size, w.base*WordBytes, 0)
	}
	hasRoom := start >= 0 && start <= w.dirty-size
	if !hasRoom && !w.grow(start, size) {
		return nil
	}
	return w.buf[start : start+size]
}

// dirtyStep is how far ahead of a write the buffer is counted as dirty, so that most writes need no count.
const dirtyStep = 12 * WordBytes

func (w *writing) grow(start, size int) bool {
	switch {
	case w.err != nil:
	case start < 0:
		w.err = errors.New("a rule placed a word before the start of the wire")
	case start > MaxWireBytes-size:
		w.err = fmt.Errorf("%w: the wire is longer than %d bytes", ErrLimit, MaxWireBytes)
	default:
		dirty := min(start+size+dirtyStep, MaxWireBytes)
		if dirty > len(w.buf) {
			buf := make([]byte, min(max(2*len(w.buf), dirty), MaxWireBytes))
			copy(buf, w.buf[:w.dirty])
			w.buf = buf
		}
		w.dirty = dirty
	}
	return w.err == nil
}

func putLimbs(slot []byte, x0, x1, x2, x3 uint64) {
	b := (*[WordBytes]byte)(slot)
	binary.BigEndian.PutUint64(b[:], x3)
	binary.BigEndian.PutUint64(b[8:], x2)
	binary.BigEndian.PutUint64(b[16:], x1)
	binary.BigEndian.PutUint64(b[24:], x0)
}
