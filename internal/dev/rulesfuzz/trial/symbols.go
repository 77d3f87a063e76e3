package trial

import (
	"fmt"

	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/model"
)

// A pinned is the path on which each symbol has one value. The interpreter does not know that, so it
// builds terms and merges branches as it does in a proof.
type pinned struct{ *smt.Scope }

var errUndecided = &interp.Error{Message: "the run on symbols has no result"}

func (p pinned) Cut(string) { panic(errUndecided) }

func (p pinned) Decide(condition smt.Bool, _ *interp.Site) bool {
	if holds, isConstant := condition.Constant(); isConstant {
		return holds
	}
	answer := p.Check(condition)
	if answer == smt.Unknown {
		panic(errUndecided)
	}
	return answer == smt.Sat
}

func (p pinned) number(name string, n int) smt.Int {
	x := smt.FreeInt(name, float64(max(n, -n)))
	p.Assume(x.Is(smt.Num(n)))
	return x
}

func (p pinned) truth(name string, b bool) smt.Bool {
	x := smt.FreeBool(name)
	p.Assume(x.Is(smt.Truth(b)))
	return x
}

// compareOnSymbols holds a Layout that is run on pinned symbols to the compiled one.
func (t *trial) compareOnSymbols(rule interp.Rule, parts []model.Layout, size int, want model.Frame, panics bool) {
	p := pinned{t.solver.NewScope()}
	terms := make([]interp.Layout, len(parts))
	for i, part := range parts {
		terms[i] = interp.Layout{Dynamic: p.truth(fmt.Sprint("dynamic", i), part.Dynamic),
			Head: p.number(fmt.Sprint("head", i), part.Head), Spread: p.truth(fmt.Sprint("spread", i), part.Spread)}
	}
	differs := false
	defer func() {
		switch failure := recover().(type) {
		case *interp.Error:
			return
		case interp.Panic:
			differs = !panics
		case nil:
		default:
			panic(failure)
		}
		t.OnSymbols++
		if differs {
			t.report("on symbols, Layout(%+v, %d) is not %+v (panics: %t)", parts, size, want, panics)
		}
	}()
	got, own := rule.Layout(p, terms, p.number("size", size)), interp.LayoutOf(want.Layout)
	same := smt.All(got.Dynamic.Is(own.Dynamic), got.Head.Is(own.Head), got.Spread.Is(own.Spread),
		got.Inner.Is(smt.Num(want.Inner)))
	differs = panics || !p.Decide(same, nil)
}
