package prove

import (
	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/model"
)

// This file is the obligation "range". A proof is about unbounded integers, and Go's wrap. The interpreter
// refuses source whose arithmetic may. That leaves the Writer and Reader, which turn positions into
// addresses of bytes and stop counts at 2^40. Between the bounds below, they compute what the proof does.

// Bounds on symbols in a run of the Go codec. The solver is told of them for this obligation alone.
const (
	widestHead    = model.MaxHead
	longestWire   = model.MaxWireBytes
	largestNumber = 1 << 40
)

const (
	// farthest times the bytes of a word, and added to itself, fits in an int.
	farthest = 1 << 56
	// lowest is near enough that a count of 2^40 from there is still past every wire.
	lowest = -1 << 34
	// mostWords is the length of the longest wire.
	mostWords = model.MaxWireBytes / model.WordBytes
)

// bound notes that x must lie from low to high. Most terms are too small for that to need the solver.
func (p *path) bound(x smt.Int, low, high int, what string) {
	size := x.Magnitude()
	var holds []smt.Bool
	if -size < float64(low) {
		holds = append(holds, x.AtLeast(smt.Num(low)))
	}
	if size > float64(high) {
		holds = append(holds, x.AtMost(smt.Num(high)))
	}
	if holds != nil {
		p.ranges = append(p.ranges, p.here().otherwise(smt.All(holds...),
			"The rule uses %d as "+what+", which is so far outside any wire that Go's integers overflow on it.", x))
	}
}

// position returns the address of a position in a region.
func (p *path) position(region, at smt.Int) smt.Int {
	p.bound(at, -farthest, farthest, "a position")
	return region.Plus(at)
}

// regionAt is position for the start of a new region.
func (p *path) regionAt(region, at smt.Int) smt.Int {
	start := p.position(region, at)
	p.bound(start, lowest, farthest, "the start of a region")
	return start
}

// words returns a count of words. One that is too large stops at 2^40, which is as wrong as the count itself.
func (p *path) words(n smt.Int) smt.Int {
	const largestInt = 1<<63 - 1
	p.bound(n, lowest, largestInt, "a number of words")
	return n
}

// requireRanges makes one goal of the bounds that the path has noted.
func (p *path) requireRanges() {
	var facts []fact
	withinLimits := smt.All(p.limits...)
	for _, f := range p.ranges {
		facts = append(facts, f.where(withinLimits))
	}
	p.require(claim.Range, facts...)
}

// withinReach keeps a child's positions within the bounds that its own step has for them.
func (c placement) withinReach(tailEnd smt.Int) fact {
	return encoderAt(c.from).otherwise(c.tailAt.AtMost(smt.Num(longestWire)),
		"The encoder gives "+c.name()+" the cursor %d, which is far outside any wire.", c.cursor).
		where(smt.All(c.exists, tailEnd.AtMost(smt.Num(mostWords))))
}
