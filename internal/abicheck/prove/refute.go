package prove

import (
	"context"
	"errors"
	"slices"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/internal/core/guarded"
	"example.com/abicheck/laws"
	"example.com/abicheck/model"
)

// A judge turns what the steps showed into a result. It has the real codec, which alone can say that a law is broken.
type judge struct {
	*Options
	*setting
	steps  []*step
	result *laws.Result
	codec  *model.Codec
	// leads has everything that went wrong. Several may have one cause.
	leads []lead
	// hasValue says for a row of the grammar whether a case of it has met the rules' side conditions.
	hasValue map[string]bool
}

const (
	// These say how many failed goals are tried for a case that breaks a law.
	maxFailures, maxFailuresOfForm = 32, 12
	// The lemmas run every part of a case at its place, and shrinking tries every edit, so they take only small cases.
	maxLemmaNodes  = 5000
	maxShrunkNodes = 60
)

// linearLaws cost no more to check than a round trip does.
var linearLaws = []*claim.Law{claim.RoundTrip, claim.ByteRoundTrip, claim.StaticRoundTrip, claim.StaticDecodeAll,
	claim.DynamicRoundTrip, claim.OnlyOffsetsScale, claim.OffsetsInWire}

// refute looks for a case that breaks each law with a failed goal.
func (j *judge) refute(ctx context.Context) {
	tried, triedOfForm := 0, map[string]int{}
	for _, f := range j.failures() {
		affected := j.lawsRestingOn(f)
		open := slices.DeleteFunc(slices.Clone(affected), func(law *claim.Law) bool {
			return j.result.Law(law.Name).Counterexample != nil
		})
		line := lineFor(j.rowFor(f.step), f.obligation)
		isFirst := triedOfForm[f.title] == 0
		isUseful := len(open) > 0 || line.Example == ""
		hasTime := tried < maxFailures && triedOfForm[f.title] < maxFailuresOfForm
		isDone := ctx.Err() != nil || j.AnyCase && j.hasConfirmed()
		isWorthTrying := isFirst || isUseful && hasTime
		if isDone || len(affected) == 0 || !isWorthTrying {
			j.leads = append(j.leads, lead{form: f.form, laws: namesOf(affected)})
			continue
		}
		tried++
		triedOfForm[f.title]++
		found := j.follow(f, affected)
		if line.Example == "" {
			line.Example = found.says
		}
		j.leads = append(j.leads, found)
	}
	t1 := j.result.Law(claim.RoundTrip.Name)
	lacksCase := t1 != nil && t1.FailedSteps > 0 && t1.Counterexample == nil
	if lacksCase && j.Drop != 0 {
		t1.Counterexample = j.atSmallWidth(ctx)
	}
}

func (j *judge) hasConfirmed() bool {
	return slices.ContainsFunc(j.leads, func(l lead) bool { return l.confirmed })
}

// failures lists those of changed rules first, since the others may only follow from them.
func (j *judge) failures() []failure {
	var changed, stock []failure
	for _, s := range j.steps {
		if s.rule != "" && j.Source.For(s.row).IsChanged() {
			changed = append(changed, s.failures...)
		} else {
			stock = append(stock, s.failures...)
		}
	}
	return append(changed, stock...)
}

func (j *judge) lawsRestingOn(f failure) (affected []*claim.Law) {
	for _, law := range claim.Inductive {
		if j.result.Law(law.Name) != nil && f.countsFor(law, subject{f.obligation, f.dynamic}) {
			affected = append(affected, law)
		}
	}
	return affected
}

func namesOf(all []*claim.Law) (names []string) {
	for _, law := range all {
		names = append(names, law.Name)
	}
	return names
}

// follow tries a failed goal's examples on the real codec, and says what went wrong in the most telling of them.
func (j *judge) follow(f failure, affected []*claim.Law) lead {
	found := lead{form: f.form, laws: namesOf(affected)}
	found.needsDropped = slices.ContainsFunc(f.mayUse, func(c sideCondition) bool { return c.is&j.Drop != 0 })
	examples := f.examples()
	if examples == nil {
		found.says = "The solver gave no answer on whether this holds: " + f.obligation.Says() +
			" Try another with --solver, or simpler arithmetic in the rule."
		return found
	}
	telling := examples[0]
	for _, e := range examples {
		if j.confirm(e, affected, found.confirmed) && !found.confirmed {
			telling, found.confirmed = e, true
		}
	}
	found.finding, found.tooLarge = telling.explain(), telling.isTooLarge()
	if text := telling.String(); text != "" {
		found.says += " (The solver's case: " + text + ".)"
	}
	return found
}

// explain says which of the goal's facts is false in the example.
func (e *example) explain() finding {
	for _, f := range e.facts {
		if !e.holds(f.holds) {
			return f.explain(e)
		}
	}
	return finding{says: "This fails: " + e.obligation.Says()}
}

// confirm reports whether a case built from the example breaks one of the laws, and keeps it for each that has none.
func (j *judge) confirm(e *example, affected []*claim.Law, isKnown bool) (confirmed bool) {
	cases := e.cases(j.codec)
	for _, law := range affected {
		result := j.result.Law(law.Name)
		if result.Counterexample != nil && (confirmed || isKnown) {
			continue
		}
		if found := j.breakLaw(law, e, cases); found != nil {
			confirmed = true
			if result.Counterexample == nil {
				result.Counterexample = found
			}
		}
	}
	return confirmed
}

func (j *judge) breakLaw(law *claim.Law, e *example, cases []enum.Case) *laws.Exhibit {
	if cases == nil {
		return j.runLength(law, e)
	}
	for _, c := range cases {
		switch {
		case j.isUnfit(c):
		case law == claim.StrictSection:
			if found := j.forge(e, c); found != nil {
				return found
			}
		case j.replay(law, c) != nil:
			return j.replay(law, j.shrink(law, c))
		}
	}
	return nil
}

// isUnfit reports whether a case breaks a side condition, or is past the limits on a type. No law speaks of it.
func (j *judge) isUnfit(c enum.Case) bool {
	n, err := j.codec.Compile(c.Type)
	if err != nil {
		return true
	}
	wire, err := encode(n, &c.Value)
	if err != nil {
		return isRefusal(err)
	}
	return n.Broken(&c.Value, len(wire), model.ByteOffsets)&^j.Drop != 0
}

func isRefusal(err error) bool {
	_, isUnfit := errors.AsType[*model.Unfit](err)
	return isUnfit
}

// atSmallWidth finds the case for a dropped condition. At 256 bits it would not fit in any memory.
func (j *judge) atSmallWidth(ctx context.Context) *laws.Exhibit {
	cfg := j.Config
	cfg.Laws = nil
	found, err := laws.Check(ctx, cfg)
	if err != nil {
		return nil
	}
	return found.Laws[0].Counterexample
}

func (j *judge) replay(law *claim.Law, c enum.Case) *laws.Exhibit {
	if c.Value.Nodes() > maxLemmaNodes && !slices.Contains(linearLaws, law) {
		return nil
	}
	cfg := j.Config
	cfg.Laws = []string{law.Name}
	// A rule cannot see its base, so one prefix shows as much as the thousands that a replay tries.
	found, err := laws.SampleCases(cfg, slices.Values([]enum.Case{c}))
	if err != nil {
		return nil
	}
	return found[0].Counterexample
}

func (j *judge) shrink(law *claim.Law, c enum.Case) enum.Case {
	u, err := enum.New(j.codec, enum.DefaultBounds())
	if err != nil || j.AnyCase || c.Type.Nodes()+c.Value.Nodes() > maxShrunkNodes {
		return c
	}
	return u.Shrink(c, func(smaller enum.Case) bool { return !j.isUnfit(smaller) && j.replay(law, smaller) != nil })
}

func encode(n *model.Node, v *model.Value) ([]byte, error) {
	return guarded.Encode(new(model.Encoder), n, v)
}
