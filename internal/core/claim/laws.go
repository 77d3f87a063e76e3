package claim

import "slices"

const (
	fits       = "Fits: each enum in the value has distinct tags, and each array has fewer than 2^W elements"
	wireLength = "wire-length: the wire has fewer than 2^W words"
	isStatic   = "the type is static"

	decodes    = Untraced | Reads | Value | NoWrap
	roundTrips = decodes | Strictness | Arguments
)

// ofStaticParts needs of a dynamic step only that it leads to every placement.
func ofStaticParts(o Obligations) Needs { return Needs{Static: o | Static, Dynamic: Children} }

// The laws that follow by induction.
var (
	RoundTrip = &Law{Name: "decode_encode_fits", Title: "Round trip", Theorem: true,
		Statement:  "T1: decode(encode v) = v, under every policy, strict included.",
		Hypotheses: []string{fits, wireLength}, RestsOn: []string{"decAt_place"},
		Needs: Everywhere(roundTrips)}
	StaticRoundTrip = &Law{Name: "decode_encode_static", Title: "Round trip of static types", Theorem: true,
		Statement:  "decode(encode v) = v, with no bound on the wire.",
		Hypotheses: []string{isStatic, "Fits"}, RestsOn: []string{"decAt_static"},
		Types: StaticTypes, Needs: Needs{Static: roundTrips | Static}}
	StaticDecodeAll = &Law{Name: "decodeAll_encode_static", Title: "A static encoding always gives a value",
		Theorem:    true,
		Statement:  "The decoder with an optional result gives a result on encode v, and it is v.",
		Hypotheses: []string{isStatic, "Fits"}, RestsOn: []string{"decAt_static"},
		Types: StaticTypes, Needs: Needs{Static: roundTrips | Static}}
	DynamicRoundTrip = &Law{Name: "decode_encode_dynamic", Title: "Round trip of dynamic types", Theorem: true,
		Statement:  "decode(encode v) = v, through every offset.",
		Hypotheses: []string{"the type is dynamic", "Fits", "wire-length"}, RestsOn: []string{"decAt_place"},
		Types: DynamicTypes, Needs: Everywhere(roundTrips)}
	Placement = &Law{Name: "decAt_place", Title: "A value decodes wherever it sits",
		Statement: "A value decodes from wherever its head and tail sit in a region, " +
			"for every placement that occurs in scope.",
		Hypotheses: []string{"Fits", "wire-length"},
		RestsOn:    []string{"decAt_static", "decAt_shift", "encHead_length"},
		Needs:      Everywhere(decodes)}
	StaticPlacement = &Law{Name: "decAt_static", Title: "A static value needs only its head",
		Statement:  "A value decodes from its head alone, for every placement that occurs in scope.",
		Hypotheses: []string{isStatic, "Fits"},
		RestsOn:    []string{"encHead_length", "encTail_nil_of_static", "encHead_static_tb_irrel"},
		Types:      StaticParts, Needs: ofStaticParts(decodes)}
	// Shift follows from steps only where the base is a symbol. On numbers it is checked against the reader.
	Shift = &Law{Name: "decAt_shift", Title: "A prefix changes nothing",
		Statement: "A prefix before an encoding, with the base moved to match, does not change what it decodes to.",
		Needs:     Everywhere(decodes)}
	HeadLength = &Law{Name: "encHead_length", Title: "The head has its stated width",
		Statement: "The encoder writes each of the H(t) words of the head once, and nothing else outside the tail.",
		Needs:     Everywhere(Tiling)}
	NoStaticTail = &Law{Name: "encTail_nil_of_static", Title: "A static value has no tail",
		Statement: "A value has no tail.", Hypotheses: []string{isStatic},
		Types: StaticParts, Needs: ofStaticParts(0)}
	IgnoresCursor = &Law{Name: "encHead_static_tb_irrel", Title: "A static head ignores the tail cursor",
		Statement: "The head is the same when the tail cursor moves on by a word, " +
			"from every cursor that occurs in scope.",
		Hypotheses: []string{isStatic},
		Types:      StaticParts, Needs: ofStaticParts(Cursor)}
	OnlyOffsetsScale = &Law{Name: "encodeAnn_one", Title: "Only offsets are scaled",
		Statement: "The role-labelled encoder at word offsets is the plain one, " +
			"and the byte wire scales just the words labelled offset.",
		Needs: Everywhere(Untraced | Labels)}
	ByteRoundTrip = &Law{Name: "decode_encode_bytes", Title: "Round trip with byte offsets", Theorem: true,
		Statement:  "T1 on the byte wire, under every policy.",
		Hypotheses: []string{"Fits", "the wire has fewer than 2^W bytes"},
		RestsOn:    []string{"decAt_place", "encodeAnn_one"},
		Needs:      Everywhere(roundTrips | ByteWrap)}
	OffsetsInWire = &Law{Name: "offsets_in_wire", Title: "Offsets stay inside the wire",
		Statement:  "Every offset points inside the wire, or at its end when the block is empty.",
		Hypotheses: []string{"wire-length"}, RestsOn: []string{"encHead_length"},
		Needs: Everywhere(Offsets | NoWrap)}
	// StrictSection is about every wire, so only symbols cover it. On numbers it has a scope of its own.
	StrictSection = &Law{Name: "strict_section", Title: "The strict decoder takes only encodings",
		Statement: "The strict policy accepts w exactly when w is an encoding.",
		Needs:     Everywhere(roundTrips | ByteWrap | InPlace | IsValue | SameWords | SameEnd)}
)

// Inductive has them all, in the order of a report.
var Inductive = []*Law{RoundTrip, StaticRoundTrip, StaticDecodeAll, DynamicRoundTrip, Placement, StaticPlacement,
	Shift, HeadLength, NoStaticTail, IgnoresCursor, OnlyOffsetsScale, ByteRoundTrip, OffsetsInWire, StrictSection}

// IsTheorem reports whether the law of that name is T1 or one of its forms.
func IsTheorem(name string) bool {
	return slices.ContainsFunc(Inductive, func(law *Law) bool { return law.Theorem && law.Name == name })
}
