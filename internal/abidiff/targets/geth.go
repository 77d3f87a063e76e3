package targets

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"example.com/abicheck/internal/abidiff/diff"
	"example.com/abicheck/internal/abidiff/gethabi"
	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/model"
)

// ServeGeth is the hidden subcommand with which abidiff runs itself as geth's adapter.
const ServeGeth = "serve-geth"

// geth runs in a process of its own, so that a hang or a lack of memory is a finding.
func init() {
	registerLibrary("geth", func(_ context.Context, o LibraryOptions) (launch, error) {
		if o.Source != "" {
			return launch{}, errors.New("geth is linked in: to test another, change go.mod and build abidiff again")
		}
		self, err := os.Executable()
		return launch{argv: []string{self, ServeGeth}, snippet: gethSnippet}, err
	})
}

const geth = "github.com/ethereum/go-ethereum/"

func gethSnippet(c call) diff.Reproduction {
	read := func(what, kind, text string) string {
		return fmt.Sprintf("var %s %s\nif err := json.Unmarshal([]byte(`%s`), &%[1]s); err != nil {\n\tpanic(err)\n}\n",
			what, kind, text)
	}
	args, contract := read("args", "abi.Arguments", c.parameters()), read("contract", "abi.ABI", c.contract())
	var source string
	switch {
	case c.is(protocol.Selector):
		source = fmt.Sprintf("fmt.Println(abi.ParseSelector(%q))", c.Signature)
	case c.is(protocol.SelectorABI):
		source = contract + fmt.Sprintf(`fmt.Printf("%%x\n", contract.Methods[%q].ID)`, c.ABI.Name)
	case c.is(protocol.EncodeEvent):
		source = "fmt.Println(abi.MakeTopics([]any{" + c.arguments(goSyntax) + "}))"
	case c.is(protocol.EncodeFilter):
		source = "fmt.Println(abi.MakeTopics([]any{" + strings.Join(c.choices(goSyntax), "}, []any{") + "}))"
	case c.Contract != nil && !protocol.Op(c.Op).ReadsLog():
		source = contract + gethEntryCall(c)
	case protocol.Op(c.Op).ReadsLog():
		topics := c.Topics[min(len(c.Topics), c.ABI.SignatureTopics()):]
		hashes := joined(topics, func(_ int, t protocol.Bytes) string {
			return fmt.Sprintf(`common.HexToHash("%x")`, t)
		})
		source = contract + fmt.Sprintf("inputs := contract.Events[%q].Inputs\n", c.ABI.Name) +
			"indexed := slices.DeleteFunc(slices.Clone(inputs), func(a abi.Argument) bool { return !a.Indexed })\n" +
			"values := map[string]any{}\n" +
			"fmt.Println(abi.ParseTopicsIntoMap(values, indexed, []common.Hash{" + hashes + "}), values)\n" +
			"fmt.Println(inputs.Unpack(common.FromHex(" + c.wire(goHex) + ")))"
	case c.is(protocol.DecodeObject):
		source = args + "var own struct {\n" + gethFields(c) + "}\n" +
			"values, err := args.Unpack(common.FromHex(" + c.wire(goHex) + "))\n" +
			"fmt.Println(err, args.Copy(&own, values), own)"
	case c.Wire != nil:
		source = args + "fmt.Println(args.Unpack(common.FromHex(" + c.wire(goHex) + ")))"
	default:
		source = args + "wire, err := args.Pack(" + c.arguments(goSyntax) + ")\n" + `fmt.Printf("%x %v\n", wire, err)`
	}
	var imports []string
	for _, pkg := range []string{"encoding/json", "fmt", "math/big", "slices", "strings",
		geth + "accounts/abi", geth + "common"} {
		if strings.Contains(source, path.Base(pkg)+".") {
			imports = append(imports, strconv.Quote(pkg))
		}
	}
	return program("go", ".go", "package main\n\nimport (\n"+indented("\t", strings.Join(imports, "\n"))+"\n)\n\n"+
		"func main() {\n"+indented("\t", source)+"\n}")
}

// gethFields declares the fields of the struct that the adapter decodes into.
func gethFields(c call) (fields string) {
	for i, input := range slices.Backward(c.ABI.Inputs) {
		fields += fmt.Sprintf("\tField%d %s `abi:%q`\n", i, goTypeOf(c.args.Parts[i]), input.Name)
	}
	return fields
}

func goTypeOf(t *model.Type) string {
	args, err := gethabi.Arguments(t)
	if err != nil {
		return "any"
	}
	return args[0].Type.GetType().String()
}

// gethEntryCall finds the entry in the whole ABI, and uses it.
func gethEntryCall(c call) string {
	const check = "if err != nil {\n\tpanic(err)\n}\n"
	selector := new(model.Keccak(c.ABI.Signature()))[:len(model.Selector{})]
	find := fmt.Sprintf(`entry, err := contract.MethodById(common.FromHex("%x"))`+"\n", selector) + check
	if c.ABI.Type == string(model.ErrorEntry) {
		find = fmt.Sprintf(`entry, err := contract.ErrorByID([4]byte(common.FromHex("%x")))`+"\n", selector) + check
	}
	printed := func(packing string) string {
		return "wire, err := " + packing + c.arguments(goSyntax) + ")\n" + `fmt.Printf("%x %v\n", wire, err)`
	}
	switch protocol.Op(c.Op) {
	case protocol.EncodeDeploy:
		return printed(`contract.Pack("", `)
	case protocol.EncodeCall:
		return find + printed("contract.Pack(entry.Name, ")
	case protocol.EncodeResult:
		return find + printed("entry.Outputs.Pack(")
	case protocol.EncodeError:
		return find + printed("entry.Inputs.Pack(")
	case protocol.DecodeResult:
		return find + "fmt.Println(contract.Unpack(entry.Name, common.FromHex(" + c.wire(goHex) + ")))"
	}
	return find + "fmt.Println(entry.Inputs.Unpack(common.FromHex(" + c.wire(goHex) + ")[4:]))"
}

func goSyntax(t *model.Type, v protocol.Unchecked, items string) string {
	goType := goTypeOf(t)
	switch {
	case goType == "any":
		return "nil"
	case goType == "*big.Int":
		return fmt.Sprintf("func() *big.Int { n, _ := new(big.Int).SetString(%q, 10); return n }()", v.String())
	case t.Kind == model.String:
		return fmt.Sprintf("%q", v.Bytes)
	case v.Bytes != nil:
		return fmt.Sprintf(`%s(common.FromHex("%x"))`, goType, v.Bytes)
	case t.Kind.IsAtom():
		return goType + "(" + v.String() + ")"
	}
	return goType + "{" + items + "}"
}
