package rulesfuzz

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"example.com/abicheck/internal/dev/rulesfuzz/trial"
	"example.com/abicheck/internal/dev/testenv"
)

// Try compiles the files into one program in a scratch folder, and returns the result of each one's trial.
func Try(ctx context.Context, scratch string, files []trial.File) (results []trial.Result, err error) {
	program, err := build(ctx, scratch, files)
	if err != nil {
		return nil, err
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(testenv.Must(json.Marshal(files))), &stderr
	lines, failure := cmd.Output()
	for line := range bytes.Lines(lines) {
		var result trial.Result
		if err := json.Unmarshal(line, &result); err != nil {
			return nil, err
		}
		results = append(results, result)
	}
	if len(results) < len(files) {
		f := files[len(results)]
		return results, fmt.Errorf("the trial of file %d ended the program: %w\n%.4000s\n%s",
			f.Number, failure, &stderr, f.Text)
	}
	return results, failure
}

// build uses an overlay, since the program must be in this module to import its internal packages.
func build(ctx context.Context, scratch string, files []trial.File) (program string, err error) {
	folder := testenv.Root("internal", "dev", "rulesfuzz", "batch")
	overlay := struct{ Replace map[string]string }{map[string]string{}}
	add := func(name, text string) {
		overlay.Replace[filepath.Join(folder, name)] = filepath.Join(scratch, name)
		err = errors.Join(err, os.WriteFile(filepath.Join(scratch, name), []byte(text), 0o600))
	}
	changes := ""
	for _, f := range files {
		add(fmt.Sprintf("rules%d.go", f.Number), f.Text)
		changes += f.Function() + ",\n"
	}
	add("main.go", "package main\nimport \"example.com/abicheck/internal/dev/rulesfuzz/trial\"\n"+
		"func main() { trial.Main(\n"+changes+") }\n")
	list := filepath.Join(scratch, "overlay.json")
	if err := errors.Join(err, os.WriteFile(list, testenv.Must(json.Marshal(overlay)), 0o600)); err != nil {
		return "", err
	}
	program = filepath.Join(scratch, "batch.exe")
	cmd := exec.CommandContext(ctx, "go", "build", "-buildvcs=false", "-ldflags=-s -w", "-gcflags=-dwarf=false",
		"-overlay", list, "-o", program, folder)
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, output)
	}
	return program, nil
}
