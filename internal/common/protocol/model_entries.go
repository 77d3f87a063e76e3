package protocol

import (
	"bytes"
	"errors"
	"slices"

	"example.com/abicheck/model"
)

// Filter returns the topics that select the logs of an event whose inputs have the allowed values.
func Filter(codec *model.Codec, entry *Entry, args *model.Type, allowed [][]model.Value) ([][]Bytes, error) {
	event, err := codec.Event(entry.Declaration(args))
	if err != nil {
		return nil, err
	}
	var filter [][]Bytes
	if !entry.IsAnonymous() {
		filter = append(filter, []Bytes{event.Topic[:]})
	}
	for i, input := range entry.Inputs {
		if !input.IsIndexed() {
			continue
		}
		words := []Bytes{}
		for _, v := range allowed[i] {
			topic, err := event.Args.Part(i).Topic(&v)
			if err != nil {
				return nil, err
			}
			words = append(words, topic[:])
		}
		filter = append(filter, words)
	}
	return filter, nil
}

func (m served) encodeFilter(entry *Entry, args *model.Type, allowed [][]model.Value) ([][]Bytes, error) {
	return Filter(m.codec, entry, args, allowed)
}

// BuiltInErrors returns [model.BuiltInErrors] as entries.
func BuiltInErrors() (entries []*Entry) {
	for _, d := range model.BuiltInErrors() {
		entries = append(entries, &Entry{Type: string(d.Kind), Name: d.Name, Inputs: Parameters(d.Args)})
	}
	return entries
}

func (m served) write(q Query, v *model.Value) ([]byte, error) {
	wire, err := encoding(m.codec.CompileArgs, (*model.Node).Encode)(q.List, v)
	if err != nil || !q.Op.HasSelector() {
		return wire, err
	}
	selector := m.codec.SelectorOf(q.Entry.Declaration(q.List))
	return append(selector[:], wire...), nil
}

func (m served) read(q Query) (reading Reading, err error) {
	reading.List = q.List
	entry, data := q.Entry, q.Log.Data
	if q.Op.Finds() {
		if entry, reading.List, err = m.find(q); err != nil {
			return reading, err
		}
		reading.Found = entry.Name
	}
	if q.Op.ReadsLog() {
		reading.Value, err = m.decodeEvent(entry, reading.List, q.Log)
		reading.List = entry.Logged(reading.List)
		return reading, err
	}
	if q.Op.HasSelector() {
		data = data[len(model.Selector{}):]
	}
	reading.Value, err = decoding(m.codec.CompileArgs)(reading.List, data)
	return reading, err
}

// find returns the entry whose hash opens the wire or the topics, with the tuple of its inputs.
func (m served) find(q Query) (*Entry, *model.Type, error) {
	kind, entries := model.FunctionEntry, q.Contract
	opening, length := q.Log.Data, len(model.Selector{})
	switch q.Op {
	case DecodeError:
		kind, entries = model.ErrorEntry, slices.Concat(entries, BuiltInErrors())
	case DecodeLog:
		kind, opening, length = model.EventEntry, slices.Concat(q.Log.Topics...), model.WordBytes
	}
	for _, entry := range entries {
		if entry == nil || entry.Type != string(kind) || entry.IsAnonymous() {
			continue
		}
		args, err := entry.Args()
		if err != nil {
			return nil, nil, err
		}
		hash := model.Keccak(m.codec.Canonical(entry.Declaration(args)))
		if bytes.HasPrefix(opening, hash[:length]) {
			return entry, args, nil
		}
	}
	return nil, nil, errors.New("the contract has no such " + string(kind))
}
