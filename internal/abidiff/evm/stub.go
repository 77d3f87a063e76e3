package evm

import (
	"bytes"
	"encoding/binary"
	"maps"
	"slices"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/vm"
	"github.com/ethereum/go-ethereum/core/vm/program"

	"example.com/abicheck/model"
)

// An Answer is what every stub gives to the calls with one selector.
type Answer struct {
	Data    []byte
	Reverts bool
}

// AnswerBytes is the length of the usual answer, which is enough for most structs.
const AnswerBytes = 24 * model.WordBytes

// Callbacks that must return their own selector: those of ERC-721, ERC-1155, ERC-1271 and ERC-1363.
var echoedSelectors = []uint32{0x150b7a02, 0xf23a6e61, 0xbc197c81, 0x1626ba7e, 0x88a7ca5c, 0x7b04a2d0}

// UsualAnswer opens with 1, which passes for true or an amount, or else with the selector of one of those
// callbacks. Zeros follow.
func UsualAnswer(selector model.Selector) Answer {
	data := make([]byte, AnswerBytes)
	if slices.Contains(echoedSelectors, binary.BigEndian.Uint32(selector[:])) {
		copy(data, selector[:])
	} else {
		data[model.WordBytes-1] = 1
	}
	return Answer{Data: data}
}

func selectorOf(input []byte) (selector model.Selector) {
	copy(selector[:], input)
	return selector
}

const selectorShift = 224

// usualStub is the code that gives the usual answers.
var usualStub = func() []byte {
	p := program.New().Push(0).Op(vm.CALLDATALOAD).Push(selectorShift).Op(vm.SHR).Push(0)
	for _, selector := range echoedSelectors {
		p.Op(vm.DUP2).Push(selector).Op(vm.EQ, vm.OR)
	}
	// The stack has the selector, and whether to echo it.
	p.Op(vm.SWAP1).Push(selectorShift).Op(vm.SHL, vm.DUP2, vm.MUL, vm.SWAP1, vm.ISZERO, vm.ADD).Push(0).Op(vm.MSTORE)
	return p.Return(0, AnswerBytes).Bytes()
}()

// stubCode returns real code for the answers, so that a Foundry test can install the same stub.
func stubCode(answers map[model.Selector]Answer) []byte {
	if len(answers) == 0 {
		return usualStub
	}
	p := program.New()
	byBytes := func(a, b model.Selector) int { return bytes.Compare(a[:], b[:]) }
	for _, selector := range slices.SortedFunc(maps.Keys(answers), byBytes) {
		body := answers[selector].code()
		p.Push(0).Op(vm.CALLDATALOAD).Push(selectorShift).Op(vm.SHR).Push(selector[:]).Op(vm.XOR)
		const jumpBytes = 5 // PUSH3, its operand and JUMPI
		next := p.Size() + jumpBytes + len(body)
		p.Op(vm.PUSH3).Append([]byte{byte(next >> 16), byte(next >> 8), byte(next)}).Op(vm.JUMPI)
		p.Append(body).Op(vm.JUMPDEST)
	}
	return p.Append(usualStub).Bytes()
}

func (a Answer) code() []byte {
	p := program.New()
	for at := 0; at < len(a.Data); at += model.WordBytes {
		word := common.RightPadBytes(a.Data[at:min(at+model.WordBytes, len(a.Data))], model.WordBytes)
		if common.Hash(word) != (common.Hash{}) {
			p.Push(word).Push(at).Op(vm.MSTORE)
		}
	}
	end := vm.RETURN
	if a.Reverts {
		end = vm.REVERT
	}
	return p.Push(len(a.Data)).Push(0).Op(end).Bytes()
}
