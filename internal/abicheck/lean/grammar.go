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

// A grammar is the forms of a dialect that Lean can express.
type grammar struct {
	dialect model.Dialect
	forms   []form
}

type form struct {
	model.Form
	step step
}

// A step is the proof of the induction's step for one shape and rule. Forms that have both alike share it.
type step struct {
	// form is the name of the first that has it.
	form, module, theorem string
	// where has the lines of the rule's changed functions, or of all three if none is changed.
	where []string
}

// identifier is the form's name in Lean.
func identifier(f model.Form) string {
	if f.Kind == model.Function { // the one form whose rule is another's
		return "Function"
	}
	return f.Rule
}

func allStepPaths() (paths []string) {
	for _, d := range model.Dialects() {
		for _, f := range d.Forms() {
			paths = append(paths, pathOf("Step."+identifier(f)))
		}
	}
	return paths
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

// addRules writes the rules, the grammar and a step for each form.
func (p *Project) addRules(rules *interp.Rules) *grammar {
	g, t := &grammar{dialect: rules.Dialect}, newTranslator(rules.Syntax())
	var text strings.Builder
	var all []string
	shared := map[string]step{}
	for _, f := range rules.Dialect.Forms() {
		shape, found := shapeOf(f)
		if !found {
			p.gaps = append(p.gaps, laws.LeanFailure{Where: pathOf("Spec"),
				Says: "Lean's model has no shape for the form " + f.Name + "."})
			continue
		}
		rule, where := t.rule(rules.For(f))
		if shared[shape+rule].module == "" {
			shared[shape+rule] = p.addStep(f, shape, rule, where)
		}
		g.forms = append(g.forms, form{f, shared[shape+rule]})
		all = append(all, "Forms."+identifier(f))
		fmt.Fprintf(&text, "\n/-- %s -/\ndef Forms.%s : Form := ⟨%s,\n  %s, %d⟩\n",
			f.Name, identifier(f), shape, rule, cmp.Or(rules.TagBytes(), model.WordBytes))
	}
	text.WriteString("\ndef grammar : List Form := " + list(all) + "\n")
	p.addModule("Grammar", "The forms of the dialect "+rules.Dialect.String()+", with their rules.", text.String(), "Own")
	p.addModule("Stock", "The dialects' own rules, translated from Go.", t.stock.String(), "Spec")
	p.addModule("Own", "The changed rules, translated from Go.", t.own.String(), "Stock")
	p.gaps = append(p.gaps, t.failures...)
	return g
}

// rule returns a rule in Lean, and the lines to blame for it.
func (t *translator) rule(r interp.Rule) (text string, where []string) {
	var names, stock []string
	for _, known := range r.Functions() {
		f := known.Function()
		names = append(names, t.define(f))
		if line := t.Where(f.Header().Pos()); f.IsStock() {
			stock = append(stock, line)
		} else {
			where = append(where, line)
		}
	}
	if where == nil {
		where = stock
	}
	return "⟨" + strings.Join(names, ", ") + "⟩", where
}

// stepHeartbeats bounds the work of one step. The dearest stock step takes a small part of it.
const stepHeartbeats = 1_000_000

func (p *Project) addStep(f model.Form, shape, rule string, where []string) step {
	name := identifier(f)
	s := step{form: f.Name, module: "Step." + name, theorem: "Proof." + name, where: where}
	imports := []string{"Loops"}
	if strings.Contains(rule, "Own.") {
		imports = append(imports, "Own")
	}
	text := fmt.Sprintf("\nset_option maxHeartbeats %d in\ntheorem %s : Step %s %s := by\n  step\n",
		stepHeartbeats, s.theorem, rule, shape)
	byHand := "Hand." + name
	p.addModule(s.module, "The step for "+f.Name+". A copy in `"+pathOf(byHand)+"` is used instead, and is yours "+
		"to edit.", text, imports...)
	if p.has(pathOf(byHand)) {
		s.module = byHand
	}
	p.steps[pathOf(s.module)] = s
	return s
}
