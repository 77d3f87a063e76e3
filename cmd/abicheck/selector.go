package main

import (
	"errors"

	"github.com/spf13/cobra"

	"example.com/abicheck/internal/common/cli"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/model"
)

func selectorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "selector SIGNATURE",
		Short:   "Print a function's or error's four-byte selector, or an event's topic",
		Example: "  abicheck selector 'function transfer(address to, uint amount) external returns (bool)'",
		Args:    cobra.ExactArgs(1),
	}
	flags := &subjectFlags{codecFlags: addDialectFlag(cmd).withRules()}
	flags.addABIFlag()
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		s, _, err := flags.parse(args)
		if err != nil {
			return err
		}
		switch {
		case s.entry.Anonymous:
			return errors.New("an anonymous event has no topic for its signature")
		case s.entry.Kind == model.EventEntry:
			return cli.Print(model.Topic(model.Keccak(s.node.Codec().Canonical(s.entry))).String() + "\n")
		case s.entry.Kind == model.ConstructorEntry:
			return errors.New("a constructor has no selector")
		case s.selector() == nil:
			return errors.New("a signature with no name has no selector")
		}
		return cli.Print(suite.Hex(s.selector()) + "\n")
	}
	return cmd
}
