package laws_test

import (
	"runtime/debug"
	"testing"
)

// A small run keeps little alive, so by default the collector would start every few megabytes.
func TestMain(m *testing.M) {
	debug.SetGCPercent(800)
	m.Run()
}
