package main

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"example.com/abicheck/internal/abicheck/audit"
	"example.com/abicheck/internal/common/abijson"
	"example.com/abicheck/internal/core/files"
	"example.com/abicheck/model"
)

type auditFlags struct {
	proxy        string
	facets, list bool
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
	cmd.RunE = func(cmd *cobra.Command, paths []string) (err error) {
		var r *audit.Report
		switch typed := cmd.Flags().Changed("type"); {
		case typed == (len(paths) > 0):
			return errors.New("give ABI files, or --type")
		case typed:
			r, err = auditType(cmd.Context(), flags.dialect, cmd.Flag("type").Value.String())
			a.list = true
		case cmd.Flags().Changed("dialect") && !flags.dialect.IsSolidity():
			return errors.New("ABI JSON has Solidity's types; --dialect goes with --type")
		default:
			r, err = a.contracts(cmd.Context(), paths)
		}
		if err != nil {
			return err
		}
		if err := writeEither(out, r, func() string { return r.Text(a.list) }); err != nil {
			return err
		}
		return exitFor(r.Verdict)
	}
	return cmd
}

func auditType(ctx context.Context, d model.Dialect, text string) (*audit.Report, error) {
	n, err := compileType(d.Codec(), text)
	if err != nil {
		return nil, err
	}
	r := audit.New(d)
	return r, r.AddType(ctx, n)
}

func (a auditFlags) contracts(ctx context.Context, paths []string) (*audit.Report, error) {
	set, err := abijson.Read(paths...)
	if err != nil {
		return nil, err
	}
	if unread := set.Unread(); len(unread) > 0 && len(set.Declarations()) == 0 {
		return nil, errors.New(unread[0])
	}
	r := audit.New(model.Solidity)
	r.Compared = "within each contract"
	if err := r.AddContracts(ctx, set); err != nil {
		return nil, err
	}
	behind := set.Contracts
	if a.proxy != "" {
		if behind, err = addProxy(ctx, r, a.proxy, behind); err != nil {
			return nil, err
		}
	}
	if a.facets {
		r.CompareFacets(behind)
	} else {
		r.CompareFiles(namedAlone(behind, paths))
	}
	return r, nil
}

// addProxy returns the contracts other than the proxy, which a folder may hold too.
func addProxy(ctx context.Context, r *audit.Report, path string, all []*abijson.Contract) ([]*abijson.Contract, error) {
	set, err := abijson.Read(path)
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
	if len(behind) < len(all) {
		return behind, nil
	}
	return behind, r.AddContracts(ctx, set)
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
