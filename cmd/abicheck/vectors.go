package main

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"example.com/abicheck/internal/common/cli"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/model"
)

func vectorsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "vectors",
		Short: "Export the cover suite as JSON Lines, with valid and invalid wires",
		Example: "  abicheck vectors --dialect solidity --depth 2 --out vectors.jsonl\n" +
			"  abicheck vectors --rules examples/rules/null-offset/rules.go",
		Args: cobra.NoArgs,
	}
	flags, out := addDialectFlag(cmd).withRules(), addOutputFlags(cmd, "jsonl")
	depth := cmd.Flags().Int("depth", 3, "depth of the cover suite")
	operations := cmd.Flags().Bool("operations", false,
		"write argument lists, selectors, packing, events, out-of-range values and costly wires instead")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *operations && !flags.dialect.IsSolidity() {
			return errors.New("--operations goes with --dialect solidity")
		}
		codec, err := flags.codec(model.Solcore)
		if err != nil {
			return err
		}
		s := suite.Of(codec)
		tasks, err := s.Tasks(cmd.Context(), suite.Selection{Cover: true, Depth: *depth}, nil)
		if err != nil {
			return err
		}
		if flags.rulesFile.IsSet() {
			if err := checkRoundTrips(s, tasks); err != nil {
				return err
			}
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

// checkRoundTrips keeps faulty rules from giving vectors that no implementation could pass.
func checkRoundTrips(s *suite.Suite, tasks []suite.Task) error {
	for _, task := range tasks {
		if task.Op != "" {
			continue
		}
		if !comesBack(s.Codec, task.Type, &task.Value) {
			return fmt.Errorf("under these rules %s = %s does not decode from its own wire, so they give no vectors: "+
				"`abicheck prove` with the same flags says why",
				s.Codec.Dialect().Format(task.Type), model.FormatValue(task.Type, &task.Value))
		}
	}
	return nil
}

func comesBack(codec *model.Codec, t *model.Type, v *model.Value) bool {
	n, err := codec.Compile(t)
	if err != nil {
		return false
	}
	wire, err := n.Encode(v)
	if err != nil {
		return false
	}
	decoded, err := (&model.Decoder{Policy: model.Lenient}).Decode(n, wire)
	return err == nil && decoded.Equal(v)
}
