package model

import "fmt"

// A Decoder builds values in memory that it reuses. The zero Decoder is strict
// and reads byte offsets. It is not safe for concurrent use.
type Decoder struct {
	Scale  Scale
	Policy Policy
	// Work limits the values built, with each 32 bytes of a byte string counted
	// as one. Zero means 2^20, and 8 more for each word of the wire.
	Work int
	// Trace, if set, records each run.
	Trace *Trace
	// Selector is the four bytes before the wire, which a position that wraps can reach.
	Selector Selector
	// Probing, if set, runs the probes.
	Probing *Probing
	r       Reader
	run     reading
	root    Value
}

// Decode reads a whole wire. The value is valid until the decoder's next run,
// and its byte strings point into the wire. An error is a [*Refusal] or wraps
// [ErrLimit]; what was built before it is returned too.
func (d *Decoder) Decode(n *Node, wire []byte) (*Value, error) {
	hidden := n.hiddenHead()
	r := d.start(n, wire, -hidden)
	r.hidesHead, r.end = hidden > 0, (n.frame.Head-hidden)*WordBytes
	head := r.end
	if n.frame.Dynamic && n.IsArguments() {
		head = n.frame.Inner * WordBytes
	}
	if head > len(wire) {
		r.use(shortHead, Truncated, len(wire))
	}
	v := d.outermost(n, 0)
	if r.end < len(wire) {
		r.use(Trailing.bit(), Trailing, r.end)
	}
	return v, r.err
}

// DecodeAt reads the value whose head is at a position in the region that
// starts at word base. Such a value is not the whole wire, so use it with a
// policy that allows [OffsetGap].
//
// Deprecated: Only abicheck itself needs this. It stays for compatibility.
func (d *Decoder) DecodeAt(n *Node, wire []byte, base, at int) (*Value, error) {
	r := d.start(n, wire, base)
	if d.Probing != nil {
		r.end = d.Probing.Next
	}
	v := d.outermost(n, at)
	if d.Probing != nil {
		d.Probing.Next = r.end
	}
	return v, r.err
}

// Asked returns the leniencies that rules asked about in the last run, through [Reader.Allows].
// A rule learns nothing else of the policy until it reports a leniency.
//
// Deprecated: Only abicheck itself needs this. It stays for compatibility.
func (d *Decoder) Asked() Policy { return d.run.asked }

// RunsAlike reports whether the last run would have taken the very same course under p,
// because p and that run's policy agree on every leniency that was looked at.
//
// Deprecated: Only abicheck itself needs this.
func (d *Decoder) RunsAlike(p Policy) bool { return (d.run.policy^p)&d.run.consulted == 0 }

// outermost takes the shortcut too, so that the induction's steps meet it.
func (d *Decoder) outermost(n *Node, at int) *Value {
	r := &d.r
	r.node, r.value, r.item, r.outer = n, &d.root, 0, r.base
	switch {
	case r.trace != nil:
		r.runTraced(at)
	case !n.plainNumber || !r.copyNumber(n, &d.root, r.base+at*WordBytes):
		n.decode(r, at)
	}
	return &d.root
}

func (d *Decoder) start(n *Node, wire []byte, base int) *Reader {
	if d.r.reading != &d.run { // the decoder is new, or a copy
		d.r = Reader{reading: &d.run}
	}
	d.r.base, d.r.hidesHead = base*WordBytes, false
	r := &d.run
	clear(r.arena[:r.used])
	d.root = Value{}
	r.wire, r.end, r.used, r.err, r.visit = wire, 0, 0, nil, -1
	r.policy, r.consulted, r.asked, r.selector = d.Policy, 0, 0, d.Selector
	r.wrapped, r.refusedInside, r.checksReads, r.parameterDepth = false, false, false, 0
	if n.IsArguments() {
		r.parameterDepth = 1
	}
	r.trace, r.probing, r.load = d.Trace, d.Probing, n.codec.rules.Load
	r.offsetUnit = 1
	if d.Scale == WordOffsets {
		r.offsetUnit = WordBytes
	}
	r.wholeWords = uint(max(len(wire)-WordBytes+1, 0))
	r.mayCopy = r.trace == nil && r.load == nil
	if r.trace != nil {
		r.trace.reset()
	}
	if r.probing != nil {
		r.probing.Placed, r.probing.AskedEnd = r.probing.Placed[:0], false
	}
	r.limit = d.Work
	if r.limit == 0 {
		r.limit = baseWork + workPerWord*wordsFor(len(wire))
	}
	r.work = r.limit
	if len(wire) > MaxWireBytes {
		r.err = fmt.Errorf("%w: the wire is longer than %d bytes", ErrLimit, MaxWireBytes)
	}
	return &d.r
}

// Decode reads a byte wire under a policy. A [Decoder] does the same without allocating.
func (n *Node) Decode(wire []byte, policy Policy) (*Value, error) {
	return (&Decoder{Policy: policy}).Decode(n, wire)
}

// A workError is the limit on values built. A decoder that trusts lengths needs one.
type workError int

func (e workError) Error() string {
	return fmt.Sprintf("work limit reached: the wire asks for more than %d values, "+
		"through a huge length or offsets that share a block", int(e))
}

func (workError) Unwrap() error { return ErrLimit }
