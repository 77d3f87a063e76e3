package prove

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/internal/core/claim"
)

// Past these a step is incomplete.
const (
	maxPaths     = 2000
	maxDecisions = 2000
)

// A path is one run of a step, on which every condition has gone one way.
// Each path runs the step from the start, and follows the decisions that it inherits.
type path struct {
	*step
	scope     *smt.MemoScope
	decisions []bool
	taken     int
	// unrolling gives a list each length up to [interp.Unrolled] in turn, in place of a free one.
	unrolling bool
	dynamic   bool
	// tests has the source's conditions with symbols, for the report.
	tests []sourceTest
	// went has every condition with symbols, as it went.
	went []smt.Bool
	// function is the one that is running, and line is where it last called its Writer or Reader.
	function function
	line     string
	goals    []goal
	// ranges are the bounds on what the Writer and Reader were given, which must hold within Go's limits.
	ranges []fact
	limits []smt.Bool
	// symbols has what a counterexample is made from.
	symbols map[string]smt.Term
	// unsized names the numbers among them that do not make a counterexample any larger.
	unsized []string
	node    *node
	// watched are the runs on the node itself, for counterexamples and tests.
	encoded *encoding
	decoded *decoding
}

// A sourceTest is a condition in the source as it went on one path, with its formula there.
type sourceTest struct {
	branch
	condition smt.Bool
}

// A stop ends a path early. Its goals so far are still checked.
type stop uint8

const (
	finished stop = iota
	// refused: the strict decoder does not accept the wire.
	refused
	// unfit: the value does not meet a condition of the rules, so no law speaks of it.
	unfit
	// failed: a goal that the rest of the step would build on is false.
	failed
	// cut: a loop has been unrolled as far as it goes.
	cut
	// loopsOverItems: a rule takes one item of a list of free length.
	loopsOverItems
	// stuck: the step has a gap.
	stuck
)

// explore runs every path of the step.
func (s *step) explore(solver *smt.Solver) {
	s.explorePaths(solver, false)
	if s.needsUnrolling {
		s.explorePaths(solver, true)
	}
	hasResult := s.finished > 0 || len(s.failures) > 0 || len(s.refusals) > 0
	if !hasResult && s.proves == nil {
		s.leaveGap("No path through the rule can be finished, so there is nothing to prove.")
	}
}

func (s *step) explorePaths(solver *smt.Solver, unrolling bool) {
	memo := cmp.Or(s.memo, &smt.Memo{})
	s.waiting = [][]bool{nil}
	for tried := 0; len(s.waiting) > 0 && s.gap == nil; tried++ {
		if tried == maxPaths {
			s.leaveGap(fmt.Sprintf("The rule takes more than %d paths. Try a lower --max-parts.", maxPaths))
			return
		}
		last := len(s.waiting) - 1
		p := &path{step: s, scope: memo.NewScope(solver), decisions: s.waiting[last], unrolling: unrolling,
			symbols: map[string]smt.Term{}}
		s.waiting = s.waiting[:last]
		s.settle(p, p.run())
	}
}

func (p *path) run() (how stop) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case stop:
			how = failure
		case *interp.Error:
			p.leaveGap(sentence(failure.Message), origin{p.function, failure.Where})
			how = stuck
		default:
			panic(failure)
		}
	}()
	p.body(p)
	return finished
}

// blame runs one of a rule's functions, whose panic breaks that obligation.
func (p *path) blame(o claim.Obligations, f function, run func()) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case interp.Panic:
			at := origin{p.function, cmp.Or(failure.Where, p.line)}
			p.fail(o, at.says("The rule panics: "+failure.Message+"."))
		default:
			panic(failure)
		}
	}()
	p.function, p.line = f, ""
	run()
}

// panicIf is how the Writer and Reader refuse a misuse.
func panicIf(misuse bool, message string) {
	if misuse {
		panic(interp.Panic{Message: message})
	}
}

// Decide forks the path if the condition can go both ways.
func (p *path) Decide(condition smt.Bool, site *interp.Site) bool {
	holds, isConstant := condition.Constant()
	if !isConstant {
		holds = p.fork(condition)
	}
	if site != nil {
		p.reached[branch{*site, holds}] = true
	}
	if site != nil && !isConstant {
		p.tests = append(p.tests, sourceTest{branch{*site, holds}, condition})
	}
	return holds
}

func (p *path) fork(condition smt.Bool) bool {
	if p.taken == maxDecisions {
		p.giveUp(fmt.Sprintf("One path tests more than %d conditions.", maxDecisions))
	}
	if p.taken == len(p.decisions) {
		// Only a definite "unsat" drops a side.
		holds := p.scope.Check(condition) != smt.Unsat
		if holds && p.scope.Check(condition.Not()) != smt.Unsat {
			p.waiting = append(p.waiting, append(slices.Clone(p.decisions), false))
		}
		p.decisions = append(p.decisions, holds)
	}
	holds := p.decisions[p.taken]
	p.taken++
	if !holds {
		condition = condition.Not()
	}
	p.scope.Assume(condition)
	p.went = append(p.went, condition)
	return holds
}

func (p *path) decide(condition smt.Bool) bool { return p.Decide(condition, nil) }

// Cut ends the path, and leaves the step with a bound.
func (p *path) Cut(where string) {
	p.unrolled = where
	panic(cut)
}

func (p *path) giveUp(why string) {
	p.leaveGap(why, p.here())
	panic(stuck)
}

// pick returns the number from 0 to n-1 that x is, on a path of its own for each. It is -1 for any other.
func (p *path) pick(x smt.Int, n int) int {
	for i := range n {
		if p.decide(x.Is(smt.Num(i))) {
			return i
		}
	}
	return -1
}

// natural returns the symbol of that name, which is at least 0.
func (p *path) natural(name string, magnitude int) smt.Int {
	x := smt.FreeInt(name, float64(magnitude))
	if p.symbols[name] == nil {
		p.symbols[name] = x
		p.scope.Assume(x.AtLeast(zero))
		p.limits = append(p.limits, x.AtMost(smt.Num(magnitude)))
	}
	return x
}

// unsizedNatural is natural for a number that is no width, length or position in a case.
func (p *path) unsizedNatural(name string, magnitude int) smt.Int {
	p.unsized = appendNew(p.unsized, name)
	return p.natural(name, magnitude)
}

func (p *path) flag(name string) smt.Bool {
	p.symbols[name] = smt.FreeBool(name)
	return smt.FreeBool(name)
}

func (p *path) word(name string) smt.Word {
	p.symbols[name] = smt.FreeWord(name)
	return smt.FreeWord(name)
}

var zero, one = smt.Num(0), smt.Num(1)
