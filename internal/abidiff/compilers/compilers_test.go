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
	"example.com/abicheck/internal/abidiff/process"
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
	return testenv.Must(s.Tasks(context.Background(), suite.Selection{Dear: true}, nil))
}

func TestRenderedSource(t *testing.T) {
	for name, chain := range map[string]toolchain{
		"fixed.solc": solcore{syntax: &solcSyntax}, "fixed-core.sol": solcore{syntax: &solSyntax},
		"fixed.sol":    solidity{},
		"fixed-rs.sol": solcore{dialect: model.SolcoreRS, syntax: &solSyntax}, "fixed.vy": vyper{},
	} {
		s := suite.New(chain.Info().Dialect)
		testenv.Golden(t, name, chain.render(jobsOf(s, s.Fixed(), chain.Supports)).source)
	}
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

func (c tampered) compile(ctx context.Context, dir, source string, log *process.Tail) ([]build, error) {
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
	builds := testenv.Must(c.compile(t.Context(), t.TempDir(), r.Source, &process.Tail{}))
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
	outcome := testenv.Must(diff.Run(t.Context(), faulty, s, fixed(s)[2:7], diff.Options{NoShrink: true}))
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
	err := Tools{Limit: 10 * time.Millisecond}.run(t.Context(), &process.Tail{}, nil, nil,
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
