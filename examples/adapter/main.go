// Command adapter is an example for `abidiff --exec`. It uses nothing from this
// module: put calls of your own library in place of encode and decode.
package main

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"math/big"
	"os"
	"strings"
)

type request struct {
	ID             int
	Op, Type, Wire string
	Value          []string // a uint256[] comes as decimal strings
}

type response struct {
	ID    int      `json:"id"`
	Name  string   `json:"name,omitempty"`
	Only  []string `json:"only,omitempty"`
	Wire  string   `json:"wire,omitempty"`
	Value []string `json:"value,omitzero"`
	Error string   `json:"error,omitempty"`
}

func main() {
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for in.More() {
		var req request
		if err := in.Decode(&req); err != nil {
			log.Fatal(err)
		}
		res := response{ID: req.ID}
		var err error
		switch req.Op {
		case "hello":
			res.Name, res.Only = "example", []string{"uint256[]"}
		case "encode":
			res.Wire = encode(req.Value)
		case "decode":
			if res.Value, err = decode(req.Wire); err != nil {
				res.Error = err.Error()
			}
		}
		if err := out.Encode(res); err != nil {
			log.Fatal(err)
		}
	}
}

func encode(numbers []string) string {
	wire := fmt.Sprintf("0x%064x%064x", 32, len(numbers))
	for _, text := range numbers {
		n, _ := new(big.Int).SetString(text, 10)
		wire += fmt.Sprintf("%064x", n)
	}
	return wire
}

func decode(text string) ([]string, error) {
	wire, err := hex.DecodeString(strings.TrimPrefix(text, "0x"))
	if err != nil || len(wire) < 64 {
		return nil, errors.New("too short")
	}
	word := func(i int) *big.Int { return new(big.Int).SetBytes(wire[32*i : 32*i+32]) }
	n := len(wire)/32 - 2
	if len(wire)%32 != 0 || word(0).Cmp(big.NewInt(32)) != 0 || word(1).Cmp(big.NewInt(int64(n))) != 0 {
		return nil, errors.New("not canonical")
	}
	numbers := []string{}
	for i := range n {
		numbers = append(numbers, word(2+i).String())
	}
	return numbers, nil
}
