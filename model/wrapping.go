package model

// This file is what real decoders do and the lenient one does not: they add offsets modulo 2^256,
// so that an offset of 2^256-n points n bytes back.

// Wrapped reports whether the last run followed an offset whose position wrapped at 2^256.
// A decoder that does not wrap refuses such a wire, or gives it another value.
func (d *Decoder) Wrapped() bool { return d.run.wrapped }

// RefusedOnRead reports whether the last run's refusal is one that solc makes only if the
// function reads that part of a calldata parameter. Until then the call goes on.
func (d *Decoder) RefusedOnRead() bool { return d.run.refusedInside && d.Policy&lazyTails != 0 }

// Positions before the wire read as zeros, so most need not be told apart. Those
// just above -2^255 must be, since solc's signed check overflows there.
const (
	farBack = -1 << 50
	lowest  = -1 << 60
)

// isInside reports whether the node is a part of a parameter, and not a parameter itself.
func (r *Reader) isInside() bool { return r.depth > r.parameterDepth }

// wraps reports whether the policy takes this node's offset as signed. solc does so only inside a parameter.
func (r *Reader) wraps() bool {
	whole := r.permitted(^Strict)
	return whole.Wraps() && (r.isInside() || r.permits(Truncated.bit()))
}

// backward returns where a negative offset points.
func (r *Reader) backward(offset Word) int {
	r.wrapped = true
	var distance Word
	if distance.Neg(&offset).LtUint64(far) {
		return max(r.base-int(distance[0])*r.offsetUnit, farBack)
	}
	offset[3] &^= 1 << 63
	if offset.LtUint64(far) && r.base > farBack {
		return lowest + r.base + int(offset[0])*r.offsetUnit
	}
	return farBack
}

// overflowsSolcCheck reports whether the room after the region, as solc computes it, is negative.
func (r *Reader) overflowsSolcCheck() bool {
	if r.base >= farBack {
		return false
	}
	return r.base-lowest+r.node.frame.Inner*WordBytes <= len(r.wire)+1
}

// wordOverSelector returns the word at an address that is in the selector.
func (r *reading) wordOverSelector(address int) Word {
	var word [WordBytes]byte
	n := copy(word[:], r.selector[len(r.selector)+address:])
	copy(word[n:], r.wire)
	return WordAt(word[:], 0)
}
