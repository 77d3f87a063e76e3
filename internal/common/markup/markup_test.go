package markup_test

import (
	"fmt"
	"strings"
	"testing"

	"example.com/abicheck/internal/common/markup"
)

func ExampleTable() {
	fmt.Print(markup.Table("", [][]string{{"law", "ran on"}, {"section", markup.Count(1024, "case")}}))
	// Output:
	// law      ran on
	// section  1,024 cases
}

func ExampleMarkdownTable() {
	fmt.Print(markup.MarkdownTable([][]string{{"type", "value"}, {"string[]", "a|b"}}))
	// Output:
	// | type | value |
	// |---|---|
	// | string\[\] | a\|b |
}

func ExampleDocument() {
	var facts markup.Facts
	facts.Add("Type", "bool[]")
	facts.Add("Note", "")
	var d markup.Document
	d.Heading(1, "<Vault>")
	d.Strong("FOUND")
	d.Item("one finding")
	d.Facts(facts, 100)
	d.Code("text", "0x01")
	d.Item("another list")
	fmt.Print(d.String())
	// Output:
	// # \<Vault\>
	//
	// **FOUND**
	//
	// - one finding
	// - **Type:** bool\[\]
	//
	// ```text
	// 0x01
	// ```
	//
	// - another list
}

func TestTextStaysText(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{markup.Plain("a\x1b[2J\n\u202eé"), `a\u001b[2J\u000a\u202eé`},
		{markup.PlainLines("a\r\nb\a"), "a\nb\\u0007\n"},
		{markup.Text("<b>*a*"), `\<b\>\*a\*`},
		{markup.Block("go", "```"), "``````go\n```\n``````\n"},
		{markup.Clip("éééééé", 6), "éééééé"},
		{markup.Clip("ééééééé", 6), "ééé..."},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestWrapIndentsUnderItsLabel(t *testing.T) {
	word := strings.Repeat("x", 46)
	want := "Note: " + word + " " + word + "\n      end\n"
	if got := markup.Wrap("Note: ", word+" "+word+" end"); got != want {
		t.Errorf("got\n%s", got)
	}
}
