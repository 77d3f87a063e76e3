package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/common/cli"
	"example.com/abicheck/laws"
	"example.com/abicheck/model"
)

// codecFlags choose the rules and the word width.
type codecFlags struct {
	cmd     *cobra.Command
	dialect model.Dialect
	changeFlags
	wordBits int
}

func dialectNames() (names []string) {
	for _, d := range model.Dialects() {
		names = append(names, d.String())
	}
	return names
}

func addDialectFlag(cmd *cobra.Command) *codecFlags {
	f, names := &codecFlags{cmd: cmd, wordBits: 256}, dialectNames()
	cmd.Flags().TextVar(&f.dialect, "dialect", model.Solcore,
		"`name` of the ABI: "+strings.Join(names, ", ")+"; a signature's default is solidity")
	cli.Complete(cmd, "dialect", names...)
	return f
}

func addCodecFlags(cmd *cobra.Command) *codecFlags {
	f := addDialectFlag(cmd)
	cmd.Flags().IntVar(&f.wordBits, "word-bits", 256, "word width, from 1 to 256")
	f.addChangeFlags()
	return f
}

func (f *codecFlags) codec(otherwise model.Dialect) (*model.Codec, error) {
	rules, err := f.rules(otherwise)
	if err != nil {
		return nil, err
	}
	return model.New(rules, f.wordBits)
}

func (f *codecFlags) config() (cfg laws.Config, err error) {
	cfg = laws.Default(model.Solcore)
	if cfg.Rules, err = f.rules(model.Solcore); err != nil {
		return cfg, err
	}
	if cfg.Rules.Waived, err = f.waived(); err != nil {
		return cfg, err
	}
	cfg.RuleLines, err = f.ruleLines(cfg.Rules.Changes())
	cfg.WordBits, cfg.Fault, cfg.RulesFile, cfg.RulesSource = f.wordBits, f.fault, f.rulesFile.Path, f.rulesFile.Text()
	return cfg, err
}

// scopeFlags bound the universe.
type scopeFlags struct {
	*codecFlags
	bounds       enum.Bounds
	depth        string
	words, atoms []string
}

func addScopeFlags(cmd *cobra.Command) *scopeFlags {
	f, flags := &scopeFlags{codecFlags: addCodecFlags(cmd), bounds: enum.DefaultBounds()}, cmd.Flags()
	flags.StringVar(&f.depth, "depth", strconv.Itoa(f.bounds.Depth),
		"greatest depth `N` of a type, or any; atoms have depth 0")
	flags.IntVar(&f.bounds.MaxWords, "max-words", f.bounds.MaxWords, "longest wire, with --depth any")
	flags.IntVar(&f.bounds.MaxLen, "max-len", f.bounds.MaxLen, "longest array")
	flags.IntVar(&f.bounds.MaxCtors, "max-ctors", f.bounds.MaxCtors, "most constructors in an enum; 0 leaves enums out")
	flags.IntVar(&f.bounds.MinCtors, "min-ctors", f.bounds.MinCtors, "fewest constructors in an enum; 1 adds structs")
	flags.StringSliceVar(&f.words, "words", []string{"0", "1", "max"}, "`list` of the values of word")
	flags.StringSliceVar(&f.atoms, "atoms", nil, "`list` of atoms to add, such as address,bytes")
	return f
}

func (f *scopeFlags) config() (laws.Config, error) {
	cfg, err := f.codecFlags.config()
	if err != nil {
		return cfg, err
	}
	cfg.Bounds = f.bounds
	if f.cmd.Flags().Changed("min-ctors") && f.bounds.MinCtors > f.bounds.MaxCtors {
		return cfg, fmt.Errorf("--min-ctors %d is above --max-ctors %d: raise that too",
			f.bounds.MinCtors, f.bounds.MaxCtors)
	}
	switch depth, err := strconv.ParseUint(strings.TrimSpace(f.depth), 10, 31); {
	case strings.EqualFold(f.depth, "any"):
		cfg.Bounds.Depth = enum.AnyDepth
	case err != nil:
		return cfg, fmt.Errorf("--depth takes a number from 0 to %d, or any, not %q", enum.MaxDepth, f.depth)
	case f.cmd.Flags().Changed("max-words"):
		return cfg, errors.New("--max-words bounds --depth any, and has no effect at a fixed depth")
	default:
		cfg.Bounds.Depth = int(depth)
	}
	for i, text := range f.atoms {
		atom, err := f.dialect.ParseType(text)
		if err != nil {
			return cfg, fmt.Errorf("--atoms, item %d: %w", i+1, err)
		}
		cfg.Bounds.Atoms = append(cfg.Bounds.Atoms, atom)
	}
	cfg.Bounds.Words, err = f.parseWords(cfg.Rules)
	return cfg, err
}

func (f *scopeFlags) parseWords(rules model.Rules) ([]model.Word, error) {
	codec, err := model.New(rules, f.wordBits)
	if err != nil {
		return nil, err
	}
	words := []model.Word{}
	for i, text := range f.words {
		v := model.Value{Word: codec.MaxWord()}
		if !strings.EqualFold(strings.TrimSpace(text), "max") {
			if v, err = f.dialect.ParseValue(&model.Type{Kind: model.Uint, Size: 256}, text); err != nil {
				return nil, fmt.Errorf("--words, item %d: %w", i+1, err)
			}
		}
		words = append(words, v.Word)
	}
	return words, nil
}

func addLawFlags(cmd *cobra.Command, names *[]string, drop *model.Conditions) {
	cmd.Flags().StringSliceVar(names, "law", nil, "check only the law with this `name`; repeatable")
	cmd.Flags().Var(&dropFlag{builtIn: drop}, "drop", "check T1 without the condition of this `name`: "+
		"distinct-tags, array-length, wire-length, or one that the rules file requires")
	var all []string
	for _, law := range laws.All() {
		all = append(all, law.Name)
	}
	cli.Complete(cmd, "law", all...)
	cli.Complete(cmd, "drop", "distinct-tags", "array-length", "wire-length")
}

func addTimeoutFlag(cmd *cobra.Command, timeout *time.Duration) {
	cmd.Flags().DurationVar(timeout, "timeout", 0, "stop after this long, and exit 3")
}

func addSolverFlag(cmd *cobra.Command, command *string) {
	cmd.Flags().StringVar(command, "solver", "", "`command` of a solver that reads SMT-LIB (default: z3, or else cvc5)")
}
