package laws

import (
	"context"
	"fmt"
	"math/rand/v2"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/core/guarded"
	"example.com/abicheck/laws/internal/bounded"
	"example.com/abicheck/model"
)

// A step runs at base 0, with made-up tags. No rule can see either, but the reader can, so this file tries it on
// others.

// baseBatch checks decAt_shift against the reader. It decodes a case for each
// production of depth 1 at every base up to the longest wire.
func (r *run) baseBatch(cover []enum.Case) batch {
	return eachUnit(1, func(ctx context.Context, _ int) *Result {
		checker, rng := r.checkerOf(bounded.Shift), rand.New(rand.NewPCG(0, 0))
		type production struct {
			typ            string
			branch, length int
		}
		tried := map[production]int{}
		for _, c := range cover {
			if c.Type.Depth() > 1 || ctx.Err() != nil {
				continue
			}
			p := production{c.Type.String(), c.Value.Choice, len(c.Value.Items)}
			tried[p]++
			if tried[p] > redraws {
				continue
			}
			if drawn := r.redraw(rng, c); drawn.node != nil {
				checker.Check(drawn.node, &drawn.Value)
			}
		}
		part := r.partOfCases(checker, func(law *LawResult, n uint64) { law.Steps = n * uint64(checker.Prefixes) },
			r.shrink)
		if c := checker.Tallies[0].Smallest; c != nil {
			r.doubtDecoders(part, "It rests on decAt_shift, which fails for "+c.String()+".")
		}
		return part
	})
}

func (r *run) doubtDecoders(part *Result, why string) {
	for _, law := range r.bounded {
		if law.Decodes() {
			part.Laws = append(part.Laws, LawResult{Law: describe(&law.Law, false), Unconfirmed: why})
		}
	}
}

// tagBatch checks that the reader tells a tag from every word that differs from it in one bit.
func (r *run) tagBatch() batch {
	return eachUnit(1, func(ctx context.Context, _ int) *Result {
		b := r.universe.Bounds()
		if r.codec.Dialect().IsSolidity() || b.MaxCtors < 2 || b.Depth == 0 {
			return &Result{}
		}
		heeded := heededTagBits(r.cfg.Rules, r.cfg.WordBits)
		if heeded == r.codec.MaxWord() {
			return &Result{}
		}
		part := &Result{}
		if c := r.tagsThatAgreeOn(ctx, heeded); c != nil {
			part, _ = r.sample(1, func(int) compiled { return r.compile(*c) })
		}
		r.doubtDecoders(part, fmt.Sprintf(
			"The reader compares only the bits %s of a tag, so it can confuse two that differ.", heeded.Hex()))
		return part
	})
}

// heededTagBits returns the bits whose change makes IsTag false, with a trace and without.
func heededTagBits(rules model.Rules, bits int) (heeded model.Word) {
	var isTag bool
	rules.Enum.Decode = func(r *model.Reader, at int) { isTag = r.IsTag(at, 0) }
	codec, _ := model.New(rules, bits) // the run has made one of this width
	var n model.Node
	probe := codec.Probe(model.Layout{})
	form := &model.Type{Kind: model.Enum, Parts: make([]*model.Type, 2), Names: []string{"A", "B"}}
	codec.Assemble(&n, form, []*model.Node{probe, probe})
	decoders := []*model.Decoder{{Policy: model.Lenient}, {Policy: model.Lenient, Trace: &model.Trace{}}}
	for bit := range bits {
		var flip, word model.Word
		flip.Lsh(&model.Word{1}, uint(bit))
		confused := false
		for _, d := range decoders {
			isTag = false
			_, _ = guarded.DecodeAt(d, &n, word.Xor(&flip, new(n.Tag(0))).PaddedBytes(model.WordBytes), 0, 0)
			confused = confused || isTag
		}
		if !confused {
			heeded.Or(&heeded, &flip)
		}
	}
	return heeded
}

// maxPayloads is enough for a birthday search of about 34 bits.
const maxPayloads = 1 << 19

// tagsThatAgreeOn searches the scope for an enum whose first two tags agree on those bits, and selects the second.
func (r *run) tagsThatAgreeOn(ctx context.Context, bits model.Word) *enum.Case {
	rng, depth := rand.New(rand.NewPCG(0, 0)), randomDepth(r.cfg.Bounds)-1
	names, constructors := []string{"A", "B"}, max(r.universe.Bounds().MinCtors, 2)
	payloads := [2]map[model.Word]*model.Type{{}, {}}
	for i := 0; i < maxPayloads && ctx.Err() == nil; i++ {
		t := r.universe.Random(rng, min(i, depth)).Type
		for k, name := range names {
			tag := r.codec.Tag(name, t)
			payloads[k][*tag.And(&tag, &bits)] = t
			first, second := payloads[0][tag], payloads[1][tag]
			if first == nil || second == nil {
				continue
			}
			found := &model.Type{Kind: model.Enum, Parts: []*model.Type{first, second}, Names: names}
			for len(found.Parts) < constructors {
				found.Parts = append(found.Parts, r.universe.Atoms()[0])
				found.Names = append(found.Names, string(rune('A'+len(found.Names))))
			}
			return &enum.Case{Type: found,
				Value: model.Value{Choice: 1, Items: []model.Value{r.universe.Least(second)}}}
		}
	}
	return nil
}
