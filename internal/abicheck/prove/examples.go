package prove

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/model"
)

// This file turns a failed obligation into cases to try.

// An example has a value for each symbol of a path on which a claim fails.
type example struct {
	failure
	values smt.Model
	// leaves counts the runs of words made so far, so that each can have a number of its own.
	leaves int
}

// largestExample bounds the sum of an example's widths, lengths and positions.
const largestExample = 1 << 19

// examples returns small ones: the smallest, and the smallest in which no part is empty.
func (f failure) examples() (found []*example) {
	if f.answer != smt.Sat {
		return nil
	}
	for _, roomy := range []bool{false, true} {
		goal := f.refutation
		for _, wish := range f.wishes(roomy) {
			if f.scope.Check(smt.All(goal, wish)) == smt.Sat {
				goal = smt.All(goal, wish)
			}
		}
		if answer, values := f.scope.Solve(f.smallest(goal), f.wanted()); answer == smt.Sat {
			found = append(found, &example{failure: f, values: values})
		}
	}
	return found
}

func (f failure) wanted() (terms []smt.Term) {
	for _, name := range slices.Sorted(maps.Keys(f.symbols)) {
		terms = append(terms, f.symbols[name])
	}
	if f.node != nil {
		terms = append(terms, f.node.frame.Head, f.node.content.items, f.node.content.bytes, f.node.content.atom)
	}
	for i := 0; f.decoded != nil && i < len(f.decoded.reads); i++ {
		terms = append(terms, f.decoded.reads[i].address)
	}
	return terms
}

func (f failure) symbol(name string) smt.Int {
	x, _ := f.symbols[name].(smt.Int)
	return x
}

// wishes are what makes an example one that can be built, the most important first.
func (f failure) wishes(roomy bool) (wishes []smt.Bool) {
	at, cursor := f.symbol("at"), f.symbol("cursor")
	wishes = append(wishes, f.symbol("base").Is(zero), f.symbol("claimed").Is(zero))
	if f.node == nil {
		return wishes
	}
	for i, part := range f.node.parts {
		tail, isUsed := f.symbols[fmt.Sprintf("item%d_tail", i)].(smt.Int)
		if f.Kind.IsChoice() {
			tail, isUsed = f.symbol("item0_tail"), i == f.node.content.branch
		}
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

// smallest narrows the goal to the least sum of its widths, lengths and positions.
func (f failure) smallest(goal smt.Bool) smt.Bool {
	size := zero
	for _, name := range slices.Sorted(maps.Keys(f.symbols)) {
		isSize := name != "capacity" && !strings.HasSuffix(name, "wire") && !strings.Contains(name, "read")
		if isSize {
			size = size.Plus(f.symbol(name))
		}
	}
	within := func(limit int) smt.Bool { return smt.All(goal, size.AtMost(smt.Num(limit))) }
	if f.scope.Check(within(largestExample)) != smt.Sat {
		return goal
	}
	low, high := -1, largestExample
	for high-low > 1 {
		if middle := (low + high) / 2; f.scope.Check(within(middle)) == smt.Sat {
			high = middle
		} else {
			low = middle
		}
	}
	return within(high)
}

func (e *example) int(name string) int {
	if e.symbols[name] == nil {
		return 0
	}
	return e.values.Int(e.symbols[name])
}

// String lists the symbols that are not 0.
func (e *example) String() string {
	var list []string
	for _, name := range slices.Sorted(maps.Keys(e.symbols)) {
		switch value := e.values.Of(e.symbols[name]); {
		case value.Sign() == 0:
		case isFlag(e.symbols[name]):
			list = append(list, name)
		default:
			list = append(list, name+" = "+value.String())
		}
	}
	return strings.Join(append(list, "and all else 0"), ", ")
}

func isFlag(t smt.Term) bool {
	_, is := t.(smt.Bool)
	return is
}

// A piece is a type and a value in the notation.
type piece struct{ typ, value string }

func (e *example) solidity() bool { return e.rules.Dialect.IsSolidity() }

func (e *example) leaf() string {
	e.leaves++
	return strconv.Itoa(e.leaves)
}

func repeated(item string, n int) string {
	if n < 1 {
		return ""
	}
	return item + " * " + strconv.Itoa(n)
}

// static returns a static piece of that many words.
func (e *example) static(words int) piece {
	switch {
	case words == 1:
		return piece{"uint256", e.leaf()}
	case words < 1 && e.solidity():
		return piece{"()", "()"}
	case words < 1:
		return piece{"unit", "()"}
	case e.solidity():
		return piece{fmt.Sprintf("uint256[%d]", words), "[" + repeated(e.leaf(), words) + "]"}
	}
	return piece{"pair(" + repeated("word", words) + ")", "(" + repeated(e.leaf(), words) + ")"}
}

// array returns a dynamic piece with one word of head and that many of tail.
func (e *example) array(tail int) piece {
	return piece{"array(uint256)", "[" + repeated(e.leaf(), tail-1) + "]"}
}

// sideBySide puts pieces in one head area.
func (e *example) sideBySide(pieces ...piece) piece {
	first := pieces[0]
	if len(pieces) == 1 {
		return first
	}
	if e.solidity() {
		return group("(", pieces)
	}
	return group("pair(", []piece{first, e.sideBySide(pieces[1:]...)})
}

func group(open string, pieces []piece) piece {
	var types, values []string
	for _, p := range pieces {
		types, values = append(types, p.typ), append(values, p.value)
	}
	return piece{open + strings.Join(types, ",") + ")", "(" + strings.Join(values, ",") + ")"}
}

func (e *example) part(i, tail int) piece {
	name := fmt.Sprintf("part%d_", i)
	head := e.int(name + "head")
	switch {
	case e.int(name+"dynamic") == 0:
		return e.static(head)
	case head > 1 || e.int(name+"spread") == 1:
		return e.sideBySide(e.static(head-1), e.array(tail))
	}
	return e.array(tail)
}

// subject returns the node of the step, with the example's content.
func (e *example) subject() piece {
	v := e.node.content
	if e.Kind.IsAtom() {
		atom := model.Value{Bytes: slices.Repeat([]byte("a"), max(0, e.values.Int(v.bytes)))}
		atom.Word.SetFromBig(e.values.Of(v.atom))
		return piece{e.rules.Dialect.Format(e.Type), model.FormatValue(e.Type, &atom)}
	}
	if e.Kind.IsList() {
		return e.list(max(e.values.Int(v.items), e.int("length")))
	}
	var parts []piece
	for i := range e.Parts {
		item := i
		if e.Kind.IsChoice() {
			item = 0
		}
		parts = append(parts, e.part(i, e.int(fmt.Sprintf("item%d_tail", item))))
	}
	switch e.Kind {
	case model.Tuple:
		return group("(", parts)
	case model.Pair:
		return group("pair(", parts)
	case model.Tup:
		return piece{group("tup(", parts).typ, parts[0].value}
	}
	chosen := e.Constructor(v.branch) + "(" + parts[v.branch].value + ")"
	if e.Kind == model.Sum {
		return piece{group("sum(", parts).typ, chosen}
	}
	var constructors []string
	for i, p := range parts {
		constructors = append(constructors, e.Names[i]+"("+p.typ+")")
	}
	return piece{"enum{" + strings.Join(constructors, ",") + "}", chosen}
}

func (e *example) list(n int) piece {
	const distinct = 4
	// The first element takes up the tail that the others leave.
	element := e.part(0, max(e.int("tails")-n+1, e.int("item0_tail"), e.int("element_cursor")-n))
	var items []string
	for i := range min(n, distinct) {
		if i > 0 {
			element = e.part(0, max(e.int(fmt.Sprintf("item%d_tail", i)), e.int("element_item0_tail")))
		}
		items = append(items, element.value)
	}
	if n > distinct {
		items = []string{items[0], repeated(items[1], n-1)}
	}
	value := "[" + strings.Join(items, ",") + "]"
	if e.Kind == model.FixedArray {
		return piece{fmt.Sprintf("%s[%d]", element.typ, n), value}
	}
	return piece{"array(" + element.typ + ")", value}
}

// cases returns the subject among neighbours that give it the example's position and cursor. A fault
// that writes outside its own words may do no harm until it has another neighbour, so some have one.
func (e *example) cases() []piece {
	tooLarge := func(t smt.Term) bool { return e.values.Int(t) > largestExample }
	if e.node == nil || tooLarge(e.node.content.bytes) {
		return nil
	}
	gap := max(e.int("cursor"), e.int("other_cursor")) - e.int("at") - e.values.Int(e.node.frame.Head)
	if e.obligation == ignoresCursor && gap > 0 {
		gap-- // the law moves the cursor on by one
	}
	at, subject := e.int("at"), e.subject()
	var left, right []piece
	if at > 0 && gap > 0 {
		left, at, gap = append(left, e.array(gap)), at-1, 0
	}
	if at > 0 {
		left = append(left, e.static(at))
	}
	if gap > 0 {
		right = append(right, e.static(gap))
	}
	exact := slices.Concat(left, []piece{subject}, right)
	return []piece{e.sideBySide(exact...), e.sideBySide(append(exact, e.static(1))...),
		e.sideBySide(append(exact, e.array(2))...), e.sideBySide(append([]piece{e.static(1)}, exact...)...)}
}
