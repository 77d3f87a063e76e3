// Package values builds a value of a given type, for code that needs an example of it.
package values

import "example.com/abicheck/model"

// A Recipe gives every type one value. The zero Recipe gives zeros, empty arrays and first branches.
type Recipe struct {
	// Length is that of every array whose type does not fix one.
	Length int
	// LastBranch takes the last branch of every choice.
	LastBranch bool
	// Atom, if set, makes each atom but the unit, from left to right.
	Atom func(t *model.Type) model.Value
}

// Make returns the recipe's value of t.
func (r Recipe) Make(t *model.Type) model.Value {
	if r.Atom != nil && t.Kind.IsAtom() && t.Kind != model.Unit {
		return r.Atom(t)
	}
	branch := 0
	if r.LastBranch && t.Kind.IsChoice() {
		branch = len(t.Parts) - 1
	}
	return Node(t, branch, r.Length, r.Make)
}

// Node returns a value of t whose items are made in order by item. The branch must be 0 unless t is a choice.
// The length counts only if t is an array that does not fix its own.
func Node(t *model.Type, branch, length int, item func(t *model.Type) model.Value) model.Value {
	v := model.Value{Choice: branch}
	for i := range countItems(t, length) {
		v.Items = append(v.Items, item(t.Item(&v, i)))
	}
	return v
}

func countItems(t *model.Type, length int) int {
	switch {
	case t.Kind.IsChoice():
		return 1
	case t.Kind == model.FixedArray:
		return t.Size
	case t.Kind == model.Array:
		return length
	}
	return len(t.Parts)
}

// Weight counts the nodes of a type, with T[k] as k copies of T.
func Weight(t *model.Type) int {
	n := 0
	for _, part := range t.Parts {
		n += Weight(part)
	}
	if t.Kind == model.FixedArray {
		n *= t.Size
	}
	return n + 1
}
