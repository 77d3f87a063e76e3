package compilers

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/abidiff/diff"
	"example.com/abicheck/internal/common/child"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

func TestVyperCompilesRaggedArrays(t *testing.T) {
	testenv.Python(t, "vyper")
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

func installedVyper(t *testing.T) vyper {
	testenv.Slow(t)
	testenv.Python(t, "vyper")
	return vyper{Tools: Tools{Limit: 5 * time.Minute}, decoder: decoderNames[0]}
}

func TestVyperIsAskedForTheNameOfItsDecoder(t *testing.T) {
	t.Parallel()
	v := installedVyper(t)
	if name, err := v.findDecoder(t.Context(), []string{"not_yet", v.decoder}); name != v.decoder {
		t.Errorf("%q, %v", name, err)
	}
	if _, err := v.findDecoder(t.Context(), []string{"not_yet"}); err == nil {
		t.Error("a name that it lacks is taken")
	}
}

// overreading stands for a Vyper whose abi_decode reads a word past its input.
type overreading struct{ vyper }

func (o overreading) compile(ctx context.Context, dir, source string, log *child.Tail) ([]build, error) {
	source = strings.ReplaceAll(source, "abi_decode(wire,", "abi_decode(concat(wire, empty(bytes32)),")
	return o.vyper.compile(ctx, dir, source, log)
}

func TestAVyperThatReadsPastItsInputDiverges(t *testing.T) {
	t.Parallel()
	v, s := installedVyper(t), suite.New(model.Solidity)
	typ := testenv.Must(model.Solidity.ParseType("uint256[][]"))
	tasks := []suite.Task{{Case: enum.Case{Type: typ, Value: testenv.Must(model.Solidity.ParseValue(typ, "[[1]]"))}}}
	run := func(chain toolchain) []string {
		c := newCompiler(t.Context(), chain, Options{Save: func(string, []byte) error { return nil }}, 1)
		o := diff.Options{Policy: c.Info().Policy, VariantPolicies: c.Policies(), NoShrink: true}
		return causes(testenv.Must(diff.Run(t.Context(), c, s, tasks, o)))
	}
	if found := run(v); found != nil {
		t.Errorf("the real one has %q", found)
	}
	if found := run(overreading{v}); !slices.Contains(found, "policy: accepted: truncated: short wire") {
		t.Errorf("the faulty one has only %q", found)
	}
}
