package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"example.com/abicheck/internal/abicheck/compat"
	"example.com/abicheck/internal/common/cli"
	"example.com/abicheck/model"
)

type compatFlags struct {
	*codecFlags
	types     []string
	policy    *model.Policy
	knownFile string
	work      int
	timeout   time.Duration
}

func compatCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compat (OLD NEW | --type OLD --type NEW)",
		Short: "Say whether two versions of an ABI, or of a type, still understand each other",
		Long: `Show the smallest wire that one version writes and the other misreads or refuses (exit 1).
OLD and NEW are ABIs, artifacts or folders of them, whose contracts are paired by name. Calls go
from old to new, and return data, logs and errors from new to old. Two types are read both ways.`,
		Example: `  abicheck compat released/ out/
  abicheck compat released/ out/ --known accepted.json --format markdown
  abicheck compat --type 'enum{Pay(word),Refund(word),Burn(word)}' --type 'enum{Pay(word),Refund(word)}'`,
	}
	f, out := &compatFlags{codecFlags: addDialectFlag(cmd)}, addOutputFlags(cmd, "text", "json", "markdown")
	f.addChangeFlags()
	flags := cmd.Flags()
	flags.StringArrayVar(&f.types, "type", nil, "a `type`; give the old one, and then the new one")
	cli.NoPaths(cmd, "type")
	cli.Policy(cmd, &f.policy, "`name` of the leniencies that the reader allows (default: the dialect's own)")
	flags.StringVar(&f.knownFile, "known", "", "accept the findings in this `file`, a report of --format json")
	flags.IntVar(&f.work, "max-work", compat.DefaultWork, "most `words` that the search of one changed type may write")
	addTimeoutFlag(cmd, &f.timeout)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		known, err := f.known()
		if err != nil {
			return err
		}
		var r *compat.Report
		err = runUntilStopped(cmd, f.timeout, func(ctx context.Context) error {
			r, err = f.compare(ctx, paths)
			return err
		})
		if err != nil {
			return err
		}
		r.Accept(known)
		if err := writeEither(out, r, r.Document()); err != nil {
			return err
		}
		return map[compat.Verdict]error{compat.Breaking: cli.Failed, compat.Incomplete: cli.Incomplete}[r.Verdict]
	}
	return cmd
}

func (f *compatFlags) known() (compat.Known, error) {
	if !f.cmd.Flags().Changed("known") {
		return nil, nil
	}
	data, err := cli.ReadText(f.knownFile)
	if err != nil {
		return nil, err
	}
	known, err := compat.ParseKnown(data)
	if err != nil {
		return nil, fmt.Errorf("--known %q: %w", f.knownFile, err)
	}
	return known, nil
}

func (f *compatFlags) compare(ctx context.Context, paths []string) (*compat.Report, error) {
	switch {
	case f.work < 1:
		return nil, errors.New("--max-work must be at least 1")
	case len(f.types) == 2 && len(paths) == 0:
		return f.compareTypes(ctx)
	case len(f.types) == 0 && len(paths) == 2:
		return f.compareABIs(ctx, paths)
	}
	return nil, errors.New("give two ABI files or folders, or --type twice: the old version first")
}

func (f *compatFlags) options(otherwise model.Dialect) (compat.Options, error) {
	codec, err := f.codec(otherwise)
	if err != nil {
		return compat.Options{}, err
	}
	policy := *cmp.Or(f.policy, new(codec.Dialect().Policy()))
	return compat.Options{Codec: codec, Policy: policy, Rules: f.changedBy(), Work: f.work}, nil
}

// changedBy names the rules file or the planted fault, if there is one.
func (f *codecFlags) changedBy() string {
	return cmp.Or(f.cmd.Flag("rules").Value.String(), f.cmd.Flag("fault").Value.String())
}

func (f *compatFlags) compareTypes(ctx context.Context) (*compat.Report, error) {
	options, err := f.options(model.Solcore)
	if err != nil {
		return nil, err
	}
	before, err := compileType(options.Codec, f.types[0])
	if err != nil {
		return nil, fmt.Errorf("the old type: %w", err)
	}
	after, err := compileType(options.Codec, f.types[1])
	if err != nil {
		return nil, fmt.Errorf("the new type: %w", err)
	}
	return compat.Types(ctx, options, before, after), nil
}

func (f *compatFlags) compareABIs(ctx context.Context, paths []string) (*compat.Report, error) {
	options, err := f.options(model.Solidity)
	if err != nil {
		return nil, err
	}
	if !options.Codec.Dialect().IsSolidity() {
		return nil, errSolidityOnly
	}
	var versions [2]compat.Version
	for i, path := range paths {
		versions[i].Path = path
		versions[i].Set, err = readABIs(ctx, path)
		if err != nil && ctx.Err() != nil {
			return compat.Stopped(options, paths[0], paths[1], err), nil //nolint:nilerr // the report has it
		} else if err != nil {
			return nil, err
		}
	}
	return compat.ABIs(ctx, options, versions[0], versions[1]), nil
}
