package cli

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// No output may replace an input. A file is an input if the command line names it anywhere but in an output
// flag, or if ReadText has read it. Write and CheckOut refuse such a file, under any of its names.
//
// So a new flag needs no code here to be safe. One that names an output, and that isOutput does
// not know, errs on the safe side: its file can be made, but not replaced.

func isOutput(f *pflag.Flag) bool {
	return slices.Contains([]string{"out", "checkpoint", "smt"}, f.Name) || strings.HasPrefix(f.Name, "write-")
}

// noPathsKey is the annotation that [NoPaths] gives a flag.
const noPathsKey = "no-paths"

// NoPaths says that a flag's values never name a file, so that `--format json --out json` works.
func NoPaths(cmd *cobra.Command, name string) {
	cobra.CheckErr(cmd.Flags().SetAnnotation(name, noPathsKey, []string{"true"}))
}

type input struct {
	name string
	info fs.FileInfo
}

var inputs struct {
	sync.Mutex
	files []input
}

// Protect makes a file an input, for a caller that does not read it with [ReadText].
func Protect(path string) {
	if info, err := os.Stat(path); err == nil {
		protect(input{path, info})
	}
}

func protect(file input) {
	inputs.Lock()
	defer inputs.Unlock()
	if file.info.Mode().IsRegular() {
		inputs.files = append(inputs.files, file)
	}
}

// Spare fails if path leads to an input. [Write] calls it; so must whatever else replaces or removes a file.
func Spare(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return nil //nolint:nilerr // nothing is there to be lost
	}
	inputs.Lock()
	defer inputs.Unlock()
	for _, file := range inputs.files {
		if os.SameFile(info, file.info) {
			return fmt.Errorf("cannot write %s: that would replace the input %s", path, file.name)
		}
	}
	return nil
}

// guardInputs runs before every command, so that a long run fails at its start.
func guardInputs(cmd *cobra.Command, args []string) error {
	var outputs []string
	cmd.Flags().Visit(func(f *pflag.Flag) {
		values := []string{f.Value.String()}
		if list, isList := f.Value.(pflag.SliceValue); isList {
			values = list.GetSlice()
		}
		switch {
		case isOutput(f):
			outputs = append(outputs, values...)
		case f.Annotations[noPathsKey] == nil:
			args = append(slices.Clip(args), values...)
		}
	})
	for _, text := range args {
		Protect(text)
		protectCommand(text)
	}
	for _, path := range slices.DeleteFunc(outputs, IsStdout) {
		if err := Spare(path); err != nil {
			return err
		}
	}
	return nil
}

// protectCommand protects the program and the files that a text would name as a command line.
func protectCommand(text string) {
	const longestCommand = 4 << 10
	if len(text) > longestCommand {
		return
	}
	words, _ := shellquote.Split(text) // if that fails, it is no command
	for _, word := range words {
		Protect(word)
	}
	if len(words) > 0 {
		program, _ := exec.LookPath(words[0]) // empty if there is none
		Protect(program)
	}
}
