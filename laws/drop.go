package laws

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/core/guarded"
	"example.com/abicheck/laws/internal/bounded"
	"example.com/abicheck/laws/internal/ownscope"
	"example.com/abicheck/model"
)

// This file is --drop: T1 without one side condition, on cases that break it.

// longestTried is the length of the longest array or byte string that is tried without a rule's own condition.
const longestTried = 1 << 20

// focusOnDrop moves the scope to where the dropped condition can bite, and says what it chose.
func (r *run) focusOnDrop() (note string, err error) {
	c := &r.cfg
	switch {
	case c.Drop == 0 && c.Rules.Waived == "":
		return "", nil
	case len(c.Laws) > 0 && !slices.Equal(c.Laws, []string{bounded.T1.Name}):
		return "", fmt.Errorf("dropping a condition checks %s alone", bounded.T1.Name)
	case c.Drop == 0:
		c.Laws = []string{bounded.T1.Name}
		return fmt.Sprintf("To let %s bite, this run also tries arrays and byte strings whose lengths are "+
			"powers of two up to %d, alone and before another argument.", c.Rules.Waived, longestTried), nil
	case c.Method == Induction:
		return "", errors.New("dropping a condition is a direct search: the induction assumes all three")
	case c.Drop == model.DistinctTags && c.Rules.Dialect.IsSolidity():
		return "", fmt.Errorf("%s has no enum tags, so distinct-tags cannot be dropped", c.Rules.Dialect)
	}
	depth := 2
	if c.Bounds.Depth != enum.AnyDepth {
		depth = min(c.Bounds.Depth, depth)
	}
	if c.Drop != model.DistinctTags && (c.WordBits < 2 || c.WordBits > 4) {
		c.WordBits = 2
	}
	c.Bounds = ownscope.BoundaryBounds(c.Rules.Dialect, c.WordBits, depth)
	c.Method, c.Laws = Direct, []string{bounded.T1.Name}
	names := "constructors with equal and distinct names"
	if r.collision = shortTagCollision(c); r.collision != nil {
		c.Bounds.ShareNames = false
		names = "constructors with distinct names, among them the first two of C0, C1, ... whose short tags collide"
	}
	return fmt.Sprintf("To let %s bite, this run chose its own scope: %d-bit words, depth %d, "+
		"arrays of up to %d equal elements, and %s.", c.Drop, c.WordBits, depth, c.Bounds.MaxLen, names), nil
}

// shortTagCollision returns an enum whose tags collide only because they are short, if a search can find one.
func shortTagCollision(c *Config) *enum.Case {
	const longestSearched = 4 // bytes
	isShort := 0 < c.Rules.TagBytes && c.Rules.TagBytes <= longestSearched
	codec, err := model.New(c.Rules, c.WordBits)
	if c.Drop != model.DistinctTags || !isShort || c.Bounds.Depth == 0 || err != nil {
		return nil
	}
	collision, _ := ownscope.CollidingTags(codec)
	return collision
}

// planDrop adds the cases that lie outside every bounded scope.
func (r *run) planDrop(p *plan) {
	if r.collision != nil {
		p.batches = append(p.batches, eachUnit(1, func(context.Context, int) *Result {
			return r.tryUntilOneFails(slices.Values([]enum.Case{*r.collision}))
		}))
	}
	if r.cfg.Rules.Waived != "" {
		p.batches = append(p.batches, eachUnit(1, func(ctx context.Context, _ int) *Result {
			return r.tryWithoutCondition(ctx, p.survey.cases)
		}))
	}
}

func (r *run) tryUntilOneFails(cases iter.Seq[enum.Case]) *Result {
	checker := bounded.NewChecker(r.bounded, r.caseOptions())
	checker.MaxWords = -1
	for c := range cases {
		if n, err := r.codec.Compile(c.Type); err == nil {
			checker.Check(n, &c.Value)
		}
		if checker.Tallies[0].Smallest != nil {
			break
		}
	}
	return r.partOfCases(checker, func(law *LawResult, n uint64) { law.Sampled = n }, asItIs)
}

// tryWithoutCondition runs T1 on the small and the long cases that break the waived condition.
func (r *run) tryWithoutCondition(ctx context.Context, small []enum.Case) *Result {
	enforced := r.cfg.Rules
	enforced.Waived = ""
	codec, _ := model.New(enforced, r.cfg.WordBits) // the run has made one of this width
	breaking := func(yield func(enum.Case) bool) {
		for c := range smallThenLong(codec, small) {
			n, err := codec.Compile(c.Type)
			isBreaking := err == nil && guarded.Unmet(n, &c.Value) == r.cfg.Rules.Waived
			if ctx.Err() != nil || isBreaking && !yield(c) {
				return
			}
		}
	}
	part := r.tryUntilOneFails(breaking)
	if part.Laws[0].Sampled == 0 {
		part.Gaps = []string{fmt.Sprintf("no case that was tried breaks %s, so this run cannot tell whether it is "+
			"needed; `abicheck prove --drop %[1]s` has no bound on lengths", r.cfg.Rules.Waived)}
	}
	return part
}

// smallThenLong yields the small cases, and then ever longer values. Each long one is yielded
// alone, and before a dynamic value of each form, whose offset it makes large.
func smallThenLong(codec *model.Codec, small []enum.Case) iter.Seq[enum.Case] {
	return func(yield func(enum.Case) bool) {
		var followers []enum.Case
		hasFollower := map[string]bool{}
		for _, c := range slices.SortedFunc(slices.Values(small), enum.Compare) {
			if !yield(c) {
				return
			}
			n, err := codec.Compile(c.Type)
			if err == nil && n.Frame().Dynamic && !c.Type.Arguments && !hasFollower[n.Form().Name] {
				hasFollower[n.Form().Name], followers = true, append(followers, c)
			}
		}
		for length := 1; length <= longestTried; length *= 2 {
			for _, long := range longValues(codec.Dialect(), length) {
				cases := []enum.Case{long}
				for _, follower := range followers {
					cases = append(cases, argumentList(long, follower))
				}
				if slices.ContainsFunc(cases, func(c enum.Case) bool { return !yield(c) }) {
					return
				}
			}
		}
	}
}

// longValues has a value of that length for each form that has a length.
func longValues(d model.Dialect, length int) (cases []enum.Case) {
	for _, f := range d.Forms() {
		t := f.Outlines(f.MinParts)[0]
		switch {
		case f.Kind.HasLength():
			t.Parts[0] = &model.Type{Kind: model.Bool}
			elements := slices.Repeat([]model.Value{{Word: model.Word{1}}}, length)
			cases = append(cases, enum.Case{Type: t, Value: model.Value{Items: elements}})
		case f.Kind == model.Bytes || f.Kind == model.String:
			cases = append(cases, enum.Case{Type: t, Value: model.Value{Bytes: slices.Repeat([]byte("a"), length)}})
		}
	}
	return cases
}
