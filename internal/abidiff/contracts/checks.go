package contracts

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/vm"
	"github.com/ethereum/go-ethereum/params"

	"example.com/abicheck/internal/abidiff/evm"
	"example.com/abicheck/model"
)

// checkDispatch says why the code cannot be taken to have the function. It has not if it never finds the selector
// equal to a constant, and treats the next selector in just the same way.
func (t *trial) checkDispatch() (obstacle string) {
	a := t.inStyle(styles[0])
	var own, neighbour run
	// A transparent proxy passes on every call but its admin's.
	for _, a.from = range []common.Address{stranger, deployer} {
		own, neighbour = t.run(a, a.wire, 0), run{message: t.message(a, a.wire)}
		if own.Dispatcher != nil {
			return ""
		}
		if errors.Is(own.Err, evm.ErrTooMuchWork) {
			return "a call of it " + t.errors.describeFailure(own.Outcome)
		}
		neighbour.message.Data[len(t.selector)-1] ^= 1
		neighbour.Outcome = t.world.Call(a.scene, neighbour.message, evm.Effects)
		switch {
		case neighbour.Path != own.Path:
			return ""
		case own.Missing != nil && obstacle == "":
			obstacle = missingCode(*own.Missing)
		}
	}
	fate := "a call of it " + t.errors.describeFailure(own.Outcome)
	switch {
	case obstacle != "":
		return obstacle
	case own.OK:
		fate = "a call of it succeeds in the fallback"
	case t.mayLackImplementation(own):
		return "it may be a proxy that has no implementation yet: " + fate
	}
	t.add(&Finding{Kind: Undispatched, Causes: []Cause{NoDispatch},
		Detail: fmt.Sprintf("The code has no case for %s: %s, as one with any other selector does.", t.selector, fate),
	}, a, own, neighbour)
	return "the code does not dispatch its selector"
}

// mayLackImplementation reports whether a fallback that can delegate failed on what it found in storage or was told
// by a stub, as a diamond or a beacon proxy does before it is set up.
func (t *trial) mayLackImplementation(own run) bool {
	if own.IsPassedOn || len(own.Loaded())+len(own.Asked) == 0 {
		return false
	}
	for in := range evm.Instructions(withoutMetadata(t.state.Code(t.at)), 0) {
		if in.Op == vm.DELEGATECALL {
			return true
		}
	}
	return false
}

// checkValue sends a wei, and then an ether, to a function that should refuse it. A library's functions never look.
func (t *trial) checkValue() {
	s := t.firstSample(func(s *sample) bool { return s.succeeds && s.wei.IsZero() })
	if s == nil || t.source.Library || t.item.Mutability == "payable" {
		return
	}
	b := t.newBaseline(s.attempt)
	paying := b.attempt
	for _, wei := range []uint64{params.Wei, params.Ether} {
		paying.wei.SetUint64(wei)
		if paid := t.run(paying, s.wire, 0); paid.OK && paid.Missing == nil {
			const text = "The ABI says that it is %s, and it succeeds when it is sent %d wei."
			t.add(&Finding{Kind: Payable, Causes: []Cause{TakesValue}, Value: paying.wei.Dec(),
				Detail: fmt.Sprintf(text, t.item.Mutability, wei)}, b.attempt, b.run, paid)
			return
		}
	}
}

// maxSwapped limits the refused arguments that are tried behind allowed ones.
const maxSwapped = 24

// swapTails tries arguments that the function refuses, behind the tail of arguments that it takes.
// Code that checks a fixed position then sees the one, and acts on the other.
func (t *trial) swapTails() {
	good := t.firstSample(t.succeedsInFull)
	if good == nil || !t.node.Frame().Dynamic {
		return
	}
	decoy, head := good.wire, t.node.Frame().Inner*model.WordBytes
	refused := t.forbiddenNear(good)
	for _, s := range t.samples {
		if !s.succeeds && !s.isMadeUp() {
			refused = append(refused, s.attempt)
		}
	}
	refused = slices.DeleteFunc(refused, func(a attempt) bool { return bytes.Equal(a.wire[head:], decoy[head:]) })
	for _, a := range refused[:min(len(refused), maxSwapped)] {
		wire, at := slices.Concat(a.wire[:head], decoy[head:], a.wire[head:]), 0
		for i := range t.item.Args.Parts {
			part := t.node.Part(i).Frame()
			if offset := model.WordAt(wire, at); part.Dynamic {
				copy(wire[at:], offset.AddUint64(&offset, uint64(len(decoy)-head)).PaddedBytes(model.WordBytes))
			}
			at += part.Head * model.WordBytes
		}
		t.try(t.newBaseline(a), t.arguments(),
			damaged{wire: wire, form: "blocks moved behind those of a call that is allowed", cause: MovedBlock})
	}
}

// forbiddenNear turns a sample's branches towards a revert by its arguments alone, which the search has no use for.
func (t *trial) forbiddenNear(s *sample) (attempts []attempt) {
	o := t.spend(s.attempt, evm.Causes, 0)
	isNoArgument := func(flip evm.Flip) bool { return len(flip) > 1 || flip[0].Source != evm.Calldata }
	for _, b := range o.Branches {
		if b.IsOwn && b.Count == 0 && !b.Other().MaySucceed() && len(attempts) < maxSwapped {
			some := t.applyAll(s.attempt, slices.DeleteFunc(o.Flips(b), isNoArgument), madeUpStage)
			attempts = append(attempts, some[:min(len(some), 1)]...)
		}
	}
	return attempts
}
