package contracts

import (
	"bytes"
	"fmt"
	"slices"

	"example.com/abicheck/internal/abidiff/evm"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/model"
)

// The suite's usual damaged wires are made for decoders. These are for what a function's own code does with calldata.

// longTail is enough to change a length that is counted in kilobytes.
const longTail = 33 * model.WordBytes

// layouts returns wires for the layer's value with more bytes after it, and with its blocks elsewhere.
func (l layer) layouts(reads []evm.Read) (all []damaged) {
	wire, err := l.node.Encode(l.value)
	if err != nil {
		return nil
	}
	// Calldata is zeros past its end, so only a tail with no zero shows every read of it.
	for _, size := range []int{readPast(reads, l.start+len(wire)), longTail} {
		if size > 0 {
			form := fmt.Sprintf("%d bytes that are not zero, at the end", size)
			tail := bytes.Repeat([]byte{0x5b}, size)
			all = append(all, damaged{wire: slices.Concat(wire, tail), form: form, cause: TrailingBytes,
				address: len(wire)})
		}
	}
	for _, p := range suite.Rearranged(l.node, l.value) {
		form := fmt.Sprintf("%s, at byte 0x%x", p.Form, p.Address)
		all = append(all, damaged{wire: p.Wire, form: form, cause: causeOf(p), address: p.Address})
	}
	return all
}

// readPast returns how far the furthest read goes past an end, among those that a wire could reach.
func readPast(reads []evm.Read, end int) (most int) {
	for _, r := range reads {
		if r.Start+r.Len <= uint64(end+maxWire) {
			most = max(most, int(r.Start+r.Len)-end)
		}
	}
	return most
}
