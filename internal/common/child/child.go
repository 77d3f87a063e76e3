// Package child runs another program so that it cannot outlive its context, or fill the memory with what it prints.
package child

import (
	"context"
	"os/exec"
	"strings"
	"sync"
	"time"
)

// Command returns a process that ctx kills, with all that it has started.
func Command(ctx context.Context, argv []string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.WaitDelay = 200 * time.Millisecond
	ownGroup(cmd)
	return cmd
}

// A Tail keeps the end of what a process prints, however much that is.
type Tail struct {
	mu   sync.Mutex
	data []byte
}

const tailBytes = 16 << 10

func (t *Tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.data = append(t.data, p...); len(t.data) > 2*tailBytes {
		t.data = append(t.data[:0], t.data[len(t.data)-tailBytes:]...)
	}
	return len(p), nil
}

func (t *Tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimSpace(string(t.data))
}
