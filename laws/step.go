package laws

import (
	"bytes"
	"slices"

	"example.com/abicheck/enum"
	"example.com/abicheck/model"
)

// A stepper runs the real rules on one production in one state, with probes as
// children, and checks what the induction needs of them.
type stepper struct {
	layouts *enum.Layouts
	laws    lawSet
	value   model.Value
	// Each scale has its own run, so that the two can be compared.
	words, bytes, moved stepRun
	plain               model.Encoder
	// why says what the last failed check found.
	why string
}

// A stepRun is one encoding of a step, and the decoding of it.
type stepRun struct {
	encoder model.Encoder
	decoder model.Decoder
	wire    []byte
	// pieces are the node's writes and the probes' heads and tails, in order of address.
	pieces []piece
	// probes has the visit of each item.
	probes []*model.Visit
}

type piece struct {
	start, end int
	owner      owner
}

type owner uint8

const (
	ownWord owner = iota
	ownTag
	probeWord
)

func newStepper(layouts *enum.Layouts, laws lawSet) *stepper {
	run := func(scale model.Scale) stepRun {
		return stepRun{
			encoder: model.Encoder{Scale: scale, Trace: &model.Trace{}},
			decoder: model.Decoder{Scale: scale, Policy: model.Lenient, Trace: &model.Trace{}},
		}
	}
	return &stepper{layouts: layouts, laws: laws & coreLaws &^ shift, plain: model.Encoder{Scale: model.WordOffsets},
		words: run(model.WordOffsets), bytes: run(model.ByteOffsets), moved: run(model.WordOffsets)}
}

// run returns the laws that the step counts for, and those that fail with it.
// Afterwards placed returns where the probes went.
func (s *stepper) run(state enum.State, p *enum.Production) (met, failed lawSet) {
	class, n := s.layouts.Classes[state.Class()], p.Node
	at, cursor, static := state.At(), state.Cursor(), !class.Layout.Dynamic
	s.layouts.Fill(&s.value, p)
	// A static step is part of every law's induction, and a dynamic one of all but the static laws'.
	affects := s.laws &^ staticLaws.when(!static)
	fitsBytes := n.Codec().Holds((cursor + class.Tail) * model.WordBytes)
	met = affects &^ t1Dynamic.when(static) &^ t1Bytes.when(!fitsBytes)

	if !s.encode(&s.words, n, at, cursor, class) {
		return met, affects
	}
	if static && !s.isStatic(class) {
		failed |= staticLaws
	}
	if affects&decoderLaws&^t1Bytes != 0 && !s.decode(&s.words, n, at) {
		failed |= decoderLaws &^ t1Bytes
	}
	if affects&(t1Bytes|annotated) != 0 {
		failed |= s.checkBytes(affects, n, state, class, fitsBytes)
	}
	if affects&cursorIrrelevant != 0 && (!s.encode(&s.moved, n, at, cursor+1, class) || !s.sameWords(&s.moved, n, 1)) {
		failed |= cursorIrrelevant
	}
	if affects&offsetsInWire != 0 {
		wrote, inTail := s.checkOffsets(cursor, class.Tail)
		met, failed = met&^offsetsInWire.when(!wrote), failed|offsetsInWire.when(!inTail)
	}
	return met, failed & affects
}

func (s *stepper) placed() []model.Visit {
	visits := s.words.encoder.Trace.Visits
	return visits[min(1, len(visits)):]
}

func (s *stepper) fail(why string) bool {
	s.why = why
	return false
}

func (s *stepper) checkBytes(affects lawSet, n *model.Node, state enum.State, class *enum.Class, fits bool) (failed lawSet) {
	// The next level's states come from the word run, so the byte run must place its probes alike.
	if !s.encode(&s.bytes, n, state.At(), state.Cursor(), class) || !s.sameProbes(&s.bytes, 0) {
		return t1Bytes | annotated
	}
	if affects&t1Bytes != 0 && fits && !s.decode(&s.bytes, n, state.At()) {
		failed = t1Bytes
	}
	if affects&annotated != 0 {
		plain, err := encodeAt(&s.plain, n, &s.value, state.At(), state.Cursor())
		same := err == nil && bytes.Equal(plain, s.words.wire) || s.fail("the plain and the role-labelled encoder differ")
		failed |= annotated.when(!same || !s.sameWords(&s.bytes, n, 0))
	}
	return failed
}

// encode checks that each item is encoded once, that the node and its probes
// write each word of its head and tail once and nothing else, and that it
// returns the right cursor.
func (s *stepper) encode(r *stepRun, n *model.Node, at, cursor int, class *enum.Class) bool {
	var err error
	if r.wire, err = encodeAt(&r.encoder, n, &s.value, at, cursor); err != nil {
		return s.fail(err.Error())
	}
	if cursor < at+class.Layout.Head {
		return s.fail("the node's parent put its tail cursor before the end of its head")
	}
	if len(r.wire) != (cursor+class.Tail)*model.WordBytes {
		return s.fail("the rule returns the wrong cursor")
	}
	trace, items := r.encoder.Trace, len(s.value.Items)
	r.pieces, r.probes = r.pieces[:0], slices.Grow(r.probes[:0], items)[:items]
	clear(r.probes)
	for i := 1; i < len(trace.Visits); i++ {
		probe := &trace.Visits[i]
		if r.probes[probe.Item] != nil {
			return s.fail("an item is encoded twice")
		}
		r.probes[probe.Item] = probe
		if r == &s.words && !s.layouts.Follows(probe) {
			return s.fail("an item is placed outside every wire in scope")
		}
		r.add(probe.Base+probe.At*model.WordBytes, probe.Node.Frame().Head*model.WordBytes, probeWord)
		r.add(probe.Base+probe.Cursor*model.WordBytes, (probe.End-probe.Cursor)*model.WordBytes, probeWord)
	}
	if len(trace.Visits) != 1+items {
		return s.fail("an item is not encoded")
	}
	for i := range trace.Spans {
		r.add(trace.Spans[i].Start, trace.Spans[i].Len, ownerOf(&trace.Spans[i]))
	}
	next, headEnd := at*model.WordBytes, (at+class.Layout.Head)*model.WordBytes
	inHead := true
	for i := 0; ; i++ {
		if inHead && next == headEnd {
			inHead, next = false, cursor*model.WordBytes
		}
		if i == len(r.pieces) || r.pieces[i].start != next {
			return i == len(r.pieces) && !inHead && next == len(r.wire) ||
				s.fail("a word of the head or tail is not written exactly once, or one outside them is written")
		}
		next = r.pieces[i].end
	}
}

func ownerOf(s *model.Span) owner {
	if s.Hashed {
		return ownTag
	}
	return ownWord
}

func (r *stepRun) add(start, size int, o owner) {
	if size == 0 {
		return
	}
	i := len(r.pieces)
	r.pieces = append(r.pieces, piece{})
	for ; i > 0 && r.pieces[i-1].start > start; i-- {
		r.pieces[i] = r.pieces[i-1]
	}
	p := &r.pieces[i]
	p.start, p.end, p.owner = start, start+size, o
}

// decode checks that the value has the same choice, that each item is decoded
// once from where it was encoded, and that the node reads only words that it wrote.
func (s *stepper) decode(r *stepRun, n *model.Node, at int) bool {
	r.decoder.Work = quickWork + len(s.value.Items) + len(r.wire)/model.WordBytes
	got, err := decodeAt(&r.decoder, n, r.wire, 0, at)
	if err != nil {
		return s.fail(err.Error())
	}
	want, trace := &s.value, r.decoder.Trace
	if got.Choice != want.Choice || len(got.Items) != len(want.Items) || !got.Word.Eq(&want.Word) || !bytes.Equal(got.Bytes, want.Bytes) {
		return s.fail("the node decodes to another branch, length or value")
	}
	for i := 1; i < len(trace.Visits); i++ {
		probe := &trace.Visits[i]
		encoded, slot := r.probes[probe.Item], &got.Items[probe.Item]
		if probe.Base != encoded.Base || probe.At != encoded.At {
			return s.fail("an item is not decoded from where it was encoded")
		}
		// The token shows that the probe filled its own slot of the final value, once.
		if probe.Value != slot || slot.Choice != 0 {
			return s.fail("an item is decoded twice, or into a slot that is thrown away")
		}
		slot.Choice = 1
	}
	if len(trace.Visits) != 1+len(want.Items) {
		return s.fail("an item is not decoded")
	}
	for i := range trace.Spans {
		if read := &trace.Spans[i]; !r.owns(read.Start, read.Start+read.Len, ownerOf(read)) {
			return s.fail("the node reads a word that it did not write, or takes a tag for a number or a number for a tag")
		}
	}
	return true
}

func (r *stepRun) owns(start, end int, o owner) bool {
	for i := range r.pieces {
		if p := &r.pieces[i]; p.owner == o && p.start <= start && start < p.end {
			start = p.end
		}
	}
	return start >= end
}

func (s *stepper) isStatic(class *enum.Class) bool {
	dynamic := func(probe *model.Visit) bool { return probe.Node.Frame().Dynamic }
	return class.Tail == 0 && !slices.ContainsFunc(s.words.probes, dynamic) || s.fail("a static node has a tail, or a dynamic item")
}

// sameProbes reports whether another run placed the probes as the word run did, but for a move of the cursor.
func (s *stepper) sameProbes(other *stepRun, moved int) bool {
	for i, a := range s.words.probes {
		if b := other.probes[i]; a.Base != b.Base || a.At != b.At || a.Cursor+moved != b.Cursor {
			return s.fail("two runs of the step place an item differently")
		}
	}
	return true
}

// sameWords reports whether another run wrote what the word run did, with offsets at its own scale.
func (s *stepper) sameWords(other *stepRun, n *model.Node, moved int) bool {
	spans, others := s.words.encoder.Trace.Spans, other.encoder.Trace.Spans
	same := len(spans) == len(others)
	for i := 0; same && i < len(spans); i++ {
		a, b := &spans[i], &others[i]
		switch {
		case a.Start != b.Start || a.Len != b.Len || a.Role != b.Role:
			same = false
		case a.Role == model.RoleOffset && other.encoder.Scale == model.ByteOffsets:
			same = toBytes(n.Codec(), model.WordAt(s.words.wire, a.Start)) == model.WordAt(other.wire, a.Start)
		default:
			same = bytes.Equal(s.words.wire[a.Start:a.Start+a.Len], other.wire[a.Start:a.Start+a.Len])
		}
	}
	return (same || s.fail("two runs of the step write different words")) && s.sameProbes(other, moved)
}

func (s *stepper) checkOffsets(cursor, tail int) (wrote, inTail bool) {
	start, end := cursor*model.WordBytes, (cursor+tail)*model.WordBytes
	spans := s.words.encoder.Trace.Spans
	for i := range spans {
		if spans[i].Role != model.RoleOffset {
			continue
		}
		wrote = true
		if to := target(&spans[i], s.words.wire); to != start && (to < start || to >= end) {
			return true, s.fail("an offset points outside the node's own tail")
		}
	}
	return wrote, true
}
