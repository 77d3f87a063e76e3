package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"example.com/abicheck/internal/abicheck/report"
	"example.com/abicheck/internal/common/cli"
	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/laws"
)

// output is --format and --out.
type output struct{ format, path string }

func addOutputFlags(cmd *cobra.Command, formats ...string) *output {
	o := &output{}
	cli.Choice(cmd, &o.format, "format", "format of the result", formats...)
	cmd.Flags().StringVar(&o.path, "out", "", "write the result to this `file`, atomically; - is standard output")
	cmd.PreRunE = func(*cobra.Command, []string) error { return cli.CheckOut(o.path) }
	return o
}

// writeEither writes v as JSON, or else the document.
func writeEither[T any](o *output, v T, d markup.Document) error {
	if o.format == "json" {
		return writeJSON(o, v)
	}
	return cli.Write(o.path, []byte(d.Render(markup.Format(o.format))))
}

func writeJSON[T any](o *output, v T) error {
	data, err := markup.JSON(v)
	if err != nil {
		return err
	}
	return cli.Write(o.path, data)
}

func (o *output) writeResult(r *laws.Result) error {
	data, err := report.Render(r, o.format)
	if err != nil {
		return err
	}
	if err := cli.Write(o.path, data); err != nil {
		return err
	}
	exit := exitFor(r.Verdict)
	if exit != nil && !cli.IsStdout(o.path) { // the CI log should say why the step failed
		fmt.Fprint(os.Stderr, report.Failure(r))
	}
	return exit
}

func exitFor(v laws.Verdict) error {
	switch v {
	case laws.Holds, laws.Proved, laws.Partial:
		return nil
	case laws.Violated:
		return cli.Failed
	}
	return cli.Incomplete
}
