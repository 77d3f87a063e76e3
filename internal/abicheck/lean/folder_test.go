package lean

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

func put(t *testing.T, path, text string) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	testenv.WriteFile(t, path, []byte(text))
}

func textOf(path string) string { return string(testenv.Must(os.ReadFile(path))) }

func TestAnothersFolderIsRefused(t *testing.T) {
	p := project(t.TempDir(), model.Solcore, interp.Change{})
	for _, path := range []string{"lakefile.toml", "lean-toolchain", "Abi/Spec.lean", "notes.txt", markerFile} {
		p.folder = t.TempDir()
		put(t, p.at(path), "{}")
		err := p.Write(writeFile, func(message string) { t.Error(message) })
		if err == nil || textOf(p.at(path)) != "{}" || p.has("Abi.lean") {
			t.Errorf("a folder with %s was written in: %v", path, err)
		}
	}
}

func TestWriteKeepsWhatIsNotItsOwn(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "new")
	write := func(d model.Dialect) (p *Project, said []string) {
		p = project(folder, d, interp.Change{})
		if err := p.Write(writeFile, func(message string) { said = append(said, message) }); err != nil {
			t.Fatal(err)
		}
		return p, said
	}
	p, _ := write(model.Solcore)
	put(t, p.at("Abi/Hand/Array.lean"), "mine")
	put(t, p.at("Abi/Logic.lean"), "first")
	put(t, p.at("Abi/Step/Sum.lean"), "a step")
	if _, said := write(model.Solidity); len(said) != 2 || !strings.HasSuffix(said[0], "Logic.lean.edited") {
		t.Errorf("got %q", said)
	}
	put(t, p.at("Abi/Logic.lean"), "second")
	p, _ = write(model.Solidity)
	for path, want := range map[string]string{
		"Abi/Hand/Array.lean": "mine", "Abi/Step/Sum.lean.edited": "a step", "Abi/Logic.lean.edited": "first",
		"Abi/Logic.lean.edited2": "second", "Abi/Logic.lean": p.files["Abi/Logic.lean"],
	} {
		if got := textOf(p.at(path)); got != want {
			t.Errorf("%s has %q", path, got)
		}
	}
	isNamed := slices.Equal(p.judge("", nil).ByHand, []string{"Abi/Hand/Array.lean"})
	if !isNamed || !strings.Contains(p.files["Abi.lean"], "Abi.Hand.Array") {
		t.Error("the proof by hand is not used, or not named")
	}
	if p.has("Abi/Step/Pair.lean") {
		t.Error("a step of the other dialect is left")
	}
}
