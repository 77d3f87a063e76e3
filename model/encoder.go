package model

import "fmt"

// An Encoder writes wires into a buffer that it reuses. The zero Encoder writes
// byte offsets. It is not safe for concurrent use.
type Encoder struct {
	Scale Scale
	// Trace, if set, records each run.
	Trace *Trace
	// Probing, if set, runs the probes.
	Probing *Probing
	w       Writer
	run     writing
}

// Encode returns the wire of v, which is valid until the encoder's next run. It
// refuses a value that is not of n's type, or that is [*Unfit]. Offsets and lengths wrap at 2^W.
func (e *Encoder) Encode(n *Node, v *Value) ([]byte, error) {
	return e.place(n, v, -n.hiddenHead(), 0, n.frame.Head)
}

// Place encodes v with its head from word at and its tail from word cursor, and
// returns the region up to the tail's end. Words that no rule writes are zero.
// An argument list keeps its head here, as any other node does.
//
// Deprecated: Only abicheck itself needs this. It stays for compatibility.
func (e *Encoder) Place(n *Node, v *Value, at, cursor int) ([]byte, error) {
	return e.place(n, v, 0, at, cursor)
}

// place runs n in the region that starts at word origin of the wire.
func (e *Encoder) place(n *Node, v *Value, origin, at, cursor int) (_ []byte, err error) {
	w := e.start(n.codec)
	// A rule goes on after a condition that fails, and need not survive the value that it ruled out.
	defer func() {
		if unfit, isUnfit := e.run.err.(*Unfit); isUnfit { //nolint:errorlint // Require stores it unwrapped
			_, err = recover(), unfit
		}
	}()
	// The outermost node takes the shortcut too, so that the induction's steps meet it.
	if copied := n.plainNumber && w.copyNumber(n, v, at*WordBytes); !copied {
		w.node, w.value, w.item, w.base = n, v, 0, origin
		w.hidesHead = origin < 0
		cursor = w.runWithCare(at, cursor)
	}
	size, run := (origin+cursor)*WordBytes, &e.run
	if uint(size) > uint(run.dirty) { // the caller may write to all that is returned
		run.grow(size, 0)
	}
	if run.err != nil {
		return nil, run.err
	}
	return run.buf[:size:size], nil
}

func (e *Encoder) start(codec *Codec) *Writer {
	run := &e.run
	if e.w.writing != run { // the encoder is new, or a copy
		e.w = Writer{writing: run}
	}
	clear(run.buf[:run.dirty])
	run.dirty, run.err, run.visit = min(run.dirty, dirtyStep), nil, -1
	run.scale, run.perWord, run.codec = e.Scale, e.Scale.PerWord(), codec
	run.trace, run.probing = e.Trace, e.Probing
	run.mayCopy = e.Trace == nil && codec.rules.Store == nil
	if run.trace != nil {
		run.trace.reset()
	}
	if run.probing != nil {
		run.probing.Placed = run.probing.Placed[:0]
		run.probing.Required = run.probing.Required[:0]
	}
	return &e.w
}

// Encode returns a new byte wire for v. An [Encoder] does the same without allocating.
func (n *Node) Encode(v *Value) ([]byte, error) { return new(Encoder).Encode(n, v) }

func (w *Writer) refuse(n *Node, v *Value) {
	if w.err != nil {
		return
	}
	name := n.codec.format(n.typ)
	switch {
	case !n.narrow:
		w.err = fmt.Errorf("the value has the wrong shape for %s", name)
	case n.bits == n.codec.bits:
		w.err = fmt.Errorf("%s is out of range for a %d-bit word", v.Word.Dec(), n.bits)
	default:
		w.err = fmt.Errorf("%s is out of range for %s", formatAtom(n.typ, v), name)
	}
}
