// Command abicheck checks the contract ABI of Solcore and Solidity for every type up to a depth, proves it
// for every type, says whether a change to it is safe, and encodes, decodes and explains wires.
package main

import (
	"os"

	"github.com/spf13/cobra"

	"example.com/abicheck/internal/common/cli"
)

func main() { os.Exit(cli.Main(rootCommand())) }

func rootCommand() *cobra.Command {
	cobra.EnableCommandSorting = false
	root := checkCommand()
	group := func(question string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: question, Title: question})
		for _, cmd := range commands {
			cmd.GroupID = question
			root.AddCommand(cmd)
		}
	}
	group("Do these rules keep the laws? (abicheck alone checks them up to a depth)",
		proveCommand(), countCommand(), mergeCommand(), replayCommand())
	group("Is this change safe?", compatCommand(), compareCommand())
	group("Is my interface sound?", auditCommand())
	group("What do these bytes mean?", decodeCommand(), explainCommand(), encodeCommand(), selectorCommand())
	group("Does another implementation agree? (see also abidiff)", vectorsCommand(), serveCommand())
	group("What is checked, and what can go wrong?", lawsCommand(), faultsCommand(), counterexamplesCommand())
	return root
}
