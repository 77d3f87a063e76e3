package prove

import (
	"context"
	"iter"
	"maps"
	"os"
	"os/exec"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"example.com/abicheck/counterexamples"
	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/laws"
	"example.com/abicheck/model"
)

const (
	t1            = "decode_encode_fits"
	strictSection = "strict_section"
)

// memo saves the tests from asking for the stock rules' steps again and again.
var memo = &smt.Memo{}

func options(t testing.TB, d model.Dialect, change interp.Change) Options {
	source := testenv.Must(testenv.Must(interp.Load(interp.Stock(), change)).Rules(d))
	o := Options{Config: laws.Default(d), Source: source, MaxParts: 3, NoDrawings: true, Memo: memo,
		Solver: testenv.Must(smt.Find(testenv.Tool(t, "z3")))}
	o.Rules = source.Mixed()
	return o
}

// sharedSolver saves starting one for each proof. It also keeps a run's time steady: how long z3 takes on
// a product of symbols depends on what it was asked before, and with several solvers that is left to chance.
var sharedSolver *smt.Solver

func solverFor(t *testing.T) *smt.Solver {
	command := testenv.Must(smt.Find(testenv.Tool(t, "z3")))
	if sharedSolver == nil {
		sharedSolver = smt.NewSolver(context.Background(), command)
	}
	return sharedSolver
}

func TestMain(m *testing.M) {
	debug.SetGCPercent(400) // a proof keeps little alive, so the collector would run every few megabytes
	m.Run()
	if sharedSolver != nil {
		sharedSolver.Close()
	}
}

func file(text string) interp.Change {
	return interp.Change{Files: []interp.File{{Name: "mine.go", Text: text}}, Function: "Change"}
}

func changing(body string) interp.Change {
	return file("package mine\nimport \"example.com/abicheck/model\"\n" +
		"func Change(r *model.Rules) { stock := r.Dialect.Rules(); _ = stock\n" + body + "\n}")
}

func prove(t *testing.T, o Options) *laws.Result {
	o.Solvers = []*smt.Solver{solverFor(t)}
	return testenv.Must(Run(t.Context(), o))
}

// inOrder goes through a table by its names, so that the solver gets the same questions in each run.
func inOrder[V any](table map[string]V) iter.Seq2[string, V] {
	return func(yield func(string, V) bool) {
		for _, name := range slices.Sorted(maps.Keys(table)) {
			if !yield(name, table[name]) {
				return
			}
		}
	}
}

// .ci/checks/prove.sh runs the default of 16 parts, with both solvers.
func TestEachDialectIsProvedWithEveryBranchReached(t *testing.T) {
	for _, d := range model.Dialects() {
		r := testenv.Must(Run(t.Context(), options(t, d, interp.Change{})))
		if r.Verdict != laws.Proved || len(r.Laws) != len(claim.Inductive) || r.Proof.Unreached != nil {
			t.Errorf("%s: %v; unreached: %q", d, r.Err(), r.Proof.Unreached)
		}
	}
}

func TestAPathIsNamedByWhatItTestsAndNotByTheWordsOfTheTest(t *testing.T) {
	o := quick(t, model.Solcore, changing("r.Tup"+encoder+`boxed, dynamicLimit := w.Frame().Dynamic, 7
		if boxed { if w.Frame().Inner > dynamicLimit { return stock.Tup.Encode(w, at, cursor) } }
		return stock.Tup.Encode(w, at, cursor) }`))
	o.Laws, o.NoCrossCheck = []string{t1}, true
	want := []string{"dynamic with w.Frame().Inner > dynamicLimit", "dynamic with !(w.Frame().Inner > dynamicLimit)",
		"static"}
	if got := prove(t, o).Proof.Steps[0].Cases; !slices.Equal(got, want) {
		t.Errorf("%q", got)
	}
}

func TestEachPlantedFaultInTheSubsetIsRefuted(t *testing.T) {
	testenv.Slow(t)
	var pinned strings.Builder
	for _, f := range append(counterexamples.Faults(), counterexamples.FarFaults()...) {
		files, function := f.Source()
		if function == "" || !slices.Contains(namesOf(claim.Inductive), f.Law) {
			continue
		}
		o := options(t, f.Dialect, interp.Change{Files: interp.Files("counterexamples", files), Function: function})
		o.Rules, o.Fault, o.Laws, o.MaxParts = f.Rules(f.Dialect), f.Name, []string{f.Law}, 2
		o.OnlyChanged, o.NoCrossCheck = true, true
		r := prove(t, o)
		if r.Verdict != laws.Violated {
			t.Fatalf("%s: %v", f.Name, r.Err())
		}
		e := r.Laws[0].Counterexample
		if f.Law != strictSection && testenv.Must(laws.Replay(o.Config, e.Type, e.Value)).Verdict != laws.Violated {
			t.Errorf("%s: %s = %s does not replay", f.Name, e.Type, e.Value)
		}
		if len(e.Type)+len(e.Value) > 600 || len(e.Wire) > 80 {
			t.Errorf("%s: the case is not small: %s, on %d rows", f.Name, e.Type, len(e.Wire))
		}
		pinned.WriteString(f.Name + "\n")
	}
	testenv.Golden(t, "refuted.txt", pinned.String())
}

func TestAStrayTagBreaksStrictSectionAlone(t *testing.T) {
	files, function := testenv.Must(counterexamples.FaultNamed("sum-tag-77777")).Source()
	r := prove(t, quick(t, model.Solcore, interp.Change{Files: interp.Files("", files), Function: function}))
	for _, law := range r.Laws {
		if (law.Verdict == laws.Proved) == (law.Name == strictSection) {
			t.Errorf("%s is %s", law.Name, law.Verdict)
		}
	}
	isStray := func(w laws.WireWord) bool { return w.Word == "0x12fd1" }
	if e := r.Law(strictSection).Counterexample; !slices.ContainsFunc(e.Wire, isStray) {
		t.Errorf("%+v", e)
	}
}

const (
	encoder = ".Encode = func(w *model.Writer, at, cursor int) int { "
	decoder = ".Decode = func(r *model.Reader, at int) { "
)

func TestVerdictsOnRulesThatTryTheProof(t *testing.T) {
	const loop = "n := model.StartArray(w, at, cursor); end := n*w.Part(0).Head\n" +
		"for i := range n { end = w.Child(i, i*w.Part(0).Head, end) }; return cursor+1+end }"
	for name, c := range inOrder(map[string]struct {
		change, law string
		want        laws.Verdict
	}{
		"a loop over elements is only unrolled": {"r.Array" + encoder + loop, t1, laws.Holds},
		"an if for each part is merged": {`r.Enum.Layout = func(parts []model.Layout, _ int) model.Frame {
			dynamic, widest := false, 0
			for _, p := range parts { if p.Dynamic { dynamic = true }; if p.Head > widest { widest = p.Head } }
			return model.Boxed(dynamic, 1+widest) }`, strictSection, laws.Proved},
		"arithmetic that overflows only in Go": {"r.Array" + encoder +
			"return stock.Array.Encode(w, at, cursor<<60>>60) }", t1, laws.Incomplete},
		"a tag where the Go reader stops counting": {"r.Unit.Layout = stock.Bool.Layout\nr.Unit" + encoder +
			"w.Number(at, model.RoleTag, 1<<40); return cursor }\nr.Unit" + decoder +
			"if r.Number(at, model.RoleTag) != 1<<40 { r.Lenient(model.SumTag, at) } }", strictSection, laws.Violated},
		"a leniency far along": {"r.Bool" + decoder +
			"stock.Bool.Decode(r, at); if at == 5000 { r.Lenient(model.BoolWord, at) } }", t1, laws.Violated},
		"one word of all": {"r.Uint" + decoder +
			"if x := r.Atom(at); x.Eq(&model.Word{3, 1, 4, 1}) { x.Clear() } }", t1, laws.Violated},
		"one length of a byte string": {"r.Bytes" + decoder +
			"r.Follow(at); r.Claim(1); r.Blob(1, r.Number(0, model.RoleLength)%1000) }", t1, laws.Violated},
		"a panic at one width": {"r.Tup" + encoder +
			"if w.Frame().Inner == 300 { panic(1) }; return stock.Tup.Encode(w, at, cursor) }", t1, laws.Violated},
		"one policy": {"r.Bool" + decoder +
			"stock.Bool.Decode(r, at); if r.Allows(model.Padding) && !r.Allows(model.SumTag) { r.Atom(at).SetOne() } }",
			t1, laws.Violated},
		"one element of a list": {"r.Array" + decoder +
			"h := r.Part(0).Head; r.Each(model.OpenArray(r, at, h), 0, h, " +
			"func(r *model.Reader, i, at int) { if i == 40 { at = 0 }; r.Child(i, at) }) }", t1, laws.Violated},
		"padding that is never looked at": {"r.Sum" + decoder +
			"at = model.OpenBlock(r, at); tag := r.Number(at, model.RoleTag)\n" +
			"if tag > 1 { r.Lenient(model.SumTag, at) }; r.Choose(min(tag, 1)); r.Child(0, at+1) }",
			strictSection, laws.Violated},
		"a head far below zero": {`r.Address.Layout = func([]model.Layout, int) model.Frame {
			return model.Boxed(false, 1-1<<62) }`, t1, laws.Violated},
		"a decoder that takes nothing": {"r.Bool" + decoder + "r.Lenient(model.BoolWord, at) }",
			strictSection, laws.Violated},
		"the cursor in a static head": {"r.Unit.Layout = stock.Bool.Layout\nr.Unit" + encoder +
			"w.Number(at, model.RoleData, cursor/900); return cursor }", "encHead_static_tb_irrel", laws.Violated},
		"a length labelled as an offset": {"r.Array" + encoder +
			"w.Offset(at, cursor); w.Number(cursor, model.RoleOffset, w.Len())\n" +
			"w.Enter(cursor+1); return cursor+1+w.Children(0, w.Len()*w.Part(0).Head) }",
			"encodeAnn_one", laws.Violated},
	}) {
		o := quick(t, model.Solcore, changing(c.change))
		o.Laws, o.NoCrossCheck = []string{c.law}, true
		if r := prove(t, o); r.Verdict != c.want {
			t.Errorf("%s: %s, want %s: %v", name, r.Verdict, c.want, r.Err())
		}
	}
}

func TestDroppingAConditionFailsTheObligationsThatNeededIt(t *testing.T) {
	testenv.Slow(t)
	whole := prove(t, options(t, model.Solcore, interp.Change{}))
	for _, condition := range []model.Conditions{model.DistinctTags, model.ArrayLength, model.WireLength} {
		o := options(t, model.Solcore, interp.Change{})
		o.Drop, o.Laws, o.NoCrossCheck = condition, []string{t1, strictSection}, true
		r := prove(t, o)
		if e := r.Law(t1).Counterexample; e == nil || e.Dropped != condition {
			t.Errorf("without %s: %+v", condition, e)
		}
		for i, step := range r.Proof.Steps {
			for k, line := range step.Obligations {
				needed := whole.Proof.Steps[i].Obligations[k].Needs
				if slices.Contains(needed, condition.String()) != (line.Failed > 0) {
					t.Errorf("without %s, %s of %s: %+v; it needed %q", condition, line.Name,
						step.Constructor, line, needed)
				}
			}
		}
	}
}

func TestNothingIsProvedByASolverThatDoesNotSolve(t *testing.T) {
	for _, answer := range []string{"unsat", "sat", "unknown", "nonsense"} {
		o := options(t, model.Solcore, interp.Change{})
		o.MaxParts, o.Laws, o.Memo = 2, []string{t1}, nil
		o.Solver = []string{testenv.Tool(t, "awk"), "-W", "interactive",
			`/get-info/ { print "(:name \"fake\")" } /check-sat|get-value/ { print "` + answer + `" } { fflush() }`}
		if r, err := Run(t.Context(), o); err == nil && r.Verdict != laws.Incomplete {
			t.Errorf("a solver that always says %s gives %s", answer, r.Verdict)
		}
	}
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if r := testenv.Must(Run(stopped, options(t, model.Solcore, interp.Change{}))); r.Verdict != laws.Incomplete {
		t.Errorf("a proof that was stopped is %s", r.Verdict)
	}
}

func TestTheOtherSolverChecksTheScriptsAgain(t *testing.T) {
	o := options(t, model.SolcoreRS, interp.Change{})
	var all strings.Builder
	o.MaxParts, o.Script = 2, func(_, text string) error {
		all.WriteString(text + "(reset)\n")
		return nil
	}
	var want uint64
	for _, step := range prove(t, o).Proof.Steps {
		for _, line := range step.Obligations {
			want += line.Proved
		}
	}
	argv := testenv.Must(smt.Find(testenv.Tool(t, "cvc5")))
	cmd := exec.CommandContext(t.Context(), argv[0], argv[1:]...)
	cmd.Stdin = strings.NewReader(all.String())
	if out := string(testenv.Must(cmd.Output())); out != strings.Repeat("unsat\n", int(want)) {
		t.Errorf("want %d times unsat, got:\n%.500s", want, out)
	}
}

func TestTheDocsStateTheHypothesisAndObligationsOfTheCode(t *testing.T) {
	page := string(testenv.Must(os.ReadFile(testenv.Root("docs", "proof.md"))))
	sentences := slices.Clone(hypothesis)
	for o := range (claim.All &^ claim.Untraced).Each() { // which only --depth has
		sentences = append(sentences, "| "+o.Name()+" | "+o.Says()+" |")
	}
	for _, sentence := range sentences {
		if !strings.Contains(page, sentence) {
			t.Errorf("it lacks: %s", sentence)
		}
	}
}
