package smt

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"

	"example.com/abicheck/internal/common/child"
)

// longestResponse is far above the longest that is asked for, which is one term with its value.
const longestResponse = 1 << 20

// A process is one run of a solver's program.
type process struct {
	cmd    *exec.Cmd
	in     *bufio.Writer
	out    *bufio.Reader
	stderr child.Tail
}

func start(ctx context.Context, argv []string) (*process, error) {
	p := &process{cmd: child.Command(ctx, argv)}
	in, errIn := p.cmd.StdinPipe()
	out, errOut := p.cmd.StdoutPipe()
	p.in, p.out, p.cmd.Stderr = bufio.NewWriterSize(in, 1<<16), bufio.NewReader(out), &p.stderr
	if err := errors.Join(errIn, errOut, p.cmd.Start()); err != nil {
		return nil, fmt.Errorf("the solver %s cannot be started: %w", argv[0], err)
	}
	p.tell(Preamble)
	return p, nil
}

func (p *process) stop() {
	_ = p.cmd.Cancel() // it may have ended already, and left only its children
	_ = p.cmd.Wait()   // this closes the pipes
}

// lastWords returns how a stopped process ended, and the end of its standard error, as the rest of a sentence.
func (p *process) lastWords() (words string) {
	if p == nil {
		return ""
	}
	if code := p.cmd.ProcessState.ExitCode(); code > 0 {
		words = fmt.Sprintf(", with exit code %d", code)
	}
	const shown = 2000
	if text := p.stderr.String(); text != "" {
		words += ":\n" + text[max(0, len(text)-shown):]
	}
	return words
}

// tell queues commands that have no response. The next exchange meets any error.
func (p *process) tell(commands string) { _, _ = p.in.WriteString(commands) }

type response struct {
	text string
	err  error
}

// exchange sends commands and reads one response, in the background, since either can block until stop.
func (p *process) exchange(commands string) <-chan response {
	done := make(chan response, 1)
	go func() {
		p.tell(commands)
		_ = p.in.Flush() // a solver that has ended may have printed why, and reading finds that it has ended
		text, err := readResponse(p.out)
		done <- response{text, err}
	}()
	return done
}

// readResponse reads up to the first line end that is outside brackets and quotes, and joins the lines.
func readResponse(out io.ByteReader) (string, error) {
	var (
		text              []byte
		depth             int
		inQuotes, started bool
	)
	joined := func() string { return strings.Join(strings.Fields(string(text)), " ") }
	for len(text) < longestResponse {
		b, err := out.ReadByte()
		switch {
		case err != nil && started:
			return "", fmt.Errorf("stopped after it said %.200q", joined())
		case err != nil:
			return "", errors.New("stopped")
		case b == '"':
			inQuotes = !inQuotes
		case inQuotes:
		case b == '(':
			depth++
		case b == ')':
			depth--
		case b == '\n' && started && depth <= 0:
			return joined(), nil
		}
		text = append(text, b)
		started = started || b > ' '
	}
	return "", fmt.Errorf("printed more than %d MiB in answer to one question", longestResponse>>20)
}
