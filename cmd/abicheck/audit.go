package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"example.com/abicheck/internal/abicheck/audit"
	"example.com/abicheck/internal/common/abijson"
	"example.com/abicheck/internal/common/rulesfile"
	"example.com/abicheck/internal/core/files"
	"example.com/abicheck/model"
)

type auditFlags struct {
	proxy        string
	facets, list bool
	timeout      time.Duration
}

func auditCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "audit (PATH... | --type T)",
		Short: "Check your own interfaces for round trips and for colliding or shadowed selectors",
		Long: `Check T1 on the very types of some interfaces, and look for selectors and tags that
collide (exit 1). A PATH is an ABI, an artifact or a folder of them. It needs no
bytecode; abidiff contract runs that.`,
		Example: `  abicheck audit out/
  abicheck audit --proxy out/Proxy.sol/Proxy.json out/Vault.sol/Vault.json
  abicheck audit --type 'enum{Some(pair(address,bytes)),None}'`,
	}
	var a auditFlags
	flags, out := addDialectFlag(cmd), addOutputFlags(cmd, "text", "json")
	addTypeFlag(cmd)
	cmd.Flags().StringVar(&a.proxy, "proxy", "",
		"`file` of a proxy in front of the rest; a function that it shadows is exit 1")
	cmd.Flags().BoolVar(&a.facets, "facets", false,
		"the contracts are one diamond's facets; a repeated function is exit 1")
	cmd.Flags().BoolVar(&a.list, "list", false, "list every item, with a second wire under each leniency")
	cmd.MarkFlagsMutuallyExclusive("type", "proxy")
	addTimeoutFlag(cmd, &a.timeout)
	rules := rulesfile.Add(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		typed, dialect := cmd.Flags().Changed("type"), flags.dialect
		switch {
		case typed == (len(paths) > 0):
			return errors.New("give ABI files, or --type")
		case typed:
		case cmd.Flags().Changed("dialect") && !dialect.IsSolidity():
			return errSolidityOnly
		default:
			dialect = model.Solidity
		}
		codec, err := rules.Codec(dialect)
		if err != nil {
			return err
		}
		r := audit.New(codec, rules.Path)
		err = runUntilStopped(cmd, a.timeout, func(ctx context.Context) (err error) {
			if typed {
				err = auditType(ctx, r, codec, cmd.Flag("type").Value.String())
			} else {
				err = a.contracts(ctx, r, paths)
			}
			if err != nil && ctx.Err() != nil {
				r.Stop(context.Cause(ctx))
				return nil //nolint:nilerr // the report says that it was stopped
			}
			return err
		})
		if err != nil {
			return err
		}
		if err := writeEither(out, r, r.Document(a.list || typed)); err != nil {
			return err
		}
		return exitFor(r.Verdict)
	}
	return cmd
}

func auditType(ctx context.Context, r *audit.Report, codec *model.Codec, text string) error {
	n, err := compileType(codec, text)
	if err != nil {
		return err
	}
	return r.AddType(ctx, n)
}

func (a auditFlags) contracts(ctx context.Context, r *audit.Report, paths []string) error {
	set, err := readABIs(ctx, paths...)
	if err != nil {
		return err
	}
	r.Compared = "within each contract"
	r.AddContracts(ctx, set)
	behind := set.Contracts
	if a.proxy != "" {
		if behind, err = addProxy(ctx, r, a.proxy, behind); err != nil {
			return err
		}
	}
	if a.facets {
		r.CompareFacets(behind)
	} else {
		r.CompareFiles(namedAlone(behind, paths))
	}
	return nil
}

// addProxy returns the contracts other than the proxy, which a folder may hold too.
func addProxy(ctx context.Context, r *audit.Report, path string, all []*abijson.Contract) ([]*abijson.Contract, error) {
	set, err := readABIs(ctx, path)
	if err != nil {
		return nil, err
	}
	if len(set.Contracts) != 1 {
		return nil, fmt.Errorf("--proxy takes a file with one contract, and %q has %d", path, len(set.Contracts))
	}
	proxy := set.Contracts[0]
	behind := slices.DeleteFunc(slices.Clone(all), func(c *abijson.Contract) bool {
		return files.Same(c.File, proxy.File)
	})
	r.CompareProxy(proxy, behind)
	if len(behind) == len(all) {
		r.AddContracts(ctx, set)
	}
	return behind, nil
}

// namedAlone returns the contracts that are each the only one in a file that the command line names.
func namedAlone(contracts []*abijson.Contract, paths []string) []*abijson.Contract {
	perFile := map[string]int{}
	for _, c := range contracts {
		perFile[c.File]++
	}
	return slices.DeleteFunc(slices.Clone(contracts), func(c *abijson.Contract) bool {
		return perFile[c.File] > 1 || !slices.Contains(paths, c.File)
	})
}
