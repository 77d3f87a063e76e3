package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"example.com/abicheck/counterexamples"
	"example.com/abicheck/internal/abicheck/report"
	"example.com/abicheck/internal/common/cli"
	"example.com/abicheck/internal/common/markup"
)

func counterexamplesCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "counterexamples [NAME]",
		Short:   "Replay the corpus of witnesses, or show one",
		Example: "  abicheck counterexamples\n  abicheck counterexamples wire-length",
		Args:    cobra.MaximumNArgs(1),
	}
	flags := &codecFlags{cmd: cmd}
	flags.addChangeFlags()
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		entries, err := counterexamples.Corpus()
		if err != nil {
			return err
		}
		var d markup.Document
		if len(args) == 1 {
			entries = slices.DeleteFunc(entries, func(e counterexamples.Entry) bool { return e.Name != args[0] })
			if len(entries) == 0 {
				return fmt.Errorf("the corpus has no entry %q: `abicheck counterexamples` lists them", args[0])
			}
			d.Blocks.Add(report.Exhibit(&entries[0].Exhibit))
		}
		var (
			outcomes markup.Table
			exit     error
		)
		for _, e := range entries {
			outcome := "fails as recorded"
			rules, err := flags.rulesOf(e.Dialect)
			if err != nil {
				return err
			}
			if err := e.Replay(rules); err != nil {
				outcome, exit = "CHANGED: "+err.Error(), cli.Failed
			}
			outcomes.Add(e.Name, e.Law, outcome)
		}
		d.Blocks.Add(outcomes)
		if err := cli.Print(d.Text()); err != nil {
			return err
		}
		return exit
	}
	return cmd
}
