package contracts

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"

	"example.com/abicheck/internal/abidiff/evm"
	"example.com/abicheck/internal/common/abijson"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/model"
)

// evidence is what a finding's Foundry test sets up, does and expects.
type evidence struct {
	messages [2]evm.Message
	succeeds [2]bool
	// watched, if set, is a place where the two calls differ, or where they do not if isAlike is set.
	watched *Parting
	isAlike bool

	block  evm.Block
	state  types.GenesisAlloc
	signer *common.Address
	signed []evm.SignedHash
	// codeAt is the account whose code another build replaces, and construction how that was deployed, if it was.
	codeAt       common.Address
	construction *construction

	artifact *abijson.Contract
	// branches has the places of the function's first JUMPIs, and shape tells its code from another's.
	branches []int
	shape    uint64

	isMadeUp, changesState, hasEffects bool
}

// add keeps one malleable finding for a function, with every cause, and one of any other kind for each cause.
func (t *trial) add(f *Finding, a attempt, first, second run) {
	f.Function, f.Contract, f.File, f.Source = t.item.String(), t.source.Name, t.source.File, t.source.Source
	f.messages, f.succeeds = [2]evm.Message{first.message, second.message}, [2]bool{first.OK, second.OK}
	f.changesState = t.item.Mutability != "view" && t.item.Mutability != "pure"
	f.isMadeUp, f.hasEffects = a.isMadeUp(), len(second.Writes)+len(second.Calls) > 0
	i := slices.IndexFunc(t.findings, f.isSaidBy)
	isBetter := i < 0 || compareExamples(f, t.findings[i]) < 0
	if !isBetter && slices.Contains(t.findings[i].Causes, f.Causes[0]) || !t.confirm(f, a, first, second) {
		return
	}
	if i < 0 {
		t.findings = append(t.findings, f)
		return
	}
	other := f
	if isBetter {
		other, t.findings[i] = t.findings[i], f
	}
	for _, cause := range other.Causes {
		if kept := t.findings[i]; !slices.Contains(kept.Causes, cause) {
			kept.Causes = append(kept.Causes, cause)
		}
	}
}

func (f *Finding) isSaidBy(old *Finding) bool {
	bothMalleable := f.Kind == Malleable && f.Causes[0] != Forwarder && old.Causes[0] != Forwarder
	return old.Kind == f.Kind && old.Field == f.Field && (bothMalleable || old.Causes[0] == f.Causes[0])
}

// compareExamples puts first the pair of calls that rests on least, and then the one that shows most.
func compareExamples(a, b *Finding) int {
	by := func(is func(f *Finding) bool) int { return first(is(a)) - first(is(b)) }
	return cmp.Or(
		by(func(f *Finding) bool { return f.succeeds[1] }),
		by(func(f *Finding) bool { return !f.isCopied }),
		by(func(f *Finding) bool { return f.trustsAnyone }),
		by(func(f *Finding) bool { return !f.isMadeUp }),
		by(func(f *Finding) bool { return f.Kind == Malleable && !f.succeeds[0] }), // a check is got round
		a.gravity()-b.gravity(),
		by(func(f *Finding) bool { return f.isInAddress }),
		by(func(f *Finding) bool { return f.Read != "" }),
	)
}

// confirm runs both calls as the Foundry test will. If the finding shows there too, it fills in the evidence.
func (t *trial) confirm(f *Finding, a attempt, first, second run) bool {
	f.state, f.signer, f.signed = evm.Needs(first.Outcome, second.Outcome), a.scene.Signer, a.scene.Signed
	state, _ := evm.NewState(f.state) // its balances came from a state
	scene := evm.Scene{State: state, Signer: f.signer, Signed: f.signed}
	one, other := t.world.Replay(scene, first.message, evm.Branches), t.world.Replay(scene, second.message, evm.Effects)
	isConfirmed := f.succeeds == [2]bool{one.OK, other.OK}
	switch {
	case f.Kind == Malleable && f.Parting.In != inStatus:
		f.watched = differenceIn(f.Parting.In, one, other)
		isConfirmed = isConfirmed && f.watched != nil
	case f.Kind == Collision:
		f.watched, f.isAlike = sharedEffect(one, other), true
	case (f.Kind == Undispatched || !other.OK) && bytes.Equal(one.Data, other.Data):
		f.watched, f.isAlike = &Parting{In: inReturn}, true
	}
	if !isConfirmed {
		t.doubt = cmp.Or(t.doubt, "a "+string(f.Kind)+" finding did not show again with real gas, and was dropped")
		return false
	}
	f.block, f.artifact, f.shape = t.block, t.source, first.Shape
	f.codeAt = *cmp.Or(first.Dispatcher, &t.at)
	if f.codeAt == t.at {
		f.construction = t.construction
	}
	for _, b := range one.Branches {
		if b.IsOwn {
			f.branches = append(f.branches, int(b.PC))
		}
	}
	f.declare(a, first, second)
	return true
}

// sharedEffect returns the first place where two calls both do something, and the same.
func sharedEffect(a, b *evm.Outcome) *Parting {
	for _, place := range places {
		if some := differenceIn(place, a, &evm.Outcome{}); some != nil && differenceIn(place, a, b) == nil {
			return some
		}
	}
	return nil
}

// maxBefore limits the earlier calls that a finding lists. Its Foundry test has the state that all of them left.
const maxBefore = 16

// declare says what the finding rests on, besides the deployment.
func (f *Finding) declare(a attempt, runs ...run) {
	for _, m := range a.before.calls(maxBefore) {
		f.Before = append(f.Before, Earlier{m.From.Hex(), m.To.Hex(), m.Value.Dec(), suite.Hex(m.Data)})
	}
	say := func(text string) { f.MadeUp = append(f.MadeUp, text) }
	if a.impersonates() {
		say("the caller is " + a.from.Hex() + ", for which no user has a key")
	}
	for _, slot := range slices.SortedFunc(maps.Keys(a.scene.Slots), evm.Slot.Compare) {
		say(fmt.Sprintf("slot %s of %s holds %s", slot.Key, slot.Account, a.scene.Slots[slot]))
	}
	var asked []model.Selector
	for _, r := range runs {
		for _, selector := range r.Asked {
			if answer, isMadeUp := a.scene.Answers[selector]; isMadeUp && !slices.Contains(asked, selector) {
				asked = append(asked, selector)
				say(describeAnswer(selector, answer))
			}
		}
	}
	for _, at := range a.scene.Funded {
		say(at.Hex() + " has a billion ether")
	}
	if f.signer != nil && len(f.signed) > 0 {
		say("the first call's signature is taken to be by " + f.signer.Hex())
	}
	f.CallerHasCode = len(f.state[a.from].Code) > 0
}

func describeAnswer(selector model.Selector, answer evm.Answer) string {
	if answer.Reverts {
		return fmt.Sprintf("stubs revert on %s", selector)
	}
	return fmt.Sprintf("stubs answer %s with %d bytes, which less their last zeros are %s", selector, len(answer.Data),
		clipHex(bytes.TrimRight(answer.Data, "\x00")))
}
