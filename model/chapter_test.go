package model_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

func TestTypesAsSolcoreSourceWritesThem(t *testing.T) {
	const one = "0x0000000000000000000000000000000000000001"
	for _, c := range []struct{ typ, value, wantType, wantValue string }{
		{"struct Person {\r\n    wallet: address;\r\n    balance: uint256;\r\n}\r\n", "Person(1, 5)",
			"enum{Person(pair(address,word))}", "Person((" + one + ",5))"},
		{"struct Empty {}", "Empty", "enum{Empty(unit)}", "Empty(())"},
		{"enum{A(word,bool),B}", "A(7,true)", "enum{A(pair(word,bool)),B(unit)}", "A((7,true))"},
		{"enum{A(word,bool),B}", "A((7,true))", "enum{A(pair(word,bool)),B(unit)}", "A((7,true))"},
		{"enum E { A(pair(word,word), string), }", `A((1,2),"),")`,
			"enum{A(pair(pair(word,word),string))}", `A(((1,2),"),"))`},
		{"enum{A((),())}", "A((),())", "enum{A(pair(unit,unit))}", "A(((),()))"},
		{"tup(word,bytes)", "(1,0xff)", "tup(pair(word,bytes))", "(1,0xff)"},
		{"tup(word,bool,word)", "(1,true,3)", "tup(pair(word,pair(bool,word)))", "(1,(true,3))"},
		{"ABITuple<word,bool,word>", "(1,(true,3))", "tup(pair(word,pair(bool,word)))", "(1,(true,3))"},
		{"sum<(), memory<bytes>>[]", "[inr(0x01)]", "array(sum(unit,bytes))", "[inr(0x01)]"},
		{"struct P { x: word }; enum Q { A(P, P), B } Q[]", "[A(P(1),P(2))]",
			"array(enum{A(pair(enum{P(word)},enum{P(word)})),B(unit)})", "[A((P(1),P(2)))]"},
		{"address", "1461501637330902918203684832716283019655932542975", "address", "0x" + strings.Repeat("f", 40)},
	} {
		typ := testenv.Must(model.Solcore.ParseType(c.typ))
		v := testenv.Must(model.Solcore.ParseValue(typ, c.value))
		if typ.String() != c.wantType || model.FormatValue(typ, &v) != c.wantValue {
			t.Errorf("%q = %q reads as %s = %s", c.typ, c.value, typ, model.FormatValue(typ, &v))
		}
	}
	s := testenv.Must(model.Solcore.ParseDeclaration(
		"function encodeAmount(amount: uint256, note: memory<string>) returns (memory<bytes>) " +
			"{ return abi_encode(a); }"))
	if got := model.Solcore.Format(s.Args); got != "(word,string)" || s.Args.Names[1] != "note" {
		t.Errorf("%s, named %q", got, s.Args.Names)
	}
	inSolidity := testenv.Must(model.Solidity.ParseType(
		"enum Side {Buy, Sell} struct Order { Side side; bytes data; }"))
	if got := model.Solidity.Format(inSolidity); got != "(enum{Buy,Sell},bytes)" {
		t.Error(got)
	}
}

func TestMistakesInSolcoreSourceNameTheCause(t *testing.T) {
	doubling := "struct T0 {}"
	for i := range 30 {
		doubling += fmt.Sprintf(" struct T%d { a: T%d; b: T%[2]d }", i+1, i)
	}
	for _, c := range []struct{ typ, value, want string }{
		{"enum List { Nil, Cons(word, List) }", "", "position 29: List contains itself"},
		{"enum Option<a> { None, Some(a) }", "", "no parameters"},
		{"struct A {} struct A {}", "", "A is already a type"},
		{"struct bool {}", "", "bool is already a type"},
		{"struct { a: word }", "", "expected the struct's name"},
		{"struct A { a: word b: word }", "", "expected ';' or '}'"},
		{"(word,bytes)", "", "which has tup(a,b) and pair(a,b)"},
		{"sum<word,word)", "", "expected '>'"},
		{doubling, "", "more than 1048576 parts"},
		{"enum{A(word,bool)}", "A(1)", "too few items: a value of bool is missing"},
		{"tup(word,word)", "(1,2,3)", "too many items"},
		{"address", "1461501637330902918203684832716283019655932542976", "out of range for address"},
		{"address", "0000000000000000000000000000000000000010", "expected 0x"},
	} {
		typ, err := model.Solcore.ParseType(c.typ)
		if err == nil {
			_, err = model.Solcore.ParseValue(typ, c.value)
		}
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.60s = %s: %v, want %q", c.typ, c.value, err, c.want)
		}
	}
	if _, err := model.Solidity.ParseValue(&model.Type{Kind: model.Address}, "1"); err == nil {
		t.Error("Solidity takes a decimal address")
	}
}

// A row that is added to the grammar must read back with no edit of the parser.
func TestEveryFormOfTheGrammarReadsBack(t *testing.T) {
	for _, d := range model.Dialects() {
		for _, form := range d.Forms() {
			if form.Arguments {
				continue
			}
			for _, outline := range form.Outlines(3) {
				for i := range outline.Parts {
					outline.Parts[i] = &model.Type{Kind: model.Bool}
				}
				text := d.Format(outline)
				back, err := d.ParseType(text)
				if err != nil || back.Kind != outline.Kind || d.Format(back) != text {
					t.Errorf("%s, %s: %v, %v", d, text, back, err)
				}
			}
		}
	}
}

func TestLongByteStringsFoldAndReadBack(t *testing.T) {
	long := model.Value{Bytes: slices.Concat([]byte("x"), bytes.Repeat([]byte("a"), 1<<16), []byte("yz"))}
	for kind, want := range map[model.Kind]string{
		model.Bytes: "concat(0x78,0x61 * 65536,0x797a)", model.String: `concat("x","a" * 65536,"yz")`} {
		if _, got := model.Solcore.FormatShort(&model.Type{Kind: kind}, &long); got != want {
			t.Errorf("%.80s, want %s", got, want)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		var text model.Value
		for _, b := range rapid.SliceOfN(rapid.Byte(), 0, 5).Draw(t, "bytes") {
			run := rapid.SampledFrom([]int{1, 2, 127, 128, 300}).Draw(t, "run")
			text.Bytes = append(text.Bytes, bytes.Repeat([]byte{b}, run)...)
		}
		typ := testenv.Must(model.Solcore.ParseType(rapid.SampledFrom([]string{"bytes[]", "string[]"}).Draw(t, "type")))
		v := model.Value{Items: slices.Repeat([]model.Value{text}, rapid.IntRange(1, 40).Draw(t, "copies"))}
		_, short := model.Solcore.FormatShort(typ, &v)
		if back, err := model.Solcore.ParseValue(typ, short); err != nil || !back.Equal(&v) {
			t.Fatalf("%s: %v", short, err)
		}
	})
	list := testenv.Must(model.Solcore.ParseType("bytes[]"))
	for _, text := range []string{"[concat(0x00 * 99999999999)]", "[concat(0x00 * 1000000) * 1000000]"} {
		if _, err := model.Solcore.ParseValue(list, text); !errors.Is(err, model.ErrLimit) {
			t.Errorf("%s: %v", text, err)
		}
	}
}

// solc 0.8 refuses abi.encodePacked of just the arrays that have no wire here.
func TestPackingNestedArrays(t *testing.T) {
	for _, c := range []struct {
		args, value string
		want        []byte
	}{
		{"(uint8[2][2])", "([[1,2],[3,4]])", small(1, 2, 3, 4)},
		{"(uint8[2][])", "([[1,2]])", small(1, 2)},
		{"(bool[1][2][],uint8)", "([[[true],[false]]],5)", append(small(1, 0), 5)},
		{"(uint8[][2])", "([[1],[2]])", nil},
		{"(uint8[][1][1])", "([[[1]]])", nil},
		{"(bytes[1][1])", "([[0x01]])", nil},
		{"((uint8)[1])", "([(1)])", nil},
	} {
		n := compileArgs(c.args)
		got, err := n.Pack(parseValue(n, c.value))
		if !bytes.Equal(got, c.want) || (err != nil) != (c.want == nil) {
			t.Errorf("%s: %x, %v", c.args, got, err)
		}
	}
}
