package primitives

import (
	"bytes"
	"go/ast"
	"go/types"
	"os"
	"regexp"
	"testing"

	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

func interpreted() *interp.Rules {
	source := interp.File{Name: "rules.go", Text: string(testenv.Must(os.ReadFile("rules.go")))}
	change := interp.Change{Files: []interp.File{source}, Function: "Change"}
	program := testenv.Must(interp.Load(interp.Stock(), change))
	return testenv.Must(program.Rules(model.Solcore))
}

// No guard would see the translation of a method that neither these rules nor the stock ones call.
func TestEachMethodThatARuleMayCallIsCalled(t *testing.T) {
	syntax, called := interpreted().Syntax(), map[string]bool{}
	for f := range syntax.Declarations() {
		for n := range ast.Preorder(f.Body()) {
			selector, _ := n.(*ast.SelectorExpr)
			if selection := syntax.Selections[selector]; selection != nil && selection.Kind() == types.MethodVal {
				receiver := selection.Obj().(*types.Func).Signature().Recv()
				called[syntax.TypeName(receiver.Type())+"."+selector.Sel.Name] = true
			}
		}
	}
	api := testenv.Must(os.ReadFile(testenv.Root("internal", "common", "interp", "api.go.txt")))
	methods := regexp.MustCompile(`func \((\*\w+)\) (\w+)`).FindAllStringSubmatch(string(api), -1)
	if len(methods) == 0 {
		t.Fatal("found no method")
	}
	for _, method := range methods {
		if name := method[1] + "." + method[2]; !called[name] {
			t.Errorf("nothing calls %s", name)
		}
	}
}

// The guards compare Lean with the interpreter's run of these rules. This compares that with the Go compiler's.
func TestTheCompiledRulesDoWhatTheInterpretedOnesDo(t *testing.T) {
	compiled, fromSource := model.Solcore.Rules(), interpreted().Interpreted()
	Change(&compiled)
	for _, c := range []struct{ typ, value string }{
		{"address", "0x0000000000000000000000000000000000000000"},
		{"address", "0x0000000000000000000000000000000000000002"},
		{"address", "0xffffffffffffffffffffffffffffffffffffffff"},
		{"string", `""`},
		{"string", `"seventeen letters"`},
		{"string", `"thirty-four letters, in two words."`},
		{"array(unit)", "[(),()]"},
		{"array(bytes)", "[]"},
		{"array(bytes)", "[0x01,0x]"},
		{"tup(pair(bool,bytes))", "(true,0x01)"},
	} {
		typ := testenv.Must(model.Solcore.ParseType(c.typ))
		value := testenv.Must(model.Solcore.ParseValue(typ, c.value))
		run := func(rules *model.Rules) (wire []byte, decoded string) {
			n := testenv.Must(rules.Codec().Compile(typ))
			wire = testenv.Must(n.Encode(&value))
			v, err := n.Decode(wire, model.Lenient)
			if err != nil {
				return wire, err.Error()
			}
			return wire, model.FormatValue(typ, v)
		}
		wantWire, want := run(&compiled)
		if wire, got := run(&fromSource); !bytes.Equal(wire, wantWire) || got != want {
			t.Errorf("%s = %s: %x decodes to %s, want %x and %s", c.typ, c.value, wire, got, wantWire, want)
		}
	}
}
