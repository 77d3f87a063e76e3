package main

import (
	"cmp"
	"os"

	"github.com/spf13/cobra"

	"example.com/abicheck/internal/common/cli"
	"example.com/abicheck/internal/common/planted"
	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/model"
)

func serveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "serve",
		Short:   "Speak abidiff's --exec protocol on standard input and output, as the model",
		Example: "  abidiff --exec 'abicheck serve --fault tuple-offset' --cover",
		Args:    cobra.NoArgs,
	}
	flags := addDialectFlag(cmd)
	flags.addChangeFlags()
	bugName := cmd.Flags().String("bug", "", "`name` of a library's bug to plant, in the solidity dialect")
	cli.NoPaths(cmd, "bug")
	cmd.RunE = func(*cobra.Command, []string) error {
		otherwise := model.Solcore
		if *bugName != "" {
			otherwise = model.Solidity
		}
		codec, err := flags.codec(otherwise)
		if err != nil {
			return err
		}
		impl := protocol.Model(codec, cmp.Or(flags.fault, flags.rulesFile.Path))
		if *bugName != "" {
			bug, err := planted.Named(*bugName)
			if err != nil {
				return err
			}
			bug.Plant(&impl)
		}
		return protocol.Serve(os.Stdin, os.Stdout, impl)
	}
	return cmd
}
