package targets

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"example.com/abicheck/internal/abidiff/diff"
	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/model"
)

// An npmLibrary is a target with its package, and the expression that makes a call of it.
type npmLibrary struct {
	name, pkg, imports string
	expression         func(c call) string
}

func init() {
	for _, l := range []npmLibrary{
		{"ethers", "ethers", "import { ethers } from \"ethers\";\nconst lib = ethers.utils ?? ethers; // 5 or 6",
			ethersCall},
		{"viem", "viem", `import * as viem from "viem";`, viemCall},
		{"web3", "web3-eth-abi",
			"import * as exported from \"web3-eth-abi\";\nconst abi = exported.default ?? exported; // 1 or 4",
			web3Call},
	} {
		registerLibrary(l.name, l.prepare)
	}
}

// prepare finds the package from the current folder, or installs the one that is asked for.
func (l npmLibrary) prepare(ctx context.Context, o LibraryOptions) (run launch, err error) {
	from, err := parseSource(o.Source)
	err = cmp.Or(err, need(l.name, "Node.js, and then run `npm install "+l.pkg+"` in this folder", "node"))
	if err != nil {
		return run, err
	}
	if from != (source{}) {
		spec := l.pkg + "@" + cmp.Or(from.release, "file:"+from.checkout)
		install := []string{"npm", "install", "--ignore-scripts", "--no-audit", "--no-fund", spec}
		run.dir, err = project{name: l.name, files: map[string]string{"package.json": "{}"},
			steps: [][]string{install}}.build(ctx)
		if err != nil {
			return run, err
		}
	}
	if run.version, err = installedVersion(run.dir, l.pkg); err != nil {
		return run, err
	}
	// Given as text, the script resolves its imports from the folder that it runs in.
	script := adapterSource("serve.mjs") + strings.Replace(adapterSource(l.name+".mjs"), importServe, "", 1)
	heap := "--max-old-space-size=" + strconv.Itoa(o.MemoryMiB/4) // 0 is Node's default
	run.argv = []string{"node", heap, "--input-type=module", "--eval", script}
	run.snippet = func(c call) diff.Reproduction {
		// console.log would hide what is deep or long.
		source := l.imports + "\nconsole.dir(" + l.expression(c) + ", { depth: null, maxArrayLength: null });"
		return program("js", ".mjs", source)
	}
	return run, nil
}

const importServe = "import { serve } from './serve.mjs';"

// installedVersion looks where Node does: in the folder's node_modules, and in those above it.
func installedVersion(dir, pkg string) (string, error) {
	start, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	for dir = start; ; dir = filepath.Dir(dir) {
		if data, err := os.ReadFile(filepath.Join(dir, "node_modules", pkg, "package.json")); err == nil {
			var manifest struct{ Version string }
			err := json.Unmarshal(data, &manifest)
			return manifest.Version, err
		}
		if dir == filepath.Dir(dir) {
			return "", fmt.Errorf("%s is not installed in %s: run `npm install %[1]s` there, or give --library",
				pkg, start)
		}
	}
}

func jsSyntax(t *model.Type, v protocol.Unchecked, items string) string {
	switch {
	case v.Number != nil:
		return v.String() + "n"
	case t.Kind == model.Bool:
		return v.String()
	case t.Kind == model.String:
		return quoted(v.Bytes)
	case t.Kind.IsAtom():
		return strconv.Quote(v.String())
	}
	return "[" + items + "]"
}

func ethersCall(c call) string {
	types, values := "["+c.typeNames()+"]", "["+c.arguments(jsSyntax)+"]"
	selector := func(declared string) string {
		return "lib.id(lib.Fragment.from(" + declared + ").format()).slice(0, 10)"
	}
	switch {
	case c.is(protocol.Selector):
		return selector(strconv.Quote("function " + strings.TrimPrefix(c.Signature, "function ")))
	case c.is(protocol.SelectorABI):
		return selector(c.entry())
	case c.is(protocol.Packed):
		return "(lib.solidityPacked ?? lib.solidityPack)(" + types + ", " + values + ")"
	case c.is(protocol.EncodeEvent):
		return fmt.Sprintf("new lib.Interface([%s]).encodeEventLog(%q, %s)", c.entry(), c.ABI.Name, values)
	case c.is(protocol.DecodeEvent):
		return fmt.Sprintf("new lib.Interface([%s]).decodeEventLog(%q, %s, [%s])", c.entry(),
			c.ABI.Name, c.wire(jsHex), c.topics())
	case c.Wire != nil:
		return "[...new lib.AbiCoder().decode(" + types + ", " + c.wire(jsHex) + ")]"
	}
	return "new lib.AbiCoder().encode(" + types + ", " + values + ")"
}

func viemCall(c call) string {
	values := "[" + c.arguments(jsSyntax) + "]"
	switch {
	case c.is(protocol.Selector):
		return "viem.toFunctionSelector(" + strconv.Quote(c.Signature) + ")"
	case c.is(protocol.SelectorABI):
		return "viem.toFunctionSelector(" + c.entry() + ")"
	case c.is(protocol.Packed):
		return "viem.encodePacked([" + c.typeNames() + "], " + values + ")"
	case c.is(protocol.EncodeEvent):
		return fmt.Sprintf("viem.encodeEventTopics({ abi: [%s], args: %s.filter((_, i) => %[1]s.inputs[i].indexed) })",
			c.entry(), values)
	case c.is(protocol.DecodeEvent):
		return fmt.Sprintf("viem.decodeEventLog({ abi: [%s], data: %s, topics: [%s] })",
			c.entry(), c.wire(jsHex), c.topics())
	case c.Wire != nil:
		return "viem.decodeAbiParameters(" + c.parameters() + ", " + c.wire(jsHex) + ")"
	}
	return "viem.encodeAbiParameters(" + c.parameters() + ", " + values + ")"
}

func web3Call(c call) string {
	switch {
	case c.is(protocol.Selector):
		return "abi.encodeFunctionSignature(" + strconv.Quote(c.Signature) + ")"
	case c.is(protocol.SelectorABI):
		return "abi.encodeFunctionSignature(" + c.entry() + ")"
	case c.is(protocol.DecodeEvent):
		c.Topics = c.Topics[min(len(c.Topics), c.ABI.SignatureTopics()):]
		return fmt.Sprintf("abi.decodeLog(%s, %s, [%s])", compact(c.ABI.Inputs), c.wire(jsHex), c.topics())
	case c.Wire != nil:
		return "abi.decodeParameters(" + c.parameters() + ", " + c.wire(jsHex) + ")"
	}
	asText := func(t *model.Type, v protocol.Unchecked, items string) string {
		if v.Number != nil {
			return strconv.Quote(v.String())
		}
		return jsSyntax(t, v, items)
	}
	return "abi.encodeParameters(" + c.parameters() + ", [" + c.arguments(asText) + "])"
}
