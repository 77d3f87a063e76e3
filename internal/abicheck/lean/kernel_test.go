//go:build lean

package lean

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/abicheck/counterexamples"
	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/laws"
	"example.com/abicheck/model"
)

// These tests run Lean, with no solver, for many minutes in all. docs/lean.md has their command.

var keptFolder = flag.String("project", "", "build in this `folder`, and so reuse an earlier build")

// sharedFolder is one for all of a test's projects, so that Lake builds only what differs.
func sharedFolder(t *testing.T) string {
	testenv.Tool(t, "lake")
	if *keptFolder != "" {
		return *keptFolder
	}
	return t.TempDir()
}

func written(t *testing.T, folder string, d model.Dialect, change interp.Change) *Project {
	p := project(folder, d, change)
	if p.gaps != nil {
		t.Fatal(p.gaps)
	}
	if err := p.Write(writeFile, func(message string) { t.Log(message) }); err != nil {
		t.Fatal(err)
	}
	return p
}

func TestAccepted(t *testing.T) {
	folder := sharedFolder(t)
	accepts := func(name string, d model.Dialect, change interp.Change) {
		t.Run(name, func(t *testing.T) {
			proof := written(t, folder, d, change).Build(t.Context())
			if !proof.Accepted {
				t.Fatal(proof.Failures)
			}
			t.Log(proof.Theorems, proof.Axioms, proof.Guards)
		})
	}
	for _, d := range model.Dialects() {
		accepts(d.String(), d, interp.Change{})
	}
	for _, example := range testenv.Examples() {
		accepts(example.Name, model.Solcore, fromSource(example.Source))
	}
	accepts("others", model.Solcore, fromTestdata("others.go"))
}

func fromTestdata(name string) interp.Change {
	return fromSource(string(testenv.Must(os.ReadFile(filepath.Join("testdata", name)))))
}

func TestFinishedByHand(t *testing.T) {
	folder := sharedFolder(t)
	build := func() *laws.LeanProof {
		return written(t, folder, model.Solcore, fromTestdata("roomy.go")).Build(t.Context())
	}
	if proof := build(); proof.Accepted || !strings.Contains(proof.Failures[0].Says, "a loop") {
		t.Fatalf("with no proof by hand: %+v", proof)
	}
	hand := filepath.Join(folder, "Abi", "Hand")
	if err := os.MkdirAll(hand, 0o700); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.RemoveAll(hand) }) // the folder may be kept
	step := string(testenv.Must(os.ReadFile(filepath.Join(folder, pathOf("Step.Enum")))))
	finish := func(tactics string) *laws.LeanProof {
		testenv.WriteFile(t, filepath.Join(hand, "Enum.lean"), []byte(strings.Replace(step, "  step\n", tactics, 1)))
		return build()
	}
	if proof := finish("  sorry\n"); proof.Accepted || !strings.Contains(proof.Failures[0].Says, "sorryAx") {
		t.Errorf("with a sorry: %+v", proof)
	}
	const macro = "  sorry\nmacro (priority := high) \"theorem \" n:ident \" : \" term \" := \" term : command =>\n" +
		"  `(theorem $n:ident : True := True.intro)\n"
	if proof := finish(macro); proof.Accepted || !strings.Contains(proof.Failures[0].Says, "that states") {
		t.Errorf("with other statements: %+v", proof)
	}
	const tactics = "  step\n  refine (Fold.pair .any (.most 3)).run ‹_› ?_ ?_\n  all_goals step\n"
	if proof := finish(tactics); !proof.Accepted {
		t.Errorf("with a proof: %+v", proof)
	}
}

// rejections builds only the steps of changed rules, which is where a rejection must come from.
func rejections(t *testing.T, p *Project, d model.Dialect) []laws.LeanFailure {
	stock, targets := project(p.folder, d, interp.Change{}), []string{"build", "--no-ansi"}
	for path, s := range p.steps {
		if p.files[path] != stock.files[path] {
			targets = append(targets, "Abi."+s.module)
		}
	}
	output, err := p.lake(t.Context(), targets...)
	if err == nil {
		t.Fatal("Lean accepts each step")
	}
	return p.errorsIn(output, err)
}

func TestRejected(t *testing.T) {
	folder := sharedFolder(t)
	rejects := func(name string, d model.Dialect, change interp.Change) {
		t.Run(name, func(t *testing.T) {
			for _, failure := range rejections(t, written(t, folder, d, change), d) {
				if t.Log(failure); !strings.Contains(failure.Says, "The tactic stopped") {
					t.Error("that is not a step's condition")
				}
			}
		})
	}
	for _, fault := range append(counterexamples.Faults(), counterexamples.FarFaults()...) {
		if change := fromFault(fault); change.Function != "" && fault.Law == "decode_encode_fits" {
			rejects(fault.Name, fault.Dialect, change)
		}
	}
	for _, example := range testenv.Examples() {
		rejects("faulty-"+example.Name, model.Solcore, fromSource(example.Faulty))
	}
}
