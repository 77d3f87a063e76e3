// Package rulesfile gives a command of either program the flag --rules.
package rulesfile

import (
	"crypto/sha256"
	"fmt"
	"os"
	"sync"

	"github.com/spf13/cobra"

	"example.com/abicheck/internal/common/cli"
	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/model"
)

// A Flag names a rules file. The file is read once, when it is first needed. A Flag is safe for concurrent use.
type Flag struct {
	// Path is empty unless the flag was given.
	Path string

	cmd     *cobra.Command
	name    string
	text    string
	program func() (*interp.Program, error)
}

// Add gives cmd the flag --rules.
func Add(cmd *cobra.Command) *Flag {
	return AddNamed(cmd, "rules", "change the rules by the function Change in this Go `file`")
}

// AddNamed is [Add] under another name, for a command that takes two sets of rules.
func AddNamed(cmd *cobra.Command, name, usage string) *Flag {
	f := &Flag{cmd: cmd, name: name}
	f.program = sync.OnceValues(f.read)
	cmd.Flags().StringVar(&f.Path, name, "", usage)
	cobra.CheckErr(cmd.MarkFlagFilename(name, "go"))
	return f
}

// IsSet reports whether the flag was given.
func (f *Flag) IsSet() bool { return f.cmd.Flags().Changed(f.name) }

// Rules returns the dialect's rules after the file's change, or its own if the flag was not given.
// A rule from the file that fails panics with an [interp.Panic], which [cli.Main] reports.
func (f *Flag) Rules(d model.Dialect) (model.Rules, error) {
	if !f.IsSet() {
		return d.Rules(), nil
	}
	source, err := f.Source(d)
	if err != nil {
		return model.Rules{}, err
	}
	return source.Mixed(), nil
}

// Codec returns the codec of [Flag.Rules], with words of 256 bits.
func (f *Flag) Codec(d model.Dialect) (*model.Codec, error) {
	rules, err := f.Rules(d)
	if err != nil {
		return nil, err
	}
	return model.New(rules, 256)
}

// Source returns [Flag.Rules] as the interpreter has them.
func (f *Flag) Source(d model.Dialect) (*interp.Rules, error) {
	program, err := f.program()
	if err != nil {
		return nil, err
	}
	return program.Rules(d)
}

// Text returns the file's content. It is empty until the rules have been asked for.
func (f *Flag) Text() string { return f.text }

// Hash returns the SHA-256 of [Flag.Text] in hex, or nothing if the flag was not given.
func (f *Flag) Hash() string {
	if !f.IsSet() {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256([]byte(f.text)))
}

func (f *Flag) read() (*interp.Program, error) {
	if !f.IsSet() {
		return Load(f.cmd, interp.Change{})
	}
	text, err := cli.ReadText(f.Path)
	if err != nil {
		return nil, err
	}
	f.text = string(text)
	return Load(f.cmd, interp.Change{Files: []interp.File{{Name: f.Path, Text: f.text}}, Function: "Change"})
}

var exiting sync.Mutex

// Load is [interp.Load] for a command. A rule that passes a limit ends the program at once: a checker would
// take its panic for the failure of one case, and go on to wait as long for each of the others.
func Load(cmd *cobra.Command, change interp.Change) (*interp.Program, error) {
	program, err := interp.Load(interp.Stock(), change)
	if err != nil {
		return nil, err
	}
	program.OnLimit = func(err error) {
		exiting.Lock()
		cli.Say(cmd.Root().Name(), err.Error())
		os.Exit(int(cli.Usage))
	}
	return program, nil
}
