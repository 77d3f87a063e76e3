//go:build unix

package files_test

import (
	"os"
	"path/filepath"
	"testing"

	"example.com/abicheck/internal/core/files"
	"example.com/abicheck/internal/dev/testenv"
)

func link(t *testing.T, name, target string) {
	t.Helper()
	if err := os.Symlink(target, name); err != nil {
		t.Fatal(err)
	}
}

func TestALinkLeadsToAFileThatDoesNotExistYet(t *testing.T) {
	folder := testenv.Must(filepath.EvalSymlinks(t.TempDir()))
	t.Chdir(folder)
	link(t, "latest", "report.json")
	if got, err := files.Target("latest"); err != nil || got != filepath.Join(folder, "report.json") {
		t.Errorf("Target = %q, %v", got, err)
	}
	if !files.Same("latest", "./report.json") || files.Same("latest", "other.json") {
		t.Error("Same does not follow the link")
	}
}

func TestALoopOfLinksIsAnError(t *testing.T) {
	t.Chdir(t.TempDir())
	link(t, "a", "b")
	link(t, "b", "a")
	if got, err := files.Target("a"); err == nil {
		t.Errorf("Target = %q", got)
	}
}
