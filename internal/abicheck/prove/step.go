package prove

import (
	"slices"
	"strings"

	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/model"
)

// A step is one part of the induction, for one form, with what its paths showed.
type step struct {
	*setting
	form
	// body runs one path.
	body func(*path)
	// isDual marks the step that decodes first. Only strict_section rests on it.
	isDual bool

	waiting        [][]bool
	needsUnrolling bool

	finished int
	cases    []string
	reached  map[branch]bool
	// tallies is indexed by obligation, and then by 1 for a dynamic node.
	tallies  [obligations][2]tally
	failures []failure
	// unrolled is where a loop was cut, and gap says why the step shows nothing.
	unrolled, gap string
	script        strings.Builder
}

// A setting is what all steps share.
type setting struct {
	rules      *interp.Rules
	invariants []invariant
	dropped    model.Conditions
	// keepScripts writes each question down. onPath lets a test see each finished path.
	keepScripts bool
	onPath      func(*path)
}

type branch struct {
	interp.Site
	holds bool
}

func (b branch) String() string {
	if b.holds {
		return b.Text
	}
	return "!(" + b.Text + ")"
}

type tally struct {
	proved, failed uint64
	needed         model.Conditions
}

// A failure is a claim that the solver did not prove.
type failure struct {
	*path
	claim
	// refutation is satisfiable where the claim fails, unless the solver gave no answer.
	refutation smt.Bool
	answer     smt.Answer
}

func (s *setting) newStep(f form, body func(*path)) *step {
	return &step{setting: s, form: f, body: body, reached: map[branch]bool{}}
}

func (s *step) leaveGap(why string) {
	if s.gap == "" {
		s.gap = why
	}
}

// settle checks a path's claims.
func (s *step) settle(p *path, how stop) {
	s.needsUnrolling = s.needsUnrolling || how == loopsOverItems
	if how == stuck {
		return
	}
	// Anything follows from hypotheses that contradict each other.
	if answer := p.scope.Check(smt.Truth(true)); answer != smt.Sat {
		s.leaveGap("the solver did not find a case that takes one of the paths: it said " + string(answer))
		return
	}
	var plain, questions []smt.Bool
	for _, c := range p.claims {
		if c.mayUse == nil {
			plain = append(plain, c.goal)
		}
	}
	// One question usually settles all the claims that use no side condition.
	allHold := p.scope.Check(smt.All(plain...).Not()) == smt.Unsat
	for _, c := range p.claims {
		refutation, needed, answer := c.goal.Not(), model.Conditions(0), smt.Unsat
		if c.mayUse != nil || !allHold {
			refutation, needed, answer = p.check(c)
		}
		s.record(failure{p, c, refutation, answer}, needed)
		questions = append(questions, refutation)
	}
	if s.keepScripts {
		s.writeScript(p, questions)
	}
	if how == finished {
		s.finish(p)
	}
}

// check proves a claim from the fewest side conditions that it can.
func (p *path) check(c claim) (refutation smt.Bool, needed model.Conditions, answer smt.Answer) {
	usable := slices.DeleteFunc(slices.Clone(c.mayUse), func(s sideCondition) bool { return s.is&p.dropped != 0 })
	for subset := range 1 << len(usable) {
		given := []smt.Bool{c.goal.Not()}
		needed = 0
		for i, s := range usable {
			if subset>>i&1 == 1 {
				given, needed = append(given, s.holds), needed|s.is
			}
		}
		refutation = smt.All(given...)
		answer = p.scope.Check(refutation)
		if answer == smt.Unsat {
			break
		}
	}
	return refutation, needed, answer
}

func (s *step) record(f failure, needed model.Conditions) {
	t := &s.tallies[f.obligation][0]
	if f.dynamic {
		t = &s.tallies[f.obligation][1]
	}
	if f.answer == smt.Unsat {
		t.proved++
		t.needed |= needed
		return
	}
	const keptPerObligation = 3
	t.failed++
	if t.failed <= keptPerObligation {
		s.failures = append(s.failures, f)
	}
}

func (s *step) finish(p *path) {
	s.finished++
	label := "static"
	if p.dynamic {
		label = "dynamic"
	}
	for _, condition := range p.conditions {
		if !strings.Contains(strings.ToLower(condition), "dynamic") && !strings.Contains(label, condition) {
			label += " with " + condition
		}
	}
	s.cases = append(s.cases, label)
	if s.onPath != nil {
		s.onPath(p)
	}
}

func (s *step) writeScript(p *path, refutations []smt.Bool) {
	var questions strings.Builder
	for i, refutation := range refutations {
		questions.WriteString("; " + obligationTexts[p.claims[i].obligation].says + "\n" + p.scope.Question(refutation))
	}
	s.script.WriteString("\n; A path.\n(push 1)\n" + p.scope.Script() + questions.String() + "(pop 1)\n")
}
