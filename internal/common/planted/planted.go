// Package planted has bugs that real libraries have had and that are no change to a layout rule. Each is planted
// in the model's own adapter, so that abidiff can be held to finding it.
package planted

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/model"
)

// A Bug is a change to an implementation of the Solidity dialect.
type Bug struct {
	Name string
	// Check is the one that must find it.
	Check string
	Plant func(impl *protocol.Implementation)
}

// Bugs returns them all. Most are named after the report or release that had them.
func Bugs() []Bug {
	return append([]Bug{
		{"web3-3782", "resource", diesOnLength("address[]", 1<<32, 1<<63)},
		{"ethereumjs-abi-97", "resource", diesOnLength("uint256[0][]", 1<<32-1, 1<<63)},
		{"web3-shared-blocks", "resource", hasNoCap},
		{"ethereumjs-abi-argument-head", "encode", countsOuterDimensionOnly},
		{"ethers-237", "range", takes(func(t *model.Type, _ protocol.Unchecked) bool {
			return t.Signature() == "uint8"
		})},
		{"geth-range", "range", takes(func(t *model.Type, _ protocol.Unchecked) bool {
			return t.Signature() == "uint24"
		})},
		{"ethereumjs-abi-int8", "range", takes(func(t *model.Type, v protocol.Unchecked) bool {
			return v.String() == "128"
		})},
		{"ethereumjs-abi-short-array", "range", takes(func(t *model.Type, v protocol.Unchecked) bool {
			return t.Kind == model.FixedArray && len(v.Items) < t.Size
		})},
		{"ethereumjs-abi-long-bytes", "range", takes(func(t *model.Type, _ protocol.Unchecked) bool {
			return t.Signature() == "bytes2"
		})},
		{"web3-alias", "selector", func(impl *protocol.Implementation) {
			impl.Selector = hashesAliases(impl.Selector)
		}},
		{"abi-decoder-48", "selector", signsTuplesByName},
		{"solidity-9278", "selector", func(impl *protocol.Implementation) { impl.SelectorLibrary = impl.SelectorABI }},
		{"viem-197", "event", inventsTopics},
		{"web3-indexed-array", "event", refusesIndexedArrays},
		{"ethereumjs-abi-packed", "packed", repacks("(int8[])", func(b []byte) []byte {
			return bytes.ReplaceAll(b, bytes.Repeat([]byte{0xff}, 31), make([]byte, 31))
		})},
		{"ethkit-108", "packed", repacks("(int32)", func(b []byte) []byte { return []byte{0, 0, 0, b[3]} })},
		{"ignores-offsets", "policy", ignoresOffsets},
		{"deadbeef-on-trailing-bytes", "policy", answersTrailingBytes},
		{"wrong-uint32", "decode", ChangesAtoms("uint32", func(v *model.Value) { v.Word[0] ^= 1 })},
		{"wrong-bytes20", "decode", ChangesAtoms("bytes20", func(v *model.Value) { v.Word[0] ^= 1 })},
		{"rounds-through-float", "decode", ChangesAtoms("uint56", func(v *model.Value) {
			v.Word[0] = min(uint64(float64(v.Word[0])), 1<<56-1)
		})},
		{"int256-minimum", "decode", ChangesAtoms("int256", func(v *model.Value) {
			if v.Word == (model.Word{0, 0, 0, 1 << 63}) {
				v.Word.Clear()
			}
		})},
		{"drops-byte-order-mark", "decode", ChangesAtoms("string", func(v *model.Value) {
			v.Bytes = bytes.TrimPrefix(v.Bytes, []byte("\ufeff"))
		})},
	}, unlisted()...)
}

// Named returns a bug.
func Named(name string) (Bug, error) {
	var names []string
	for _, bug := range Bugs() {
		if names = append(names, bug.Name); bug.Name == name {
			return bug, nil
		}
	}
	return Bug{}, fmt.Errorf("unknown bug %q: use %s", name, strings.Join(names, ", "))
}

type decoder = func(*model.Type, []byte) (*model.Value, error)

// ChangesAtoms plants a change to every decoded atom of one type.
func ChangesAtoms(name string, change func(*model.Value)) func(*protocol.Implementation) {
	var walk func(t *model.Type, v *model.Value)
	walk = func(t *model.Type, v *model.Value) {
		if t.Kind.IsAtom() && t.Signature() == name {
			change(v)
		}
		for i := range v.Items {
			walk(t.Item(v, i), &v.Items[i])
		}
	}
	changed := func(own decoder) decoder {
		return func(t *model.Type, wire []byte) (*model.Value, error) {
			v, err := own(t, wire)
			if err == nil {
				walk(t, v)
			}
			return v, err
		}
	}
	return func(impl *protocol.Implementation) {
		impl.Decode, impl.DecodeArguments = changed(impl.Decode), changed(impl.DecodeArguments)
	}
}

// diesOnLength panics in place of exhausting the machine.
func diesOnLength(name string, from, to uint64) func(*protocol.Implementation) {
	return func(impl *protocol.Implementation) {
		own := impl.Decode
		impl.Decode = func(t *model.Type, wire []byte) (*model.Value, error) {
			length := model.WordAt(wire, model.WordBytes)
			if t.Signature() == name && !length.LtUint64(from) && length.LtUint64(to) {
				panic("out of memory")
			}
			return own(t, wire)
		}
	}
}

func hasNoCap(impl *protocol.Implementation) {
	impl.Decode = func(t *model.Type, wire []byte) (*model.Value, error) {
		n, err := model.Solidity.Codec().Compile(t)
		if err != nil {
			return nil, err
		}
		return n.Decode(wire, model.SolcPolicy)
	}
}

func countsOuterDimensionOnly(impl *protocol.Implementation) {
	own := impl.EncodeArguments
	impl.EncodeArguments = func(args *model.Type, v *model.Value) ([]byte, error) {
		wire, err := own(args, v)
		if err != nil || len(args.Parts) != 2 || args.Parts[1].Kind != model.Bytes {
			return wire, err
		}
		if first := args.Parts[0]; first.Kind == model.FixedArray && first.Parts[0].Kind == model.FixedArray {
			offset := first.Size * first.Parts[0].Size * model.WordBytes
			copy(wire[min(offset, len(wire)):], (&model.Word{uint64(first.Size+1) * model.WordBytes}).PaddedBytes(32))
		}
		return wire, err
	}
}

// takes makes the encoder write a word for some values that it should refuse.
func takes(which func(*model.Type, protocol.Unchecked) bool) func(*protocol.Implementation) {
	return func(impl *protocol.Implementation) {
		own := impl.EncodeUnchecked
		impl.EncodeUnchecked = func(t *model.Type, v protocol.Unchecked) ([]byte, error) {
			if which(t, v) {
				return make([]byte, model.WordBytes), nil
			}
			return own(t, v)
		}
	}
}

func hashed(text string) []byte { return new(model.Keccak(text))[:4] }

func hashesAliases(own func(string) ([]byte, error)) func(string) ([]byte, error) {
	return func(signature string) ([]byte, error) {
		if strings.Contains(signature, "uint)") {
			return hashed(signature), nil
		}
		return own(signature)
	}
}

func signsTuplesByName(impl *protocol.Implementation) {
	impl.SelectorABI = func(function *protocol.Entry) ([]byte, error) {
		var types []string
		for _, input := range function.Inputs {
			types = append(types, input.Type)
		}
		return hashed(function.Name + "(" + strings.Join(types, ",") + ")"), nil
	}
}

func inventsTopics(impl *protocol.Implementation) {
	own := impl.DecodeEvent
	impl.DecodeEvent = func(event *protocol.Entry, args *model.Type, log protocol.Log) (*model.Value, error) {
		if v, err := own(event, args, log); err == nil {
			return v, nil
		}
		log.Topics = append(log.Topics, make([]byte, model.WordBytes))
		return own(event, args, log)
	}
}

func refusesIndexedArrays(impl *protocol.Implementation) {
	own := impl.DecodeEvent
	impl.DecodeEvent = func(event *protocol.Entry, args *model.Type, log protocol.Log) (*model.Value, error) {
		if slices.ContainsFunc(event.Inputs,
			func(p protocol.Parameter) bool { return p.IsIndexed() && p.Type == "uint8[]" }) {
			log.Topics = nil
		}
		return own(event, args, log)
	}
}

func repacks(list string, change func([]byte) []byte) func(*protocol.Implementation) {
	return func(impl *protocol.Implementation) {
		own := impl.Pack
		impl.Pack = func(args *model.Type, v *model.Value) ([]byte, error) {
			packed, err := own(args, v)
			if args.Signature() == list {
				packed = change(packed)
			}
			return packed, err
		}
	}
}

// ignoresOffsets refuses a wild offset, and takes any other for the usual one.
func ignoresOffsets(impl *protocol.Implementation) {
	own := impl.Decode
	impl.Decode = func(t *model.Type, wire []byte) (*model.Value, error) {
		if _, err := own(t, wire); err == nil && t.Kind == model.Bytes && wire[model.WordBytes-1] > model.WordBytes {
			wire[model.WordBytes-1] = model.WordBytes
		}
		return own(t, wire)
	}
}

func answersTrailingBytes(impl *protocol.Implementation) {
	own := impl.Decode
	impl.Decode = func(t *model.Type, wire []byte) (*model.Value, error) {
		if t.Kind == model.Uint && len(wire) > model.WordBytes {
			return &model.Value{Word: model.Word{0xdeadbeef}}, nil
		}
		return own(t, wire)
	}
}
