package model

import (
	"errors"
	"fmt"
	"slices"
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
	// change turns Solcore's rules into the dialect's.
	change func(r *Rules)
}

var dialects = [...]dialectFacts{
	Solcore: {"solcore", inSolcore, SolcorePolicy, solcoreHasSize, func(*Rules) {}},
	SolcoreRS: {"solcore-rs", inSolcore, SolcoreRSPolicy, rustHasSize, func(r *Rules) {
		r.FixedBytes = Rule{layWord, encodeLeftAligned, decodeLeftAligned}
		r.Enum.Layout = layFlatChoice
		r.Pair.Layout = laySpreadPair
		r.Array = Rule{layOffset, encodeBoxingArray, decodeBoxingArray}
	}},
	Solidity: {"solidity", inSolidity, SolcPolicy, func(*Type) bool { return true }, func(r *Rules) {
		r.FixedBytes = Rule{layWord, encodeLeftAligned, decodeLeftAligned}
	}},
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
	i := slices.IndexFunc(dialects[:], func(facts dialectFacts) bool { return facts.name == string(name) })
	if i < 0 {
		return fmt.Errorf("unknown dialect %q: use solcore, solcore-rs or solidity", name)
	}
	*d = Dialect(i)
	return nil
}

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
	}
	dialects[d].change(&r)
	return r
}

// admits says why the top of t is not in the dialect's grammar, if it is not.
func (d Dialect) admits(t *Type) error {
	if err := checkSize(t); err != nil {
		return err
	}
	facts := &dialects[d]
	isSized := t.Kind == Uint || t.Kind == Int || t.Kind == FixedBytes
	if kinds[t.Kind].languages&facts.language != 0 && (!isSized || facts.hasSize(t)) {
		return nil
	}
	if facts.language == inSolidity {
		return fmt.Errorf("%s is in the solcore dialects, not in solidity", atomName(t))
	}
	return fmt.Errorf("%s is in the solidity dialect, not in %s", atomName(t), d)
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

// IsSolidity reports whether the dialect has Solidity's language: its types, notation, events and packing.
// The other language is Solcore's.
func (d Dialect) IsSolidity() bool { return dialects[d].language == inSolidity }
