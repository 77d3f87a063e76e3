package lean

import (
	"go/ast"
	"go/constant"
	"go/types"
	"strings"

	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/model"
)

// This file writes the values that are fixed before a rule runs.

var (
	roles = map[model.Role]string{model.RoleData: "data", model.RoleTag: "tag", model.RoleLength: "length",
		model.RoleOffset: "offset", model.RolePadding: "padding"}
	leniencies = map[model.Leniency]string{model.SumTag: "sumTag", model.EnumTag: "enumTag", model.BoolWord: "bool",
		model.DirtyValue: "dirtyValue", model.Padding: "padding", model.Trailing: "trailing",
		model.Truncated: "truncated", model.OffsetGap: "offset"}
)

func (t *translator) constant(goType types.Type, value constant.Value) string {
	switch value.Kind() {
	case constant.Bool:
		return value.String()
	case constant.String:
		return quote(constant.StringVal(value))
	}
	value = constant.ToInt(value)
	n, _ := constant.Int64Val(value)
	switch name := t.TypeName(goType); {
	case name == "Role":
		return "Role." + roles[model.Role(n)]
	case name == "Leniency":
		return "Leniency." + leniencies[model.Leniency(n)]
	case constant.Sign(value) < 0:
		return "(" + value.ExactString() + ")"
	}
	return value.ExactString()
}

// word is in decimal if that is short.
func word(x model.Word) string {
	if x.IsUint64() {
		return x.Dec()
	}
	return x.Hex()
}

func (t *translator) zero(at ast.Node, goType types.Type) string {
	switch underlying := goType.Underlying().(type) {
	case *types.Basic:
		if underlying.Kind() == types.Bool {
			return "false"
		}
		return t.constant(goType, constant.MakeInt64(0))
	case *types.Array:
		return newCell(model.Word{})
	case *types.Slice:
		return "[]"
	case *types.Signature:
		return "(fun" + strings.Repeat(" _", max(underlying.Params().Len(), 1)) + " => throw .panic : " +
			t.leanType(at, goType) + ")"
	case *types.Struct:
		var fields []string
		for field := range underlying.Fields() {
			fields = append(fields, t.zero(at, field.Type()))
		}
		return t.construct(at, goType, fields)
	}
	refuse(at, "a pointer is nil; give it its value where it is declared")
	return ""
}

func (t *translator) construct(at ast.Node, goType types.Type, fields []string) string {
	return "(" + t.leanType(at, goType) + ".mk " + strings.Join(fields, " ") + ")"
}

// literal writes a known value of the type.
func (t *translator) literal(at ast.Node, goType types.Type, known interp.Known) string {
	t.leanType(at, goType) // refuses the rules as a whole
	switch name := t.TypeName(goType); {
	case name == "bool":
		return t.constant(goType, constant.MakeBool(known.Bool()))
	case name == "uint" || name == "uint64":
		return t.constant(goType, constant.MakeUint64(uint64(known.Int())))
	case isBasic(goType):
		return t.constant(goType, constant.MakeInt64(int64(known.Int())))
	case known.IsNil() || name == "[]byte": // Change has no byte string but the empty one
		return t.zero(at, goType)
	case name == "Word" || name == "*Word":
		return newCell(known.Word())
	}
	var fields []string
	switch underlying := goType.Underlying().(type) {
	case *types.Struct:
		for i, field := range known.Fields() {
			fields = append(fields, t.literal(at, underlying.Field(i).Type(), field))
		}
		return t.construct(at, goType, fields)
	case *types.Slice:
		for _, element := range known.Fields() {
			fields = append(fields, t.literal(at, underlying.Elem(), element))
		}
		return "(" + list(fields) + " : List Layout)"
	}
	return t.define(known.Function())
}

func isBasic(goType types.Type) bool {
	_, is := goType.Underlying().(*types.Basic)
	return is
}

// known returns the value of a declared function, a captured variable or a dialect's rules, or of a field of one.
func (b *body) known(e ast.Expr) (known interp.Known, isKnown bool) {
	switch e := ast.Unparen(e).(type) {
	case *ast.Ident:
		known, isKnown = b.Declared(b.Uses[e])
		if isKnown || b.Uses[e] == nil {
			return known, isKnown
		}
		return b.function.Captured(b.Uses[e])
	case *ast.SelectorExpr:
		selection := b.Selections[e]
		if selection == nil { // a name in package model
			return b.known(e.Sel)
		}
		known, isKnown = b.known(e.X)
		if !isKnown {
			return known, false
		}
		for _, i := range selection.Index() {
			if known.IsNil() {
				refuse(e, "a pointer is nil")
			}
			known = known.Fields()[i]
		}
		return known, true
	case *ast.CallExpr:
		d, isKnown := b.dialectOf(e, "Rules")
		return b.RulesOf(d), isKnown
	}
	return known, false
}

// dialectOf returns the receiver of a call of that method, if it is a known dialect.
func (b *body) dialectOf(call *ast.CallExpr, name string) (d model.Dialect, isKnown bool) {
	method := b.methodOf(call)
	if method == nil || method.Sel.Name != name {
		return d, false
	}
	var n int64
	if value := b.Types[method.X].Value; value != nil {
		n, isKnown = constant.Int64Val(value)
	} else if known, found := b.known(method.X); found {
		n, isKnown = int64(known.Int()), true
	}
	if !isKnown || n >= int64(len(model.Dialects())) {
		return d, false
	}
	return model.Dialect(n), true
}
