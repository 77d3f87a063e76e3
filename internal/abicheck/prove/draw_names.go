package prove

import (
	"regexp"
	"strconv"

	"example.com/abicheck/internal/abicheck/formula"
	"example.com/abicheck/internal/common/smt"
)

// This file gives the step's symbols the names that [laws.Drawing] describes.

var (
	partSymbol  = regexp.MustCompile(`^part([0-9]+)_(head|dynamic|spread)$`)
	tailSymbol  = regexp.MustCompile(`^(element_)?item([0-9]+)_tail$`)
	symbolNames = map[string]string{"length": "n", "tails": "T(elements)", "element": "i",
		"element_at": "at", "element_cursor": "cursor"}
)

func (p *path) proves(f smt.Bool) bool { return p.scope.Check(f.Not()) == smt.Unsat }

// printer prints the terms of a value that takes that branch.
func (p *path) printer(branch int) *formula.Printer {
	// Inside a max of all the parts, the chosen one keeps its letter. So every branch has the same formula.
	part := func(digits string, nested bool) string {
		i, _ := strconv.Atoi(digits) // the patterns match only digits
		if p.branches() > 1 && i == branch && !nested {
			return "payload"
		}
		return partLetter(i)
	}
	printer := &formula.Printer{Proves: p.proves}
	printer.Name = func(symbol string, nested bool) string {
		if m := partSymbol.FindStringSubmatch(symbol); m != nil {
			return "H(" + part(m[1], nested) + ")"
		}
		if m := tailSymbol.FindStringSubmatch(symbol); m != nil {
			i, _ := strconv.Atoi(m[2])
			return "T(" + p.itemName(i, m[1] != "") + ")"
		}
		if name, isRenamed := symbolNames[symbol]; isRenamed {
			return name
		}
		return symbol
	}
	printer.State = func(symbol string, isSet bool) string {
		m := partSymbol.FindStringSubmatch(symbol)
		switch {
		case m != nil && m[2] == "dynamic":
			return part(m[1], false) + " is " + layoutSort(isSet)
		case m != nil && isSet:
			return part(m[1], false) + " is dynamic with no offset of its own"
		case m != nil:
			return part(m[1], false) + " is static or has an offset of its own"
		case isSet:
			return symbol
		}
		return "not " + symbol
	}
	if p.Size > 0 && !p.Enumerated { // so that all the sizes share a drawing
		printer.Shift = func(bits int64) string {
			if bits == int64(256-p.Bits()) {
				return "(256 - bits)"
			}
			return ""
		}
	}
	return printer
}

// itemName names item i of a value, or the element that stands for all.
func (f form) itemName(i int, isAnyElement bool) string {
	switch {
	case isAnyElement:
		return "a[i]"
	case f.Kind.IsList():
		return "a[" + strconv.Itoa(i) + "]"
	case f.branches() > 1:
		return "payload"
	}
	return partLetter(i)
}
