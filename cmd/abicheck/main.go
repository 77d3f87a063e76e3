// Command abicheck checks the contract ABI of Solcore and Solidity for every
// type up to a depth, proves it for every type, and encodes, decodes and explains wires.
package main

import (
	"os"

	"github.com/spf13/cobra"

	"example.com/abicheck/internal/common/cli"
	"example.com/abicheck/internal/common/interp"
)

func main() { os.Exit(run()) }

func run() (code int) {
	// The checks catch a rule's panic for themselves. This is for commands such as encode.
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case interp.Panic:
			cli.Say("abicheck", "a rule panicked: "+failure.Error())
			code = int(cli.Usage)
		default:
			panic(failure)
		}
	}()
	return cli.Main(rootCommand())
}

func rootCommand() *cobra.Command {
	root := checkCommand()
	root.AddCommand(proveCommand(), countCommand(), lawsCommand(), faultsCommand(), counterexamplesCommand(),
		replayCommand(), mergeCommand(), encodeCommand(), decodeCommand(), selectorCommand(), explainCommand(),
		auditCommand(), compareCommand(), vectorsCommand(), serveCommand())
	return root
}
