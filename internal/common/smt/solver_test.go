//go:build unix

package smt_test

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/internal/dev/testenv"
)

// polite gives its name, and leaves each other command in $line for the script's own cases.
func polite(cases string) string {
	return `while read -r line; do case $line in *get-info*) echo '(:name "mock")';; ` + cases + ` esac; done`
}

func mock(t *testing.T, script string) *smt.Solver {
	s := smt.NewSolver(t.Context(), []string{"sh", "-c", script})
	t.Cleanup(s.Close)
	return s
}

func ask(s *smt.Solver) smt.Answer { return s.NewScope().Check(smt.FreeBool("p")) }

func TestABrokenSolverFailsWithItsOwnMessage(t *testing.T) {
	for script, want := range map[string]string{
		"echo 'no licence' >&2; exit 7": "stopped, with exit code 7:\nno licence",
		"printf 'usage: solve FILE'":    `stopped after it said "usage: solve FILE"`,
		"yes":                           `does not answer in SMT-LIB on standard input and output: it said "y"`,
		"yes ''":                        "more than 1 MiB",
		"yes '('":                       "more than 1 MiB",
		"yes | tr -d '\\n'":             "more than 1 MiB",
		"yes noise | head -c 9000000 >&2; exit 1":             "noise\nnoise",
		polite(`*check-sat*) echo '(error "no ( here")';;`):   `said "(error \"no ( here\")"`,
		polite(`*check-sat*) echo 'bad alloc' >&2; exit 1;;`): "bad alloc",
	} {
		s := mock(t, script)
		s.Name()
		answer := ask(s)
		if answer != smt.Unknown || s.Err == nil || !strings.Contains(s.Err.Error(), want) ||
			len(s.Err.Error()) > 3000 {
			t.Errorf("%s gives %s and %.3000v, want %q", script, answer, s.Err, want)
		}
	}
}

func TestASolverThatNeverAnswersIsGivenUp(t *testing.T) {
	mute := mock(t, "cat >/dev/null")
	mute.Patience = 50 * time.Millisecond
	if mute.Name(); !errors.Is(mute.Err, smt.ErrSilent) {
		t.Errorf("with no name: %v", mute.Err)
	}
	slow := mock(t, polite(""))
	slow.Name()
	slow.Patience = 50 * time.Millisecond
	for range 1000 {
		if answer := ask(slow); answer != smt.Unknown {
			t.Fatal(answer)
		}
	}
	if !errors.Is(slow.Err, smt.ErrSilent) {
		t.Errorf("with a name: %v", slow.Err)
	}
}

// Each process answers one question, and says unsat only if it was told the scope's assumption.
func TestAUsedProcessThatStallsIsReplaced(t *testing.T) {
	s := mock(t, polite(`"(assert given)") answer=unsat;; `+
		`*check-sat*) [ -n "$used" ] || echo ${answer:-sat}; used=yes;;`))
	scope := s.NewScope()
	scope.Assume(smt.FreeBool("given"))
	first := scope.Check(smt.FreeBool("p"))
	s.Patience = 3 * time.Second
	if second := scope.Check(smt.FreeBool("q")); first != smt.Unsat || second != smt.Unsat || s.Err != nil {
		t.Error(first, second, s.Err)
	}
}

func TestAQuestionWithNoModelIsNotLeftAsserted(t *testing.T) {
	s := mock(t, polite(`*check-sat*) echo ${answer:-sat};; `+
		`*get-value*) echo '((x ?))'; answer=unsat;; *pop*) answer=;;`))
	scope := s.NewScope()
	if answer, _ := scope.Solve(smt.FreeBool("p"), []smt.Term{smt.FreeInt("x", 1)}); answer != smt.Unknown {
		t.Error(answer)
	}
	if answer := scope.Check(smt.FreeBool("p").Not()); answer != smt.Sat {
		t.Error(answer)
	}
}

func TestAWrappersChildEndsWithTheSolver(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(pipe, 0o600); err != nil {
		t.Fatal(err)
	}
	s := mock(t, "(echo '(:name \"mock\")'; echo '(:version \"1\")'; sleep 60; echo outlived >&3) 3>'"+pipe+"' & wait")
	named := make(chan string)
	go func() { named <- s.Name() }()
	held := testenv.Must(os.Open(pipe))
	defer func() { _ = held.Close() }()
	if name := <-named; name != "mock 1" {
		t.Fatal(name, s.Err)
	}
	s.Close()
	// The pipe ends when the last process that holds it does.
	if said := testenv.Must(io.ReadAll(held)); len(said) > 0 {
		t.Errorf("the child %s", said)
	}
}
