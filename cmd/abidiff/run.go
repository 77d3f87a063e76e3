package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"example.com/abicheck/internal/abidiff/diff"
	"example.com/abicheck/internal/abidiff/targets"
	"example.com/abicheck/internal/common/cli"
)

// A run is the test of one target.
type run struct {
	options
	target, exec      string
	isExec            bool
	known, writeKnown string
}

func addRun(cmd *cobra.Command) {
	var r run
	shared, flags := addFlags(cmd), cmd.Flags()
	cli.Choice(cmd, &r.target, "target", "implementation to test", targets.Names()...)
	flags.StringVar(&r.exec, "exec", "", "`command` of any other implementation's adapter, which speaks JSON Lines")
	flags.StringVar(&shared.Library.Source, "library", "",
		"`release` of the library to install, or a folder with its checkout")
	flags.StringVar(&r.known, "known", "", "`file` of divergences already accepted; only new ones fail")
	flags.StringVar(&r.writeKnown, "write-known", "", "write every divergence found to this `file`, for --known")
	cmd.MarkFlagsMutuallyExclusive("target", "exec")
	cmd.MarkFlagsMutuallyExclusive("library", "exec")
	cmd.RunE = func(*cobra.Command, []string) error {
		if err := errors.Join(shared.check(), cli.CheckOut(r.writeKnown)); err != nil {
			return err
		}
		if diff.IsReport(shared.out, r.writeKnown) {
			return fmt.Errorf("--write-known would replace the report %s", r.writeKnown)
		}
		r.options, r.isExec = *shared, shared.has("exec")
		return interruptibly(cmd, r.compareAndPrint)
	}
}

// interruptibly turns a failure that an interrupt caused into exit 3.
func interruptibly(cmd *cobra.Command, work func(context.Context) error) error {
	ctx, stop := cli.Interruptible(cmd)
	defer stop()
	err := work(ctx)
	if _, decided := errors.AsType[cli.Exit](err); err != nil && !decided && ctx.Err() != nil {
		cli.Say("abidiff", "stopped before there was anything to report")
		return cli.Incomplete
	}
	return err
}

func (r *run) compareAndPrint(ctx context.Context) error {
	report, err := r.compare(ctx)
	if err != nil {
		return err
	}
	if r.writeKnown != "" && report.Stopped == "" { // a list from half a run would drop entries
		data, err := report.KnownFile()
		if err != nil {
			return err
		}
		if err := cli.Write(r.writeKnown, data); err != nil {
			return err
		}
	}
	if err := cli.Print(report.Summary() + "The report is in " + r.out + ".\n"); err != nil {
		return err
	}
	return exitFor(report.Verdict)
}

func exitFor(verdict string) error {
	return map[string]error{diff.Diverges: cli.Failed, diff.Incomplete: cli.Incomplete}[verdict]
}

// compare runs the target, and writes its folder.
func (r *run) compare(ctx context.Context) (*diff.Report, error) {
	var folder *diff.Folder // opened once the target is known to work
	r.Compiler.Save = func(name string, data []byte) error { return folder.Write(name, data) }
	target, err := r.start(ctx)
	if err != nil {
		return nil, err
	}
	defer targets.Close(target)
	var progress cli.Progress
	info := target.Info()
	o := diff.Options{Policy: r.policy, NoShrink: r.noShrink, SkipZeroSize: r.SkipZeroSize, Progress: progress.Update}
	o.WritesList = r.writeKnown != ""
	if o.Policy == nil && info.Compiler {
		o.Policy = info.Policy
		if lax, isLax := target.(diff.Lax); isLax {
			o.VariantPolicies = lax.Policies()
		}
	}
	if r.Cover && r.has("n") {
		o.Limit = r.N
	}
	if r.damagesMore(info) {
		o.WiresPerSite = widerWires
	}
	if o.Known, err = r.readKnown(info); err != nil {
		return nil, err
	}
	s, err := r.suiteOf(info.Dialect)
	if err != nil {
		return nil, err
	}
	tasks, name, err := r.tasks(ctx, s, target)
	if err != nil {
		return nil, err
	}
	if folder, err = diff.OpenFolder(r.out); err != nil {
		return nil, err
	}
	outcome, err := diff.Run(ctx, target, s, tasks, o)
	progress.Clear()
	if err != nil {
		return nil, err
	}
	report := diff.NewReport(ctx, target, name, outcome, o)
	if r.rules.IsSet() {
		report.Rules = &diff.Rules{File: r.rules.Path, SHA256: r.rules.Hash()}
	}
	return report, folder.WriteReport(report)
}

func (r *run) start(ctx context.Context) (diff.Target, error) {
	if r.isExec {
		return targets.Exec(ctx, r.exec, r.Library)
	}
	if r.has("library") && !slices.Contains(targets.Libraries(), r.target) {
		return nil, fmt.Errorf("--library goes with a library, and %s is a compiler", r.target)
	}
	return targets.Start(ctx, r.target, r.Options)
}

func (r *run) readKnown(target diff.Info) (known diff.Known, err error) {
	if r.known == "" {
		return known, nil
	}
	data, err := cli.ReadText(r.known)
	if err != nil {
		return known, err
	}
	if known, err = diff.ParseKnown(data, target); err != nil {
		return known, fmt.Errorf("%q: %w", r.known, err)
	}
	return known, nil
}
