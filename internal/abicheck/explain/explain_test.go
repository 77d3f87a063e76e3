package explain_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/abicheck/internal/abicheck/explain"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

var codec = model.Solidity.Codec()

// call returns a function, and the calldata of a call to it.
func call(signature, arguments string) (model.Declaration, []byte) {
	function := testenv.Must(model.Solidity.ParseDeclaration(signature))
	v := testenv.Must(model.Solidity.ParseValue(function.Args, arguments))
	wire := testenv.Must(testenv.Must(codec.CompileArgs(function.Args)).Encode(&v))
	selector := codec.SelectorOf(function)
	return function, slices.Concat(selector[:], wire)
}

func explainer(known ...model.Declaration) *explain.Explainer {
	return explain.New(explain.NewKnown(codec, known), model.Solidity.Rules(), nil)
}

func ExampleExplainer_Entry() {
	x, _ := explainer().Entry(call("pay(uint8[] amounts)", "([7])"))
	for _, row := range x.Rows {
		fmt.Println(row.Position, row.Role, row.Path, row.Value)
	}
	// Output:
	// 0 offset amounts 0x0 + 0x20 = 0x20
	// 32 length amounts 1
	// 64 data amounts[0] 7
}

func TestALengthPastTheEndIsFlaggedAndTheRestExplained(t *testing.T) {
	function, data := call("pay(uint8[] amounts)", "([7,8])")
	x := testenv.Must(explainer().Entry(function, data[:len(data)-model.WordBytes]))
	if !x.Refused || x.Value != "" || len(x.Rows) != 3 || x.Rows[1].Flags == nil || x.Rows[2].Value != "7" {
		t.Errorf("%+v", x)
	}
}

func TestDamageInANestedCallIsPassedUp(t *testing.T) {
	inner, data := call("set(bool on)", "(true)")
	data[len(data)-1] = 2
	x := testenv.Must(explainer(inner).Entry(call("forward(bytes data)", fmt.Sprintf("(0x%x)", data))))
	if len(x.RefusedBy) > 0 || !x.Refused || len(x.Calls) != 1 {
		t.Fatalf("%+v", x)
	}
	const want = "In data: solc (for memory parameters) refuses it: bool at word 0 (byte 0x0): a bool above 1."
	if text := x.Document().Text(); !strings.Contains(text, want) {
		t.Error(text)
	}
}
