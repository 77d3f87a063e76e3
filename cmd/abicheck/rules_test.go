package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"example.com/abicheck/internal/dev/testenv"
)

// The scripts get each example as NAME.go, its faulty copy as NAME-faulty.go, and the interpreter's own inputs.
func TestCommandsOnTheExamples(t *testing.T) {
	params := testenv.Scripts(filepath.Join("testdata", "examples"))
	params.Setup = func(env *testscript.Env) error {
		for _, example := range testenv.Examples() {
			testenv.WriteFile(t, filepath.Join(env.WorkDir, example.Name+".go"), []byte(example.Source))
			testenv.WriteFile(t, filepath.Join(env.WorkDir, example.Name+"-faulty.go"), []byte(example.Faulty))
		}
		inputs, err := filepath.Glob(testenv.Root("internal", "common", "interp", "testdata", "inputs", "*.txt"))
		for _, path := range inputs {
			name := strings.TrimSuffix(filepath.Base(path), ".txt")
			testenv.WriteFile(t, filepath.Join(env.WorkDir, name), testenv.Must(os.ReadFile(path)))
		}
		return err
	}
	testscript.Run(t, params)
}
