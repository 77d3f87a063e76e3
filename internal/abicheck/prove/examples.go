package prove

import (
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/model"
)

// This file asks the solver for small numbers on which a goal fails.

// An example has a value for each symbol of a path.
type example struct {
	failure
	values smt.Model
	// pinned holds just where each symbol has that value.
	pinned smt.Bool
}

// largestExample bounds the sum of the widths, lengths and positions in a case that is built.
const largestExample = 1 << 19

// examples returns small ones: the smallest, and the smallest in which no part is empty. A bound on a stored
// number is a little tighter than the codec needs, so each of those also comes with a length that is one more.
func (f failure) examples() (found []*example) {
	if f.answer != smt.Sat {
		return nil
	}
	for _, roomy := range []bool{false, true} {
		wanted := f.refutation
		for _, wish := range f.wishes(roomy) {
			if f.scope.Check(smt.All(wanted, wish)) == smt.Sat {
				wanted = smt.All(wanted, wish)
			}
		}
		e := f.solve(f.smallest(wanted))
		if e == nil {
			continue
		}
		found = append(found, e)
		if length := f.symbol("length"); f.obligation == claim.NoWrap {
			found = append(found, f.solve(f.smallest(smt.All(wanted, length.Above(smt.BigNum(e.value(length)))))))
		}
	}
	return slices.DeleteFunc(found, func(e *example) bool { return e == nil })
}

func (p *path) symbolNames() []string { return slices.Sorted(maps.Keys(p.symbols)) }

// solve returns an example in which the formula holds, or nil.
func (f failure) solve(wanted smt.Bool) *example {
	var symbols []smt.Term
	for _, name := range f.symbolNames() {
		symbols = append(symbols, f.symbols[name])
	}
	answer, values := f.scope.Solve(wanted, symbols)
	if answer != smt.Sat {
		return nil
	}
	e := &example{failure: f, values: values}
	pins := []smt.Bool{wanted}
	for _, symbol := range symbols {
		value := values.Of(symbol)
		switch x := symbol.(type) {
		case smt.Bool:
			pins = append(pins, x.Is(smt.Truth(value.Sign() != 0)))
		case smt.Word:
			pins = append(pins, x.Is(smt.WordOf(wordOf(value))))
		case smt.Int:
			pins = append(pins, x.Is(smt.BigNum(value)))
		}
	}
	e.pinned = smt.All(pins...)
	return e
}

func wordOf(n *big.Int) (x model.Word) {
	x.SetFromBig(n)
	return x
}

// symbol returns the number of that name, which is 0 if the path has none.
func (p *path) symbol(name string) smt.Int {
	x, _ := p.symbols[name].(smt.Int)
	return x
}

// tailOf returns the symbol for the tail of a part, if the value has an item of it.
func (n *node) tailOf(part int) (tail smt.Int, isUsed bool) {
	if n.Kind.IsChoice() {
		return n.symbol("item0_tail"), part == n.content.branch
	}
	tail, isUsed = n.symbols[fmt.Sprintf("item%d_tail", part)].(smt.Int)
	return tail, isUsed
}

// wishes are what makes an example one that can be built, the most important first.
func (f failure) wishes(roomy bool) (wishes []smt.Bool) {
	at, cursor := f.symbol("at"), f.symbol("cursor")
	wishes = append(wishes, f.symbol("capacity").AtMost(smt.Num(smallestCapacity)),
		f.symbol("base").Is(zero), f.symbol("claimed").Is(zero))
	if f.node == nil {
		return wishes
	}
	for i, part := range f.node.parts {
		tail, isUsed := f.node.tailOf(i)
		wishes = append(wishes, part.Dynamic.Not(), smt.All(part.Dynamic, smt.Truth(isUsed)).Implies(tail.AtLeast(one)))
		if roomy {
			wishes = append(wishes, part.Head.AtLeast(one))
		}
	}
	if roomy {
		wishes = append(wishes, f.symbol("length").AtLeast(smt.Num(2)))
	}
	// A long way to the cursor is best made by an array to the left.
	const nearby = 32
	return append(wishes, smt.Any(at.AtLeast(one), cursor.AtMost(f.node.frame.Head.Plus(smt.Num(nearby)))))
}

// size is the sum of a path's widths, lengths and positions.
func (p *path) size() (size smt.Int) {
	for _, name := range p.symbolNames() {
		if !slices.Contains(p.unsized, name) {
			size = size.Plus(p.symbol(name))
		}
	}
	if p.isDual && p.node != nil {
		size = size.Plus(p.node.content.items).Plus(p.node.content.bytes)
	}
	return size
}

// smallest narrows a formula to its least size.
func (p *path) smallest(wanted smt.Bool) smt.Bool {
	const first, growth, last = 8, 16, 1 << 43
	size := p.size()
	within := func(limit int) smt.Bool { return smt.All(wanted, size.AtMost(smt.Num(limit))) }
	low, high := -1, first
	for ; p.scope.Check(within(high)) != smt.Sat; low, high = high, high*growth {
		if high >= last {
			return wanted
		}
	}
	for high-low > 1 {
		if middle := (low + high) / 2; p.scope.Check(within(middle)) == smt.Sat {
			high = middle
		} else {
			low = middle
		}
	}
	return within(high)
}

// value returns any term's value in the example.
func (e *example) value(t smt.Term) *big.Int {
	if !e.values.Has(t) {
		_, found := e.scope.Solve(e.pinned, []smt.Term{t})
		maps.Copy(e.values, found)
	}
	return e.values.Of(t)
}

// int is value, cut to 62 bits and a sign.
func (e *example) int(t smt.Term) int {
	e.value(t)
	return e.values.Int(t)
}

func (e *example) holds(p smt.Bool) bool { return e.value(p).Sign() != 0 }

// extent says where some words are.
func (e *example) extent(s span) string {
	first, size := e.value(s.address), e.int(s.size)
	switch {
	case size < 1:
		return "empty"
	case size == 1:
		return fmt.Sprintf("word %d", first)
	}
	return fmt.Sprintf("words %d to %d", first, e.value(s.end().Minus(one)))
}

// content says what a word holds.
func (e *example) content(s span) string {
	switch {
	case s.null:
		return "the null offset"
	case s.sort == number || s.sort == offset:
		return fmt.Sprintf("%s, %d,", s.sort, e.value(s.number))
	case s.sort == data:
		return fmt.Sprintf("%#x", e.value(s.word))
	}
	return s.String()
}

// String describes the node and its place.
func (e *example) String() string {
	n := e.node
	if n == nil {
		return ""
	}
	var traits []string
	switch {
	case n.Kind.IsList():
		traits = append(traits, markup.Count(max(e.int(n.content.items), e.int(e.symbol("length"))), "element"),
			"each "+e.layoutOf(0))
	case n.isByteString():
		traits = append(traits, markup.Count(e.int(n.content.bytes), "byte"))
	case n.Kind.IsChoice():
		traits = append(traits, fmt.Sprintf("branch %d, whose payload is %s",
			n.content.branch, e.layoutOf(n.content.branch)))
	default:
		const partsNamed = 3
		for i := range min(len(n.parts), partsNamed) {
			traits = append(traits, fmt.Sprintf("item %d %s", i, e.layoutOf(i)))
		}
	}
	base := e.symbol("base")
	traits = append(traits, fmt.Sprintf("head at word %d, cursor at word %d",
		e.value(base.Plus(e.symbol("at"))), e.value(base.Plus(e.symbol("cursor")))))
	return e.name(e.rules.Dialect) + ", " + strings.Join(traits, ", ")
}

func (e *example) layoutOf(part int) string {
	layout := e.node.parts[part]
	return layoutSort(e.holds(layout.Dynamic)) + " with " + markup.Count(e.int(layout.Head), "word") + " of head"
}
