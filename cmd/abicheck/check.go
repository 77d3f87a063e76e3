package main

import (
	"context"
	"errors"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/spf13/cobra"

	"example.com/abicheck/internal/abicheck/report"
	"example.com/abicheck/internal/common/cli"
	"example.com/abicheck/internal/core/files"
	"example.com/abicheck/laws"
)

func checkCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "abicheck",
		Short: "Check the ABI's round-trip law for every type up to a depth",
		Long: `abicheck checks the round-trip law of the contract ABI, its lemmas and its side
conditions for every type up to a depth, and prints a proof-style report or the
smallest counterexample.

Exit codes: 0 holds, 1 violated or refused, 2 bad usage or a limit, 3 incomplete.`,
		Example: `  abicheck --depth 4
  abicheck --dialect solidity --format html --out report.html
  abicheck --fault tuple-offset --depth 3 --law decode_encode_fits
  abicheck --drop wire-length`,
	}
	var (
		run     laws.Config
		shard   string
		timeout time.Duration
	)
	scope, out, flags := addScopeFlags(cmd), addOutputFlags(cmd, report.Formats...), cmd.Flags()
	addLawFlags(cmd, &run.Laws, &run.Drop)
	cli.Choice(cmd, (*string)(&run.Method), "method", "how to cover the scope", "auto", "direct", "induction")
	flags.BoolVar(&run.EveryPlacement, "every-placement", false,
		"from depth 5, run each step at every placement, not at three that stand for all")
	flags.IntVar(&run.Workers, "workers", runtime.GOMAXPROCS(0), "parallel workers")
	flags.Uint64Var(&run.Seed, "seed", 1, "seed of the cross-check's random cases")
	flags.DurationVar(&timeout, "timeout", 0, "stop after this long, report what was done and exit 3")
	flags.StringVar(&shard, "shard", "0/1", "run share `I/N`, from 0; join the JSON reports with merge")
	flags.StringVar(&run.Checkpoint, "checkpoint", "", "save progress in this `file`, and resume from it")

	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		cfg, err := scope.config()
		if err != nil {
			return err
		}
		cfg.Laws, cfg.Drop, cfg.Method = run.Laws, run.Drop, run.Method
		cfg.EveryPlacement, cfg.RulesShift = run.EveryPlacement, scope.rulesShift
		cfg.Workers, cfg.Seed, cfg.Checkpoint = run.Workers, run.Seed, run.Checkpoint
		if cfg.Shard, err = laws.ParseShard(shard); err != nil {
			return err
		}
		switch {
		case cfg.Workers < 1:
			return errors.New("--workers must be at least 1")
		case flags.Changed("law") && len(cfg.Laws) == 0:
			return errors.New("--law was given no name")
		case cfg.Checkpoint != "" && !cli.IsStdout(out.path) && files.Same(out.path, cfg.Checkpoint):
			return errors.New("--out and --checkpoint name one file")
		}
		defer runtime.KeepAlive(paceCollector(cfg.Bounds.Depth))
		var (
			progress cli.Progress
			result   *laws.Result
		)
		cfg.Progress, cfg.Notice = progress.Update, func(message string) { cli.Say("abicheck", message) }
		err = runUntilStopped(cmd, timeout, func(ctx context.Context) error {
			result, err = laws.Check(ctx, cfg)
			return err
		})
		progress.Clear()
		if err != nil {
			return err
		}
		return out.writeResult(result)
	}
	return cmd
}

// runUntilStopped gives work a context that a signal or the time-out ends. Afterwards signals end the program again.
func runUntilStopped(cmd *cobra.Command, timeout time.Duration, work func(context.Context) error) error {
	ctx, stop := cli.Interruptible(cmd)
	defer stop()
	if timeout < 0 {
		return errors.New("--timeout cannot be negative")
	}
	if timeout > 0 {
		ctx, stop = context.WithTimeoutCause(ctx, timeout, errors.New("the time-out passed"))
		defer stop()
	}
	return work(ctx)
}

// paceCollector suits the garbage collector to the run. The caller keeps the result alive.
func paceCollector(depth int) (ballast []byte) {
	const largeFrom, growthPercent = 6, 25
	if depth >= largeFrom { // such a run keeps hundreds of megabytes alive, and the heap would grow to twice that
		debug.SetGCPercent(growthPercent)
		return nil
	}
	// A small run keeps little alive, so the collector would start every few megabytes. No page of this is touched.
	return make([]byte, 64<<20)
}
