package compilers

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ethereum/go-ethereum/common"

	"example.com/abicheck/internal/abidiff/diff"
	"example.com/abicheck/internal/common/child"
	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/model"
)

type solidity struct{ solc solc }

var pipelines = []struct {
	name            string
	viaIR, optimize bool
}{{"legacy", false, false}, {"legacy optimised", false, true}, {"IR", true, false}, {"IR optimised", true, true}}

// Solc returns the target that compiles Solidity.
func Solc(ctx context.Context, options Options) (*Compiler, error) {
	s, err := findSolc(ctx, options.Tools)
	if err != nil {
		return nil, err
	}
	return newCompiler(ctx, solidity{s}, options, 48), nil
}

func (s solidity) Info() diff.Info {
	return diff.Info{Name: "solc", Version: s.solc.version, Dialect: model.Solidity, Compiler: true,
		Policy: new(model.SolcPolicy), Fragment: "every type without () or T[0].",
		Ops: []protocol.Op{protocol.Arguments, protocol.Resource, protocol.SelectorABI, protocol.Packed,
			protocol.EncodeEvent},
		Variants: []string{"the legacy and IR pipelines", "the optimiser off and on", "memory and calldata parameters"}}
}

func (solidity) Supports(t *model.Type) bool              { return !suite.ZeroSize(t) }
func (solidity) revertData(model.Leniency) ([]byte, bool) { return nil, true }
func (s solidity) identity() string                       { return s.solc.digest }

func (solidity) unchecked() []string {
	return []string{"abi.decode", "the decoding of return data", "constructor arguments", "custom errors"}
}

func (s solidity) compile(ctx context.Context, dir, source string, log *child.Tail) (builds []build, err error) {
	for _, p := range pipelines {
		creation, err := s.solc.compile(ctx, dir, "Solidity", source, p.viaIR, p.optimize, log)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", p.name, err)
		}
		builds = append(builds, build{p.name, creation})
	}
	return builds, nil
}

type soliditySource struct {
	declarations, methods strings.Builder
	echoes                map[string][]echo // by parameters
	names                 map[string]string // of structs, by signature
	makesFunctions        bool
}

const makeFunction = `
    function makeFunction(uint256 bits) internal pure returns (function() external f) {
        assembly { f.address := shr(32, bits) f.selector := and(bits, 0xffffffff) }
    }
`

func (solidity) render(jobs []diff.Job) contract {
	k := contract{extension: ".sol", language: "solidity", comment: "//"}
	for _, p := range pipelines {
		k.settings = append(k.settings, p.name)
	}
	s := soliditySource{names: map[string]string{}, echoes: map[string][]echo{}}
	for i, job := range jobs {
		k.encoders = append(k.encoders, []encoder{s.encoder(i, job)})
		k.echoes = append(k.echoes, s.echoesOf(i, job))
	}
	if s.makesFunctions {
		s.methods.WriteString(makeFunction)
	}
	k.source = "// SPDX-License-Identifier: UNLICENSED\npragma solidity >=0.8.24;\n" + s.declarations.String() +
		"\ncontract " + contractName + " {\n    uint256 reached;\n" + s.methods.String() + "}\n"
	return k
}

// variables declares v0, v1 and so on, with the location where one is needed. It also returns their names.
func (s *soliditySource) variables(types []*model.Type, location string) (declared []string, names string) {
	var all []string
	for i, t := range types {
		name, typeName := "v"+strconv.Itoa(i), s.typeName(t)
		if t.Bits() == 0 {
			typeName += " " + location
		}
		declared, all = append(declared, typeName+" "+name), append(all, name)
	}
	return declared, strings.Join(all, ", ")
}

func (s *soliditySource) encoder(i int, job diff.Job) encoder {
	name, holder := "encode"+strconv.Itoa(i), "I"+strconv.Itoa(i)
	declared, names := s.variables(job.Types(), "memory")
	last := "return abi.encode(" + names + ")"
	switch job.Op {
	case protocol.Packed:
		last = "return abi.encodePacked(" + names + ")"
	case protocol.SelectorABI:
		fmt.Fprintf(&s.declarations, "interface %s { function %s(%s) external; }\n",
			holder, job.Entry.Name, strings.Join(declared, ", "))
		declared, last = nil, "return abi.encodePacked("+holder+"."+job.Entry.Name+".selector)"
	case protocol.EncodeEvent:
		s.declareEvent(holder, job)
		last = "emit " + holder + "." + job.Entry.Name + "(" + names + ")"
	}
	fmt.Fprintf(&s.methods, "\n    function %s() external returns (bytes memory) {\n", name)
	for n, declaration := range declared {
		s.methods.WriteString("        " + declaration + ";\n")
		s.assign("v"+strconv.Itoa(n), job.Types()[n], &valuesOf(job)[n])
	}
	s.methods.WriteString("        " + last + ";\n    }\n")
	return encoder{calldata: new(selectorOf(model.Solidity.Codec(), name))[:], boxed: true}
}

func (s *soliditySource) declareEvent(holder string, job diff.Job) {
	inputs, anonymous := make([]string, len(job.Entry.Inputs)), ""
	for n, input := range job.Entry.Inputs {
		if inputs[n] = s.typeName(job.Type.Parts[n]); input.IsIndexed() {
			inputs[n] += " indexed"
		}
	}
	if job.Entry.IsAnonymous() {
		anonymous = " anonymous"
	}
	fmt.Fprintf(&s.declarations, "interface %s { event %s(%s)%s; }\n",
		holder, job.Entry.Name, strings.Join(inputs, ", "), anonymous)
}

func (s *soliditySource) echoesOf(i int, job diff.Job) []echo {
	if !isEchoed(job) {
		return nil
	}
	key, locations := (&model.Type{Kind: model.Tuple, Parts: job.Types()}).Signature(), []string{""}
	if slices.ContainsFunc(job.Types(), func(t *model.Type) bool { return t.Bits() == 0 }) {
		locations = []string{"memory", "calldata"}
	}
	for n := len(s.echoes[key]); n < len(locations); n++ {
		name, mark := echoName(key+locations[n]), uint64(2*i+n+1)
		declared, names := s.variables(job.Types(), locations[n])
		fmt.Fprintf(&s.methods, "\n    function %s(%s) external returns (bytes memory) {\n"+
			"        reached = %d;\n        return abi.encode(%s);\n    }\n", name,
			strings.Join(declared, ", "), mark, names)
		selector := selectorOf(model.Solidity.Codec(), name, job.Types()...)
		s.echoes[key] = append(s.echoes[key], echo{variant: locations[n], selector: selector, mark: mark, boxed: true})
	}
	return s.echoes[key]
}

func (s *soliditySource) typeName(t *model.Type) string {
	switch {
	case t.Kind == model.Function:
		return "function() external"
	case t.Kind.IsAtom():
		return t.Signature()
	case t.Kind.IsList():
		return s.typeName(t.Parts[0]) + t.Signature()[len(t.Parts[0].Signature()):]
	}
	if _, declared := s.names[t.Signature()]; !declared {
		var members string
		for i, part := range t.Parts {
			members += fmt.Sprintf(" %s m%d;", s.typeName(part), i)
		}
		s.names[t.Signature()] = "S" + strconv.Itoa(len(s.names))
		fmt.Fprintf(&s.declarations, "struct %s {%s }\n", s.names[t.Signature()], members)
	}
	return s.names[t.Signature()]
}

// assign builds a value in place, so that the encoder is tested without the decoder.
func (s *soliditySource) assign(place string, t *model.Type, v *model.Value) {
	set := func(expression string) { fmt.Fprintf(&s.methods, "        %s = %s;\n", place, expression) }
	switch t.Kind {
	case model.Uint, model.Int, model.Bool:
		set(model.FormatValue(t, v))
	case model.Address:
		set(common.Address(v.Word.Bytes20()).Hex()) // solc wants the checksum's capitals
	case model.FixedBytes:
		set(fmt.Sprintf(`hex"%x"`, v.Word.PaddedBytes(t.Size)))
	case model.Function:
		s.makesFunctions = true
		set("makeFunction(" + v.Word.Dec() + ")")
	case model.Bytes:
		set(fmt.Sprintf(`hex"%x"`, v.Bytes))
	case model.String:
		set(fmt.Sprintf(`string(bytes(hex"%x"))`, v.Bytes))
	case model.Array:
		set(fmt.Sprintf("new %s(%d)", s.typeName(t), len(v.Items)))
	}
	for i := range v.Items {
		item := fmt.Sprintf("%s[%d]", place, i)
		if t.Kind == model.Tuple {
			item = fmt.Sprintf("%s.m%d", place, i)
		}
		s.assign(item, t.Item(v, i), &v.Items[i])
	}
}
