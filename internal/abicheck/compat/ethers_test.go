package compat

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"strings"
	"testing"

	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

// startEthers returns a function that puts one request to abidiff's adapter for ethers.
func startEthers(t *testing.T) func(protocol.Request) protocol.Response {
	source := func(name string) string {
		return string(testenv.Must(os.ReadFile(testenv.Root("internal/abidiff/targets/adapters", name))))
	}
	script := source("serve.mjs") + strings.Replace(source("ethers.mjs"), "import { serve } from './serve.mjs';", "", 1)
	node := exec.CommandContext(t.Context(), "node", "--input-type=module", "--eval", script)
	node.Dir, node.Stderr = testenv.Package(t, ""), os.Stderr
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

func confirm(t *testing.T, ethers func(protocol.Request) protocol.Response, f Finding) {
	var wire protocol.Bytes
	if err := wire.UnmarshalText([]byte(f.Wire)); err != nil {
		t.Fatal(err)
	}
	if f.Part == Call || f.Part == Revert {
		wire = wire[len(model.Selector{}):]
	}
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

func TestEthersConfirmsEachWitness(t *testing.T) {
	ethers, findings := startEthers(t), compareSafe(t).Findings
	for _, c := range abiChanges {
		findings = append(findings, c.run(t).Findings...)
	}
	for _, c := range changes {
		// ethers has no enums and no fixed-point numbers.
		if c.dialect.IsSolidity() && !strings.Contains(c.before, "enum") && !strings.Contains(c.before, "fixed") {
			findings = append(findings, compareTypes(t.Context(), optionsOf(c.dialect), c.before, c.after).Findings...)
		}
	}
	confirmed := 0
	for _, f := range findings {
		if f.ReaderType != "" { // what is removed, or takes no value, has no reader
			confirm(t, ethers, f)
			confirmed++
		}
	}
	t.Log(confirmed, "witnesses")
	if confirmed < 30 {
		t.Error("too few")
	}
}
