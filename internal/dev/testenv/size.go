package testenv

import "os"

// Sized returns the size for a test that has two: small in plain `go test`, and large where [Slow] tests run.
func Sized[T any](small, large T) T {
	if os.Getenv("ABICHECK_SLOW") == "" {
		return small
	}
	return large
}
