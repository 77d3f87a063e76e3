package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/spf13/cobra"

	"example.com/abicheck/internal/abicheck/compare"
	"example.com/abicheck/internal/abicheck/prove"
	"example.com/abicheck/internal/common/cli"
	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/internal/common/rulesfile"
	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/model"
)

type compareFlags struct {
	*codecFlags
	options          compare.Options
	proof            prove.EqualOptions
	policy           *model.Policy
	rules, solver    string
	proves, exitCode bool
	timeout          time.Duration
}

func compareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare OLD NEW",
		Short: "Show where two dialects or rules files write different bytes, or prove that they never do",
		Long: `Each of OLD and NEW is a dialect, or a rules file that applies after --dialect. For each rule
that differs, show its smallest case, what each decoder makes of the other's wires, and the cost
in words and gas. Selectors and tags are compared too.`,
		Example: `  abicheck compare solcore solcore-rs
  abicheck compare solcore examples/rules/unpadded/rules.go --prove --exit-code
  abicheck compare solcore solidity --rules examples/rules/null-offset/rules.go --depth 2
  abicheck compare solcore solidity --signature 'f(tup(pair(address,uint256)))'`,
		Args: cobra.MaximumNArgs(2),
		// The shell adds the names of files.
		ValidArgsFunction: cobra.FixedCompletions(dialectNames(), cobra.ShellCompDirectiveDefault),
	}
	f, out, flags := &compareFlags{codecFlags: addDialectFlag(cmd)}, addOutputFlags(cmd, "text", "json"), cmd.Flags()
	flags.Lookup("dialect").Usage = "`name` of the dialect that a rules file changes"
	flags.StringVar(&f.rules, "rules", "", "change the side that is --dialect by this Go `file`; "+
		"a side that is left out is that dialect")
	cobra.CheckErr(cmd.MarkFlagFilename("rules", "go"))
	flags.IntVar(&f.options.Depth, "depth", 3, "depth of the cover suite")
	flags.StringArrayVar(&f.options.Signatures, "signature", nil, "also compare the selector of this `function`")
	cli.Policy(cmd, &f.policy, "`name` of the leniencies that both decoders allow (default: each dialect's own)")
	flags.BoolVar(&f.exitCode, "exit-code", false, "exit 1 if there is a difference")
	flags.BoolVar(&f.proves, "prove", false, "answer for every type, with an SMT solver")
	addSolverFlag(cmd, &f.solver)
	flags.IntVar(&f.proof.MaxParts, "max-parts", prove.DefaultParts,
		"most members of a tuple, and constructors of an enum, in the proof")
	addTimeoutFlag(cmd, &f.timeout)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if err := f.prepare(args); err != nil {
			return err
		}
		var r *compare.Report
		err = runUntilStopped(cmd, f.timeout, func(ctx context.Context) error {
			r, err = compare.Run(ctx, f.options)
			return err
		})
		if err != nil {
			return err
		}
		switch err := writeEither(out, r, r.Document()); {
		case err != nil:
			return err
		case r.Verdict == compare.Differ && f.exitCode:
			return cli.Failed
		case r.Verdict == compare.Incomplete || r.Stopped != "":
			return cli.Incomplete
		}
		return nil
	}
	return cmd
}

func dialectNamed(name string) (d model.Dialect, isDialect bool) {
	err := d.UnmarshalText([]byte(name))
	return d, err == nil
}

// A compared is one side as the command line gives it: a dialect, and the file that changes it, if any.
type compared struct {
	dialect model.Dialect
	file    string
}

// sides reads each argument as a dialect's name, or else as a file's. A side that is left out is --dialect,
// and --rules changes the last side that is that dialect.
func (f *compareFlags) sides(args []string) (sides [2]compared, err error) {
	hasRules := f.cmd.Flags().Changed("rules")
	if len(args) < len(sides) && !hasRules {
		return sides, errors.New("give two dialects or rules files, the old one first")
	}
	stock := compared{dialect: f.dialect}
	sides = [2]compared{stock, stock}
	for i, arg := range args {
		if d, isDialect := dialectNamed(arg); isDialect {
			sides[i].dialect = d
		} else if err := mayBeFile(arg); err != nil {
			return sides, err
		} else {
			sides[i].file = arg
		}
	}
	switch {
	case !hasRules && sides[0] == sides[1] && sides[0].file == "":
		return sides, fmt.Errorf("both dialects are %s", sides[0].dialect)
	case !hasRules:
	case f.rules == "":
		return sides, errors.New("--rules needs the name of a file")
	case sides[1] == stock:
		sides[1].file = f.rules
	case sides[0] == stock:
		sides[0].file = f.rules
	default:
		return sides, fmt.Errorf("--rules changes the side that --dialect names, and neither side is %s", f.dialect)
	}
	return sides, nil
}

// mayBeFile takes a name that no file has for a dialect's that is misspelt.
func mayBeFile(arg string) error {
	if _, err := os.Stat(arg); arg != "-" && errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%w, or a rules file that exists", new(model.Dialect).UnmarshalText([]byte(arg)))
	}
	return nil
}

func (f *compareFlags) prepare(args []string) error {
	sides, err := f.sides(args)
	if err != nil {
		return err
	}
	for i, side := range sides {
		source, err := f.load(side)
		if err != nil {
			return err
		}
		f.proof.Sides[i] = source
		f.options.Sides[i] = compare.Side{Name: cmp.Or(side.file, side.dialect.String()), Rules: source.Mixed(),
			Policy: *cmp.Or(f.policy, new(side.dialect.Policy()))}
	}
	if f.proves {
		f.options.Proof = &f.proof
		f.proof.Solver, err = smt.Find(f.solver)
	}
	return err
}

func (f *compareFlags) load(side compared) (*interp.Rules, error) {
	var change interp.Change
	if side.file != "" {
		text, err := cli.ReadText(side.file)
		if err != nil {
			return nil, err
		}
		change = interp.Change{Files: []interp.File{{Name: side.file, Text: string(text)}}, Function: "Change"}
	}
	program, err := rulesfile.Load(f.cmd, change)
	if err != nil {
		return nil, err
	}
	return program.Rules(side.dialect)
}
