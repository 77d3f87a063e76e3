package bounded

import (
	"bytes"
	"fmt"
	"slices"

	"example.com/abicheck/internal/core/guarded"
	"example.com/abicheck/laws/internal/induction"
	"example.com/abicheck/model"
)

const wordBytes = model.WordBytes

// A Subject is the case that is being checked. Laws share its runs: each is made when it is first asked for.
type Subject struct {
	*Options
	node  *model.Node
	value *model.Value
	found

	words, bytes, labelled, placed, moved model.Encoder
	decoder, other                        model.Decoder
	scratch                               []byte
	written                               []bool
	passed                                map[placedNode]*passedValues

	// The reasons are worked out only while a failure is rerun to be shown.
	explaining  bool
	reason      reason
	partReasons [partChecks]reason
}

// found is what the runs of one case gave so far.
type found struct {
	wire, byteWire, labelledWire run
	roundTrip, amongJunk         Outcome
	parts                        partOutcomes
	partsDone                    bool
}

type run struct {
	done bool
	wire []byte
	err  error
}

type reason struct{ why, decoded string }

func (s *Subject) init(options *Options) {
	s.Options = options
	words := model.Encoder{Scale: model.WordOffsets}
	s.words, s.labelled, s.placed, s.moved = words, words, words, words
	s.labelled.Trace, s.placed.Trace = &model.Trace{}, &model.Trace{}
	s.other = guarded.Lenient(model.WordOffsets)
	s.other.Probing, s.decoder.Probing = &model.Probing{}, &model.Probing{}
}

// A fit says which side conditions a case meets.
type fit uint8

const (
	fitsAll  fit = iota
	longWire     // all but wire-length
	unfit
)

func (s *Subject) load(n *model.Node, v *model.Value) fit {
	s.node, s.value, s.found = n, v, found{}
	if !s.encode(&s.words, &s.wire) {
		if guarded.IsUnfit(s.wire.err) {
			return unfit
		}
		return fitsAll
	}
	broken := n.Broken(v, len(s.wire.wire), model.WordOffsets) &^ s.Drop
	tooLong := s.MaxWords >= 0 && len(s.wire.wire) > s.MaxWords*wordBytes
	switch {
	case broken&^model.WireLength != 0 || tooLong:
		return unfit
	case broken != 0:
		return longWire
	}
	return fitsAll
}

func (s *Subject) run(law *Law) Outcome {
	if s.wire.err != nil {
		return s.noWire(s.wire.err)
	}
	return law.Case(s)
}

func (s *Subject) encode(e *model.Encoder, r *run) (ok bool) {
	if !r.done {
		r.wire, r.err = guarded.Encode(e, s.node, s.value)
		r.done = true
	}
	return r.err == nil
}

func (s *Subject) fail(explain func() reason) Outcome {
	if s.explaining {
		s.reason = explain()
	}
	return Failed
}

func (s *Subject) noWire(err error) Outcome {
	return s.fail(func() reason { return reason{why: "The encoder gave no wire: " + err.Error() + "."} })
}

func (s *Subject) roundTrips() Outcome {
	if s.roundTrip == NotMet {
		s.roundTrip = s.decodesBack(s.wire.wire, model.WordOffsets)
	}
	return s.roundTrip
}

func (s *Subject) roundTripsInBytes() Outcome {
	if !s.node.Codec().Holds(len(s.wire.wire)) {
		return NotMet
	}
	if !s.encode(&s.bytes, &s.byteWire) {
		return s.noWire(s.byteWire.err)
	}
	return s.decodesBack(s.byteWire.wire, model.ByteOffsets)
}

func (s *Subject) decodesBack(wire []byte, scale model.Scale) Outcome {
	s.decoder.Scale = scale
	var ok bool
	switch {
	case s.Drop != 0:
		ok = s.decodesUnder(model.Lenient, wire)
	case s.NamedPolicies:
		ok = s.decodesUnderNamedPolicies(wire) && s.decodesWhateverIsAsked(wire)
	default:
		ok = s.decodesUnder(model.Strict, wire) && s.decodesWhateverIsAsked(wire)
	}
	if !ok {
		return Failed
	}
	return Passed
}

// namedPolicies starts with the lenient one, whose wrong value says more than another's refusal.
var namedPolicies = model.NamedPolicies()

func (s *Subject) decodesUnderNamedPolicies(wire []byte) bool {
	for i, p := range namedPolicies {
		isRepeat := i > 0 && s.decoder.RunsAlike(p)
		if !isRepeat && !s.decodesUnder(p, wire) {
			return false
		}
	}
	return true
}

// decodesWhateverIsAsked follows a run that passed under the strict policy.
func (s *Subject) decodesWhateverIsAsked(wire []byte) bool {
	if s.decoder.Asked() == 0 {
		return true
	}
	return guarded.EachPolicy(func(p model.Policy) (model.Policy, bool) {
		ok := s.decodesUnder(p, wire)
		return s.decoder.Asked(), ok
	})
}

func (s *Subject) decodesUnder(p model.Policy, wire []byte) bool {
	s.decoder.Policy = p
	got, err := guarded.Expect(&s.decoder, s.node, s.value, wire)
	if err == nil && got.Equal(s.value) {
		return true
	}
	s.fail(func() reason {
		source, t := "the wire", s.node.Type()
		if s.decoder.Scale == model.ByteOffsets {
			source = "the byte wire"
		}
		if p != model.Lenient {
			source += ", under the " + p.String() + " policy,"
		}
		decoded, want := guarded.Outcome(t, got, err), guarded.Short(t, s.value)
		return reason{fmt.Sprintf("From %s the decoder gives %s, not %s.", source, decoded, want), decoded}
	})
	return false
}

// decodesAmongJunk decodes the wire from base 1, with a word of junk on each side. It answers
// decAt_place for the whole case, and with T1 decAt_shift. If it fails, each makes its own run.
func (s *Subject) decodesAmongJunk() bool {
	if s.amongJunk == NotMet {
		s.scratch = guarded.AppendJunk(s.scratch[:0], wordBytes)
		s.scratch = append(s.scratch, s.wire.wire...)
		s.scratch = guarded.AppendJunk(s.scratch, wordBytes)
		got, err := guarded.ExpectAt(&s.other, s.node, s.value, s.scratch, 1, 0, s.node.Frame().Head)
		s.amongJunk = Failed
		if err == nil && got.Equal(s.value) {
			s.amongJunk = Passed
		}
	}
	return s.amongJunk == Passed
}

// hidesHead reports whether the wire lacks the case's head, so that only a whole wire can be decoded.
func (s *Subject) hidesHead() bool { return s.node.IsArguments() && s.node.Frame().Dynamic }

func (s *Subject) ignoresPrefix() Outcome {
	if s.hidesHead() {
		return NotMet
	}
	if s.Prefixes <= 1 && s.roundTrip == Passed && s.decodesAmongJunk() {
		return Passed
	}
	s.decoder.Scale, s.decoder.Policy = model.WordOffsets, model.Lenient
	head := s.node.Frame().Head
	plain, plainErr := guarded.ExpectAt(&s.decoder, s.node, s.value, s.wire.wire, 0, 0, head)
	for prefix := 1; prefix <= max(s.Prefixes, 1); prefix++ {
		s.scratch = guarded.AppendJunk(s.scratch[:(prefix-1)*wordBytes], wordBytes)
		s.scratch = append(s.scratch, s.wire.wire...)
		got, err := guarded.ExpectAt(&s.other, s.node, s.value, s.scratch, prefix, 0, head)
		bothFail := err != nil && plainErr != nil
		if bothFail || err == nil && plainErr == nil && got.Equal(plain) {
			continue
		}
		return s.fail(func() reason {
			decoded := guarded.Outcome(s.node.Type(), got, err)
			return reason{fmt.Sprintf("After a prefix of %d words the decoder gives %s, and with none %s.",
				prefix, decoded, guarded.Outcome(s.node.Type(), plain, plainErr)), decoded}
		})
	}
	return Passed
}

func (s *Subject) scalesOnlyOffsets() Outcome {
	if !s.encode(&s.labelled, &s.labelledWire) {
		return s.noWire(s.labelledWire.err)
	}
	if !s.encode(&s.bytes, &s.byteWire) {
		return s.noWire(s.byteWire.err)
	}
	if !bytes.Equal(s.wire.wire, s.labelledWire.wire) {
		return s.fail(func() reason {
			return reason{why: "The plain and the role-labelled encoder write different words."}
		})
	}
	s.scratch = induction.AppendScaled(s.scratch[:0], s.wire.wire, s.labelled.Trace, s.node.Codec())
	if !bytes.Equal(s.scratch, s.byteWire.wire) {
		return s.fail(func() reason { return firstDifference(s.scratch, s.byteWire.wire) })
	}
	return Passed
}

func firstDifference(scaled, byteWire []byte) reason {
	for at := 0; at < max(len(scaled), len(byteWire)); at += wordBytes {
		if want, got := model.WordAt(scaled, at), model.WordAt(byteWire, at); want != got {
			return reason{why: fmt.Sprintf("Scaling the offsets makes word %d %s, but the byte wire has %s.",
				at/wordBytes, want.Hex(), got.Hex())}
		}
	}
	return reason{why: "The byte wire and the word wire differ in length."}
}

func (s *Subject) offsetsInWire() Outcome {
	if !s.encode(&s.labelled, &s.labelledWire) {
		return s.noWire(s.labelledWire.err)
	}
	outcome, trace, wire := NotMet, s.labelled.Trace, s.labelledWire.wire
	for i := range trace.Spans {
		write := &trace.Spans[i]
		if write.Role != model.RoleOffset || write.Null {
			continue
		}
		to := induction.Target(write, wire)
		endsEmpty := to == len(wire) && !s.readsPastEnd(wire)
		if to < 0 || to >= len(wire) && !endsEmpty {
			return s.fail(func() reason {
				return reason{why: fmt.Sprintf("The offset in word %d points to word %d, and the wire has %d words.",
					write.Start/wordBytes, to/wordBytes, len(wire)/wordBytes)}
			})
		}
		outcome = Passed
	}
	return outcome
}

// readsPastEnd tells a block at the wire's end from an empty one: only its decoder knows how long it is.
func (s *Subject) readsPastEnd(wire []byte) bool {
	d := guarded.Lenient(model.WordOffsets)
	d.Trace = &model.Trace{}
	_, _ = guarded.Expect(&d, s.node, s.value, wire) // T1 judges the value
	return slices.ContainsFunc(d.Trace.Spans, func(read model.Span) bool { return read.Start+read.Len > len(wire) })
}
