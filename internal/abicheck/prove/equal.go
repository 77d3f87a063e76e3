package prove

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/model"
)

// The equal*.go files prove that two sets of rules write the same bytes, by induction on the type.
//
// The hypothesis, for a part: both sides give it one Dynamic and one Head, and they refuse the same values. When
// they put any other value at one site, they write the same words and return the same end. For a static part the two
// sites may have different cursors. Each side writes a word at most once, and only in the part's own head and tail.
//
// The step for a form runs both sides' Layout and Encode over the same symbolic parts, and shows the same of the
// node (equal_step.go). So the bytes are equal for every type that is built from forms whose steps hold, whatever
// the other forms do. Solcore has no tuple, and its tup of a chain of pairs stands for one (equal_chain.go).

// EqualOptions say which rules to compare, and with what.
type EqualOptions struct {
	// Sides are the old rules and the new.
	Sides    [2]*interp.Rules
	Solver   []string
	MaxParts int
}

// An Equality is what the steps showed.
type Equality struct {
	Solver string
	// Forms has those of the grammar that both sides have.
	Forms []FormEquality
	// Unshared names the forms, and the atoms, that only one side has.
	Unshared []string
}

// A FormEquality is what the steps of one row of the grammar showed.
type FormEquality struct {
	model.Form
	// Equal and Open name the types of the form whose steps hold, and the others.
	Equal, Open []string
	// Unrolled is where a loop was run for only the first [interp.Unrolled] lengths.
	Unrolled string
	// Why says what is wrong with the first step that is open.
	Why string
	// Cases are those on which the solver expects the bytes to differ. Only a real codec can confirm one.
	// Between two languages they are Solcore's, but for the tuple that a step is about.
	Cases []enum.Case
}

// An equality is what the steps of one comparison share.
type equality struct {
	sides [2]*setting
	// spreadsAlike is set if the hypothesis also says that both sides mark the same parts as Spread.
	spreadsAlike bool
}

// Equal runs the steps. When ctx ends, those that are left are open.
func Equal(ctx context.Context, o EqualOptions) (*Equality, error) {
	if err := checkMaxParts(o.MaxParts); err != nil {
		return nil, err
	}
	solvers := newSolvers(ctx, o.Solver)
	defer closeAll(solvers)
	q := &equality{}
	for i, rules := range o.Sides {
		q.sides[i] = &setting{rules: rules}
		q.sides[i].findInvariants(solvers[0])
	}
	forms, unshared := q.sharedForms(o.MaxParts)
	q.findSpread(forms, solvers[0])
	var steps []*step
	for _, f := range forms {
		for branch := range f.branches() {
			steps = append(steps, q.sides[0].newStep(f, q.step(branch)))
		}
	}
	exploreAll(steps, solvers)
	for _, solver := range solvers {
		if solver.Err != nil && ctx.Err() == nil && !errors.Is(solver.Err, smt.ErrSilent) {
			return nil, solver.Err
		}
	}
	result := &Equality{Solver: solvers[0].Name(), Unshared: unshared}
	for _, row := range runsOf(steps, func(s *step) string { return s.row.Name }) {
		result.Forms = append(result.Forms, q.summarize(row))
	}
	return result, nil
}

// runsOf cuts a list where the key changes.
func runsOf[T any, K comparable](all []T, key func(T) K) (runs [][]T) {
	for i, x := range all {
		if i == 0 || key(x) != key(all[i-1]) {
			runs = append(runs, nil)
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], x)
	}
	return runs
}

func (q *equality) dialect(side int) model.Dialect { return q.sides[side].rules.Dialect }

// caseDialect is the one in which cases are built.
func (q *equality) caseDialect() model.Dialect {
	if q.dialect(0).IsSolidity() {
		return q.dialect(1)
	}
	return q.dialect(0)
}

// sharedForms returns the forms that both sides have, and names the rest.
func (q *equality) sharedForms(maxParts int) (shared []form, unshared []string) {
	all := [2][]form{formsOf(q.dialect(0), maxParts), formsOf(q.dialect(1), maxParts)}
	for side, forms := range all {
		for _, row := range runsOf(forms, func(f form) string { return f.row.Name }) {
			var alone []form
			for _, f := range row {
				isIn := func(g form) bool {
					return g.row.Name == f.row.Name && g.Size == f.Size && len(g.Parts) == len(f.Parts) &&
						len(g.Names) == len(f.Names)
				}
				switch {
				case slices.ContainsFunc(shared, isIn):
				case slices.ContainsFunc(all[1-side], isIn) || isChain(f):
					shared = append(shared, f)
				case f.Kind != model.Tup: // which stands for a tuple
					alone = append(alone, f)
				}
			}
			switch {
			case len(alone) == len(row):
				unshared = append(unshared, row[0].row.Name)
			case len(alone) > 0:
				unshared = append(unshared, "the other sizes of "+row[0].row.Name)
			}
		}
	}
	return shared, unshared
}

// findSpread keeps Spread in the hypothesis if the layout rules of some small forms do. The steps prove it again.
func (q *equality) findSpread(forms []form, solver *smt.Solver) {
	const partsTried = 3
	q.spreadsAlike = true
	for _, f := range forms {
		if f.row.Arguments || len(f.Parts) > partsTried || len(f.Names) > partsTried {
			continue
		}
		q.sides[0].newStep(f, func(p *path) {
			nodes := q.layOut(p)
			if p.scope.Check(nodes[0].frame.Spread.Is(nodes[1].frame.Spread).Not()) != smt.Unsat {
				q.spreadsAlike = false
			}
			panic(stuck) // there is nothing to settle
		}).explorePaths(solver, false)
	}
}

// summarize sums up the steps of one row.
func (q *equality) summarize(steps []*step) FormEquality {
	result := FormEquality{Form: steps[0].row}
	outlines := runsOf(steps, func(s *step) *model.Type { return s.Type })
	for _, run := range runsOf(outlines, openSorts) {
		name, open := q.nameOf(run, len(run) == len(outlines)), openSorts(run[0])
		switch open {
		case [2]bool{}:
			result.Equal = append(result.Equal, name)
		case [2]bool{true, true}:
			result.Open = append(result.Open, name)
		default:
			result.Open = append(result.Open, layoutSort(open[1])+" "+name)
			result.Equal = append(result.Equal, layoutSort(open[0])+" "+name)
		}
	}
	const mostFailures = 6
	var failures []failure
	for _, s := range steps {
		failures = append(failures, s.failures...)
		if s.unrolled != "" {
			result.Unrolled = s.unrolled
		}
		if s.gap != nil && result.Why == "" {
			result.Why = s.gap.says
		}
	}
	for _, f := range failures[:min(len(failures), mostFailures)] {
		for _, e := range f.examples() {
			result.Cases = append(result.Cases, e.cases(q.caseDialect().Codec())...)
			broken := slices.IndexFunc(f.facts, func(x fact) bool { return !e.holds(x.holds) })
			if broken >= 0 && result.Why == "" {
				result.Why = fmt.Sprintf("%s For example: %s.", f.facts[broken].explain(e).says, e)
			}
		}
	}
	if result.Open != nil && result.Why == "" {
		result.Why = "The solver gave no answer."
	}
	return result
}

// openSorts says whether the steps of one outline leave its static types open, and its dynamic ones.
// A sort of which it has no type goes with the other.
func openSorts(steps []*step) (open [2]bool) {
	var isMet [2]bool
	for _, s := range steps {
		if s.gap != nil || s.tallies[subject{obligation: hasLayout}] != nil {
			return [2]bool{true, true}
		}
		for subject, tally := range s.tallies {
			sort := 0
			if subject.dynamic {
				sort = 1
			}
			isMet[sort] = true
			open[sort] = open[sort] || tally.failed > 0
		}
	}
	if !isMet[0] || !isMet[1] {
		showsNothing := !isMet[0] && !isMet[1]
		isOpen := open[0] || open[1] || showsNothing
		return [2]bool{isOpen, isOpen}
	}
	return open
}

// nameOf names a run of a row's outlines.
func (q *equality) nameOf(run [][]*step, isWholeRow bool) string {
	first, last := run[0][0].form, run[len(run)-1][0].form
	const fewAtoms = 3
	switch d := q.caseDialect(); {
	case first.Kind.IsAtom() && len(run) <= fewAtoms:
		var names []string
		for _, outline := range run {
			names = append(names, outline[0].name(d))
		}
		return strings.Join(names, "; ")
	case isWholeRow && !first.Kind.IsAtom():
		return first.title
	case len(run) == 1:
		return first.name(d)
	case first.Kind.IsAtom() && !first.row.Enumerated:
		return first.name(d) + " to " + last.name(d)
	case last.countInWords() == "":
		return last.name(d)
	}
	fewest := max(len(first.Parts), len(first.Names))
	return fmt.Sprintf("%s of %d to %s", last.row.Name, fewest, last.countInWords())
}
