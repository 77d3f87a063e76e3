package ownscope

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/internal/core/exhibit"
	"example.com/abicheck/internal/core/guarded"
	"example.com/abicheck/laws/internal/reach"
	"example.com/abicheck/model"
)

var (
	wireLaws = &Group{[]*claim.Law{section, decodeStable, claim.StrictSection, strictRefines, decodeBounded},
		checkWires}

	section = &claim.Law{Name: "section", Title: "Lenient decoding gives two wires one value", Witness: true,
		Statement: "encode(decode w) = w is false for the lenient decoder: each leniency gives two wires one value."}
	decodeStable = &claim.Law{Name: "decode_stable", Title: "Encoding again changes no value",
		Statement:  "decode(encode(decode w)) = decode w.",
		Hypotheses: []string{"decode w meets the side conditions"}, RestsOn: []string{"decode_encode_bytes"}}
	strictRefines = &claim.Law{Name: "strict_refines", Title: "Policies agree on what they accept",
		Statement:  "Where a stricter policy accepts, a laxer one gives the same value.",
		Hypotheses: []string{"no position wraps at 2^256"}}
	decodeBounded = &claim.Law{Name: "decode_bounded", Title: "Decoding has a work limit",
		Statement: "Whatever a wire's lengths say, the decoder runs no more rules than its work limit."}
)

const (
	shortWire    = 4    // words
	damagedCases = 3000 // cases
	damagedDepth = 3
	wireWork     = 100 // more than any of those cases needs
)

// A wireSearch runs the decoder on wires that are mostly no encoding.
type wireSearch struct {
	*search
	section, stable, strict, refines, bounded *Finding

	encoder                     model.Encoder
	first, again, tried, traced model.Decoder
	policies                    []model.Policy
	witnesses                   [model.OffsetGap + 1]*candidate
	// settled is the last value that was encoded. Neighbouring wires mostly have one value, which is then run once.
	settled roundTrip
}

// A roundTrip has a node only if the value came back from its wire.
type roundTrip struct {
	node  *model.Node
	value *model.Value
	wire  []byte
}

func checkWires(outer *search) {
	limited := model.Decoder{Policy: model.Lenient, Work: wireWork}
	s := wireSearch{search: outer, section: outer.of(section), stable: outer.of(decodeStable),
		strict: outer.of(claim.StrictSection), refines: outer.of(strictRefines), bounded: outer.of(decodeBounded),
		first: limited, again: limited, tried: limited, traced: limited, policies: model.Policies()[1:]}
	s.traced.Trace = &model.Trace{}
	b := enum.Bounds{Depth: 1, MaxLen: 2, MinCtors: 1, MaxCtors: 3}
	if !s.solidity() {
		b.Atoms = []*model.Type{{Kind: model.Address}, {Kind: model.Bytes}}
	}
	b, _ = reach.Widen(&s.rules, must(enum.New(s.codec, b)))
	types := s.checkShortWires(b)
	cases := s.checkDamagedWires(b)
	s.describe(types, cases)
	s.wantWitnesses()
}

func (s *wireSearch) checkShortWires(b enum.Bounds) (types int) {
	for cur := range s.cases(s.codec, b) {
		if cur.NewType {
			n := must(s.codec.Compile(cur.Case().Type))
			s.shortWires(n, alphabet(n), nil)
			types++
		}
	}
	return types
}

func (s *wireSearch) checkDamagedWires(b enum.Bounds) (cases int) {
	u, rng := must(enum.New(s.codec, b)), rand.New(rand.NewPCG(0, 0))
	layouts := must(u.Layouts(s.ctx, damagedDepth))
	arguments := s.rules.Dialect.FormOf(&model.Type{Kind: model.Tuple, Arguments: true})
	if reach.IsChanged(&s.rules, arguments) {
		if err := layouts.AddArguments(s.ctx, damagedDepth); err != nil {
			panic(err)
		}
	}
	for c := range layouts.Cover() {
		if cases == damagedCases || s.ctx.Err() != nil {
			break
		}
		cases++
		n := must(s.codec.Compile(c.Type))
		s.damage(n, new(u.Redraw(rng, n, &c.Value)))
	}
	return cases
}

func (s *wireSearch) describe(types, cases int) {
	scope := fmt.Sprintf("every wire of up to %d words over 0, 1, 2, 32, 64, 2^256-1 and the type's tags, "+
		"for the %d types of depth 1 or less with narrow atoms and bytes among them; "+
		"and the encodings of the %d smallest cover cases to depth %d, each word changed in turn, "+
		"cut at each word and by a byte, and extended; byte offsets", shortWire, types, cases, damagedDepth)
	leftOut := fmt.Sprintf("%d more wires in this scope were not checked: they reach a work limit of %d, "+
		"and so have no value to compare.", s.bounded.Cases, wireWork)
	for _, f := range []*Finding{s.section, s.stable, s.strict, s.refines} {
		f.Scope, f.Notes = scope, []string{leftOut}
	}
	s.bounded.Scope = fmt.Sprintf("the wires that reach a work limit of %d, among those of strict_section", wireWork)
}

func (s *wireSearch) check(n *model.Node, wire []byte) {
	v, err := guarded.Decode(&s.first, n, wire)
	if err != nil && errors.Is(err, model.ErrLimit) {
		s.checkBound(n, wire)
		return
	}
	s.stable.Cases++
	if err == nil {
		err = s.settle(n, v, wire)
	}
	if err != nil {
		s.fail(s.stable, n, v, wire, func() string {
			return "Decoding this wire and encoding the result fails: " + err.Error() + "."
		})
		return
	}
	s.checkStrict(n, v, wire, bytes.Equal(wire, s.settled.wire), s.checkPolicies(n, v, wire))
}

// settle checks decode_stable on the value of a wire. Its error is the encoder's.
func (s *wireSearch) settle(n *model.Node, v *model.Value, wire []byte) error {
	isSettled := s.settled.node == n && s.settled.value.Equal(v)
	if isSettled {
		return nil
	}
	canonical, err := guarded.Encode(&s.encoder, n, v)
	s.settled = roundTrip{wire: canonical}
	if err != nil {
		return err
	}
	again, refusal := guarded.Expect(&s.again, n, v, canonical)
	if refusal == nil && again.Equal(v) {
		s.settled.node, s.settled.value = n, again
		return nil
	}
	s.fail(s.stable, n, v, wire, func() string {
		return "This wire decodes to the value, whose encoding decodes to " +
			guarded.Outcome(n.Type(), again, refusal) + "."
	})
	return nil
}

func (s *wireSearch) checkStrict(n *model.Node, v *model.Value, wire []byte, isEncoding bool, strictErr error) {
	refusal, isRefusal := strictErr.(*model.Refusal) //nolint:errorlint // a decoder never wraps one
	if !isRefusal && errors.Is(strictErr, model.ErrLimit) {
		return
	}
	s.section.Cases++
	s.strict.Cases++
	if isEncoding != (strictErr == nil) {
		s.fail(s.strict, n, v, wire, func() string {
			if isEncoding {
				return "This wire is the value's encoding, and the strict policy says: " + strictErr.Error() + "."
			}
			return "The strict policy accepts this wire, which is not the value's encoding."
		})
	}
	if isRefusal && !isEncoding && len(wire)%model.WordBytes == 0 {
		s.consider(n, wire, refusal.Leniency)
	}
}

// checkPolicies goes on from the lenient run through the named policies, and returns the strict one's error.
func (s *wireSearch) checkPolicies(n *model.Node, v *model.Value, wire []byte) (err error) {
	refused := make([]model.Policy, 0, 4)
	s.refines.Cases++
	last, got, isSame := &s.first, v, true
	for _, p := range s.policies {
		if !last.RunsAlike(p) {
			last, s.tried.Policy = &s.tried, p
			got, err = guarded.Decode(last, n, wire)
			isSame = err == nil && got.Equal(v)
		}
		switch {
		case last.Wrapped(): // wrapped_offsets is about those
		case err != nil:
			refused = append(refused, p)
		case !isSame || slices.ContainsFunc(refused, p.Within):
			s.fail(s.refines, n, v, wire, func() string {
				return fmt.Sprintf("The %s policy gives %s, and a laxer one refuses or gives another value.",
					p, model.FormatValue(n.Type(), got))
			})
		}
	}
	return err
}

func (s *wireSearch) checkBound(n *model.Node, wire []byte) {
	_, _ = guarded.Decode(&s.traced, n, wire) // it is known to reach the limit
	visits := len(s.traced.Trace.Visits)
	s.bounded.Cases++
	if visits > wireWork+1 {
		s.fail(s.bounded, n, &model.Value{}, wire, func() string {
			return fmt.Sprintf("With a work limit of %d, the decoder ran %d rules on this wire.", wireWork, visits)
		})
	}
}

func (s *wireSearch) fail(f *Finding, n *model.Node, v *model.Value, wire []byte, why func() string) {
	if v == nil { // the decoder panicked
		v = &model.Value{}
	}
	f.fail(n, v, func() exhibit.Exhibit {
		e := exhibit.OfWire(n, v, wire, &s.traced)
		e.Why = why()
		return e
	})
}
