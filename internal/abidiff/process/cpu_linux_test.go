package process

import (
	"testing"
	"time"

	"example.com/abicheck/internal/common/child"
	"example.com/abicheck/internal/dev/testenv"
)

func TestWorkIsThatOfTheWholeGroup(t *testing.T) {
	// The shell that leads the group only waits for the one that works.
	cmd := child.Command(t.Context(), []string{testenv.Tool(t, "sh"), "-c", "(while :; do :; done) & wait"})
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	defer func() { _, _ = cmd.Cancel(), cmd.Wait() }()
	for cpuTime(cmd.Process.Pid) == 0 {
		time.Sleep(tick)
	}
	expired := make(chan struct{})
	stop := AfterWork(cmd.Process.Pid, 5*tick, func() { close(expired) })
	<-expired
	if stop() {
		t.Error("it was stopped in time, and expired")
	}
	if stop := AfterWork(cmd.Process.Pid, time.Hour, func() { t.Error("it expired") }); !stop() {
		t.Error("it could not be stopped")
	}
}
