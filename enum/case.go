package enum

import (
	"cmp"
	"math/rand/v2"

	"example.com/abicheck/model"
)

// A Case is a type with one of its values. Cases share memory, so treat one as read-only.
type Case struct {
	Type  *model.Type
	Value model.Value
}

// String prints the case in Solcore's notation.
func (c Case) String() string { return c.Type.String() + " = " + model.FormatValue(c.Type, &c.Value) }

// Compare orders cases from the smallest: by the type's nodes, the value's,
// and then as text. It is a total order, so "the smallest" names one case.
func Compare(a, b Case) int {
	if order := cmp.Or(a.Type.Nodes()-b.Type.Nodes(), a.Value.Nodes()-b.Value.Nodes()); order != 0 {
		return order
	}
	x, y := a.String(), b.String()
	return cmp.Or(len(x)-len(y), cmp.Compare(x, y))
}

// Random draws a case whose type has exactly that depth. Each kind is equally
// likely: a uniform draw over types would be enums all the way down.
func (u *Universe) Random(rng *rand.Rand, depth int) Case {
	t := u.randomType(rng, depth)
	return Case{t, u.RandomValue(rng, t)}
}

func (u *Universe) randomType(rng *rand.Rand, depth int) *model.Type {
	if depth == 0 {
		return pick(rng, u.atoms).node.Type()
	}
	byKind := u.deepKinds
	if depth == 1 {
		byKind = u.kinds
	}
	form := pick(rng, pick(rng, byKind))
	parts := make([]*model.Type, len(form.Parts))
	deepest := rng.IntN(max(len(parts), 1))
	for i := range parts {
		if i == deepest {
			parts[i] = u.randomType(rng, depth-1)
		} else {
			parts[i] = u.randomType(rng, rng.IntN(depth))
		}
	}
	return withParts(form, parts)
}

// groupByKind relies on forms of one kind being neighbours.
func groupByKind(forms []*model.Type, minParts int) (byKind [][]*model.Type) {
	for _, form := range forms {
		switch last := len(byKind) - 1; {
		case len(form.Parts) < minParts:
		case last >= 0 && byKind[last][0].Kind == form.Kind:
			byKind[last] = append(byKind[last], form)
		default:
			byKind = append(byKind, []*model.Type{form})
		}
	}
	return byKind
}

// RandomValue draws a value of any type, from the universe's lengths and atom values.
// Once it has 2^14 nodes its arrays are empty, so that a deep type cannot make it huge.
func (u *Universe) RandomValue(rng *rand.Rand, t *model.Type) model.Value {
	return u.randomValue(rng, t, new(1<<14))
}

func (u *Universe) randomValue(rng *rand.Rand, t *model.Type, budget *int) model.Value {
	if *budget--; t.Kind.IsAtom() {
		return pick(rng, u.Values(t))
	}
	low, high := u.lengths(t)
	if *budget < 0 {
		high = low
	}
	v := model.Value{Choice: rng.IntN(branches(t)), Items: make([]model.Value, low+rng.IntN(high-low+1))}
	for i := range v.Items {
		v.Items[i] = u.randomValue(rng, t.Item(&v, i), budget)
	}
	return v
}

// Redraw returns v with every static part drawn again, which moves no word of its wire.
//
// Deprecated: Only abicheck itself needs this. It stays for compatibility.
func (u *Universe) Redraw(rng *rand.Rand, node *model.Node, v *model.Value) model.Value {
	t := node.Type()
	if !node.Frame().Dynamic {
		return u.RandomValue(rng, t)
	}
	out := *v
	out.Items = make([]model.Value, len(v.Items))
	for i := range v.Items {
		out.Items[i] = u.Redraw(rng, node.Part(partOf(t, v.Choice, i)), &v.Items[i])
	}
	return out
}

// Least returns the first value of any type: empty arrays, first branches, first atom values.
//
// Deprecated: Only abicheck itself needs this. It stays for compatibility.
func (u *Universe) Least(t *model.Type) model.Value {
	if t.Kind.IsAtom() {
		return u.Values(t)[0]
	}
	n, _ := u.lengths(t)
	v := model.Value{Items: make([]model.Value, n)}
	for i := range v.Items {
		v.Items[i] = u.Least(t.Item(&v, i))
	}
	return v
}

func pick[T entry | *model.Type | []*model.Type | model.Value](rng *rand.Rand, from []T) T {
	return from[rng.IntN(len(from))]
}
