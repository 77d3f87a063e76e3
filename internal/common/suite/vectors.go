package suite

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"

	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/model"
)

// A Vector is one line of `abicheck vectors`.
type Vector struct {
	Format  int           `json:"format"`
	Dialect model.Dialect `json:"dialect"`
	Type    string        `json:"type"`
	// Valid is set when Wire is the encoding of Value.
	Valid bool `json:"valid"`
	// Value is absent from an invalid vector on which even the lenient decoder reaches its work limit.
	Value string `json:"value,omitempty"`
	// JSON is Value in the form of abidiff's protocol, for readers with no parser of the notation.
	JSON     json.RawMessage `json:"json,omitempty"`
	Wire     string          `json:"wire"`
	ZeroSize bool            `json:"zeroSize,omitempty"`
	// The rest is for invalid vectors.
	Form       string          `json:"form,omitempty"`
	Leniency   *model.Leniency `json:"leniency,omitempty"`
	AcceptedBy []model.Policy  `json:"acceptedBy,omitempty"`
}

// An OperationVector is a line of `abicheck vectors --operations`: a request of the protocol, and its answer.
type OperationVector struct {
	Format  int              `json:"format"`
	Op      protocol.Op      `json:"op"`
	Request protocol.Request `json:"request"`
	// Response is absent where the request must be refused, and Flaw then says why.
	Response *protocol.Response `json:"response,omitempty"`
	Flaw     string             `json:"flaw,omitempty"`
	// MayBeRefused is set where a refusal is as right as the response.
	MayBeRefused bool `json:"mayBeRefused,omitempty"`
	ZeroSize     bool `json:"zeroSize,omitempty"`
}

// Hex prints bytes with 0x.
func Hex(b []byte) string { return "0x" + hex.EncodeToString(b) }

// WireWork is the work limit under which the model judges a damaged wire. It is far more than any suite's value needs.
const WireWork = 1 << 16

// AcceptedBy returns the named policies under which a wire decodes.
func AcceptedBy(n *model.Node, wire []byte, work int) (accept []model.Policy) {
	decoder := model.Decoder{Work: work}
	for _, decoder.Policy = range model.Policies() {
		if _, err := decoder.Decode(n, wire); err == nil {
			accept = append(accept, decoder.Policy)
		}
	}
	return accept
}

// WriteOperations writes the tasks that are more than one value's round trip as JSON Lines.
func (s *Suite) WriteOperations(w io.Writer, tasks []Task) error {
	out := json.NewEncoder(w)
	for _, t := range tasks {
		e, err := s.Expect(t)
		if err != nil {
			return err
		}
		for _, v := range operationVectors(t, e) {
			v.Format, v.Op, v.ZeroSize = 1, t.Op, t.ZeroSize()
			if err := out.Encode(v); err != nil {
				return err
			}
		}
	}
	return nil
}

func operationVectors(t Task, e Expected) (vectors []OperationVector) {
	written := &protocol.Response{Wire: (*protocol.Bytes)(&e.Wire), Topics: e.Topics}
	read := &protocol.Response{Value: protocol.MarshalValue(t.Decoded(), &e.Decodes)}
	switch {
	case t.Op == "":
	case t.Flaw != "":
		vectors = append(vectors, OperationVector{Request: t.Request(e), Flaw: Words(t.Flaw)})
	case t.Op == protocol.Resource:
		for _, damaged := range t.Damaged {
			limit := MaxValuesPerWord * len(damaged.Wire) / model.WordBytes
			_, err := (&model.Decoder{Policy: model.SolcPolicy, Work: limit}).Decode(e.Node, damaged.Wire)
			if err != nil {
				request := t.DecodeRequest(e, damaged.Wire)
				vectors = append(vectors, OperationVector{Request: request, Flaw: damaged.Form})
			}
		}
	case t.Op == protocol.Arguments:
		vectors = append(vectors, OperationVector{Request: t.Request(e), Response: written},
			OperationVector{Request: t.DecodeRequest(e, e.Wire), Response: read})
	case t.Op == protocol.EncodeFilter:
		filter := &protocol.Response{Filter: append([][]protocol.Bytes{}, e.Filter...)}
		vectors = append(vectors, OperationVector{Request: t.Request(e), Response: filter})
	case t.Reads():
		if t.Op.Finds() {
			read.Found = t.Entry.Name
		}
		vectors = append(vectors, OperationVector{Request: t.Request(e), Response: read})
	default:
		vectors = append(vectors,
			OperationVector{Request: t.Request(e), Response: written, MayBeRefused: t.MayBeRefused()})
	}
	return vectors
}

// WriteVectors writes each round trip of one value as JSON Lines, followed by the wires picked from near it.
func (s *Suite) WriteVectors(w io.Writer, tasks []Task) error {
	out, picker, d := json.NewEncoder(w), Picker{PerSite: 8}, s.Codec.Dialect()
	for _, c := range tasks {
		if c.Op != "" {
			continue
		}
		n := s.Node(c.Type)
		wire, err := n.Encode(&c.Value)
		base := Vector{Format: 1, Dialect: d, Type: d.Format(c.Type), ZeroSize: ZeroSize(c.Type)}
		valid := base
		valid.Valid, valid.Value, valid.Wire = true, model.FormatValue(c.Type, &c.Value), Hex(wire)
		valid.JSON = protocol.MarshalValue(c.Type, &c.Value)
		if err := errors.Join(err, out.Encode(valid)); err != nil {
			return err
		}
		for _, damaged := range picker.Pick(n, &c.Value) {
			_, err := (&model.Decoder{Work: WireWork}).Decode(n, damaged.Wire)
			refusal, refused := errors.AsType[*model.Refusal](err)
			if !refused {
				continue
			}
			v := base
			v.Wire, v.Form = Hex(damaged.Wire), damaged.Form+", in "+damaged.Where
			v.Leniency, v.AcceptedBy = &refusal.Leniency, AcceptedBy(n, damaged.Wire, WireWork)
			if got, err := (&model.Decoder{Policy: model.Lenient, Work: WireWork}).Decode(n, damaged.Wire); err == nil {
				v.Value, v.JSON = model.FormatValue(c.Type, got), protocol.MarshalValue(c.Type, got)
			}
			if err := out.Encode(v); err != nil {
				return err
			}
		}
	}
	return nil
}
