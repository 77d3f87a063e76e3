//go:build unix

package main

import (
	"bytes"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"example.com/abicheck/internal/dev/testenv"
)

func TestASignalLeavesAuditAndCompatWithAReport(t *testing.T) {
	for _, args := range [][]string{{"audit", "-"}, {"compat", "-", "other.abi"}} {
		cmd, out := exec.CommandContext(t.Context(), "abicheck", args...), &bytes.Buffer{}
		cmd.Stdout = out
		input := testenv.Must(cmd.StdinPipe())
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		// This is more than a pipe holds, so the program is reading by the time that it is written.
		testenv.Must(input.Write(bytes.Repeat([]byte(" "), 1<<21)))
		if err := cmd.Process.Signal(syscall.SIGTERM); err != nil {
			t.Fatal(err)
		}
		if code := testenv.ExitCode(cmd.Wait()); code != 3 || !strings.Contains(out.String(), "INCOMPLETE") {
			t.Errorf("%s: exit %d\n%s", args[0], code, out)
		}
	}
}
