package exhibit_test

import (
	"bytes"
	"fmt"
	"testing"

	"example.com/abicheck/internal/core/exhibit"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

func ExampleOf() {
	n, v, _ := exhibit.ParseCase(model.Solcore.Rules(), 256, "array(word)", "[7]")
	for _, word := range exhibit.Of(n, &v, model.ByteOffsets).Wire {
		if word.Target != nil {
			fmt.Println(word.Role, word.Word, "to word", *word.Target)
		} else {
			fmt.Println(word.Role, word.Word)
		}
	}
	// Output:
	// offset 0x20 to word 1
	// length 0x1
	// data 0x7
}

func TestAnExhibitReadsBackAsItsCaseAndWire(t *testing.T) {
	rules := model.Solidity.Rules()
	for typeText, valueText := range map[string]string{"int8[]": "[-1,2]", "f(bool,string)": `(true,"a")`} {
		n, v, err := exhibit.ParseCase(rules, 256, typeText, valueText)
		if err != nil {
			t.Fatal(err)
		}
		e := exhibit.Of(n, &v, model.ByteOffsets)
		wire := testenv.Must(exhibit.Bytes(e.Wire))
		if e.Type != typeText || e.Value != valueText || !bytes.Equal(wire, testenv.Must(n.Encode(&v))) {
			t.Errorf("%s = %s is shown as %+v", typeText, valueText, e.Sample)
		}
	}
}

func TestALongRunOfEqualWordsIsFolded(t *testing.T) {
	n := testenv.Must(exhibit.ParseType(model.Solcore.Rules(), 256, "array(word)"))
	wire := exhibit.Of(n, &model.Value{Items: make([]model.Value, 40)}, model.ByteOffsets).Wire
	if len(wire) != 3 || wire[2].Times != "40" {
		t.Errorf("%+v", wire)
	}
}
