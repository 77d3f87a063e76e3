package model

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Dialect is a grammar of types with its layout rules. The zero Dialect is Solcore.
type Dialect uint8

// The dialects.
const (
	Solcore   Dialect = iota // Core Solidity's Haskell compiler
	SolcoreRS                // its Rust compiler
	Solidity
)

// dialectFacts is all that sets a dialect apart.
type dialectFacts struct {
	name     string
	language language
	policy   Policy
	// hasSize says which uintN, intN and bytesN the dialect has, of those that exist.
	hasSize func(t *Type) bool
	// bracketsPairs is set if a pair or unit signs in brackets as a parameter or an array's element.
	bracketsPairs bool
	// change turns Solcore's rules into the dialect's.
	change func(r *Rules)
}

// dialects has a row for each. Nothing else in the project lists them.
var dialects = [...]dialectFacts{
	Solcore: {name: "solcore", language: inSolcore, policy: SolcorePolicy, hasSize: solcoreHasSize,
		change: func(*Rules) {}},
	SolcoreRS: {name: "solcore-rs", language: inSolcore, policy: SolcoreRSPolicy, hasSize: rustHasSize,
		bracketsPairs: true,
		change: func(r *Rules) {
			r.FixedBytes = Rule{layWord, encodeLeftAligned, decodeLeftAligned}
			r.Enum.Layout = layFlatChoice
			r.Pair.Layout = laySpreadPair
			r.Array = Rule{layOffset, encodeBoxingArray, decodeBoxingArray}
		}},
	Solidity: {name: "solidity", language: inSolidity, policy: SolcPolicy, hasSize: func(*Type) bool { return true },
		change: func(r *Rules) {
			r.FixedBytes = Rule{layWord, encodeLeftAligned, decodeLeftAligned}
			r.Arguments = Rule{} // an argument list is a tuple
		}},
}

// Dialects returns them all.
func Dialects() (all []Dialect) {
	for d := range dialects {
		all = append(all, Dialect(d))
	}
	return all
}

func solcoreHasSize(t *Type) bool {
	return t.isWord() || t.Kind == FixedBytes && (t.Size == 4 || t.Size == 32)
}

func rustHasSize(t *Type) bool {
	isPowerOfTwo := t.Size&(t.Size-1) == 0
	return solcoreHasSize(t) || t.Kind == Uint && t.Decimals == 0 && !t.Enumerated && isPowerOfTwo
}

func (d Dialect) String() string { return dialects[d].name }

// MarshalText returns the dialect's name.
func (d Dialect) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText reads a dialect's name.
func (d *Dialect) UnmarshalText(name []byte) error {
	var names []string
	for _, facts := range dialects {
		names = append(names, facts.name)
	}
	i, last := slices.Index(names, string(name)), len(names)-1
	if i < 0 {
		return fmt.Errorf("unknown dialect %q: use %s or %s", name, strings.Join(names[:last], ", "), names[last])
	}
	*d = Dialect(i)
	return nil
}

// IsSolidity reports whether the dialect has Solidity's language: its types, notation, events and packing.
// The other language is Solcore's.
func (d Dialect) IsSolidity() bool { return dialects[d].language == inSolidity }

// Policy returns the policy of the dialect's own compiler.
func (d Dialect) Policy() Policy { return dialects[d].policy }

// Rules returns a fresh copy of the dialect's rules.
func (d Dialect) Rules() Rules {
	group := Rule{layGroup, encodeGroup, decodeGroup}
	number := Rule{layWord, encodeNumber, decodeUnsigned}
	blob := Rule{layOffset, encodeBytes, decodeBytes}
	r := Rules{
		Dialect:    d,
		Unit:       Rule{layUnit, encodeUnit, decodeUnit},
		Uint:       number,
		Int:        Rule{layWord, encodeNumber, decodeSigned},
		Bool:       Rule{layWord, encodeNumber, decodeBool},
		Address:    number,
		FixedBytes: number,
		Bytes:      blob,
		String:     blob,
		Pair:       Rule{layPair, encodeMembers, decodeMembers},
		Struct:     Rule{layStruct, encodeMembers, decodeStruct},
		Sum:        Rule{layFlatChoice, encodeSum, decodeSum},
		Enum:       Rule{layNestedChoice, encodeEnum, decodeEnum},
		Tup:        group,
		Tuple:      group,
		Array:      Rule{layOffset, encodeArray, decodeArray},
		FixedArray: Rule{layFixedArray, encodeGroup, decodeGroup},
		Arguments:  group,
		Enumerated: Rule{Decode: decodeEnumerated},
	}
	dialects[d].change(&r)
	return r
}

// admits says why the top of t is not in the dialect's grammar, if it is not.
func (d Dialect) admits(t *Type) error {
	if err := checkSize(t); err != nil {
		return err
	}
	if d.has(t) {
		return nil
	}
	if d.IsSolidity() {
		return fmt.Errorf("%s is in the solcore dialects, not in %s", atomName(t), d)
	}
	return fmt.Errorf("%s is in the solidity dialect, not in %s", atomName(t), d)
}

// has reports whether the top of t is in the dialect's grammar.
func (d Dialect) has(t *Type) bool {
	facts, row := &dialects[d], &grammar[rowOf(t, false)]
	return row.languages&facts.language != 0 && (row.sizes == nil || facts.hasSize(t))
}

// checkSize refuses a size that no dialect has.
func checkSize(t *Type) error {
	switch t.Kind {
	case Enum:
		if len(t.Parts) == 0 || len(t.Parts) > MaxConstructors {
			return fmt.Errorf("an enum has 1 to %d constructors", MaxConstructors)
		}
	case Uint, Int:
		if t.Size < 8 || t.Size > 256 || t.Size%8 != 0 {
			return errors.New(atomName(t) + " is not a type: widths run from 8 to 256 in steps of 8")
		}
	case FixedBytes:
		if t.Size < 1 || t.Size > 32 {
			return errors.New(atomName(t) + " is not a type: sizes run from 1 to 32")
		}
	}
	return nil
}
