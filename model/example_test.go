package model_test

import (
	"fmt"
	"log"

	"example.com/abicheck/model"
)

func Example() {
	t, err := model.Solidity.ParseType("bool[]")
	if err != nil {
		log.Fatal(err)
	}
	node, _ := model.Solidity.Codec().Compile(t)
	v, _ := model.Solidity.ParseValue(t, "[true]")
	wire, _ := node.Encode(&v)

	wire[len(wire)-1] = 2
	_, err = node.Decode(wire, model.SolcPolicy)
	fmt.Println(err)
	back, _ := node.Decode(wire, model.Lenient)
	fmt.Println(model.FormatValue(t, back))
	// Output:
	// refused: bool at word 2 (byte 0x40): a bool above 1
	// [true]
}
