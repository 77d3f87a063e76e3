package prove

import (
	"slices"
	"strings"

	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/model"
)

// A step is one part of the induction, for one form, with what its paths showed.
type step struct {
	*setting
	form
	// body runs one path.
	body func(*path)
	// isDual marks the step that decodes first. Any other encodes a value of one branch.
	isDual bool
	branch int
	// proves is set for the step that makes a summary, and assumes for one that has run on it.
	proves, assumes *summary

	waiting        [][]bool
	needsUnrolling bool

	finished int
	cases    []string
	reached  map[branch]bool
	tallies  map[subject]*tally
	failures []failure
	// needed has the side conditions that its goals rested on.
	needed []need
	// witnesses has a finished path for each sort of layout, and refusals the paths that a Require ended.
	witnesses map[bool]*path
	refusals  []refusal
	// asked names the conditions of the rules that it met.
	asked []string
	// calledEnd is set if a decoder asked for the reader's end, and usedTags if a rule wrote or tested a hashed tag.
	calledEnd, usedTags bool
	// unrolled is where a loop was cut, and gap says why the step shows nothing.
	unrolled string
	gap      *finding
	script   string
}

// A setting is what all steps share.
type setting struct {
	rules      *interp.Rules
	invariants []*invariant
	// memo may be nil.
	memo *smt.Memo
	// lost has the invariants that a changed Layout does not keep.
	lost []lostInvariant
	// dropped and waived are the side conditions, of the model and of the rules, that are not assumed.
	dropped model.Conditions
	waived  string
	// asksEnd is set, once the steps have run, if any called End.
	asksEnd bool
	// keepScripts writes each question down.
	keepScripts bool
	testHooks
}

// testHooks are set only by this package's tests.
type testHooks struct {
	// onPath sees each finished path.
	onPath func(*path)
	// noShortcuts makes no summary of a choice, and forks wherever a child may be refused.
	noShortcuts bool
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

// A subject is an obligation on static nodes, or on dynamic ones.
type subject struct {
	obligation claim.Obligations
	dynamic    bool
}

type tally struct {
	proved, failed uint64
	// needed names the side conditions that proving it took.
	needed []string
}

// A failure is a goal that the solver did not prove.
type failure struct {
	*path
	goal
	// refutation is satisfiable where the goal fails, unless the solver gave no answer.
	refutation smt.Bool
	answer     smt.Answer
}

func (s *setting) newStep(f form, body func(*path)) *step {
	return &step{setting: s, form: f, body: body, reached: map[branch]bool{}, tallies: map[subject]*tally{},
		witnesses: map[bool]*path{}}
}

func (s *step) leaveGap(why string, at ...origin) {
	if s.gap == nil {
		s.gap = &finding{at, why}
	}
}

// succeeded reports whether the step showed all that it had to.
func (s *step) succeeded() bool { return s.gap == nil && len(s.failures) == 0 }

// settle checks a path's goals.
func (s *step) settle(p *path, how stop) {
	s.needsUnrolling = s.needsUnrolling || how == loopsOverItems
	if how == stuck {
		return
	}
	// Anything follows from hypotheses that contradict each other.
	if answer := p.scope.Check(smt.Truth(true)); answer != smt.Sat {
		s.leaveGap("The solver did not find a case that takes one of the paths: it said " + string(answer) + ".")
		return
	}
	p.requireRanges()
	var plain, questions []smt.Bool
	for _, g := range p.goals {
		if g.mayUse == nil && !g.isProved {
			plain = append(plain, g.holds)
		}
	}
	// One question usually settles all the goals that use no side condition.
	allHold := p.scope.Check(smt.All(plain...).Not()) == smt.Unsat
	for _, g := range p.goals {
		tried := attempt{refutation: g.holds.Not(), answer: smt.Unsat}
		isSettled := g.isProved || allHold
		if g.mayUse != nil || !isSettled {
			tried = p.check(g)
		}
		s.record(failure{p, g, tried.refutation, tried.answer}, tried.needs)
		questions = append(questions, tried.refutation)
	}
	if s.keepScripts {
		s.writeScript(p, questions)
	}
	if how == finished {
		s.finish(p)
	}
}

func (s *step) record(f failure, needs []need) {
	key := subject{f.obligation, f.dynamic}
	if s.tallies[key] == nil {
		s.tallies[key] = &tally{}
	}
	t := s.tallies[key]
	if f.answer != smt.Unsat {
		const keptPerObligation = 3
		t.failed++
		if t.failed <= keptPerObligation {
			s.failures = append(s.failures, f)
		}
		return
	}
	t.proved++
	for _, each := range needs {
		t.needed = appendNew(t.needed, each.name())
		s.needed = appendNew(s.needed, each)
	}
}

func appendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

func layoutSort(dynamic bool) string {
	if dynamic {
		return "dynamic"
	}
	return "static"
}

func (s *step) finish(p *path) {
	if s.proves != nil { // which has run no value
		return
	}
	s.finished++
	if !s.isDual {
		s.cases = append(s.cases, p.label())
	}
	if len(s.rules.Conditions()) > 0 { // otherwise no one asks, and the path's terms can go
		s.witnesses[p.dynamic] = p
	}
	if s.onPath != nil {
		s.onPath(p)
	}
}

func (s *step) writeScript(p *path, refutations []smt.Bool) {
	var questions strings.Builder
	for i, refutation := range refutations {
		questions.WriteString("; " + p.goals[i].obligation.Says() + "\n" + p.scope.Question(refutation))
	}
	s.script += "\n; A path.\n(push 1)\n" + p.scope.Script() + questions.String() + "(pop 1)\n"
}
