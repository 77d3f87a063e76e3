package model

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// A Writer is what an encoding rule works with: the current node's shape, and
// writes at positions in the current region. After an error it writes nothing.
type Writer struct {
	node  *Node
	value *Value
	base  int // words
	// buf is zero from dirty on.
	buf   []byte
	dirty int
	plain bool // no trace, and no Store
	// A word that starts below plainReach is within dirty, and the run is plain.
	plainReach uint
	scale      Scale
	// perWord and lowMask save each offset two loads.
	perWord int
	lowMask uint64
	codec   *Codec
	trace   *Trace
	visit   int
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
func (w *Writer) Part(i int) Layout { return w.node.layouts[i&w.node.itemMask+w.value.Choice] }

// Bits returns the width of a one-word atom.
func (w *Writer) Bits() int { return w.node.bits }

// Atom returns a one-word atom's value, which must not be changed.
func (w *Writer) Atom() *Word { return &w.value.Word }

// Bytes returns a byte string's value, which must not be changed.
func (w *Writer) Bytes() []byte { return w.value.Bytes }

// Enter starts a region at a position in the current one. It lasts until the rule returns.
func (w *Writer) Enter(at int) { w.base += at }

// Child encodes item i, and returns the position after its tail.
func (w *Writer) Child(i, at, cursor int) int { return w.children(i, i+1, at, cursor) }

// Children is Child for every item, with their heads side by side from at, and their tails from cursor.
func (w *Writer) Children(at, cursor int) int { return w.children(0, w.Len(), at, cursor) }

func (w *Writer) children(from, to, at, cursor int) int {
	node, value, base := w.node, w.value, w.base
	for i := from; i < to; i++ {
		n, v, here := node.item(value, i), &value.Items[i], at
		at += n.frame.Head
		if start := (base + here) * WordBytes; n.plainNumber && uint(start) < w.plainReach &&
			len(v.Items)|v.Choice == 0 && v.Word[0]&n.excess[0]|v.Word[1]&n.excess[1]|v.Word[2]&n.excess[2]|v.Word[3]&n.excess[3] == 0 {
			putWord(w.buf[start:start+WordBytes], &v.Word)
			continue
		}
		if w.trace == nil && n.admits(v) && !n.narrow {
			w.node, w.value = n, v
			cursor = n.encode(w, here, cursor)
		} else {
			cursor = w.run(n, v, i, here, cursor)
		}
		w.base = base
	}
	w.node, w.value = node, value
	return cursor
}

func (n *Node) admits(v *Value) bool {
	return (len(v.Items) == n.arity || n.arity < 0) && uint(v.Choice) < uint(n.branches)
}

func (w *Writer) run(n *Node, v *Value, item, at, cursor int) int {
	if !n.admits(v) || n.narrow && !inRange(n.typ.Kind, n.bits, &v.Word) {
		w.refuse(n, v)
		return cursor
	}
	w.node, w.value = n, v
	if w.trace == nil {
		return n.encode(w, at, cursor)
	}
	parent := w.visit
	w.visit = w.trace.visit(n, v, parent, item, w.base*WordBytes, at, cursor)
	cursor = n.encode(w, at, cursor)
	w.trace.Visits[w.visit].End, w.visit = cursor, parent
	return cursor
}

// Data writes an atom's word.
func (w *Writer) Data(at int, x *Word) {
	if !w.plain {
		w.store(at, RoleData, x, 0)
	} else if slot := w.room(at, WordBytes); slot != nil {
		putWord(slot, x)
	}
}

// Number writes n modulo 2^W, as a length or a sum's tag.
func (w *Writer) Number(at int, role Role, n int) { w.number(at, role, n, n) }

// Offset writes the offset of a position in the current region, scaled, modulo 2^W.
func (w *Writer) Offset(at, target int) {
	if !w.node.bare {
		w.number(at, RoleOffset, target*w.perWord, (w.base+target)*WordBytes)
	}
}

func (w *Writer) number(at int, role Role, n, meaning int) {
	start := (w.base + at) * WordBytes
	if uint(start) >= w.plainReach {
		w.store(at, role, &Word{uint64(n)}, meaning)
		return
	}
	slot := (*[WordBytes]byte)(w.buf[start : start+WordBytes])
	*slot = [WordBytes]byte{}
	binary.BigEndian.PutUint64(slot[24:], uint64(n)&w.lowMask)
}

// Tag writes the tag of constructor i.
func (w *Writer) Tag(at, i int) {
	if !w.plain {
		if span := w.store(at, RoleTag, &w.node.tags[i], i); span != nil {
			span.Hashed = true
		}
	} else if slot := w.room(at, WordBytes); slot != nil {
		putWord(slot, &w.node.tags[i])
	}
}

// Pad writes n words of zeros.
func (w *Writer) Pad(at, n int) {
	switch {
	case n <= 0:
	case w.codec.rules.Store != nil:
		for i := 0; i < n && w.err == nil; i++ {
			w.store(at+i, RolePadding, &Word{}, 0)
		}
	default:
		clear(w.room(at, n*WordBytes))
		w.record(at, n, RolePadding, 0)
	}
}

// Blob writes data zero-padded to whole words, and returns the position after it.
func (w *Writer) Blob(at int, data []byte) int {
	n := wordsFor(len(data))
	if n > 0 {
		if slot := w.room(at, n*WordBytes); slot != nil {
			*(*[WordBytes]byte)(slot[len(slot)-WordBytes:]) = [WordBytes]byte{}
			copy(slot, data)
		}
		w.record(at, n, RoleData, 0)
	}
	return at + n
}

func wordsFor(bytes int) int { return (bytes + WordBytes - 1) / WordBytes }

// store is the general write of a word. The callers above bypass it when nothing is traced or overridden.
func (w *Writer) store(at int, role Role, exact *Word, meaning int) *Span {
	var x Word
	x.And(exact, &w.codec.max)
	if store := w.codec.rules.Store; store != nil {
		x = store(Stored{Role: role, Scale: w.scale, Exact: *exact, Word: x})
	}
	if slot := w.room(at, WordBytes); slot != nil {
		putWord(slot, &x)
	}
	return w.record(at, 1, role, meaning)
}

func (w *Writer) record(at, words int, role Role, meaning int) *Span {
	if w.trace == nil {
		return nil
	}
	return w.trace.span(w.visit, role, (w.base+at)*WordBytes, words*WordBytes, w.base*WordBytes, meaning)
}

// room is under every write. It returns nil for one that is out of bounds.
func (w *Writer) room(at, size int) []byte {
	start := (w.base + at) * WordBytes
	end := start + size
	if (start < 0 || end > w.dirty) && !w.grow(start, size) {
		return nil
	}
	return w.buf[start:end]
}

// dirtyStep is how far ahead of a write the buffer is counted as dirty, so that most writes need no count.
const dirtyStep = 12 * WordBytes

func (w *Writer) setDirty(n int) {
	if w.dirty, w.plainReach = n, 0; w.plain {
		w.plainReach = uint(max(n-WordBytes+1, 0))
	}
}

func (w *Writer) grow(start, size int) bool {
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
		w.setDirty(dirty)
	}
	return w.err == nil
}

func putWord(slot []byte, x *Word) {
	b := (*[WordBytes]byte)(slot)
	binary.BigEndian.PutUint64(b[:], x[3])
	binary.BigEndian.PutUint64(b[8:], x[2])
	binary.BigEndian.PutUint64(b[16:], x[1])
	binary.BigEndian.PutUint64(b[24:], x[0])
}
