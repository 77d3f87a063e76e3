package main

import (
	"strconv"

	"github.com/spf13/cobra"

	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/laws"
)

func countCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "count",
		Short:   "Print the exact number of types and cases up to each depth",
		Example: "  abicheck count --depth 3 --max-ctors 2",
		Args:    cobra.NoArgs,
	}
	flags, out := addScopeFlags(cmd), addOutputFlags(cmd, "text", "json")
	cmd.RunE = func(*cobra.Command, []string) error {
		cfg, err := flags.config()
		if err != nil {
			return err
		}
		scope, err := laws.Count(cfg)
		if err != nil {
			return err
		}
		counts := struct {
			Types   string           `json:"types"`
			Cases   string           `json:"cases"`
			ByDepth []laws.DepthSize `json:"byDepth,omitempty"`
		}{scope.Types, scope.Cases, scope.ByDepth}
		table := markup.Table{Header: []string{"depth", "types", "cases"}}
		for _, d := range scope.ByDepth {
			table.Add(strconv.Itoa(d.Depth), markup.Grouped(d.Types), markup.Grouped(d.Cases))
		}
		if len(scope.ByDepth) == 0 {
			table.Add(scope.Depth, scope.Types, scope.Cases)
		}
		return writeEither(out, counts, markup.Document{Blocks: markup.Group{table}})
	}
	return cmd
}
