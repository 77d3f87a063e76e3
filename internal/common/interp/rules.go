package interp

import (
	"cmp"
	"fmt"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/model"
)

// Rules are a dialect's rules after the program's change.
type Rules struct {
	Dialect model.Dialect
	program *Program
	// table is a record of the [rulesFields].
	table value
	// stock is nil if these are the dialect's own rules.
	stock *Rules
	setAt map[string]string
}

// A Rule is one entry of [Rules]. Its methods panic with a [Panic] or an [*Error].
type Rule struct {
	program                *Program
	layout, encode, decode value
	isChanged              bool
}

// A Condition is one call of Require in the source.
type Condition struct {
	// Text is the source of what must hold.
	Name, Where, Text string
}

// Rules runs the change on a dialect's rules.
func (p *Program) Rules(d model.Dialect) (rules *Rules, err error) {
	defer catch(&err)
	stock := &Rules{Dialect: d, program: p, table: p.stock[d]}
	if p.change == nil {
		return stock, nil
	}
	// This machine never goes back to the pool, so no rule will own what it made.
	m := &machine{program: p, steps: MaxSteps}
	m.rules = &rulesCell{stock.table, m, map[string]string{}}
	m.call(&closure{function: p.change}, value{obj: m.rules})
	rules = &Rules{Dialect: d, program: p, table: m.rules.rules, stock: stock, setAt: m.rules.setAt}
	return rules, rules.check()
}

func (r *Rules) check() error {
	where := r.program.change.where
	for _, form := range allForms() {
		if slices.Contains(r.functionsOf(form), value{}) {
			return fmt.Errorf("%s: the rule %s needs a Layout, an Encode and a Decode",
				where, cmp.Or(form.Inherits, form.Rule))
		}
	}
	if bytes := r.TagBytes(); bytes < 0 || bytes > model.WordBytes {
		return fmt.Errorf("%s: TagBytes must be from 1 to %d, not %d", where, model.WordBytes, bytes)
	}
	return nil
}

func allForms() (forms []model.Form) {
	for _, d := range model.Dialects() {
		forms = append(forms, d.Forms()...)
	}
	return forms
}

// Stock returns the dialect's own rules.
func (r *Rules) Stock() *Rules { return cmp.Or(r.stock, r) }

// Source returns the rules file as it was read. Of a change in several files, it returns only the function that
// makes the change. With no change it returns the zero File.
func (r *Rules) Source() File { return r.program.source }

// Conditions returns each call of Require in the program, in the order of the source. Several may have one name,
// and this dialect need not reach them all.
func (r *Rules) Conditions() []Condition { return slices.Clone(r.program.conditions) }

// SetAt returns the file and line that last set something which [model.Rules.Changes] can name, if any did.
func (r *Rules) SetAt(name string) string { return r.setAt[name] }

// Where is [Rules.SetAt], except that for a function of the change it returns where that function starts.
func (r *Rules) Where(name string) string {
	if rule, part, isFunction := strings.Cut(name, "."); isFunction {
		field, _ := reflect.TypeFor[model.Rule]().FieldByName(part)
		if f, isSet := r.field(rule).record().fields[field.Index[0]].obj.(*closure); isSet && f.inChange {
			return f.where
		}
	}
	return r.SetAt(name)
}

// TagBytes returns that field of [model.Rules].
func (r *Rules) TagBytes() int { return n(r.field("TagBytes").num) }

func (r *Rules) field(name string) value {
	i := slices.IndexFunc(rulesFields, func(f reflect.StructField) bool { return f.Name == name })
	return r.table.record().fields[i]
}

// functionsOf returns the form's Layout, Encode and Decode, with those that it inherits filled in.
func (r *Rules) functionsOf(form model.Form) []value {
	functions := slices.Clone(r.field(form.Rule).record().fields)
	for i, f := range functions {
		if f.obj == nil && form.Inherits != "" {
			functions[i] = r.field(form.Inherits).record().fields[i]
		}
	}
	return functions
}

// For returns the rule that lays out a form, as [model.Rules.Of] does.
func (r *Rules) For(form model.Form) Rule {
	functions := r.functionsOf(form)
	isStock := slices.EqualFunc(functions, r.Stock().functionsOf(form), func(x, y value) bool {
		return as[*closure](x).function == as[*closure](y).function
	})
	return Rule{r.program, functions[0], functions[1], functions[2], !isStock}
}

// Named is [Rules.For] the form that has that field of [model.Rules].
func (r *Rules) Named(name string) Rule {
	forms := allForms()
	return r.For(forms[slices.IndexFunc(forms, func(f model.Form) bool { return f.Rule == name })])
}

// IsChanged reports whether any of the rule's functions is not the one that the dialect has there.
func (r Rule) IsChanged() bool { return r.isChanged }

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
	m := r.program.start(oracle, len(parts))
	defer m.release() // a Layout has no Each
	return m.call(as[*closure](r.layout), value{obj: all}, value{num: size}).frame()
}

// Encode runs the rule's Encode on symbols.
func (r Rule) Encode(oracle Oracle, w Writer, at, cursor smt.Int) smt.Int {
	m := r.program.start(oracle, 0)
	end := m.call(as[*closure](r.encode), value{obj: &writerRef{w}}, value{num: at}, value{num: cursor})
	w.At(m.returnedAt)
	return end.num
}

// Decode runs the rule's Decode on symbols.
func (r Rule) Decode(oracle Oracle, reader Reader, at smt.Int) {
	m := r.program.start(oracle, 0)
	m.call(as[*closure](r.decode), value{obj: &readerRef{reader}}, value{num: at})
	reader.At(m.returnedAt)
}

// Interpreted returns the rules for the real codec, with every function run from its source.
func (r *Rules) Interpreted() model.Rules { return r.real(nil) }

// Mixed is [Rules.Interpreted] with the stock functions compiled, so that only a change is slower.
func (r *Rules) Mixed() model.Rules { return r.real(r.program.compiled) }

func (r *Rules) real(compiled map[*function]reflect.Value) model.Rules {
	rules := model.Rules{Dialect: r.Dialect}
	for i, field := range rulesFields {
		target, source := reflect.ValueOf(&rules).Elem().FieldByIndex(field.Index), r.table.record().fields[i]
		switch target.Kind() {
		case reflect.Int:
			target.SetInt(int64(n(source.num)))
		case reflect.Struct:
			r.program.setRule(target, source.record().fields, compiled)
		}
	}
	return rules
}

// setRule fills a [model.Rule]. A function that is nil stays so, for the codec to inherit.
func (p *Program) setRule(target reflect.Value, functions []value, compiled map[*function]reflect.Value) {
	interpreted := reflect.ValueOf(p.onNumbers(functions[0], functions[1], functions[2], compiled != nil))
	for i, f := range functions {
		if f.obj == nil {
			continue
		}
		function, isCompiled := compiled[as[*closure](f).function]
		if !isCompiled {
			function = interpreted.Field(i)
		}
		target.Field(i).Set(function)
	}
}

// addStock turns a dialect's compiled rules into a record. It finds each function's source by its name.
func (p *Program) addStock(d model.Dialect) {
	table := &record{}
	for _, field := range rulesFields {
		var made value
		switch compiled := reflect.ValueOf(d.Rules()).FieldByIndex(field.Index); compiled.Kind() {
		case reflect.Struct:
			made = p.stockRule(compiled)
		case reflect.Int:
			made = number(int(compiled.Int()))
		default:
			made = number(int(d))
		}
		table.fields = append(table.fields, made)
	}
	p.stock = append(p.stock, value{obj: table})
}

func (p *Program) stockRule(rule reflect.Value) value {
	functions := make([]value, rule.NumField())
	for i := range functions {
		compiled := rule.Field(i)
		if compiled.IsNil() {
			continue
		}
		name := strings.TrimPrefix(runtime.FuncForPC(compiled.Pointer()).Name(), modelPath+".")
		f := p.functions[p.model.Scope().Lookup(name)]
		if f == nil {
			panic(&Error{name, "a dialect's rule must be a function declared in model/rules_*.go"})
		}
		p.compiled[f], f.compiled = compiled, onRealCodec(compiled)
		functions[i] = value{obj: &closure{function: f}}
	}
	return value{obj: &record{functions}}
}
