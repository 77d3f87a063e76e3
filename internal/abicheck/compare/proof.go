package compare

import (
	"fmt"
	"slices"
	"strings"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/abicheck/prove"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/model"
)

// A Proof says for which types the bytes are equal, whatever their depth, lengths and values.
// Each form that both sides have is in Equal, Differ or Undecided, or its types are divided among those.
type Proof struct {
	Solver string `json:"solver"`
	// Equal has the forms from which those types are built.
	Equal []string `json:"equal"`
	// Differ has those whose steps fail, where a case on the real codecs has confirmed the rule's difference.
	Differ    []string    `json:"differ,omitempty"`
	Undecided []Undecided `json:"undecided,omitempty"`
	// Unrolled has the loops that were run for only the first few lengths, which bounds Equal.
	Unrolled []string `json:"unrolled,omitempty"`
	// Unshared has the forms that only one side has.
	Unshared []string `json:"unshared,omitempty"`
}

// An Undecided is a form that is neither proved equal nor shown to differ.
type Undecided struct {
	Form string `json:"form"`
	Why  string `json:"why"`
}

func (c *comparison) prove(o prove.EqualOptions, differing []enum.Case) (*Proof, error) {
	equality, err := prove.Equal(c.ctx, o)
	if err != nil {
		return nil, err
	}
	if err := c.crossCheck(equality, differing); err != nil {
		return nil, err
	}
	p := &Proof{Solver: equality.Solver, Equal: []string{}, Unshared: equality.Unshared}
	var open []string
	for _, form := range equality.Forms {
		if form.Open != nil {
			open = append(open, c.ruleOf(form.Form))
		}
	}
	for _, form := range equality.Forms {
		p.Equal = append(p.Equal, form.Equal...)
		if form.Unrolled != "" && !slices.Contains(p.Unrolled, form.Unrolled) {
			p.Unrolled = append(p.Unrolled, form.Unrolled)
		}
		switch {
		case form.Open == nil:
		case c.confirm(form, open):
			p.Differ = append(p.Differ, form.Open...)
		default:
			p.Undecided = append(p.Undecided, Undecided{strings.Join(form.Open, ", "), form.Why})
		}
	}
	return p, nil
}

// crossCheck holds the proof to the cases: none may differ if all its forms were proved equal.
func (c *comparison) crossCheck(equality *prove.Equality, differing []enum.Case) error {
	isProved := map[string]bool{}
	for _, form := range equality.Forms {
		// Two dialects may hash other tags, of which the proof says nothing.
		mayHaveOtherTags := form.Kind == model.Enum && c.codecs[0].Dialect() != c.codecs[1].Dialect()
		isProved[form.Name] = form.Open == nil && form.Unrolled == "" && !mayHaveOtherTags
	}
	isOpen := func(t *model.Type) bool { return !isProved[c.dialect.FormOf(t).Name] }
	for _, x := range differing {
		if !suite.Has(x.Type, isOpen) {
			t, v := c.dialect.FormatShort(x.Type, &x.Value)
			return fmt.Errorf("%s = %s differs, though the proof has it as equal: please report this bug", t, v)
		}
	}
	return nil
}

// ruleOf returns the rule that lays out a form in the cases' grammar.
func (c *comparison) ruleOf(form model.Form) string {
	if isTuple := form.Kind == model.Tuple && !form.Arguments; isTuple && !c.dialect.IsSolidity() {
		return c.dialect.FormOf(&model.Type{Kind: model.Tup, Parts: make([]*model.Type, 1)}).Rule
	}
	return form.Rule
}

// confirm looks for a case on which the real codecs differ because of the form's rule.
func (c *comparison) confirm(form prove.FormEquality, open []string) bool {
	rule := c.ruleOf(form.Form)
	// Between two languages a known difference may come from a part that they do not share.
	if c.isBlamed(rule) && c.isOneLanguage() {
		return true
	}
	others := slices.DeleteFunc(slices.Clone(open), func(other string) bool { return other == rule })
	shows := func(x enum.Case) bool {
		isOnlySuspect := c.hasAny(x, rule) && !c.hasAny(x, others...)
		return c.changesAlone(rule, x) || isOnlySuspect && c.differs(x)
	}
	var confirmed []enum.Case
	for _, x := range form.Cases {
		if !c.isOneLanguage() {
			x = chained(x)
		}
		if c.ctx.Err() == nil && shows(x) {
			confirmed = append(confirmed, x)
		}
	}
	if confirmed != nil && !c.isBlamed(rule) {
		c.add(rule, slices.MinFunc(confirmed, enum.Compare), shows)
	}
	return confirmed != nil
}
