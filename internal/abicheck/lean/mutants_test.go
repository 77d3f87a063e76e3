//go:build lean

package lean

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

// spoiling gives each primitive p a twin p?, which goes wrong if the variable MUTANT names it. So Lean
// compiles the rules and the guards once for all the mutants.
const spoiling = `
def mutant : String := (unsafe unsafeBaseIO (IO.getEnv "MUTANT")).getD ""
class Spoils (α : Type) where spoil : α → α
instance : Spoils Int := ⟨(· + 1)⟩
instance : Spoils Bool := ⟨not⟩
instance {α} : Spoils (List α) := ⟨List.tail⟩
instance : Spoils Layout := ⟨fun l => { l with Head := l.Head + 1 }⟩
instance : Spoils Frame := ⟨fun f => { f with Inner := f.Inner + 1 }⟩
instance {α β} [Spoils β] : Spoils (α → β) := ⟨fun f x => Spoils.spoil (f x)⟩
instance {α} [Spoils α] : Spoils (Run α) := ⟨(Spoils.spoil <$> ·)⟩
instance : Spoils (Run Unit) := ⟨fun _ => pure ()⟩
instance : Spoils (Run Cell) := ⟨fun m => do let z ← m; z.store ((← z.word) + 1)⟩
def spoiled {α} [Spoils α] (name : String) (right : α) : α := if mutant = name then Spoils.spoil right else right
`

// operations are the primitives that are not methods.
var operations = []string{"quo", "rem", "unsigned", "index", "slice", "nth", "upTo", "downTo", "Cell.new"}

func TestAWrongPrimitiveFailsAGuard(t *testing.T) {
	folder := sharedFolder(t)
	p := written(t, folder, model.Solcore, primitives())
	mutants := append(methods(), operations...)
	program := filepath.Join(t.TempDir(), "Main.lean")
	testenv.WriteFile(t, program, []byte("import Abi.Mutants\n#eval Abi.guards.all Abi.Guard.holds\n"))
	testenv.WriteFile(t, filepath.Join(folder, pathOf("Mutants")), []byte(withMutants(p, mutants)))
	if output, err := p.lake(t.Context(), "build", "Abi.Mutants"); err != nil {
		t.Fatal(output)
	}
	passes := func(mutant string) bool {
		cmd := exec.CommandContext(t.Context(), "lean", program)
		cmd.Env = append(os.Environ(), "MUTANT="+mutant, "LEAN_PATH="+filepath.Join(folder, ".lake/build/lib/lean"))
		output, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v: %s", mutant, err, output)
		}
		return string(output) != "false\n"
	}
	if !passes("") {
		t.Fatal("a guard fails with no mutant")
	}
	for _, mutant := range mutants {
		if passes(mutant) {
			t.Errorf("no guard sees a wrong %s", mutant)
		}
	}
	t.Log(len(mutants), "mutants")
}

// withMutants returns one module with the project's rules and guards, in which each primitive is its twin.
func withMutants(p *Project, mutants []string) string {
	inside := func(module string) string {
		_, text, _ := strings.Cut(p.files[pathOf(module)], "namespace Abi\n")
		return strings.TrimSuffix(text, "end Abi\n")
	}
	twins, rules := spoiling, inside("Stock")+inside("Own")
	for _, name := range mutants {
		twins += fmt.Sprintf("def %s? := spoiled %[1]q %[1]s\n", name)
		call := ` ?\b` + name + `\b`
		if _, method, isMethod := strings.Cut(name, "."); isMethod {
			call = `\.` + method + `\b`
		}
		rules = regexp.MustCompile("("+call+`)\??`).ReplaceAllString(rules, "$1?")
	}
	var guards, names []string
	for line := range strings.Lines(inside("Guards")) {
		if guard, isGuard := strings.CutPrefix(line, "#guard Guard.holds "); isGuard {
			names = append(names, fmt.Sprint("guard", len(names)))
			guards = append(guards, "def "+names[len(names)-1]+" : Guard := "+guard)
		}
	}
	return "import Abi.Compare\nset_option linter.unusedVariables false\nnamespace Abi\n" + twins + rules +
		inside("Grammar") + strings.Join(guards, "") + "def guards := " + list(names) + "\n"
}
