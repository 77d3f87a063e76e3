package process

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// The fields of /proc/PID/stat, counted from the one after the program's name. The four times are the user and system
// time of the process, and those of the children that it has waited for.
const (
	groupField     = 2
	firstTimeField = 11
	timeFields     = 4
	// tick is the unit of the times. Linux keeps it at this for user space.
	tick = 10 * time.Millisecond
)

// cpuTime returns what the processes of a group have used.
func cpuTime(group int) (used time.Duration) {
	paths, _ := filepath.Glob("/proc/[0-9]*/stat") // the pattern is well formed
	for _, path := range paths {
		data, _ := os.ReadFile(path) // a process that has ended has no fields
		fields := strings.Fields(string(data[bytes.LastIndexByte(data, ')')+1:]))
		if len(fields) < firstTimeField+timeFields || fields[groupField] != strconv.Itoa(group) {
			continue
		}
		for _, field := range fields[firstTimeField:][:timeFields] {
			ticks, _ := strconv.Atoi(field) // the kernel writes numbers
			used += time.Duration(ticks) * tick
		}
	}
	return used
}
