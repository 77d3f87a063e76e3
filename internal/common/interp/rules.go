package interp

import (
	"fmt"
	"reflect"
	"slices"

	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/model"
)

// Rules are a dialect's rules after the program's change.
type Rules struct {
	Dialect model.Dialect
	program *Program
	table   value
}

// A Rule is one entry of [Rules]. Its methods panic with a [Panic] or an [*Error].
type Rule struct {
	program                *Program
	layout, encode, decode value
}

// Rules runs the change on a dialect's rules.
func (p *Program) Rules(d model.Dialect) (rules *Rules, err error) {
	defer catch(&err)
	// This machine never goes back to the pool, so no rule will own what it made.
	m := &machine{program: p, steps: MaxSteps}
	cell := &rulesCell{p.stockRules(d), m}
	if p.change != nil {
		m.call(&closure{function: p.change}, value{obj: cell})
	}
	rules = &Rules{d, p, cell.rules}
	for _, name := range ruleNames {
		if r := rules.Named(name); r.layout.obj == nil || r.encode.obj == nil || r.decode.obj == nil {
			return nil, fmt.Errorf("%s: the rule %s needs a Layout, an Encode and a Decode", p.change.where, name)
		}
	}
	return rules, nil
}

// Named returns the rule in that field of [model.Rules].
func (r *Rules) Named(name string) Rule {
	fields := r.table.record().fields[1+slices.Index(ruleNames, name)].record().fields
	return Rule{r.program, fields[0], fields[1], fields[2]}
}

// Where returns the file and line of the rule's Layout, Encode and Decode.
func (r Rule) Where() (layout, encode, decode string) {
	return as[*closure](r.layout).where, as[*closure](r.encode).where, as[*closure](r.decode).where
}

// Layout runs the rule's Layout on symbols.
func (r Rule) Layout(oracle Oracle, parts []Layout, size smt.Int) Frame {
	all := &record{make([]value, len(parts))}
	for i, part := range parts {
		all.fields[i] = part.value()
	}
	return r.program.run(oracle, len(parts), r.layout, value{obj: all}, value{num: size}).frame()
}

// Encode runs the rule's Encode on symbols.
func (r Rule) Encode(oracle Oracle, w Writer, at, cursor smt.Int) smt.Int {
	return r.program.run(oracle, 0, r.encode, value{obj: &writerRef{w}}, value{num: at}, value{num: cursor}).num
}

// Decode runs the rule's Decode on symbols.
func (r Rule) Decode(oracle Oracle, reader Reader, at smt.Int) {
	r.program.run(oracle, 0, r.decode, value{obj: &readerRef{reader}}, value{num: at})
}

// Interpreted returns the rules for the real codec, with every function run from its source.
func (r *Rules) Interpreted() model.Rules {
	rules := r.Dialect.Rules()
	for _, name := range ruleNames {
		reflect.ValueOf(&rules).Elem().FieldByName(name).Set(reflect.ValueOf(r.Named(name).onNumbers()))
	}
	return rules
}

// Mixed is [Rules.Interpreted] with the stock functions compiled, so that only a change is slower.
func (r *Rules) Mixed() model.Rules {
	rules := r.Interpreted()
	for _, name := range ruleNames {
		rule := r.Named(name)
		for field, f := range []value{rule.layout, rule.encode, rule.decode} {
			if compiled, isStock := r.program.compiled[as[*closure](f).function]; isStock {
				reflect.ValueOf(&rules).Elem().FieldByName(name).Field(field).Set(compiled)
			}
		}
	}
	return rules
}
