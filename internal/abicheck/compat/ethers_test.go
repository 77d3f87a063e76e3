package compat

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

// startEthers returns a function that puts one request to abidiff's adapter for ethers.
func startEthers(t *testing.T) func(protocol.Request) protocol.Response {
	// The adapter finds ethers beside itself.
	dir := t.TempDir()
	err := errors.Join(os.CopyFS(dir, os.DirFS(testenv.Root("internal/abidiff/targets/adapters"))),
		os.Symlink(testenv.Package(t, ""), filepath.Join(dir, "node_modules")))
	if err != nil {
		t.Fatal(err)
	}
	node := exec.CommandContext(t.Context(), "node", filepath.Join(dir, "ethers.mjs"))
	node.Stderr = os.Stderr
	in, out := json.NewEncoder(testenv.Must(node.StdinPipe())), json.NewDecoder(testenv.Must(node.StdoutPipe()))
	if err := node.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = node.Wait() }) // the context has killed it
	return func(request protocol.Request) (response protocol.Response) {
		if err := in.Encode(request); err != nil {
			t.Fatal(err)
		}
		if err := out.Decode(&response); err != nil {
			t.Fatal(err)
		}
		return response
	}
}

// An end is one side of a finding, rebuilt from the report's text alone.
type end struct {
	args    *model.Type
	request protocol.Request
}

func endOf(f Finding, declared string) end {
	if f.Part == "" {
		t := testenv.Must(model.Solidity.ParseType(declared))
		return end{t, protocol.Request{Type: t.Signature()}}
	}
	name, _, _ := strings.Cut(f.Item, "(")
	kind := map[bool]string{true: "event ", false: "function "}[f.Part == Log]
	d := testenv.Must(model.Solidity.ParseDeclaration(kind + name + declared))
	e := end{d.Args, protocol.Request{Types: []string{}}}
	if f.Part == Log {
		e.request.ABI = &protocol.Entry{Type: "event", Name: name, Inputs: protocol.Parameters(d.Args),
			Anonymous: &d.Anonymous}
		for i := range e.request.ABI.Inputs {
			e.request.ABI.Inputs[i].Indexed = new(d.Indexed != nil && d.Indexed[i])
		}
	}
	for _, part := range d.Args.Parts {
		e.request.Types = append(e.request.Types, part.Signature())
	}
	return e
}

func (e end) ask(op string) protocol.Request {
	e.request.Op = op
	if e.request.ABI != nil {
		e.request.Op += "-event"
	}
	return e.request
}

func (e end) marshal(text string) json.RawMessage {
	return protocol.MarshalValue(e.args, new(testenv.Must(model.Solidity.ParseValue(e.args, text))))
}

// wireOf returns a finding's wire without its selector.
func wireOf(t *testing.T, f Finding) (wire protocol.Bytes) {
	if err := wire.UnmarshalText([]byte(f.Wire)); err != nil {
		t.Fatal(err)
	}
	if f.Part == Call || f.Part == Revert {
		return wire[len(model.Selector{}):]
	}
	return wire
}

func confirm(t *testing.T, ethers func(protocol.Request) protocol.Response, f Finding) {
	wire := wireOf(t, f)
	writer, reader := endOf(f, f.WriterType), endOf(f, f.ReaderType)
	request := writer.ask("encode")
	request.Value = writer.marshal(f.Value)
	written := ethers(request)
	if written.Wire == nil || !bytes.Equal(*written.Wire, wire) || len(written.Topics) != len(f.Topics) {
		t.Fatalf("%s: ethers writes another wire: %+v", f.subject(), written)
	}
	if entry := reader.request.ABI; entry != nil {
		reader.args = entry.Logged(reader.args)
		for i, part := range reader.args.Parts {
			reader.request.Types[i] = part.Signature()
		}
	}
	request = reader.ask("decode")
	request.Wire, request.Topics = &wire, append([]protocol.Bytes{}, written.Topics...)
	read := ethers(request)
	switch {
	case f.Kind == Misread && bytes.EqualFold(read.Value, reader.marshal(f.Read)):
	case f.Kind == Refused && read.Error != nil:
	case f.Kind == Refused && strings.HasPrefix(f.Reason, "dirty-value"):
		// ethers cuts a number that solc refuses. What it read must then have other bytes.
		request = reader.ask("encode")
		request.Value = read.Value
		if again := ethers(request); again.Wire == nil || bytes.HasPrefix(wire, *again.Wire) {
			t.Errorf("%s: ethers finds no bits out of range", f.subject())
		}
	default:
		t.Errorf("%s is %s as %s, and ethers reads %s", f.subject(), f.Kind, f.Read, read.Value)
	}
}

// witnesses returns the misread and refused wires of every Solidity input of these tests, and of each pair of types.
func witnesses(t *testing.T, types []string) []Finding {
	findings, options := compareSafe(t).Findings, optionsOf(model.Solidity)
	for _, c := range abiChanges {
		findings = append(findings, c.run(t).Findings...)
	}
	for _, c := range changes {
		if c.dialect.IsSolidity() {
			findings = append(findings, compareTypes(t.Context(), options, c.before, c.after).Findings...)
		}
	}
	for i, before := range types {
		for _, after := range types[:i] {
			findings = append(findings, compareTypes(t.Context(), options, before, after).Findings...)
		}
	}
	// What is removed, or is no longer payable, has no reader.
	findings = slices.DeleteFunc(findings, func(f Finding) bool { return f.ReaderType == "" })
	if len(findings) < len(abiChanges) {
		t.Fatalf("only %d witnesses", len(findings))
	}
	return findings
}

// ethers has no enums and no fixed-point numbers. It is more lenient than solc, so the small types are left to solc.
func TestEthersConfirmsEachWitness(t *testing.T) {
	findings := slices.DeleteFunc(witnesses(t, nil), func(f Finding) bool {
		return strings.Contains(f.Item, "enum") || strings.Contains(f.Item, "fixed")
	})
	ethers := startEthers(t)
	for _, f := range findings {
		confirm(t, ethers, f)
	}
	t.Log(len(findings), "witnesses")
}
