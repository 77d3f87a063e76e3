package main

import (
	"bytes"
	"errors"

	"github.com/spf13/cobra"

	"example.com/abicheck/internal/common/cli"
	"example.com/abicheck/internal/common/suite"
)

func vectorsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "vectors",
		Short:   "Export the cover suite as JSON Lines, with valid and invalid wires",
		Example: "  abicheck vectors --dialect solidity --depth 2 --out vectors.jsonl",
		Args:    cobra.NoArgs,
	}
	flags, out := addDialectFlag(cmd), addOutputFlags(cmd, "jsonl")
	depth := cmd.Flags().Int("depth", 3, "depth of the cover suite")
	operations := cmd.Flags().Bool("operations", false,
		"write argument lists, selectors, packing, events, out-of-range values and costly wires instead")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *operations && !flags.dialect.IsSolidity() {
			return errors.New("--operations goes with --dialect solidity")
		}
		s := suite.New(flags.dialect)
		tasks, err := s.Tasks(cmd.Context(), suite.Selection{Cover: true, Depth: *depth}, nil)
		if err != nil {
			return err
		}
		write := s.WriteVectors
		if *operations {
			write = s.WriteOperations
		}
		var lines bytes.Buffer
		if err := write(&lines, tasks); err != nil {
			return err
		}
		return cli.Write(out.path, lines.Bytes())
	}
	return cmd
}
