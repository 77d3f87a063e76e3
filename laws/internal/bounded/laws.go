package bounded

import (
	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/model"
)

// A Law is a claim with its check of a whole case. It is counted only where that check or a step ran.
type Law struct {
	claim.Law
	// Case checks one whole case.
	Case func(*Subject) Outcome
	// IsT1 marks T1 and its forms, which share one run.
	IsT1 bool
	// Offsets is the wire on which a counterexample is shown.
	Offsets model.Scale
}

// An Outcome is what a law makes of a case.
type Outcome uint8

// The outcomes.
const (
	NotMet Outcome = iota // the case does not meet the hypotheses
	Passed
	Failed
)

func onWords(law *claim.Law, check func(*Subject) Outcome) *Law {
	return &Law{Law: *law, Case: check, Offsets: model.WordOffsets}
}

func formOfT1(law *claim.Law) *Law {
	l := onWords(law, (*Subject).roundTrips)
	l.IsT1 = true
	return l
}

var (
	// T1 is the round-trip law.
	T1 = formOfT1(claim.RoundTrip)
	// T1Bytes is T1 on the wire that the EVM uses.
	T1Bytes = &Law{Law: *claim.ByteRoundTrip, Case: (*Subject).roundTripsInBytes}
	// Shift needs no step, since a rule cannot see the base. It is checked against the reader.
	Shift = onWords(claim.Shift, (*Subject).ignoresPrefix).Needing(claim.Needs{})
)

// Laws has them all, in the order of a report.
var Laws = []*Law{
	T1,
	formOfT1(claim.StaticRoundTrip),
	formOfT1(claim.StaticDecodeAll),
	formOfT1(claim.DynamicRoundTrip),
	onWords(claim.Placement, eachPart(decodesInPlace)),
	onWords(claim.StaticPlacement, eachPart(decodesFromHead)),
	Shift,
	onWords(claim.HeadLength, eachPart(writesHeadOnce)),
	onWords(claim.NoStaticTail, eachPart(hasNoTail)),
	onWords(claim.IgnoresCursor, eachPart(ignoresCursor)),
	{Law: *claim.OnlyOffsetsScale, Case: (*Subject).scalesOnlyOffsets},
	T1Bytes,
	onWords(claim.OffsetsInWire, (*Subject).offsetsInWire),
}

// Needing returns the law with other needs.
func (l Law) Needing(needs claim.Needs) *Law {
	l.Needs = needs
	return &l
}

// Decodes reports whether the law's induction relies on the reader.
func (l *Law) Decodes() bool { return l.Needs.Static&claim.Reads != 0 }

// NeedsOf returns what the laws need of steps, between them.
func NeedsOf(laws []*Law) (needs claim.Needs) {
	for _, law := range laws {
		needs = needs.With(law.Needs)
	}
	return needs
}
