package prove

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"example.com/abicheck/internal/abicheck/formula"
	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/laws"
)

// This file says when each drawing applies.

// A drawnPath is one path of an encoder, with what it wrote.
type drawnPath struct {
	*path
	// drawing is nil for a path that was cut short. The conditions of the others must still leave it out.
	drawing *laws.Drawing
}

// A drawnCase is a drawing under one set of conditions, with the branches for which that is so.
type drawnCase struct {
	drawing    laws.Drawing
	conditions []string
	branches   []int
}

func (s *setting) drawingsOf(f form, solver *smt.Solver) (drawings []laws.Drawing, missing string) {
	var cases []drawnCase
	for branch := range f.branches() {
		var paths []drawnPath
		missing = cmp.Or(missing, s.eachPath(f, solver, func(p *path) { drawPath(p, branch, &paths) },
			func() { paths = nil }))
		for _, p := range paths {
			if p.drawing != nil {
				cases = withCase(cases, *p.drawing, p.conditionsAmong(paths, branch, solver), branch)
			}
		}
	}
	for _, c := range cases {
		i := slices.IndexFunc(drawings, func(d laws.Drawing) bool {
			d.When = nil
			return reflect.DeepEqual(d, c.drawing)
		})
		if i < 0 {
			i = len(drawings)
			drawings = append(drawings, c.drawing)
		}
		drawings[i].When = append(drawings[i].When, c.alternatives(f)...)
	}
	for i := range drawings {
		drawings[i].When = withoutNarrower(drawings[i].When)
	}
	// A static layout is the simpler, so it comes first.
	slices.SortStableFunc(drawings, func(a, b laws.Drawing) int { return len(a.Cells) - len(b.Cells) })
	return drawings, missing
}

// drawPath adds a path to the list, however it ends.
func drawPath(p *path, branch int, paths *[]drawnPath) {
	defer func() {
		ending := recover()
		switch ending {
		case nil:
			return
		case failed:
			*paths = append(*paths, drawnPath{p, &laws.Drawing{Fault: "The rule panics."}})
		case cut:
			*paths = append(*paths, drawnPath{path: p})
		}
		panic(ending)
	}()
	drawing := drawEncoder(p, branch)
	*paths = append(*paths, drawnPath{p, &drawing})
}

func withCase(cases []drawnCase, d laws.Drawing, conditions []string, branch int) []drawnCase {
	for i, c := range cases {
		if slices.Equal(c.conditions, conditions) && reflect.DeepEqual(c.drawing, d) {
			cases[i].branches = appendNew(c.branches, branch)
			return cases
		}
	}
	return append(cases, drawnCase{d, conditions, []int{branch}})
}

func (c drawnCase) alternatives(f form) (when [][]string) {
	if len(c.branches) == f.branches() {
		return [][]string{c.conditions}
	}
	for _, branch := range c.branches {
		when = append(when, append([]string{"the value is " + f.Constructor(branch)}, c.conditions...))
	}
	return when
}

// withoutNarrower drops each alternative that has all the conditions of another, and more.
func withoutNarrower(when [][]string) (kept [][]string) {
	for _, wide := range when {
		isWider := func(other []string) bool {
			lacks := func(condition string) bool { return !slices.Contains(wide, condition) }
			return len(other) < len(wide) && !slices.ContainsFunc(other, lacks)
		}
		if len(wide) > 0 && !slices.ContainsFunc(when, isWider) {
			kept = append(kept, wide)
		}
	}
	return kept
}

// conditionsAmong returns in words those of the path's conditions that keep out every path with another drawing.
func (p drawnPath) conditionsAmong(paths []drawnPath, branch int, solver *smt.Solver) (words []string) {
	var others []smt.Bool
	for _, other := range paths {
		if !reflect.DeepEqual(other.drawing, p.drawing) {
			others = append(others, smt.All(other.went...))
		}
	}
	if others == nil {
		return nil
	}
	scope := solver.NewScope() // which assumes nothing of the path
	kept := p.simpleConditions(scope)
	for i := len(kept) - 1; i >= 0; i-- {
		rest := slices.Delete(slices.Clone(kept), i, i+1)
		if scope.Check(smt.All(smt.All(rest...), smt.Any(others...))) == smt.Unsat {
			kept = rest
		}
	}
	printer := p.printer(branch)
	printer.Proves = nil // all of them hold on the path
	for i, condition := range kept {
		if phrase := p.ofAllParts(condition, scope); phrase != "" {
			words = appendNew(words, phrase)
			continue
		}
		rest := smt.All(slices.Delete(slices.Clone(kept), i, i+1)...)
		possible := slices.DeleteFunc(formula.Disjuncts(condition), func(one smt.Bool) bool {
			return scope.Check(smt.All(rest, one)) == smt.Unsat
		})
		words = appendNew(words, printer.Term(smt.Any(possible...)))
	}
	return words
}

// simpleConditions splits the path's conditions at each "and", but for one that has a phrase as a whole.
func (p *path) simpleConditions(scope *smt.Scope) (conditions []smt.Bool) {
	for _, condition := range p.went {
		if p.ofAllParts(condition, scope) != "" {
			conditions = append(conditions, condition)
		} else {
			conditions = append(conditions, formula.Conjuncts(condition)...)
		}
	}
	return conditions
}

// ofAllParts returns a phrase for the usual test of several parts, and "" for any other condition.
func (p *path) ofAllParts(condition smt.Bool, scope *smt.Scope) string {
	var isDynamic []smt.Bool
	for _, part := range p.node.parts {
		isDynamic = append(isDynamic, part.Dynamic)
	}
	some := smt.Any(isDynamic...)
	switch {
	case len(isDynamic) < 2 || !maps.Equal(smt.Inspect(condition).Symbols(), smt.Inspect(some).Symbols()):
	case scope.Check(condition.Is(some)) == smt.Unsat:
		return "every part is static"
	case scope.Check(condition.Is(some.Not())) == smt.Unsat:
		return "some part is dynamic"
	}
	return ""
}
