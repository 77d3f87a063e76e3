package compare

import (
	"bytes"
	"errors"
	"slices"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/core/guarded"
	"example.com/abicheck/model"
)

// An Effect is what follows from one rule's difference.
type Effect struct {
	// Rule is a field of [model.Rules].
	Rule string `json:"rule"`
	// Words and Gas are of the smallest case's two wires. NoWire says why a side writes none.
	Words  [2]int    `json:"words"`
	Gas    [2]int    `json:"gas"`
	NoWire [2]string `json:"noWire,omitzero"`
	// Cases counts those that differ by this rule. Over them, the new wire is longer or dearer by at least the
	// first number, and at most the second.
	Cases      int    `json:"cases"`
	ExtraWords [2]int `json:"extraWords"`
	ExtraGas   [2]int `json:"extraGas"`
	// Readers has what the old decoder makes of the new wires, and the new decoder of the old.
	Readers [2]Reader `json:"readers"`
}

// A Reader is what one side's decoder makes of the other's wires.
type Reader struct {
	// Smallest is of the smallest case. Misread is another, if that one is not misread and this is.
	Smallest *Reading `json:"smallest,omitempty"`
	Misread  *Reading `json:"misread,omitempty"`
	// Counts is over the effect's cases.
	Counts map[Outcome]int `json:"counts"`
}

// An Outcome is what becomes of a wire.
type Outcome string

// The outcomes.
const (
	Misread Outcome = "misread"
	Refused Outcome = "refused"
	Right   Outcome = "right"
)

// A Reading is one wire that was read by the other side. Its type and values are the reader's.
type Reading struct {
	Outcome Outcome `json:"outcome"`
	Type    string  `json:"type"`
	Value   string  `json:"value"`
	Read    string  `json:"read,omitempty"`
	Reason  string  `json:"reason,omitempty"`
	refusal error
}

// calldataGas is the price of some bytes in a transaction, by EIP-2028.
func calldataGas(wire []byte) int {
	const perZero, perOther = 4, 16
	zeros := bytes.Count(wire, []byte{0})
	return perZero*zeros + perOther*(len(wire)-zeros)
}

func (c *comparison) effectOf(d difference, differing []enum.Case) Effect {
	effect, smallest := Effect{Rule: d.rule}, c.encode(d.smallest)
	for side, e := range smallest {
		effect.Words[side], effect.Gas[side] = len(e.wire)/model.WordBytes, calldataGas(e.wire)
		if e.err != nil {
			effect.NoWire[side] = e.err.Error()
		}
		effect.Readers[side] = Reader{Smallest: c.read(smallest, side), Counts: map[Outcome]int{}}
	}
	var (
		extraWords, extraGas []int
		misread              [2][]enum.Case
	)
	for _, x := range c.casesOf(d, differing) {
		e := c.encode(x)
		effect.Cases++
		if e[0].err == nil && e[1].err == nil {
			extraWords = append(extraWords, (len(e[1].wire)-len(e[0].wire))/model.WordBytes)
			extraGas = append(extraGas, calldataGas(e[1].wire)-calldataGas(e[0].wire))
		}
		for side := range e {
			reading := c.read(e, side)
			if reading == nil {
				continue
			}
			effect.Readers[side].Counts[reading.Outcome]++
			if reading.Outcome == Misread {
				misread[side] = append(misread[side], x)
			}
		}
	}
	effect.ExtraWords, effect.ExtraGas = extent(extraWords), extent(extraGas)
	for side := range misread {
		reader := &effect.Readers[side]
		if misread[side] != nil && (reader.Smallest == nil || reader.Smallest.Outcome != Misread) {
			isMisread := func(x enum.Case) bool {
				e := c.encode(x)
				hasWireToRead := e.differ() && e[1-side].err == nil
				return hasWireToRead && c.isDueTo(d, x) && c.read(e, side).Outcome == Misread
			}
			smallest := c.shrink(slices.MinFunc(misread[side], enum.Compare), isMisread)
			reader.Misread = c.read(c.encode(smallest), side)
		}
	}
	return effect
}

func extent(numbers []int) [2]int {
	if len(numbers) == 0 {
		return [2]int{}
	}
	return [2]int{slices.Min(numbers), slices.Max(numbers)}
}

// casesOf returns the smallest case of a difference, and the others that are due to it.
func (c *comparison) casesOf(d difference, differing []enum.Case) []enum.Case {
	cases := []enum.Case{d.smallest}
	for _, x := range differing {
		if c.ctx.Err() == nil && c.isDueTo(d, x) && enum.Compare(x, d.smallest) != 0 {
			cases = append(cases, x)
		}
	}
	return cases
}

// isDueTo reports whether no other rule has a part in the difference of a case.
func (c *comparison) isDueTo(d difference, x enum.Case) bool {
	hasOther := func(other difference) bool { return other.rule != d.rule && c.hasAny(x, other.rule) }
	return c.hasAny(x, d.rule) && (!slices.ContainsFunc(c.found, hasOther) || c.startsAt(d.rule, x))
}

// read has one side decode the other's wire. It returns nil if there is none.
func (c *comparison) read(e encodings, side int) *Reading {
	own, other := e[side], e[1-side]
	if other.err != nil {
		return nil
	}
	// A decoder that builds this much more than was written has taken something for a huge length.
	const spareWork = 1 << 10
	decoder := model.Decoder{Policy: c.sides[side].Policy, Work: spareWork + 2*(own.Value.Nodes()+len(other.wire))}
	got, err := guarded.Decode(&decoder, own.node, other.wire)
	dialect, reading := own.node.Codec().Dialect(), &Reading{Outcome: Right}
	reading.Type, reading.Value = dialect.FormatShort(own.Type, &own.Value)
	if errors.Is(err, model.ErrLimit) {
		err = errors.New("it takes a word for a length that is far past the end of the wire")
	}
	switch {
	case err != nil:
		reading.Outcome, reading.Reason, reading.refusal = Refused, err.Error(), err
	case !got.Equal(&own.Value):
		reading.Outcome = Misread
		_, reading.Read = dialect.FormatShort(own.Type, got)
	}
	return reading
}
