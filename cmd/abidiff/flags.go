package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/abidiff/targets"
	"example.com/abicheck/internal/common/cli"
	"example.com/abicheck/internal/common/rulesfile"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/model"
)

// maxRandom limits the random cases, which are held in memory to be run smallest first.
const maxRandom = 1_000_000

// options are what a run of one target and a matrix share.
type options struct {
	cmd *cobra.Command
	suite.Selection
	targets.Options
	abi, types []string
	skip, out  string
	noShrink   bool
	policy     *model.Policy
	rules      *rulesfile.Flag
}

func addFlags(cmd *cobra.Command) *options {
	o, flags := &options{cmd: cmd, rules: rulesfile.Add(cmd)}, cmd.Flags()
	flags.BoolVar(&o.Random, "random", false, "random cases in place of the standard ones")
	flags.BoolVar(&o.Cover, "cover", false, "a case for each induction step to --depth, smallest first")
	flags.Uint64Var(&o.Seed, "seed", 0, "seed of the random cases (default: the clock, or 1 for your own types)")
	flags.IntVar(&o.N, "n", 50,
		"number of random cases, or of values for each of your own types; caps --cover if given")
	flags.IntVar(&o.Depth, "depth", 3, "greatest depth of a type")
	flags.StringArrayVar(&o.abi, "abi", nil,
		"test on the types in the ABI, artifact or folder at this `path`; repeatable")
	flags.StringArrayVar(&o.types, "type", nil, "test on this `type`; repeatable")
	cli.NoPaths(cmd, "type")
	cli.Choice(cmd, &o.skip, "skip", "types to leave out", "none", "zero-size")
	flags.IntVar(&o.Compiler.Batch, "batch", 0, "cases in a compiled contract (default: the target's fastest)")
	flags.BoolVar(&o.noShrink, "no-shrink", false, "do not shrink diverging cases")
	flags.StringVar(&o.out, "out", "out", "output `folder`")
	flags.StringVar(&o.Compiler.Solc, "solc", "solc",
		"`command` of solc, run with --standard-json; npm's solcjs works too")
	flags.BoolVar(&o.Compiler.NoCache, "no-cache", false, "compile every contract again")
	cli.Policy(cmd, &o.policy,
		"fail on a leniency outside this `policy` (default: a compiler's own; none for a library)")
	flags.DurationVar(&o.Library.Limit, "case-timeout", 5*time.Second,
		"how long a library may take over one request; a time-out counts only if it repeats")
	flags.IntVar(&o.Library.MemoryMiB, "memory-limit", targets.DefaultMemoryMiB,
		"`MiB` that an adapter may use, on Linux; 0 is no limit")
	flags.DurationVar(&o.Compiler.Limit, "tool-timeout", 10*time.Minute,
		"how long a compiler may take over one contract")
	cmd.MarkFlagsMutuallyExclusive("random", "cover", "abi")
	cmd.MarkFlagsMutuallyExclusive("random", "cover", "type")
	return o
}

func (o *options) has(flag string) bool { return o.cmd.Flags().Changed(flag) }

func (o *options) check() error {
	o.SkipZeroSize = o.skip == "zero-size"
	if !o.has("seed") {
		o.Seed = 1
	}
	if !o.has("seed") && o.Random {
		o.Seed = uint64(time.Now().Unix())
	}
	switch {
	case o.N < 1 || o.N > maxRandom:
		return fmt.Errorf("--n must be from 1 to %d", maxRandom)
	case o.Depth < 0 || o.Depth > enum.MaxDepth:
		return fmt.Errorf("--depth must be from 0 to %d", enum.MaxDepth)
	case o.has("batch") && o.Compiler.Batch < 1:
		return errors.New("--batch must be at least 1")
	case o.Library.Limit <= 0 || o.Compiler.Limit <= 0:
		return errors.New("a time-out must be positive")
	case o.Library.MemoryMiB < 0 || o.Library.MemoryMiB > 1<<30:
		return errors.New("--memory-limit must be 0 or a number of MiB")
	case o.out == "":
		return errors.New("--out must name a folder")
	}
	return nil
}
