package laws

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	"example.com/abicheck/enum"
	"example.com/abicheck/model"
)

const (
	shortWire    = 4    // words
	mutatedCases = 3000 // cases
	wireWork     = 100  // more than any of those cases needs
)

// wireStudy runs the decoder on wires that are mostly no encoding.
type wireStudy struct {
	*lab
	encoder                     model.Encoder
	first, again, tried, traced model.Decoder
	policies                    []model.Policy
	overLimit                   uint64
	witnesses                   map[model.Leniency]*candidate
}

type candidate struct {
	nodes int
	node  *model.Node
	wire  []byte
}

func studyWires(l *lab) {
	s := wireStudy{lab: l, first: lenient(0), again: lenient(0), policies: model.Policies()[1:], witnesses: map[model.Leniency]*candidate{}}
	s.first.Work, s.again.Work, s.tried.Work = wireWork, wireWork, wireWork
	s.traced = model.Decoder{Policy: model.Lenient, Work: wireWork, Trace: &model.Trace{}}
	b := enum.Bounds{Depth: 1, MaxLen: 2, MinCtors: 1, MaxCtors: 3}
	if !l.solidity() {
		b.Atoms = []*model.Type{{Kind: model.Address}, {Kind: model.Bytes}}
	}
	types := 0
	for cur := range l.cases(l.codec, b) {
		if cur.NewType {
			n := must(l.codec.Compile(cur.Case().Type))
			s.shortWires(n, alphabet(n), nil)
			types++
		}
	}
	u, rng, seeds := must(enum.New(l.codec, b)), rand.New(rand.NewPCG(0, 0)), 0
	for c := range must(u.Layouts(l.ctx, coverDepth)).Cover() {
		if seeds == mutatedCases || l.ctx.Err() != nil {
			break
		}
		seeds++
		n := must(l.codec.Compile(c.Type))
		s.mutants(n, new(u.Redraw(rng, n, &c.Value)))
	}
	scope := fmt.Sprintf("every wire of up to %d words over 0, 1, 2, 32, 64, 2^256-1 and the type's tags, for the %d types of depth 1 or less "+
		"with narrow atoms and bytes among them; and the encodings of the %d smallest cover cases to depth %d, each word changed in turn, "+
		"cut at each word and by a byte, and extended; byte offsets", shortWire, types, seeds, coverDepth)
	leftOut := fmt.Sprintf("%d more wires in this scope were not checked: they reach a work limit of %d, and so have no value to compare.", s.overLimit, wireWork)
	for law := range (section | decodeStable | strictSection | strictRefines).each() {
		l.of(law).Scope, l.of(law).Notes = scope, []string{leftOut}
	}
	l.of(decodeBounded).Scope = fmt.Sprintf("the wires that reach a work limit of %d, among: %s", wireWork, scope)
	for _, leniency := range model.Leniencies() {
		if l.solidity() && leniency <= model.EnumTag {
			continue
		}
		var (
			e     Exhibit
			found bool
		)
		if c := s.witnesses[leniency]; c != nil {
			e, found = wiresWitness(c.node, c.wire, leniency)
		}
		l.of(section).want("lenient-"+leniency.String(), e, found)
	}
}

func alphabet(n *model.Node) []model.Word {
	words := []model.Word{{0}, {1}, {2}, {32}, {64}, n.Codec().MaxWord()}
	var addTags func(n *model.Node)
	addTags = func(n *model.Node) {
		for i, t := 0, n.Type(); i < len(t.Parts); i++ {
			if t.Kind == model.Enum && len(t.Parts) > 1 && !slices.Contains(words, n.Tag(i)) {
				words = append(words, n.Tag(i))
			}
			addTags(n.Part(i))
		}
	}
	addTags(n)
	return words
}

func (s *wireStudy) shortWires(n *model.Node, words []model.Word, prefix []byte) {
	s.check(n, prefix)
	if len(prefix) == shortWire*model.WordBytes {
		return
	}
	longer := append(prefix, junkWords[:model.WordBytes]...)
	for i := range words {
		words[i].PutUint256(longer[len(prefix):])
		s.shortWires(n, words, longer)
	}
}

func (s *wireStudy) mutants(n *model.Node, v *model.Value) {
	wire, err := encode(&model.Encoder{}, n, v)
	if got, refusal := decode(&model.Decoder{}, n, wire); err != nil || refusal != nil {
		s.of(strictSection).failEncoding(n, v, model.ByteOffsets, func() string {
			return "From this encoding the strict policy gives " + outcome(n.Type(), got, cmp.Or(err, refusal)) + "."
		})
		return
	}
	s.check(n, wire)
	for _, extra := range [][]byte{{0}, make([]byte, model.WordBytes), junkWords[:model.WordBytes]} {
		s.check(n, slices.Concat(wire, extra))
	}
	words := alphabet(n)
	for at := 0; at < len(wire); at += model.WordBytes {
		s.check(n, wire[:at])
		s.check(n, wire[:at+model.WordBytes-1])
		old := model.WordAt(wire, at)
		near := []model.Word{{1}, {32}, {0, 1}, *new(model.Word).Neg(&model.Word{32})}
		for i := range near {
			near[i].Add(&near[i], &old)
		}
		for _, x := range append(near, words...) {
			x.PutUint256(wire[at:])
			s.check(n, wire)
		}
		old.PutUint256(wire[at:])
	}
}

func (s *wireStudy) check(n *model.Node, wire []byte) {
	v, err := decode(&s.first, n, wire)
	if errors.Is(err, model.ErrLimit) {
		s.overLimit++
		s.checkBound(n, wire)
		return
	}
	var canonical []byte
	if err == nil {
		canonical, err = encode(&s.encoder, n, v)
	}
	if s.of(decodeStable).Direct++; err != nil {
		s.fail(decodeStable, n, v, wire, func() string { return "Decoding this wire and encoding the result fails: " + err.Error() + "." })
		return
	}
	if again, err := decodeExpecting(&s.again, n, v, canonical, 0, 0); err != nil || !again.Equal(v) {
		s.fail(decodeStable, n, v, wire, func() string {
			return "This wire decodes to the value, whose encoding decodes to " + outcome(n.Type(), again, err) + "."
		})
	}
	isEncoding, refusal := bytes.Equal(wire, canonical), s.checkPolicies(n, v, wire)
	if errors.Is(refusal, model.ErrLimit) {
		return
	}
	s.of(section).Direct++
	if s.of(strictSection).Direct++; isEncoding != (refusal == nil) {
		s.fail(strictSection, n, v, wire, func() string {
			if isEncoding {
				return "This wire is the value's encoding, and the strict policy says: " + refusal.Error() + "."
			}
			return "The strict policy accepts this wire, which is not the value's encoding."
		})
	}
	if r, ok := errors.AsType[*model.Refusal](refusal); ok && !isEncoding && len(wire)%model.WordBytes == 0 {
		s.consider(n, wire, r.Leniency)
	}
}

// checkPolicies runs the named policies from laxer to stricter, and returns the strict one's error.
func (s *wireStudy) checkPolicies(n *model.Node, v *model.Value, wire []byte) (err error) {
	refused := make([]model.Policy, 0, 4)
	s.of(strictRefines).Direct++
	for _, p := range s.policies {
		s.tried.Policy = p
		var got *model.Value
		if got, err = decode(&s.tried, n, wire); err != nil {
			refused = append(refused, p)
		} else if !got.Equal(v) || slices.ContainsFunc(refused, p.Within) {
			s.fail(strictRefines, n, v, wire, func() string {
				return fmt.Sprintf("The %s policy gives %s, and a laxer one refuses or gives another value.", p, model.FormatValue(n.Type(), got))
			})
		}
	}
	return err
}

func (s *wireStudy) checkBound(n *model.Node, wire []byte) {
	_, _ = decode(&s.traced, n, wire) // it is known to reach the limit
	visits := len(s.traced.Trace.Visits)
	if s.of(decodeBounded).Direct++; visits > wireWork+1 {
		s.fail(decodeBounded, n, &model.Value{}, wire, func() string {
			return fmt.Sprintf("With a work limit of %d, the decoder ran %d rules on this wire.", wireWork, visits)
		})
	}
}

// consider keeps the smallest wire that needs this leniency and no other.
func (s *wireStudy) consider(n *model.Node, wire []byte, l model.Leniency) {
	best := s.witnesses[l]
	if best != nil && cmp.Or(n.Type().Nodes()-best.nodes, len(wire)-len(best.wire), bytes.Compare(wire, best.wire)) >= 0 {
		return
	}
	s.tried.Policy = model.Strict.Allow(l)
	if _, err := decode(&s.tried, n, wire); err == nil {
		s.witnesses[l] = &candidate{n.Type().Nodes(), n, bytes.Clone(wire)}
	}
}

func (s *wireStudy) fail(law lawSet, n *model.Node, v *model.Value, wire []byte, why func() string) {
	if v == nil { // the decoder panicked
		v = &model.Value{}
	}
	s.of(law).fail(n, v, func() Exhibit {
		_, _ = decode(&s.traced, n, wire) // only the roles are wanted
		e := exhibitWire(n, v, WireWords(wire, s.traced.Trace, model.ByteOffsets), model.ByteOffsets)
		e.Why = why()
		return e
	})
}
