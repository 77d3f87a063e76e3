package compilers

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/abidiff/diff"
	"example.com/abicheck/internal/abidiff/evm"
	"example.com/abicheck/internal/common/child"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

const damagedWires = 100_000

// damage makes one to three changes, to the numbers and lengths at which decoders differ.
func damage(rng *rand.Rand, wire []byte) []byte {
	wire = slices.Clone(wire)
	for range 1 + rng.IntN(3) {
		words := len(wire) / model.WordBytes
		if words == 0 {
			break
		}
		at := model.WordBytes * rng.IntN(words)
		x, near := model.WordAt(wire, at), model.Word{uint64(model.WordBytes * rng.IntN(words+2))}
		switch rng.IntN(9) {
		case 0:
			wire = wire[:len(wire)-1-rng.IntN(min(len(wire), 40))]
			continue
		case 1:
			wire = append(wire, make([]byte, 1+rng.IntN(64))...)
		case 2:
			x = near
		case 3:
			x.Neg(&near)
		case 4:
			x = model.Word{uint64(rng.IntN(5))}
		case 5:
			x.AddUint64(&x, uint64(1+rng.IntN(33)))
		case 6:
			x.SubUint64(&x, uint64(1+rng.IntN(33)))
		case 7:
			x.Xor(&x, new(model.Word).Lsh(&model.Word{1}, []uint{8, 24, 64, 160, 200, 254, 255}[rng.IntN(7)]))
		case 8:
			x = model.WordAt(wire, model.WordBytes*rng.IntN(words))
		}
		copy(wire[at:], x.PaddedBytes(model.WordBytes))
	}
	return wire
}

// An echoed is a deployed method that decodes one type.
type echoed struct {
	echo
	job      diff.Job
	contract *evm.Contract
}

func deployEchoes(t *testing.T, chain toolchain, types []string) (all []echoed) {
	s := suite.New(chain.Info().Dialect)
	var cases []enum.Case
	for _, text := range types {
		typ := testenv.Must(chain.Info().Dialect.ParseType(text))
		cases = append(cases, enum.Case{Type: typ, Value: s.Universe.Least(typ)})
	}
	jobs := jobsOf(s, cases, chain.Supports)
	k := chain.render(jobs)
	for _, b := range testenv.Must(chain.compile(t.Context(), t.TempDir(), k.source, &child.Tail{})) {
		deployed := testenv.Must(evm.Deploy(b.Creation))
		for i, job := range jobs {
			for _, e := range k.echoes[i] {
				all = append(all, echoed{e, job, deployed})
			}
		}
	}
	return all
}

// holdPolicy fails unless the code and the policy accept the same damaged wires, with the same values.
func holdPolicy(t *testing.T, policy model.Policy, methods []echoed) {
	rng, s := rand.New(rand.NewPCG(1, 2)), suite.New(methods[0].job.Node.Codec().Dialect())
	var compared, accepted, wrapped, wrong int
	for compared < damagedWires && wrong < 5 {
		m := methods[rng.IntN(len(methods))]
		v := suite.Distinct(m.job.Type, s.Universe.RandomValue(rng, m.job.Type))
		wire := damage(rng, testenv.Must(m.job.Node.Encode(&v)))
		decoder := model.Decoder{Policy: policy, Selector: m.selector, Work: 1 << 10}
		want, err := decoder.Decode(m.job.Node, wire)
		if errors.Is(err, model.ErrLimit) {
			continue // it asks for more than gas would pay for
		}
		compared++
		got := observe(m.contract.Call(slices.Concat(m.selector[:], wire), 0), m.boxed, m.job)
		agrees := got.Status == diff.Refused
		if err == nil {
			accepted++
			if policy == model.SolcV1Policy && got.Status == diff.Answered {
				// Coder v1 copies an array whole, and cleans an element only when the code reads it.
				got.Wire = testenv.Must(m.job.Node.Encode(testenv.Must(m.job.Node.Decode(got.Wire, policy))))
			}
			agrees = bytes.Equal(got.Wire, testenv.Must(m.job.Node.Encode(want)))
		}
		if err == nil && decoder.Wrapped() {
			wrapped++
		}
		if !agrees {
			wrong++
			t.Errorf("%s from %x: the policy gives %v, and the code %s %x",
				m.job.Type.Signature(), wire, err, got.Status, got.Wire)
		}
	}
	t.Logf("%s: %d wires, %d accepted, %d of them with a wrapped position", policy, compared, accepted, wrapped)
	if accepted < damagedWires/10 || accepted > damagedWires*9/10 || (wrapped > 0) != policy.Wraps() {
		t.Error("the wires do not try both sides of the policy")
	}
}

func TestSolcsPoliciesAreWhatItsCodeDoes(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	atoms := []string{"bool", "address", "uint24", "int24", "bytes4"}
	flat := []string{"bytes", "string", "uint8[]", "bool[]", "address[2]", "int8[2][]"}
	nested := []string{"bytes[]", "uint256[][]", "bytes[2]", "(bytes)", "(uint8,bool)", "(address,bytes)[]",
		"((bytes,bool),uint16[])", "string[1][]"}
	newer := deployEchoes(t, tamperedSolc(t).toolchain, slices.Concat(atoms, flat, nested))
	in := func(location string) []echoed {
		return slices.DeleteFunc(slices.Clone(newer), func(m echoed) bool {
			return m.variant != "" && m.variant != location
		})
	}
	holdPolicy(t, model.SolcPolicy, in("memory"))
	holdPolicy(t, model.SolcCalldataPolicy, in("calldata"))
	v1 := tamperedSolc(t, "\ncontract ", "pragma abicoder v1;\ncontract ", "calldata v", "memory v")
	holdPolicy(t, model.SolcV1Policy, deployEchoes(t, v1.toolchain, slices.Concat(atoms, flat)))
}

func TestSolcoresPolicyIsWhatItsCodeDoes(t *testing.T) {
	if os.Getenv("SOLCORE_SRC") == "" {
		t.Skip("SOLCORE_SRC is not set")
	}
	// These have none of the bugs in docs/compilers.md.
	types := []string{"address", "pair(word,address)", "bytes", "pair(bytes,string)", "sum(word,bytes)",
		"pair(word,sum(address,word))", "pair(bytes,pair(word,bytes))"}
	holdPolicy(t, model.SolcorePolicy, deployEchoes(t, testenv.Must(Solcore(t.Context(), options(t))).toolchain, types))
}

// solc's own logs, return data, revert data and constructor arguments.
func TestEntriesAreWhatSolcsCodeMakesOfThem(t *testing.T) {
	t.Parallel()
	const source = `pragma solidity >=0.8.24; contract C {
		struct P { bytes b; int8[] n; }
		enum Side { A, B }
		event E(string indexed, P indexed, int8 indexed, bytes, uint8[2]);
		event N(bytes4 indexed, string[] indexed, bool indexed, uint16[2] indexed) anonymous;
		error Bad(uint8, string);
		string name; uint8 n;
		constructor(string memory a, uint8 b) { name = a; n = b; }
		function e(string memory a, P memory b, int8 c, bytes memory d, uint8[2] memory f) external {
			emit E(a,b,c,d,f);
		}
		function anon(bytes4 a, string[] memory b, bool c, uint16[2] memory d) external { emit N(a,b,c,d); }
		function get() external view returns (string memory, uint8) { return (name, n); }
		function bad() external view { revert Bad(n, name); }
		function divide(uint x) external pure returns (uint) { return 1 / x; }
		function side(Side s) external pure returns (Side) { return s; }
	}`
	codec, compiler := model.Solidity.Codec(), testenv.Must(findSolc(t.Context(), options(t).Tools))
	encode := func(signature, values string) []byte {
		d := testenv.Must(model.Solidity.ParseDeclaration(signature))
		v := testenv.Must(model.Solidity.ParseValue(d.Args, values))
		wire := testenv.Must(testenv.Must(codec.CompileArgs(d.Args)).Encode(&v))
		if d.HasSelector() {
			return slices.Concat(new(codec.SelectorOf(d))[:], wire)
		}
		return wire
	}
	creation := testenv.Must(compiler.compile(t.Context(), t.TempDir(), "Solidity", source,
		false, false, &child.Tail{}))
	deployed := testenv.Must(evm.Deploy(append(creation, encode("constructor(string,uint8)", `("é",7)`)...)))
	for _, c := range [][4]string{
		{"get()", "()", "(string,uint8)", `("é",7)`},
		{"bad()", "()", "error Bad(uint8,string)", `(7,"é")`},
		{"divide(uint)", "(0)", "error Panic(uint)", "(0x12)"},
		{"side(uint8)", "(1)", "(enum{A,B})", "(B)"},
		{"side(uint8)", "(2)", "()", "()"},
	} {
		if got := deployed.Call(encode(c[0], c[1]), 0).Data; !bytes.Equal(got, encode(c[2], c[3])) {
			t.Errorf("%s gives %x", c[0], got)
		}
	}
	rng, s := rand.New(rand.NewPCG(1, 2)), suite.New(model.Solidity)
	for method, text := range map[string]string{
		"e":    "event E(string indexed, (bytes,int8[]) indexed, int8 indexed, bytes, uint8[2])",
		"anon": "event N(bytes4 indexed, string[] indexed, bool indexed, uint16[2] indexed) anonymous",
	} {
		d := testenv.Must(model.Solidity.ParseDeclaration(text))
		event := testenv.Must(codec.Event(d))
		call := testenv.Must(codec.Method(model.Signature{Name: method, Args: d.Args}))
		for range 500 {
			v := s.Universe.RandomValue(rng, d.Args)
			got, want := deployed.Call(testenv.Must(call.Call(&v)), 0).Logs, testenv.Must(event.Encode(&v))
			if fmt.Sprint(got) != fmt.Sprint([]model.Log{want}) {
				t.Fatalf("%s of %s: %v, want %v", strings.Fields(text)[1], model.FormatValue(d.Args, &v), got, want)
			}
		}
	}
}
