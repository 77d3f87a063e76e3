//go:build unix

package child_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"
	"testing"

	"example.com/abicheck/internal/common/child"
	"example.com/abicheck/internal/dev/testenv"
)

func TestAContextEndsWhatItsProcessStarted(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	cmd := child.Command(ctx, []string{"sh", "-c", "(echo started; sleep 30; echo survived) & wait"})
	out := bufio.NewReader(testenv.Must(cmd.StdoutPipe()))
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	testenv.Must(out.ReadString('\n'))
	stop()
	rest := testenv.Must(io.ReadAll(out))
	if err := cmd.Wait(); err == nil || len(rest) > 0 {
		t.Errorf("it ended with %v, after printing %q", err, rest)
	}
}

func TestATailKeepsOnlyTheEnd(t *testing.T) {
	var tail child.Tail
	for line := range 100_000 {
		testenv.Must(fmt.Fprintln(&tail, line))
	}
	if kept := tail.String(); len(kept) > 32<<10 || !strings.HasSuffix(kept, "99998\n99999") {
		t.Errorf("it kept %d bytes", len(kept))
	}
}
