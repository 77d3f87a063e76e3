package suite

import (
	"encoding/json"
	"slices"

	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/model"
)

// Request returns the task's request, without an ID. For a round trip it is the one that encodes.
func (t Task) Request(e Expected) protocol.Request {
	switch t.Op {
	case protocol.Selector:
		return protocol.Request{Op: string(t.Op), Signature: t.Text}
	case protocol.SelectorABI, protocol.SelectorLibrary:
		return protocol.Request{Op: string(t.Op), ABI: t.Entry}
	}
	r := t.typed(e, protocol.OpEncode)
	r.Value = protocol.MarshalValue(t.Type, &t.Value)
	switch {
	case t.Op == protocol.Range:
		r.Value, _ = json.Marshal(t.Invalid) // no field can fail
	case t.Op == protocol.EncodeFilter:
		r.Value = protocol.MarshalValue(protocol.FilterValue(t.Type, t.Allowed))
	case t.Reads():
		r.Value, r.Wire = nil, new(protocol.Bytes(e.Wire))
	}
	if t.Op == protocol.Packed || t.Entry != nil {
		r.Op, r.ABI, r.Contract = string(t.Op), t.Entry, t.Contract
	}
	if t.Op.ReadsLog() {
		r.Topics = append([]protocol.Bytes{}, e.Topics...)
	}
	if t.Call != nil {
		r.Arguments = protocol.MarshalValue(t.Call.Type, &t.Call.Value)
	}
	return r
}

// DecodeRequest returns the request to decode a wire as the task's type, or as the data of its log.
func (t Task) DecodeRequest(e Expected, wire []byte) protocol.Request {
	r := t.typed(e, protocol.OpDecode)
	if t.Reads() {
		r = t.Request(e)
	}
	r.Wire = new(protocol.Bytes(wire))
	return r
}

// Sent returns the bytes that carry one of the task's damaged wires. A call and revert data keep their selector.
func (t Task) Sent(e Expected, damaged DamagedWire) []byte {
	if t.Op.HasSelector() {
		return slices.Concat(e.Wire[:len(model.Selector{})], damaged.Wire)
	}
	return damaged.Wire
}

func (t Task) typed(e Expected, op string) protocol.Request {
	r, dialect := protocol.Request{Op: op}, e.Node.Codec().Dialect()
	if !t.HasList() {
		r.Type = dialect.Format(t.Type)
		return r
	}
	r.Types = []string{}
	for _, part := range t.Decoded().Parts {
		r.Types = append(r.Types, dialect.Format(part))
	}
	return r
}
