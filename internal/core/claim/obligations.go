package claim

import (
	"iter"
	"math/bits"
)

// Obligations is a set of the things that a step must show. Reports and the docs use the same names.
type Obligations uint32

// The obligations. [Obligations.Says] has each one's statement.
const (
	Layout Obligations = 1 << iota
	Children
	Range
	Tiling
	Untraced
	Static
	Cursor
	Offsets
	Labels
	Arguments
	Reads
	Value
	NoWrap
	ByteWrap
	Strictness
	// These are about a wire that the strict decoder accepts.
	InPlace
	IsValue
	SameWords
	SameEnd

	// All has every obligation.
	All Obligations = 1<<iota - 1
)

var texts = map[Obligations]struct{ name, says string }{
	Layout:   {"layout", "Its layout meets the invariant."},
	Children: {"children", "Each child is encoded once, at a place that meets the hypothesis."},
	Range:    {"range", "No number that it computes or passes on is too large for Go's integers."},
	Tiling:   {"tiling", "It and its children write each word of its head and tail once, and no other."},
	Untraced: {"untraced", "With no trace, as users run it, the encoder does the same."},
	Static:   {"static", "If static, it has no tail and no dynamic child."},
	Cursor:   {"cursor", "If static, it writes the same wherever the tail cursor is."},
	Offsets:  {"offsets", "Each offset that is not null points into its own tail, or to an empty block at its end."},
	Labels:   {"labels", "The byte wire scales its offsets, and no other word."},
	Arguments: {"arguments", "A dynamic argument list's head, which is not on the wire, is empty " +
		"or one offset from its own region to the start of its tail, and its head area lies within that tail."},
	Reads:      {"reads", "The decoder reads only words that it wrote, each as what it is."},
	Value:      {"value", "The value comes back, with each child decoded once from where it was put."},
	NoWrap:     {"no wrap", "Each stored number is at least 0, and fits in a word."},
	ByteWrap:   {"byte wrap", "Each offset fits in a word when it counts bytes, and leads to the same place."},
	Strictness: {"strictness", "The decoder needs no leniency, and claims just the words that were written."},
	InPlace:    {"in place", "On a wire that the strict decoder accepts, each child is read where encoding puts it."},
	IsValue:    {"is a value", "What the strict decoder builds is a value of the type."},
	SameWords: {"same words",
		"Encoding that value writes only words that the strict decoder checked, and the same ones."},
	SameEnd: {"same end", "The strict decoder stops where that encoding ends, and within the wire."},
}

// Name returns the name of one obligation.
func (o Obligations) Name() string { return texts[o].name }

// Says returns the statement of one obligation.
func (o Obligations) Says() string { return texts[o].says }

// Index returns the place of one obligation in the list, from 0.
func (o Obligations) Index() int { return bits.TrailingZeros32(uint32(o)) }

// Each yields the members of the set, in order.
func (o Obligations) Each() iter.Seq[Obligations] {
	return func(yield func(Obligations) bool) {
		for one := Obligations(1); one <= o; one <<= 1 {
			if o&one != 0 && !yield(one) {
				return
			}
		}
	}
}

// Needs are the obligations that a law needs of static steps, and of dynamic ones.
type Needs struct{ Static, Dynamic Obligations }

// Everywhere needs the same of both.
func Everywhere(o Obligations) Needs { return Needs{o, o} }

// Of returns those for one sort of step.
func (n Needs) Of(dynamic bool) Obligations {
	if dynamic {
		return n.Dynamic
	}
	return n.Static
}

// With returns the needs of both.
func (n Needs) With(m Needs) Needs { return Needs{n.Static | m.Static, n.Dynamic | m.Dynamic} }
