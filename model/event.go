package model

import (
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
)

// MaxTopics is the most topics that a log has.
const MaxTopics = 4

// A Topic is one of the words by which a log is indexed.
type Topic [WordBytes]byte

func (t Topic) String() string { return "0x" + hex.EncodeToString(t[:]) }

// A Log is what an event leaves in a receipt.
type Log struct {
	Topics []Topic
	Data   []byte
}

// ErrWrongEvent is wrapped by the refusal of a log whose topics are too few, too many or another event's.
var ErrWrongEvent = errors.New("refused: not a log of this event")

// An Event is a declaration that is ready to write and read logs. Make one with [Codec.Event].
// It is safe for concurrent use.
//
//	topics: | hash of the signature, unless anonymous | one word for each indexed parameter |
//	data:   the other parameters, as an argument list
type Event struct {
	// Topic is the hash of the signature.
	Topic Topic
	// Args has all the parameters, and Data those that are not indexed.
	Args, Data *Node
	// Logged is the tuple that a log gives back: Args, with bytes32 for each parameter that is hashed.
	Logged *Type

	indexed   []bool
	anonymous bool
	topics    int
}

// Event compiles an event of the Solidity dialect.
func (c *Codec) Event(d Declaration) (*Event, error) {
	if !c.Dialect().IsSolidity() {
		return nil, fmt.Errorf("events are in the solidity dialect, not in %s", c.Dialect())
	}
	args, err := c.CompileArgs(d.Args)
	if err != nil {
		return nil, err
	}
	if d.Indexed != nil && len(d.Indexed) != len(d.Args.Parts) {
		return nil, errors.New("an event has one Indexed flag for each parameter, or none")
	}
	e := &Event{
		Topic:     Keccak(c.Canonical(d)),
		Args:      args,
		Logged:    &Type{Kind: Tuple, Parts: slices.Clone(d.Args.Parts), Names: d.Args.Names},
		indexed:   make([]bool, len(d.Args.Parts)),
		anonymous: d.Anonymous,
	}
	copy(e.indexed, d.Indexed)
	if !d.Anonymous {
		e.topics++
	}
	data := &Type{Kind: Tuple}
	for i, t := range d.Args.Parts {
		if e.Hashed(i) {
			e.Logged.Parts[i] = &Type{Kind: FixedBytes, Size: WordBytes}
		}
		if e.indexed[i] {
			e.topics++
			continue
		}
		data.Parts = append(data.Parts, t)
		if d.Args.Names != nil {
			data.Names = append(data.Names, d.Args.Names[i])
		}
	}
	if e.topics > MaxTopics {
		return nil, fmt.Errorf("the event needs %d topics, and a log has at most %d: "+
			"index at most 3 parameters, or 4 if it is anonymous", e.topics, MaxTopics)
	}
	e.Data, err = c.CompileArgs(data)
	return e, err
}

// Hashed reports whether parameter i is indexed and is no one-word atom, so that a log has only its hash.
func (e *Event) Hashed(i int) bool { return e.indexed[i] && e.Args.parts[i].bits == 0 }

// Encode returns the log of a value of Args.
func (e *Event) Encode(args *Value) (Log, error) {
	if _, err := e.Args.Encode(args); err != nil {
		return Log{}, err
	}
	var log Log
	if !e.anonymous {
		log.Topics = append(log.Topics, e.Topic)
	}
	var data Value
	for i := range args.Items {
		if !e.indexed[i] {
			data.Items = append(data.Items, args.Items[i])
			continue
		}
		topic, err := e.Args.parts[i].Topic(&args.Items[i])
		if err != nil {
			return Log{}, err
		}
		log.Topics = append(log.Topics, topic)
	}
	var err error
	log.Data, err = e.Data.Encode(&data)
	return log, err
}

// Decode returns the value of Logged that a log holds. The policy applies to the data and to
// each topic that is not a hash. An error wraps [ErrWrongEvent], a [*Refusal] or [ErrLimit].
func (e *Event) Decode(log Log, policy Policy) (*Value, error) {
	if len(log.Topics) != e.topics {
		return nil, e.wrongCount(len(log.Topics))
	}
	next := 0
	if !e.anonymous {
		if log.Topics[0] != e.Topic {
			return nil, fmt.Errorf("%w: topic 0 is %s, and the event's is %s", ErrWrongEvent, log.Topics[0], e.Topic)
		}
		next++
	}
	data, err := e.Data.Decode(log.Data, policy)
	if err != nil {
		return nil, err
	}
	args, rest := &Value{Items: make([]Value, len(e.indexed))}, data.Items
	for i, indexed := range e.indexed {
		if !indexed {
			args.Items[i], rest = rest[0], rest[1:]
			continue
		}
		args.Items[i], err = e.decodeTopic(i, log.Topics[next], policy)
		if err != nil {
			return nil, fmt.Errorf("topic %d: %w", next, err)
		}
		next++
	}
	return args, nil
}

func (e *Event) decodeTopic(i int, topic Topic, policy Policy) (Value, error) {
	if e.Hashed(i) {
		return Value{Word: WordAt(topic[:], 0)}, nil
	}
	v, err := e.Args.parts[i].Decode(topic[:], policy)
	return *v, err
}

func (e *Event) wrongCount(got int) error {
	problem := "too few"
	if got > e.topics {
		problem = "too many"
	}
	return fmt.Errorf("%w: %s topics: the event has %d, and the log %d", ErrWrongEvent, problem, e.topics, got)
}

// Topic returns the topic of an indexed value: a one-word atom as it is, and for
// any other type the hash of [Node.InPlace].
func (n *Node) Topic(v *Value) (Topic, error) {
	preimage, err := n.InPlace(v)
	if err != nil {
		return Topic{}, err
	}
	if n.bits > 0 && len(preimage) == WordBytes {
		return Topic(preimage), nil
	}
	return Keccak(string(preimage)), nil
}

// InPlace returns the in-place encoding of an indexed value, which has no offsets and no
// lengths. A byte string alone is its bytes. Inside an array or a tuple it is padded to whole words.
func (n *Node) InPlace(v *Value) ([]byte, error) {
	var e Encoder
	if _, err := e.Encode(n, v); err != nil {
		return nil, err
	}
	if n.typ.Kind == Bytes || n.typ.Kind == String {
		return slices.Clone(v.Bytes), nil
	}
	return n.appendInPlace(nil, v, &e), nil
}

func (n *Node) appendInPlace(out []byte, v *Value, e *Encoder) []byte {
	if n.bits > 0 {
		word, _ := e.Encode(n, v) // InPlace has encoded the whole value
		return append(out, word...)
	}
	start := len(out)
	out = append(out, v.Bytes...)
	out = append(out, make([]byte, wordsFor(len(v.Bytes))*WordBytes-len(v.Bytes))...)
	for i := range v.Items {
		out = n.item(v, i).appendInPlace(out, &v.Items[i], e)
	}
	if pack := n.codec.rules.Pack; pack != nil {
		out = append(out[:start], pack(n.typ, slices.Clone(out[start:]))...)
	}
	return out
}
