package suite

import (
	"slices"

	"example.com/abicheck/enum"
	"example.com/abicheck/model"
)

// fineNodes is the size of the largest value that is shrunk an item at a time.
const fineNodes = 80

// Smaller returns the round trips that are one edit from t, smallest first.
func (s *Suite) Smaller(t Task) (tasks []Task) {
	cases := halves(t.Case)
	if t.Value.Nodes() <= fineNodes {
		cases = s.Universe.Smaller(t.Case)
	}
	for _, c := range cases {
		if !t.HasList() {
			tasks = append(tasks, Task{Case: c})
		} else if c.Type.Kind == model.Tuple {
			tasks = append(tasks, Task{c, Operation{Op: t.Op}})
		}
	}
	for i := 0; t.HasList() && i < len(t.Type.Parts); i++ { // the list may have nothing to do with it
		tasks = slices.Insert(tasks, i, Task{Case: enum.Case{Type: t.Type.Parts[i], Value: t.Value.Items[i]}})
	}
	return slices.DeleteFunc(tasks, func(smaller Task) bool { return !s.Fits(smaller) })
}

// halves returns the first items of a large case, each alone, and the case with fewer items.
func halves(c enum.Case) (cases []enum.Case) {
	items := c.Value.Items
	for i := range min(len(items), 8) {
		cases = append(cases, enum.Case{Type: c.Type.Item(&c.Value, i), Value: items[i]})
	}
	canCut := c.Type.Kind.IsList() || c.Type.Kind == model.Tuple
	for cut := (len(items) + 1) / 2; cut > 0 && canCut; cut /= 2 {
		t, n := *c.Type, len(items)-cut
		switch t.Kind {
		case model.FixedArray:
			t.Size = n
		case model.Tuple:
			t.Parts, t.Names = t.Parts[:n], nil
		}
		cases = append(cases, enum.Case{Type: &t, Value: model.Value{Items: items[:n]}})
	}
	return cases
}

// Swapped returns the task with every atom replaced by another of the same layout.
// If that diverges too, then the atoms are not the cause.
func Swapped(t Task) Task {
	t.Type, t.Damaged = swappedType(t.Type), nil
	t.Value = Distinct(t.Type, t.Value)
	return t
}

func swappedType(t *model.Type) *model.Type {
	switch {
	case t.Kind == model.Bytes:
		return &model.Type{Kind: model.String}
	case t.Kind == model.String:
		return &model.Type{Kind: model.Bytes}
	case t.Kind == model.Uint && t.Size == 256:
		return &model.Type{Kind: model.Address}
	case t.Bits() > 0:
		return &model.Type{Kind: model.Uint, Size: 256}
	}
	out := *t
	out.Parts = make([]*model.Type, len(t.Parts))
	for i, part := range t.Parts {
		out.Parts[i] = swappedType(part)
	}
	return &out
}
