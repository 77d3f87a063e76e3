package bounded

import (
	"bytes"
	"fmt"

	"example.com/abicheck/internal/core/guarded"
	"example.com/abicheck/model"
)

// A partCheck is asked of each part of a case, encoded alone at the placement that its parent gave it.
type partCheck uint8

const (
	writesHeadOnce partCheck = iota
	decodesInPlace
	// These are asked only of static parts.
	hasNoTail
	ignoresCursor
	decodesFromHead

	partChecks
)

// partOutcomes has a bit for each check that ran on some part, and for each that failed on one.
type partOutcomes struct{ ran, failed uint8 }

const (
	ofAnyPart    = 1<<writesHeadOnce | 1<<decodesInPlace
	ofStaticPart = 1<<partChecks - 1
)

func eachPart(check partCheck) func(*Subject) Outcome {
	return func(s *Subject) Outcome {
		if !s.partsDone {
			s.checkParts()
		}
		switch {
		case s.parts.failed&(1<<check) != 0:
			return s.fail(func() reason { return s.partReasons[check] })
		case s.parts.ran&(1<<check) != 0:
			return Passed
		}
		return NotMet
	}
}

func (s *Subject) checkParts() {
	s.partsDone = true
	if !s.encode(&s.labelled, &s.labelledWire) {
		s.blameEncoder(ofStaticPart, s.labelledWire.err)
		return
	}
	// The whole case is the first part, and it has been encoded at its placement already.
	visits := s.labelled.Trace.Visits
	if s.hidesHead() {
		s.placeAndCheck(&visits[0])
	} else {
		s.checkPart(&visits[0], s.labelledWire.wire, s.labelled.Trace)
	}
	for start := 1; start < len(visits); {
		end := start + 1
		for end < len(visits) && visits[end].Parent != 0 {
			end++
		}
		s.checkItem(visits[start:end])
		start = end
	}
}

// A placedNode with a value fixes every run that checkItem makes, if rules keep no state.
type placedNode struct {
	node       *model.Node
	at, cursor int
}

type passedValues struct {
	values []model.Value
	// ran has the checks that ran on each value.
	ran []uint8
	// last is the latest that was found. A cursor comes back to values in order.
	last int
}

func (p *passedValues) find(v *model.Value) (ran uint8, found bool) {
	for range p.values {
		p.last++
		if p.last >= len(p.values) {
			p.last = 0
		}
		if p.values[p.last].Equal(v) {
			return p.ran[p.last], true
		}
	}
	return 0, false
}

// checkItem checks one item of the case, which is visits[0], and the parts inside it.
func (s *Subject) checkItem(visits []model.Visit) {
	item := &visits[0]
	key := placedNode{item.Node, item.At, item.Cursor}
	passed := s.passed[key]
	if passed != nil {
		if ran, found := passed.find(item.Value); found {
			s.parts.ran |= ran
			return
		}
	}
	outer := s.parts
	s.parts = partOutcomes{}
	for i := range visits {
		s.placeAndCheck(&visits[i])
	}
	if s.passed != nil && s.parts.failed == 0 {
		if passed == nil {
			passed = &passedValues{}
			s.passed[key] = passed
		}
		passed.values, passed.ran = append(passed.values, *item.Value), append(passed.ran, s.parts.ran)
	}
	s.parts.ran |= outer.ran
	s.parts.failed |= outer.failed
}

func checksOf(part *model.Visit) uint8 {
	if part.Node.Frame().Dynamic {
		return ofAnyPart
	}
	return ofStaticPart
}

func (s *Subject) placeAndCheck(part *model.Visit) {
	// Where head and tail overlap there is no placement to speak of: the parent's own check fails.
	if part.At < 0 || part.Cursor < part.At+part.Node.Frame().Head {
		return
	}
	region, err := guarded.Place(&s.placed, part.Node, part.Value, part.At, part.Cursor)
	if err != nil {
		s.blameEncoder(checksOf(part), err)
		return
	}
	s.checkPart(part, region, s.placed.Trace)
}

func (s *Subject) checkPart(part *model.Visit, region []byte, trace *model.Trace) {
	checks, frame := checksOf(part), part.Node.Frame()
	s.parts.ran |= checks
	headStart, headEnd, tailStart := part.At*wordBytes, (part.At+frame.Head)*wordBytes, part.Cursor*wordBytes
	if len(region) < tailStart {
		s.blame(checks, part, "it returns a cursor before the start of its tail")
		return
	}
	head, tail := region[headStart:headEnd], region[tailStart:]
	if !s.headWrittenOnce(trace, headStart, headEnd, tailStart) {
		s.blame(1<<writesHeadOnce, part,
			"it does not write each word of its head once, and nothing else before its tail")
	}
	if !frame.Dynamic {
		moved, err := guarded.Place(&s.moved, part.Node, part.Value, part.At, part.Cursor+1)
		isSame := err == nil && len(moved) >= headEnd && bytes.Equal(moved[headStart:headEnd], head)
		if !isSame && !guarded.IsUnfit(err) {
			s.blame(1<<ignoresCursor, part, "it is static, but writes another head when the cursor moves on by one")
		}
	}
	placements := checks & (1<<decodesInPlace | 1<<decodesFromHead)
	// With no tail the two placement lemmas ask the same, so one run answers both.
	if !frame.Dynamic && len(tail) > 0 {
		s.blame(1<<hasNoTail, part, "it is static, but has a tail")
		s.decodeAmongJunk(1<<decodesFromHead, part, head, nil)
		placements = 1 << decodesInPlace
	}
	isWholeCase := trace == s.labelled.Trace
	if !isWholeCase || !s.decodesAmongJunk() {
		s.decodeAmongJunk(placements, part, head, tail)
	}
}

func (s *Subject) headWrittenOnce(trace *model.Trace, headStart, headEnd, tailStart int) bool {
	words := (headEnd - headStart) / wordBytes
	s.written = append(s.written[:0], make([]bool, words)...)
	for i := range trace.Spans {
		write := &trace.Spans[i]
		for at := write.Start; at < min(write.Start+write.Len, tailStart); at += wordBytes {
			if at < headStart || at >= headEnd || s.written[(at-headStart)/wordBytes] {
				return false
			}
			s.written[(at-headStart)/wordBytes] = true
			words--
		}
	}
	return words == 0
}

func (s *Subject) decodeAmongJunk(checks uint8, part *model.Visit, head, tail []byte) {
	s.scratch = guarded.AppendJunk(s.scratch[:0], part.At*wordBytes)
	s.scratch = append(s.scratch, head...)
	s.scratch = guarded.AppendJunk(s.scratch, part.Cursor*wordBytes-len(s.scratch))
	s.scratch = append(s.scratch, tail...)
	s.scratch = guarded.AppendJunk(s.scratch, wordBytes)
	got, err := guarded.ExpectAt(&s.other, part.Node, part.Value, s.scratch, 0, part.At, part.Cursor)
	if err == nil && got.Equal(part.Value) {
		return
	}
	problem := ""
	if s.explaining {
		problem = "it decodes from there as " + guarded.Outcome(part.Node.Type(), got, err)
	}
	s.blame(checks, part, problem)
}

func (s *Subject) blame(checks uint8, part *model.Visit, problem string) {
	s.fail(func() reason {
		typeText, valueText := part.Node.Codec().Dialect().FormatShort(part.Node.Type(), part.Value)
		return reason{why: fmt.Sprintf(
			"The part %s = %s has its head at word %d of its region and its tail at word %d, and %s.",
			typeText, valueText, part.At, part.Cursor, problem)}
	})
	s.failParts(checks)
}

func (s *Subject) blameEncoder(checks uint8, err error) {
	s.noWire(err)
	s.failParts(checks)
}

func (s *Subject) failParts(checks uint8) {
	s.parts.failed |= checks
	for check := range partChecks {
		if checks&(1<<check) != 0 {
			s.partReasons[check] = s.reason
		}
	}
}
