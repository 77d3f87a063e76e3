// Package formula prints the solver's terms for people.
//
// A rule builds a term step by step, as in (base + cursor + 1) - (base + cursor). So an integer is first multiplied
// out into a polynomial, in which such symbols cancel. What is no sum or product, such as a max or a quotient, is one
// factor of that polynomial, known by its text. The caller names the symbols, and says what holds on its path.
package formula

import (
	"fmt"
	"slices"
	"strings"

	"example.com/abicheck/internal/common/smt"
)

// Branch is the symbol for the number of a value's constructor. Reports store it, so it may not change.
const Branch = "branch"

// TooLong stands for a term that no one would want to read.
const TooLong = "(too long to print)"

const (
	longestText = 240
	mostNodes   = 2000
)

// A Printer prints the terms of one path.
type Printer struct {
	// Name names a number or a word. One that is nested is inside a max or the like.
	Name func(symbol string, nested bool) string
	// State says that a flag is set, or is not.
	State func(symbol string, isSet bool) string
	// Proves reports whether a formula holds on the path. It may be nil.
	Proves func(smt.Bool) bool
	// Shift names the amount by which a word is shifted, or returns "". It may be nil.
	Shift func(bits int64) string

	nodesLeft int
}

type overflow struct{}

// Term prints an integer, a word or a formula.
func (p *Printer) Term(t smt.Term) (text string) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case overflow:
			text = TooLong
		default:
			panic(failure)
		}
	}()
	p.nodesLeft = mostNodes
	return short(p.text(smt.Inspect(t), false))
}

func short(text string) string {
	if len(text) > longestText {
		panic(overflow{})
	}
	return text
}

func (p *Printer) spend() {
	p.nodesLeft--
	if p.nodesLeft < 0 {
		panic(overflow{})
	}
}

func (p *Printer) text(e smt.Expression, nested bool) string {
	switch {
	case e.IsBool():
		return p.condition(e, true)
	case e.IsWord():
		return p.word(e)
	}
	return p.polynomial(e, nested).String()
}

func (p *Printer) polynomial(e smt.Expression, nested bool) polynomial {
	p.spend()
	if n := e.Constant(); n != nil {
		return constant(n)
	}
	parts := e.Parts()
	part := func(i int) polynomial { return p.polynomial(parts[i], nested) }
	switch e.Operator() {
	case "":
		return factor(p.Name(e.Key(), nested))
	case "+":
		return part(0).plus(part(1))
	case "-":
		return difference(part(0), part(1))
	case "*":
		return part(0).times(part(1))
	case "div":
		return quotient(part(0), part(1))
	case "mod":
		return remainder(part(0), part(1))
	case "ite":
		return p.choice(e, nested)
	}
	panic(overflow{})
}

// choice prints an if-then-else as the side that it always is, as a max or min, or else in full.
func (p *Printer) choice(e smt.Expression, nested bool) polynomial {
	parts := e.Parts()
	for _, side := range parts[1:] {
		if p.Proves != nil && p.Proves(e.Is(side)) {
			return p.polynomial(side, nested)
		}
	}
	if name := extremum(e); name != "" {
		return factor(short(name + "(" + strings.Join(p.candidates(e, name), ", ") + ")"))
	}
	return factor(short(fmt.Sprintf("(%s if %s, else %s)",
		p.text(parts[1], true), p.condition(parts[0], true), p.text(parts[2], true))))
}

// extremum returns "max" or "min" if e is one.
func extremum(e smt.Expression) string {
	if e.Operator() != "ite" || e.Parts()[0].Operator() != "<=" {
		return ""
	}
	compared, sides := e.Parts()[0].Parts(), e.Parts()[1:]
	switch lesser, greater := compared[0].Key(), compared[1].Key(); {
	case sides[0].Key() == greater && sides[1].Key() == lesser:
		return "max"
	case sides[0].Key() == lesser && sides[1].Key() == greater:
		return "min"
	}
	return ""
}

// candidates returns the operands of a max or min, with those of any of the same name within it.
func (p *Printer) candidates(e smt.Expression, name string) (texts []string) {
	for _, side := range e.Parts()[1:] {
		text := p.text(side, true)
		if extremum(side) == name && strings.HasPrefix(text, name+"(") {
			texts = append(texts, p.candidates(side, name)...)
		} else {
			texts = append(texts, text)
		}
	}
	return texts
}

var wordOperators = map[string]string{"bvand": "&", "bvor": "|", "bvxor": "xor", "bvadd": "+", "bvsub": "-",
	"bvshl": "<<", "bvlshr": ">>", "bvashr": "signed >>"}

func (p *Printer) word(e smt.Expression) string {
	p.spend()
	if n := e.Constant(); n != nil {
		return numeral(n)
	}
	if e.Operator() == "" {
		return p.Name(e.Key(), false)
	}
	operator, isKnown := wordOperators[e.Operator()]
	if !isKnown {
		panic(overflow{})
	}
	var sides []string
	for _, part := range e.Parts() {
		text := p.word(part)
		if part.Operator() != "" {
			text = "(" + text + ")"
		}
		sides = append(sides, text)
	}
	isShift := slices.Contains([]string{"bvshl", "bvlshr", "bvashr"}, e.Operator())
	if amount := e.Parts()[1].Constant(); isShift && amount != nil && p.Shift != nil {
		if name := p.Shift(amount.Int64()); name != "" {
			sides[1] = name
		}
	}
	return short(strings.Join(sides, " "+operator+" "))
}

// A relation is a comparison as it holds and as it fails, and both again with its sides swapped.
type relation struct{ holds, fails, swappedHolds, swappedFails string }

var relations = map[string]relation{
	"<=": {"<=", ">", ">=", "<"}, "bvult": {"<", ">=", ">", "<="}, "=": {"=", "!=", "=", "!="},
}

// condition says that a formula holds, or that it does not.
func (p *Printer) condition(e smt.Expression, holds bool) string {
	p.spend()
	if n := e.Constant(); n != nil {
		return fmt.Sprint((n.Sign() != 0) == holds)
	}
	switch e.Operator() {
	case "":
		return p.State(e.Key(), holds)
	case "not":
		return p.condition(e.Parts()[0], !holds)
	case "and", "or":
		return p.connected(e, holds)
	}
	r, isKnown := relations[e.Operator()]
	if !isKnown {
		panic(overflow{})
	}
	left, right := e.Parts()[0], e.Parts()[1]
	if left.Constant() != nil { // n > 0 reads better than 0 < n
		left, right, r.holds, r.fails = right, left, r.swappedHolds, r.swappedFails
	}
	sign := r.holds
	if !holds {
		sign = r.fails
	}
	// What a layout tests is a count, and none is negative.
	isZero := right.Constant() != nil && right.Constant().Sign() == 0
	if isZero && sign == "<=" && left.Operator() == "" {
		sign = "="
	}
	if left.IsBool() {
		return short("(" + p.text(left, false) + ") " + sign + " (" + p.text(right, false) + ")")
	}
	return short(p.text(left, false) + " " + sign + " " + p.text(right, false))
}

func (p *Printer) connected(e smt.Expression, holds bool) string {
	word := " or "
	if (e.Operator() == "and") == holds {
		word = " and "
	}
	var texts []string
	for _, part := range operands(e, holds) {
		text := p.condition(smt.Inspect(part), true)
		if isConnective(smt.Inspect(part)) {
			text = "(" + text + ")"
		}
		texts = append(texts, text)
	}
	return short(strings.Join(texts, word))
}

func isConnective(e smt.Expression) bool {
	bare, _ := withoutNots(e, true)
	return bare.Operator() == "and" || bare.Operator() == "or"
}

func withoutNots(e smt.Expression, holds bool) (smt.Expression, bool) {
	for e.Operator() == "not" {
		e, holds = e.Parts()[0], !holds
	}
	return e, holds
}

// Conjuncts splits a formula into some that hold together just where it does.
func Conjuncts(f smt.Bool) []smt.Bool { return split(smt.Inspect(f), true, true, mostNodes) }

// Disjuncts splits a formula into some of which one holds just where it does.
func Disjuncts(f smt.Bool) []smt.Bool { return split(smt.Inspect(f), true, false, mostNodes) }

// operands returns those of an "and" or an "or" that holds, or their negations if it does not.
func operands(e smt.Expression, holds bool) []smt.Bool {
	return split(e, holds, (e.Operator() == "and") == holds, mostNodes)
}

// split makes at most so many pieces, since a term that shares its parts can be exponentially long.
func split(e smt.Expression, holds, atAnd bool, most int) (pieces []smt.Bool) {
	e, holds = withoutNots(e, holds)
	isAnd := (e.Operator() == "and") == holds
	if isConnective(e) && isAnd == atAnd && len(e.Parts()) <= most {
		for _, part := range e.Parts() {
			pieces = append(pieces, split(part, holds, atAnd, most/len(e.Parts()))...)
		}
		return pieces
	}
	if holds {
		return []smt.Bool{e.Bool()}
	}
	return []smt.Bool{e.Bool().Not()}
}
