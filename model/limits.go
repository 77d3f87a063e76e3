package model

import "errors"

const (
	// MaxNesting is the greatest depth of a type.
	MaxNesting = 256
	// MaxParts is the greatest number of nodes in a type, with T[k] counted as k copies of T.
	MaxParts = 1 << 20
	// MaxHead is the greatest number of words in a head, or in a head area. No stock layout reaches it.
	MaxHead = 1 << 22
	// MaxConstructors is the greatest number of constructors in an enum.
	MaxConstructors = 1024
	// MaxWireBytes is the length of the longest wire that is written or read.
	MaxWireBytes = 1 << 28
	// WordBytes is the room that a word takes on the wire, whatever its width in bits.
	WordBytes = 32

	maxDecimals = 80  // of a fixed-point type
	maxMembers  = 256 // of a Solidity enum

	// A decoder builds at most baseWork values, and workPerWord more for each word of its wire.
	baseWork    = 1 << 20
	workPerWord = 8

	// far is past the end of every wire. Positions stop there instead of wrapping.
	far = 1 << 40
)

// ErrLimit is wrapped by every error that reports a size or work limit.
var ErrLimit = errors.New("limit passed")
