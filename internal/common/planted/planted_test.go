package planted_test

import (
	"fmt"
	"testing"

	"example.com/abicheck/internal/common/planted"
	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/model"
)

func ExampleNamed() {
	impl := protocol.Model(model.Solidity.Codec(), "")
	request := protocol.Request{Op: protocol.OpDecode, Type: "uint32", Wire: new(make(protocol.Bytes, model.WordBytes))}
	fmt.Printf("%s\n", impl.Respond(request).Value)

	bug, _ := planted.Named("wrong-uint32")
	bug.Plant(&impl)
	fmt.Printf("%s\n", impl.Respond(request).Value)
	// Output:
	// "0"
	// "1"
}

func TestEachBugHasANameOfItsOwn(t *testing.T) {
	isTaken := map[string]bool{}
	for _, bug := range planted.Bugs() {
		if isTaken[bug.Name] {
			t.Errorf("two bugs are named %s", bug.Name)
		}
		isTaken[bug.Name] = true
	}
	if _, err := planted.Named("no-such-bug"); err == nil {
		t.Error("an unknown name gave a bug")
	}
}
