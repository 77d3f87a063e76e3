package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/abicheck/model"
)

// Choice adds a flag that takes one of the values, the first by default, and completes them.
func Choice(cmd *cobra.Command, target *string, name, usage string, values ...string) {
	*target = values[0]
	cmd.Flags().Var(choice{target, values}, name, usage+": "+strings.Join(values, ", "))
	Complete(cmd, name, values...)
}

// Complete offers the values in a shell for a flag that cmd has, and that takes no paths.
func Complete(cmd *cobra.Command, name string, values ...string) {
	NoPaths(cmd, name)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name,
		cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
}

type choice struct {
	target *string
	values []string
}

func (c choice) String() string { return *c.target }
func (c choice) Type() string   { return "name" }

func (c choice) Set(value string) error {
	if !slices.Contains(c.values, value) {
		return fmt.Errorf("use %s", strings.Join(c.values, ", "))
	}
	*c.target = value
	return nil
}

// Policy adds --policy. The target stays nil unless it is given.
func Policy(cmd *cobra.Command, target **model.Policy, usage string) {
	var names []string
	for _, p := range model.NamedPolicies() {
		names = append(names, p.String())
	}
	cmd.Flags().Func("policy", usage+": "+strings.Join(names, ", "), func(name string) error {
		*target = new(model.Policy)
		return (*target).UnmarshalText([]byte(name))
	})
	Complete(cmd, "policy", names...)
}
