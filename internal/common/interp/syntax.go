package interp

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"example.com/abicheck/model"
)

// This file shows the rules as source, for a translation to another language.

// A Syntax is a program's type-checked source.
type Syntax struct {
	*types.Info
	program *Program
}

// A Known is a value that is fixed once the change has run: a rule's function, or something that one has captured.
// Its type in the source says which of its methods applies.
type Known struct{ value value }

// A Function is a function's source. Two are equal if they are one declaration, or one evaluation of a literal.
type Function struct {
	*function
	literal *closure
}

// Syntax returns the source that the rules were loaded from.
func (r *Rules) Syntax() Syntax { return Syntax{r.program.info, r.program} }

// Functions returns the rule's Layout, Encode and Decode.
func (r Rule) Functions() []Known { return []Known{{r.layout}, {r.encode}, {r.decode}} }

// Where returns the file and line of a position.
func (s Syntax) Where(pos token.Pos) string { return s.program.where(pos) }

// TypeName prints a type as package model would. An untyped constant has its default type.
func (Syntax) TypeName(t types.Type) string { return typeName(types.Default(t)) }

// Declared returns the function that an object names, if it names one.
func (s Syntax) Declared(object types.Object) (Known, bool) {
	f := s.program.functions[object]
	return Known{value{obj: &closure{function: f}}}, f != nil
}

// Declarations returns the name of each function that is not a literal.
func (s Syntax) Declarations() map[Function]string {
	names := map[Function]string{}
	for object, f := range s.program.functions {
		names[Function{function: f}] = object.Name()
	}
	return names
}

// StockFunctions returns the functions of all the dialects' own rules, in the order of their source.
func (s Syntax) StockFunctions() (all []Function) {
	for _, f := range s.program.functions {
		if !f.inChange {
			all = append(all, Function{function: f})
		}
	}
	slices.SortFunc(all, func(f, g Function) int { return int(f.Body().Pos() - g.Body().Pos()) })
	return all
}

// RulesOf returns a dialect's own rules.
func (s Syntax) RulesOf(d model.Dialect) Known { return Known{s.program.stock[d]} }

// Int returns a number, or one of model's constants.
func (k Known) Int() int { return n(k.value.num) }

// Bool returns a truth value.
func (k Known) Bool() bool { return isTrue(k.value.truth()) }

// IsNil reports whether a function or a pointer is nil.
func (k Known) IsNil() bool { return k.value.obj == nil }

// Word returns what a Word holds.
func (k Known) Word() model.Word {
	x, _ := as[*Cell](k.value).Word().Constant()
	return x
}

// Fields returns those of a struct, also through a pointer, or the elements of a slice of layouts.
func (k Known) Fields() (fields []Known) {
	if cell, isPointer := k.value.obj.(*rulesCell); isPointer {
		k = Known{cell.rules}
	}
	for _, field := range k.value.record().fields {
		fields = append(fields, Known{field})
	}
	return fields
}

// Function returns a function that is not nil.
func (k Known) Function() Function {
	c := as[*closure](k.value)
	if c.syntax.compiler.parent == nil {
		return Function{function: c.function}
	}
	return Function{c.function, c}
}

// Header returns the function's parameters and results.
func (f Function) Header() *ast.FuncType { return f.syntax.header }

// Body returns the function's statements.
func (f Function) Body() *ast.BlockStmt { return f.syntax.body }

// IsStock reports whether the function is in the source of the dialects' own rules.
func (f Function) IsStock() bool { return !f.inChange }

// Captured returns the value of a variable from around a literal.
func (f Function) Captured(variable types.Object) (Known, bool) {
	for around := f.syntax.compiler.parent; around != nil; around = around.parent {
		if slot, found := around.slots[variable]; found {
			return Known{f.literal.captured[slot]}, true
		}
	}
	return Known{}, false
}
