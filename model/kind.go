package model

import "slices"

// Kind is a type's constructor.
type Kind uint8

// The kinds. Each has a row in the grammar.
const (
	Unit       Kind = iota
	Uint            // Size bits; Solcore's word has 256
	Int             // Size bits, two's complement
	Bool            // 0 or 1
	Address         // 160 bits
	FixedBytes      // Size bytes
	Function        // an address and a selector: 24 bytes
	Bytes           // any number of bytes
	String          // laid out as Bytes
	Pair            // two Parts, with no offset of its own
	Sum             // one of two Parts
	Tup             // one Part, behind an offset when dynamic
	Array           // any number of one Part
	Enum            // one of its Parts, tagged by its name in Names
	Tuple           // Solidity's (a,b,...)
	FixedArray      // Solidity's T[Size]
)

// A family says how a value's items come from its type's parts.
type family uint8

const (
	atomFamily      family = iota // no items
	productFamily                 // one item for each part
	choiceFamily                  // one item, of the selected part
	listFamily                    // any number of items, all of the one part
	fixedListFamily               // as many of those as the type's Size
)

// kinds has the first row of the grammar for each kind. A kind that has none is no kind of any type.
var kinds = func() (first [256]*row) {
	for i := range slices.Backward(grammar) {
		first[grammar[i].Kind] = &grammar[i]
	}
	return first
}()

// families repeats a column of the grammar, for the questions that are asked of every node.
var families = func() (column [256]family) {
	for k, first := range kinds {
		column[k] = productFamily
		if first != nil {
			column[k] = first.family
		}
	}
	return column
}()

func (k Kind) String() string { return kinds[k].keyword }

// IsAtom reports whether types of this kind have depth 0.
func (k Kind) IsAtom() bool { return families[k] == atomFamily }

// IsChoice reports whether a value of this kind holds just one of the type's parts.
func (k Kind) IsChoice() bool { return families[k] == choiceFamily }

// IsList reports whether a value of this kind repeats the type's one part.
func (k Kind) IsList() bool { return families[k] == listFamily || families[k] == fixedListFamily }

// HasLength reports whether each value of this kind has a number of items of its own, as an array does.
func (k Kind) HasLength() bool { return families[k] == listFamily }

// IsByteString reports whether a value of this kind is any number of bytes.
func (k Kind) IsByteString() bool { return k == Bytes || k == String }

// IsSigned reports whether a value of this kind is a number in two's complement.
func (k Kind) IsSigned() bool { return k == Int }
