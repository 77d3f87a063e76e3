package main

import (
	"context"
	"errors"

	"github.com/spf13/cobra"

	"example.com/abicheck/internal/abicheck/lean"
	"example.com/abicheck/internal/common/cli"
	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/laws"
)

// leanFlag is `prove --lean DIR`. Without that flag its methods do nothing.
type leanFlag struct {
	cmd     *cobra.Command
	folder  string
	project *lean.Project
}

func addLeanFlag(cmd *cobra.Command) *leanFlag {
	f := &leanFlag{cmd: cmd}
	cmd.Flags().StringVar(&f.folder, "lean", "",
		"also write a proof for Lean "+lean.Version+" to this `folder`, and have lake build it")
	return f
}

// write writes the project, and fails if there is no lake to build it. It comes before the solver is looked for.
func (f *leanFlag) write(rules *interp.Rules) (err error) {
	if !f.cmd.Flags().Changed("lean") {
		return nil
	}
	if f.folder == "" {
		return errors.New("--lean needs a folder")
	}
	if f.project, err = lean.New(f.folder, rules); err != nil {
		return err
	}
	say := func(message string) { cli.Say("abicheck", message) }
	if err := f.project.Write(cli.Write, say); err != nil {
		return err
	}
	return f.project.FindLake()
}

// build adds Lean's verdict to the solver's, whatever that is.
func (f *leanFlag) build(ctx context.Context, result *laws.Result) {
	if f.project != nil {
		result.AddLean(f.project.Build(ctx))
	}
}
