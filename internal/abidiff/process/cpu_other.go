//go:build !linux

package process

import "time"

// Only Linux tells the CPU time of a running process group.
func cpuTime(int) time.Duration { return 0 }
