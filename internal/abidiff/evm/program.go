package evm

import (
	"encoding/binary"
	"iter"
	"math"
	"slices"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/vm"
	"github.com/ethereum/go-ethereum/params"
	"github.com/holiman/uint256"
)

// A Program is runtime code, with what has been worked out about it.
type Program struct {
	Code []byte
	// Account is the first that was seen to have the code.
	Account    common.Address
	isJumpdest []bool
	// tested has, for a JUMPI whose condition is a copy of the word below it, whether ISZERO came between.
	// That is how a && b and a || b are compiled.
	tested     map[uint32]bool
	maySucceed map[Edge]bool
}

// An Instruction is an opcode, with the bytes that it pushes.
type Instruction struct {
	PC      int
	Op      vm.OpCode
	Operand []byte
}

// Instructions reads code from one instruction to its end.
func Instructions(code []byte, from int) iter.Seq[Instruction] {
	return func(yield func(Instruction) bool) {
		for pc := from; pc < len(code); {
			op, next := vm.OpCode(code[pc]), pc+1
			if op.IsPush() {
				next = min(next+int(op-vm.PUSH0), len(code))
			}
			if !yield(Instruction{pc, op, code[pc+1 : next]}) {
				return
			}
			pc = next
		}
	}
}

func (w *World) program(at common.Address, a account) *Program {
	p := w.programs[a.codeHash]
	if p != nil {
		return p
	}
	p = &Program{Code: a.code, Account: at, isJumpdest: make([]bool, len(a.code)), tested: map[uint32]bool{},
		maySucceed: map[Edge]bool{}}
	var last [3]vm.OpCode
	for in := range Instructions(a.code, 0) {
		p.isJumpdest[in.PC] = in.Op == vm.JUMPDEST
		isNegated := last[0] == vm.DUP1 && last[1] == vm.ISZERO
		if in.Op == vm.JUMPI && last[2].IsPush() && (isNegated || last[1] == vm.DUP1) {
			p.tested[uint32(in.PC)] = isNegated
		}
		last = [3]vm.OpCode{last[1], last[2], in.Op}
	}
	w.programs[a.codeHash] = p
	return p
}

// An arity is how many words an instruction takes from the stack, and leaves there.
type arity struct {
	pops, pushes int
	isValid      bool
}

var arities = func() (all [256]arity) {
	table, _ := vm.LookupInstructionSet(params.Rules{IsOsaka: true}) // the rules are a finished fork's
	for code, operation := range table {
		least, most := operation.Stack()
		all[code] = arity{least, int(params.StackLimit) + least - most, operation.HasCost() || code == int(vm.STOP)}
	}
	return all
}()

// MaySucceed is false if every way on from the edge ends its frame in failure. It follows jumps to the constants
// that are pushed on the way, which is enough for the routines that build a revert's data. In doubt it is true.
func (e Edge) MaySucceed() bool {
	p := e.Program
	if may, isKnown := p.maySucceed[e]; isKnown {
		return may
	}
	var stack []int32
	if isNegated, isTested := p.tested[e.PC]; isTested && isNegated == e.Jumps {
		stack = []int32{0}
	} else if isTested {
		stack = []int32{notZero}
	}
	w := walk{p, map[string]bool{}}
	if e.Jumps {
		p.maySucceed[e] = w.jump(int32(min(e.Target, math.MaxInt32)), stack)
	} else {
		p.maySucceed[e] = w.from(int(e.PC)+1, stack)
	}
	return p.maySucceed[e]
}

// A walk runs code on a stack of which only small constants are known.
type walk struct {
	*Program
	visited map[string]bool
}

const (
	unknown   = -1
	notZero   = -2
	maxBlocks = 400
)

func (w *walk) from(pc int, stack []int32) (maySucceed bool) {
	key, _ := binary.Append(nil, binary.BigEndian, append(slices.Clip(stack), int32(pc))) // its size is fixed
	if w.visited[string(key)] {
		return false
	}
	if len(w.visited) == maxBlocks {
		return true
	}
	w.visited[string(key)] = true
	stack = slices.Clone(stack)
	for in := range Instructions(w.Code, pc) {
		a := arities[in.Op]
		for len(stack) < a.pops {
			stack = slices.Insert(stack, 0, unknown)
		}
		top := len(stack) - 1
		switch op := in.Op; {
		case op == vm.REVERT || !a.isValid:
			return false
		case op == vm.STOP || op == vm.RETURN || op == vm.SELFDESTRUCT:
			return true
		case op == vm.JUMP:
			return w.jump(stack[top], stack[:top])
		case op == vm.JUMPI:
			return w.branch(in.PC, stack[top], stack[top-1], stack[:top-1])
		case op == vm.ISZERO && stack[top] == 0:
			stack[top] = 1
		case op == vm.ISZERO && stack[top] != unknown:
			stack[top] = 0
		case op.IsPush():
			stack = append(stack, smallConstant(in.Operand))
		case op >= vm.DUP1 && op <= vm.DUP16:
			stack = append(stack, stack[len(stack)-a.pops])
		case op >= vm.SWAP1 && op <= vm.SWAP16:
			stack[top], stack[len(stack)-a.pops] = stack[len(stack)-a.pops], stack[top]
		default:
			stack = append(stack[:len(stack)-a.pops], slices.Repeat([]int32{unknown}, a.pushes)...)
		}
	}
	return true // the end of the code is a STOP
}

func (w *walk) branch(pc int, target, condition int32, stack []int32) (maySucceed bool) {
	mayFallThrough := condition == 0 || condition == unknown
	if mayFallThrough && w.from(pc+1, stack) {
		return true
	}
	return condition != 0 && w.jump(target, stack)
}

func (w *walk) jump(target int32, stack []int32) (maySucceed bool) {
	if target < 0 {
		return true
	}
	return int(target) < len(w.Code) && w.isJumpdest[target] && w.from(int(target), stack)
}

func smallConstant(operand []byte) int32 {
	if len(operand) > 3 {
		return unknown
	}
	return int32(new(uint256.Int).SetBytes(operand).Uint64())
}
