//go:build lean

package lean

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

// spoiling gives each primitive p a double p?, which goes wrong if the variable MUTANT names it. So Lean compiles the
// rules and the guards once for all the mutants. "p 0" has a wrong result or no effect, and "p k" adds one to the
// k-th number that it is given.
const spoiling = `
def mutant : String := (unsafe unsafeBaseIO (IO.getEnv "MUTANT")).getD ""
class Spoils (α : Type) where spoil : Nat → α → α
instance : Spoils Int := ⟨fun _ x => x + 1⟩
instance : Spoils Bool := ⟨fun _ => not⟩
instance {α : Type} : Spoils (List α) := ⟨fun _ => List.tail⟩
instance : Spoils Layout := ⟨fun _ l => { l with Head := l.Head + 1 }⟩
instance : Spoils Frame := ⟨fun _ f => { f with Inner := f.Inner + 1 }⟩
instance {α β : Type} [Spoils β] : Spoils (α → β) := ⟨fun k f x => Spoils.spoil k (f x)⟩
instance {β : Type} [Spoils β] : Spoils (Int → β) :=
  ⟨fun k f x => if k = 1 then f (x + 1) else Spoils.spoil (k - 1) (f x)⟩
instance {α : Type} [Spoils α] : Spoils (Run α) := ⟨fun k m => Spoils.spoil k <$> m⟩
instance : Spoils (Run Unit) := ⟨fun _ _ => pure ()⟩
instance : Spoils (Run Cell) := ⟨fun _ m => do let z ← m; z.store ((← z.word) + 1)⟩
def spoiled {α : Type} [Spoils α] (name : String) (right : α) : α :=
  match mutant.splitOn " " with
  | [p, k] => if p = name then Spoils.spoil k.toNat! right else right
  | _ => right
`

// operations are the primitives that are functions, with how many numbers each is given.
var operations = map[string]int{"quo": 2, "rem": 2, "unsigned": 1, "index": 1, "slice": 2, "nth": 1, "upTo": 2,
	"downTo": 2, "Cell.new": 0}

// slips has a likely wrong translation of each operator, and how tightly the operator binds.
var slips = []struct {
	right, wrong, level, operands string
}{
	{"+", "-", "65", "Int"}, {"-", "+", "65", "Int"}, {"*", "+", "70", "Int"}, {"/", "%", "70", "Int"},
	{"%", "/", "70", "Int"}, {"<", "≤", "50", "Int"}, {"≤", "<", "50", "Int"}, {">", "≥", "50", "Int"},
	{"≥", ">", "50", "Int"}, {"=", "≠", "50", "α"}, {"≠", "=", "50", "α"}, {"&&", "||", "35", "Bool"},
	{"||", "&&", "30", "Bool"},
}

// numbersOf returns how many numbers a method is given, but for one that only a message shows.
func numbersOf(name string) (count int) {
	owners := map[string]reflect.Type{"Writer": reflect.TypeFor[*model.Writer](),
		"Reader": reflect.TypeFor[*model.Reader](), "Cell": reflect.TypeFor[*model.Word]()}
	owner, name, _ := strings.Cut(name, ".")
	method, _ := owners[owner].MethodByName(name)
	for parameter := range method.Type.Ins() {
		if typeNames[parameter.Name()] == "Int" && name != "Lenient" {
			count++
		}
	}
	return count
}

// A mutator turns each primitive in some rules into its double.
type mutator struct {
	doubles, rules string
	mutants        []string
}

func (m *mutator) addFunction(name string, numbers int) {
	m.doubles += fmt.Sprintf("def %s? := spoiled %[1]q %[1]s\n", name)
	call := `\b` + name + `\b`
	if _, method, isMethod := strings.Cut(name, "."); isMethod {
		call = `\.` + method + `\b`
	}
	m.rules = regexp.MustCompile("("+call+`)\??`).ReplaceAllString(m.rules, "$1?")
	for k := range 1 + numbers {
		m.mutants = append(m.mutants, fmt.Sprint(name, " ", k))
	}
}

func (m *mutator) addOperators() {
	var notations string
	for i, s := range slips {
		parameters, result := "", s.operands
		if s.operands == "α" {
			parameters = "{α : Type} [DecidableEq α]"
		}
		if s.level == "50" {
			result = "Bool"
		}
		m.doubles += fmt.Sprintf("def operator%d %s (x y : %s) : %s := if mutant = %q then x %s y else x %[5]s y\n",
			i, parameters, s.operands, result, s.right, s.wrong)
		notations += fmt.Sprintf("infixl:%s \" %s? \" => operator%d\n", s.level, s.right, i)
		m.rules = strings.ReplaceAll(m.rules, " "+s.right+" ", " "+s.right+"? ")
		m.mutants = append(m.mutants, s.right)
	}
	for _, slip := range [][2]string{{"min", "max"}, {"max", "min"}} {
		right, wrong := slip[0], slip[1]
		m.doubles += fmt.Sprintf("def %s? (x y : Int) := if mutant = %[1]q then %s x y else %[1]s x y\n", right, wrong)
		m.rules = strings.ReplaceAll(m.rules, "("+right+" ", "("+right+"? ")
		m.mutants = append(m.mutants, right)
	}
	m.doubles += notations
}

// withMutants returns the module Primitives, which every project has, with doubles and with its guards in one list.
func withMutants(p *Project) (module string, mutants []string) {
	_, stock, _ := strings.Cut(strings.TrimSuffix(p.files[pathOf("Stock")], "end Abi\n"), "namespace Abi\n")
	_, rest, _ := strings.Cut(p.files[pathOf("Primitives")], "namespace Primitives\n")
	own, rest, _ := strings.Cut(rest, "\n/--")
	forms, _, _ := strings.Cut("\n/--"+rest, "#guard")
	m := &mutator{doubles: spoiling, rules: stock + own}
	for _, name := range methods() {
		m.addFunction(name, numbersOf(name))
	}
	for _, name := range slices.Sorted(maps.Keys(operations)) {
		m.addFunction(name, operations[name])
	}
	m.addOperators()
	var guards, names []string
	for line := range strings.Lines(rest) {
		if guard, isGuard := strings.CutPrefix(line, "#guard Guard.holds "); isGuard {
			names = append(names, fmt.Sprint("guard", len(names)))
			guards = append(guards, "def "+names[len(names)-1]+" (_ : Unit) : Guard := "+guard)
		}
	}
	return "import Abi.Compare\nset_option linter.unusedVariables false\nnamespace Abi\n" + m.doubles + m.rules +
		forms + strings.Join(guards, "") + "def guards := " + list(names) + "\n", m.mutants
}

func TestAWrongPrimitiveFailsAGuard(t *testing.T) {
	folder := sharedFolder(t)
	p := written(t, folder, model.Solcore, interp.Change{})
	module, mutants := withMutants(p)
	program := filepath.Join(t.TempDir(), "Main.lean")
	testenv.WriteFile(t, program, []byte("import Abi.Mutants\n#eval Abi.guards.all fun guard => (guard ()).holds\n"))
	testenv.WriteFile(t, filepath.Join(folder, pathOf("Mutants")), []byte(module))
	if output, err := p.lake(t.Context(), "build", "Abi.Mutants"); err != nil {
		t.Fatalf("%.3000s", output)
	}
	passes := func(t *testing.T, mutant string) bool {
		cmd := exec.CommandContext(t.Context(), "lean", "--memory=3000", program)
		cmd.Env = append(os.Environ(), "MUTANT="+mutant, "LEAN_PATH="+filepath.Join(folder, ".lake/build/lib/lean"))
		output, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v: %s", mutant, err, output)
		}
		return string(output) != "false\n"
	}
	if !passes(t, "") {
		t.Fatal("a guard fails with no mutant")
	}
	for _, mutant := range mutants {
		t.Run(mutant, func(t *testing.T) {
			if passes(t, mutant) {
				t.Error("no guard sees it")
			}
		})
	}
	t.Log(len(mutants), "mutants")
}
