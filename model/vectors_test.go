package model_test

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

type vector struct {
	Type, Value, Sig, Roles, Note, Result, Probe, Hex, Args, Values string
	Static                                                          bool
	HeadWords                                                       int
	Words, Wire                                                     []model.Word
}

func readVectors(t *testing.T, path string) (vectors []vector) {
	for line := range bytes.Lines(testenv.Must(os.ReadFile(path))) {
		var v vector
		if err := json.Unmarshal(line, &v); err != nil {
			t.Fatal(err)
		}
		vectors = append(vectors, v)
	}
	if len(vectors) < 50 {
		t.Fatalf("%s has %d vectors", path, len(vectors))
	}
	return vectors
}

// sampleAndWhole runs a check on the sample in testdata, and on the whole set if it is at hand.
func sampleAndWhole(t *testing.T, file string, check func(t *testing.T, v vector)) {
	for name, path := range map[string]func(*testing.T) string{
		"sample": func(*testing.T) string { return filepath.Join("testdata", file) },
		"whole":  func(t *testing.T) string { return testenv.Shared(t, "vectors", file) },
	} {
		t.Run(file+"/"+name, func(t *testing.T) {
			for _, v := range readVectors(t, path(t)) {
				check(t, v)
			}
		})
	}
}

func bothWays(t *testing.T, n *model.Node, value string, scale model.Scale, wire []byte) {
	t.Helper()
	v := parseValue(n, value)
	if got, err := (&model.Encoder{Scale: scale}).Encode(n, v); err != nil || !bytes.Equal(got, wire) {
		t.Fatalf("%s = %s encodes to %x, %v; want %x", n.Type(), value, got, err, wire)
	}
	for _, policy := range model.Policies() {
		if got, err := (&model.Decoder{Scale: scale, Policy: policy}).Decode(n, wire); err != nil || !got.Equal(v) {
			t.Fatalf("%s = %s decodes under %s to %s, %v", n.Type(), value, policy,
				model.FormatValue(n.Type(), got), err)
		}
	}
}

func TestLeanEncodings(t *testing.T) {
	dialects := map[string]model.Dialect{
		"lean-encode.jsonl": model.Solcore, "lean-encode-solcore-rs.jsonl": model.SolcoreRS,
	}
	for file, d := range dialects {
		// The vectors are from before solcore-rs put brackets around an array's element in a signature.
		rules := d.Rules()
		rules.Sign = (*model.Type).Signature
		codec := d.Codec()
		if d == model.SolcoreRS {
			codec = testenv.Must(model.New(rules, 256))
		}
		sampleAndWhole(t, file, func(t *testing.T, v vector) {
			n, roles := testenv.Must(codec.Compile(compile(d, v.Type).Type())), ""
			bothWays(t, n, v.Value, model.WordOffsets, wireOf(v.Words...))
			bothWays(t, n, v.Value, model.ByteOffsets, wireOf(v.Wire...))
			encoder := model.Encoder{Trace: &model.Trace{}}
			for _, s := range encoder.Trace.ByWord(len(testenv.Must(encoder.Encode(n, parseValue(n, v.Value))))) {
				roles += s.Role.String()[:1]
			}
			f := n.Frame()
			if f.Dynamic == v.Static || f.Head != v.HeadWords || n.Type().Signature() != v.Sig || roles != v.Roles ||
				n.Type().String() != v.Type {
				t.Fatalf("%s: frame %+v, signature %q, roles %s; want %+v", n.Type(), f, n.Type().Signature(), roles, v)
			}
		})
	}
}

func TestLeanDecodings(t *testing.T) {
	sampleAndWhole(t, "lean-decode.jsonl", func(t *testing.T, v vector) {
		n, decoder := compile(model.Solcore, v.Type), model.Decoder{Scale: model.WordOffsets, Policy: model.Lenient}
		if got, err := decoder.Decode(n, wireOf(v.Words...)); err != nil || !got.Equal(parseValue(n, v.Value)) {
			t.Fatalf("%s on %v: %s, %v; want %s", v.Type, v.Words, model.FormatValue(n.Type(), got), err, v.Value)
		}
		decoder.Policy = model.Strict
		if _, err := decoder.Decode(n, wireOf(v.Words...)); !isRefusal(err) {
			t.Fatalf("%s on %v: strict says %v", v.Type, v.Words, err)
		}
	})
}

func isRefusal(err error) bool {
	_, ok := errors.AsType[*model.Refusal](err)
	return ok
}

func fromHex(text string) []byte {
	return testenv.Must(hex.DecodeString(strings.TrimPrefix(text, "0x")))
}

func TestSolidityVectors(t *testing.T) {
	for _, v := range readVectors(t, testenv.Shared(t, "vectors", "solidity-public.jsonl")) {
		n := compileArgs(v.Args)
		bothWays(t, n, v.Values, model.ByteOffsets, fromHex(v.Hex))
		got := model.FormatValue(n.Type(), parseValue(n, v.Values))
		if got != v.Values || model.Solidity.Format(n.Type()) != v.Args {
			t.Errorf("%s prints as %s, not %s", v.Args, got, v.Values)
		}
	}
}

func TestSolcoreEncodings(t *testing.T) {
	for _, v := range readVectors(t, filepath.Join("testdata", "solcore-encode.jsonl")) {
		n := compile(model.Solcore, v.Type)
		if v.Note == "" {
			bothWays(t, n, v.Value, model.ByteOffsets, wireOf(v.Wire...))
		} else if bytes.Equal(testenv.Must(n.Encode(parseValue(n, v.Value))), wireOf(v.Wire...)) {
			t.Errorf("%s has the compiler's bug: %s", v.Type, v.Note)
		}
	}
}

func TestSolcorePolicyIsTheCompilers(t *testing.T) {
	compared := 0
	for _, v := range readVectors(t, filepath.Join("testdata", "solcore-decode.jsonl")) {
		n := compile(model.Solcore, v.Type)
		got, err := n.Decode(append(wireOf(v.Wire...), fromHex(v.Hex)...), model.SolcorePolicy)
		// The EVM's positions wrap, Solcore keeps a bytes4's whole word, and the record of text that is not UTF-8 is
		// lossy.
		if strings.Contains(v.Note, "bug:") || strings.Contains(v.Probe, "wrapping") ||
			strings.Contains(v.Note, "no range check") ||
			n.Type().Kind == model.String && !utf8.Valid(got.Bytes) {
			continue
		}
		if compared++; (err == nil) != (v.Result == "accept") || err == nil && !got.Equal(parseValue(n, v.Value)) {
			t.Errorf("%s, %s: %s, %v; the compiler: %s %s", v.Type, v.Probe,
				model.FormatValue(n.Type(), got), err, v.Result, v.Value)
		}
	}
	if compared < 200 {
		t.Errorf("compared %d", compared)
	}
}

func TestSolcPolicyIsTheCompilers(t *testing.T) {
	for _, row := range testenv.Peers(t) {
		n, cell := compileArgs(row.Args), "-"
		if v, err := n.Decode(row.Wire, model.SolcPolicy); err == nil {
			cell = row.PeerCell(model.FormatValue(n.Type(), v), v.Items[0].Bytes)
		} else if !isRefusal(err) {
			t.Errorf("%s: %v", row.Form, err)
		}
		if cell != row.Cells["solc mem"] {
			t.Errorf("%s: %s, want %s", row.Form, cell, row.Cells["solc mem"])
		}
	}
}
