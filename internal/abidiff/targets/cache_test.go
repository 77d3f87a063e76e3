package targets

import (
	"os"
	"path/filepath"
	"testing"

	"golang.org/x/sync/errgroup"

	"example.com/abicheck/internal/dev/testenv"
)

// mkdir fails where another build has been, as an installer may.
func TestRunsThatWantOneFolderBuildItOnce(t *testing.T) {
	t.Setenv("ABIDIFF_CACHE", t.TempDir())
	p := project{name: "x", steps: [][]string{{testenv.Tool(t, "mkdir"), "lib"}, {testenv.Tool(t, "sleep"), "0.2"}}}
	var runs errgroup.Group
	for range 4 {
		runs.Go(func() error {
			_, err := p.build(t.Context())
			return err
		})
	}
	if err := runs.Wait(); err != nil {
		t.Fatal(err)
	}
	// This is what a run that is killed leaves.
	if err := os.Remove(filepath.Join(testenv.Must(p.build(t.Context())), "done")); err != nil {
		t.Fatal(err)
	}
	if _, err := p.build(t.Context()); err != nil {
		t.Errorf("an unfinished build is not thrown away: %v", err)
	}
}
