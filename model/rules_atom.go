package model

func layUnit([]Layout, int) Frame             { return Frame{} }
func encodeUnit(_ *Writer, _, cursor int) int { return cursor }
func decodeUnit(*Reader, int)                 {}

func layWord([]Layout, int) Frame { return Frame{Layout{Head: 1}, 1} }

// head: | zeros, or the sign | number |
func encodeNumber(w *Writer, at, cursor int) int {
	w.Data(at, w.Atom())
	return cursor
}

func decodeUnsigned(r *Reader, at int) {
	x, bits := r.Atom(at), r.Bits()
	if bits < 256 && x.BitLen() > bits {
		r.Lenient(DirtyValue, at)
		x.Rsh(x.Lsh(x, uint(256-bits)), uint(256-bits))
	}
}

func decodeSigned(r *Reader, at int) {
	x, bits := r.Atom(at), r.Bits()
	if !fitsSigned(x, bits) {
		r.Lenient(DirtyValue, at)
		x.SRsh(x.Lsh(x, uint(256-bits)), uint(256-bits))
	}
}

func fitsSigned(x *Word, bits int) bool {
	var flipped Word
	if x.Sign() < 0 {
		return flipped.Not(x).BitLen() < bits
	}
	return x.BitLen() < bits
}

func decodeBool(r *Reader, at int) {
	if x := r.Atom(at); x.GtUint64(1) {
		r.Lenient(BoolWord, at)
		x.SetOne()
	}
}

// Every one of solc's coders checks a Solidity enum's whole word against the number of members.
func decodeEnumerated(r *Reader, at int) {
	last := uint64(r.Variants() - 1)
	if x := r.Atom(at); x.GtUint64(last) {
		r.Lenient(EnumTag, at)
		x.SetUint64(last)
	}
}

// head: | bytes | zeros |
func encodeLeftAligned(w *Writer, at, cursor int) int {
	var x Word
	w.Data(at, x.Lsh(w.Atom(), uint(256-w.Bits())))
	return cursor
}

func decodeLeftAligned(r *Reader, at int) {
	var rest Word
	x := r.Atom(at)
	if !rest.Lsh(x, uint(r.Bits())).IsZero() {
		r.Lenient(DirtyValue, at)
	}
	x.Rsh(x, uint(256-r.Bits()))
}

// head: | offset |    tail: | byte length | data, zero-padded to whole words |
func encodeBytes(w *Writer, at, cursor int) int {
	data := w.Bytes()
	w.Offset(at, cursor)
	w.Number(cursor, RoleLength, len(data))
	return w.Blob(cursor+1, data)
}

func decodeBytes(r *Reader, at int) {
	r.Follow(at)
	r.Claim(1)
	r.Blob(1, r.Number(0, RoleLength))
}
