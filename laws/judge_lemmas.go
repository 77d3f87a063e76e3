package laws

import (
	"bytes"
	"fmt"
	"slices"

	"example.com/abicheck/model"
)

// checkLabelled checks the laws that need the byte wire or the roles of words.
func (j *judge) checkLabelled(met lawSet, n *model.Node, v *model.Value, wire []byte) (unmet, failed lawSet) {
	labelled, err := encode(&j.labelled, n, v)
	if err != nil {
		return 0, j.refused(met&^(t1Forms|shift), err)
	}
	trace := j.labelled.Trace
	if met&(t1Bytes|annotated) != 0 {
		byteWire, err := encode(&j.bytes, n, v)
		if err != nil {
			failed |= j.refused(met&(t1Bytes|annotated), err)
		}
		if err == nil && met&t1Bytes != 0 {
			got, err := decodeExpecting(&j.fromBytes, n, v, byteWire, 0, 0)
			failed |= j.compare(t1Bytes, n, v, got, err, "the byte wire")
		}
		if err == nil && met&annotated != 0 {
			failed |= j.checkScaling(n.Codec(), wire, labelled, byteWire)
		}
	}
	if met&offsetsInWire != 0 {
		unmet = offsetsInWire
		for i := range trace.Spans {
			if s := &trace.Spans[i]; s.Role == model.RoleOffset {
				unmet, failed = 0, failed|j.checkOffset(s, &trace.Visits[s.Visit], labelled)
			}
		}
	}
	for i := 0; met&partLaws != 0 && i < len(trace.Visits); i++ {
		failed |= j.checkPart(met&partLaws, &trace.Visits[i])
	}
	return unmet, failed
}

func (j *judge) checkScaling(codec *model.Codec, plain, labelled, byteWire []byte) lawSet {
	j.scratch = append(j.scratch[:0], labelled...)
	for i := range j.labelled.Trace.Spans {
		switch s := &j.labelled.Trace.Spans[i]; {
		case s.Start+s.Len > len(labelled):
		case s.Role == model.RoleOffset:
			scaled := toBytes(codec, model.WordAt(labelled, s.Start))
			scaled.PutUint256(j.scratch[s.Start:])
		default:
			copy(j.scratch[s.Start:], labelled[s.Start:s.Start+s.Len]) // it may overwrite an offset
		}
	}
	if bytes.Equal(plain, labelled) && bytes.Equal(j.scratch, byteWire) {
		return 0
	}
	if j.detail != nil {
		j.detail.why = "The plain and the role-labelled encoder write different words."
		for at := 0; bytes.Equal(plain, labelled) && at < max(len(j.scratch), len(byteWire)); at += model.WordBytes {
			if want, got := model.WordAt(j.scratch, at), model.WordAt(byteWire, at); want != got {
				j.detail.why = fmt.Sprintf("Scaling the offsets makes word %d %s, but the byte wire has %s.", at/model.WordBytes, want.Hex(), got.Hex())
				break
			}
		}
	}
	return annotated
}

// toBytes turns a stored word offset into a stored byte offset.
func toBytes(codec *model.Codec, offset model.Word) model.Word {
	mask := codec.MaxWord()
	return *offset.And(offset.Lsh(&offset, 5), &mask)
}

// target returns the address that the word offset in a span points to.
func target(s *model.Span, wire []byte) int {
	if x := model.WordAt(wire, s.Start); x.LtUint64(model.MaxWireBytes) {
		return s.Base + int(x[0])*model.WordBytes
	}
	return 2 * model.MaxWireBytes
}

func (j *judge) checkOffset(s *model.Span, owner *model.Visit, wire []byte) lawSet {
	if to := target(s, wire); 0 <= to && to < len(wire) || to == len(wire) && owner.End == owner.Cursor {
		return 0
	}
	if j.detail != nil {
		j.detail.why = fmt.Sprintf("The offset in word %d points to word %d, and the wire has %d words.",
			s.Start/model.WordBytes, target(s, wire)/model.WordBytes, len(wire)/model.WordBytes)
	}
	return offsetsInWire
}

// checkPart takes one part of the case, at the placement that its parent gave
// it, and encodes it there alone.
func (j *judge) checkPart(laws lawSet, part *model.Visit) (failed lawSet) {
	n, frame := part.Node, part.Node.Frame()
	if frame.Dynamic {
		laws &^= staticLaws
	}
	// Where head and tail overlap there is no placement to speak of: the parent's own check fails.
	if laws == 0 || part.At < 0 || part.Cursor < part.At+frame.Head {
		return 0
	}
	region, err := encodeAt(&j.placed, n, part.Value, part.At, part.Cursor)
	if err != nil {
		return j.refused(laws, err)
	}
	headStart, headEnd, tailStart := part.At*model.WordBytes, (part.At+frame.Head)*model.WordBytes, part.Cursor*model.WordBytes
	if len(region) < tailStart {
		return j.blame(laws, part, "it returns a cursor before the start of its tail")
	}
	if laws&headLength != 0 && !j.headWrittenOnce(headStart, headEnd, tailStart) {
		failed |= j.blame(headLength, part, "it does not write each word of its head once, and nothing else before its tail")
	}
	if laws&tailNil != 0 && len(region) != tailStart {
		failed |= j.blame(tailNil, part, "it is static, but has a tail")
	}
	if laws&cursorIrrelevant != 0 {
		other, err := encodeAt(&j.moved, n, part.Value, part.At, part.Cursor+1)
		if err != nil || len(other) < headEnd || !bytes.Equal(other[headStart:headEnd], region[headStart:headEnd]) {
			failed |= j.blame(cursorIrrelevant, part, "it is static, but writes another head when the cursor moves on by one")
		}
	}
	// With no tail the two placement lemmas ask the same, so one run answers both.
	if len(region) == tailStart {
		return failed | j.decodeAmongJunk(laws&(place|placeStatic), part, region[headStart:headEnd], nil)
	}
	return failed | j.decodeAmongJunk(laws&placeStatic, part, region[headStart:headEnd], nil) |
		j.decodeAmongJunk(laws&place, part, region[headStart:headEnd], region[tailStart:])
}

func (j *judge) headWrittenOnce(headStart, headEnd, tailStart int) bool {
	words := (headEnd - headStart) / model.WordBytes
	j.written = slices.Grow(j.written[:0], words)[:words]
	clear(j.written)
	for i := range j.placed.Trace.Spans {
		s := &j.placed.Trace.Spans[i]
		for at := s.Start; at < min(s.Start+s.Len, tailStart); at += model.WordBytes {
			if at < headStart || at >= headEnd || j.written[(at-headStart)/model.WordBytes] > 0 {
				return false
			}
			j.written[(at-headStart)/model.WordBytes]++
			words--
		}
	}
	return words == 0
}

func (j *judge) decodeAmongJunk(laws lawSet, part *model.Visit, head, tail []byte) lawSet {
	if laws == 0 {
		return 0
	}
	j.scratch = append(appendJunk(j.scratch[:0], part.At*model.WordBytes), head...)
	j.scratch = append(appendJunk(j.scratch, part.Cursor*model.WordBytes-len(j.scratch)), tail...)
	j.scratch = appendJunk(j.scratch, model.WordBytes)
	got, err := decodeExpecting(&j.fromElsewhere, part.Node, part.Value, j.scratch, 0, part.At)
	if err == nil && got.Equal(part.Value) {
		return 0
	}
	if j.detail == nil {
		return laws
	}
	return j.blame(laws, part, "it decodes from there as "+outcome(part.Node.Type(), got, err))
}

func appendJunk(b []byte, n int) []byte {
	for ; n > len(junkWords); n -= len(junkWords) {
		b = append(b, junkWords...)
	}
	return append(b, junkWords[:n]...)
}

func (j *judge) blame(laws lawSet, part *model.Visit, problem string) lawSet {
	if t := part.Node.Type(); j.detail != nil {
		j.detail.why = fmt.Sprintf("The part %s = %s has its head at word %d of its region and its tail at word %d, and %s.",
			part.Node.Codec().Dialect().Format(t), model.FormatValue(t, part.Value), part.At, part.Cursor, problem)
	}
	return laws
}
