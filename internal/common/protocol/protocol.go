// Package protocol is the JSON Lines protocol between abidiff and an
// implementation under test. docs/adapters.md describes it for adapter writers.
package protocol

import (
	"encoding/hex"
	"encoding/json"
	"strings"

	"example.com/abicheck/model"
)

// Version is sent in the greeting.
const Version = 1

// A Request is one line to the adapter.
type Request struct {
	ID int `json:"id"`
	// Op is "hello", "encode", "decode", or an [Op] that is a request of its own.
	Op       string `json:"op"`
	Protocol int    `json:"protocol,omitempty"`
	// Type is the one argument of a list. Types is a whole list, and Value then has an item for each.
	Type  string          `json:"type,omitempty"`
	Types []string        `json:"types,omitzero"`
	Value json.RawMessage `json:"value,omitempty"`
	// Signature is a function as people write it, and ABI is a function or event as ABI JSON has it.
	Signature string `json:"signature,omitempty"`
	ABI       *Entry `json:"abi,omitempty"`
	// Contract is a whole ABI. Arguments has those of the call whose result is meant, for a library that tells
	// overloads apart by them.
	Contract  []*Entry        `json:"contract,omitzero"`
	Arguments json.RawMessage `json:"arguments,omitempty"`
	// Topics and Wire, its data, make a log.
	Topics []Bytes `json:"topics,omitzero"`
	Wire   *Bytes  `json:"wire,omitempty"`
}

// A Response is one line from the adapter.
type Response struct {
	ID int `json:"id"`
	Hello
	Topics []Bytes `json:"topics,omitzero"`
	// Wire is an encoding, a selector, packed bytes or a log's data.
	Wire  *Bytes          `json:"wire,omitempty"`
	Value json.RawMessage `json:"value,omitempty"`
	// Found is the name of the entry that the wire was read as.
	Found string `json:"found,omitempty"`
	// Filter has, for each topic, the words that it may be. An empty list allows any.
	Filter [][]Bytes `json:"filter,omitzero"`
	// Error is the implementation's refusal, and Panic its crash.
	Error *string `json:"error,omitempty"`
	Panic string  `json:"panic,omitempty"`
	// Garbled describes a result that the protocol cannot carry, such as an encoding that is not hex.
	Garbled string `json:"garbled,omitempty"`
	// Ways has, by name, the responses of the implementation's other public ways to the same result.
	Ways map[string]Response `json:"ways,omitempty"`
}

// Hello is how an adapter introduces itself.
type Hello struct {
	Name    string `json:"name,omitempty"`
	Version string `json:"version,omitempty"`
	// Dialect is solidity if absent.
	Dialect *model.Dialect `json:"dialect,omitempty"`
	// Only and Unsupported name atoms and constructors.
	// Only may also have whole types, and Unsupported [Features].
	Only        []string `json:"only,omitempty"`
	Unsupported []string `json:"unsupported,omitempty"`
	Ops         []Op     `json:"ops,omitempty"`
}

// Bytes is hex in JSON, with 0x.
type Bytes []byte

// MarshalText returns the hex.
func (b Bytes) MarshalText() ([]byte, error) { return hex.AppendEncode([]byte("0x"), b), nil }

// UnmarshalText reads hex in either case, with or without 0x.
func (b *Bytes) UnmarshalText(text []byte) (err error) {
	*b, err = hex.DecodeString(strings.TrimPrefix(strings.ToLower(string(text)), "0x"))
	return err
}
