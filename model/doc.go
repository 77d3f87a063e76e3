// Package model is the contract ABI of Solcore and Solidity as a program: its
// types and values, their notation, the layout rules, an encoder and a decoder.
//
// A [Dialect] gives the [Rules]. [New] makes a [Codec] from rules and a word
// width, and [Codec.Compile] turns a [Type] into a [Node], which an [Encoder]
// and a [Decoder] run. The rules are a plain value: replace one, and check the
// result with package laws.
package model
