package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/abicheck/internal/abidiff/diff"
	"example.com/abicheck/internal/abidiff/matrix"
	"example.com/abicheck/internal/abidiff/targets"
	"example.com/abicheck/internal/common/cli"
)

func init() { subcommands = append(subcommands, matrixCommand) }

func matrixCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "matrix",
		Short: "Run several targets, and compare them with each other",
		Long: `Run several targets on the same cases. The output folder gets matrix.md and matrix.html,
and each target's own report in a folder of its name. The exit code is 1 if any diverges.`,
		Example: `  abidiff matrix --target geth,ethers,viem
  abidiff matrix --target geth --exec './my-adapter' --skip zero-size`,
		Args: cobra.NoArgs,
	}
	var names, commands []string
	o := addFlags(cmd)
	cmd.Flags().StringSliceVar(&names, "target", nil,
		"`names` of built-in targets (default: "+strings.Join(targets.Libraries(), ",")+")")
	cli.Complete(cmd, "target", targets.Names()...)
	cmd.Flags().StringArrayVar(&commands, "exec", nil, "`command` of another implementation's adapter; repeatable")
	cmd.RunE = func(*cobra.Command, []string) error {
		if err := o.check(); err != nil {
			return err
		}
		if names == nil && commands == nil {
			names = targets.Libraries()
		}
		var runs []*run
		add := func(r run, folder string) {
			r.options = *o
			r.out = filepath.Join(o.out, folder)
			if !slices.ContainsFunc(runs, func(other *run) bool { return other.out == r.out }) {
				runs = append(runs, &r)
			}
		}
		for _, name := range names {
			add(run{target: strings.TrimSpace(name)}, strings.TrimSpace(name))
		}
		for i, command := range commands {
			add(run{exec: command, isExec: true}, fmt.Sprint("adapter-", i+1))
		}
		return interruptibly(cmd, func(ctx context.Context) error { return compareAll(ctx, runs, o.out) })
	}
	return cmd
}

// checkAll starts each target once, so that a missing toolchain shows before minutes of work.
func checkAll(ctx context.Context, runs []*run) error {
	var (
		errs  []error
		first *diff.Info
	)
	for _, r := range runs {
		target, err := r.start(ctx)
		if err != nil {
			errs = append(errs, err)
			continue
		}
		info := target.Info()
		targets.Close(target)
		if first = cmp.Or(first, &info); first.Dialect != info.Dialect {
			errs = append(errs, fmt.Errorf("%s and %s have different dialects", first.Name, info.Name))
		}
	}
	return errors.Join(errs...)
}

// compareAll writes the page before each target and after the last, so that it never shows an earlier run.
func compareAll(ctx context.Context, runs []*run, out string) error {
	if err := checkAll(ctx, runs); err != nil && ctx.Err() == nil {
		return err
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var reports []*diff.Report
	m, err := writeMatrix(reports, runs, out)
	for err == nil && ctx.Err() == nil && len(reports) < len(runs) {
		var report *diff.Report
		if report, err = runs[len(reports)].compare(ctx); err == nil {
			reports = append(reports, report)
			m, err = writeMatrix(reports, runs, out)
		} else if ctx.Err() != nil {
			err = nil // the page already says what was not run
		}
	}
	if err != nil {
		return err
	}
	return cmp.Or(cli.Print(m.Summary.Text()+"The comparison is in "+out+".\n"), exitFor(m.Verdict))
}

// writeMatrix takes the reports of the first runs.
func writeMatrix(reports []*diff.Report, runs []*run, out string) (*matrix.Matrix, error) {
	var notRun []string
	for _, r := range runs[len(reports):] {
		notRun = append(notRun, filepath.Base(r.out))
	}
	m := matrix.New(reports, notRun...)
	return m, errors.Join(cli.Write(filepath.Join(out, "matrix.html"), []byte(m.Report.HTML())),
		cli.Write(filepath.Join(out, "matrix.md"), []byte(m.Report.Markdown())))
}
