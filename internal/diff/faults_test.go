package diff_test

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"testing"

	"example.com/abicheck/counterexamples"
	"example.com/abicheck/enum"
	"example.com/abicheck/internal/diff"
	"example.com/abicheck/internal/protocol"
	"example.com/abicheck/internal/suite"
	"example.com/abicheck/internal/testenv"
	"example.com/abicheck/model"
)

// inProcess is what `abicheck serve` serves, without the pipe.
type inProcess struct{ protocol.Implementation }

func (p inProcess) Info() diff.Info         { return diff.Info{Name: p.Hello.Name, Dialect: *p.Hello.Dialect} }
func (inProcess) Supports(*model.Type) bool { return true }
func (inProcess) Reproduce(context.Context, *diff.Divergence) diff.Reproduction {
	return diff.Reproduction{}
}

func (p inProcess) Run(_ context.Context, jobs []diff.Job) (answers []diff.Answer, _ error) {
	for _, job := range jobs {
		var answer diff.Answer
		add := func(o diff.Observation, err error) {
			if o.Status = diff.Answered; err != nil {
				o.Status, o.Message = diff.Refused, err.Error()
			}
			answer = append(answer, o)
		}
		wire, err := p.Encode(job.Type, &job.Value)
		add(diff.Observation{Check: diff.CheckEncode, Wire: wire}, err)
		v, err := p.Decode(job.Type, job.Wire)
		add(diff.Observation{Check: diff.CheckDecode, Value: v}, err)
		for i, probe := range job.Probes {
			v, err := p.Decode(job.Type, probe.Wire)
			add(diff.Observation{Check: diff.CheckPolicy, Probe: i, Value: v}, err)
		}
		answers = append(answers, answer)
	}
	return answers, nil
}

func run(tb testing.TB, rules model.Rules, cases []enum.Case, shrink bool) *diff.Outcome {
	d := rules.Dialect
	return testenv.Must(diff.Run(tb.Context(), inProcess{protocol.Model(rules.Codec(), "")}, suite.New(d), cases,
		diff.Options{Policy: new(d.Policy()), NoShrink: !shrink}))
}

// finds runs the cases in growing prefixes, and returns how many it took to find a divergence, or 0.
func finds(tb testing.TB, rules model.Rules, cases []enum.Case) int {
	for from, n := 0, 100; from < len(cases); from, n = n, 2*n {
		if n = min(n, len(cases)); len(run(tb, rules, cases[from:n], false).Groups) > 0 {
			return n
		}
	}
	return 0
}

// These change no byte and no value that the protocol carries, at 256 bits, with distinct tags and under the dialect's policy.
var invisible = []string{"unwritten-padding", "words-never-wrap", "last-match", "bool-kept-raw", "lax-low-bit",
	"selector-one-byte", "selector-little-endian", "packed-trimmed", "packed-with-lengths", "alloy-392"}

func TestTheCoverSuiteFindsEveryFaultThatChangesBytesOrValues(t *testing.T) {
	covers := map[model.Dialect][]enum.Case{}
	for _, d := range []model.Dialect{model.Solcore, model.Solidity} {
		covers[d] = testenv.Must(suite.New(d).Cover(t.Context(), 3))
		if o := run(t, d.Rules(), covers[d], true); len(o.Groups) > 0 || o.Probes == 0 {
			t.Errorf("the model differs from itself: %s", o.Groups[0].Cause)
		}
	}
	for _, f := range counterexamples.Faults() {
		cases := covers[f.Dialect]
		if f.Depth == 4 {
			cases = testenv.Must(suite.New(f.Dialect).Cover(t.Context(), 4))
			cases = slices.DeleteFunc(cases, func(c enum.Case) bool { return c.Value.Nodes() < 24 }) // too short to show it
		}
		if found := finds(t, f.Rules(f.Dialect), cases) > 0; found == slices.Contains(invisible, f.Name) {
			t.Errorf("%s: found is %v", f.Name, found)
		}
	}
}

// It prints, for each fault, within how many cover cases and how many random ones it is found.
func BenchmarkCoverAgainstRandom(b *testing.B) {
	for b.Loop() {
		for _, f := range counterexamples.Faults() {
			if s := suite.New(f.Dialect); f.Depth <= 3 && !slices.Contains(invisible, f.Name) {
				cover := testenv.Must(s.Cover(b.Context(), 3))
				random := s.Random(1, 3, len(cover), func(*model.Type) bool { return true })
				fmt.Println(f.Name, len(cover), finds(b, f.Rules(f.Dialect), cover), finds(b, f.Rules(f.Dialect), random))
			}
		}
	}
}

func TestOneBugIsOneEntryAndHidesNoOther(t *testing.T) {
	for _, c := range []struct {
		dialect model.Dialect
		faults  []string
		want    []string
	}{
		{model.Solcore, []string{"tuple-offset"}, []string{"encode: other bytes: offset of tup"}},
		{model.Solcore, []string{"tuple-offset", "cursor-in-padding", "word-64-bits"},
			[]string{"encode: other bytes: address", "encode: other bytes: bytesN", "encode: other bytes: offset of tup", "encode: other bytes: padding of a choice", "encode: other bytes: uint"}},
		{model.Solidity, []string{"eth-abi-151", "web3j-1741", "right-aligned-bytes"},
			[]string{"encode: other bytes: bytes", "encode: other bytes: bytesN", "encode: other bytes: function", "encode: other bytes: string"}},
	} {
		rules := c.dialect.Rules()
		for _, name := range c.faults {
			planted := testenv.Must(counterexamples.FaultNamed(name)).Rules(c.dialect)
			rules = combine(rules, planted)
		}
		var got []string
		for _, g := range run(t, rules, testenv.Must(suite.New(c.dialect).Cover(t.Context(), 3)), true).Groups {
			if g.Smallest[0].Check == diff.CheckEncode {
				got = append(got, g.Cause)
			}
		}
		if slices.Sort(got); !slices.Equal(got, c.want) {
			t.Errorf("%q: %q", c.faults, got)
		}
	}
}

func combine(rules, planted model.Rules) model.Rules {
	switch planted.Changes()[0] {
	case "Tup.Encode":
		rules.Tup = planted.Tup
	case "Sum.Encode":
		rules.Sum = planted.Sum
	case "Bytes.Encode":
		rules.Bytes = planted.Bytes
	case "String.Encode":
		rules.String = planted.String
	case "Store":
		rules.Store = planted.Store
	default:
		rules.FixedBytes = planted.FixedBytes
	}
	return rules
}

func TestKnownListsOfRelease1StillOpen(t *testing.T) {
	list := []byte(`{"abidiffKnown": 1, "target": "geth", "divergences": [{"id": "decode: refused: zero-size", "type": "()", "value": "()"}]}`)
	if ids, err := diff.ParseKnown(list, "geth"); err != nil || !slices.Equal(ids, []string{"decode: refused: zero-size"}) {
		t.Error(ids, err)
	}
	for _, bad := range [][]byte{nil, []byte("{}"), list[:40], bytes.Replace(list, []byte("geth"), []byte("viem"), 1), bytes.Replace(list, []byte(": 1"), []byte(": 2"), 1)} {
		if _, err := diff.ParseKnown(bad, "geth"); err == nil {
			t.Errorf("%s is accepted", bad)
		}
	}
}
