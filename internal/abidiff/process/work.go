package process

import (
	"sync/atomic"
	"time"
)

// A process that has had less than one part in idleShare of a CPU is waiting for something else, and not for the CPU.
const idleShare = 50

// AfterWork calls expire once limit has passed and the process group has either used that much CPU time or is idle.
// So a busy machine does not bring it about. Where CPU time cannot be read, every group seems idle.
// stop reports whether it has kept expire from being called.
func AfterWork(group int, limit time.Duration, expire func()) (stop func() bool) {
	start, before := time.Now(), cpuTime(group)
	stopped := make(chan struct{})
	var decided atomic.Bool
	go func() {
		for wait := limit; ; wait = limit / 10 {
			select {
			case <-stopped:
				return
			case <-time.After(wait):
			}
			used := cpuTime(group) - before
			isIdle := used < time.Since(start)/idleShare
			if (used >= limit || isIdle) && !decided.Swap(true) {
				expire()
				return
			}
		}
	}()
	return func() bool {
		close(stopped)
		return !decided.Swap(true)
	}
}
