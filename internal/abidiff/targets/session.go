package targets

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"time"

	"example.com/abicheck/internal/abidiff/process"
	"example.com/abicheck/internal/common/child"
	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/internal/common/protocol"
)

// maxLine is the length of the longest response. It holds twice what a decoder may make of a costly wire.
const maxLine = 4 << 20

// A session is one process of an adapter.
type session struct {
	cmd    *exec.Cmd
	kill   context.CancelFunc
	in     *json.Encoder
	out    *bufio.Scanner
	stderr child.Tail
	id     int
}

func startSession(ctx context.Context, l launch, memoryMiB int) (*session, error) {
	ctx, kill := context.WithCancel(ctx)
	s := &session{cmd: child.Command(ctx, l.argv), kill: kill}
	s.cmd.Dir, s.cmd.Stderr = l.dir, &s.stderr
	s.cmd.Env = append(s.cmd.Environ(), l.env...)
	in, errIn := s.cmd.StdinPipe()
	out, errOut := s.cmd.StdoutPipe()
	if err := errors.Join(errIn, errOut, s.cmd.Start()); err != nil {
		kill()
		return nil, err
	}
	if err := process.LimitMemory(s.cmd.Process.Pid, memoryMiB); err != nil {
		s.close()
		return nil, fmt.Errorf("cannot limit the adapter's memory (--memory-limit 0 does without): %w", err)
	}
	// A child of the adapter may hold the pipes open after it is killed.
	context.AfterFunc(ctx, func() { _, _ = in.Close(), out.Close() })
	s.in, s.out = json.NewEncoder(in), bufio.NewScanner(out)
	s.out.Buffer(nil, maxLine)
	return s, nil
}

// errTimeout is wrapped by the error of a request that took too long.
var errTimeout = errors.New("it gave no answer")

// A deadline calls expire once a request has taken too long. Its stop reports whether it has not.
type deadline func(limit time.Duration, expire func()) (stop func() bool)

func byTheClock(limit time.Duration, expire func()) func() bool {
	return time.AfterFunc(limit, expire).Stop
}

// byCPUTime is not brought nearer by a busy machine. It costs too much to set for every request.
func (s *session) byCPUTime(limit time.Duration, expire func()) func() bool {
	return process.AfterWork(s.cmd.Process.Pid, limit, expire)
}

// ask sends a request and waits for its response. After an error the session is over.
func (s *session) ask(request protocol.Request, limit time.Duration, by deadline) (response protocol.Response,
	err error) {
	stop := by(limit, s.kill)
	s.id++
	request.ID = s.id
	if err = s.in.Encode(request); err == nil {
		response, err = s.read()
	}
	if inTime := stop(); !inTime {
		err = fmt.Errorf("%w within %s", errTimeout, limit)
	}
	if err == nil {
		return response, nil
	}
	if exit := s.close(); errors.Is(err, io.EOF) {
		err = fmt.Errorf("it ended (%s)", exit)
	}
	if text := s.stderr.String(); text != "" {
		err = fmt.Errorf("%w: %s", err, markup.Clip(text, 600))
	}
	return response, err
}

func (s *session) read() (response protocol.Response, err error) {
	for s.out.Scan() {
		line := bytes.Trim(s.out.Bytes(), " \t\ufeff")
		if len(line) == 0 {
			continue
		}
		if err := json.Unmarshal(line, &response); err != nil || response.ID != s.id {
			return response, fmt.Errorf("it printed %.80q, which is no response to request %d", line, s.id)
		}
		return response, nil
	}
	if errors.Is(s.out.Err(), bufio.ErrTooLong) {
		return response, fmt.Errorf("it printed a line of over %d MiB", maxLine>>20)
	}
	return response, io.EOF
}

// close kills the process and its children, and says how it ended.
func (s *session) close() string {
	s.kill()
	_ = s.cmd.Cancel() // the context's own kill is skipped if the adapter has already exited
	_ = s.cmd.Wait()   // the state says the same
	return s.cmd.ProcessState.String()
}
