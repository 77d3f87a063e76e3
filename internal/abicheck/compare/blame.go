package compare

import (
	"reflect"
	"slices"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/model"
)

// A difference is the smallest case that is put down to one rule, a field of [model.Rules].
type difference struct {
	rule     string
	smallest enum.Case
}

func (c *comparison) isBlamed(rule string) bool {
	return slices.ContainsFunc(c.found, func(d difference) bool { return d.rule == rule })
}

// blame finds the rules that make the cases differ. A rule is to blame if it changes a wire by itself, among
// either side's rules. That cannot be tried between two languages, and it misses two rules that matter only together.
// So a rule is also to blame for a case that it tops, if no part differs and the other rules do not account for it.
func (c *comparison) blame(differing []enum.Case) {
	for _, x := range differing {
		if c.ctx.Err() != nil {
			break
		}
		own, isTried := c.encode(x), map[string]bool{}
		for _, form := range c.formsIn(x) {
			isOpen := !isTried[form.Rule] && !c.isBlamed(form.Rule)
			isTried[form.Rule] = true
			if isOpen && c.changes(form.Rule, x, own) {
				c.add(form.Rule, x, func(x enum.Case) bool { return c.changesAlone(form.Rule, x) })
			}
		}
	}
	var blamed []string
	for _, d := range c.found {
		blamed = append(blamed, d.rule)
	}
	accounted := c.hybrid(0, blamed...)
	for _, x := range differing {
		rule := c.dialect.FormOf(x.Type).Rule
		isOwn := func(x enum.Case) bool {
			isLeftOver := accounted == nil || encodings{c.encodeIn(accounted, x), c.encodeIn(c.codecs[1], x)}.differ()
			return isLeftOver && c.startsAt(rule, x)
		}
		if c.ctx.Err() == nil && !c.isBlamed(rule) && isOwn(x) {
			c.add(rule, x, isOwn)
		}
	}
	// Whatever is left is still a difference, though no one rule is to blame.
	if len(c.found) == 0 && len(differing) > 0 {
		c.add(c.dialect.FormOf(differing[0].Type).Rule, differing[0], c.differs)
	}
}

// maxShrunk is the size of the largest case that is shrunk. The solver's larger ones are the smallest already.
const maxShrunk = 80

// shrink also gives the case atoms that differ, if it still shows the same with those.
func (c *comparison) shrink(x enum.Case, shows func(enum.Case) bool) enum.Case {
	if x.Type.Nodes()+x.Value.Nodes() > maxShrunk {
		return x
	}
	x = c.suite.Universe.Shrink(x, shows)
	if dressed := (enum.Case{Type: x.Type, Value: suite.Distinct(x.Type, x.Value)}); shows(dressed) {
		return dressed
	}
	return x
}

func (c *comparison) add(rule string, x enum.Case, shows func(enum.Case) bool) {
	c.found = append(c.found, difference{rule, c.shrink(x, shows)})
}

// changesAlone reports whether a case differs, and each side's wire changes when it takes just this rule of the other.
func (c *comparison) changesAlone(rule string, x enum.Case) bool {
	return c.changes(rule, x, c.encode(x))
}

// changes is changesAlone for a caller that has the case's own encodings.
func (c *comparison) changes(rule string, x enum.Case, own encodings) bool {
	if !c.isOneLanguage() {
		return false
	}
	if _, isMade := c.hybrids[rule]; !isMade {
		c.hybrids[rule] = [2]*model.Codec{c.hybrid(0, rule), c.hybrid(1, rule)}
	}
	changes := func(side int) bool { return encodings{own[side], c.encodeIn(c.hybrids[rule][side], x)}.differ() }
	return own.differ() && changes(0) && changes(1)
}

// hybrid returns one side's rules with some of the other's. There is none between two languages.
func (c *comparison) hybrid(side int, taken ...string) *model.Codec {
	if !c.isOneLanguage() {
		return nil
	}
	mixed := c.sides[side].Rules
	for _, form := range c.dialect.Forms() {
		from := &c.sides[side].Rules
		if slices.Contains(taken, form.Rule) {
			from = &c.sides[1-side].Rules
		}
		// Of fills in what a rule inherits, so that it does not change with another.
		reflect.ValueOf(&mixed).Elem().FieldByName(form.Rule).Set(reflect.ValueOf(from.Of(form)))
		if slices.Contains(from.Uses(form), "TagBytes") {
			mixed.TagBytes = from.TagBytes
		}
	}
	return mixed.Codec()
}

// startsAt reports whether a case of the rule's form differs, though none of its parts does.
func (c *comparison) startsAt(rule string, x enum.Case) bool {
	if c.dialect.FormOf(x.Type).Rule != rule || !c.differs(x) {
		return false
	}
	return !suite.Has(x.Type, func(part *model.Type) bool { return part != x.Type && c.differs(fullCase(part)) })
}

// hasAny reports whether a case's type has a form of one of the rules.
func (c *comparison) hasAny(x enum.Case, rules ...string) bool {
	return suite.Has(x.Type, func(t *model.Type) bool { return slices.Contains(rules, c.dialect.FormOf(t).Rule) })
}
