package model

import "fmt"

// An Encoder writes wires into a buffer that it reuses. The zero Encoder writes
// byte offsets. It is not safe for concurrent use.
type Encoder struct {
	Scale Scale
	// Trace, if set, records each run.
	Trace *Trace
	w     Writer
}

// Encode returns the wire of v, which is valid until the encoder's next run. It
// refuses a value that is not of n's type. Offsets and lengths wrap at 2^W.
func (e *Encoder) Encode(n *Node, v *Value) ([]byte, error) { return e.Place(n, v, 0, n.frame.Head) }

// Place encodes v with its head from word at and its tail from word cursor, and
// returns the region up to the tail's end. Words that no rule writes are zero.
func (e *Encoder) Place(n *Node, v *Value, at, cursor int) ([]byte, error) {
	w := &e.w
	clear(w.buf[:w.dirty])
	w.err, w.visit = nil, -1
	w.scale, w.codec, w.trace = e.Scale, n.codec, e.Trace
	w.perWord, w.lowMask = e.Scale.PerWord(), n.codec.max[0]
	w.plain = e.Trace == nil && n.codec.rules.Store == nil
	w.setDirty(min(w.dirty, dirtyStep))
	if w.trace != nil {
		w.trace.reset()
	}
	origin := 0
	if n.bare {
		origin = -1 // so that the block starts the wire
	}
	w.base = origin
	size := (origin + w.run(n, v, 0, at, cursor)) * WordBytes
	if uint(size) > uint(w.dirty) { // the caller may write to all that is returned
		w.grow(size, 0)
	}
	if w.err != nil {
		return nil, w.err
	}
	return w.buf[:size:size], nil
}

// Encode returns a new byte wire for v. An [Encoder] does the same without allocating.
func (n *Node) Encode(v *Value) ([]byte, error) { return new(Encoder).Encode(n, v) }

func (w *Writer) refuse(n *Node, v *Value) {
	if w.err != nil {
		return
	}
	name := n.codec.Dialect().Format(n.typ)
	switch {
	case !n.narrow:
		w.err = fmt.Errorf("the value has the wrong shape for %s", name)
	case n.bits == n.codec.bits:
		w.err = fmt.Errorf("%s is out of range for a %d-bit word", v.Word.Dec(), n.bits)
	default:
		w.err = fmt.Errorf("%s is out of range for %s", formatAtom(n.typ, v), name)
	}
}
