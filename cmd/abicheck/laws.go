package main

import (
	"strings"

	"github.com/spf13/cobra"

	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/laws"
)

func lawsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "laws", Short: "List the laws",
		Example: "  abicheck laws --format json", Args: cobra.NoArgs}
	out := addOutputFlags(cmd, "text", "json")
	cmd.RunE = func(*cobra.Command, []string) error {
		var d markup.Document
		for _, law := range laws.All() {
			card := markup.Card(law.Name, markup.Paragraph(law.Statement))
			if law.Hypotheses != nil {
				card.Blocks.Add(markup.Notes("Given", strings.Join(law.Hypotheses, "; ")+"."))
			}
			d.Blocks.Add(card)
		}
		return writeEither(out, laws.All(), d)
	}
	return cmd
}
