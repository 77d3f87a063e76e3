package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/ethereum/go-ethereum/common"
	"github.com/spf13/cobra"

	"example.com/abicheck/internal/abidiff/contracts"
	"example.com/abicheck/internal/abidiff/diff"
	"example.com/abicheck/internal/common/abijson"
	"example.com/abicheck/internal/common/cli"
	"example.com/abicheck/internal/common/markup"
)

func init() { subcommands = append(subcommands, contractCommand) }

type contractFlags struct {
	contracts.Options
	abi, calls, state              string
	out, format, known, writeKnown string
}

func contractCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "contract PATH...",
		Short: "Run contracts' own bytecode on other wires for the same arguments",
		Long: `Run each function on encodings, and on other wires for the same arguments, from one
state. Report where the outcome differs (malleable), where two argument lists reach one
hash (collision), where the code accepts what solc refuses for memory parameters (lenient),
and where the ABI does not match the code.

A PATH is an artifact or a folder of them, or with --abi a file of runtime bytecode.
The output folder gets report.md, report.json, report.sarif and a Foundry test for each
finding. Exit codes: 0 nothing new, 1 a new finding, 2 bad input, 3 incomplete.`,
		Example: `  abidiff contract artifacts/ --out audit
  abidiff contract runtime.hex --abi Vault.json --calls calls.json
  abidiff contract out/Vault.sol/Vault.json --state genesis.json --address 0x5FbDB2315678afecb367f032d93F642f64180aa3`,
		Args: cobra.MinimumNArgs(1),
	}
	var f contractFlags
	flags := cmd.Flags()
	flags.StringVar(&f.abi, "abi", "", "`file` with the ABI of the runtime bytecode in PATH")
	flags.StringVar(&f.calls, "calls", "",
		"`file` of real calls, made in order: JSON transactions, or one calldata on each line")
	flags.StringVar(&f.state, "state", "", "`file` of accounts, in go-ethereum's genesis format or as anvil dumps them")
	flags.Uint64Var(&f.ChainID, "chain-id", 0, "the chain's `id`, in place of that of --state")
	flags.Func("field", "damage the encoding inside a bytes argument, given as `PATH=SIGNATURE`; repeatable",
		func(text string) error {
			field, err := contracts.ParseField(text)
			f.Fields = append(f.Fields, field)
			return err
		})
	flags.BoolVar(&f.NoMadeUpState, "no-made-up-state", false, "make up no storage, signer, balance or answer")
	flags.Func("address", "`address` of the one contract in --state", func(text string) error {
		f.Address = new(common.Address)
		return f.Address.UnmarshalText([]byte(strings.TrimSpace(text)))
	})
	flags.DurationVar(&f.Limit, "timeout", time.Minute, "how long one contract may take")
	flags.StringVar(&f.out, "out", "out", "output `folder`")
	cli.Choice(cmd, &f.format, "format", "what to print", "text", "markdown", "json", "sarif")
	flags.StringVar(&f.known, "known", "", "`file` of findings already accepted; only new ones fail")
	flags.StringVar(&f.writeKnown, "write-known", "", "write every finding to this `file`, for --known")
	cmd.RunE = func(_ *cobra.Command, paths []string) error {
		return interruptibly(cmd, func(ctx context.Context) error { return f.run(ctx, paths) })
	}
	return cmd
}

// readFile parses a file, unless its flag was not given.
func readFile[T contracts.Known | []contracts.RealCall | *contracts.State](path string, into *T,
	parse func([]byte) (T, error)) error {
	if path == "" {
		return nil
	}
	data, err := cli.ReadText(path)
	if err != nil {
		return err
	}
	if *into, err = parse(data); err != nil {
		return fmt.Errorf("%q: %w", path, err)
	}
	return nil
}

func (f *contractFlags) run(ctx context.Context, paths []string) error {
	set, err := f.read(paths)
	err = errors.Join(err, cli.CheckOut(f.writeKnown), readFile(f.known, &f.Known, contracts.ParseKnown),
		readFile(f.calls, &f.Calls, contracts.ParseCalls), readFile(f.state, &f.State, contracts.ParseState))
	switch {
	case err != nil:
		return err
	case f.Limit <= 0 || f.out == "":
		return errors.New("--timeout must be positive, and --out must name a folder")
	case f.Address != nil && (f.State == nil || len(set.Contracts) != 1):
		return errors.New("--address goes with --state and one contract")
	case f.Address == nil && !slices.ContainsFunc(set.Contracts, (*abijson.Contract).HasCode):
		return errors.New("no contract has bytecode: `abicheck audit` checks an ABI alone")
	}
	folder, err := diff.OpenFolder(f.out)
	if err != nil {
		return err
	}
	var progress cli.Progress
	f.Progress = func(done int) { progress.Update("contracts", uint64(done), uint64(len(set.Contracts))) }
	r, err := contracts.Audit(ctx, set.Contracts, f.Options)
	progress.Clear()
	if err != nil {
		return err
	}
	for _, problem := range set.Unread() {
		r.Incomplete = append(r.Incomplete, "not read: "+problem)
	}
	return f.write(folder, r)
}

func (f *contractFlags) read(paths []string) (*abijson.Set, error) {
	if f.abi == "" {
		return abijson.Read(paths...)
	}
	set, err := abijson.Read(f.abi)
	if err != nil {
		return nil, err
	}
	if len(paths) != 1 || len(set.Contracts) != 1 {
		return nil, errors.New("--abi names one contract's ABI, and goes with one file of runtime bytecode")
	}
	return set, set.Contracts[0].ReadRuntime(paths[0])
}

func (f *contractFlags) write(folder *diff.Folder, r *contracts.Report) error {
	data, errJSON := markup.JSON(r)
	sarif, errSARIF := r.SARIF()
	formats := map[string][]byte{"json": data, "sarif": sarif, "markdown": []byte(r.Markdown()),
		"text": []byte(r.Text() + "The report is in " + filepath.Clean(f.out) + ".\n")}
	errs := []error{errJSON, errSARIF, folder.Write("report.json", data), folder.Write("report.sarif", sarif),
		folder.Write("report.md", formats["markdown"])}
	for i, finding := range r.Findings {
		test, err := finding.FoundryTest(i + 1)
		errs = append(errs, err, folder.Write(finding.Test, []byte(test)))
	}
	if f.writeKnown != "" && r.Incomplete == nil { // a list from half a run would drop entries
		list, err := r.KnownFile()
		errs = append(errs, err, cli.Write(f.writeKnown, list))
	}
	switch err := errors.Join(append(errs, cli.Write("", formats[f.format]))...); {
	case err != nil:
		return err
	case r.New() > 0:
		return cli.Failed
	case r.Incomplete != nil:
		return cli.Incomplete
	}
	return nil
}
