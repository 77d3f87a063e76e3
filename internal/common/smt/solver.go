package smt

import (
	"context"
	"errors"
	"fmt"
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

// Patience is the time that a solver gets for one question, once a new process has it. Then the answer is [Unknown].
const Patience = 20 * time.Second

// Preamble opens every script.
const Preamble = "(set-option :produce-models true)\n(set-logic ALL)\n"

// mostSilences is how many questions in a row may go unanswered. Each gets half the time of the one before.
const mostSilences = 5

// ErrSilent is wrapped by [Solver.Err] when the solver has not failed, but no longer answers in time.
var ErrSilent = errors.New("gives no answer")

// A Solver is a process on a pipe. It starts when it is first asked. It is not safe for concurrent use.
type Solver struct {
	// Patience is at first the constant of that name.
	Patience time.Duration
	// Err is the first failure of the process. From then on every answer is [Unknown].
	Err error

	ctx  context.Context
	argv []string
	// process is nil while none runs.
	process *process
	// scope is the one whose commands the process holds, and sent is their number.
	scope        *Scope
	sent, scopes int
	// silences counts the questions since the last answer.
	silences int
}

// NewSolver returns a solver that ends with ctx.
func NewSolver(ctx context.Context, argv []string) *Solver {
	return &Solver{Patience: Patience, ctx: ctx, argv: argv}
}

// Close ends the process, and all that it has started. Another question starts a new one.
func (s *Solver) Close() {
	if s.process != nil {
		s.process.stop()
	}
	s.process, s.scope = nil, nil
}

// fail ends the solver for good, with what it printed on standard error.
func (s *Solver) fail(problem error) {
	ended := s.process
	s.Close()
	s.Err = fmt.Errorf("the solver %s %w%s", s.argv[0], problem, ended.lastWords())
}

// ask sends commands, and returns the response to the last. It is empty if none came.
func (s *Solver) ask(commands string) string {
	response := s.await(commands, s.Patience>>s.silences)
	if response != "" || s.Err != nil {
		return response
	}
	s.silences++
	if s.silences == mostSilences {
		s.fail(fmt.Errorf("%w to %d questions in a row", ErrSilent, mostSilences))
	}
	s.Close() // a late answer must not be taken for the next one
	return ""
}

// await is one try of ask. If the time runs out it sets no Err, and the caller must close the process.
func (s *Solver) await(commands string, limit time.Duration) string {
	if s.process == nil && s.Err == nil {
		s.process, s.Err = start(s.ctx, s.argv)
	}
	if s.Err != nil {
		return ""
	}
	select {
	case r := <-s.process.exchange(commands):
		if r.err == nil {
			s.silences = 0
			return r.text
		}
		s.fail(r.err)
	case <-time.After(limit):
	case <-s.ctx.Done():
	}
	if s.ctx.Err() != nil {
		s.Err = context.Cause(s.ctx)
		s.Close()
	}
	return ""
}

// Name returns what the solver calls itself, with its version.
func (s *Solver) Name() string {
	response := s.ask("(get-info :name)\n")
	switch {
	case s.Err != nil:
	case response == "":
		s.fail(fmt.Errorf("%w in %s: it must read SMT-LIB on standard input", ErrSilent, s.Patience))
	case !strings.HasPrefix(response, "(:name"):
		s.fail(fmt.Errorf("does not answer in SMT-LIB on standard input and output: it said %.200q", response))
	default:
		return strings.TrimSpace(quoted(response) + " " + quoted(s.ask("(get-info :version)\n")))
	}
	return ""
}

func quoted(response string) string {
	_, value, _ := strings.Cut(response, `"`)
	return strings.TrimSuffix(value, `")`)
}
