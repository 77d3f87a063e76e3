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
	r     Reader
	root  Value
}

// Decode reads a whole wire. The value is valid until the decoder's next run,
// and its byte strings point into the wire. An error is a [*Refusal] or wraps
// [ErrLimit]; what was built before it is returned too.
func (d *Decoder) Decode(n *Node, wire []byte) (*Value, error) {
	r := d.start(n, wire, 0)
	if !n.bare {
		r.end = n.frame.Head * WordBytes
	}
	head := r.end
	if n.bare {
		head = n.frame.Inner * WordBytes
	}
	if head > len(wire) {
		r.use(shortHead, Truncated, len(wire))
	}
	r.run(n, &d.root, 0, 0)
	if r.end < len(wire) {
		r.use(Trailing.bit(), Trailing, r.end)
	}
	return &d.root, r.err
}

// DecodeAt reads the value whose head is at a position in the region that
// starts at word base. Such a value is not the whole wire, so use it with a
// policy that allows [OffsetGap].
func (d *Decoder) DecodeAt(n *Node, wire []byte, base, at int) (*Value, error) {
	r := d.start(n, wire, base)
	r.run(n, &d.root, 0, at)
	return &d.root, r.err
}

func (d *Decoder) start(n *Node, wire []byte, base int) *Reader {
	r := &d.r
	clear(r.arena[:r.used])
	d.root = Value{}
	r.wire, r.base, r.end, r.used, r.err, r.visit = wire, base*WordBytes, 0, 0, nil, -1
	r.policy, r.trace, r.load = d.Policy, d.Trace, n.codec.rules.Load
	r.offsetUnit = [...]int{ByteOffsets: 1, WordOffsets: WordBytes}[d.Scale]
	if r.plainReach = 0; r.trace != nil {
		r.trace.reset()
	} else if r.load == nil {
		r.plainReach = uint(max(len(wire)-WordBytes+1, 0))
	}
	if r.limit = d.Work; r.limit == 0 {
		r.limit = baseWork + workPerWord*wordsFor(len(wire))
	}
	r.work = r.limit
	if len(wire) > MaxWireBytes {
		r.err = fmt.Errorf("%w: the wire is longer than %d bytes", ErrLimit, MaxWireBytes)
	}
	return r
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
