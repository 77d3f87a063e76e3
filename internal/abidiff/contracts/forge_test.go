package contracts

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/abicheck/internal/dev/testenv"
)

// A foundry is a Foundry project that has the subjects, and the tests of some findings.
type foundry struct{ dir, forge, solcjs, version string }

func newFoundry(t *testing.T, findings []*Finding) foundry {
	p := foundry{dir: t.TempDir(), forge: testenv.Tool(t, testenv.Package(t, ".bin/forge")), solcjs: testenv.Solcjs(t)}
	p.version = strings.TrimSpace(string(testenv.Must(exec.Command(p.solcjs, "--version").Output())))
	solc := testenv.Must(filepath.Abs("testdata/solc"))
	files := map[string]string{"Subjects.sol": string(testenv.Must(os.ReadFile("testdata/Subjects.sol"))),
		"foundry.toml": fmt.Sprintf("[profile.default]\nsrc = '.'\nsolc = %q\noffline = true\n", solc)}
	for i, f := range findings {
		files[fmt.Sprintf("Finding%d.t.sol", i)] = testenv.Must(f.FoundryTest(i))
	}
	for name, text := range files {
		testenv.WriteFile(t, filepath.Join(p.dir, name), []byte(text))
	}
	return p
}

// test returns what forge prints for the tests whose names match.
func (p foundry) test(pattern, build string) string {
	cmd := exec.Command(p.forge, "test", "--match-contract", pattern)
	cmd.Dir, cmd.Env = p.dir, append(os.Environ(), "HOME="+p.dir, "SOLCJS="+p.solcjs, "SOLCJS_VERSION="+p.version,
		"ABIDIFF_BUILD="+build)
	printed, err := cmd.CombinedOutput()
	return fmt.Sprintf("%s%v", printed, err)
}

func TestFoundryTestsPassUnderForgeAndShowAFix(t *testing.T) {
	testenv.Slow(t)
	all := subjects(t)
	for _, flaw := range flaws {
		all = append(all, flaw.contract())
	}
	lying := assembled("Lying", "function take()", "", "function absent()", "")
	lying.Items[0].Mutability, lying.Items[1].Name = "nonpayable", "gone"
	findings := audit(t, append(all, lying), Options{Fields: voucher()}).Findings
	p := newFoundry(t, findings)
	if printed := p.test("Finding", ""); strings.Count(printed, "[PASS]") != len(findings) {
		t.Fatal(printed)
	}
	for _, name := range []string{"Replay", "Allow", "Hash", "Packed", "Inner"} {
		i := slices.IndexFunc(findings, func(f *Finding) bool { return f.Contract == name })
		for build, want := range map[string]string{name: "the finding still stands", name + "Fixed": "[PASS]"} {
			printed := p.test(fmt.Sprintf("Finding%dTest", i), "Subjects.sol:"+build)
			if !strings.Contains(printed, want) {
				t.Errorf("%s: %s", build, printed)
			}
		}
	}
}
