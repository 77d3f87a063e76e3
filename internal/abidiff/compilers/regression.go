package compilers

import (
	"context"
	"encoding/hex"
	"slices"

	"example.com/abicheck/internal/abidiff/diff"
	"example.com/abicheck/internal/common/markup"
)

// These are the files of Solcore's own test runner, which compares return data exactly.
type (
	testSuite struct {
		Bytecode string     `json:"bytecode"`
		Contract string     `json:"contract"`
		Tests    []testCall `json:"tests"`
	}
	testCall struct {
		Kind   string      `json:"kind"`
		Input  testInput   `json:"input"`
		Output *testOutput `json:"output,omitempty"`
	}
	testInput struct {
		Comment  string `json:"comment"`
		Calldata string `json:"calldata"`
		Value    string `json:"value"`
	}
	testOutput struct {
		Status     string `json:"status"`
		Returndata string `json:"returndata"`
	}
)

// Reproduce implements [diff.Target]: a contract with the one case, and calls that expect the model's bytes.
// Where a repaired compiler could answer in more than one way, there is only the contract, with its call in a comment.
func (c *Compiler) Reproduce(_ context.Context, d *diff.Divergence) diff.Reproduction {
	k := c.render([]diff.Job{d.Job})
	calls, exact := c.callsOf(k, d)
	r := diff.Reproduction{Language: k.language, Source: k.source}
	for _, call := range calls {
		r.Source += "\n" + k.comment + " Calldata: 0x" + call.Input.Calldata
	}
	if exact {
		tests := append([]testCall{{Kind: "constructor", Input: testInput{Comment: "constructor()", Value: "0"}}},
			calls...)
		// plain strings
		data, _ := markup.JSON(map[string]testSuite{contractName: {Contract: contractName, Tests: tests}})
		r.Files = map[string][]byte{k.extension: []byte(k.source), ".json": data}
	}
	return r
}

func (c *Compiler) callsOf(k contract, d *diff.Divergence) (calls []testCall, exact bool) {
	add := func(variant, verb string, calldata []byte, boxed bool, status string, want []byte) {
		diverged := slices.Contains(d.Variants, variant) || slices.ContainsFunc(k.settings, func(setting string) bool {
			return slices.Contains(d.Variants, variantOf(setting, variant))
		})
		if variant != "" && !diverged {
			return
		}
		if boxed && status == "success" {
			want = box(d.Job, want)
		}
		input := testInput{variantOf(verb+" "+d.Job.String(), variant), hex.EncodeToString(calldata), "0"}
		calls = append(calls, testCall{"call", input, &testOutput{status, hex.EncodeToString(want)}})
	}
	if d.Seen.Check != diff.CheckDecode && d.Seen.Check != diff.CheckPolicy {
		for _, e := range k.encoders[0] {
			add(e.variant, "encode", e.calldata, e.boxed, "success", d.Job.Wire)
		}
		return calls, d.Check != diff.CheckEvent // the format has no logs
	}
	sent, status, want, exact := d.Job.Wire, "success", d.Job.Wire, true
	if p := d.Damaged(); p != nil {
		// No test demands success on a damaged wire, and one that demands a refusal must know the revert data.
		sent, status, exact = p.Wire, "failure", false
		if d.Leniency != nil {
			want, exact = c.revertData(*d.Leniency)
		}
	}
	for _, e := range k.echoes[0] {
		add(e.variant, "echo", slices.Concat(e.selector[:], e.arguments(d.Job, sent)), e.boxed, status, want)
	}
	for _, reader := range k.readers[0] {
		add(reader.variant, "decode", reader.calldata, reader.boxed, status, want)
	}
	return calls, exact
}
