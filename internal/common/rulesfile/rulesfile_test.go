package rulesfile_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"testing"

	"github.com/spf13/cobra"

	"example.com/abicheck/internal/common/rulesfile"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

func parse(t *testing.T, args ...string) *rulesfile.Flag {
	t.Helper()
	cmd := &cobra.Command{}
	flag := rulesfile.Add(cmd)
	if err := cmd.ParseFlags(args); err != nil {
		t.Fatal(err)
	}
	return flag
}

func TestWithoutTheFlagTheRulesAreTheDialects(t *testing.T) {
	flag := parse(t)
	if rules := testenv.Must(flag.Rules(model.Solcore)); len(rules.Changes()) > 0 || flag.Hash() != "" {
		t.Errorf("changes %v, hash %q", rules.Changes(), flag.Hash())
	}
}

func TestAFileChangesTheRules(t *testing.T) {
	path := testenv.Root("examples", "rules", "short-tags", "rules.go")
	flag, hash := parse(t, "--rules", path), fmt.Sprintf("%x", sha256.Sum256(testenv.Must(os.ReadFile(path))))
	if rules := testenv.Must(flag.Rules(model.Solcore)); rules.TagBytes != 4 || flag.Hash() != hash {
		t.Errorf("tags of %d bytes, hash %q", rules.TagBytes, flag.Hash())
	}
}

// An unset shell variable must not pass for the stock rules.
func TestAnEmptyPathIsAnError(t *testing.T) {
	if _, err := parse(t, "--rules", "").Rules(model.Solcore); err == nil {
		t.Error("it gave rules")
	}
}
