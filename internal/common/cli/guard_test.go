package cli

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/spf13/cobra"

	"example.com/abicheck/internal/dev/testenv"
)

// The command knows nothing of the guard, and never reads its input through this package.
func TestANewFlagIsGuardedWithNoCodeOfItsOwn(t *testing.T) {
	t.Chdir(t.TempDir())
	testenv.WriteFile(t, "input", []byte("kept"))
	testenv.WriteFile(t, "old", nil)
	if err := os.Link("input", "alias"); err != nil {
		t.Fatal(err)
	}
	for want, cases := range map[Exit][][]string{
		Usage: {
			{"--new", "input", "--write-new", "input"},
			{"--new", "other,input", "--write-new", "alias"},
			{"--new", "input", "--unknown-output", "input"},
			{"--new", "input", "--out", "."},
			{"input", "--out", "."},
		},
		0: {{"--new", "input", "--write-new", "old"}, {"--new", "input", "--unknown-output", "fresh"},
			{"--word", "old", "--write-new", "old"}},
	} {
		for _, args := range cases {
			inputs.files = nil
			var file, folder string
			cmd := &cobra.Command{Use: "new", RunE: func(*cobra.Command, []string) error {
				if folder != "" {
					file = filepath.Join(folder, "input")
				}
				return Write(file, nil)
			}}
			cmd.Flags().StringSlice("new", nil, "")
			cmd.Flags().StringVar(&file, "write-new", "", "")
			cmd.Flags().StringVar(&file, "unknown-output", "", "")
			cmd.Flags().StringVar(&folder, "out", "", "")
			cmd.Flags().String("word", "", "")
			NoPaths(cmd, "word")
			cmd.SetArgs(args)
			if got := Exit(Main(cmd)); got != want || string(testenv.Must(os.ReadFile("input"))) != "kept" {
				t.Errorf("%v gives %v", args, got)
			}
		}
	}
}
