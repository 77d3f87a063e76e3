package model

// Probe returns an opaque child with the given layout. It touches no word. The
// [Probing] of the encoder or decoder gives its tail's length, and learns where
// the parent's rule placed it. With no Probing, that length is the Choice of the
// probe's value.
//
// Deprecated: Only abicheck itself needs this. It stays for compatibility.
func (c *Codec) Probe(l Layout) *Node {
	return &Node{encode: encodeProbe, decode: decodeProbe, frame: Frame{Layout: l}, branches: far, codec: c}
}

// A Probing runs the probes under one node. It is apart from a [Trace], so that
// a run with no trace can be watched too.
//
// Deprecated: Only abicheck itself needs this. It stays for compatibility.
type Probing struct {
	// Tails has the length of each item's tail.
	Tails []int
	// Placed has each probe that the last run ran, in order.
	Placed []Placement
	// Next is the address at which a decoder expects the next block. DecodeAt
	// starts from it, and leaves it as the node's rule did.
	Next int
	// AskedEnd is set if the last decoder called [Reader.End].
	AskedEnd bool
	// Required has the last encoder's calls of [Writer.Require]. Under a Probing they refuse nothing.
	Required []Requirement
}

// A Requirement is one call of [Writer.Require].
//
// Deprecated: Only abicheck itself needs this.
type Requirement struct {
	Name string
	Met  bool
}

// Unmet names the first of the conditions that the last encoder's value did not meet, if there is one.
func (p *Probing) Unmet() string {
	for _, required := range p.Required {
		if !required.Met {
			return required.Name
		}
	}
	return ""
}

// A Placement is where one probe was run.
//
// Deprecated: Only abicheck itself needs this. It stays for compatibility.
type Placement struct {
	Item int
	// Base is the address of the region, and At the head's position in it.
	Base, At int
	// Tail is an address: where the encoder put the tail, or where the decoder expected the next block.
	Tail int
	// Value is the slot that a decoder gave the probe.
	Value *Value
}

func (p *Probing) place(item, base, at, tail int) *Placement {
	p.Placed = append(p.Placed, Placement{})
	e := &p.Placed[len(p.Placed)-1]
	e.Item, e.Base, e.At, e.Tail = item, base, at, tail
	return e
}

func encodeProbe(w *Writer, at, cursor int) int {
	if w.probing == nil {
		return cursor + w.value.Choice
	}
	w.probing.place(w.item, w.base*WordBytes, at, (w.base+cursor)*WordBytes)
	return cursor + w.probing.Tails[w.item]
}

func decodeProbe(r *Reader, at int) {
	if r.probing == nil {
		return
	}
	r.probing.place(r.item, r.base, at, r.end).Value = r.value
	r.end += r.probing.Tails[r.item] * WordBytes
}
