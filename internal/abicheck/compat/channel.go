package compat

import (
	"errors"
	"slices"

	"example.com/abicheck/internal/common/values"
	"example.com/abicheck/model"
)

// A channel carries the values of one type to a reader of another. It is not safe for concurrent use.
type channel struct {
	writer, reader *model.Node
	// selector opens the wire of a call or an error.
	selector []byte
	// isStranger is set if the selector is another function's or error's, so that no read is right.
	isStranger bool
	// events is set for a log. Its writer and reader are then the events' Args.
	events *events

	encoder model.Encoder
	decoder model.Decoder
}

func newChannel(writer, reader *model.Node, policy model.Policy) *channel {
	return &channel{writer: writer, reader: reader, encoder: model.Encoder{Trace: &model.Trace{}},
		decoder: model.Decoder{Policy: policy, Trace: &model.Trace{}}}
}

// A delivery is what became of one value. It is valid until the channel carries the next.
type delivery struct {
	kind   Kind
	wire   []byte
	topics []model.Topic
	// read and the matcher's results are set unless there is a refusal.
	read member
	matcher
	refusal error

	outOfStep bool
	// overflows has one past the range of each atom that the reader took from a length or an offset.
	overflows []model.Word
	// effort is what the reader spent on a length that is none.
	effort int
}

// spareWork is how many more values than were written a reader may build. Past it, the reader has taken
// something for a huge length, and on the EVM it runs out of gas.
const spareWork = 1 << 10

// carry fails only if the value cannot be written.
func (c *channel) carry(v *model.Value) (d delivery, err error) {
	written := member{typ: c.writer.Type(), value: v}
	if c.events != nil {
		written, err = c.events.carry(&d, v, c.decoder.Policy)
	} else {
		err = c.carryWire(&d, v)
	}
	switch {
	case err != nil:
	case d.refusal != nil:
		d.kind = Refused
	case c.isStranger:
		d.kind = Misread
	default:
		d.matcher = *match(written, d.read)
		if len(d.mismatches) > 0 {
			d.kind = Misread
		}
	}
	return d, err
}

var errHugeLength = errors.New("the reader takes a word for a length that is far past the end of the wire")

func (c *channel) carryWire(d *delivery, v *model.Value) (err error) {
	if d.wire, err = c.encoder.Encode(c.writer, v); err != nil {
		return err
	}
	words := len(d.wire) / model.WordBytes
	c.decoder.Work = spareWork + (v.Nodes()+words)*values.Weight(c.reader.Type())
	d.read.typ = c.reader.Type()
	d.read.value, d.refusal = c.decoder.Decode(c.reader, d.wire)
	if errors.Is(d.refusal, model.ErrLimit) {
		d.refusal = errHugeLength
	}
	d.effort = len(c.decoder.Trace.Visits)
	c.checkStep(d)
	return nil
}

// checkStep compares what the reader took each word for with what the writer meant by it.
func (c *channel) checkStep(d *delivery) {
	meant, reads := c.encoder.Trace.ByWord(len(d.wire)), c.decoder.Trace
	// A wire that is refused for its length may be refused before any word is read.
	d.outOfStep = slices.ContainsFunc(reads.Uses, func(u model.Use) bool { return u.Leniency == model.Truncated })
	for i := range reads.Spans {
		read := &reads.Spans[i]
		written := spanAt(meant, read.Start)
		if read.Role == model.RolePadding || isInStep(written, read) {
			continue
		}
		d.outOfStep = true
		t := reads.Visits[read.Visit].Node.Type()
		canGrow := written != nil && (written.Role == model.RoleLength || written.Role == model.RoleOffset)
		if canGrow && t.Bits() > 0 {
			_, highest := ends(t)
			d.overflows = add(d.overflows, *highest.AddUint64(&highest, 1))
		}
	}
}

func spanAt(byWord []*model.Span, address int) *model.Span {
	if address < 0 || address/model.WordBytes >= len(byWord) {
		return nil
	}
	return byWord[address/model.WordBytes]
}

func isInStep(written, read *model.Span) bool {
	if written == nil || written.Role != read.Role || written.Start != read.Start {
		return false
	}
	return !read.Followed || written.Number == read.Number
}

// source returns the writer's value whose word the reader took for the atom v, in the last delivery.
func (c *channel) source(d *delivery, v *model.Value) *model.Value {
	if c.events != nil {
		return nil
	}
	reads, writes := c.decoder.Trace, c.encoder.Trace
	i := slices.IndexFunc(reads.Spans, func(s model.Span) bool { return reads.Visits[s.Visit].Value == v })
	if i < 0 {
		return nil
	}
	written := spanAt(writes.ByWord(len(d.wire)), reads.Spans[i].Start)
	if written == nil || written.Role != model.RoleData {
		return nil
	}
	return writes.Visits[written.Visit].Value
}

// nextSteering returns the writer's first atom, other than those that are set, that the reader took for an offset,
// a length or a tag in the last delivery.
func (c *channel) nextSteering(d *delivery, set []*model.Value) (*model.Type, *model.Value) {
	if c.events != nil || len(d.wire) == 0 {
		return nil, nil
	}
	meant := c.encoder.Trace.ByWord(len(d.wire))
	for _, read := range c.decoder.Trace.Spans {
		written := spanAt(meant, read.Start)
		steers := read.Role == model.RoleOffset || read.Role == model.RoleLength || read.Role == model.RoleTag
		if !steers || written == nil || written.Role != model.RoleData {
			continue
		}
		atom := c.encoder.Trace.Visits[written.Visit]
		if t := atom.Node.Type(); t.Bits() > 0 && !slices.Contains(set, atom.Value) {
			return t, atom.Value
		}
	}
	return nil, nil
}

// events are the two ends of a log.
type events struct{ writer, reader *model.Event }

// carry returns what the reader should get: the arguments, with a hash for each that the reader has as one.
func (e *events) carry(d *delivery, v *model.Value, policy model.Policy) (member, error) {
	log, err := e.writer.Encode(v)
	if err != nil {
		return member{}, err
	}
	d.wire, d.topics, d.read.typ = log.Data, log.Topics, e.reader.Logged
	d.read.value, d.refusal = e.reader.Decode(log, policy)
	// Logs are not traced. Only a wrong number of topics is known to depend on no value.
	d.outOfStep = !errors.Is(d.refusal, model.ErrWrongEvent)

	args := e.writer.Args.Type()
	expected := member{typ: &model.Type{Kind: model.Tuple, Parts: slices.Clone(args.Parts), Names: args.Names},
		value: &model.Value{Items: slices.Clone(v.Items)}}
	for i, j := range partners(partNames(args), partNames(e.reader.Logged)) {
		if j == noPartner || !e.reader.Hashed(j) || args.Parts[i].Bits() > 0 {
			continue
		}
		topic, err := e.writer.Args.Part(i).Topic(&v.Items[i])
		if err != nil {
			return member{}, err
		}
		if e.openHash(d, j, expected.item(i), topic) {
			continue
		}
		expected.typ.Parts[i] = e.reader.Logged.Parts[j]
		expected.value.Items[i] = model.Value{Word: model.WordAt(topic[:], 0)}
	}
	return expected, nil
}

// openHash puts in place of the reader's hash j the value for which it stands there, if that hash is of the
// written value and the two sides order its members differently. A filter on the topic then selects other logs.
func (e *events) openHash(d *delivery, j int, written member, topic model.Topic) (isOpened bool) {
	declared := e.reader.Args.Type().Parts[j]
	isReordered := declared.Signature() == written.typ.Signature() && !unchanged(written.typ, declared)
	if !isReordered || d.refusal != nil || d.read.value.Items[j].Word != model.WordAt(topic[:], 0) {
		return false
	}
	d.read.typ = &model.Type{Kind: model.Tuple, Parts: slices.Clone(d.read.typ.Parts), Names: d.read.typ.Names}
	d.read.typ.Parts[j], d.read.value.Items[j] = declared, written.value.Clone()
	return true
}
