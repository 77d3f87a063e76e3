package contracts

import (
	"bytes"
	"maps"
	"slices"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/crypto"

	"example.com/abicheck/internal/abidiff/evm"
	"example.com/abicheck/model"
)

// Vyper and older solc copy whole words of calldata, with whatever lies outside the value.
// The outcomes do differ, but the contract's author wrote nothing that looks at those bits.

// onlyCopiesDirt reports whether two wires differ in one byte, and their outcomes only by copies of that byte.
func onlyCopiesDirt(encoding, other run) bool {
	dirt := differences(encoding.message.Data, other.message.Data)
	isSameWay := encoding.OK && encoding.Path == other.Path && encoding.LaterCalls == other.LaterCalls
	return isSameWay && len(dirt) == 1 && maps.Equal(dirt, differences(flatten(encoding), flatten(other)))
}

// onlyPassesDirtOn is what ABI coder v1 does with an array in calldata that it encodes again. That belongs to the
// finding that the contract accepts dirty values.
func onlyPassesDirtOn(p *Parting, encoding, other run) bool {
	return (p.In == inCalls || p.In == inLogs) && onlyCopiesDirt(encoding, other)
}

// differences returns the ways in which the bytes of a and b differ. It is empty if their lengths do.
func differences(a, b []byte) map[byte]bool {
	ways := map[byte]bool{}
	for i := range a {
		if len(a) == len(b) && a[i] != b[i] {
			ways[a[i]^b[i]] = true
		}
	}
	return ways
}

// flatten returns the bytes of all that a call did. What says where something goes is hashed, since dirt there
// sends it elsewhere, and so is no mere copy.
func flatten(r run) (all []byte) {
	for _, w := range slices.Concat(r.Writes, r.Transient) {
		all = append(all, slices.Concat(crypto.Keccak256(w.Account[:], w.Key[:]), w.Value[:])...)
	}
	for _, c := range r.Calls {
		all = append(all, crypto.Keccak256(c.To[:], c.Value.Bytes())...)
		all = append(all, c.Input...)
		if c.IsCut() {
			all = append(all, c.Digest[:]...)
		}
	}
	for _, log := range r.Logs {
		for _, topic := range log.Topics {
			all = append(all, topic[:]...)
		}
		all = append(all, log.Data...)
	}
	return append(all, r.Data...)
}

// storesPastEmptyString reports whether all that differs is the slot of an empty byte string, which gets the
// 31 bytes that follow the string's length on the wire.
func storesPastEmptyString(l layer, v *model.Value, encoding, other run) bool {
	hasEmptyString := false
	walk(l.node.Type(), v, "", func(t *model.Type, part *model.Value, _ string) {
		hasEmptyString = hasEmptyString || isSequence(t) && t.Kind != model.Array && len(part.Bytes) == 0
	})
	if !hasEmptyString || !encoding.OK || encoding.Path != other.Path {
		return false
	}
	const last = model.WordBytes - 1
	withoutThose := func(r, counterpart run) run {
		wire := slices.Concat(r.message.Data, make([]byte, model.WordBytes))
		cleaned := *r.Outcome
		cleaned.Writes = slices.DeleteFunc(slices.Clone(r.Writes), func(w evm.Write) bool {
			followsZero := bytes.Contains(wire, slices.Concat(common.Hash{}.Bytes(), w.Value[:last]))
			return w.Value[last] == 0 && followsZero && !slices.Contains(counterpart.Writes, w)
		})
		return run{r.message, &cleaned}
	}
	isSameLater := encoding.LaterCalls == other.LaterCalls
	return isSameLater && bytes.Equal(flatten(withoutThose(encoding, other)), flatten(withoutThose(other, encoding)))
}
