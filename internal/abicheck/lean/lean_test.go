package lean

import (
	"errors"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/abicheck/counterexamples"
	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

// These tests need no Lean. Those that run it are in kernel_test.go and mutants_test.go.

func fromSource(source string) interp.Change {
	return interp.Change{Files: []interp.File{{Name: "mine.go", Text: source}}, Function: "Change"}
}

func fromBody(body string) interp.Change {
	return fromSource("package mine\nimport \"example.com/abicheck/model\"\nfunc Change(r *model.Rules) {\n" +
		body + "\n}")
}

func fromFault(fault counterexamples.Fault) interp.Change {
	files, function := fault.Source()
	return interp.Change{Files: interp.Files("counterexamples", files), Function: function}
}

func project(folder string, d model.Dialect, change interp.Change) *Project {
	program := testenv.Must(interp.Load(interp.Stock(), change))
	return testenv.Must(New(folder, testenv.Must(program.Rules(d))))
}

func writeFile(path string, data []byte) error { return os.WriteFile(path, data, 0o600) }

// methods returns each that a rule may call on a Writer, a Reader or a Word, under its name in Lean.
func methods() (names []string) {
	api := testenv.Must(os.ReadFile(testenv.Root("internal", "common", "interp", "api.go.txt")))
	for _, match := range regexp.MustCompile(`func \(\*(\w+)\) (\w+)`).FindAllStringSubmatch(string(api), -1) {
		names = append(names, typeNames["*"+match[1]]+"."+match[2])
	}
	return names
}

func TestEachMethodIsInTheSpecification(t *testing.T) {
	spec := string(testenv.Must(fixed.ReadFile("project/Abi/Spec.lean")))
	if len(methods()) < 60 {
		t.Fatalf("found only the methods %v", methods())
	}
	for _, name := range methods() {
		owner, method, _ := strings.Cut(name, ".")
		_, namespace, _ := strings.Cut(spec, "namespace "+owner+"\n")
		namespace, _, _ = strings.Cut(namespace, "end "+owner+"\n")
		if !strings.Contains(namespace, "\ndef "+method+" ") {
			t.Errorf("Spec.lean has no %s", name)
		}
	}
	if len(leniencies) != len(model.Leniencies()) {
		t.Error("Spec.lean lacks a leniency")
	}
}

func TestEachFormHasAStepAndGuards(t *testing.T) {
	for _, d := range model.Dialects() {
		p := project(t.TempDir(), d, interp.Change{})
		if p.gaps != nil {
			t.Errorf("%s: %v", d, p.gaps)
		}
		if got := strings.Count(p.files["Abi.lean"], "Steps.cons"); got != len(d.Forms()) {
			t.Errorf("%s has %d forms and %d steps", d, len(d.Forms()), got)
		}
		for _, f := range d.Forms() {
			if !strings.Contains(p.files["Abi/Guards.lean"], "Guard.holds ⟨(.mk Forms."+identifier(f)+" ") {
				t.Errorf("%s: %s has no guard", d, f.Name)
			}
		}
		if got := strings.Contains(p.files["Abi.lean"], "distinct_tags_needed"); got == d.IsSolidity() {
			t.Errorf("%s: distinct_tags_needed is claimed: %t", d, got)
		}
	}
}

func TestAFormWithNoShapeIsNotExpressed(t *testing.T) {
	if shape, found := shapeOf(model.Form{Kind: model.Pair, MinParts: 3, MaxParts: 3}); found {
		t.Errorf("a triple has the shape %s", shape)
	}
}

func TestRulesAreTranslated(t *testing.T) {
	changes := map[string]interp.Change{}
	for _, example := range testenv.Examples() {
		changes[example.Name] = fromSource(example.Source)
	}
	stock := project(t.TempDir(), model.Solcore, interp.Change{})
	for name, change := range changes {
		p := project(t.TempDir(), model.Solcore, change)
		if p.gaps != nil {
			t.Errorf("%s: %v", name, p.gaps)
		}
		if p.files["Abi/Grammar.lean"] == stock.files["Abi/Grammar.lean"] {
			t.Errorf("%s has the stock grammar", name)
		}
		for _, kept := range []string{"Abi/Stock.lean", "Abi/Primitives.lean", "Abi/Step/Pair.lean"} {
			if p.files[kept] != stock.files[kept] {
				t.Errorf("%s makes Lake build %s again", name, kept)
			}
		}
	}
}

func TestGapsAreNamedWithTheirLine(t *testing.T) {
	for want, body := range map[string]string{
		"mine.go:4 recursive": `r.Unit.Decode = func(d *model.Reader, at int) { if at < 0 { r.Unit.Decode(d, 0) } }`,
		"mine.go:5 switch":    "r.Unit.Decode = func(d *model.Reader, at int) { switch at { case 1:\nbreak } }",
		"mine.go:4 Rules":     `r.Unit.Decode = func(*model.Reader, int) { all := model.Solcore.Rules(); _ = all }`,
		"mine.go:4 No small":  `r.Unit.Encode = func(w *model.Writer, _, k int) int {w.Require(false, "no"); return k}`,
	} {
		where, word, _ := strings.Cut(want, " ")
		proof := project(t.TempDir(), model.Solcore, fromBody(body)).judge("", nil)
		if proof.Accepted || proof.Failures[0].Where != where || !strings.Contains(proof.Failures[0].Says, word) {
			t.Errorf("want %s, got %+v", want, proof)
		}
	}
}

func TestOnlyTheClaimsFromStandardAxiomsAreAccepted(t *testing.T) {
	p := project(t.TempDir(), model.Solcore, interp.Change{})
	var output string
	var theorems []string
	for _, c := range p.claims {
		output += c.name + " proves " + c.statement + " from [propext, Classical.choice, Quot.sound]\n"
		theorems = append(theorems, c.name)
	}
	proof := p.judge(output, nil)
	if !proof.Accepted || !slices.Equal(proof.Axioms, standardAxioms) || !slices.Equal(proof.Theorems, theorems) {
		t.Errorf("got %+v", proof)
	}
	for _, gap := range []string{"offsets in bytes", "64 bits"} {
		if !strings.Contains(strings.Join(proof.NotCovered, " "), gap) {
			t.Errorf("the result is silent on %s", gap)
		}
	}
	for want, bad := range map[string]string{
		"rests on sorryAx":              strings.Replace(output, "propext", "sorryAx", 1),
		"rests on Lean.ofReduceBool":    strings.Replace(output, "Quot.sound", "Quot.sound, Lean.ofReduceBool", 1),
		"states DecodeEncodeFits":       strings.Replace(output, "DecodeEncodeFits", "True", 1),
		"no theorem decode_encode_fits": strings.Replace(output, "decode_encode_fits", "another", 1),
	} {
		if proof := p.judge(bad, nil); proof.Accepted || !strings.Contains(proof.Failures[0].Says, want) {
			t.Errorf("want %q, got %+v", want, proof)
		}
	}
	if proof := p.judge(output, errors.New("signal: killed")); proof.Accepted {
		t.Error("a build that failed is accepted")
	}
}

func TestErrorsAreTracedToTheirSource(t *testing.T) {
	p := project(t.TempDir(), model.Solcore, fromFault(testenv.Must(counterexamples.FaultNamed("length-8-bits"))))
	output := "error: Abi/Step/Array.lean:8:70: unsolved goals\ncase Reader.Claim\nsize : Int\n" +
		"error: Abi/Guards.lean:8:0: Expression\nerror: Abi/Guards.lean:11:0: Expression\nerror: build failed\n"
	failures := p.judge(output, errors.New("exit status 1")).Failures
	if len(failures) != 2 {
		t.Fatalf("got %+v", failures)
	}
	if guard := failures[0]; !strings.HasSuffix(guard.Says, "differ on () of unit.") {
		t.Errorf("got %+v", guard)
	}
	step := failures[1]
	isAtTheFault := strings.HasPrefix(step.Where, "counterexamples/plants_far.go:")
	if !isAtTheFault || !strings.Contains(step.Says, "Reader.Claim") {
		t.Errorf("got %+v", step)
	}
}

func TestUsersNamesMeanNothingElse(t *testing.T) {
	for _, name := range []string{"index", "rem", "pure", "Stock", "Int", "Cell", "literal", "max", "fun", "_x"} {
		source := strings.ReplaceAll(`package mine
import "example.com/abicheck/model"
func NAME(NAME int) int { return NAME % 32 }
func Change(r *model.Rules) {
	r.Unit.Encode = func(_ *model.Writer, at, end int) int { _ = NAME(at); const NAME = 0; return end + NAME }
}`, "NAME", name)
		own := project(t.TempDir(), model.Solcore, fromSource(source)).files["Abi/Own.lean"]
		for _, want := range []string{"def Own.go'NAME (NAME' : Int)", "(rem NAME' 32)", "← Own.go'NAME at'", "+ 0)"} {
			if want = strings.ReplaceAll(want, "NAME", name); !strings.Contains(own, want) {
				t.Errorf("no %s in %s", want, own)
			}
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	change := fromBody(`r.Unit.Encode = func(w *model.Writer, _, end int) int { w.Require(true, "a"); return end }`)
	change.Files[0].Name = "x\n#exit.go"
	own := project(t.TempDir(), model.Solcore, change).files["Abi/Own.lean"]
	if strings.Contains(own, "\n#exit") || !strings.Contains(own, "return end'") {
		t.Error(own)
	}
	if got := quote("a\"\\\n"); got != `"a\x22\x5c\x0a"` {
		t.Error(got)
	}
}
