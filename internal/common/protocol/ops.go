package protocol

import "slices"

// An Op is something that an adapter declares in its greeting, beyond encoding and decoding one value.
type Op string

// The operations. The first three widen what "encode" and "decode" are sent, and the rest are requests of their own.
const (
	// Arguments sends "types", a list, in place of "type".
	Arguments Op = "arguments"
	// Range sends values that are not of their type, which the encoder must refuse.
	Range Op = "range"
	// Resource sends wires that ask a decoder for far more than they hold.
	Resource    Op = "resource"
	Selector    Op = "selector"
	SelectorABI Op = "selector-abi"
	// SelectorLibrary is SelectorABI for a library's function, which signs declared types by name.
	SelectorLibrary Op = "selector-library"
	Packed          Op = "packed"
	EncodeEvent     Op = "encode-event"
	DecodeEvent     Op = "decode-event"
	// EncodeFilter asks for the topics that select some logs of an event.
	EncodeFilter Op = "encode-filter"
)

// These encode and decode an entry's inputs, with the names that it gives to parameters and members.
// The first two hand each tuple over by position, and the others by name.
const (
	EncodeNamed  Op = "encode-named"
	DecodeNamed  Op = "decode-named"
	EncodeObject Op = "encode-object"
	DecodeObject Op = "decode-object"
)

// These come with a contract's whole ABI, in which the library has to find the entry.
const (
	EncodeCall   Op = "encode-call"
	DecodeCall   Op = "decode-call"
	EncodeResult Op = "encode-result"
	DecodeResult Op = "decode-result"
	EncodeError  Op = "encode-error"
	DecodeError  Op = "decode-error"
	EncodeDeploy Op = "encode-deploy"
	DecodeLog    Op = "decode-log"
)

// Reads reports whether the operation is a request of its own that is answered with a value.
func (op Op) Reads() bool {
	return op.Finds() || slices.Contains([]Op{DecodeEvent, DecodeNamed, DecodeObject, DecodeResult}, op)
}

// DecodesList reports whether the operation gives a decoder the wire of a list, which may therefore be damaged.
func (op Op) DecodesList() bool { return op == Arguments || op.Reads() }

// Finds reports whether only the bytes say which entry is meant, so that the answer also names it.
func (op Op) Finds() bool { return op == DecodeCall || op == DecodeError || op == DecodeLog }

// ReadsLog reports whether the request has a log.
func (op Op) ReadsLog() bool { return op == DecodeEvent || op == DecodeLog }

// HasSelector reports whether the operation's wire opens with its entry's selector.
func (op Op) HasSelector() bool {
	return slices.Contains([]Op{EncodeCall, DecodeCall, EncodeError, DecodeError}, op)
}

// The requests that every adapter answers.
const (
	OpHello  = "hello"
	OpEncode = "encode"
	OpDecode = "decode"
)

// Ops returns all that a greeting may declare.
func Ops() []Op {
	return []Op{Arguments, Range, Resource, Selector, SelectorABI, SelectorLibrary, Packed, EncodeEvent, DecodeEvent,
		EncodeFilter, EncodeNamed, DecodeNamed, EncodeObject, DecodeObject,
		EncodeCall, DecodeCall, EncodeResult, DecodeResult, EncodeError, DecodeError, EncodeDeploy, DecodeLog}
}

// A greeting's "unsupported" takes these words, besides atoms and constructors.
const (
	// ZeroSize is () and T[0].
	ZeroSize = "zero-size"
	// Anonymous is an event with no topic for its signature.
	Anonymous = "anonymous"
	// IndexedComposite is the encoding of an event with an indexed array or tuple. Its log is still decoded.
	IndexedComposite = "indexed-composite"
	// PackedArray is an array among the operands of a packed encoding.
	PackedArray = "packed-array"
	// SignatureNames is a signature with more than types in it: names, keywords and the rest of a declaration.
	SignatureNames = "signature-names"
	// SignatureSpaces is a signature with spaces where a formatter puts none.
	SignatureSpaces = "signature-spaces"
	// UnnamedMember is a member of a tuple that has no name in ABI JSON. Vyper writes those, and solc does not.
	UnnamedMember = "unnamed-member"
	// AlikeOverloads is a choice between overloads whose arguments are alike as plain values, such as uint8 and int8.
	AlikeOverloads = "alike-overloads"
	// BuiltInError is revert data of Error(string) or Panic(uint256), which no ABI lists.
	BuiltInError = "built-in-error"
)

// Features returns the words above.
func Features() []string {
	return []string{ZeroSize, Anonymous, IndexedComposite, PackedArray, SignatureNames, SignatureSpaces,
		UnnamedMember, AlikeOverloads, BuiltInError}
}

// Declares reports whether the greeting lists an operation.
func (h Hello) Declares(op Op) bool { return slices.Contains(h.Ops, op) }
