package laws

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/internal/core/guarded"
	"example.com/abicheck/laws/internal/bounded"
	"example.com/abicheck/model"
)

// A survey is a first look at changed rules, on small random cases. It checks no law, and what it
// misses can make a run incomplete but never green.
type survey struct {
	cases []enum.Case
	// conditions names the rules' own side conditions.
	conditions []string
	// hasValue has the forms of which some case meets them all.
	hasValue map[string]bool
	asksEnd  bool
}

const (
	surveyCases = 3000
	surveyDepth = 2
)

func (r *run) survey(ctx context.Context) *survey {
	s := &survey{hasValue: map[string]bool{}}
	if len(r.result.Scope.Changed) == 0 {
		return s
	}
	codec, _ := model.New(r.cfg.Rules, r.cfg.WordBits) // the run has made one, which is watched
	rng, depth := rand.New(rand.NewPCG(0, 0)), min(randomDepth(r.cfg.Bounds), surveyDepth)
	for i := 0; i < surveyCases && ctx.Err() == nil; i++ {
		c := r.universe.Random(rng, i%(depth+1))
		s.try(codec, c)
		if c.Type.Depth() < depth {
			members := []enum.Case{c, r.universe.Random(rng, rng.IntN(depth))}
			s.try(codec, argumentList(members[:rng.IntN(len(members)+1)]...))
		}
	}
	return s
}

func argumentList(members ...enum.Case) enum.Case {
	list := enum.Case{Type: &model.Type{Kind: model.Tuple, Arguments: true}}
	for _, m := range members {
		list.Type.Parts, list.Value.Items = append(list.Type.Parts, m.Type), append(list.Value.Items, m.Value)
	}
	return list
}

func (s *survey) try(codec *model.Codec, c enum.Case) {
	n, err := codec.Compile(c.Type)
	if err != nil {
		return
	}
	s.cases = append(s.cases, c)
	var probing model.Probing
	// If the rules fail here, a check will too, and reports it.
	wire, _ := guarded.Encode(&model.Encoder{Probing: &probing}, n, &c.Value)
	_, _ = guarded.Expect(&model.Decoder{Policy: model.Lenient, Probing: &probing}, n, &c.Value, wire)
	s.asksEnd = s.asksEnd || probing.AskedEnd
	for _, required := range probing.Required {
		if required.Name != codec.Waived() {
			s.conditions = union(s.conditions, []string{required.Name})
		}
	}
	if probing.Unmet() == "" {
		s.hasValue[n.Form().Name] = true
	}
}

// gaps has a sentence for each form in scope that the side conditions leave with no value.
func (s *survey) gaps(u *enum.Universe) (gaps []string) {
	for _, f := range u.Codec().Dialect().Forms() {
		if len(s.conditions) > 0 && u.Has(f) && !s.hasValue[f.Name] {
			gaps = append(gaps, fmt.Sprintf("no %s in scope was found that meets the rules' own side conditions, "+
				"so the laws would say nothing about that form", f.Name))
		}
	}
	return gaps
}

// adapt returns the laws with what they need of these rules. A decoder that asks where the last block
// ended is right only if every decoder before it claimed just its own words.
func (s *survey) adapt(laws []*bounded.Law) []*bounded.Law {
	laws = slices.Clone(laws)
	for i, law := range laws {
		if s.asksEnd && law.Needs.Dynamic&claim.Reads != 0 {
			laws[i] = law.Needing(law.Needs.With(claim.Everywhere(claim.Strictness)))
		}
	}
	return laws
}

// argumentsBatch tries argument lists in a direct run, whose cases are those of types alone.
func (r *run) argumentsBatch(s *survey) batch {
	lists := slices.DeleteFunc(slices.Clone(s.cases), func(c enum.Case) bool { return !c.Type.Arguments })
	return eachUnit(min(len(lists), 1), func(context.Context, int) *Result {
		part, _ := r.sample(len(lists), func(i int) compiled { return r.compile(lists[i]) })
		return part
	})
}

// union returns the names in either list, sorted.
func union(a, b []string) []string {
	if len(b) == 0 {
		return a
	}
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}
