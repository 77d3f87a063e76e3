package contracts

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/ethereum/go-ethereum/core/vm"
	"github.com/ethereum/go-ethereum/core/vm/program"

	"example.com/abicheck/internal/common/abijson"
	"example.com/abicheck/internal/dev/testenv"
)

var macros = strings.NewReplacer(
	"hash-calldata", "CALLDATASIZE 0 0 CALLDATACOPY CALLDATASIZE 0 KECCAK256",
	"hash-argument", "4 CALLDATALOAD 0 MSTORE 32 0 KECCAK256",
	"require", "ISZERO @refuse JUMPI",
)

// assemble reads opcodes, numbers to push, "label:" and "@label". Every program has the label refuse.
func assemble(source string) []byte {
	p, labels, uses := program.New(), map[string]int{}, map[int]string{}
	for token := range strings.FieldsSeq(macros.Replace(source) + " STOP refuse: 0 0 REVERT") {
		number, isNumber := new(big.Int).SetString(token, 0)
		switch {
		case isNumber:
			p.Push(number)
		case strings.HasSuffix(token, ":"):
			labels[strings.TrimSuffix(token, ":")] = p.Size()
			p.Op(vm.JUMPDEST)
		case token[0] == '@':
			uses[p.Size()+1] = token[1:]
			p.Op(vm.PUSH2).Append([]byte{0, 0})
		case token == "immutable":
			p.Op(vm.PUSH32).Append(make([]byte, 32))
		case vm.StringToOp(token).String() == token:
			p.Op(vm.StringToOp(token))
		default:
			panic("no opcode: " + token)
		}
	}
	code := p.Bytes()
	for at, label := range uses {
		code[at], code[at+1] = byte(labels[label]>>8), byte(labels[label])
	}
	return code
}

// assembled returns a contract, given each declaration and then its body. It checks only that a call has its head.
func assembled(name string, parts ...string) *abijson.Contract {
	var lines []string
	for part := range slices.Chunk(parts, 2) {
		lines = append(lines, part[0]+" payable")
	}
	c := testenv.Must(abijson.Decode(name, []byte(strings.Join(lines, "\n"))))[0]
	dispatcher, bodies := "0 CALLDATALOAD 224 SHR ", " @refuse JUMP "
	for i, item := range c.Items {
		dispatcher += fmt.Sprintf("DUP1 %s EQ @f%d JUMPI ", item.Selector(), i)
		bodies += fmt.Sprintf("f%d: %d CALLDATASIZE GT require %s STOP ", i, 3+32*len(item.Args.Parts), parts[2*i+1])
	}
	c.Runtime.Text = fmt.Sprintf("%x", assemble(dispatcher+bodies))
	return c
}

// withConstructor gives a contract creation code that runs the source first.
func withConstructor(c *abijson.Contract, source string) *abijson.Contract {
	size := len(c.Runtime.Text) / 2
	creation := assemble(fmt.Sprintf("%s %d DUP1 DUP1 CODESIZE SUB 0 CODECOPY 0 RETURN", source, size))
	c.Creation.Text = fmt.Sprintf("%x%s", creation, c.Runtime.Text)
	return c
}
