package contracts

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"github.com/ethereum/go-ethereum/common"
	"github.com/ethereum/go-ethereum/core/types"
	"github.com/ethereum/go-ethereum/core/vm"

	"example.com/abicheck/internal/abidiff/evm"
	"example.com/abicheck/internal/common/abijson"
	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/model"
)

// A Parting is the first place where two outcomes differ.
type Parting struct {
	// In is one of the places below, and Index counts the writes, logs or calls before it.
	In       string `json:"in"`
	Index    int    `json:"index"`
	Encoding string `json:"encoding"`
	Other    string `json:"other"`

	// slots has the two slots that differ, or the accounts of the two calls.
	slots []evm.Slot
}

const (
	inStatus    = "status"
	inStorage   = "storage"
	inCalls     = "outgoing calls"
	inTransient = "transient storage"
	inLogs      = "logs"
	inReturn    = "return data"
)

// places is in the order of what could follow from a difference there.
var places = []string{inStorage, inCalls, inTransient, inLogs, inReturn}

// firstDifference is nil for two outcomes that are the same.
func (e errorTable) firstDifference(a, b *evm.Outcome) *Parting {
	if a.OK != b.OK {
		return &Parting{In: inStatus, Encoding: e.describeStatus(a), Other: e.describeStatus(b)}
	}
	for _, place := range places {
		if parting := differenceIn(place, a, b); parting != nil {
			return parting
		}
	}
	return nil
}

func differenceIn(place string, a, b *evm.Outcome) *Parting {
	switch place {
	case inStorage:
		return writes.part(place, a.Writes, b.Writes)
	case inTransient:
		return writes.part(place, a.Transient, b.Transient)
	case inLogs:
		return logs.part(place, a.Logs, b.Logs)
	case inCalls:
		parting := calls.part(place, a.Calls, b.Calls)
		if parting == nil && a.LaterCalls != b.LaterCalls {
			const text = "the later calls have the digest %#x"
			return &Parting{In: place, Index: len(a.Calls), Encoding: fmt.Sprintf(text, a.LaterCalls),
				Other: fmt.Sprintf(text, b.LaterCalls)}
		}
		return parting
	}
	if bytes.Equal(a.Data, b.Data) {
		return nil
	}
	return &Parting{In: inReturn, Encoding: clipHex(a.Data), Other: clipHex(b.Data)}
}

// An effects says how to compare and describe one sort of them.
type effects[T evm.Write | evm.Call | *types.Log] struct {
	same     func(a, b T) bool
	describe func(T) (string, evm.Slot)
}

var (
	writes = effects[evm.Write]{
		func(a, b evm.Write) bool { return a == b },
		func(w evm.Write) (string, evm.Slot) {
			return fmt.Sprintf("slot %s of %s is %s", w.Key, w.Account, w.Value), w.Slot
		},
	}
	calls = effects[evm.Call]{
		evm.Call.Same,
		func(c evm.Call) (string, evm.Slot) {
			text := fmt.Sprintf("to %s, %s wei, data with the digest %#x: %s", c.To, c.Value.Dec(), c.Digest[:8],
				clipHex(c.Input))
			return text, evm.Slot{Account: c.To}
		},
	}
	logs = effects[*types.Log]{
		func(a, b *types.Log) bool {
			return a.Address == b.Address && slices.Equal(a.Topics, b.Topics) && bytes.Equal(a.Data, b.Data)
		},
		func(l *types.Log) (string, evm.Slot) {
			return fmt.Sprintf("from %s, topics %s, data %s", l.Address, l.Topics, clipHex(l.Data)),
				evm.Slot{Account: l.Address}
		},
	}
)

func (e effects[T]) part(place string, a, b []T) *Parting {
	i := 0
	for i < min(len(a), len(b)) && e.same(a[i], b[i]) {
		i++
	}
	if i == len(a) && i == len(b) {
		return nil
	}
	p := &Parting{In: place, Index: i}
	describe := func(all []T) string {
		if i == len(all) {
			return "none"
		}
		text, slot := e.describe(all[i])
		p.slots = append(p.slots, slot)
		return text
	}
	p.Encoding, p.Other = describe(a), describe(b)
	return p
}

func clipHex(data []byte) string {
	const most = 2000
	return markup.Clip(suite.Hex(data[:min(len(data), most)]), most)
}

// accounts returns those of the slots, each once.
func (p *Parting) accounts() (all []common.Address) {
	for _, slot := range p.slots {
		all = append(all, slot.Account)
	}
	return slices.Compact(all)
}

// An errorTable has the errors that any contract of the run declares, and Solidity's own.
type errorTable map[model.Selector]model.Declaration

func newErrorTable(all []*abijson.Contract) errorTable {
	table := errorTable{}
	for _, c := range all {
		for _, item := range c.Items {
			if item.Kind == "error" {
				table[item.Selector()] = item.Declaration()
			}
		}
	}
	for _, d := range model.BuiltInErrors() {
		table[model.Solidity.Codec().SelectorOf(d)] = d
	}
	return table
}

func (e errorTable) describeStatus(o *evm.Outcome) string {
	if o.OK {
		return "it succeeds"
	}
	return "it " + e.describeFailure(o)
}

// describeFailure continues a sentence about a call that failed.
func (e errorTable) describeFailure(o *evm.Outcome) string {
	var selector model.Selector
	switch {
	case o.Err == nil:
		return "returns no code"
	case !errors.Is(o.Err, vm.ErrExecutionReverted):
		return "fails (" + o.Err.Error() + ")"
	case len(o.Data) == 0:
		return "reverts"
	}
	n := copy(selector[:], o.Data)
	if d, isKnown := e[selector]; isKnown {
		if args, err := compileArgs(d.Args); err == nil {
			if v, _, err := (layer{node: args}).decode(o.Data[n:], model.SolcPolicy); err == nil {
				return "reverts with " + d.Name + markup.Clip(model.FormatValue(d.Args, v), 100)
			}
		}
	}
	return "reverts with " + suite.Hex(o.Data[:n])
}
