// Package reach keeps a run from being green for a rule that it never ran.
//
// [Widen] grows a scope, before the run, to the forms whose rules were changed. A [Watch] then sees
// which changed rules the run really called. The verdict rests on the watch alone, so a form that
// Widen misses, or cannot add, makes the run incomplete.
package reach

import (
	"slices"

	"example.com/abicheck/enum"
	"example.com/abicheck/model"
)

// IsChanged reports whether a node of the form runs on anything that is not the dialect's own.
func IsChanged(rules *model.Rules, f model.Form) bool {
	changes := rules.Changes()
	return slices.ContainsFunc(rules.Uses(f), func(name string) bool { return slices.Contains(changes, name) })
}

// Widen returns bounds that also have each form with a changed rule, and the names of the forms that it added.
// It leaves the depth as it is, and cannot add an atom that the word is too narrow for.
func Widen(rules *model.Rules, u *enum.Universe) (b enum.Bounds, added []string) {
	b = u.Bounds()
	for _, f := range rules.Dialect.Forms() {
		if !u.Has(f) && IsChanged(rules, f) && add(&b, u.Codec(), f) {
			added = append(added, f.Name)
		}
	}
	return b, added
}

func add(b *enum.Bounds, codec *model.Codec, f model.Form) (ok bool) {
	switch {
	case f.Kind.IsAtom():
		atoms := Atoms(f)
		if _, err := codec.Compile(atoms[0]); err != nil {
			return false
		}
		b.Atoms = slices.Concat(b.Atoms, atoms)
	case f.Kind == model.Enum && b.Depth != 0:
		if b.MaxCtors == 0 {
			b.MinCtors = f.MinParts
		}
		b.MinCtors, b.MaxCtors = min(b.MinCtors, f.MinParts), max(b.MaxCtors, f.MinParts)
	default:
		return false
	}
	return true
}

// Atoms returns the types that stand for a form of atoms in a scope: the narrowest that has two values, and the widest.
func Atoms(f model.Form) []*model.Type {
	outlines := f.Outlines(0)
	if f.Enumerated {
		outlines = outlines[1:3] // the widest would fill a report with its names
	}
	return slices.Compact([]*model.Type{outlines[0], outlines[len(outlines)-1]})
}
