package main

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/spf13/cobra"

	"example.com/abicheck/internal/abicheck/prove"
	"example.com/abicheck/internal/abicheck/report"
	"example.com/abicheck/internal/common/cli"
	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/laws"
)

func proveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "prove",
		Short: "Prove the round-trip law and strict_section for every type, with an SMT solver",
		Long: `Run the rules' own source on symbols, and have Z3 or cvc5 check each step of an
induction. There is no bound on depth, length, width or value. A refutation is a
concrete case that the real codec has confirmed.`,
		Example: `  abicheck prove
  abicheck prove --fault length-8-bits --law decode_encode_fits
  abicheck prove --rules examples/rules/indexed/rules.go --smt obligations`,
		Args: cobra.NoArgs,
	}
	var (
		options        prove.Options
		asked          laws.Config
		solver, folder string
		timeout        time.Duration
	)
	codec, out, flags := addDialectFlag(cmd), addOutputFlags(cmd, report.Formats...), cmd.Flags()
	codec.addChangeFlags()
	addLawFlags(cmd, &asked.Laws, &asked.Drop)
	addSolverFlag(cmd, &solver)
	flags.IntVar(&options.MaxParts, "max-parts", prove.DefaultParts,
		"most members of a tuple, and constructors of an enum")
	flags.StringVar(&folder, "smt", "", "write the obligations to this `folder`, for any solver to check again")
	addTimeoutFlag(cmd, &timeout)
	lean := addLeanFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		if options.Config, err = codec.config(); err != nil {
			return err
		}
		options.Laws, options.Drop = asked.Laws, asked.Drop
		if options.Source, err = codec.source(codec.dialect); err != nil {
			return err
		}
		if err := lean.write(options.Source); err != nil {
			return err
		}
		if options.Solver, err = smt.Find(solver); err != nil {
			return err
		}
		if flags.Changed("smt") {
			if err := os.MkdirAll(folder, 0o755); err != nil {
				return err
			}
			options.Script = func(name, text string) error {
				return cli.Write(filepath.Join(folder, name), []byte(text))
			}
		}
		defer runtime.KeepAlive(paceCollector(0)) // a proof keeps as little alive as the smallest run
		var result *laws.Result
		err = runUntilStopped(cmd, timeout, func(ctx context.Context) error {
			if result, err = prove.Run(ctx, options); err == nil {
				lean.build(ctx, result)
			}
			return err
		})
		if err != nil {
			return err
		}
		return out.writeResult(result)
	}
	return cmd
}
