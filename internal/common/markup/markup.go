// Package markup keeps text as text in terminals and Markdown, and has the parts that reports are built from.
package markup

import (
	"fmt"
	"strings"
	"text/tabwriter"
	"unicode"
	"unicode/utf8"
)

// Plain escapes the characters that could move a cursor, break a line or reorder what is shown.
func Plain(s string) string {
	hidden := func(r rune) bool { return !unicode.IsPrint(r) }
	if !strings.ContainsFunc(s, hidden) {
		return s
	}
	var b strings.Builder
	for _, r := range s {
		if hidden(r) {
			fmt.Fprintf(&b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

// PlainLines is [Plain] for text whose line breaks stay.
func PlainLines(s string) string {
	var b strings.Builder
	for line := range strings.Lines(s) {
		b.WriteString(Plain(strings.TrimRight(line, "\r\n")) + "\n")
	}
	return b.String()
}

// Clip shortens s to at most n characters, and marks the cut.
func Clip(s string, n int) string {
	if utf8.RuneCountInString(s) <= n {
		return s
	}
	return fmt.Sprintf("%.*s...", n-3, s)
}

// Text escapes s for a paragraph or table cell of GitHub's Markdown.
func Text(s string) string {
	var b strings.Builder
	for _, r := range Plain(s) {
		if strings.ContainsRune("\\`*_[]<>&|#~!$", r) {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}

// Block fences s as a Markdown code block that nothing in s can close.
func Block(language, s string) string {
	fence := "```"
	for strings.Contains(s, fence) {
		fence += fence
	}
	return fence + language + "\n" + strings.TrimRight(s, "\n") + "\n" + fence + "\n"
}

// MarkdownTable lays out a header and rows of text.
func MarkdownTable(rows [][]string) string {
	var b strings.Builder
	for i, row := range rows {
		for _, cell := range row {
			b.WriteString("| " + Text(cell) + " ")
		}
		b.WriteString("|\n")
		if i == 0 {
			b.WriteString(strings.Repeat("|---", len(row)) + "|\n")
		}
	}
	return b.String()
}

// Table aligns rows of text in columns, each line after the indent.
func Table(indent string, rows [][]string) string {
	var aligned, out strings.Builder
	w := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for _, cell := range row {
			_, _ = w.Write([]byte(Plain(cell) + "\t")) // a Builder takes every write
		}
		_, _ = w.Write([]byte("\n"))
	}
	_ = w.Flush()
	for line := range strings.Lines(aligned.String()) {
		out.WriteString(strings.TrimRight(indent+line, " \n") + "\n")
	}
	return out.String()
}

const width = 100

// Wrap fills lines with s after the label, and indents the later ones to match.
func Wrap(label, s string) string {
	var b strings.Builder
	b.WriteString(label)
	column := len(label)
	for i, word := range strings.Split(Plain(s), " ") {
		n := utf8.RuneCountInString(word)
		if i > 0 && column+1+n > width {
			b.WriteString("\n" + strings.Repeat(" ", len(label)))
			column = len(label)
		} else if i > 0 {
			b.WriteByte(' ')
			column++
		}
		b.WriteString(word)
		column += n
	}
	return b.String() + "\n"
}

// Grouped puts commas in a decimal number.
func Grouped(digits string) string {
	if strings.Trim(digits, "0123456789") != "" {
		return digits
	}
	var b strings.Builder
	for i := range len(digits) {
		if i > 0 && (len(digits)-i)%3 == 0 {
			b.WriteByte(',')
		}
		b.WriteByte(digits[i])
	}
	return b.String()
}

// Count prints n things: "1 case", "1,024 cases".
func Count[N int | uint64](n N, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return Grouped(fmt.Sprint(n)) + " " + thing
}
