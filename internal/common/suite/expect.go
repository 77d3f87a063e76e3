package suite

import (
	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/model"
)

// An Expected is the model's answer to a task.
type Expected struct {
	// Node is that of the argument list, if the task has one.
	Node *model.Node
	// Wire is the encoding, selector, packed bytes or log data.
	Wire []byte
	// Topics is those of the log. For DecodeEvent it is what is sent, and the task's Flaw may have changed it.
	Topics []protocol.Bytes
	// Filter is that of an EncodeFilter task, and Topics is then its [FilterTopics].
	Filter [][]protocol.Bytes
	// Decodes is the value that a decoder must return.
	Decodes model.Value
}

// Expect runs a task on the model.
func (s *Suite) Expect(t Task) (e Expected, err error) {
	compile := s.Codec.Compile
	if t.HasList() {
		compile = s.Codec.CompileArgs
	}
	if e.Node, err = compile(t.Type); err != nil {
		return e, err
	}
	e.Decodes = t.Value
	switch t.Op {
	case protocol.Selector, protocol.SelectorABI, protocol.SelectorLibrary:
		hash := model.Keccak(t.Preimage)
		e.Wire = hash[:len(model.Selector{})]
	case protocol.Packed:
		e.Wire, err = e.Node.Pack(&t.Value)
	case protocol.EncodeEvent, protocol.DecodeEvent, protocol.DecodeLog:
		err = s.expectLog(t, &e)
	case protocol.EncodeFilter:
		e.Filter, err = protocol.Filter(s.Codec, t.Entry, t.Type, t.Allowed)
		e.Topics = FilterTopics(e.Filter)
	default:
		e.Wire, err = e.Node.Encode(&t.Value)
	}
	if t.Op.HasSelector() {
		selector := s.Codec.SelectorOf(t.Entry.Declaration(t.Type))
		e.Wire = append(selector[:], e.Wire...)
	}
	return e, err
}

func (s *Suite) expectLog(t Task, e *Expected) error {
	event, err := s.Codec.Event(t.Entry.Declaration(t.Type))
	if err != nil {
		return err
	}
	log, err := event.Encode(&t.Value)
	if err != nil {
		return err
	}
	logged, err := event.Decode(log, model.Strict)
	if err != nil {
		return err
	}
	e.Wire, e.Topics, e.Decodes = log.Data, protocol.FromLog(log).Topics, *logged
	switch t.Flaw {
	case topicMissing:
		e.Topics = e.Topics[:len(e.Topics)-1]
	case topicExtra:
		e.Topics = append(e.Topics, word(model.Word{7}))
	}
	return nil
}
