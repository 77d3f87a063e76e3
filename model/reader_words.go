package model

import (
	"bytes"
	"encoding/binary"
)

// Atom reads a word as the value of a one-word atom. The rule may clean it in place.
func (r *Reader) Atom(at int) *Word {
	x := &r.value.Word
	x[0], x[1], x[2], x[3] = r.read(at, RoleData)
	return x
}

// Number reads a length or a sum's tag. Anything above 2^40 is 2^40.
func (r *Reader) Number(at int, role Role) int {
	n := saturate(r.read(at, role))
	if r.trace != nil {
		r.trace.last().Number = n
	}
	return n
}

func saturate(x0, x1, x2, x3 uint64) int {
	if x1|x2|x3 != 0 {
		return far
	}
	return int(min(x0, far))
}

// IsTag reports whether a word is the tag of constructor i.
func (r *Reader) IsTag(at, i int) bool {
	tag := &r.node.tags[i]
	x0, x1, x2, x3 := r.read(at, RoleTag)
	if r.trace != nil {
		span := r.trace.last()
		span.Hashed, span.Number = true, i
	}
	return (x0^tag[0])|(x1^tag[1])|(x2^tag[2])|(x3^tag[3]) == 0
}

// Pad checks that n words are zero.
func (r *Reader) Pad(at, n int) {
	if n > 0 && r.mindsPadding() {
		r.zeros(r.base+at*WordBytes, bytesOf(n))
	}
}

func (r *Reader) mindsPadding() bool { return r.trace != nil || !r.permits(Padding.bit()) }

func (r *Reader) zeros(start, size int) {
	if r.trace != nil {
		r.trace.span(r.visit, RolePadding, start, size, r.base, 0)
	}
	padding := r.wire[min(max(start, 0), len(r.wire)):min(max(start+size, 0), len(r.wire))]
	// Shared blocks can ask for the same padding many times.
	if !r.spend(len(padding) / WordBytes) {
		return
	}
	for done := 0; done < len(padding); done += len(blank) {
		chunk := padding[done:min(done+len(blank), len(padding))]
		if !bytes.Equal(chunk, blank[:len(chunk)]) {
			r.use(Padding.bit(), Padding, max(start, 0)+len(padding)-len(bytes.TrimLeft(padding, "\x00")))
			return
		}
	}
}

var blank [32 * WordBytes]byte

// Blob reads n bytes, zero-padded to whole words, as the value of a byte string.
func (r *Reader) Blob(at, n int) {
	start, padded := r.base+at*WordBytes, wordsFor(n)*WordBytes
	switch {
	case n == 0:
		return
	case start < 0: // only a faulty rule or Load finds a length before the wire
		r.use(0, Truncated, 0)
		return
	case start+n > len(r.wire):
		r.use(Truncated.bit(), Truncated, len(r.wire))
	case start+padded > len(r.wire) && r.permitted(Truncated.bit()|missingPadding) == missingPadding:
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
	if padded > n && r.mindsPadding() {
		r.zeros(start+n, padded-n)
	}
}

// read is under every read of one word. A trace records it, and changes nothing.
func (r *Reader) read(at int, role Role) (x0, x1, x2, x3 uint64) {
	run, address := r.reading, r.base+at*WordBytes
	if run.trace != nil {
		run.trace.span(run.visit, role, address, WordBytes, r.base, 0)
	}
	var x Word
	switch {
	case address < 0 && address >= -len(run.selector) && run.wrapped:
		x = run.wordOverSelector(address)
	case run.load != nil:
		x = run.load(run.wire, address, role)
	case uint(address) < run.wholeWords:
		return limbs(run.wire[address : address+WordBytes])
	case run.checksReads:
		r.use(Truncated.bit(), Truncated, len(run.wire))
	default:
		x = WordAt(run.wire, address)
	}
	return x[0], x[1], x[2], x[3]
}

// WordAt returns the 32 bytes at an address, with zeros for those past the end of the wire.
func WordAt(wire []byte, address int) (x Word) {
	if address < 0 || address >= len(wire) {
		return x
	}
	word := wire[address:]
	if len(word) < WordBytes {
		var padded [WordBytes]byte
		copy(padded[:], word)
		word = padded[:]
	}
	x[0], x[1], x[2], x[3] = limbs(word)
	return x
}

func limbs(word []byte) (x0, x1, x2, x3 uint64) {
	b := (*[WordBytes]byte)(word)
	return binary.BigEndian.Uint64(b[24:]), binary.BigEndian.Uint64(b[16:]),
		binary.BigEndian.Uint64(b[8:]), binary.BigEndian.Uint64(b[:])
}
