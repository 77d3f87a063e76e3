package trial

import (
	"strings"
	"testing"

	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

// The source is right, so each compiled function here stands for a bug in the interpreter.
func TestEachCheckCanFail(t *testing.T) {
	solver := smt.NewSolver(t.Context(), testenv.Must(smt.Find(testenv.Tool(t, "z3"))))
	defer solver.Close()
	const source = `package p; import . "example.com/abicheck/model"
		func Change_0(r *Rules) { s := r.Bool; r.Bool = Rule{
			func(p []Layout, size int) Frame { return s.Layout(p, size) },
			func(w *Writer, at, cursor int) int { return s.Encode(w, at, cursor) },
			func(r *Reader, at int) { s.Decode(r, at) } } }`
	stock := model.Solcore.Rules().Bool
	right := model.Rule{
		Layout: func(p []model.Layout, size int) model.Frame { return stock.Layout(p, size) },
		Encode: func(w *model.Writer, at, cursor int) int { return stock.Encode(w, at, cursor) },
		Decode: func(r *model.Reader, at int) { stock.Decode(r, at) },
	}
	for want, plant := range map[string]func(*model.Rule){
		"":                      func(*model.Rule) {},
		"on symbols, Layout":    func(r *model.Rule) { r.Layout = model.Solcore.Rules().Unit.Layout },
		"encoding of":           func(r *model.Rule) { r.Encode = func(*model.Writer, int, int) int { panic(0) } },
		"strict policy accepts": func(r *model.Rule) { r.Decode = func(r *model.Reader, at int) { r.Atom(at) } },
		"it is proved, and for": func(r *model.Rule) { r.Decode = func(*model.Reader, int) {} },
	} {
		change := func(r *model.Rules) {
			r.Bool = right
			plant(&r.Bool)
		}
		result := Judge(File{Text: source}, change, solver)
		problems := strings.Join(result.Problems, "\n")
		if result.Outcome != Proved || !strings.Contains(problems, want) || want == "" && problems != "" {
			t.Errorf("want %q, got %+v", want, result)
		}
	}
}
