// Package prove proves the round-trip law and strict_section for every type, by running the rules'
// source on symbols and having an SMT solver check each step of an induction. docs/proof.md has the argument.
package prove

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/internal/common/smt"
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
	// NoDrawings leaves the specification out of the result.
	NoDrawings bool
	// Script, if set, is given each step's obligations in SMT-LIB.
	Script func(name, text string) error
}

// Run proves the laws. A refutation is a verdict, not an error. When ctx ends the result is incomplete.
func Run(ctx context.Context, o Options) (*laws.Result, error) { return run(ctx, o, nil) }

func run(ctx context.Context, o Options, onPath func(*path)) (*laws.Result, error) {
	start := time.Now()
	result, err := o.blankResult()
	if err != nil {
		return nil, err
	}
	solvers := make([]*smt.Solver, min(runtime.GOMAXPROCS(0), maxSolvers))
	for i := range solvers {
		solvers[i] = smt.NewSolver(ctx, o.Solver)
		defer solvers[i].Close()
	}
	result.Proof.Solver = solvers[0].Name()
	shared := &setting{rules: o.Source, dropped: o.Drop, keepScripts: o.Script != nil, onPath: onPath}
	shared.findInvariants(solvers[0])
	steps := shared.steps(o.MaxParts, result.Law(strictSection) != nil)
	exploreAll(steps, solvers)
	for _, solver := range solvers {
		if solver.Err != nil && ctx.Err() == nil {
			return nil, solver.Err
		}
	}
	if err := o.writeScripts(steps); err != nil {
		return nil, err
	}
	describe(result, shared, steps)
	if !o.NoDrawings {
		result.Proof.Specification = shared.specify(solvers)
	}
	o.refute(ctx, result, steps)
	if ctx.Err() != nil {
		result.Unfinished = []string{"The rest of the proof, which was stopped: " + context.Cause(ctx).Error() + "."}
	}
	result.Run = laws.Run{Workers: len(solvers), Seconds: time.Since(start).Seconds()}
	return laws.Merge(result) // which derives the verdicts
}

const maxSolvers = 8

func (o *Options) blankResult() (*laws.Result, error) {
	if o.MaxParts < 2 || o.MaxParts > MostParts {
		return nil, fmt.Errorf("--max-parts must be from 2 to %d, not %d", MostParts, o.MaxParts)
	}
	if o.Drop == model.DistinctTags && o.Rules.Dialect.IsSolidity() {
		return nil, errors.New("solidity has no enum tags, so distinct-tags cannot be dropped")
	}
	for _, name := range o.Laws {
		if _, known := provable[name]; !known {
			return nil, fmt.Errorf("prove does not cover %q: it covers %s",
				name, strings.Join(slices.Sorted(maps.Keys(provable)), ", "))
		}
	}
	const unbounded = "unbounded"
	result := &laws.Result{Schema: laws.Schema, Version: laws.Version, Coverage: []laws.Coverage{},
		Proof: &laws.Proof{MaxParts: o.MaxParts},
		Scope: laws.Scope{Types: unbounded, Cases: unbounded, Depth: "any", Dialect: o.Rules.Dialect, WordBits: 256,
			Atoms: []laws.AtomScope{}, Changed: o.Rules.Changes(), Fault: o.Fault, RulesFile: o.RulesFile,
			Dropped: o.Drop, Method: laws.Induction}}
	for _, law := range laws.All() {
		_, covered := provable[law.Name]
		if covered && (len(o.Laws) == 0 || slices.Contains(o.Laws, law.Name)) {
			law.OwnScope = false
			result.Laws = append(result.Laws, laws.LawResult{Law: law})
		}
	}
	return result, nil
}

func (s *setting) steps(maxParts int, withDual bool) (steps []*step) {
	for _, f := range formsOf(s.rules.Dialect, maxParts) {
		for branch := range f.branches() {
			steps = append(steps, s.newStep(f, roundTripStep(branch)))
		}
		if withDual {
			dual := s.newStep(f, dualStep)
			dual.isDual = true
			steps = append(steps, dual)
		}
	}
	return append(steps, s.newStep(form{Type: &model.Type{}, title: "any number of elements"}, listLemma))
}

func exploreAll(steps []*step, solvers []*smt.Solver) {
	var (
		taken atomic.Int64
		group sync.WaitGroup
	)
	for _, solver := range solvers {
		group.Go(func() {
			// The widest forms are last, and take longest.
			for i := len(steps) - int(taken.Add(1)); i >= 0; i = len(steps) - int(taken.Add(1)) {
				steps[i].explore(solver)
			}
		})
	}
	group.Wait()
}

func (o *Options) writeScripts(steps []*step) error {
	for i := 0; o.Script != nil && i < len(steps); i++ {
		s, direction := steps[i], "round-trip"
		if s.isDual {
			direction = "strict"
		}
		kind := strings.ReplaceAll(s.Kind.String(), " ", "-")
		if s.rule == "" {
			kind = "elements"
		}
		text := "; " + s.title + ", " + direction +
			". Each check-sat negates one obligation, which holds if the answer is unsat.\n"
		err := o.Script(fmt.Sprintf("%04d-%s-%s.smt2", i, kind, direction), text+smt.Preamble+s.script.String())
		if err != nil {
			return err
		}
	}
	return nil
}
