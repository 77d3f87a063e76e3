package model

import (
	"fmt"
	"strings"
)

// Conditions is a set of T1's side conditions.
type Conditions uint8

// The side conditions. Fits is the first two.
const (
	DistinctTags Conditions = 1 << iota // each enum in the value has distinct tags
	ArrayLength                         // each array in the value has fewer than 2^W elements
	WireLength                          // the wire has fewer than 2^W words, or bytes
)

var conditionNames = []string{"distinct-tags", "array-length", "wire-length"}

func (c Conditions) String() string {
	var names []string
	for i, name := range conditionNames {
		if c&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return strings.Join(names, ", ")
}

// MarshalText returns the same as String.
func (c Conditions) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText reads the name of one condition, or no text for none.
func (c *Conditions) UnmarshalText(name []byte) error {
	for _, one := range []Conditions{0, DistinctTags, ArrayLength, WireLength} {
		if one.String() == string(name) {
			*c = one
			return nil
		}
	}
	return fmt.Errorf("unknown condition %q: use %s", name, strings.Join(conditionNames, ", "))
}

// Broken returns the side conditions that v does not meet, given the length in
// bytes of its wire. Fits follows the value: an enum in an unselected branch,
// or under an empty array, is unconstrained.
func (n *Node) Broken(v *Value, wireBytes int, scale Scale) (broken Conditions) {
	if !n.codec.Holds((n.hiddenHead() + wireBytes/WordBytes) * scale.PerWord()) {
		broken = WireLength
	}
	if n.anyClash || !n.codec.Holds(far) {
		broken |= n.unfit(v)
	}
	return broken
}

func (n *Node) unfit(v *Value) (broken Conditions) {
	if n.tagClash {
		broken = DistinctTags
	}
	if n.arity < 0 && !n.codec.Holds(len(v.Items)) {
		broken |= ArrayLength
	}
	for i := range v.Items {
		broken |= n.item(v, i).unfit(&v.Items[i])
	}
	return broken
}

// Unfit is an encoder's refusal of a value that does not meet a rule's own side condition.
type Unfit struct{ Condition string }

func (u *Unfit) Error() string {
	return fmt.Sprintf("the value does not meet the rules' side condition %q", u.Condition)
}
