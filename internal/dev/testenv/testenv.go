// Package testenv finds what tests need from outside the Go toolchain.
package testenv

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// Root returns a path from the repository's root.
func Root(path ...string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{filepath.Dir(file), "..", "..", ".."}, path...)...)
}

// Shared returns a path in the folder of outside data beside the checkout, and skips the test if that is absent.
func Shared(tb testing.TB, path ...string) string {
	tb.Helper()
	if _, err := os.Stat(Root("..", "shared")); err != nil {
		tb.Skip("there is no shared folder beside the checkout")
	}
	return Root(append([]string{"..", "shared"}, path...)...)
}

// Tool returns the path of a program. Without it the test is skipped, or fails under .ci/run.
func Tool(tb testing.TB, name string) string {
	tb.Helper()
	path, err := exec.LookPath(name)
	need(tb, err)
	return path
}

// Python is Tool for a module that python3 must have.
func Python(tb testing.TB, module string) {
	tb.Helper()
	out, err := exec.CommandContext(tb.Context(), Tool(tb, "python3"), "-c", "import "+module).CombinedOutput()
	if err != nil {
		need(tb, fmt.Errorf("%w: %s", err, out))
	}
}

func need(tb testing.TB, missing error) {
	tb.Helper()
	switch {
	case missing == nil:
	case os.Getenv("ABICHECK_ALL_TOOLS") != "":
		tb.Fatal(missing)
	default:
		tb.Skip(missing)
	}
}

// Slow skips a test that takes many seconds, unless ABICHECK_SLOW is set, as it is under .ci/run.
func Slow(tb testing.TB) {
	tb.Helper()
	if os.Getenv("ABICHECK_SLOW") == "" {
		tb.Skip("it is slow: set ABICHECK_SLOW=1 to run it")
	}
}

// Solcjs returns npm's solc, from the folder that also has ethers and viem. `npm ci --prefix .ci` installs them.
func Solcjs(tb testing.TB) string {
	tb.Helper()
	Tool(tb, "node")
	return Tool(tb, Root(".ci", "node_modules", ".bin", "solcjs"))
}

// Package returns a path in the npm packages that .ci/run installs.
func Package(tb testing.TB, path string) string {
	tb.Helper()
	Solcjs(tb)
	return Root(".ci", "node_modules", path)
}

// Must returns v, and panics on an error.
func Must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// WriteFile writes a file, or ends the test.
func WriteFile(tb testing.TB, path string, data []byte) {
	tb.Helper()
	if err := os.WriteFile(path, data, 0o600); err != nil {
		tb.Fatal(err)
	}
}

// Golden compares text with a file in testdata. With UPDATE_GOLDEN=1 it rewrites the file first.
func Golden(tb testing.TB, name, got string) {
	tb.Helper()
	path := filepath.Join("testdata", name)
	if os.Getenv("UPDATE_GOLDEN") != "" {
		WriteFile(tb, path, []byte(got))
	}
	if want := string(Must(os.ReadFile(path))); got != want {
		tb.Errorf("%s differs; if that is meant, run with UPDATE_GOLDEN=1. Got:\n%s", path, got)
	}
}
