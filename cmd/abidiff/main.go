// Command abidiff holds real compilers and ABI libraries to the model.
//
// It links go-ethereum, which is under the LGPL.
package main

import (
	"os"

	"github.com/spf13/cobra"

	"example.com/abicheck/internal/abidiff/gethabi"
	"example.com/abicheck/internal/abidiff/targets"
	"example.com/abicheck/internal/common/cli"
	"example.com/abicheck/internal/common/protocol"
)

func main() { os.Exit(cli.Main(rootCommand())) }

// subcommands is filled by the file of each.
var subcommands []func() *cobra.Command

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "abidiff",
		Short: "Compare a real compiler or ABI library with the model",
		Long: `abidiff sends cases to a real implementation, and compares its encodings, its
decodings and its leniencies with the model's. It shrinks what differs, groups it
by cause, and writes report.md and report.json to the output folder.

The solcore and solcore-rs targets read SOLCORE_SRC, SOLCORE_REV and
SOLC_OPTIMIZE=1, and run their compilers from PATH.

Exit codes: 0 agrees, 1 diverges, 2 bad usage or a missing tool, 3 incomplete.`,
		Example: `  abidiff --target geth
  abidiff --target eth-abi --library 4.2.1 --abi out/
  abidiff --target viem --random --seed 7 --n 1000 --policy solc
  abidiff --target solc --solc node_modules/.bin/solcjs --known known.json
  abidiff --exec './my-adapter' --cover
  abidiff --target solcore --rules my-rules.go`,
	}
	addRun(root)
	root.AddCommand(&cobra.Command{Use: targets.ServeGeth, Hidden: true, RunE: func(*cobra.Command, []string) error {
		return protocol.Serve(os.Stdin, os.Stdout, gethabi.Implementation())
	}})
	for _, command := range subcommands {
		root.AddCommand(command())
	}
	root.InitDefaultCompletionCmd()
	return root
}
