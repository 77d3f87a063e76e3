package prove

import (
	"slices"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/model"
)

// This file builds types and values that have an example's numbers.

// isTooLarge reports whether no case that has the example's numbers can be built.
func (e *example) isTooLarge() bool {
	return e.node != nil && e.int(e.size()) > largestExample && !e.isLargeInBytesAlone()
}

// isLargeInBytesAlone is there because a byte costs far less to build than a part does.
func (e *example) isLargeInBytesAlone() bool {
	const mostBytes = 1 << 25
	bytes := e.int(e.node.content.bytes)
	return bytes <= mostBytes && e.int(e.size())-bytes-bytes/model.WordBytes <= largestExample
}

func (e *example) part(k *kit, i, tail int) enum.Case {
	layout := e.node.parts[i]
	if !e.holds(layout.Dynamic) {
		return k.static(e.int(layout.Head))
	}
	return k.dynamic(e.int(layout.Head), tail, e.holds(layout.Spread))
}

// subject returns the node of the step, with the example's content.
func (e *example) subject(k *kit) enum.Case {
	v := e.node.content
	switch {
	case e.isByteString():
		return byteString(e.Type, max(0, e.int(v.bytes)))
	case e.Kind.IsAtom():
		return enum.Case{Type: e.Type, Value: model.Value{Word: wordOf(e.value(v.atom))}}
	case e.Kind.IsList():
		return e.list(k, max(e.int(v.items), e.int(e.symbol("length"))))
	}
	parts := make([]enum.Case, len(e.node.parts))
	for i := range parts {
		tail, _ := e.node.tailOf(i)
		parts[i] = e.part(k, i, e.int(tail))
	}
	return fill(e.Type, v.branch, parts...)
}

func (e *example) list(k *kit, n int) enum.Case {
	number := func(name string) int { return e.int(e.symbol(name)) }
	// The first element takes up the tail that the others leave.
	elements := []enum.Case{e.part(k, 0, max(number("tails")-n+1, number("item0_tail"), number("element_cursor")-n))}
	distinct := n
	if isLong := n > 4; isLong {
		distinct = 2
	}
	for i := 1; i < distinct; i++ {
		tail, _ := e.node.tailOf(i)
		elements = append(elements, e.part(k, 0, max(e.int(tail), number("element_item0_tail"))))
	}
	return fillList(e.Type, n, elements...)
}

// cases returns the subject among neighbours that give it the example's position and cursor. A fault
// that writes outside its own words may do no harm until it has another neighbour, so some have one.
func (e *example) cases(codec *model.Codec) []enum.Case {
	if e.node == nil || e.isTooLarge() {
		return nil
	}
	if items := e.int(e.node.content.items); items > 0 && e.Kind.IsList() {
		if e.int(e.node.parts[0].Head) > largestExample/items {
			return nil
		}
	}
	k := newKit(codec)
	subject := e.subject(k)
	if e.row.Arguments {
		return []enum.Case{subject}
	}
	at := e.int(e.symbol("at"))
	head := max(e.int(e.node.frame.Head), 0) // a faulty Layout can give any number
	gap := max(e.int(e.symbol("cursor")), e.int(e.symbol("other_cursor"))) - at - head
	if e.obligation == claim.Cursor && gap > 0 {
		gap-- // the law moves the cursor on by one
	}
	var left, right []enum.Case
	if at > 0 && gap > 0 {
		left = append(left, k.array(gap))
		at, gap = at-1, 0
	}
	if at > 0 {
		left = append(left, k.static(at))
	}
	if gap > 0 {
		right = append(right, k.static(gap))
	}
	exact := slices.Clip(slices.Concat(left, []enum.Case{subject}, right))
	return []enum.Case{k.sideBySide(exact...), k.sideBySide(append(exact, k.static(1))...),
		k.sideBySide(append(exact, k.array(2))...), k.sideBySide(append([]enum.Case{k.static(1)}, exact...)...)}
}
