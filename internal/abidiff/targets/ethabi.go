package targets

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strconv"

	"example.com/abicheck/internal/abidiff/diff"
	"example.com/abicheck/internal/common/child"
	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/model"
)

func init() { registerLibrary("eth-abi", prepareEthABI) }

// prepareEthABI uses the eth-abi that python3 has, or installs the one that is asked for.
func prepareEthABI(ctx context.Context, o LibraryOptions) (launch, error) {
	run := launch{argv: []string{"python3", "-c", adapterSource("eth_abi_adapter.py")}, snippet: pythonSnippet}
	from, err := parseSource(o.Source)
	err = cmp.Or(err, need("eth-abi", "Python 3.10 or later, and then run `pip install eth-abi`", "python3"))
	if err != nil {
		return run, err
	}
	if from == (source{}) {
		if child.Command(ctx, []string{"python3", "-c", "import eth_abi"}).Run() != nil {
			return run,
				errors.New("python3 cannot import eth_abi: run `python3 -m pip install eth-abi`, or give --library")
		}
		return run, nil
	}
	install := []string{"python3", "-m", "pip", "install", "--upgrade", "--target", "lib",
		cmp.Or(from.checkout, "eth-abi=="+from.release)}
	dir, err := project{name: "eth-abi", steps: [][]string{install}, always: from.checkout != ""}.build(ctx)
	run.dir, run.env = dir, []string{"PYTHONPATH=lib"}
	return run, err
}

func pythonSnippet(c call) diff.Reproduction {
	types := "[" + c.typeNames() + "]"
	encoded := "(" + types + ", [" + c.arguments(pythonSyntax) + "]).hex())"
	source := "import eth_abi\nprint(eth_abi.encode" + encoded
	switch {
	case c.is(protocol.Packed):
		source = "from eth_abi.packed import encode_packed\nprint(encode_packed" + encoded
	case c.Wire != nil:
		source = fmt.Sprintf("import eth_abi\nprint(eth_abi.decode(%s, bytes.fromhex(%s)))", types, c.wire(pythonHex))
	}
	return program("python", ".py", source)
}

func pythonSyntax(t *model.Type, v protocol.Unchecked, items string) string {
	switch {
	case v.Bool != nil && *v.Bool:
		return "True"
	case v.Bool != nil:
		return "False"
	case v.Number != nil:
		return v.String()
	case t.Kind == model.String:
		return strconv.QuoteToASCII(string(v.Bytes))
	case t.Kind == model.Address:
		return strconv.Quote(v.String())
	case t.Kind.IsAtom():
		return fmt.Sprintf(`bytes.fromhex("%x")`, v.Bytes)
	}
	return "[" + items + "]"
}
