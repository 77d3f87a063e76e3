package compilers

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/abidiff/diff"
	"example.com/abicheck/internal/abidiff/evm"
	"example.com/abicheck/internal/common/child"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

func jobsOf(s *suite.Suite, cases []enum.Case, supports func(*model.Type) bool) (jobs []diff.Job) {
	for _, c := range cases {
		if supports(c.Type) {
			jobs = append(jobs, testenv.Must(diff.NewJob(s, suite.Task{Case: c})))
		}
	}
	return jobs
}

func fixed(s *suite.Suite) []suite.Task {
	return testenv.Must(s.Tasks(context.Background(), suite.Selection{Dear: true}, func(t suite.Task) bool {
		return s.Codec.Dialect().IsSolidity() || solcore{}.Supports(t.Type)
	}))
}

func TestRenderedSource(t *testing.T) {
	for name, chain := range map[string]toolchain{
		"fixed.solc": solcore{syntax: &solcSyntax}, "fixed-core.sol": solcore{syntax: &solSyntax},
		"fixed.sol":    solidity{},
		"fixed-rs.sol": solcore{dialect: model.SolcoreRS, syntax: &solSyntax}, "fixed.vy": vyper{decoder: "abi_decode"},
	} {
		s := suite.New(chain.Info().Dialect)
		testenv.Golden(t, name, chain.render(jobsOf(s, samples(s), chain.Supports)).source)
	}
}

// samples has cases that do not change with the suite.
func samples(s *suite.Suite) (cases []enum.Case) {
	dialect, file := s.Codec.Dialect(), "testdata/cases-solcore.txt"
	if dialect.IsSolidity() {
		file = "testdata/cases-solidity.txt"
	}
	for line := range strings.Lines(string(testenv.Must(os.ReadFile(file)))) {
		typeText, valueText, _ := strings.Cut(strings.TrimSpace(line), " = ")
		t := testenv.Must(dialect.ParseType(typeText))
		cases = append(cases, enum.Case{Type: t, Value: testenv.Must(dialect.ParseValue(t, valueText))})
	}
	return cases
}

func options(t *testing.T) Options {
	return Options{Tools: Tools{Solc: testenv.Solcjs(t), Limit: 5 * time.Minute}, NoCache: true,
		Save: func(string, []byte) error { return nil }}
}

// tampered is solc with its source changed on the way in, which stands for a faulty compiler.
type tampered struct {
	solidity
	change *strings.Replacer
}

func (c tampered) compile(ctx context.Context, dir, source string, log *child.Tail) ([]build, error) {
	creation, err := c.solc.compile(ctx, dir, "Solidity", c.change.Replace(source), false, false, log)
	return []build{{"legacy", creation}}, err
}

func tamperedSolc(t *testing.T, changes ...string) *Compiler {
	o := options(t)
	own := solidity{testenv.Must(findSolc(t.Context(), o.Tools))}
	return newCompiler(t.Context(), tampered{own, strings.NewReplacer(changes...)}, o, 32)
}

// replay runs a regression's calls as Solcore's test runner would, and returns the comments of those that fail.
func replay(t *testing.T, c *Compiler, r diff.Reproduction) (failed []string) {
	var suites map[string]testSuite
	if err := json.Unmarshal(r.Files[".json"], &suites); err != nil || len(suites[contractName].Tests) < 2 {
		t.Fatalf("%v: %s", err, r.Files[".json"])
	}
	builds := testenv.Must(c.compile(t.Context(), t.TempDir(), r.Source, &child.Tail{}))
	deployed := testenv.Must(evm.Deploy(builds[0].Creation))
	for _, call := range suites[contractName].Tests[1:] {
		result := deployed.Call(testenv.Must(hex.DecodeString(call.Input.Calldata)), 0)
		sameStatus := (result.Err == nil) == (call.Output.Status == "success")
		if !sameStatus || hex.EncodeToString(result.Data) != call.Output.Returndata {
			failed = append(failed, call.Input.Comment+" -> "+hex.EncodeToString(result.Data))
		}
	}
	return failed
}

func causes(o *diff.Outcome) (names []string) {
	for _, g := range o.Groups {
		names = append(names, g.Cause.String())
	}
	return names
}

func TestAFaultyCompilersRegressionFailsOnItAlone(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	s := suite.New(model.Solidity)
	faulty := tamperedSolc(t, "v0 = -1;", "v0 = 1;", "bytes4 v0;", "bytes4 v0", "(bool v0)", "(uint8 v0)")
	var tasks []suite.Task
	for _, c := range samples(s)[2:7] {
		tasks = append(tasks, suite.Task{Case: c})
	}
	outcome := testenv.Must(diff.Run(t.Context(), faulty, s, tasks, diff.Options{NoShrink: true}))
	want := []string{"compile: compile-fail: bytesN", "decode: dispatch: bool",
		"encode: other bytes: int: changes its sign",
		"policy: another value: bool"}
	got, all := slices.Sorted(slices.Values(causes(outcome))), outcome.Areas[0]
	if !slices.Equal(got, want) || all.Agree != 2 || all.CompileFail != 1 {
		t.Fatalf("%q, %+v", got, outcome.Areas)
	}
	misdirected := outcome.Groups[slices.Index(causes(outcome), want[1])].Smallest[0]
	_, selector, _ := strings.Cut(misdirected.Seen.Message, ", not ")
	snippet := faulty.Reproduce(t.Context(), misdirected).Source
	if selector == "" || !strings.Contains(snippet, selector) {
		t.Errorf("%q is not about this snippet:\n%s", misdirected.Seen.Message, snippet)
	}
	i := slices.Index(causes(outcome), want[2])
	regression := faulty.Reproduce(t.Context(), outcome.Groups[i].Smallest[0])
	if failed := replay(t, faulty, regression); len(failed) != 1 || !strings.HasSuffix(failed[0], "0001") {
		t.Errorf("on the faulty compiler: %q", failed)
	}
	if failed := replay(t, tamperedSolc(t), regression); failed != nil {
		t.Errorf("on the real one: %q", failed)
	}
}

func TestAToolThatTakesTooLongIsStopped(t *testing.T) {
	err := Tools{Limit: 10 * time.Millisecond}.run(t.Context(), &child.Tail{}, nil, nil,
		testenv.Tool(t, "sleep"), "1000")
	if _, ok := errors.AsType[*compileError](err); !ok || !strings.Contains(err.Error(), "did not finish") {
		t.Error(err)
	}
}

func TestTheCacheIsByCompilerAndSource(t *testing.T) {
	t.Setenv("ABIDIFF_CACHE", t.TempDir())
	program, script := filepath.Join(t.TempDir(), "compiler"), filepath.Join(t.TempDir(), "script")
	install := func(path, content string) cache {
		if err := os.WriteFile(path, []byte(content), 0o700); err != nil {
			t.Fatal(err)
		}
		return newCache(digestOf([]string{path}, nil))
	}
	first, wrapped := install(program, "one"), install(script, "#!/bin/sh")
	first.store("source", []build{{"", []byte{1}}})
	wrapped.store("source", []build{{"", []byte{1}}})
	if first.load("source") == nil {
		t.Error("nothing was kept")
	}
	if first.load("other") != nil || install(program, "two").load("source") != nil || wrapped.load("source") != nil {
		t.Error("it has code for another source, another compiler or a script")
	}
}

func TestDamagedCodeInTheCacheIsPassedOver(t *testing.T) {
	t.Setenv("ABIDIFF_CACHE", t.TempDir())
	c := newCache("compiler")
	c.store("source", []build{{"legacy", []byte{1, 2, 3}}})
	stored := string(testenv.Must(os.ReadFile(c.path("source"))))
	for _, damaged := range []string{strings.Replace(stored, "AQID", "AQIE", 1), stored[:len(stored)/2], "",
		strings.Replace(stored, "legacy", "IR", 1), `[{"Variant":"legacy","Creation":"AQID"}]`} {
		testenv.WriteFile(t, c.path("source"), []byte(damaged))
		if c.load("source") != nil {
			t.Errorf("%q is taken for the compiler's code", damaged)
		}
	}
	testenv.WriteFile(t, c.path("other"), []byte(stored))
	if c.load("other") != nil {
		t.Error("another source's code is taken")
	}
}

// stalling is a compiler whose first compilations time out.
type stalling struct {
	solcore
	stalls *int
}

func (s stalling) compile(context.Context, string, string, *child.Tail) ([]build, error) {
	if *s.stalls--; *s.stalls >= 0 {
		return nil, timeout{&compileError{"it did not finish"}}
	}
	return []build{{Creation: []byte{0}}}, nil
}

func TestACompilersTimeOutCountsOnlyIfItRepeats(t *testing.T) {
	for stalls, wantsError := range map[int]bool{1: false, 2: true} {
		o := Options{NoCache: true, Save: func(string, []byte) error { return nil }}
		c := newCompiler(t.Context(), stalling{solcore{syntax: &solSyntax}, new(stalls)}, o, 1)
		if _, err := c.build(t.Context(), contract{}); (err != nil) != wantsError {
			t.Errorf("after %d stalls: %v", stalls, err)
		}
	}
}
