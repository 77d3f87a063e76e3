package contracts

import (
	"bytes"
	"maps"
	"slices"

	"github.com/ethereum/go-ethereum/common"

	"example.com/abicheck/internal/abidiff/evm"
	"example.com/abicheck/model"
)

// These bound what the search grows.
const (
	maxBytes    = 2048
	maxElements = 12
	maxWire     = 16 << 10
	maxWeiBits  = 80
)

// applyAll returns the attempts that the stage allows, with those first that make up nothing.
func (t *trial) applyAll(a attempt, flips []evm.Flip, st stage) (attempts []attempt) {
	for i, flip := range flips {
		isRepeated := slices.ContainsFunc(flips[:i], func(other evm.Flip) bool { return slices.Equal(flip, other) })
		changed, isPossible := a, !isRepeated
		for _, c := range flip {
			if isPossible {
				changed, isPossible = t.apply(changed, c)
			}
		}
		if isPossible && (st.makesUp || !changed.isMadeUp()) {
			attempts = append(attempts, changed)
		}
	}
	slices.SortStableFunc(attempts, func(a, b attempt) int { return first(!a.isMadeUp()) - first(!b.isMadeUp()) })
	return attempts[:min(len(attempts), maxFlips)]
}

func (t *trial) apply(a attempt, c evm.Change) (_ attempt, isPossible bool) {
	address, account := common.Address(c.New.Bytes20()), c.Slot.Account
	switch c.Source {
	case evm.Calldata:
		return t.changeArguments(a, c)
	case evm.Caller:
		a.from = address
		return a, c.New.BitLen() <= 8*common.AddressLength && !evm.IsPrecompile(address)
	case evm.CallValue:
		a.wei = c.New
		return a, t.item.Mutability == "payable" && c.New.BitLen() <= maxWeiBits
	case evm.Storage:
		a.scene.Slots = with(a.scene.Slots, c.Slot, c.New.Bytes32())
	case evm.Signer:
		a.scene.Signer = &address
		if c.New.IsZero() {
			a.scene.Signer = nil
		}
	case evm.HasCode:
		wasCodeless := slices.Contains(a.scene.Codeless, account)
		a.scene.Codeless = slices.DeleteFunc(slices.Clone(a.scene.Codeless), func(at common.Address) bool {
			return at == account
		})
		if c.New.IsZero() {
			a.scene.Codeless = append(a.scene.Codeless, account)
		}
		return a, wasCodeless != c.New.IsZero() && len(a.scene.State.Code(account)) == 0
	case evm.Balance:
		isFunded := slices.Contains(a.scene.Funded, account)
		a.scene.Funded = append(slices.Clip(a.scene.Funded), account)
		return a, !isFunded && c.New.Gt(&c.Old)
	default:
		return changeAnswer(a, c)
	}
	return a, true
}

// with returns a copy of a map that has one more entry.
func with[K evm.Slot | model.Selector, V common.Hash | evm.Answer](old map[K]V, key K, value V) map[K]V {
	changed := make(map[K]V, len(old)+1)
	maps.Copy(changed, old)
	changed[key] = value
	return changed
}

// patched returns data with the bytes of a word changed that differ, and the first and last place of those.
// The code may have seen other bytes beside them, such as what lay in memory after a copy.
func patched(data []byte, at int, c evm.Change) (_ []byte, from, to int, fits bool) {
	data, from = bytes.Clone(data), -1
	old := c.Old.Bytes32()
	for i, b := range c.New.Bytes32() {
		if b == old[i] {
			continue
		}
		if at+i < 0 || at+i >= len(data) {
			return nil, 0, 0, false
		}
		if from < 0 {
			from = at + i
		}
		data[at+i], to = b, at+i
	}
	return data, from, to, from >= 0
}

func changeAnswer(a attempt, c evm.Change) (_ attempt, isPossible bool) {
	answer, isMadeUp := a.scene.Answers[c.Selector]
	if !isMadeUp {
		answer = evm.UsualAnswer(c.Selector)
	}
	switch c.Source {
	case evm.AnswerWord:
		answer.Data, _, _, isPossible = patched(answer.Data, c.Offset, c)
	case evm.AnswerSize:
		if isPossible = !c.New.GtUint64(maxBytes); isPossible {
			size := int(c.New.Uint64())
			answer.Data = common.RightPadBytes(answer.Data, size)[:size]
		}
	default:
		answer.Reverts, isPossible = c.New.IsZero(), answer.Reverts != c.New.IsZero()
	}
	a.scene.Answers = with(a.scene.Answers, c.Selector, answer)
	return a, isPossible
}

// otherAnswers has the stubs answer the last thing that they were asked with one word throughout. Zeros decode as
// almost any type, and the others pass for amounts or addresses.
func otherAnswers(scene evm.Scene, asked []model.Selector) (scenes []evm.Scene) {
	if len(asked) == 0 {
		return nil
	}
	selector := asked[len(asked)-1]
	if _, isMadeUp := scene.Answers[selector]; isMadeUp {
		return nil
	}
	for _, word := range []model.Word{{}, {3000}, *new(model.Word).SetBytes(evm.SomeStub[:])} {
		data := bytes.Repeat(word.PaddedBytes(model.WordBytes), evm.AnswerBytes/model.WordBytes)
		changed := scene
		changed.Answers = with(scene.Answers, selector, evm.Answer{Data: data})
		scenes = append(scenes, changed)
	}
	return scenes
}

// changeArguments gives an atom another value, or a sequence another length. An offset is not the search's to change.
func (t *trial) changeArguments(a attempt, c evm.Change) (_ attempt, isPossible bool) {
	wire, from, to, fits := patched(a.wire, c.Offset-len(t.selector), c)
	if !fits {
		return a, false
	}
	v, encoder := a.value.Clone(), model.Encoder{Trace: &model.Trace{}}
	if _, err := encoder.Encode(t.node, &v); err != nil {
		return a, false
	}
	spans := encoder.Trace.ByWord(len(wire))
	span := spans[from/model.WordBytes]
	if span == nil || span != spans[to/model.WordBytes] {
		return a, false
	}
	switch visit := encoder.Trace.Visits[span.Visit]; span.Role {
	case model.RoleLength:
		isPossible = resize(visit.Node.Type(), visit.Value, model.WordAt(wire, span.Start))
	case model.RoleData:
		decoded, _, err := t.arguments().decode(wire, model.Lenient)
		if isPossible = err == nil; isPossible {
			v = decoded.Clone()
		}
	}
	if !isPossible {
		return a, false
	}
	changed, isValid := t.withValue(a, v)
	return changed, isValid && !bytes.Equal(changed.wire, a.wire) && len(changed.wire) <= max(maxWire, len(a.wire))
}

func resize(t *model.Type, v *model.Value, length model.Word) (isPossible bool) {
	if t.Kind != model.Array {
		if length.GtUint64(maxBytes) {
			return false
		}
		for i := len(v.Bytes); i < int(length[0]); i++ {
			v.Bytes = append(v.Bytes, letter(uint64(i)))
		}
		v.Bytes = v.Bytes[:length[0]]
		return true
	}
	if length.GtUint64(maxElements) {
		return false
	}
	for len(v.Items) < int(length[0]) {
		v.Items = append(v.Items, styles[1].makeUpFrom(t.Parts[0], uint64(len(v.Items))<<6))
	}
	v.Items = v.Items[:length[0]]
	return true
}
