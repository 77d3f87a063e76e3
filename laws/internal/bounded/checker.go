package bounded

import (
	"bytes"
	"errors"
	"slices"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/internal/core/exhibit"
	"example.com/abicheck/model"
)

// Options say how cases are checked.
type Options struct {
	// Drop has the side conditions that a case need not meet. T1 then uses the lenient policy
	// alone, since a refusal would hide the wrong value.
	Drop model.Conditions
	// MaxWords leaves out longer wires, unless it is negative.
	MaxWords int
	// Prefixes is the longest prefix that decAt_shift tries, in words. It is at least 1.
	Prefixes int
	// NamedPolicies runs T1 under each of them. Otherwise it runs under the strict
	// one, and under others only where a rule asks about the policy.
	NamedPolicies bool
	// Lookalikes lets a choice take the lemmas' results from a lookalike. T1 is still run on every case.
	Lookalikes bool
}

// A Checker checks laws on whole cases. It is the direct method, the cross-check,
// and the confirmation of a failing step. Each goroutine needs its own.
type Checker struct {
	Options
	// Tallies has one for each law.
	Tallies []Tally
	// Unmet names the rules' own side conditions for which a case was left out.
	Unmet   []string
	subject Subject

	lookalikes     map[lookalikeKey]*lookalikes
	lastKey        lookalikeKey
	lastLookalikes *lookalikes
	met            []*Tally
}

// A Tally is what a checker has found about one law.
type Tally struct {
	*Law
	// Met counts the cases on which the check ran.
	Met uint64
	// Smallest is the smallest of them that failed.
	Smallest *enum.Case
}

// NewChecker returns a checker of those laws.
func NewChecker(laws []*Law, options Options) *Checker {
	c := &Checker{Options: options, Tallies: make([]Tally, len(laws))}
	for i, law := range laws {
		c.Tallies[i].Law = law
	}
	c.subject.init(&c.Options)
	return c
}

// Reset empties the tallies. With sharedParts, the next cases must come from one [enum.Cases],
// and a part that has passed at a placement is not run there again.
func (c *Checker) Reset(sharedParts bool) {
	for i := range c.Tallies {
		c.Tallies[i].Met, c.Tallies[i].Smallest = 0, nil
	}
	c.subject.passed, c.lookalikes, c.lastKey = nil, nil, lookalikeKey{}
	hasLemmas := slices.ContainsFunc(c.Tallies, func(t Tally) bool { return !t.IsT1 })
	if sharedParts && c.Lookalikes && hasLemmas {
		c.lookalikes = map[lookalikeKey]*lookalikes{}
	}
	if sharedParts {
		c.subject.passed = map[placedNode]*passedValues{}
	}
}

// Check adds a case to the tallies, and reports whether it was left out for a side condition or its length.
func (c *Checker) Check(n *model.Node, v *model.Value) (leftOut bool) {
	s, dynamic := &c.subject, n.Frame().Dynamic
	fit := s.load(n, v)
	if fit == unfit && s.wire.err != nil {
		c.noteUnmet(s.wire.err)
	}
	if fit == unfit || fit == longWire && dynamic {
		return true
	}
	others := c.lookalikesOf(n, v)
	same := others.find(v, s.wire.wire)
	if same != nil && s.roundTrips() == Passed {
		count(same.met)
		return fit == longWire
	}
	passed := c.checkEachLaw(fit)
	count(c.met)
	if passed && others != nil && same == nil {
		others.all = append(others.all, lookalike{v.Items[0], bytes.Clone(s.wire.wire), slices.Clone(c.met)})
	}
	return fit == longWire
}

// checkEachLaw leaves in c.met the laws whose hypotheses the subject meets, and reports whether it broke none.
func (c *Checker) checkEachLaw(fit fit) (passed bool) {
	s := &c.subject
	var failure failingCase
	c.met, passed = c.met[:0], true
	for i := range c.Tallies {
		t := &c.Tallies[i]
		needsShortWire := t.Types == claim.AllTypes
		isAbout := t.Types == claim.StaticParts || t.IsAbout(s.node.Frame().Dynamic)
		if !isAbout || t.Case == nil || fit == longWire && needsShortWire {
			continue
		}
		outcome := s.run(t.Law)
		if outcome != NotMet {
			c.met = append(c.met, t)
		}
		if outcome == Failed {
			t.Smallest, passed = failure.smallerOf(t.Smallest, s.node, s.value), false
		}
	}
	return passed
}

func count(met []*Tally) {
	for _, t := range met {
		t.Met++
	}
}

func (c *Checker) noteUnmet(err error) {
	if unfit, isUnfit := errors.AsType[*model.Unfit](err); isUnfit && !slices.Contains(c.Unmet, unfit.Condition) {
		c.Unmet = append(c.Unmet, unfit.Condition)
	}
}

// A failingCase is compared and copied once for all the laws that share a smallest failure.
type failingCase struct{ compared, smaller, copied *enum.Case }

func (f *failingCase) smallerOf(best *enum.Case, n *model.Node, v *model.Value) *enum.Case {
	if best != nil && best == f.compared {
		return f.smaller
	}
	f.compared, f.smaller = best, best
	if best == nil || enum.Compare(enum.Case{Type: n.Type(), Value: *v}, *best) < 0 {
		if f.copied == nil {
			f.copied = exhibit.Keep(n, v)
		}
		f.smaller = f.copied
	}
	return f.smaller
}

// Fails reports whether a case breaks one of the laws. It empties the tallies.
func (c *Checker) Fails(codec *model.Codec, x enum.Case) bool {
	n, err := codec.Compile(x.Type)
	return err == nil && c.FailsAt(n, &x.Value)
}

// FailsAt is Fails for a type that is compiled.
func (c *Checker) FailsAt(n *model.Node, v *model.Value) bool {
	c.Reset(false)
	c.Check(n, v)
	for _, t := range c.Tallies {
		if t.Smallest != nil {
			return true
		}
	}
	return false
}

// LongestPrefix is past the longest wire that the induction handles.
const LongestPrefix = 1 << 16

// Show reruns a failure of one law, and lays it out. It returns nil if the case does not fail again.
func Show(law *Law, options Options, n *model.Node, v *model.Value) *exhibit.Exhibit {
	options.Prefixes, options.NamedPolicies = LongestPrefix, true
	c := NewChecker([]*Law{law}, options)
	c.subject.explaining = true
	if !c.FailsAt(n, v) {
		return nil
	}
	e := exhibit.Of(n, v, law.Offsets)
	e.Why, e.Decoded = c.subject.reason.why, c.subject.reason.decoded
	e.Size = exhibit.SizeOf(*c.Tallies[0].Smallest)
	e.Dropped = n.Broken(v, len(e.Wire)*model.WordBytes, law.Offsets) & options.Drop
	return &e
}
