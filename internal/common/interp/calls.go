package interp

import (
	"go/ast"
	goconstant "go/constant"
	"go/types"
	"regexp"
	"slices"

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
	followsRead := c.hasReadRules
	function, arguments, here := c.expr(callee), c.several(e.Args), c.line(e)
	c.hasReadRules = followsRead // what its own operands read is settled before it
	call := func(m *machine, slots []value) value {
		f, args := function(m, slots), arguments(m, slots)
		m.reach(here)
		var result value
		if callee := as[*closure](f); m.isMixed && callee.compiled != nil {
			result = callee.compiled(args)
		} else {
			result = m.call(callee, args...)
		}
		m.pop(len(args))
		return result
	}
	if followsRead {
		return c.ordered(e, call)
	}
	return call
}

func (c *compiler) conversion(e *ast.CallExpr) expr {
	to, x, where := c.typeOf(e), c.expr(e.Args[0]), c.where(e.Pos())
	if to == c.typeOf(e.Args[0]) {
		return x
	}
	toUnsigned := to == "uint" || to == "uint64"
	if !toUnsigned || c.typeOf(e.Args[0]) != "int" {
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
		return func(m *machine, _ []value) value { return m.own(&Cell{}) }
	case name == "panic" && c.info.Types[e.Args[0]].Value != nil:
		failure := Panic{c.where(e.Pos()), c.info.Types[e.Args[0]].Value.String()}
		return func(*machine, []value) value { panic(failure) }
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

// own lets the running rule change a cell.
func (m *machine) own(c *Cell) value {
	c.owner = m
	if m.oracle != nil && !slices.Contains(m.cells, c) {
		m.cells = append(m.cells, c)
	}
	return value{obj: c}
}

func (c *compiler) method(e *ast.CallExpr, s *ast.SelectorExpr) expr {
	var (
		receiver expr
		invoke   func(in invocation) value
	)
	args, name := e.Args, s.Sel.Name
	switch c.typeOf(s.X) {
	case "*Writer":
		method := writerMethods[name]
		if name == "Require" {
			args, method = e.Args[:1], c.require(e)
		}
		receiver, invoke = c.expr(s.X), func(in invocation) value {
			w := as[*writerRef](in.receiver).Writer
			w.At(in.where)
			return method(w, in)
		}
	case "*Reader":
		method := readerMethods[name]
		receiver, invoke = c.expr(s.X), func(in invocation) value {
			r := as[*readerRef](in.receiver).Reader
			r.At(in.where)
			return method(r, in)
		}
	case "Dialect":
		receiver, invoke = c.expr(s.X), dialectMethod(name)
	default:
		receiver, invoke = c.word(s.X), wordMethod(name, c.info.TypeOf(s).(*types.Signature))
	}
	arguments, here := c.several(args), c.line(s.Sel)
	return func(m *machine, slots []value) value {
		in := invocation{machine: m, receiver: receiver(m, slots), args: arguments(m, slots)}
		in.where = m.reach(here)
		result := invoke(in)
		m.pop(len(in.args))
		return result
	}
}

// conditionName is what can stand after --drop, and in a report.
var conditionName = regexp.MustCompile(`^[A-Za-z0-9][\w-]{0,63}$`)

// require records a call of Require. Its name is the only text that a rule passes to anything.
func (c *compiler) require(e *ast.CallExpr) func(w Writer, in invocation) value {
	known := c.info.Types[e.Args[len(e.Args)-1]].Value
	if known == nil {
		c.refuse(e, `the name of a condition is a constant, such as "short-array"`)
	}
	name := goconstant.StringVal(known)
	if !conditionName.MatchString(name) {
		c.refuse(e, `the name of a condition has 1 to 64 letters, digits and hyphens, such as "short-array"`)
	}
	if new(model.Conditions).UnmarshalText([]byte(name)) == nil {
		c.refuse(e, name+" is a side condition that abicheck has already: choose another name")
	}
	c.conditions = append(c.conditions, Condition{name, c.where(e.Pos()), c.text(e.Args[0])})
	return does(func(w Writer, in invocation) { w.Require(in.args[0].truth(), name) })
}

func dialectMethod(name string) func(in invocation) value {
	return func(in invocation) value {
		d := in.index(in.receiver.num, len(in.program.stock), in.where)
		if name == "IsSolidity" {
			return truth(smt.Truth(model.Dialect(d).IsSolidity()))
		}
		return in.program.stock[d]
	}
}
