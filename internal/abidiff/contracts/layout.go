package contracts

import (
	"bytes"
	"fmt"
	"slices"

	"example.com/abicheck/internal/abidiff/evm"
	"example.com/abicheck/model"
)

// The suite's damaged wires are made for decoders. These wires are for what a function's own code does with its calldata.

const (
	// longTail is enough to change a length that is counted in kilobytes.
	longTail = 33 * model.WordBytes
	maxSwaps = 8
)

// layouts returns wires for the layer's value with more bytes after it, and with its blocks elsewhere.
func (l layer) layouts(reads []evm.Read) (all []damaged) {
	encoder := model.Encoder{Trace: &model.Trace{}}
	wire, err := encoder.Encode(l.node, l.value)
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
	return slices.Concat(all, swappedBlocks(wire, encoder.Trace), l.behindGap(wire, encoder.Trace))
}

// behindGap moves all the blocks behind other words. A block that the suite moves leaves its lengths and offsets
// where they were, so code that reads one of those at a fixed position would see no change.
func (l layer) behindGap(wire []byte, trace *model.Trace) []damaged {
	if !l.node.Frame().Dynamic {
		return nil
	}
	head := l.node.Frame().Inner * model.WordBytes
	// It is small enough to pass for a length, and is that of no made-up value.
	filler := new(model.Word{3}).PaddedBytes(model.WordBytes)
	gap := bytes.Repeat(filler, (len(wire)-head)/model.WordBytes)
	moved := slices.Concat(wire[:head], gap, wire[head:])
	for _, s := range trace.Spans {
		if s.Role == model.RoleOffset && s.Start < head {
			point(moved, s, s.Number+len(gap))
		}
	}
	return []damaged{{wire: moved, form: "every block moved behind other words", cause: MovedBlock, address: head}}
}

func point(wire []byte, offset model.Span, at int) {
	copy(wire[offset.Start:], new(model.Word{uint64(at - offset.Base)}).PaddedBytes(model.WordBytes))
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

// swappedBlocks exchanges neighbouring blocks. That keeps the length, and so gets past a check of it.
func swappedBlocks(wire []byte, trace *model.Trace) (all []damaged) {
	endOf := func(offset model.Span) int {
		visit := trace.Visits[offset.Visit]
		return visit.Base + visit.End*model.WordBytes
	}
	// The last offset of each frame, by the frame's base. An offset's Number is where its block starts.
	last := map[int]model.Span{}
	for _, second := range trace.Spans {
		if second.Role != model.RoleOffset || len(all) == maxSwaps {
			continue
		}
		first, hasFirst := last[second.Base]
		last[second.Base] = second
		from, middle, to := first.Number, second.Number, endOf(second)
		if !hasFirst || endOf(first) != middle {
			continue
		}
		swapped := slices.Concat(wire[:from], wire[middle:to], wire[from:middle], wire[to:])
		point(swapped, second, from)
		point(swapped, first, from+to-middle)
		form := fmt.Sprintf("two blocks in the other order, at byte 0x%x", first.Start)
		all = append(all, damaged{wire: swapped, form: form, cause: MovedBlock, address: first.Start})
	}
	return all
}
