package calldata

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"

	"example.com/abicheck/internal/common/abijson"
	"example.com/abicheck/model"
)

// The opcodes by which creation code is told.
const (
	opCallValue = 0x34
	opCodeSize  = 0x38
	opReturnLen = 0x3d
	opPush0     = 0x5f
	opPush2     = 0x61
	opPush32    = 0x7f
	opDup1      = 0x80
)

// ErrCodeOfUnknownLength is the refusal of a deployment whose arguments cannot be told from its code.
var ErrCodeOfUnknownLength = errors.New("the data seems to be a deployment's whole input, and it is not certain " +
	"where the code ends and these arguments begin: give the contract's artifact with --abi, or only the arguments")

// CodeLength returns how much of a constructor's data is creation code, which the arguments follow.
// It is 0 for the arguments alone. The end of the code is taken from one of the contracts, or else from
// the code itself, and then what follows must be exactly an encoding.
func CodeLength(data []byte, args *model.Node, contracts []*abijson.Contract) (int, error) {
	if isEncoding(args, data) {
		return 0, nil
	}
	for _, c := range contracts {
		// Some explorers give the code with the arguments appended.
		if n := len(c.Creation.Text) / 2; n > 0 && n < len(data) && opensWith(data, c.Creation) {
			return n, nil
		}
	}
	if !opensAsCode(data) {
		return 0, nil
	}
	// No chain takes more creation code than this, and it bounds the search.
	const longestCode = 1 << 18
	for n := len(data) % model.WordBytes; n <= min(len(data), longestCode); n += model.WordBytes {
		isEnd := n > 0 && (endsInMetadata(data[:n]) || knowsItsLength(data[:n]))
		if isEnd && isEncoding(args, data[n:]) {
			return n, nil
		}
	}
	return 0, ErrCodeOfUnknownLength
}

func isEncoding(args *model.Node, data []byte) bool {
	_, err := args.Decode(data, model.Strict)
	return err == nil
}

// opensWith compares all but the addresses of libraries, which the artifact leaves open.
func opensWith(data []byte, code abijson.Code) bool {
	want, err := code.Bytes(func(string) [20]byte { return [20]byte{} })
	if err != nil {
		return false
	}
	got := slices.Clone(data[:len(want)])
	for _, link := range code.Links {
		clear(got[link.Start : link.Start+20])
	}
	return bytes.Equal(got, want)
}

// opensAsCode goes by the first opcodes of solc's, Vyper's and minimal proxies' creation code.
func opensAsCode(data []byte) bool {
	if len(data) == 0 {
		return false
	}
	isPush := opPush0 <= data[0] && data[0] <= opPush32
	return isPush || data[0] == opCallValue || data[0] == opReturnLen
}

// endsInMetadata looks for what compilers append: some CBOR that names one, and its length in two bytes.
func endsInMetadata(code []byte) bool {
	const lengthBytes, longest = 2, 200
	if len(code) < lengthBytes {
		return false
	}
	size := int(binary.BigEndian.Uint16(code[len(code)-lengthBytes:]))
	if size > min(longest, len(code)-lengthBytes) {
		return false
	}
	metadata := code[len(code)-lengthBytes-size:]
	return slices.ContainsFunc([]string{"solc", "bzzr", "vyper"}, func(key string) bool {
		return bytes.Contains(metadata, []byte(key))
	})
}

// knowsItsLength looks for how solc finds the arguments: it pushes the code's length, and takes that from CODESIZE.
func knowsItsLength(code []byte) bool {
	if len(code) >= 1<<16 {
		return false
	}
	length := binary.BigEndian.AppendUint16(nil, uint16(len(code)))
	for _, push := range [][]byte{{opPush2}, {opPush2 + 1, 0}} {
		for _, then := range [][]byte{{opCodeSize}, {opDup1, opCodeSize}} {
			if bytes.Contains(code, slices.Concat(push, length, then)) {
				return true
			}
		}
	}
	return false
}
