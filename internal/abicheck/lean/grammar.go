package lean

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/laws"
	"example.com/abicheck/model"
)

// A grammar is the forms of a dialect that Lean can express, with their rules in Lean and in Go.
type grammar struct {
	dialect model.Dialect
	forms   []form
	codec   *model.Codec
	// stock and own define the rules' functions, and text defines the forms.
	stock, own, text string
	// gaps has what could not be said in Lean.
	gaps []laws.LeanFailure
}

type form struct {
	model.Form
	// shape and rule are in Lean.
	shape, rule string
	// isChanged is set if one of the rule's functions is the user's.
	isChanged bool
	// where has the lines of those functions, or else of all three.
	where []string
}

// identifier is the form's name in Lean.
func identifier(f model.Form) string {
	if f.Kind == model.Function { // the one form whose rule is another's
		return "Function"
	}
	return f.Rule
}

// A shape is one of Spec's, with the forms that it can stand for.
type shape struct {
	name  string
	kinds []model.Kind
	// parts is the least number of parts, and isOpen is set if there may be more.
	parts                         int
	isOpen, arguments, enumerated bool
}

var shapes = []shape{
	{name: "unit", kinds: []model.Kind{model.Unit}},
	{name: "unsigned", kinds: []model.Kind{model.Uint, model.Bool, model.Address, model.FixedBytes, model.Function}},
	{name: "signed", kinds: []model.Kind{model.Int}},
	{name: "member", kinds: []model.Kind{model.Uint}, enumerated: true},
	{name: "bytes", kinds: []model.Kind{model.Bytes, model.String}},
	{name: "pair", kinds: []model.Kind{model.Pair}, parts: 2},
	{name: "tup", kinds: []model.Kind{model.Tup}, parts: 1},
	{name: "tuple", kinds: []model.Kind{model.Tuple}, isOpen: true},
	{name: "arguments", kinds: []model.Kind{model.Tuple}, isOpen: true, arguments: true},
	{name: "struct", kinds: []model.Kind{model.Enum}, parts: 1},
	{name: "sum", kinds: []model.Kind{model.Sum}, parts: 2},
	{name: "enum", kinds: []model.Kind{model.Enum}, parts: 2, isOpen: true},
	{name: "array", kinds: []model.Kind{model.Array}, parts: 1},
	{name: "fixedArray", kinds: []model.Kind{model.FixedArray}, parts: 1},
}

// shapeOf returns the form's shape in Lean, if there is one that has all its types.
func shapeOf(f model.Form) (text string, found bool) {
	i := slices.IndexFunc(shapes, func(s shape) bool {
		hasParts := s.parts == f.MinParts && s.isOpen == (f.MaxParts > f.MinParts)
		hasMarks := s.arguments == f.Arguments && s.enumerated == f.Enumerated
		return slices.Contains(s.kinds, f.Kind) && hasParts && hasMarks
	})
	if i < 0 {
		return "", false
	}
	var widths []string
	for _, outline := range f.Outlines(0) {
		if outline.Bits() > 0 && !f.Enumerated {
			widths = append(widths, strconv.Itoa(outline.Bits()))
		}
	}
	if widths == nil {
		return "." + shapes[i].name, true
	}
	return "(." + shapes[i].name + " " + list(widths) + ")", true
}

func translate(rules *interp.Rules) *grammar {
	compiled := rules.Mixed()
	compiled.Waived = "" // the theorem has every side condition
	g := &grammar{dialect: rules.Dialect, codec: compiled.Codec()}
	t := newTranslator(rules.Syntax())
	var all []string
	for _, f := range rules.Dialect.Forms() {
		shape, found := shapeOf(f)
		if !found {
			g.gaps = append(g.gaps, laws.LeanFailure{Where: pathOf("Spec"),
				Says: "Lean's model has no shape for the form " + f.Name + "."})
			continue
		}
		translated := t.form(f, shape, rules.For(f))
		g.forms = append(g.forms, translated)
		all = append(all, "Forms."+identifier(f))
		g.text += fmt.Sprintf("\n/-- %s -/\ndef Forms.%s : Form := ⟨%s,\n  %s, %d⟩\n",
			f.Name, identifier(f), shape, translated.rule, cmp.Or(rules.TagBytes(), model.WordBytes))
	}
	g.text += "\ndef grammar : List Form := " + list(all) + "\n"
	g.stock, g.own = t.stock.String(), t.own.String()
	g.gaps = append(g.gaps, t.failures...)
	return g
}

// form translates the rule of a row of the grammar.
func (t *translator) form(row model.Form, shape string, r interp.Rule) form {
	var names, stock, changed []string
	for _, known := range r.Functions() {
		f := known.Function()
		names = append(names, t.define(f))
		if line := t.Where(f.Header().Pos()); f.IsStock() {
			stock = append(stock, line)
		} else {
			changed = append(changed, line)
		}
	}
	translated := form{Form: row, shape: shape, rule: "⟨" + strings.Join(names, ", ") + "⟩", where: stock}
	if changed != nil {
		translated.isChanged, translated.where = true, changed
	}
	return translated
}
