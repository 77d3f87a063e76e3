package compare

import (
	"slices"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/internal/common/values"
	"example.com/abicheck/model"
)

// cases returns every atom of the grammar at its ends, the cover suite, and argument lists of its smallest cases.
func (c *comparison) cases(depth int) ([]enum.Case, error) {
	cover, err := c.suite.Cover(c.ctx, depth)
	if err != nil {
		return nil, err
	}
	var atoms, lists []enum.Case
	for _, form := range c.dialect.Forms() {
		if form.Kind.IsAtom() {
			atoms = append(atoms, c.atomsOf(form)...)
		}
	}
	arguments := model.Type{Kind: model.Tuple, Arguments: true}
	lists = append(lists, product(arguments))
	small := slices.DeleteFunc(slices.Clone(cover), func(x enum.Case) bool {
		// Between two languages, an outermost pair is an argument list already.
		isList := x.Type.Kind == model.Pair && !c.isOneLanguage()
		return x.Type.Depth() > 1 || isList
	})
	for i, x := range small {
		lists = append(lists, product(arguments, x), product(arguments, x, small[(i+1)%len(small)]))
	}
	return slices.Concat(atoms, cover, lists), nil
}

func (c *comparison) atomsOf(form model.Form) (cases []enum.Case) {
	for _, t := range form.Outlines(0) {
		values := c.suite.Universe.Values(t)
		if form.Enumerated {
			values = []model.Value{{}, {Word: model.Word{uint64(len(t.Names) - 1)}}}
		}
		for _, v := range values {
			cases = append(cases, enum.Case{Type: t, Value: v})
		}
	}
	return cases
}

// product gives an outline its parts.
func product(outline model.Type, parts ...enum.Case) enum.Case {
	x := enum.Case{Type: &outline}
	for _, part := range parts {
		x.Type.Parts = append(x.Type.Parts, part.Type)
		x.Value.Items = append(x.Value.Items, part.Value)
	}
	return x
}

// formsIn returns the form of each node that has a value in the case.
func (c *comparison) formsIn(x enum.Case) (forms []model.Form) {
	var visit func(t *model.Type, v *model.Value)
	seen := map[*model.Type]bool{}
	visit = func(t *model.Type, v *model.Value) {
		if !seen[t] {
			seen[t] = true
			forms = append(forms, c.dialect.FormOf(t))
		}
		for i := range v.Items {
			visit(t.Item(v, i), &v.Items[i])
		}
	}
	visit(x.Type, &x.Value)
	return forms
}

// formsNotIn names the forms of the grammar that no case has. Solidity lacks the choices, which are left out.
func (c *comparison) formsNotIn(cases []enum.Case) (names []string) {
	isRun := map[string]bool{}
	for _, x := range cases {
		for _, form := range c.formsIn(x) {
			isRun[form.Name] = true
		}
	}
	for _, form := range c.dialect.Forms() {
		isLeftOut := !c.isOneLanguage() && form.Kind.IsChoice() && form.MaxParts > 1
		if !isRun[form.Name] && !isLeftOut {
			names = append(names, form.Name)
		}
	}
	return names
}

// fullCase returns a case with an element in every array, and the last branch of every choice.
func fullCase(t *model.Type) enum.Case {
	full := values.Recipe{Length: 1, LastBranch: true}.Make(t)
	return enum.Case{Type: t, Value: suite.Distinct(t, full)}
}
