package compat

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/abicheck/internal/abidiff/evm"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

// An echoes is the source of a contract whose functions decode their arguments, and return them encoded again.
type echoes struct {
	source    strings.Builder
	declared  int
	selectors map[string]model.Selector
}

// typeName declares the structs and enums that a type needs.
func (e *echoes) typeName(t *model.Type) string {
	var keyword, body string
	switch {
	case t.Enumerated:
		keyword, body = "enum", strings.Join(t.Names, ",")
	case t.Kind.IsAtom():
		return t.Signature()
	case t.Kind.IsList():
		return e.typeName(t.Parts[0]) + strings.TrimPrefix(t.Signature(), t.Parts[0].Signature())
	default:
		keyword = "struct"
		for i, part := range t.Parts {
			body += fmt.Sprintf("%s m%d;", e.typeName(part), i)
		}
	}
	e.declared++
	fmt.Fprintf(&e.source, "%s T%d {%s}\n", keyword, e.declared, body)
	return fmt.Sprint("T", e.declared)
}

// add returns the selector of the function that echoes an argument list.
func (e *echoes) add(args *model.Type) model.Selector {
	key := declare(model.Solidity, args)
	if selector, found := e.selectors[key]; found {
		return selector
	}
	var parameters, names []string
	for i, part := range args.Parts {
		parameter := e.typeName(part)
		if part.Bits() == 0 {
			parameter += " memory"
		}
		names = append(names, fmt.Sprint("v", i))
		parameters = append(parameters, parameter+" "+names[i])
	}
	name := fmt.Sprint("echo", len(e.selectors))
	fmt.Fprintf(&e.source, "function %s(%s) external pure returns (bytes memory) { return abi.encode(%s); }\n",
		name, strings.Join(parameters, ","), strings.Join(names, ","))
	declared := model.Declaration{Signature: model.Signature{Name: name, Args: args}}
	e.selectors[key] = model.Solidity.Codec().SelectorOf(declared)
	return e.selectors[key]
}

func (e *echoes) deploy(t *testing.T) *evm.Contract {
	dir := t.TempDir()
	testenv.WriteFile(t, filepath.Join(dir, "C.sol"), []byte("contract C {\n"+e.source.String()+"}\n"))
	solc := exec.CommandContext(t.Context(), testenv.Solcjs(t), "--bin", "C.sol")
	solc.Dir = dir
	if out, err := solc.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	code := testenv.Must(os.ReadFile(filepath.Join(dir, "C_sol_C.bin")))
	return testenv.Must(evm.Deploy(testenv.Must(hex.DecodeString(string(code)))))
}

// argumentsOf returns one side of a finding as an argument list. A lone type becomes the only argument.
func argumentsOf(f Finding, declared string) *model.Type {
	args := endOf(f, declared).args
	if f.Part == "" {
		return &model.Type{Kind: model.Tuple, Arguments: true, Parts: []*model.Type{args}}
	}
	return args
}

// encodingOf encodes a value of one side of a finding.
func encodingOf(f Finding, declared, value string) []byte {
	args := argumentsOf(f, declared)
	if f.Part == "" {
		value = "(" + value + ")"
	}
	v := testenv.Must(model.Solidity.ParseValue(args, value))
	return testenv.Must(testenv.Must(model.Solidity.Codec().CompileArgs(args)).Encode(&v))
}

// solc has no decoder for logs, and no code for fixed-point numbers.
func TestSolcConfirmsEachWitness(t *testing.T) {
	testenv.Slow(t)
	findings := slices.DeleteFunc(witnesses(t, solidityGrid()), func(f Finding) bool {
		return f.Part == Log || strings.Contains(f.Item, "fixed")
	})
	e := &echoes{selectors: map[string]model.Selector{}}
	for _, f := range findings {
		e.add(argumentsOf(f, f.WriterType))
		e.add(argumentsOf(f, f.ReaderType))
	}
	contract := e.deploy(t)
	echo := func(f Finding, declared string) (wire []byte, isRefused bool) {
		selector := e.add(argumentsOf(f, declared))
		result := contract.Call(slices.Concat(selector[:], wireOf(t, f)), 0)
		if result.Err != nil {
			return nil, true
		}
		const offsetAndLength = 2 * model.WordBytes
		return result.Data[offsetAndLength:], false
	}
	for _, f := range findings {
		written, isRefused := echo(f, f.WriterType)
		isItsWire := bytes.Equal(written, wireOf(t, f)) && bytes.Equal(written, encodingOf(f, f.WriterType, f.Value))
		if isRefused || !isItsWire {
			t.Errorf("solc does not write %s = %s as %s", f.WriterType, f.Value, f.Wire)
		}
		read, isRefused := echo(f, f.ReaderType)
		isConfirmed := isRefused
		if f.Kind == Misread {
			isConfirmed = !isRefused && bytes.Equal(read, encodingOf(f, f.ReaderType, f.Read))
		}
		if !isConfirmed {
			t.Errorf("%s = %s is %s by %s, and solc returns %x", f.WriterType, f.Value, f.Kind, f.ReaderType, read)
		}
	}
	t.Log(len(findings), "witnesses")
}
