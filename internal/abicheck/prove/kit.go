package prove

import (
	"bytes"
	"slices"

	"example.com/abicheck/enum"
	"example.com/abicheck/model"
)

// A kit makes cases of a given width or length. It picks its pieces from the grammar by what they are like.
type kit struct {
	codec *model.Codec
	// These are outlines: the widest unsigned number, a type with no content, a byte string, a list of any
	// length, a list whose type gives its length, and a product of two. The grammar need not have a sized list.
	word, nothing, blob, list, sized, couple *model.Type
	// takesMany is set if the product may have more parts than two.
	takesMany bool
	// leaves counts the runs of words made so far, so that each can have a number of its own.
	leaves uint64
}

func newKit(codec *model.Codec) *kit {
	const fewParts = 2
	forms := formsOf(codec.Dialect(), fewParts)
	first := func(is func(f form) bool) (found form) {
		if i := slices.IndexFunc(forms, func(f form) bool { return !f.row.Arguments && is(f) }); i >= 0 {
			return forms[i]
		}
		return found
	}
	couple := first(func(f form) bool { return len(f.Parts) == fewParts && !f.Kind.IsChoice() })
	return &kit{codec: codec, couple: couple.Type, takesMany: couple.row.MaxParts > fewParts,
		word:    first(func(f form) bool { return f.Bits() == 256 && !f.Kind.IsSigned() }).Type,
		nothing: first(func(f form) bool { return len(f.Parts) == 0 && f.Bits() == 0 && !f.isByteString() }).Type,
		blob:    first(form.isByteString).Type,
		list:    first(func(f form) bool { return f.Kind.HasLength() }).Type,
		sized:   first(form.isSized).Type,
	}
}

// fill gives an outline that is no list its parts. A choice takes that branch.
func fill(outline *model.Type, branch int, parts ...enum.Case) enum.Case {
	t := *outline
	t.Parts = nil
	c := enum.Case{Type: &t, Value: model.Value{Choice: branch}}
	for i, part := range parts {
		t.Parts = append(t.Parts, part.Type)
		if i == branch || !t.Kind.IsChoice() {
			c.Value.Items = append(c.Value.Items, part.Value)
		}
	}
	return c
}

// fillList makes a list of n elements of one type. The last of the given ones repeats.
func fillList(outline *model.Type, n int, elements ...enum.Case) enum.Case {
	t := *outline
	t.Parts = []*model.Type{elements[0].Type}
	if !t.Kind.HasLength() {
		t.Size = n
	}
	c := enum.Case{Type: &t}
	for i := range n {
		c.Value.Items = append(c.Value.Items, elements[min(i, len(elements)-1)].Value)
	}
	return c
}

// byteString is a run of one byte, which prints folded.
func byteString(t *model.Type, n int) enum.Case {
	return enum.Case{Type: t, Value: model.Value{Bytes: bytes.Repeat([]byte("a"), n)}}
}

func (k *kit) leaf() enum.Case {
	k.leaves++
	return enum.Case{Type: k.word, Value: model.Value{Word: model.Word{k.leaves}}}
}

// static returns a static case of that many words.
func (k *kit) static(words int) enum.Case {
	switch {
	case words < 1:
		return enum.Case{Type: k.nothing}
	case words > 1 && k.sized != nil:
		return fillList(k.sized, words, k.leaf())
	}
	return k.tree(k.leaf(), words)
}

// tree is a balanced one over n equal leaves, which prints folded.
func (k *kit) tree(leaf enum.Case, n int) enum.Case {
	if n == 1 {
		return leaf
	}
	left := k.tree(leaf, n/2)
	if n%2 == 0 {
		return k.sideBySide(left, left)
	}
	return k.sideBySide(left, k.tree(leaf, n-n/2))
}

// array returns a dynamic case with that many words of tail, or with as few as it can have.
func (k *kit) array(tail int) enum.Case { return fillList(k.list, tail-1, k.leaf()) }

// dynamic is array with a head of that many words.
func (k *kit) dynamic(head, tail int, spread bool) enum.Case {
	c := k.array(tail)
	if n, err := k.codec.Compile(c.Type); err == nil && (head > n.Frame().Head || spread) {
		return k.sideBySide(k.static(head-n.Frame().Head), c)
	}
	return c
}

// sideBySide puts cases in one head area.
func (k *kit) sideBySide(cases ...enum.Case) enum.Case {
	if len(cases) == 1 {
		return cases[0]
	}
	if k.takesMany {
		return fill(k.couple, 0, cases...)
	}
	return fill(k.couple, 0, cases[0], k.sideBySide(cases[1:]...))
}
