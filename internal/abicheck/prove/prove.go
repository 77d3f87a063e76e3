package prove

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/laws"
	"example.com/abicheck/model"
)

// The default and the limit of [Options.MaxParts].
const (
	DefaultParts = 16
	MostParts    = 64
)

// Options say what to prove, and with what.
type Options struct {
	// Config has the laws, the dropped condition, and the rules as the real codec runs them, which confirms
	// counterexamples.
	laws.Config
	// Source is the same rules.
	Source *interp.Rules
	// Solver is a command line.
	Solver []string
	// MaxParts bounds the members of a tuple and the constructors of an enum.
	MaxParts int
	// The next six are for tests that prove thousands of changes.

	// Solvers, if set, are used in place of Solver, and left open.
	Solvers []*smt.Solver
	// Memo, if set, has the solver's answers from earlier runs.
	Memo *smt.Memo
	// OnlyChanged takes the steps of the stock rules as proved, where the change cannot affect them.
	OnlyChanged bool
	// NoCrossCheck leaves out the concrete cases, and NoDrawings the specification.
	NoCrossCheck, NoDrawings bool
	// AnyCase is content with one counterexample to one law, and does not shrink it.
	AnyCase bool

	// Script, if set, is given each step's obligations in SMT-LIB.
	Script func(name, text string) error
}

// Run proves the laws. A refutation is a verdict, not an error. When ctx ends the result is incomplete.
func Run(ctx context.Context, o Options) (*laws.Result, error) { return run(ctx, o, testHooks{}) }

func run(ctx context.Context, o Options, hooks testHooks) (*laws.Result, error) {
	start := time.Now()
	result, err := o.blankResult()
	if err != nil {
		return nil, err
	}
	solvers := o.Solvers
	if solvers == nil {
		solvers = newSolvers(ctx, o.Solver)
		defer closeAll(solvers)
	}
	result.Proof.Solver = solvers[0].Name()
	shared := &setting{rules: o.Source, dropped: o.Drop, waived: o.Rules.Waived, keepScripts: o.Script != nil,
		testHooks: hooks, memo: cmp.Or(o.Memo, &smt.Memo{})}
	shared.findInvariants(solvers[0])
	steps := shared.steps(o.forms(shared), result.Law(claim.StrictSection.Name) != nil)
	exploreAll(steps, solvers)
	shared.asksEnd = slices.ContainsFunc(steps, func(s *step) bool { return s.calledEnd })
	for _, solver := range solvers {
		switch {
		case solver.Err == nil || ctx.Err() != nil:
		case errors.Is(solver.Err, smt.ErrSilent):
			result.Unfinished = []string{"The rest of the proof: " + solver.Err.Error() + "."}
		default:
			return nil, solver.Err
		}
	}
	if err := o.writeScripts(steps); err != nil {
		return nil, err
	}
	j := &judge{Options: &o, setting: shared, steps: steps, result: result, codec: o.Rules.Codec(),
		hasValue: map[string]bool{}}
	if err := j.conclude(ctx, solvers); err != nil {
		return nil, err
	}
	if !o.NoDrawings {
		result.Proof.Specification = shared.specify(solvers)
	}
	if ctx.Err() != nil {
		result.Unfinished = []string{"The rest of the proof, which was stopped: " + context.Cause(ctx).Error() + "."}
	}
	if result.Unfinished != nil && !j.hasConfirmed() {
		result.Causes = nil // a solver that has stopped says nothing about the rules
	}
	result.Run = laws.Run{Workers: len(solvers), Seconds: time.Since(start).Seconds()}
	return laws.Merge(result) // which derives the verdicts
}

// conclude fills the result in, all but its verdicts.
func (j *judge) conclude(ctx context.Context, solvers []*smt.Solver) error {
	j.describe()
	j.account()
	j.refute(ctx)
	if !j.NoCrossCheck {
		if err := j.crossCheck(ctx); err != nil {
			return err
		}
	}
	j.findEmptyForms()
	j.stateConditions(solvers)
	j.findCauses()
	return nil
}

func (o *Options) forms(shared *setting) []form {
	forms := formsOf(o.Rules.Dialect, o.MaxParts)
	stockStepsHold := len(shared.lost) == 0 && o.Source.TagBytes() == 0 && o.Drop == 0
	if !o.OnlyChanged || !stockStepsHold {
		return forms
	}
	return slices.DeleteFunc(forms, func(f form) bool { return !o.Source.For(f.row).IsChanged() })
}

func checkMaxParts(n int) error {
	if n < 2 || n > MostParts {
		return fmt.Errorf("--max-parts must be from 2 to %d, not %d", MostParts, n)
	}
	return nil
}

func (o *Options) blankResult() (*laws.Result, error) {
	if err := checkMaxParts(o.MaxParts); err != nil {
		return nil, err
	}
	if o.Drop == model.DistinctTags && o.Rules.Dialect.IsSolidity() {
		return nil, errors.New("solidity has no enum tags, so distinct-tags cannot be dropped")
	}
	covered := namesOf(claim.Inductive)
	for _, name := range o.Laws {
		if !slices.Contains(covered, name) {
			return nil, fmt.Errorf("prove does not cover %q: it covers %s",
				name, strings.Join(slices.Sorted(slices.Values(covered)), ", "))
		}
	}
	const unbounded = "unbounded"
	result := &laws.Result{Schema: laws.Schema, Version: laws.Version, Coverage: []laws.Coverage{},
		Proof: &laws.Proof{MaxParts: o.MaxParts},
		Scope: laws.Scope{Types: unbounded, Cases: unbounded, Depth: "any", Dialect: o.Rules.Dialect, WordBits: 256,
			Atoms: []laws.AtomScope{}, Changed: o.Rules.Changes(), Fault: o.Fault, RulesFile: o.RulesFile,
			Dropped: o.Drop, Waived: o.Rules.Waived, Method: laws.Induction}}
	for _, law := range laws.All() {
		isAsked := len(o.Laws) == 0 || slices.Contains(o.Laws, law.Name)
		if isAsked && slices.Contains(covered, law.Name) {
			law.OwnScope = false
			result.Laws = append(result.Laws, laws.LawResult{Law: law})
		}
	}
	return result, nil
}

func (s *setting) steps(forms []form, withDual bool) (steps []*step) {
	for _, f := range forms {
		isWideChoice := f.Kind.IsChoice() && len(f.Parts) >= summarizedFrom
		if isWideChoice && !s.noShortcuts {
			made := &summary{broken: make([]bool, len(relations))}
			steps = append(steps, s.newStep(f, made.prove))
			steps[len(steps)-1].proves = made
		}
		for branch := range f.branches() {
			each := s.newStep(f, roundTripStep(branch))
			each.branch = branch
			steps = append(steps, each)
		}
		if withDual {
			dual := s.newStep(f, dualStep)
			dual.isDual = true
			steps = append(steps, dual)
		}
	}
	return append(steps, s.newStep(form{Type: &model.Type{}, title: "any number of elements"}, listLemma))
}

// exploreAll runs the steps. Those of one form go to one solver, since they may share a summary.
func exploreAll(steps []*step, solvers []*smt.Solver) {
	byForm := runsOf(steps, func(s *step) *model.Type { return s.Type })
	shareOut(len(byForm), solvers, func(i int, solver *smt.Solver) { exploreForm(byForm[i], solver) })
}

func (o *Options) writeScripts(steps []*step) error {
	if o.Script == nil {
		return nil
	}
	for i, s := range steps {
		direction := "round-trip"
		if s.isDual {
			direction = "strict"
		}
		kind := strings.ReplaceAll(s.Kind.String(), " ", "-")
		switch {
		case s.rule == "":
			kind = "elements"
		case s.row.Arguments:
			kind = "arguments"
		}
		text := "; " + s.title + ", " + direction +
			". Each check-sat negates one obligation, which holds if the answer is unsat.\n"
		err := o.Script(fmt.Sprintf("%04d-%s-%s.smt2", i, kind, direction), text+smt.Preamble+s.script)
		if err != nil {
			return err
		}
	}
	return nil
}
