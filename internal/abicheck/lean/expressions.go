package lean

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"math/bits"
	"slices"
	"strings"

	"example.com/abicheck/model"
)

// An expression's translation can stand as an argument. A call in it is written (← action), which Lean runs
// before the statement, from left to right, as Go does.

func run(action string) string { return "(← " + action + ")" }

func (b *body) typeOf(e ast.Expr) string { return b.leanType(e, b.TypeOf(e)) }

func (b *body) expr(e ast.Expr) string {
	if value := b.Types[e].Value; value != nil {
		return b.constant(b.TypeOf(e), value)
	}
	if known, isKnown := b.known(e); isKnown {
		return b.literal(e, b.TypeOf(e), known)
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return b.expr(e.X)
	case *ast.Ident:
		return b.local(e)
	case *ast.SelectorExpr:
		return b.expr(e.X) + "." + fieldName(b.Selections[e].Obj())
	case *ast.IndexExpr:
		return run("index " + b.expr(e.X) + " " + b.expr(e.Index))
	case *ast.SliceExpr:
		return b.slice(e)
	case *ast.UnaryExpr:
		if e.Op == token.AND { // a Word is its cell already
			return b.expr(e.X)
		}
		return "(" + e.Op.String() + b.expr(e.X) + ")"
	case *ast.BinaryExpr:
		return b.binary(e)
	case *ast.CallExpr:
		return b.call(e)
	case *ast.CompositeLit:
		return b.composite(e)
	case *ast.FuncLit:
		name := b.taken.fresh("literal", "'")
		b.let(name + b.signature(e.Type) + " := do")
		b.functionBody(e.Type, e.Body)
		return name
	}
	refuse(e, "it has no expression of this kind")
	return ""
}

func fieldName(field types.Object) string {
	if field.(*types.Var).Embedded() {
		return "to" + field.Name()
	}
	return field.Name()
}

func (b *body) slice(e *ast.SliceExpr) string {
	parts, first := b.expr(e.X), "0"
	if e.Low != nil {
		first = b.expr(e.Low)
	}
	if e.High == nil { // parts may have calls, so it is written once
		return run("(fun (all : List Layout) (i : Int) => slice all i all.length) " + parts + " " + first)
	}
	return run("slice " + parts + " " + first + " " + b.expr(e.High))
}

// hasEffects reports whether a translated expression has a nested action, which is what [run] writes.
func hasEffects(translation string) bool { return strings.Contains(translation, "←") }

var relations = map[token.Token]string{
	token.EQL: "=", token.NEQ: "≠", token.LSS: "<", token.LEQ: "≤", token.GTR: ">", token.GEQ: "≥"}

func compare(x string, relation token.Token, y string) string {
	return "(decide (" + x + " " + relations[relation] + " " + y + "))"
}

// logical runs the calls in y only if x does not settle the answer.
func logical(x string, operator token.Token, y string) string {
	switch {
	case !hasEffects(y):
		return "(" + x + " " + operator.String() + " " + y + ")"
	case operator == token.LAND:
		return run("ite " + x + " (do pure " + y + " : Run Bool) (pure false)")
	}
	return run("ite " + x + " (pure true) (do pure " + y + " : Run Bool)")
}

func (b *body) binary(e *ast.BinaryExpr) string {
	switch {
	case e.Op == token.LAND || e.Op == token.LOR:
		return logical(b.expr(e.X), e.Op, b.expr(e.Y))
	case relations[e.Op] != "":
		return compare(b.expr(e.X), e.Op, b.expr(e.Y))
	}
	return b.arithmetic(e.Op, e.X, e.Y)
}

// arithmetic relies on the subset: but for + - and *, the right operand is a constant, or else the left one of &.
func (b *body) arithmetic(operator token.Token, left, right ast.Expr) string {
	if operator == token.AND && b.Types[left].Value != nil {
		left, right = right, left
	}
	x := b.expr(left)
	switch operator {
	case token.ADD, token.SUB, token.MUL:
		return "(" + x + " " + operator.String() + " " + b.expr(right) + ")"
	case token.QUO:
		return "(quo " + x + " " + b.expr(right) + ")"
	case token.REM:
		return "(rem " + x + " " + b.expr(right) + ")"
	}
	n, _ := constant.Int64Val(constant.ToInt(b.Types[right].Value))
	switch operator {
	case token.SHL:
		return fmt.Sprintf("(%s * 2 ^ %d)", x, n)
	case token.SHR: // Lean's division rounds down, as a shift does
		return fmt.Sprintf("(%s / 2 ^ %d)", x, n)
	case token.AND_NOT:
		n = ^n
	}
	return "((fun (x : Int) => " + masked(n) + ") " + x + ")"
}

// masked returns x & mask in arithmetic: each run of ones in the mask keeps a difference of two remainders.
func masked(mask int64) string {
	if mask < 0 {
		return "x - (" + masked(^mask) + ")"
	}
	sum := "0"
	for rest := uint64(mask); rest != 0; {
		low := bits.TrailingZeros64(rest)
		high := low + bits.TrailingZeros64(^(rest >> low))
		sum += fmt.Sprintf(" + (x %% 2 ^ %d - x %% 2 ^ %d)", high, low)
		rest = rest >> high << high
	}
	return sum
}

func (b *body) call(e *ast.CallExpr) string {
	switch callee := b.Types[e.Fun]; {
	case callee.IsType() && b.TypeName(b.TypeOf(e)) == b.TypeName(b.TypeOf(e.Args[0])):
		return b.expr(e.Args[0])
	case callee.IsType():
		return "(unsigned " + b.expr(e.Args[0]) + ")"
	case callee.IsBuiltin():
		return b.builtIn(ast.Unparen(e.Fun).(*ast.Ident).Name, e.Args)
	}
	if d, isKnown := b.dialectOf(e, "IsSolidity"); isKnown {
		return fmt.Sprint(d.IsSolidity())
	}
	return run(b.action(e))
}

func (b *body) builtIn(name string, args []ast.Expr) string {
	switch name {
	case "new":
		return newCell(model.Word{})
	case "len":
		return "(" + b.expr(args[0]) + ".length : Int)"
	}
	values := b.several(args, false)
	best := values[0]
	for _, other := range values[1:] {
		best = "(" + name + " " + best + " " + other + ")"
	}
	return best
}

func newCell(x model.Word) string { return run("Cell.new " + word(x)) }

func (b *body) methodOf(call *ast.CallExpr) *ast.SelectorExpr {
	selector, _ := ast.Unparen(call.Fun).(*ast.SelectorExpr)
	if selection := b.Selections[selector]; selection == nil || selection.Kind() != types.MethodVal {
		return nil
	}
	return selector
}

// action returns a call of a function or a method. Each method has a function of its name in Spec.lean.
func (b *body) action(call *ast.CallExpr) string {
	if len(call.Args) == 1 {
		if _, spreads := b.TypeOf(call.Args[0]).(*types.Tuple); spreads {
			refuse(call, "one call's results are another's arguments; give them names first")
		}
	}
	var words []string
	switch method := b.methodOf(call); {
	case method == nil && call.Args == nil:
		words = []string{b.expr(call.Fun), "()"}
	case method == nil:
		words = []string{b.expr(call.Fun)}
	case b.TypeName(b.TypeOf(method.X)) == "Dialect":
		refuse(call, "a running rule computes a dialect; ask the dialect in Change")
	default:
		words = []string{b.expr(method.X) + "." + method.Sel.Name}
	}
	return strings.Join(append(words, b.several(call.Args, false)...), " ")
}

func (b *body) composite(e *ast.CompositeLit) string {
	switch goType := b.TypeOf(e).Underlying().(type) {
	case *types.Array:
		var x model.Word
		for i, limb := range e.Elts {
			x[i], _ = constant.Uint64Val(constant.ToInt(b.Types[limb].Value))
		}
		return newCell(x)
	case *types.Struct:
		return b.structure(e, goType)
	}
	return "(" + list(b.several(e.Elts, false)) + " : List Layout)"
}

// structure keeps the order of the source, since a field's value may have calls.
func (b *body) structure(e *ast.CompositeLit, goType *types.Struct) string {
	var fields []string
	missing := slices.Collect(goType.Fields())
	for i, element := range e.Elts {
		field := goType.Field(i)
		if pair, isKeyed := element.(*ast.KeyValueExpr); isKeyed {
			field, element = b.Uses[pair.Key.(*ast.Ident)].(*types.Var), pair.Value
		}
		fields = append(fields, fieldName(field)+" := "+b.expr(element))
		missing = slices.DeleteFunc(missing, func(other *types.Var) bool { return other == field })
	}
	for _, field := range missing {
		fields = append(fields, fieldName(field)+" := "+b.zero(e, field.Type()))
	}
	return "({ " + strings.Join(fields, ", ") + " } : " + b.typeOf(e) + ")"
}
