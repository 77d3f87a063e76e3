package markup_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"example.com/abicheck/internal/common/markup"
)

func ExampleDocument() {
	var facts markup.Facts
	facts.AddAs(markup.Notation, "Type", "bool[]")
	facts.Add("Note", "")
	counts := markup.Table{Header: []string{"law", "ran on"}}
	counts.Add("a|b", markup.Count(1024, "case"))
	d := markup.Document{Title: "<Vault>", Conclusion: "FOUND one."}
	d.Blocks.Add(markup.Chapter("Finding", facts, counts), markup.Chapter("Left out", markup.ListOf("Nothing:")))
	fmt.Print(d.Text(), d.Markdown())
	// Output:
	// Finding
	//   Type        bool[]
	//   law  ran on
	//   a|b  1,024 cases
	//
	// FOUND one.
	// # \<Vault\>
	//
	// **FOUND one.**
	//
	// ## Finding
	//
	// - **Type:** `bool[]`
	//
	// | law | ran on |
	// |---|---|
	// | a\|b | 1,024 cases |
}

// everything has every kind of block, with s in every string of it.
func everything(s string) markup.Document {
	var line markup.Line
	for _, style := range []markup.Style{markup.Prose, markup.Notation, markup.Data, markup.Problem} {
		line = append(line, markup.Span{Text: s, Style: style, ID: s, Badge: s})
	}
	line = append(line, markup.Span{Text: s, Link: s}, markup.Span{Text: s, Bar: &markup.Bar{Series: s, Percent: 50}})
	row := markup.WireRow{Position: s, Role: s, Cells: []string{s}, Target: new(0), Warning: s}
	box := markup.Box{Label: s, Size: s, Class: s, Area: s, Origin: s, Target: new(1)}
	wire := markup.Wire{Header: []string{s, s, s}, Rows: []markup.WireRow{row}}
	figure := markup.Figure{Caption: s, InText: s, Boxes: []markup.Box{box}, Notes: []string{s}}
	leaves := markup.Group{
		line,
		markup.Note{Label: s, Text: s},
		markup.Facts{{Label: s, Line: line, Under: wire}},
		markup.List{Intro: s, Items: []markup.Line{line}},
		markup.Table{Header: []string{s}, Rows: [][]markup.Line{{line}}},
		markup.Code{Language: s, Text: s},
		markup.Columns{Group: markup.Group{figure}},
	}
	d := markup.Document{Title: s, Subject: s, Badge: s, Conclusion: s}
	sections := []markup.Section{markup.Chapter(s, leaves), markup.Card(s, leaves), markup.Part(s, leaves)}
	for _, section := range sections {
		section.Label, section.Badge, section.ID = s, s, s
		folded := section
		folded.IsFolded = true
		d.Blocks.Add(section, folded)
	}
	return d
}

func TestTextStaysTextInEveryPlace(t *testing.T) {
	const hostile = "\"><script>*a*```\n# b\x1b[2J\u202e"
	d := everything(hostile)
	for _, format := range []markup.Format{markup.Text, markup.Markdown, markup.HTML} {
		if text := d.Render(format); strings.ContainsAny(text, "\x1b\u202e") || !strings.Contains(text, `\u001b`) {
			t.Errorf("%s has a hidden character, or has lost it:\n%s", format, text)
		}
	}
	if page := d.HTML(); strings.Contains(page, "<script") || !strings.Contains(page, "&lt;script&gt;") {
		t.Error(page)
	}
	// Markdown is not read inside a fence, nor inside the summary of a fold.
	verbatim := regexp.MustCompile("(?ms)^``````.*?^``````$|&lt;script&gt;.*?</summary>")
	live := regexp.MustCompile("(?m)^# b|[^\\\\](<script|\\*a|`)")
	if text := verbatim.ReplaceAllString(d.Markdown(), ""); live.MatchString(text) {
		t.Errorf("%q is live in:\n%s", live.FindString(text), text)
	}
}

func TestBytesThatAreNotUTF8AreEscaped(t *testing.T) {
	d := everything("a\x9b2J\xff")
	for _, format := range []markup.Format{markup.Text, markup.Markdown, markup.HTML} {
		if text := d.Render(format); !utf8.ValidString(text) || !strings.Contains(text, `a\x9b2J\xff`) {
			t.Errorf("%s has a stray byte, or has lost it:\n%q", format, text)
		}
	}
}

// GitHub's parser, cmark-gfm, reads each wanted line back as the text that it was made from.
func TestMarkdownMakesNoLinkOrListOfText(t *testing.T) {
	for text, want := range map[string]string{
		"www.a.org<img src=x>":   `www\.a.org\<img src=x\>`,
		"see ftp://a.org<b x=y>": `see ftp\://a.org\<b x=y\>`,
		"- a":                    `\- a`,
		"+ a":                    `\+ a`,
		"---":                    `\---`,
		"12. a":                  `12\. a`,
		"1)":                     `1\)`,
		"    1. a":               `1\. a`,
		"1.5 - 2. a: b":          "1.5 - 2. a: b",
	} {
		d := markup.Document{Title: "t", Blocks: markup.Group{markup.Paragraph(text), markup.ListOf("", text)}}
		if got := d.Markdown(); got != "# t\n\n"+want+"\n\n- "+want+"\n" {
			t.Errorf("%q gives:\n%s", text, got)
		}
	}
}

func TestABlockMayBeForSomeFormatsOnly(t *testing.T) {
	d := markup.Document{Blocks: markup.Group{markup.Chapter("Drawn", markup.Only(markup.Paragraph("x"), markup.HTML))}}
	if d.Text() != "" || strings.Contains(d.Markdown(), "Drawn") || !strings.Contains(d.HTML(), "<p>x</p>") {
		t.Error(d.Text(), d.Markdown(), d.HTML())
	}
}

func TestMarkdownSaysWhatDoesNotFitAJobSummary(t *testing.T) {
	huge := markup.ListOf("", slices.Repeat([]string{strings.Repeat("é", 3000)}, 300)...)
	d := markup.Document{Blocks: markup.Group{huge, markup.Paragraph("next"), slices.Repeat(markup.Group{huge}, 5)}}
	text := d.Markdown()
	for _, part := range []string{"é...\n", "more lines.\n", "\nnext\n", "The rest is left out"} {
		if !strings.Contains(text, part) {
			t.Errorf("it lacks %q", part)
		}
	}
	if len(text) >= 1<<20 {
		t.Errorf("%d bytes", len(text))
	}
}

func TestOnlyProseIsWrapped(t *testing.T) {
	word := strings.Repeat("x", 46)
	long := word + " " + word + " the end"
	want := "Note: " + word + " " + word + "\n      the end\n" + long + "\n"
	if got := markup.TextOf(markup.Notes("Note", long), markup.Line{markup.Quote(long)}); got != want {
		t.Errorf("got\n%s", got)
	}
}

func ExampleClip() {
	fmt.Println(markup.Clip("éééééé", 6), markup.Clip("ééééééé", 6))
	// Output: éééééé ééé...
}
