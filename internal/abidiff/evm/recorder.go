package evm

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"math/big"
	"slices"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/tracing"
	"github.com/ethereum/go-ethereum/core/vm"
	"github.com/holiman/uint256"
)

// These bound what is kept of a call that does much. None of them hides a difference.
const (
	maxCalls       = 1024
	maxInput       = 4096
	maxReads       = 4096
	maxCount       = 6
	maxHashedBytes = 1 << 20
)

// A recorder watches one call.
type recorder struct {
	*Outcome
	world   *World
	message Message
	watch   Watch
	frames  []frame
	shadow  *shadow

	counts      map[Turn]uint16
	hashedBytes int
	afterGas    bool
	// isDispatching is set from the comparison that finds the selector to its jump, which is not the function's.
	isDispatching bool
	// stopped is why the call was ended from outside.
	stopped error
}

type frame struct {
	// codeAt is the account whose code runs. program is nil for a stub, a precompile and creation code.
	codeAt        common.Address
	program       *Program
	isOwn, isStub bool
	// isCovered is set for an own frame, and for a library that a covered frame delegates to.
	isCovered bool
	// selector is its input's. Until the code has found that, its branches from firstBranch on are a dispatcher's.
	selector     uint256.Int
	isDispatched bool
	firstBranch  int
	// hasLoadedSelector is set once it has loaded its input's first word, and isInBody once it has done
	// what no dispatcher does.
	hasLoadedSelector, isInBody bool
	// calls and laterCalls are what the outcome had when the frame began.
	calls      int
	laterCalls [sha256.Size]byte
}

// findsSelector reports whether an instruction finds the frame's selector equal to a constant. Any code compares
// zeros, so for the selector zero only a comparison between its load and the body counts.
func (f *frame) findsSelector(op vm.OpCode, stack operands) bool {
	switch op {
	case vm.CALLDATALOAD:
		f.hasLoadedSelector = f.hasLoadedSelector || stack.at(0).IsZero()
		f.isInBody = f.isInBody || !stack.at(0).IsZero()
	case vm.SLOAD, vm.TLOAD, vm.CALLER:
		f.isInBody = true
	}
	mayBeDispatcher := !f.selector.IsZero() || f.hasLoadedSelector && !f.isInBody
	switch op {
	case vm.EQ, vm.SUB, vm.XOR:
		return mayBeDispatcher && *stack.at(0) == f.selector && *stack.at(1) == f.selector
	case vm.ISZERO:
		return mayBeDispatcher && f.selector.IsZero() && stack.at(0).IsZero()
	}
	return false
}

func (r *recorder) reset(w *World, l *ledger, m Message, watch Watch) {
	*r = recorder{Outcome: &Outcome{ledger: l}, world: w, message: m, watch: watch, frames: r.frames[:0],
		counts: r.counts}
	if r.counts == nil {
		r.counts = map[Turn]uint16{}
	}
	clear(r.counts)
	if watch >= Causes {
		r.shadow = newShadow()
	}
}

func (r *recorder) hooks() *tracing.Hooks {
	return &tracing.Hooks{OnOpcode: r.step, OnEnter: r.enter, OnExit: r.exit}
}

// mustStop ends the call if its time or work has run out. The EVM then leaves each frame at its next jump.
func (r *recorder) mustStop() bool {
	switch {
	case r.stopped != nil:
		return true
	case r.Work > cmp.Or(r.message.MaxWork, maxWork):
		r.stopped = ErrTooMuchWork
	case r.world.ctx.Err() != nil:
		r.stopped = context.Cause(r.world.ctx)
	default:
		return false
	}
	r.world.machine.Cancel()
	return true
}

func (r *recorder) step(pc uint64, code byte, _, _ uint64, scope tracing.OpContext, _ []byte, _ int, err error) {
	const stepsPerLook = 1024
	r.Work++
	if r.Work%stepsPerLook == 0 {
		r.mustStop()
	}
	op, f := vm.OpCode(code), &r.frames[len(r.frames)-1]
	if f.isStub || err != nil {
		r.afterGas = false
		return
	}
	stack := operands(scope.StackData())
	if r.afterGas {
		stack.at(0).SetUint64(CallGas)
	}
	r.afterGas = op == vm.GAS && !r.ledger.isClosed
	var condition termID
	if r.shadow != nil {
		condition = r.shadow.step(op, stack, scope)
	}
	switch op {
	case vm.JUMPI:
		r.branch(f, pc, stack, condition)
	case vm.KECCAK256:
		r.hash(nil, scope.MemoryData(), stack.at(0).Uint64(), stack.at(1).Uint64())
	}
	if f.isCovered && !f.isDispatched && f.findsSelector(op, stack) {
		r.dispatch(f)
	}
	if f.isOwn {
		r.ownStep(pc, op, stack)
	}
}

// dispatch drops the branches that led to a function, whose other ways lead to other functions.
func (r *recorder) dispatch(f *frame) {
	f.isDispatched, r.isDispatching = true, true
	r.Branches = r.Branches[:min(f.firstBranch, len(r.Branches))]
	if f.isOwn && r.Dispatcher == nil {
		r.Dispatcher, r.Branches = new(f.codeAt), nil
	}
}

// operands is a stack, whose top is its last element.
type operands []uint256.Int

func (s operands) at(depth int) *uint256.Int { return &s[len(s)-1-depth] }

func (r *recorder) ownStep(pc uint64, op vm.OpCode, stack operands) {
	const prime = 1099511628211
	if op == vm.SLOAD || op == vm.SSTORE || op == vm.KECCAK256 || op == vm.CALLER || op >= vm.LOG0 {
		r.Shape = (r.Shape ^ uint64(op)) * prime
	}
	switch op {
	case vm.JUMPDEST, vm.JUMPI:
		r.Path = (r.Path ^ pc) * prime
	case vm.CALLDATALOAD:
		r.read(stack.at(0), &uint256.Int{32})
	case vm.CALLDATACOPY:
		r.read(stack.at(1), stack.at(2))
	}
}

func (r *recorder) read(start, size *uint256.Int) {
	if start.BitLen() >= 63 || size.BitLen() >= 63 {
		return
	}
	if len(r.Reads) < maxReads {
		r.Reads = append(r.Reads, Read{start.Uint64(), size.Uint64()})
		return
	}
	last := &r.Reads[maxReads-1] // it grows to hold all the later ones
	end := max(last.Start+last.Len, start.Uint64()+size.Uint64())
	last.Start = min(last.Start, start.Uint64())
	last.Len = end - last.Start
}

func (r *recorder) branch(f *frame, pc uint64, stack operands, condition termID) {
	if r.isDispatching || r.watch < Branches || f.program == nil {
		r.isDispatching = false
		return
	}
	edge := Edge{f.program, uint32(pc), !stack.at(1).IsZero(), uint32(stack.at(0).Uint64())}
	turn := Turn{Edge: edge, Height: uint16(len(stack))}
	count := r.counts[turn]
	if count == maxCount {
		return
	}
	r.counts[turn], turn.Count = count+1, count
	r.Branches = append(r.Branches, Branch{turn, f.isCovered, condition})
}

func (r *recorder) hash(precompile vm.PrecompiledContract, memory []byte, start, size uint64) {
	r.Work += int(size / 8)
	if r.watch < Branches || size == 0 || r.hashedBytes+int(size) > maxHashedBytes {
		return
	}
	input := make([]byte, size) // memory has not grown to it yet
	copy(input, memory[min(start, uint64(len(memory))):])
	r.Hashed, r.hashedBytes = append(r.Hashed, Hash{input, precompile}), r.hashedBytes+len(input)
}

func (r *recorder) enter(depth int, kind byte, from, to common.Address, input []byte, _ uint64, value *big.Int) {
	op := vm.OpCode(kind)
	runsCode := op != vm.CREATE && op != vm.CREATE2 && op != vm.SELFDESTRUCT
	a := r.ledger.account(to)
	isInstalledStub := r.ledger.isClosed && bytes.HasSuffix(a.code, usualStub)
	f := frame{codeAt: to, isOwn: depth == 0, isCovered: depth == 0, firstBranch: len(r.Branches)}
	f.isStub = runsCode && (isInstalledStub || r.ledger.isStub(to))
	f.selector.SetBytes(new(selectorOf(input))[:])
	if runsCode && len(a.code) > 0 && !f.isStub {
		f.program = r.world.program(to, a)
	}
	r.Work += len(input) / 8
	if depth > 0 && !r.mustStop() && !IsPrecompile(to) {
		r.leave(&f, op, from, input, value)
	}
	if to == sha256Address || to == ripemdAddress {
		r.hash(precompiles[to], input, 0, uint64(len(input)))
	}
	f.calls, f.laterCalls = len(r.Calls), r.LaterCalls
	r.frames = append(r.frames, f)
	if r.shadow != nil {
		r.shadow.enter(op, selectorOf(input))
	}
}

// leave records a call from the current frame into f.
func (r *recorder) leave(f *frame, op vm.OpCode, from common.Address, input []byte, value *big.Int) {
	caller := &r.frames[len(r.frames)-1]
	delegates := op == vm.DELEGATECALL || op == vm.CALLCODE
	// A clone may put its immutable arguments after the calldata.
	appended, opensWithCalldata := bytes.CutPrefix(input, r.message.Data)
	isWhole := caller.isOwn && opensWithCalldata && (delegates || len(appended) == 0)
	hasCode := f.program != nil
	switch {
	case isWhole && hasCode:
		f.isOwn, r.IsPassedOn = true, true
		// The copy that was made to pass it on says nothing of what is read.
		r.Reads = slices.DeleteFunc(r.Reads, func(read Read) bool { return read.Start == 0 })
	case isWhole && f.isStub && (delegates || r.Dispatcher == nil):
		r.Missing = new(f.codeAt)
	}
	// A multicall delegates to the contract's other functions, which are checked in their own right.
	isLibrary := delegates && caller.isCovered && f.codeAt != from
	f.isCovered = f.isOwn || isLibrary
	if isLibrary && f.isStub {
		r.MissingLibrary = new(f.codeAt)
	}
	if selector := selectorOf(input); f.isStub && len(r.Asked) < maxCalls && !slices.Contains(r.Asked, selector) {
		r.Asked = append(r.Asked, selector)
	}
	if f.codeAt == from && caller.isCovered && !f.isCovered {
		r.callItself(input, delegates)
	}
	if hasCode && (delegates || f.codeAt == from) {
		return
	}
	call := Call{To: f.codeAt, Digest: sha256.Sum256(input), PassesOn: f.isOwn}
	if value != nil && !delegates {
		call.Value.SetFromBig(value)
	}
	if len(r.Calls) < maxCalls {
		call.Input = bytes.Clone(input[:min(len(input), maxInput)])
		r.Calls = append(r.Calls, call)
		return
	}
	if call.PassesOn {
		clear(call.Digest[:])
	}
	r.LaterCalls = sha256.Sum256(slices.Concat(r.LaterCalls[:], call.To[:], call.Digest[:], call.Value.Bytes()))
}

func (r *recorder) callItself(input []byte, delegates bool) {
	digest := sha256.Sum256(input)
	r.ToItself = sha256.Sum256(slices.Concat(r.ToItself[:], digest[:]))
	sender := r.message.Data[max(0, len(r.message.Data)-common.AddressLength):]
	r.PassesSenderOn = r.PassesSenderOn || delegates && bytes.HasSuffix(input, sender)
}

func (r *recorder) exit(_ int, output []byte, gasUsed uint64, err error, _ bool) {
	f := r.frames[len(r.frames)-1]
	r.frames = r.frames[:len(r.frames)-1]
	if err != nil {
		r.Calls, r.LaterCalls = r.Calls[:f.calls], f.laterCalls
	}
	if err == nil && IsPrecompile(f.codeAt) {
		r.Work += int(gasUsed)
	}
	if r.shadow != nil {
		r.shadow.exit(f, len(output), err)
	}
}

func (r *recorder) finish(data []byte, err error) *Outcome {
	if r.shadow != nil {
		r.terms = r.shadow.terms
	}
	if r.stopped != nil {
		data, err = nil, r.stopped
	}
	r.Data, r.Err, r.OK = bytes.Clone(data), err, err == nil
	if !r.OK {
		r.Calls, r.LaterCalls = nil, [sha256.Size]byte{}
		return r.Outcome
	}
	r.Logs = r.ledger.logs
	r.Writes = changes(r.ledger.slots, r.ledger.committed)
	r.Transient = changes(r.ledger.transient, func(Slot) common.Hash { return common.Hash{} })
	return r.Outcome
}
