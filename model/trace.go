package model

import "fmt"

// A Role says what a word is for.
type Role uint8

// The roles.
const (
	RoleData Role = iota
	RoleTag
	RoleLength
	RoleOffset
	RolePadding
)

func (r Role) String() string {
	return [...]string{"data", "tag", "length", "offset", "padding"}[r]
}

// A Scale is the unit in which offsets are stored. The zero Scale is bytes, as on the EVM.
type Scale uint8

// The scales.
const (
	ByteOffsets Scale = iota
	WordOffsets
)

func (s Scale) String() string { return [...]string{"bytes", "words"}[s] }

// MarshalText returns the scale's name.
func (s Scale) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads "bytes" or "words".
func (s *Scale) UnmarshalText(name []byte) error {
	for _, scale := range []Scale{ByteOffsets, WordOffsets} {
		if scale.String() == string(name) {
			*s = scale
			return nil
		}
	}
	return fmt.Errorf("offsets count bytes or words, not %q", name)
}

// PerWord is the stored offset that moves one word on.
func (s Scale) PerWord() int {
	if s == WordOffsets {
		return 1
	}
	return WordBytes
}

// A Trace records one run of an encoder or decoder. Each run empties it first.
// Addresses count bytes from the start of the wire.
type Trace struct {
	// Visits has every node that was run, parents before children.
	Visits []Visit
	// Spans has every write or read, in order.
	Spans []Span
	// Uses has every leniency that a decoder met, allowed or not.
	Uses []Use
}

// A Visit is one run of one node's rule.
type Visit struct {
	Node  *Node
	Value *Value
	// Parent indexes Visits, and is -1 for the root. Item is the node's place in its parent.
	Parent, Item int
	// Base is the address of the region that At, Cursor and End count words from.
	Base int
	At   int
	// The tail runs from Cursor to End. Only an encoder sets them.
	Cursor, End int
}

// A Span is a run of bytes that one visit wrote or read.
type Span struct {
	Visit int
	Role  Role
	// Hashed marks an enum's tag, whose value the rule did not see.
	Hashed bool
	// Followed marks an offset that a decoder followed, whose value the rule did not see.
	Followed bool
	// Null marks a null offset that an encoder wrote, or a word that a decoder tested for being one.
	Null       bool
	Start, Len int
	// Base is the address of the current region.
	Base int
	// Number is an offset's target address, a length, or a tag's branch, before any wrapping.
	Number int
}

// A Use is one leniency at one address.
type Use struct {
	Leniency Leniency
	Address  int
}

// ByWord returns, for each word of a wire of that many bytes, the last span that touched it, or nil.
func (t *Trace) ByWord(wireBytes int) []*Span {
	spans := make([]*Span, wordsFor(wireBytes))
	for i := range t.Spans {
		s := &t.Spans[i]
		for w := max(s.Start, 0) / WordBytes; w < min(wordsFor(s.Start+s.Len), len(spans)); w++ {
			// The padding after a byte string shares its last word.
			if s.Role != RolePadding || s.Start%WordBytes == 0 || spans[w] == nil {
				spans[w] = s
			}
		}
	}
	return spans
}

func (t *Trace) reset() {
	t.Visits, t.Spans, t.Uses = t.Visits[:0], t.Spans[:0], t.Uses[:0]
}

// visit fills the new entry in place; copying one in shows in profiles of the induction.
func (t *Trace) visit(n *Node, v *Value, parent, item, base, at, cursor int) int {
	t.Visits = append(t.Visits, Visit{})
	e := &t.Visits[len(t.Visits)-1]
	e.Node, e.Value, e.Parent, e.Item, e.Base, e.At, e.Cursor = n, v, parent, item, base, at, cursor
	return len(t.Visits) - 1
}

func (t *Trace) last() *Span { return &t.Spans[len(t.Spans)-1] }

func (t *Trace) span(visit int, role Role, start, length, base, number int) {
	t.Spans = append(t.Spans, Span{})
	s := &t.Spans[len(t.Spans)-1]
	s.Visit, s.Role, s.Start, s.Len, s.Base, s.Number = visit, role, start, length, base, number
}
