// Package trial judges one rules file that has also been compiled. It is the body of the
// programs that package rulesfuzz builds.
package trial

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"slices"
	"time"

	"example.com/abicheck/internal/abicheck/prove"
	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/laws"
	"example.com/abicheck/model"
)

// A File is a rules file, with the dialect to try it in.
type File struct {
	Number  int
	Dialect model.Dialect
	Text    string
}

// Function returns the name of the file's Change.
func (f File) Function() string { return fmt.Sprint("Change_", f.Number) }

// An Outcome is what `abicheck prove` would make of a file.
type Outcome string

// The outcomes.
const (
	Proved     Outcome = "proved"
	Bounded    Outcome = "holds with a bound"
	Refuted    Outcome = "refuted"
	Incomplete Outcome = "incomplete"
	Refused    Outcome = "refused"
)

// Work counts what was checked.
type Work struct {
	// OnNumbers and OnSymbols count the interpreter's runs that were compared with compiled ones.
	OnNumbers, OnSymbols int
	// OfProved counts the values and wires on which compiled rules were held to their proof.
	OfProved int
}

// Add adds other to w.
func (w *Work) Add(other Work) {
	w.OnNumbers += other.OnNumbers
	w.OnSymbols += other.OnSymbols
	w.OfProved += other.OfProved
}

// A Result is the end of one trial.
type Result struct {
	Outcome Outcome
	// Reason says why a file was refused.
	Reason string
	Work
	// Problems has what shows abicheck to be wrong.
	Problems []string
}

const (
	maxParts = 3
	// A question that takes longer makes a proof incomplete, which is no problem.
	patience = time.Second

	layoutsCompared = 6
	casesCompared   = 8
	casesOfProved   = 40
	wiresPerCase    = 4
	valueSize       = 60
)

// Main reads a list of files from standard input, and prints a line with the result of each.
func Main(changes ...func(*model.Rules)) {
	var files []File
	argv, err := smt.Find("")
	if err := errors.Join(err, json.NewDecoder(os.Stdin).Decode(&files)); err != nil {
		log.Fatal(err)
	}
	solver := smt.NewSolver(context.Background(), argv)
	defer solver.Close()
	solver.Patience = patience
	for i, f := range files {
		if err := json.NewEncoder(os.Stdout).Encode(Judge(f, changes[i], solver)); err != nil {
			log.Fatal(err)
		}
		if errors.Is(solver.Err, smt.ErrSilent) {
			*solver = *smt.NewSolver(context.Background(), argv)
			solver.Patience = patience
		}
	}
}

// memo saves asking again what an earlier file has asked.
var memo = &smt.Memo{}

type trial struct {
	File
	Result
	*sampler
	solver   *smt.Solver
	source   *interp.Rules
	compiled model.Rules
	// changed has the forms whose rules the file changes.
	changed []model.Form
}

// Judge runs a file from its source and as the compiled function, and holds the latter to any proof of the former.
func Judge(f File, change func(*model.Rules), solver *smt.Solver) Result {
	t := &trial{File: f, sampler: newSampler(f), solver: solver, compiled: f.Dialect.Rules()}
	if t.load(change) {
		t.compare()
	}
	if t.Outcome != Refused {
		t.prove()
	}
	if t.Outcome == Proved {
		t.checkProof()
	}
	return t.Result
}

func (t *trial) report(format string, args ...any) {
	t.Problems = append(t.Problems, fmt.Sprintf(format, args...))
}

func (t *trial) refuse(reason error) { t.Outcome, t.Reason = Refused, reason.Error() }

func (t *trial) load(change func(*model.Rules)) (ok bool) {
	files := []interp.File{{Name: "rules.go", Text: t.Text}}
	program, err := interp.Load(interp.Stock(), interp.Change{Files: files, Function: t.Function()})
	if err == nil {
		program.OnLimit = t.refuse
		t.source, err = program.Rules(t.Dialect)
	}
	_, panics := errors.AsType[interp.Panic](err)
	if err == nil || panics { // otherwise the compiled one may never end
		if observe(func(*run) { change(&t.compiled) }).panicked != panics {
			t.report("Change panics only one way: %v", err)
		}
	}
	if err != nil {
		t.refuse(err)
		return false
	}
	interpreted := t.source.Mixed()
	changes := t.compiled.Changes()
	if !slices.Equal(interpreted.Changes(), changes) || interpreted.TagBytes != t.compiled.TagBytes {
		t.report("it changes %v, and compiled %v", interpreted.Changes(), changes)
	}
	isChanged := func(name string) bool { return slices.Contains(changes, name) }
	for _, form := range t.Dialect.Forms() {
		if slices.ContainsFunc(t.compiled.Uses(form), isChanged) {
			t.changed = append(t.changed, form)
		}
	}
	if t.changed == nil {
		t.changed = t.Dialect.Forms()
	}
	return true
}

// compare stops when the interpreter refuses a run, since the compiled rule may then never end.
func (t *trial) compare() {
	interpreted := t.source.Mixed()
	for i := 0; i < layoutsCompared && t.Outcome != Refused; i++ {
		t.compareLayout(&interpreted, i == 0)
	}
	ours, theirs := interpreted.Codec(), t.compiled.Codec()
	for i := 0; i < casesCompared && t.Outcome != Refused; i++ {
		t.compareCase(ours, theirs)
	}
}

func (t *trial) compareLayout(interpreted *model.Rules, onSymbolsToo bool) {
	form := pick(t.sampler, t.changed...)
	parts, size := make([]model.Layout, 1+t.IntN(maxParts)), pick(t.sampler, -1, -2, -7, -300, 4)
	for i := range parts {
		parts[i] = t.layout()
	}
	var got, want model.Frame
	ours := observe(func(*run) { got = interpreted.Of(form).Layout(parts, size) })
	if t.Outcome == Refused {
		return
	}
	theirs := observe(func(*run) { want = t.compiled.Of(form).Layout(parts, size) })
	t.OnNumbers++
	if got != want || !ours.equal(theirs) {
		t.report("Layout(%+v, %d) is %+v %s, and compiled %+v %s", parts, size, got, ours, want, theirs)
	}
	if onSymbolsToo {
		t.compareOnSymbols(t.source.For(form), parts, size, want, theirs.panicked)
	}
}

func (t *trial) anyCase() (*model.Type, *model.Value) {
	typ := t.around(pick(t.sampler, t.changed...))
	t.budget = valueSize
	return typ, new(t.value(typ))
}

func (t *trial) compareCase(ours, theirs *model.Codec) {
	typ, v := t.anyCase()
	var nodes [2]*model.Node
	both := func(what string, call func(side int) run) (compiled run) {
		interpreted := call(0)
		if t.Outcome == Refused {
			return run{panicked: true}
		}
		compiled = call(1)
		t.OnNumbers++
		if !interpreted.equal(compiled) {
			t.report("%s of %s gives %s, and compiled %s", what, t.Dialect.Format(typ), interpreted, compiled)
			return run{panicked: true}
		}
		return compiled
	}
	laidOut := both("the layout", func(side int) run {
		return observe(func(r *run) {
			var err error
			nodes[side], err = []*model.Codec{ours, theirs}[side].Compile(typ)
			r.panicked = err != nil // its message quotes a panic
		})
	})
	if !laidOut.succeeded() {
		return
	}
	encoded := both("encoding", func(side int) run { return encode(nodes[side], v) })
	for _, wire := range [][]byte{encoded.wire, t.damaged(encoded.wire)} {
		for _, policy := range []model.Policy{model.Strict, model.Lenient} {
			both("decoding", func(side int) run { return decode(nodes[side], wire, policy) })
		}
	}
}

func (t *trial) prove() {
	o := prove.Options{Config: laws.Default(t.Dialect), Source: t.source, MaxParts: maxParts,
		Solvers: []*smt.Solver{t.solver}, Memo: memo,
		OnlyChanged: true, NoCrossCheck: true, NoDrawings: true, AnyCase: true}
	o.Rules, o.Laws = t.source.Mixed(), []string{"decode_encode_fits", "decode_encode_bytes", "strict_section"}
	result, err := prove.Run(context.Background(), o)
	switch {
	case t.Outcome == Refused:
	case err != nil:
		t.Outcome = Incomplete
		t.report("the prover fails: %v", err)
	case result.Verdict == laws.Proved:
		t.Outcome = Proved
	case result.Verdict == laws.Holds:
		t.Outcome = Bounded
	case result.Verdict == laws.Violated:
		t.Outcome = Refuted
	default:
		t.Outcome = Incomplete
	}
}

func (t *trial) checkProof() {
	codec := t.compiled.Codec()
	for range casesOfProved {
		typ, v := t.anyCase()
		n, err := codec.Compile(typ)
		if errors.Is(err, model.ErrLimit) {
			continue
		}
		if err != nil {
			t.report("it is proved, and %s has no layout: %v", t.Dialect.Format(typ), err)
			return
		}
		failure, wire := breaksRoundTrip(n, v), encode(n, v).wire
		for i := 0; i < wiresPerCase && failure == ""; i++ {
			failure = breaksStrictness(n, t.damaged(wire))
		}
		t.OfProved += 1 + wiresPerCase
		if failure != "" {
			t.report("it is proved, and for %s = %.200s %s", t.Dialect.Format(typ), model.FormatValue(typ, v), failure)
			return
		}
	}
}
