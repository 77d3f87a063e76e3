package evm

import (
	"errors"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/tracing"
	"github.com/ethereum/go-ethereum/core/vm"
	"github.com/ethereum/go-ethereum/params"
	"github.com/holiman/uint256"

	"example.com/abicheck/model"
)

// A Source is a sort of thing that a call depends on, and that a search can choose.
type Source uint8

// The sources.
const (
	Calldata       Source = iota + 1 // the word at Offset
	Caller                           // msg.sender and tx.origin
	CallValue                        //
	Storage                          // Slot
	AnswerWord                       // the word at Offset in the stubs' answer to Selector
	AnswerSize                       // that answer's length
	AnswerSucceeds                   // 0 if it is a revert
	Signer                           // what ecrecover gives
	HasCode                          // 0 if Slot.Account is no stub
	Balance                          // that of Slot.Account
)

// An Input is one thing that a call depends on.
type Input struct {
	Source   Source
	Offset   int
	Selector model.Selector
	Slot     Slot
}

// A term says how a word came about: it is an input, an operation on terms, or else a constant.
type term struct {
	op    vm.OpCode
	a, b  termID
	input *Input
	value uint256.Int
}

// A termID indexes a call's terms. Zero is a word that depends on no input, as far as is known.
type termID int32

const maxTerms = 1 << 15

// A shadow runs beside the EVM, and keeps a term for each word of the stack, of memory and of storage.
// It may lose a word's term, or keep a wrong one. That costs a search a call, and changes no verdict.
type shadow struct {
	terms  []term
	frames []*shadowFrame
	stored map[Slot]termID
}

type shadowFrame struct {
	stack [params.StackLimit + 1]termID
	// result is the term of the word that the last instruction pushes, if it pushes one. Its value is not known
	// before the next instruction. If loading is set, the term is that of a word there.
	result    termID
	hasResult bool
	loading   view

	memory           region
	input, output    view
	caller, value    termID
	selector         model.Selector
	call             pendingCall
	returned         view
	returnedSizeTerm termID
}

// A pendingCall is what a frame knows of the call that it is making.
type pendingCall struct {
	input                view
	outputAt, outputSize uint64
	gas, to, value       termID
	payer                common.Address
}

// A region is bytes whose words have terms: a frame's memory, or an input.
type region struct {
	words  map[uint64]storedWord
	copies []copied
	input  *Input
}

type storedWord struct {
	term termID
	// copies is how many the region had when the word was stored.
	copies int
}

type copied struct {
	start, size uint64
	from        view
}

// A view is a region from an offset on.
type view struct {
	*region
	offset uint64
}

func (v view) plus(offset uint64) view { return view{v.region, v.offset + offset} }

func newShadow() *shadow { return &shadow{terms: make([]term, 1, 512), stored: map[Slot]termID{}} }

func (s *shadow) add(t term) termID {
	if len(s.terms) >= maxTerms {
		return 0
	}
	s.terms = append(s.terms, t)
	return termID(len(s.terms) - 1)
}

func (s *shadow) leaf(input Input, value uint256.Int) termID {
	return s.add(term{input: &input, value: value})
}

// load returns the term of the word that a view opens with.
func (s *shadow) load(v view, value *uint256.Int) termID {
	const maxHops = 8
	for range maxHops {
		if v.region == nil {
			break
		}
		if v.input != nil {
			input := *v.input
			input.Offset = int(v.offset)
			return s.leaf(input, *value)
		}
		word := v.words[v.offset]
		from, isCopied := v.source(word.copies)
		if !isCopied && s.terms[word.term].value == *value {
			return word.term
		}
		v = from
	}
	return 0
}

// source returns where the view's first byte was last copied from, leaving out the earliest copies.
func (v view) source(earliest int) (view, bool) {
	const maxLooks = 32
	for i := len(v.copies) - 1; i >= max(earliest, len(v.copies)-maxLooks); i-- {
		if c := v.copies[i]; v.offset-c.start < c.size {
			return c.from.plus(v.offset - c.start), true
		}
	}
	return view{}, false
}

func (r *region) copy(start, size uint64, from view) {
	if size > 0 && len(r.copies) < maxTerms {
		r.copies = append(r.copies, copied{start, size, from})
	}
}

// step is called before each instruction. It returns the term of a JUMPI's condition.
func (s *shadow) step(op vm.OpCode, stack operands, scope tracing.OpContext) termID {
	f, top := s.frames[len(s.frames)-1], len(stack)-1
	if f.hasResult {
		s.settle(f, top, stack.at(0))
	}
	a := arities[op]
	switch {
	case op >= vm.DUP1 && op <= vm.DUP16:
		f.stack[top+1] = f.stack[top+1-a.pops]
	case op >= vm.SWAP1 && op <= vm.SWAP16:
		f.stack[top], f.stack[top+1-a.pops] = f.stack[top+1-a.pops], f.stack[top]
	case op == vm.JUMPI:
		return f.stack[top-1]
	case a.pushes == 0:
		s.effect(f, op, stack, scope)
	default:
		f.hasResult, f.result = true, s.result(f, op, stack, scope)
	}
	return 0
}

func (s *shadow) settle(f *shadowFrame, top int, value *uint256.Int) {
	if f.loading.region != nil {
		f.result = s.load(f.loading, value)
	} else if f.result != 0 {
		s.terms[f.result].value = *value
	}
	f.stack[top], f.hasResult, f.loading = f.result, false, view{}
}

func (s *shadow) effect(f *shadowFrame, op vm.OpCode, stack operands, scope tracing.OpContext) {
	number := func(depth int) uint64 { return stack.at(depth).Uint64() }
	switch op {
	case vm.MSTORE:
		f.memory.words[number(0)] = storedWord{f.stack[len(stack)-2], len(f.memory.copies)}
	case vm.SSTORE:
		s.stored[Slot{scope.Address(), stack.at(0).Bytes32()}] = f.stack[len(stack)-2]
	case vm.CALLDATACOPY:
		f.memory.copy(number(0), number(2), f.input.plus(number(1)))
	case vm.RETURNDATACOPY:
		f.memory.copy(number(0), number(2), f.returned.plus(number(1)))
	case vm.MCOPY:
		f.memory.copy(number(0), number(2), view{&f.memory, number(1)})
	case vm.RETURN, vm.REVERT:
		f.output = view{&f.memory, number(0)}
	}
}

func (s *shadow) result(f *shadowFrame, op vm.OpCode, stack operands, scope tracing.OpContext) termID {
	top := len(stack) - 1
	switch op {
	case vm.CALLDATALOAD:
		f.loading = f.input.plus(stack.at(0).Uint64())
	case vm.MLOAD:
		f.loading = view{&f.memory, stack.at(0).Uint64()}
	case vm.SLOAD:
		slot := Slot{scope.Address(), stack.at(0).Bytes32()}
		if id, isStored := s.stored[slot]; isStored {
			return s.alias(id)
		}
		return s.leaf(Input{Source: Storage, Slot: slot}, uint256.Int{})
	case vm.CALLER:
		return f.caller
	case vm.ORIGIN:
		return s.frames[0].caller
	case vm.CALLVALUE:
		return s.alias(f.value)
	case vm.RETURNDATASIZE:
		return f.returnedSizeTerm
	case vm.SELFBALANCE:
		return s.leaf(Input{Source: Balance, Slot: Slot{Account: scope.Address()}}, uint256.Int{})
	case vm.BALANCE:
		return s.leaf(Input{Source: Balance, Slot: Slot{Account: stack.at(0).Bytes20()}}, uint256.Int{})
	case vm.EXTCODESIZE:
		return s.codeOf(f.stack[top], stack.at(0).Bytes20())
	case vm.CALL, vm.CALLCODE, vm.DELEGATECALL, vm.STATICCALL:
		f.prepareCall(op, stack, scope.Address())
	case vm.ISZERO, vm.NOT:
		if f.stack[top] != 0 {
			return s.add(term{op: op, a: f.stack[top]})
		}
	default:
		isBinary := op >= vm.ADD && op <= vm.SAR && arities[op].pops == 2
		if isBinary && f.stack[top]|f.stack[top-1] != 0 {
			a, b := s.orConstant(f.stack[top], stack.at(0)), s.orConstant(f.stack[top-1], stack.at(1))
			return s.add(term{op: op, a: a, b: b})
		}
	}
	return 0
}

// alias returns a copy of a term, whose value may be set without harm to the first.
func (s *shadow) alias(id termID) termID {
	if id == 0 {
		return 0
	}
	return s.add(s.terms[id])
}

func (s *shadow) orConstant(id termID, value *uint256.Int) termID {
	if id != 0 {
		return id
	}
	return s.add(term{value: *value})
}

// codeOf is a term that is zero where an account has no code. Another address changes it, or another scene.
func (s *shadow) codeOf(address termID, at common.Address) termID {
	hasCode := s.leaf(Input{Source: HasCode, Slot: Slot{Account: at}}, uint256.Int{})
	return s.add(term{op: vm.EXTCODESIZE, a: address, b: hasCode})
}

func (f *shadowFrame) prepareCall(op vm.OpCode, stack operands, payer common.Address) {
	top, next := len(stack)-1, 2
	f.call = pendingCall{gas: f.stack[top], to: f.stack[top-1], payer: payer}
	if op == vm.CALL || op == vm.CALLCODE {
		f.call.value, next = f.stack[top-2], 3
	}
	f.call.input = view{&f.memory, stack.at(next).Uint64()}
	f.call.outputAt, f.call.outputSize = stack.at(next+2).Uint64(), stack.at(next+3).Uint64()
}

func (s *shadow) enter(op vm.OpCode, selector model.Selector) {
	f := &shadowFrame{memory: region{words: map[uint64]storedWord{}}, selector: selector}
	switch n := len(s.frames); {
	case n == 0:
		f.input = view{&region{input: &Input{Source: Calldata}}, 0}
		f.caller = s.leaf(Input{Source: Caller}, uint256.Int{})
		f.value = s.leaf(Input{Source: CallValue}, uint256.Int{})
	case op == vm.CREATE || op == vm.CREATE2 || op == vm.SELFDESTRUCT:
		s.frames[n-1].call = pendingCall{}
	case op == vm.DELEGATECALL:
		f.input, f.caller, f.value = s.frames[n-1].call.input, s.frames[n-1].caller, s.frames[n-1].value
	default:
		f.input, f.value = s.frames[n-1].call.input, s.frames[n-1].call.value
	}
	s.frames = append(s.frames, f)
}

func (s *shadow) exit(left frame, outputSize int, err error) {
	callee := s.frames[len(s.frames)-1]
	s.frames = s.frames[:len(s.frames)-1]
	if len(s.frames) == 0 {
		return
	}
	f := s.frames[len(s.frames)-1]
	f.returned, f.returnedSizeTerm = callee.output, 0
	succeeds := term{op: vm.CALL, a: f.call.gas, b: f.call.value}
	switch {
	case errors.Is(err, vm.ErrInsufficientBalance):
		succeeds.input = &Input{Source: Balance, Slot: Slot{Account: f.call.payer}}
	case left.isStub:
		f.returned = view{&region{input: &Input{Source: AnswerWord, Selector: callee.selector}}, 0}
		f.returnedSizeTerm = s.leaf(Input{Source: AnswerSize, Selector: callee.selector}, uint256.Int{})
		succeeds.input = &Input{Source: AnswerSucceeds, Selector: callee.selector}
	case left.codeAt == ecrecoverAddress && callee.input.region != nil && f.call.to == 0:
		// It gives nothing for a bad signature, and the code then finds the zero that it left there.
		f.returned, outputSize = view{&region{input: &Input{Source: Signer}}, 0}, model.WordBytes
		f.returnedSizeTerm = s.add(term{op: vm.EXTCODESIZE, b: s.leaf(Input{Source: Signer}, uint256.Int{})})
	case left.codeAt == identityAddress && f.call.to == 0:
		f.returned = callee.input
	case left.program == nil:
		f.returnedSizeTerm = s.codeOf(f.call.to, left.codeAt)
	}
	f.memory.copy(f.call.outputAt, min(f.call.outputSize, uint64(outputSize)), f.returned)
	f.result = s.add(succeeds)
}

var identityAddress = common.Address{19: 4}
