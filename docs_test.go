//go:build unix

// Package abicheck_test checks the repository as a whole.
package abicheck_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/laws"
	"example.com/abicheck/model"
)

var (
	// A sh block is a script that must pass. A console block is one command, and lines that it must print.
	block = regexp.MustCompile("(?s)```(sh|console)\n(.*?)```")
	// A link has a file, an anchor or both.
	link        = regexp.MustCompile(`\]\(([^)#:]*)(?:#([^):]*))?\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*?)\r?$`)
	punctuation = regexp.MustCompile(`[^\w -]`)
)

func pages() []string { return append(testenv.Must(filepath.Glob("docs/*.md")), "README.md") }

// needs has the words by which a block needs more than Go, each with the check for that.
var needs = map[string]func(testing.TB){
	"parallel ":      func(tb testing.TB) { testenv.Tool(tb, "parallel") },
	"abicheck prove": func(tb testing.TB) { testenv.Tool(tb, "z3") },
	" --prove":       func(tb testing.TB) { testenv.Tool(tb, "z3") },
	"npm install":    func(tb testing.TB) { testenv.Solcjs(tb) },
}

// The test's own build stands for the go commands, and the packages in .ci for npm's.
const standIns = `go() { :; }
npm() { ln -s "$ROOT/.ci/node_modules" .; }
`

// The blocks of a page run in order, in one folder. The first that lacks a tool ends the page.
func TestTheCommandsInTheDocsRun(t *testing.T) {
	testenv.Slow(t)
	bin := t.TempDir()
	out, err := exec.CommandContext(t.Context(), "go", "build", "-o", bin, "./cmd/...").CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	for _, page := range pages() {
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			env := append(os.Environ(), "ROOT="+testenv.Root(), "PATH="+bin+":"+os.Getenv("PATH"), "ABIDIFF_CACHE="+dir)
			for _, m := range block.FindAllStringSubmatch(string(testenv.Must(os.ReadFile(page))), -1) {
				script, want := m[2], ""
				if m[1] == "console" {
					script, want, _ = strings.Cut(strings.TrimPrefix(script, "$ "), "\n")
					script += " || test $? = 1"
				}
				runBlock(t, dir, env, script, want)
			}
		})
	}
}

func runBlock(t *testing.T, dir string, env []string, script, want string) {
	t.Helper()
	for words, check := range needs {
		if strings.Contains(script, words) {
			check(t)
		}
	}
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", standIns+script)
	cmd.Dir, cmd.Env = dir, env
	out, err := cmd.CombinedOutput()
	for line := range strings.Lines(want) {
		if line != "...\n" && !strings.Contains(string(out), line) {
			t.Errorf("%s: the output lacks %q:\n%.2000s", script, line, out)
		}
	}
	if err != nil {
		t.Errorf("%s: %v\n%s", script, err, out)
	}
}

func TestTheGlossaryHasEveryLaw(t *testing.T) {
	glossary := string(testenv.Must(os.ReadFile("docs/glossary.md")))
	for _, law := range laws.All() {
		if row := "| `" + law.Name + "` | " + law.Title + " |"; !strings.Contains(glossary, row) {
			t.Errorf("it lacks %s", row)
		}
	}
}

func TestTheGlossaryHasEveryNameThatAReportPrints(t *testing.T) {
	var names []string
	for _, dialect := range model.Dialects() {
		names = append(names, dialect.String())
	}
	for _, policy := range model.NamedPolicies() {
		names = append(names, policy.String())
	}
	for _, leniency := range model.Leniencies() {
		names = append(names, leniency.String())
	}
	for obligation := range claim.All.Each() {
		names = append(names, obligation.Name())
	}
	glossary := testenv.Must(os.ReadFile("docs/glossary.md"))
	for _, name := range names {
		if !regexp.MustCompile("[ `]" + regexp.QuoteMeta(name) + "[ `,.]").Match(glossary) {
			t.Errorf("it lacks %q", name)
		}
	}
}

func TestLinksLeadSomewhere(t *testing.T) {
	for _, page := range pages() {
		for _, m := range link.FindAllStringSubmatch(string(testenv.Must(os.ReadFile(page))), -1) {
			target, anchor := page, m[2]
			if m[1] != "" {
				target = filepath.Join(filepath.Dir(page), m[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" && !hasAnchor(target, anchor) {
				t.Errorf("%s: %s has no #%s", page, target, anchor)
			}
		}
	}
}

// hasAnchor reports whether the page has a heading that GitHub gives this anchor, or an element with it as its id.
func hasAnchor(page, anchor string) bool {
	text := string(testenv.Must(os.ReadFile(page)))
	if strings.Contains(text, `id="`+anchor+`"`) {
		return true
	}
	for _, m := range heading.FindAllStringSubmatch(text, -1) {
		words := punctuation.ReplaceAllString(strings.ToLower(m[1]), "")
		if strings.ReplaceAll(words, " ", "-") == anchor {
			return true
		}
	}
	return false
}

// layers has the folders from the lowest up. A package imports its own folder and those of lower layers.
var layers = [][]string{
	{"model"}, {"enum"}, {"internal/core"}, {"laws"}, {"counterexamples"}, {"internal/common"},
	{"internal/abicheck", "internal/abidiff"}, {"cmd/abicheck", "cmd/abidiff"}, {"internal/dev", "examples"},
}

// layerOf returns the layer and folder of one of the project's packages.
func layerOf(path string) (layer int, folder string, found bool) {
	for layer, folders := range layers {
		for _, folder := range folders {
			if strings.HasPrefix(path+"/", "example.com/abicheck/"+folder+"/") {
				return layer, folder, true
			}
		}
	}
	return 0, "", false
}

// mayImport also keeps each program to its own packages, and go-ethereum out of abicheck.
func mayImport(path, dependency string) bool {
	layer, folder, _ := layerOf(path)
	otherLayer, otherFolder, isOurs := layerOf(dependency)
	switch {
	case folder == "cmd/abicheck" && strings.Contains(dependency, "go-ethereum"),
		folder == "cmd/abicheck" && otherFolder == "internal/abidiff",
		folder == "cmd/abidiff" && otherFolder == "internal/abicheck":
		return false
	case !isOurs:
		return true
	}
	return otherLayer < layer || otherFolder == folder
}

func TestImportsRunOneWay(t *testing.T) {
	list := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "./...")
	for line := range strings.Lines(string(testenv.Must(list.Output()))) {
		paths := strings.Fields(line)
		if _, _, found := layerOf(paths[0]); !found && paths[0] != "example.com/abicheck" {
			t.Errorf("%s is in no layer", paths[0])
		}
		for _, dependency := range paths[1:] {
			if !mayImport(paths[0], dependency) {
				t.Errorf("%s imports %s", paths[0], dependency)
			}
		}
	}
}
