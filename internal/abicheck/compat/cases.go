package compat

import (
	"bytes"
	"slices"

	"example.com/abicheck/internal/common/values"
	"example.com/abicheck/model"
)

// The walks in this file change a value in place, and call a visit for each state of it. They stop when
// that returns false, and they put back what they changed.
type visit func() (goOn bool)

// A palette is what the nodes of a case are drawn from.
type palette struct {
	// numbers are tried in each one-word atom that can hold them, besides its own edges.
	numbers []model.Word
	// lengths are those of arrays, and sizes those of byte strings.
	lengths, sizes []int
	hasZeroBytes   bool
}

// The shapes that are combined. The first are in the scope, and the others are tried as far as work is to spare.
var (
	basicShapes = palette{lengths: []int{0, 1, 2}, sizes: []int{0, 1, 33}}
	moreShapes  = palette{lengths: []int{0, 1, 2, 3}, sizes: []int{0, 1, 2, 32, 33, 64, 256}, hasZeroBytes: true}
)

// paletteFor has the first number past each end of each of the reader's atoms.
func paletteFor(reader *model.Type) palette {
	p := palette{lengths: []int{0, 1, 2, 3}, sizes: []int{0, 1, 31, 32, 33}, hasZeroBytes: true}
	eachType(reader, func(t *model.Type) {
		if t.Bits() == 0 {
			return
		}
		lowest, highest := ends(t)
		p.numbers = add(p.numbers, *highest.AddUint64(&highest, 1), *lowest.SubUint64(&lowest, 1))
	})
	return p
}

func add[T comparable](set []T, more ...T) []T {
	for _, x := range more {
		if !slices.Contains(set, x) {
			set = append(slices.Clip(set), x)
		}
	}
	return set
}

func eachType(t *model.Type, do func(*model.Type)) {
	do(t)
	for _, part := range t.Parts {
		eachType(part, do)
	}
}

// ends returns the range of a one-word atom.
func ends(t *model.Type) (lowest, highest model.Word) {
	highest.Rsh(highest.SetAllOne(), uint(256-t.Bits()))
	switch {
	case len(t.Names) > 0:
		highest.SetUint64(uint64(len(t.Names) - 1))
	case t.Kind == model.Int:
		lowest.Not(highest.Rsh(&highest, 1))
	}
	return lowest, highest
}

func holds(t *model.Type, x model.Word) bool {
	lowest, highest := ends(t)
	if t.Kind == model.Int {
		return !x.Slt(&lowest) && !x.Sgt(&highest)
	}
	return !x.Gt(&highest)
}

// edges returns the values that a one-word atom takes: all of them for a Solidity enum.
func (p *palette) edges(t *model.Type) []model.Word {
	lowest, highest := ends(t)
	var minusOne, topBit model.Word
	edges := add(nil, model.Word{0}, model.Word{1}, *minusOne.SetAllOne(), lowest, highest,
		*topBit.Lsh(topBit.SetOne(), uint(t.Bits()-1)))
	for i := range t.Names {
		edges = add(edges, model.Word{uint64(i)})
	}
	return slices.DeleteFunc(add(edges, p.numbers...), func(x model.Word) bool { return !holds(t, x) })
}

// eachByteString walks text of each size, and zeros, which a reader may take for a small number.
func (p *palette) eachByteString(v *model.Value, next visit) bool {
	visitWith := func(data []byte) bool {
		v.Bytes = data
		return next()
	}
	return every(p.sizes, func(size int) bool {
		triesZeros := size > 0 && p.hasZeroBytes
		return visitWith(bytes.Repeat([]byte("z"), size)) && (!triesZeros || visitWith(make([]byte, size)))
	})
}

// A background makes the value that a node has while another is varied.
type background func(t *model.Type) model.Value

// emptiest is the background of zeros, empty lists and first constructors.
func emptiest(t *model.Type) model.Value { return values.Recipe{}.Make(t) }

// lastChoices is emptiest with the last constructors.
func lastChoices(t *model.Type) model.Value { return values.Recipe{LastBranch: true}.Make(t) }

// A numberer makes atoms that differ from their neighbours, from zero, and from small lengths and tags.
type numberer struct{ made int }

// fullest is the background of such atoms, lists of one element and last constructors.
func (n *numberer) fullest(t *model.Type) model.Value {
	return values.Recipe{Length: 1, LastBranch: true, Atom: n.atom}.Make(t)
}

func (n *numberer) atom(t *model.Type) model.Value {
	const first, span = 5, 120 // so that an int8 holds them all
	x := model.Word{uint64(first + n.made%span)}
	n.made++
	if isByteString(t) {
		return model.Value{Bytes: []byte{byte('a' + n.made%26)}}
	}
	if _, highest := ends(t); !holds(t, x) {
		x = highest
	}
	return model.Value{Word: x}
}

// renumber gives new numbers to the atoms of v that are chosen. No word of the wire moves.
func (n *numberer) renumber(t *model.Type, v *model.Value, isChosen func(*model.Value) bool) {
	if t.Bits() > 0 && isChosen(v) {
		*v = n.fullest(t)
	}
	for i := range v.Items {
		n.renumber(t.Item(v, i), &v.Items[i], isChosen)
	}
}

func anyAtom(*model.Value) bool    { return true }
func zeroAtom(v *model.Value) bool { return v.Word.IsZero() }

// eachAtom walks the edges of each atom that v has, one atom at a time.
func (p *palette) eachAtom(t *model.Type, v *model.Value, next visit) bool {
	if t.Bits() == 0 {
		return eachItem(t, v, func(t *model.Type, v *model.Value) bool { return p.eachAtom(t, v, next) })
	}
	defer restore(v, *v)
	for _, v.Word = range p.edges(t) {
		if !next() {
			return false
		}
	}
	return true
}

func restore(v *model.Value, saved model.Value) { *v = saved }

// fewItems is how many elements at each end of a list are varied one at a time.
const fewItems = 4

func eachItem(t *model.Type, v *model.Value, walk func(*model.Type, *model.Value) bool) bool {
	for i := range v.Items {
		isInMiddle := t.Kind.IsList() && fewItems <= i && i < len(v.Items)-fewItems
		if !isInMiddle && !walk(t.Item(v, i), &v.Items[i]) {
			return false
		}
	}
	return true
}

// eachNode walks all that each node of t can be, one node at a time, with the background in the others.
func (p *palette) eachNode(t *model.Type, v *model.Value, b background, next visit) bool {
	defer restore(v, *v)
	below := func(t *model.Type, v *model.Value) bool { return p.eachNode(t, v, b, next) }
	switch {
	case t.Bits() > 0:
		return p.eachAtom(t, v, next)
	case isByteString(t):
		return p.eachByteString(v, next)
	case t.Kind.IsChoice():
		return every(branches(t), func(branch int) bool {
			*v = values.Node(t, branch, 0, b)
			return next() && eachItem(t, v, below)
		})
	case t.Kind == model.Array:
		return every(p.lengths, func(length int) bool {
			*v = values.Node(t, 0, min(length, fewItems), b)
			for len(v.Items) < length { // copies share their memory, and are not varied
				v.Items = append(v.Items, v.Items[0])
			}
			// Two elements show the stride.
			return next() && (length > 2 || eachItem(t, v, below))
		})
	case t.Kind == model.FixedArray && t.Size > 2*fewItems:
		return eachItem(t, v, below) && p.eachMiddle(t.Parts[0], v.Items[fewItems:t.Size-fewItems], b, next)
	}
	return eachItem(t, v, below)
}

// eachMiddle varies the middle elements of a T[k] together, since a reader may have another type for any of them.
func (p *palette) eachMiddle(element *model.Type, middle []model.Value, b background, next visit) bool {
	defer copy(middle, slices.Clone(middle))
	return p.eachNode(element, &middle[0], b, func() bool {
		for i := range middle {
			middle[i] = middle[0]
		}
		return next()
	})
}

func every[T any](all []T, ok func(T) bool) bool {
	return !slices.ContainsFunc(all, func(x T) bool { return !ok(x) })
}

func branches(t *model.Type) []int {
	all := make([]int, len(t.Parts))
	for i := range all {
		all[i] = i
	}
	return all
}

// eachShape walks every combination of constructors, lengths and byte strings. The one-word atoms stay zero.
func (p *palette) eachShape(t *model.Type, v *model.Value, next visit) bool {
	if hasOneShape(t) {
		return next()
	}
	defer restore(v, *v)
	switch {
	case isByteString(t):
		return p.eachByteString(v, next)
	case t.Kind.IsChoice():
		return every(branches(t), func(branch int) bool {
			*v = values.Node(t, branch, 0, emptiest)
			return p.eachShapeFrom(t, v, 0, next)
		})
	case t.Kind == model.Array:
		return every(p.lengths, func(length int) bool {
			*v = values.Node(t, 0, length, emptiest)
			return p.eachShapeFrom(t, v, 0, next)
		})
	}
	return p.eachShapeFrom(t, v, 0, next)
}

func (p *palette) eachShapeFrom(t *model.Type, v *model.Value, i int, next visit) bool {
	if i == len(v.Items) {
		return next()
	}
	return p.eachShape(t.Item(v, i), &v.Items[i], func() bool { return p.eachShapeFrom(t, v, i+1, next) })
}

func hasOneShape(t *model.Type) bool {
	varies := isByteString(t) || t.Kind == model.Array || t.Kind.IsChoice() && !isStruct(t)
	return !varies && every(t.Parts, hasOneShape)
}
