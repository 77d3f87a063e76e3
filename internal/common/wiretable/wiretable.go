// Package wiretable prints the words of a wire in tables.
package wiretable

import (
	"strconv"

	"example.com/abicheck/laws"
)

// ShortWord prints a word as a reader would write it: in decimal if it is small.
func ShortWord(w laws.WireWord) string {
	text := w.Word
	if n, err := strconv.ParseUint(w.Word, 0, 16); err == nil && !w.Raw {
		text = strconv.FormatUint(n, 10)
	}
	if w.Times != "" {
		text += " * " + w.Times
	}
	return text
}

// SideBySide returns a table of two wires, word by word, with a mark where they differ.
func SideBySide(leftName, rightName string, left, right []laws.WireWord) [][]string {
	cells := func(wire []laws.WireWord, i int) []string {
		if i >= len(wire) {
			return []string{"", ""}
		}
		if wire[i].Role == "none" {
			return []string{"", ShortWord(wire[i])}
		}
		return []string{wire[i].Role, ShortWord(wire[i])}
	}
	rows := [][]string{{"word", "role", leftName, "role", rightName, ""}}
	for i := range max(len(left), len(right)) {
		a, b, mark := cells(left, i), cells(right, i), ""
		if a[1] != b[1] {
			mark = "differs"
		}
		rows = append(rows, []string{strconv.Itoa(i), a[0], a[1], b[0], b[1], mark})
	}
	return rows
}
