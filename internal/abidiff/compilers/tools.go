package compilers

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"example.com/abicheck/internal/abidiff/process"
	"example.com/abicheck/internal/common/child"
	"example.com/abicheck/internal/common/protocol"
)

// Tools says how to run solc, and for how long any tool may run.
type Tools struct {
	Solc  string
	Limit time.Duration
}

// run runs a tool. Its failure, or its time-out, is a *compileError with the end of what it printed.
// The limit counts CPU time, so that a busy machine does not make a compilation fail.
func (t Tools) run(ctx context.Context, log *child.Tail, stdin io.Reader, stdout io.Writer, argv ...string) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var printed child.Tail
	cmd := child.Command(ctx, argv)
	if cmd.Stdin, cmd.Stdout, cmd.Stderr = stdin, stdout, &printed; stdout == nil {
		cmd.Stdout = &printed
	}
	err := cmd.Start()
	if err == nil {
		stop := process.AfterWork(cmd.Process.Pid, t.Limit, cancel)
		err = cmd.Wait()
		stop()
	}
	_, _ = fmt.Fprintf(log, "$ %s\n%s\n", filepath.Base(argv[0]), &printed) // a tail takes every write
	if ctx.Err() != nil {
		message := fmt.Sprintf("%s did not finish within %s", filepath.Base(argv[0]), t.Limit)
		return timeout{&compileError{message}}
	}
	if _, exited := errors.AsType[*exec.ExitError](err); exited {
		return &compileError{fmt.Sprintf("%s: %v: %s", filepath.Base(argv[0]), err, &printed)}
	}
	return err
}

// A solc is the Solidity compiler, native or from npm.
type solc struct {
	Tools
	argv    []string
	version string
	// digest is its identity for the cache, or empty.
	digest string
}

var versionPattern = regexp.MustCompile(`[0-9]+\.[0-9]+\.[0-9]+`)

// releasedSolcjs matches the version of a release of npm's solc, which is a script.
var releasedSolcjs = regexp.MustCompile(`[0-9]+\.[0-9]+\.[0-9]+\+commit\.[0-9a-f]+\.Emscripten`)

func findSolc(ctx context.Context, t Tools) (s solc, err error) {
	if s.argv, err = process.Split(t.Solc); err != nil {
		return s, err
	}
	var log child.Tail
	if err := t.run(ctx, &log, nil, nil, append(s.argv, "--version")...); err != nil {
		return s, fmt.Errorf("cannot run solc (%s): install it, "+
			"or run `npm install solc` and pass --solc node_modules/.bin/solcjs", err.Error())
	}
	s.Tools, s.version = t, versionPattern.FindString(log.String())
	if s.digest = releasedSolcjs.FindString(log.String()); s.digest == "" && len(s.argv) == 1 {
		s.digest = digestOf(s.argv, nil)
	}
	return s, nil
}

type solcSettings struct {
	ViaIR     bool `json:"viaIR,omitempty"`
	Optimizer struct {
		Enabled bool `json:"enabled"`
	} `json:"optimizer"`
	EVMVersion      string                         `json:"evmVersion"`
	OutputSelection map[string]map[string][]string `json:"outputSelection"`
}

type solcInput struct {
	Language string                       `json:"language"`
	Sources  map[string]map[string]string `json:"sources"`
	Settings solcSettings                 `json:"settings"`
}

type solcOutput struct {
	Errors    []struct{ Severity, FormattedMessage string }
	Contracts map[string]map[string]struct {
		EVM struct {
			Bytecode struct{ Object protocol.Bytes }
		}
	}
}

// compile returns the creation code of the one contract in the source.
func (s solc) compile(ctx context.Context, dir, language, source string, viaIR, optimize bool,
	log *child.Tail) ([]byte, error) {
	wanted := map[string]map[string][]string{"*": {"*": {"evm.bytecode.object"}}}
	input := solcInput{language, map[string]map[string]string{"source": {"content": source}},
		solcSettings{ViaIR: viaIR, EVMVersion: "cancun", OutputSelection: wanted}}
	input.Settings.Optimizer.Enabled = optimize
	printed, err := s.standardJSON(ctx, dir, input, log)
	if err != nil {
		return nil, err
	}
	var output solcOutput
	// solcjs prints a note about SMT solvers before the JSON.
	if err := json.Unmarshal(printed[max(bytes.IndexByte(printed, '{'), 0):], &output); err != nil {
		return nil, &compileError{fmt.Sprintf("solc printed no standard JSON: %.200q", printed)}
	}
	var problems []string
	for _, e := range output.Errors {
		if e.Severity == "error" {
			problems = append(problems, e.FormattedMessage)
		}
	}
	for _, compiled := range output.Contracts["source"] {
		if len(problems) == 0 && len(compiled.EVM.Bytecode.Object) > 0 { // an interface has none
			return compiled.EVM.Bytecode.Object, nil
		}
	}
	_, _ = fmt.Fprintln(log, strings.Join(problems, "\n"))
	return nil, &compileError{"solc: " + strings.Join(problems, "\n")}
}

// standardJSON goes through files. solcjs reads its input in one blocking call
// and exits straight after printing, and a pipe can cut either short.
func (s solc) standardJSON(ctx context.Context, dir string, input solcInput, log *child.Tail) ([]byte, error) {
	data, err := json.Marshal(input)
	if err := errors.Join(err, os.WriteFile(filepath.Join(dir, "input.json"), data, 0o600)); err != nil {
		return nil, err
	}
	in, errIn := os.Open(filepath.Join(dir, "input.json"))
	out, errOut := os.Create(filepath.Join(dir, "output.json"))
	defer func() { _, _ = in.Close(), out.Close() }() // only the child writes
	if err := errors.Join(errIn, errOut); err != nil {
		return nil, err
	}
	if err := s.run(ctx, log, in, out, append(s.argv[:len(s.argv):len(s.argv)], "--standard-json")...); err != nil {
		return nil, err
	}
	return os.ReadFile(out.Name())
}
