package smt

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"
)

// pipeFlags make the solvers that we know read SMT-LIB from standard input, one command at a time.
// With its default heuristic for decisions, cvc5 1.0.3 takes a hundred times as long on a wide enum.
var pipeFlags = map[string][]string{"z3": {"-in"}, "cvc5": {"--incremental", "--lang=smt2", "--decision=internal"}}

// Find returns the command line of a solver: the one given, or else z3 or cvc5.
func Find(command string) ([]string, error) {
	candidates := []string{"z3", "cvc5"}
	if command != "" {
		candidates = []string{command}
	}
	for _, candidate := range candidates {
		argv, err := shellquote.Split(candidate)
		if err != nil || len(argv) == 0 {
			return nil, fmt.Errorf("%q is no command line", candidate)
		}
		if _, err := exec.LookPath(argv[0]); err == nil {
			return append(argv, pipeFlags[strings.TrimSuffix(filepath.Base(argv[0]), ".exe")]...), nil
		}
	}
	return nil, fmt.Errorf("a proof needs an SMT solver, and %s is not installed: get one with `apt install z3`, "+
		"`apt install cvc5` or `brew install z3`, or name another with --solver", strings.Join(candidates, " or "))
}

// An Answer is what a solver says of some formulas.
type Answer string

// The answers.
const (
	Sat     Answer = "sat"
	Unsat   Answer = "unsat"
	Unknown Answer = "unknown"
)

// Patience is the time that a solver gets for one question. Then the answer is [Unknown].
const Patience = 20 * time.Second

// Preamble opens every script.
const Preamble = "(set-option :produce-models true)\n(set-logic ALL)\n"

// A Solver is a process on a pipe. It starts when it is first asked. It is not safe for concurrent use.
type Solver struct {
	ctx  context.Context
	argv []string
	stop func()
	in   *bufio.Writer
	out  *bufio.Reader
	// scope is the one whose commands the process holds, and sent is their number.
	scope        *Scope
	sent, scopes int
	// Err is the first failure of the process. From then on every answer is [Unknown].
	Err error
}

// NewSolver returns a solver that ends with ctx.
func NewSolver(ctx context.Context, argv []string) *Solver { return &Solver{ctx: ctx, argv: argv} }

// Close ends the process. Another question starts a new one.
func (s *Solver) Close() {
	if s.stop != nil {
		s.stop()
	}
	s.stop, s.scope = nil, nil
}

func (s *Solver) start() error {
	ctx, kill := context.WithCancel(s.ctx)
	cmd := exec.CommandContext(ctx, s.argv[0], s.argv[1:]...)
	in, errIn := cmd.StdinPipe()
	out, errOut := cmd.StdoutPipe()
	s.stop = func() {
		kill()
		_ = cmd.Wait() // it was killed; this closes the pipes
	}
	s.in, s.out = bufio.NewWriterSize(in, 1<<16), bufio.NewReader(io.LimitReader(out, 1<<30))
	_, _ = s.in.WriteString(Preamble) // Flush reports an error
	return errors.Join(errIn, errOut, cmd.Start())
}

// ask sends a command, and returns the response: a line, or more until its brackets close. It is empty if none came.
func (s *Solver) ask(command string) string {
	if s.stop == nil && s.Err == nil {
		s.Err = s.start()
	}
	if s.Err != nil {
		return ""
	}
	type response struct {
		text string
		err  error
	}
	done, in, out := make(chan response, 1), s.in, s.out
	go func() {
		_, _ = in.WriteString(command) // Flush reports an error
		r := response{err: in.Flush()}
		for r.err == nil && (r.text == "" || strings.Count(r.text, "(") > strings.Count(r.text, ")")) {
			var line string
			line, r.err = out.ReadString('\n')
			r.text += strings.TrimSpace(line) + " "
		}
		done <- r
	}()
	select {
	case r := <-done:
		if r.err != nil {
			s.Err = fmt.Errorf("the solver %s stopped: %w", s.argv[0], r.err)
		}
		return strings.TrimSpace(r.text)
	case <-s.ctx.Done():
		s.Err = context.Cause(s.ctx)
	case <-time.After(Patience):
		s.Close()
	}
	return ""
}

// Name returns what the solver calls itself, with its version.
func (s *Solver) Name() string {
	info := func(key string) string {
		_, value, _ := strings.Cut(s.ask("(get-info :"+key+")\n"), `"`)
		return strings.TrimSuffix(value, `")`)
	}
	name := strings.TrimSpace(info("name") + " " + info("version"))
	if name == "" && s.Err == nil {
		s.Err = fmt.Errorf("%s does not answer in SMT-LIB on standard input and output", s.argv[0])
	}
	return name
}
