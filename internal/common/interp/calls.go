package interp

import (
	"go/ast"
	goconstant "go/constant"
	"go/types"

	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/model"
)

func (c *compiler) call(e *ast.CallExpr) expr {
	callee := ast.Unparen(e.Fun)
	switch {
	case e.Ellipsis.IsValid():
		c.refuse(e, "a call lists its arguments")
	case c.info.Types[callee].IsType():
		return c.conversion(e)
	case c.info.Types[callee].IsBuiltin():
		return c.builtIn(e, c.text(callee))
	}
	if s, isSelector := callee.(*ast.SelectorExpr); isSelector {
		if selection := c.info.Selections[s]; selection != nil && selection.Kind() == types.MethodVal {
			return c.method(e, s)
		}
	}
	function, arguments := c.expr(callee), c.several(e.Args)
	return func(m *machine, slots []value) value {
		f, args := function(m, slots), arguments(m, slots)
		result := m.call(as[*closure](f), args...)
		m.pop(len(args))
		return result
	}
}

func (c *compiler) conversion(e *ast.CallExpr) expr {
	to, x, where := c.typeOf(e), c.expr(e.Args[0]), c.where(e.Pos())
	if to == c.typeOf(e.Args[0]) {
		return x
	}
	if to != "uint" && to != "uint64" || c.typeOf(e.Args[0]) != "int" {
		c.refuse(e, "the only conversions are from int to uint and uint64, for a Word's methods")
	}
	return func(m *machine, slots []value) value {
		return number(known(x(m, slots).num, where, "a number that is converted to "+to))
	}
}

func (c *compiler) builtIn(e *ast.CallExpr, name string) expr {
	switch {
	case name == "min" || name == "max":
		c.needInt(e)
		arguments := c.several(e.Args)
		pick := map[string]func(x, y smt.Int) smt.Int{"min": smt.Int.Min, "max": smt.Int.Max}[name]
		return func(m *machine, slots []value) value {
			args := arguments(m, slots)
			best := args[0].num
			for _, other := range args[1:] {
				best = pick(best, other.num)
			}
			m.pop(len(args))
			return value{num: best}
		}
	case name == "len" && c.typeOf(e.Args[0]) == "[]byte":
		x := c.expr(e.Args[0])
		return func(m *machine, slots []value) value { return value{num: as[*Bytes](x(m, slots)).Len} }
	case name == "len":
		x := c.parts(e.Args[0])
		return func(m *machine, slots []value) value { return number(len(x(m, slots).record().fields)) }
	case name == "new" && c.typeOf(e) == "*Word" && c.info.Types[e.Args[0]].IsType():
		return func(m *machine, _ []value) value { return value{obj: &Cell{owner: m}} }
	case name == "panic" && c.info.Types[e.Args[0]].Value != nil:
		message := Panic(c.where(e.Pos()) + ": " + goconstant.Value.String(c.info.Types[e.Args[0]].Value))
		return func(*machine, []value) value { panic(message) }
	}
	c.refuse(e,
		c.text(e)+" is not in the subset: the built-ins are min, max, len, new(model.Word), and panic with a constant")
	return nil
}

// An invocation is one call of a method.
type invocation struct {
	*machine
	where    string
	receiver value
	args     []value
}

func (in invocation) int(i int) smt.Int { return in.args[i].num }

// enum returns a Role or a Leniency, which the subset cannot compute.
func (in invocation) enum(i int) uint8 {
	return uint8(known(in.int(i), in.where, "a role or a leniency"))
}

// own makes a cell that the Writer or Reader gave the running rule's.
func (in invocation) own(c *Cell) value {
	c.owner = in.machine
	return value{obj: c}
}

func (c *compiler) method(e *ast.CallExpr, s *ast.SelectorExpr) expr {
	var (
		receiver expr
		invoke   func(in invocation) value
	)
	switch c.typeOf(s.X) {
	case "*Writer":
		method := writerMethods[s.Sel.Name]
		invoke = func(in invocation) value { return method(as[*writerRef](in.receiver).Writer, in) }
	case "*Reader":
		method := readerMethods[s.Sel.Name]
		invoke = func(in invocation) value { return method(as[*readerRef](in.receiver).Reader, in) }
	case "Dialect":
		invoke = func(in invocation) value {
			return c.stockRules(model.Dialect(in.index(in.receiver.num, int(model.Solidity)+1, in.where)))
		}
	default:
		receiver, invoke = c.word(s.X), wordMethod(s.Sel.Name)
	}
	if receiver == nil {
		receiver = c.expr(s.X)
	}
	arguments, where := c.several(e.Args), c.where(e.Pos())
	return func(m *machine, slots []value) value {
		in := invocation{m, where, receiver(m, slots), arguments(m, slots)}
		result := invoke(in)
		m.pop(len(in.args))
		return result
	}
}
