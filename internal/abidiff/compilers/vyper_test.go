package compilers

import (
	"testing"
	"time"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/abidiff/diff"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

func TestVyperCompilesRaggedArrays(t *testing.T) {
	testenv.Tool(t, "vyper")
	t.Parallel()
	var tasks []suite.Task
	for _, row := range [][2]string{
		{"bytes[][][2]", "[[[0x62],[]],[[0x,0x63]]]"},
		{"bytes[][][]", "[[[]],[[0x],[0x62,0x6364]]]"},
		{"string[][][]", `[[[]],[[""],["b","cd"]]]`},
		{"(bytes[][][],uint8[][2][])", "([[[0x62],[]],[[0x,0x63]]],[[[],[1]],[[2,3],[]]])"},
	} {
		typ := testenv.Must(model.Solidity.ParseType(row[0]))
		value := testenv.Must(model.Solidity.ParseValue(typ, row[1]))
		tasks = append(tasks, suite.Task{Case: enum.Case{Type: typ, Value: value}})
	}
	o := Options{Tools: Tools{Limit: 5 * time.Minute}, Save: func(string, []byte) error { return nil }}
	target := testenv.Must(Vyper(t.Context(), o))
	s := suite.New(model.Solidity)
	outcome := testenv.Must(diff.Run(t.Context(), target, s, tasks, diff.Options{NoShrink: true}))
	if outcome.Areas[0].Agree != len(tasks) {
		t.Errorf("%q, %+v", causes(outcome), outcome.Areas[0])
	}
}
