package model

import (
	"bytes"
	"fmt"
	"strconv"
	"strings"
)

// This file is the notation for long runs.
//
//	[0 * 300,1]              a list of 300 zeros and a one
//	pair(word * 100)         100 words, as a balanced tree of pairs
//	(0 * 100)                a value of that tree
//	concat(0x00 * 300,0x01)  301 bytes
//	concat("a" * 300,"b")    a string of 301

// The shortest runs that are printed folded.
const (
	longRun     = 32
	longByteRun = 4 * WordBytes
)

// FormatShort prints a case as [Dialect.Format] and [FormatValue] do, but with long runs folded.
// [Dialect.ParseType] and [Dialect.ParseValue] read both forms.
func (d Dialect) FormatShort(t *Type, v *Value) (typeText, valueText string) {
	types, values := printer{fold: true}, printer{fold: true}
	d.format(&types, t)
	formatValue(&values, t, v)
	return types.String(), values.String()
}

// balanced returns a tree of pairs over n leaves, with the smaller half on the left.
func balanced[T *Type | Value](leaf T, n int, pair func(a, b T) T) T {
	if n == 1 {
		return leaf
	}
	return pair(balanced(leaf, n/2, pair), balanced(leaf, n-n/2, pair))
}

func pairOfTypes(a, b *Type) *Type  { return &Type{Kind: Pair, Parts: []*Type{a, b}} }
func pairOfValues(a, b Value) Value { return Value{Items: []Value{a, b}} }

// leaves returns the atom and its number if t is a balanced tree of pairs over one atom, and else 0.
func (t *Type) leaves() (leaf *Type, n int) {
	if t.Kind.IsAtom() {
		return t, 1
	}
	if t.Kind != Pair {
		return nil, 0
	}
	leaf, left := t.Parts[0].leaves()
	if left == 0 {
		return nil, 0
	}
	other, right := t.Parts[1].leaves()
	if right != left && right != left+1 || atomName(leaf) != atomName(other) {
		return nil, 0
	}
	return leaf, left + right
}

func (d Dialect) foldType(b *printer, t *Type) (folded bool) {
	leaf, n := t.leaves()
	if n >= longRun {
		b.WriteString("pair(" + d.Format(leaf) + " * " + strconv.Itoa(n) + ")")
	}
	return n >= longRun
}

// foldValue prints a value that is not a list, if it has a long run.
func foldValue(b *printer, t *Type, v *Value) (folded bool) {
	if t.Kind == Bytes || t.Kind == String {
		return foldBytes(b, t, v.Bytes)
	}
	return foldPairs(b, t, v)
}

func foldBytes(b *printer, t *Type, data []byte) (folded bool) {
	var pieces []string
	piece := func(from, to int) string { return formatAtom(t, &Value{Bytes: data[from:to]}) }
	printed := 0
	for start, end := 0, 0; start < len(data); start = end {
		for end < len(data) && data[end] == data[start] {
			end++
		}
		if end-start < longByteRun {
			continue
		}
		if printed < start {
			pieces = append(pieces, piece(printed, start))
		}
		pieces = append(pieces, piece(start, start+1)+" * "+strconv.Itoa(end-start))
		printed = end
	}
	if pieces == nil {
		return false
	}
	if printed < len(data) {
		pieces = append(pieces, piece(printed, len(data)))
	}
	b.WriteString("concat(" + strings.Join(pieces, ",") + ")")
	return true
}

func foldPairs(b *printer, t *Type, v *Value) (folded bool) {
	leaf, n := t.leaves()
	if n < longRun {
		return false
	}
	first := v
	for len(first.Items) > 0 {
		first = &first.Items[0]
	}
	if !v.Equal(new(balanced(*first, n, pairOfValues))) {
		return false
	}
	b.WriteString("(" + formatAtom(leaf, first) + " * " + strconv.Itoa(n) + ")")
	return true
}

// runAt returns the length of the run of equal items from i on if it is long, and else 1.
func runAt(items []Value, i int) int {
	n := 1
	for i+n < len(items) && items[i+n].Equal(&items[i]) {
		n++
	}
	if n < longRun {
		return 1
	}
	return n
}

// footprint is what a copy of v counts against the limit on runs.
func footprint(v *Value) int {
	size := WordBytes + len(v.Bytes)
	for i := range v.Items {
		size += footprint(&v.Items[i])
	}
	return size
}

// times reads the "* n" after an item of that many bytes, if there is one. All the runs of one text share a limit.
func (s *scanner) times(size int) int {
	if !s.accept("*") {
		return 1
	}
	start := s.skip()
	n, err := strconv.Atoi(s.word())
	if err != nil || n < 1 {
		s.backTo(start)
		s.expected("the length of a run")
		return 1
	}
	const limit = MaxParts * WordBytes
	if n > (limit-s.repeated)/max(size, 1) {
		s.tooLarge(start, fmt.Sprintf("runs may make at most %d parts, or %d MiB of bytes", MaxParts, limit>>20))
		return 1
	}
	s.repeated += n * size
	return n
}

// joined reads a byte string: one piece, or concat of pieces and their runs.
func (p *valueParser) joined(piece func() []byte) (v Value) {
	if !p.accept("concat") {
		return Value{Bytes: piece()}
	}
	p.expect("(")
	p.list(")", func() {
		data := piece()
		v.Bytes = append(v.Bytes, bytes.Repeat(data, p.times(len(data)))...)
	})
	return v
}

func (p *typeParser) foldedPairs(start int, leaf parsed) parsed {
	n := p.times(2 * WordBytes)
	if n < 2 || !leaf.Kind.IsAtom() {
		p.failAt(start, "pair(T * n) takes an atom, and at least 2 of it")
		return leaf
	}
	t := balanced(leaf.Type, n, pairOfTypes)
	return parsed{t, t.Depth(), 2*n - 1}
}

// foldedPairs reads (v * n), or nothing.
func (p *valueParser) foldedPairs(t *Type) (v Value, found bool) {
	leaf := t
	for leaf.Kind == Pair {
		leaf = leaf.Parts[0]
	}
	ahead := *p
	ahead.expect("(")
	if !leaf.Kind.IsAtom() || ahead.peek("(") && leaf.Kind != Unit {
		return v, false
	}
	v = ahead.parse(leaf)
	if !ahead.peek("*") {
		return v, false
	}
	*p = ahead
	start := p.skip()
	n := p.times(WordBytes)
	p.expect(")")
	if _, leaves := t.leaves(); leaves != n {
		p.failAt(start, fmt.Sprintf("this pair is no balanced tree of %d equal atoms", n))
	}
	return balanced(v, n, pairOfValues), true
}
