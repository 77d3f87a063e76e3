package interp

import (
	"go/ast"
	goconstant "go/constant"
	"go/token"
	"go/types"

	"example.com/abicheck/internal/common/smt"
)

func (c *compiler) needInt(e ast.Expr) {
	if c.typeOf(e) != "int" {
		c.refuse(e, "arithmetic and order are on int: convert to "+c.typeOf(e)+" last")
	}
}

func (c *compiler) unary(e *ast.UnaryExpr) expr {
	switch e.Op {
	case token.AND:
		return c.word(e.X)
	case token.NOT:
		x := c.expr(e.X)
		return func(m *machine, slots []value) value { return truth(x(m, slots).truth().Not()) }
	case token.SUB:
		c.needInt(e.X)
		x, where := c.expr(e.X), c.where(e.Pos())
		return func(m *machine, slots []value) value { return exact(smt.Num(0).Minus(x(m, slots).num), where) }
	}
	c.refuse(e, "the operator "+e.Op.String()+" is not in the subset: use - or !")
	return nil
}

var (
	orders = map[token.Token]func(x, y smt.Int) smt.Bool{
		token.LSS: smt.Int.Below, token.LEQ: smt.Int.AtMost, token.GTR: smt.Int.Above, token.GEQ: smt.Int.AtLeast}
	ofTwoInts = map[token.Token]func(x, y smt.Int) smt.Int{
		token.ADD: smt.Int.Plus, token.SUB: smt.Int.Minus, token.MUL: smt.Int.Times}
	byConstant = map[token.Token]func(x smt.Int, c int) smt.Int{
		token.QUO: smt.Int.Over, token.REM: smt.Int.Rem, token.SHL: smt.Int.Lsh, token.SHR: smt.Int.Rsh,
		token.AND: smt.Int.Mask, token.AND_NOT: func(x smt.Int, c int) smt.Int { return x.Mask(^c) }}
)

func (c *compiler) binary(e *ast.BinaryExpr) expr {
	order, isOrder := orders[e.Op]
	switch {
	case e.Op == token.LAND || e.Op == token.LOR:
		return c.logical(e)
	case e.Op == token.EQL || e.Op == token.NEQ:
		x, y, t, wanted := c.expr(e.X), c.expr(e.Y), c.comparable(e.X), e.Op == token.EQL
		return func(m *machine, slots []value) value {
			same := equal(t, x(m, slots), y(m, slots))
			if wanted {
				return truth(same)
			}
			return truth(same.Not())
		}
	case isOrder:
		c.needInt(e.X)
		x, y := c.expr(e.X), c.expr(e.Y)
		return func(m *machine, slots []value) value { return truth(order(x(m, slots).num, y(m, slots).num)) }
	}
	return c.arithmetic(e, e.Op, e.X, e.Y)
}

func (c *compiler) arithmetic(whole ast.Node, operator token.Token, left, right ast.Expr) expr {
	c.needInt(left)
	if operator == token.AND && c.info.Types[left].Value != nil {
		left, right = right, left
	}
	x, y, where := c.expr(left), c.expr(right), c.where(whole.Pos())
	apply, isMask := ofTwoInts[operator], operator == token.AND || operator == token.AND_NOT
	if apply == nil {
		n, by := c.constantOperand(whole, operator, right), byConstant[operator]
		apply = func(x, _ smt.Int) smt.Int { return by(x, n) }
	}
	return func(m *machine, slots []value) value {
		if isMask && m.oracle != nil {
			m.spend(stepsPerLargeTerm, where)
		}
		return exact(apply(x(m, slots).num, y(m, slots).num), where)
	}
}

// exact refuses a term that Go would compute otherwise. A constant has wrapped as in Go.
func exact(x smt.Int, where string) value {
	if x.MayOverflow() {
		panic(&Error{where, "this arithmetic may overflow Go's 64 bits, and a proof is about unbounded integers"})
	}
	return value{num: x}
}

func (c *compiler) constantOperand(whole ast.Node, operator token.Token, operand ast.Expr) int {
	known := c.info.Types[operand].Value
	if byConstant[operator] == nil || known == nil {
		c.refuse(whole, c.text(whole)+" is not in the subset: use + - * min max, and / % << >> & with a constant")
	}
	n, _ := goconstant.Int64Val(goconstant.ToInt(known))
	isShift := operator == token.SHL || operator == token.SHR
	if isShift && uint64(n) > smt.MaxShift {
		c.refuse(whole, "a shift is by at most 62 bits")
	}
	return int(n)
}

// logical makes one formula of both sides where that changes nothing, since a fork costs a path.
func (c *compiler) logical(e *ast.BinaryExpr) expr {
	x, y, harmless := c.expr(e.X), c.expr(e.Y), c.isHarmless(e.Y)
	join, settledBy := smt.All, false
	if e.Op == token.LOR {
		join, settledBy = smt.Any, true
	}
	return func(m *machine, slots []value) value {
		left := x(m, slots).truth()
		if _, isConstant := left.Constant(); harmless && !isConstant {
			return truth(join(left, y(m, slots).truth()))
		}
		if m.decide(left, nil) == settledBy {
			return truth(smt.Truth(settledBy))
		}
		return y(m, slots)
	}
}

func (c *compiler) comparable(e ast.Expr) types.Type {
	t := types.Default(c.info.TypeOf(e))
	if _, isPointer := t.(*types.Pointer); isPointer {
		c.refuse(e, "pointers are not compared: for words, use Eq")
	}
	return t
}

func equal(t types.Type, x, y value) smt.Bool {
	if structure, isStruct := t.Underlying().(*types.Struct); isStruct {
		var each []smt.Bool
		for i := range structure.NumFields() {
			each = append(each, equal(structure.Field(i).Type(), x.record().fields[i], y.record().fields[i]))
		}
		return smt.All(each...)
	}
	if t == types.Typ[types.Bool] {
		return x.truth().Is(y.truth())
	}
	return x.num.Is(y.num)
}

// either returns x where p holds, and y elsewhere. They may differ only in numbers and truth values.
func either(p smt.Bool, t types.Type, x, y value) value {
	if x == y {
		return x
	}
	if structure, isStruct := t.Underlying().(*types.Struct); isStruct {
		merged := &record{}
		for i, field := range x.record().fields {
			merged.fields = append(merged.fields, either(p, structure.Field(i).Type(), field, y.record().fields[i]))
		}
		return value{obj: merged}
	}
	if t == types.Typ[types.Bool] {
		return truth(smt.Any(smt.All(p, x.truth()), smt.All(p.Not(), y.truth())))
	}
	return value{num: smt.If(p, x.num, y.num)}
}
