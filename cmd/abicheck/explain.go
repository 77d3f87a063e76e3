package main

import (
	"github.com/spf13/cobra"

	"example.com/abicheck/internal/abicheck/explain"
	"example.com/abicheck/internal/common/cli"
	"example.com/abicheck/model"
)

func explainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain [SIGNATURE | --abi PATH | --type T] DATA",
		Short: "Say what each word of a wire is, and what is wrong with it",
		Long: `Say what each word of a wire is, and flag every leniency that it needs and every
byte that is unread or read twice. DATA is hex, or a block explorer's dump, whose
"Function:" line can stand in for the signature. The exit code is 1 if the selector
is wrong or the dialect's own policy refuses the wire or a call in it.`,
		Example: `  abicheck encode 'f(uint8 n, string[] notes)' 7 '["a"]' |
    abicheck explain 'f(uint8 n, string[] notes)' -
  abicheck explain --abi out/Vault.sol/Vault.json --format html --out call.html - < calldata.txt`,
		Args: cobra.RangeArgs(1, 2),
	}
	var fieldTexts []string
	flags, out := addSubjectFlags(addDialectFlag(cmd).withRules()), addOutputFlags(cmd, "text", "json", "html")
	flags.addTopicFlag()
	cmd.Flags().StringArrayVar(&fieldTexts, "field", nil,
		"open the bytes at a path as a signature, given as `PATH=SIGNATURE`; repeatable, and [*] is any element")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		var fields []*explain.Field
		for _, text := range fieldTexts {
			field, err := explain.ParseField(text)
			if err != nil {
				return err
			}
			fields = append(fields, field)
		}
		// A dump has labels and line ends beside its two digits for each byte.
		m, err := flags.read(args, 3*explain.MaxWire)
		if err != nil {
			return err
		}
		rules, err := flags.rulesOf(flags.dialect)
		if err != nil {
			return err
		}
		x, err := m.explain(explain.New(flags.known, rules, fields))
		if err != nil {
			return err
		}
		err = writeEither(out, x, x.Document())
		if err == nil && x.Refused {
			return cli.Failed
		}
		return err
	}
	return cmd
}

func (m message) explain(e *explain.Explainer) (*explain.Explanation, error) {
	switch {
	case m.entry.Args == nil:
		return e.Type(m.node, m.data)
	case m.entry.Kind == model.EventEntry:
		return e.Log(m.entry, model.Log{Topics: m.topics, Data: m.data})
	}
	return e.Entry(m.entry, m.data)
}
