package prove

import (
	"fmt"

	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/model"
)

// A form is one outline of a row of the grammar: an atom of one size, or a constructor with its number of parts.
type form struct {
	// The type's Parts are nil.
	*model.Type
	row model.Form
	// rule is the field of model.Rules that lays it out, and title is its heading in the report.
	rule, title string
}

// formsOf lists every form of a dialect with at most maxParts parts.
func formsOf(d model.Dialect, maxParts int) (forms []form) {
	for _, row := range d.Forms() {
		title := row.Name
		if row.MinParts < row.MaxParts {
			title = fmt.Sprintf("%s of %d to %d %ss", row.Name, row.MinParts, maxParts, partNoun(row.Kind))
		}
		for _, outline := range row.Outlines(maxParts) {
			forms = append(forms, form{outline, row, row.Rule, title})
		}
	}
	return forms
}

func partNoun(k model.Kind) string {
	switch {
	case k.IsChoice():
		return "constructor"
	case k.IsList():
		return "element"
	}
	return "member"
}

// name tells the form from the others of its row.
func (f form) name(d model.Dialect) string {
	switch {
	case f.countInWords() != "":
		return f.row.Name + " of " + f.countInWords()
	case f.Kind.IsAtom():
		return d.Format(f.Type)
	}
	return f.row.Name
}

// countInWords is "2 members", say. It is empty unless the forms of the row differ in that.
func (f form) countInWords() string {
	switch {
	case f.row.Enumerated:
		return markup.Count(len(f.Names), "member")
	case !f.Kind.IsAtom() && f.row.MinParts < f.row.MaxParts:
		return markup.Count(len(f.Parts), partNoun(f.Kind))
	}
	return ""
}

func (f form) branches() int { return interp.Branches(f.Type) }
func (f form) variants() int { return interp.Variants(f.Type) }

func (f form) isByteString() bool { return f.Kind.IsByteString() }

// isSized reports whether the type fixes a number of elements, as T[k] does.
func (f form) isSized() bool { return f.Kind.IsList() && !f.Kind.HasLength() }

// hasTags reports whether the branches have names, from which their tags are hashed.
func (f form) hasTags() bool { return f.Kind.IsChoice() && f.Names != nil }
