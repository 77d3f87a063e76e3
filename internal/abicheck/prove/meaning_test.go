package prove

import (
	"cmp"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"

	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

// Each path is run on the real Writer and Reader, at values that the solver finds for it.
func TestTheRealWriterAndReaderDoWhatEachPathSays(t *testing.T) {
	testenv.Slow(t)
	for _, d := range model.Dialects() {
		o := options(t, d, interp.Change{})
		var compared atomic.Int64
		testenv.Must(run(t.Context(), o, testHooks{onPath: func(p *path) {
			if p.encoded != nil {
				compared.Add(1)
				if err := compare(p, d.Codec()); err != nil {
					t.Errorf("%s, %s: %v", d, p.title, err)
				}
			}
		}}))
		if compared.Load() < 50 {
			t.Errorf("%s has only %d paths", d, compared.Load())
		}
	}
}

// sample returns a function that gives each term's value in one small case of the path.
func sample(p *path) (value func(smt.Term) int, word func(smt.Word) model.Word) {
	fix := func(wish smt.Bool) {
		if p.scope.Check(wish) == smt.Sat {
			p.scope.Assume(wish)
		}
	}
	fix(p.symbol("base").Is(zero))
	fix(p.symbol("claimed").Is(zero))
	// With one element, a whole list is where its element is.
	fix(p.node.content.items.AtMost(one))
	for i, name := range p.symbolNames() {
		if x, isInt := p.symbols[name].(smt.Int); isInt {
			fix(x.AtMost(smt.Num(200)))
			fix(x.AtLeast(smt.Num(1 + i%3)))
		}
	}
	solve := func(t smt.Term) smt.Model {
		_, found := p.scope.Solve(smt.Truth(true), []smt.Term{t})
		return found
	}
	value = func(t smt.Term) int {
		n := solve(t).Int(t)
		if x, isInt := t.(smt.Int); isInt {
			p.scope.Assume(x.Is(smt.Num(n)))
		} else {
			p.scope.Assume(t.(smt.Bool).Is(smt.Truth(n == 1)))
		}
		return n
	}
	return value, func(x smt.Word) (n model.Word) {
		n.SetFromBig(solve(x).Of(x))
		return n
	}
}

func compare(p *path, codec *model.Codec) error {
	value, word := sample(p)
	var (
		n       model.Node
		probes  []*model.Node
		probing model.Probing
	)
	for _, l := range p.node.parts {
		probes = append(probes, codec.Probe(model.Layout{Dynamic: value(l.Dynamic) == 1, Head: value(l.Head),
			Spread: value(l.Spread) == 1}))
	}
	t, content, e := *p.Type, p.node.content, p.encoded
	t.Size = value(p.node.size)
	codec.Assemble(&n, &t, probes)
	v := model.Value{Choice: content.branch, Items: make([]model.Value, value(content.items)),
		Bytes: make([]byte, value(content.bytes)), Word: word(content.atom)}
	_, isList := wholeList(e.children)
	// An element behind an offset has words of its own, which belong to the step for one element.
	isBoxed := isList && probes[0].Frame().Spread
	for _, c := range e.children {
		probing.Tails = append(probing.Tails, value(c.tail))
	}
	if isBoxed && len(v.Items) > 0 {
		probing.Tails[0] -= probes[0].Frame().Head
	}
	if isBoxed && probing.Tails[0] < 0 {
		return nil
	}
	encoder := model.Encoder{Scale: model.WordOffsets, Trace: &model.Trace{}, Probing: &probing}
	wire, err := encoder.Place(&n, &v, value(e.at), value(e.cursor))
	if err != nil || len(wire) != value(e.end)*model.WordBytes || n.Frame().Head != value(p.node.frame.Head) {
		return fmt.Errorf("a wire of %d bytes (%w), and the path ends at word %d", len(wire), err, value(e.end))
	}
	same := func(what string, spans []span, children []placement, trace *model.Trace) error {
		var want, got [][3]int
		for _, s := range spans {
			if value(s.size) > 0 {
				want = append(want, [3]int{value(s.address), value(s.size)})
			}
		}
		for _, s := range trace.Spans {
			isPartOfBlob := s.Start%model.WordBytes != 0
			if !isPartOfBlob && (!isBoxed || len(got) < len(want)) {
				got = append(got, [3]int{s.Start / model.WordBytes, (s.Len + model.WordBytes - 1) / model.WordBytes})
			}
		}
		for i := 0; !isBoxed && i < len(v.Items); i++ {
			c, real := children[i], probing.Placed[i]
			want = append(want, [3]int{value(c.base), value(c.at), value(c.tailAt)})
			got = append(got, [3]int{real.Base / model.WordBytes, real.At, real.Tail / model.WordBytes})
		}
		if !slices.Equal(slices.Compact(got), slices.Compact(want)) {
			return fmt.Errorf("the real %s has %v, and the path %v", what, got, want)
		}
		return nil
	}
	writerErr := same("Writer", e.writes, e.children, encoder.Trace)
	decoder := model.Decoder{Scale: model.WordOffsets, Trace: &model.Trace{}, Probing: &probing}
	probing.Next = value(p.decoded.start) * model.WordBytes
	_, err = decoder.DecodeAt(&n, wire, 0, value(e.at))
	if err != nil || probing.Next != value(p.decoded.end)*model.WordBytes {
		return fmt.Errorf("the real Reader ends at byte %d (%w), and the path at word %d",
			probing.Next, err, value(p.decoded.end))
	}
	return cmp.Or(writerErr, same("Reader", p.decoded.reads, p.decoded.children, decoder.Trace))
}
