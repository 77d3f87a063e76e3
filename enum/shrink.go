package enum

import (
	"slices"
	"strings"

	"example.com/abicheck/model"
)

// Shrink returns a smallest case that fails, among those that it reaches from c by small edits.
func (u *Universe) Shrink(c Case, fails func(Case) bool) Case {
	for {
		smaller := u.Smaller(c)
		i := slices.IndexFunc(smaller, fails)
		if i < 0 {
			return c
		}
		c = smaller[i]
	}
}

// Smaller returns the cases that are one edit from c and before it in the order
// of [Compare], smallest first. They are in the universe if c is.
//
// Deprecated: Only abicheck itself needs this. It stays for compatibility.
func (u *Universe) Smaller(c Case) []Case {
	var out []Case
	for _, e := range u.typeEdits(c.Type) {
		out = append(out, Case{e.typ, e.carry(c.Value)})
	}
	for _, v := range u.valueEdits(c.Type, c.Value) {
		out = append(out, Case{c.Type, v})
	}
	out = slices.DeleteFunc(out, func(x Case) bool { return Compare(x, c) >= 0 })
	slices.SortFunc(out, Compare)
	return slices.CompactFunc(out, func(a, b Case) bool { return Compare(a, b) == 0 })
}

// An edit is a new type, with a way to carry any value of the old one over.
// Under an array it is applied to every element.
type edit struct {
	typ   *model.Type
	carry func(model.Value) model.Value
}

func (u *Universe) typeEdits(t *model.Type) (edits []edit) {
	for _, atom := range u.atoms {
		for _, v := range atom.values {
			edits = append(edits, edit{atom.node.Type(), func(model.Value) model.Value { return v }})
		}
		// Keeping the number keeps elements that differed apart.
		if to := atom.node.Type(); t.Bits() > 0 && to.Bits() > 0 && len(atom.values) > 1 {
			edits = append(edits, edit{to, func(v model.Value) model.Value {
				return atom.values[min(v.Word.BitLen(), 1)]
			}})
		}
	}
	for i, part := range t.Parts {
		edits = append(edits, u.hoist(t, i, true), u.hoist(t, i, false))
		if e, ok := u.drop(t, i); ok {
			edits = append(edits, e)
		}
		for _, e := range u.typeEdits(part) {
			edits = append(edits, editPart(t, i, e))
		}
	}
	return edits
}

// hoist replaces t by its part i, and a value by its first or last item of that part.
func (u *Universe) hoist(t *model.Type, i int, first bool) edit {
	return edit{t.Parts[i], func(v model.Value) model.Value {
		for j := range v.Items {
			if !first {
				j = len(v.Items) - 1 - j
			}
			if partOf(t, v.Choice, j) == i {
				return v.Items[j]
			}
		}
		return u.Least(t.Parts[i])
	}}
}

// drop removes a tuple's member, an enum's constructor or the last element of a T[k].
func (u *Universe) drop(t *model.Type, i int) (edit, bool) {
	less := withParts(t, without(t.Parts, i))
	switch {
	case t.Kind == model.Tuple:
		less.Names = nil
		return edit{less, func(v model.Value) model.Value { return model.Value{Items: without(v.Items, i)} }}, true
	case t.Kind == model.FixedArray && t.Size > 0:
		less.Parts, less.Size = t.Parts, t.Size-1
		return edit{less, func(v model.Value) model.Value { return model.Value{Items: v.Items[:less.Size]} }}, true
	case t.Kind == model.Enum && len(t.Parts) > max(u.bounds.MinCtors, 1):
		if less.Names = without(t.Names, i); strings.HasPrefix(alphabet, strings.Join(t.Names, "")) {
			less.Names = t.Names[:len(less.Parts)]
		}
		return edit{less, func(v model.Value) model.Value {
			if v.Choice == i {
				return u.Least(less)
			}
			if v.Choice > i {
				v.Choice--
			}
			return v
		}}, true
	}
	return edit{}, false
}

func editPart(t *model.Type, i int, e edit) edit {
	parts := slices.Clone(t.Parts)
	parts[i] = e.typ
	return edit{withParts(t, parts), func(v model.Value) model.Value {
		v.Items = slices.Clone(v.Items)
		for j := range v.Items {
			if partOf(t, v.Choice, j) == i {
				v.Items[j] = e.carry(v.Items[j])
			}
		}
		return v
	}}
}

func (u *Universe) valueEdits(t *model.Type, v model.Value) []model.Value {
	if t.Kind.IsAtom() {
		return u.Values(t)
	}
	out := []model.Value{u.Least(t)}
	for i := 0; t.Kind.IsChoice() && i < len(t.Parts); i++ {
		out = append(out, model.Value{Choice: i, Items: []model.Value{u.Least(t.Parts[i])}})
	}
	for i := range v.Items {
		if t.Kind.HasLength() {
			out = append(out, model.Value{Items: without(v.Items, i)})
		}
		for _, item := range u.valueEdits(t.Item(&v, i), v.Items[i]) {
			edited := model.Value{Choice: v.Choice, Items: slices.Clone(v.Items)}
			edited.Items[i] = item
			out = append(out, edited)
		}
	}
	return out
}

func without[T *model.Type | model.Value | string](s []T, i int) []T {
	return slices.Delete(slices.Clone(s), i, i+1)
}
