package interp

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

func input(name string) string {
	return string(testenv.Must(os.ReadFile("testdata/inputs/" + name + ".go.txt")))
}

func change(body string) string { return header + "func Change(r *model.Rules) {\n" + body + "\n}\n" }

func checkRefusals(t *testing.T, wanted map[string]string) {
	t.Helper()
	for source, want := range wanted {
		_, err := load(source)
		if want == "" && err != nil || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%.400s\n gives %.300v, want %q", source, err, want)
		}
	}
}

// failureOf returns the panic of a run, as text.
func failureOf(run func()) (failure string) {
	defer func() { failure = fmt.Sprint(recover()) }()
	run()
	return ""
}

func TestALiteralsCopyOfAVariableIsNeverStale(t *testing.T) {
	const (
		stale   = "after a function literal has captured it"
		install = "install := func(f func() int) bool {\n" +
			"r.Unit.Decode = func(*model.Reader, int) { f() }; return false }\n"
	)
	checkRefusals(t, map[string]string{
		input("named-result"): "mine.go:6: this return writes n " + stale,
		change(install + "func() (n int) { install(func() int { return n }); return 1 }()"):                      stale,
		change(install + "n := 0; switch { default: n = 1; case install(func() int { return n }): }"):            stale,
		change(install + "n := 0; switch { case !install(func() int { return n }): n = 1; func() { _ = n }() }"): stale,
		change("func() (n int) { get := func() int { return n }; return get() + 1 }()"):                          "",
		change("func() (n int, get func() int) { n = 1; return n, func() int { return n } }()"):                  "",
		change("n := 0; switch { default: n = 1; func() { _ = n }(); case r.TagBytes > 0: }"):                    "",
	})
}

func TestWhatGoLeavesOpenIsRefused(t *testing.T) {
	const set = "set := func() int { r.TagBytes = 4; return 0 }\n"
	checkRefusals(t, map[string]string{
		change(set + "r.TagBytes += set()"):                        "Go leaves the order open",
		change(set + "_ = max(r.TagBytes, set())"):                 "Go leaves the order open",
		change(set + "_ = set() + r.TagBytes"):                     "",
		change("func(int) { r.TagBytes = 4 }(r.TagBytes)"):         "",
		change("var p *model.Rules; p, p.TagBytes = r, 1"):         "a statement of its own",
		"//go:build go1.21\n\n" + change(""):                       "remove the go:build line",
		change("r.TagBytes = 33"):                                  "TagBytes must be from 1 to 32",
		encoder(`w.Require(true, "two words")`):                    "letters, digits and hyphens",
		encoder(`w.Require(true, "array-length")`):                 "abicheck has already",
		encoder(`w.Require(func() (bool, string) { panic(0) }())`): "is a constant",
	})
}

func TestANilWordIsRefused(t *testing.T) {
	rules := testenv.Must(load(input("nil-word"))).Mixed()
	n := testenv.Must(rules.Codec().Compile(&model.Type{Kind: model.Uint, Size: 256}))
	got := failureOf(func() { _, _ = n.Encode(&model.Value{}) })
	if !strings.Contains(got, "mine.go:9: this *Word is nil") {
		t.Error(got)
	}
}

func TestSourceThatWouldExhaustTheMachineIsRefused(t *testing.T) {
	nested := func(before, inner, after string, depth int) string {
		return strings.Repeat(before, depth) + inner + strings.Repeat(after, depth)
	}
	recursive := func(depth int) string {
		return change("f(0)") + "func f(n int) int { return " + nested("-(", "f(n+1)", ")", depth) + " }"
	}
	var variables strings.Builder
	for i := range maxSlots {
		fmt.Fprintf(&variables, "v%d := 0; _ = v%[1]d\n", i)
	}
	checkRefusals(t, map[string]string{
		input("doubling-constants"): "mine.go:10: this joins two named strings",
		input("doubling-types"):     "mine.go:5: a rules file declares no types",
		recursive(40_000):           "nests more than 500 deep",
		recursive(240):              "calls nest more than 200 deep",

		change("const a = string('x'); const b = min(a) + (a)"):             "joins two named strings",
		change(`const (a = "x"; b); { const b = b + b }`):                   "joins two named strings",
		change(`const a = "x"; _ = len(a + "y") + len(a)`):                  "",
		change("_ = len(`" + strings.Repeat("x", maxText) + "`)"):           "16 KiB of strings",
		change("var _ " + nested("func(a, b ", "int", ")", 60)):             "more than 1000 parts",
		change("var _ " + nested("struct{ a, b ", "int", "}", 60)):          "declares no types",
		change("var _ [1 << 40]int"):                                        "no arrays",
		change("") + "func twice[T any](x T) func(a, b T) { panic(0) }":     "no type parameters",
		change(variables.String()):                                          "at most 1000 variables",
		change("for range 10_000 {" + strings.Repeat("_ = 1;", 9000) + "}"): "more than 100000 steps",
	})
}

// A lateReader keeps the item of Each for later, as the prover does, and notes where each child is read.
type lateReader struct {
	Reader
	item   func(i, at smt.Int)
	line   string
	events []string
}

func (r *lateReader) Decide(smt.Bool, *Site) bool { return false }
func (r *lateReader) Cut(string)                  {}
func (r *lateReader) At(where string)             { r.line = where }
func (r *lateReader) Part(smt.Int) Layout         { return Layout{Head: smt.Num(1)} }
func (r *lateReader) Claim(smt.Int)               {}
func (r *lateReader) Enter(smt.Int)               {}
func (r *lateReader) Elements(n smt.Int) smt.Int  { return n }
func (r *lateReader) Follow(smt.Int)              { r.events = append(r.events, r.line+" follows") }

func (r *lateReader) Number(smt.Int, model.Role) smt.Int             { return smt.Num(1) }
func (r *lateReader) Each(_, _, _ smt.Int, item func(i, at smt.Int)) { r.item = item }

func (r *lateReader) Child(_, at smt.Int) {
	r.events = append(r.events, fmt.Sprint(r.line, " reads at ", n(at)))
}

func TestAnItemThatRunsLateSeesWordsAsTheyWereAtEach(t *testing.T) {
	decode := func(source string) (r *lateReader, failure string) {
		r = &lateReader{}
		testenv.Must(load(source)).Named("Array").Decode(r, r, smt.Num(0))
		return r, failureOf(func() { r.item(smt.Num(0), smt.Num(0)) })
	}
	source := input("late-callback")
	if r, _ := decode(source); !slices.Equal(r.events, []string{"mine.go:9 follows", "mine.go:10 reads at 1"}) {
		t.Error(r.events)
	}
	writing := strings.Replace(source, "done.BitLen()", "done.Not(&done).BitLen()", 1)
	_, refusal := decode(writing)
	if !strings.Contains(refusal, "mine.go:10: the function given to Each changes a Word") {
		t.Error(refusal)
	}
}

func TestEveryOperatorRefusesATermThatMayOverflow(t *testing.T) {
	for _, statement := range []string{"x++", "x--", "x = -x", "x += 1", "x = x * 2", "x <<= 1"} {
		rules := testenv.Must(load(change("r.Unit.Layout = func(_ []model.Layout, size int) model.Frame {\n" +
			"x := max(size, -1<<63); " + statement + "; return model.Frame{Inner: x} }")))
		failure := failureOf(func() { rules.Named("Unit").Layout(&lateReader{}, nil, smt.FreeInt("k", 1)) })
		if !strings.Contains(failure, "may overflow") {
			t.Errorf("%s gives %s", statement, failure)
		}
	}
}

func TestConditionsAreListedWithTheirSource(t *testing.T) {
	rules := testenv.Must(load(encoder(`const name = "first"; w.Require(at < 1<<8, name)`)))
	if got := rules.Conditions(); !slices.Equal(got, []Condition{{"first", "mine.go:5", "at < 1<<8"}}) {
		t.Error(got)
	}
}

func TestEachFormHasTheRuleThatTheModelGivesIt(t *testing.T) {
	p := testenv.Must(Load(Stock(), Change{[]File{{"mine.go",
		change("r.Tuple.Encode, r.Uint.Layout, r.TagBytes = r.Pair.Encode, r.Unit.Layout, 4")}}, "Change"}))
	for _, d := range model.Dialects() {
		want := d.Rules()
		want.Tuple.Encode, want.Uint.Layout, want.TagBytes = want.Pair.Encode, want.Unit.Layout, 4
		rules := testenv.Must(p.Rules(d))
		if got := rules.Mixed(); fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%s: it changes %v, want %v", d, got.Changes(), want.Changes())
		}
		if rules.SetAt("Tuple.Encode") != "mine.go:4" || rules.SetAt("Tuple.Decode") != "" {
			t.Errorf("%s: %v", d, rules.setAt)
		}
		own := d.Rules()
		for _, form := range d.Forms() {
			isChanged := fmt.Sprint(want.Of(form)) != fmt.Sprint(own.Of(form))
			if rules.For(form).IsChanged() != isChanged {
				t.Errorf("%s: %s is changed: %t", d, form.Name, isChanged)
			}
		}
	}
}

func TestEachDialectHasTheConstantThatItsNameSuggests(t *testing.T) {
	tree := testenv.Must(parser.ParseFile(token.NewFileSet(), testenv.Root("model", "dialect.go"), nil, 0))
	var declared, derived []string
	for _, decl := range tree.Decls {
		if d, isGroup := decl.(*ast.GenDecl); isGroup && d.Tok == token.CONST && declared == nil {
			for _, spec := range d.Specs {
				declared = append(declared, spec.(*ast.ValueSpec).Names[0].Name)
			}
		}
	}
	for _, d := range model.Dialects() {
		derived = append(derived, constantFor(d))
	}
	if !slices.Equal(declared, derived) {
		t.Errorf("the model has %v, and a rules file gets %v", declared, derived)
	}
}

func TestANumberThatNamesNoConstantIsRefused(t *testing.T) {
	for _, use := range []string{"r.Lenient(model.OffsetGap+1, at)", "r.Number(at, 5)", "r.Allows(200)"} {
		text := "package p\nimport \"example.com/abicheck/model\"\nfunc Change(r *model.Rules) {\n" +
			"r.Bool.Decode = func(r *model.Reader, at int) { " + use + " } }"
		_, err := Load(Stock(), Change{Files: []File{{Name: "p.go", Text: text}}, Function: "Change"})
		if err == nil || !strings.Contains(err.Error(), "p.go:4") || !strings.Contains(err.Error(), "constants of") {
			t.Errorf("%s: %v", use, err)
		}
	}
}
