package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"example.com/abicheck/counterexamples"
	"example.com/abicheck/internal/common/markup"
)

type listedFault struct {
	Name  string   `json:"name"`
	Law   *string  `json:"law"`
	Depth int      `json:"depth"`
	Args  []string `json:"args"`
	About string   `json:"about"`
}

func faultsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "faults", Short: "List the planted faults", Args: cobra.NoArgs,
		Example: "  abicheck faults --format json\n  abicheck faults --far"}
	out := addOutputFlags(cmd, "text", "json")
	far := cmd.Flags().Bool("far", false, "list those that pass the default run, and that prove refutes")
	cmd.RunE = func(*cobra.Command, []string) error {
		var (
			list []listedFault
			d    markup.Document
		)
		faults := counterexamples.Faults()
		if *far {
			faults = counterexamples.FarFaults()
		}
		for _, f := range faults {
			entry, breaks := listedFault{f.Name, nil, f.Depth, f.Args(), f.About}, "breaks no law; the vectors catch it"
			if f.Law != "" {
				entry.Law, breaks = &f.Law, fmt.Sprintf("breaks %s from depth %d", f.Law, f.Depth)
			}
			if *far {
				breaks = "breaks " + f.Law + " under `abicheck prove`"
			}
			if len(entry.Args) > 0 {
				breaks += ", with " + strings.Join(entry.Args, " ")
			}
			list = append(list, entry)
			d.Blocks.Add(markup.Card(f.Name+": "+breaks, markup.Paragraph(f.About)))
		}
		if !*far {
			d.Conclusion = "`abicheck faults --far` lists those that only `abicheck prove` finds."
		}
		return writeEither(out, list, d)
	}
	return cmd
}
