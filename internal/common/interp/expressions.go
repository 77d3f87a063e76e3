package interp

import (
	"go/ast"
	goconstant "go/constant"
	"go/token"
	"go/types"
	"slices"

	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/model"
)

func constant(v value) expr  { return func(*machine, []value) value { return v } }
func variable(slot int) expr { return func(_ *machine, slots []value) value { return slots[slot] } }

func recordOf(fields []expr) expr {
	if len(fields) == 0 {
		return constant(value{obj: &record{}})
	}
	return func(m *machine, slots []value) value {
		made := make([]value, len(fields))
		for i, field := range fields {
			made[i] = field(m, slots)
		}
		return value{obj: &record{made}}
	}
}

// several evaluates a list, or one call with several results, onto the stack. The caller pops them.
func (c *compiler) several(list []ast.Expr) func(m *machine, slots []value) []value {
	var each []expr
	for _, e := range list {
		each = append(each, c.expr(e))
	}
	if len(list) == 1 {
		if _, spreads := c.info.TypeOf(list[0]).(*types.Tuple); spreads {
			return func(m *machine, slots []value) []value {
				results := each[0](m, slots).record().fields
				return append(m.push(len(results))[:0], results...)
			}
		}
	}
	return func(m *machine, slots []value) []value {
		values := m.push(len(each))
		for i, e := range each {
			values[i] = e(m, slots)
		}
		return values
	}
}

func (c *compiler) expr(e ast.Expr) expr {
	switch t := c.info.TypeOf(e); {
	case typeName(t) == "Word":
		c.refuse(e, "a Word is not copied: declare it with var, and use its methods or its address")
	case typeName(t) == "Writer" || typeName(t) == "Reader":
		c.refuse(e, "a "+typeName(t)+" is not copied: pass the pointer that the rule was given")
	case !inSubset(t):
		c.refuse(e, c.text(e)+" has the type "+typeName(t)+": use int, bool, model.Layout or model.Frame")
	}
	if known := c.info.Types[e].Value; known != nil {
		c.needNamed(e, known)
		return constant(constantOf(known))
	}
	switch e := e.(type) {
	case *ast.ParenExpr:
		return c.expr(e.X)
	case *ast.Ident:
		return c.name(e)
	case *ast.SelectorExpr:
		return c.selector(e)
	case *ast.IndexExpr:
		return c.element(e)
	case *ast.SliceExpr:
		return c.slice(e)
	case *ast.UnaryExpr:
		return c.unary(e)
	case *ast.BinaryExpr:
		return c.binary(e)
	case *ast.CallExpr:
		return c.call(e)
	case *ast.FuncLit:
		return c.literal(e)
	case *ast.CompositeLit:
		return c.composite(e)
	}
	c.refuse(e, c.text(e)+" is not in the subset: use fields and methods through the pointer")
	return nil
}

// constantOf keeps the bits of a uint64 that no int can hold.
func constantOf(known goconstant.Value) value {
	if known.Kind() == goconstant.Bool {
		return truth(smt.Truth(goconstant.BoolVal(known)))
	}
	if n, fits := goconstant.Int64Val(goconstant.ToInt(known)); fits {
		return number(int(n))
	}
	n, _ := goconstant.Uint64Val(goconstant.ToInt(known))
	return number(int(n))
}

func (c *compiler) name(e *ast.Ident) expr {
	if f := c.functions[c.info.Uses[e]]; f != nil {
		return constant(value{obj: &closure{function: f}})
	}
	slot, _ := c.slotOf(e)
	return variable(slot)
}

func (c *compiler) selector(e *ast.SelectorExpr) expr {
	selection := c.info.Selections[e]
	if selection == nil {
		return c.name(e.Sel)
	}
	if selection.Kind() != types.FieldVal {
		c.refuse(e, "a method is only called: wrap "+c.text(e)+" in a function literal")
	}
	whole, path, throughPointer := c.expr(e.X), selection.Index(), c.typeOf(e.X) == "*Rules"
	c.hasReadRules = c.hasReadRules || throughPointer
	return func(m *machine, slots []value) value {
		v := whole(m, slots)
		if throughPointer {
			v = as[*rulesCell](v).rules
		}
		for _, field := range path {
			v = v.record().fields[field]
		}
		return v
	}
}

func (c *compiler) parts(e ast.Expr) expr {
	if c.typeOf(e) != "[]Layout" {
		c.refuse(e, "only the parts can be indexed or sliced: a rule passes a byte string whole to Blob")
	}
	return c.expr(e)
}

func (c *compiler) element(e *ast.IndexExpr) expr {
	parts, index, where := c.parts(e.X), c.expr(e.Index), c.where(e.Pos())
	return func(m *machine, slots []value) value {
		all := parts(m, slots).record().fields
		return all[m.index(index(m, slots).num, len(all), where)]
	}
}

func (c *compiler) slice(e *ast.SliceExpr) expr {
	if e.Slice3 {
		c.refuse(e, "a slice has two indexes at most")
	}
	parts, where := c.parts(e.X), c.where(e.Pos())
	var bounds [2]expr
	for i, bound := range []ast.Expr{e.Low, e.High} {
		if bound != nil {
			bounds[i] = c.expr(bound)
		}
	}
	return func(m *machine, slots []value) value {
		all := parts(m, slots).record().fields
		at := [2]int{0, len(all)}
		for i, bound := range bounds {
			if bound != nil {
				at[i] = m.index(bound(m, slots).num, cap(all)+1, where) // as in Go, a slice can grow back
			}
		}
		if at[0] > at[1] {
			panic(Panic{where, "a slice ends before it starts"})
		}
		return value{obj: &record{all[at[0]:at[1]]}}
	}
}

func (c *compiler) literal(e *ast.FuncLit) expr {
	f := &function{}
	c.compile(f, c, e.Type, e.Body)
	return func(m *machine, slots []value) value {
		const slotsPerStep = 32
		m.spend(f.outer/slotsPerStep, f.where)
		return value{obj: &closure{f, slices.Clone(slots[:f.outer])}}
	}
}

func (c *compiler) composite(e *ast.CompositeLit) expr {
	var fields []expr
	structure, isStruct := c.info.TypeOf(e).Underlying().(*types.Struct)
	if !isStruct && c.typeOf(e) != "[]Layout" {
		c.refuse(e, "a literal makes a Layout, a Frame, a Rule or a slice of layouts")
	}
	for i := 0; isStruct && i < structure.NumFields(); i++ {
		fields = append(fields, constant(zero(structure.Field(i).Type())))
	}
	order := make([]int, len(e.Elts))
	given := make([]expr, len(e.Elts))
	for i, element := range e.Elts {
		order[i] = i
		if pair, isKeyed := element.(*ast.KeyValueExpr); isKeyed {
			if !isStruct {
				c.refuse(pair, "a slice literal has no keys")
			}
			key := c.info.Uses[pair.Key.(*ast.Ident)].(*types.Var)
			order[i], element = slices.Index(slices.Collect(structure.Fields()), key), pair.Value
		}
		given[i] = c.expr(element)
	}
	if !isStruct {
		return recordOf(given)
	}
	blank := recordOf(fields)
	return func(m *machine, slots []value) value {
		made := blank(m, slots)
		for i, element := range given { // in the order of the source, since they may call the Reader
			made.record().fields[order[i]] = element(m, slots)
		}
		return made
	}
}

// word compiles what a *Word is taken from: a pointer, a variable, or a literal of constants.
func (c *compiler) word(e ast.Expr) expr {
	if c.typeOf(e) == "*Word" {
		return c.expr(e)
	}
	if name, isName := ast.Unparen(e).(*ast.Ident); isName && c.typeOf(e) == "Word" {
		return c.name(name)
	}
	literal, isLiteral := ast.Unparen(e).(*ast.CompositeLit)
	if !isLiteral || c.typeOf(e) != "Word" {
		c.refuse(e, "only a Word has an address: return the new value from the function instead")
	}
	var x model.Word
	for i, limb := range literal.Elts {
		known := c.info.Types[limb].Value
		if known == nil {
			c.refuse(limb, "a Word literal lists constants: use SetUint64")
		}
		x[i], _ = goconstant.Uint64Val(goconstant.ToInt(known))
	}
	return func(m *machine, _ []value) value { return m.own(NewCell(smt.WordOf(x))) }
}

// isHarmless reports whether evaluating e can neither fail nor have an effect, so that it need not be skipped.
func (c *compiler) isHarmless(e ast.Expr) bool {
	harmless := true
	ast.Inspect(e, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.CallExpr:
			name, _ := n.Fun.(*ast.Ident)
			_, isBuiltIn := c.info.Uses[name].(*types.Builtin)
			harmless = harmless && isBuiltIn
		case *ast.IndexExpr, *ast.SliceExpr, *ast.FuncLit:
			harmless = false
		case *ast.SelectorExpr: // the pointer may be nil
			harmless = harmless && (c.info.Selections[n] == nil || c.typeOf(n.X) != "*Rules")
		case *ast.UnaryExpr:
			harmless = harmless && n.Op != token.AND
		}
		return harmless
	})
	return harmless
}

// needNamed refuses a number that stands for no role, leniency or dialect.
func (c *compiler) needNamed(e ast.Expr, known goconstant.Value) {
	name := typeName(c.info.TypeOf(e))
	count, isNamed := map[string]int{"Role": int(model.RolePadding) + 1, "Leniency": len(model.Leniencies()),
		"Dialect": len(model.Dialects())}[name]
	if !isNamed {
		return
	}
	if n, _ := goconstant.Int64Val(goconstant.ToInt(known)); n >= int64(count) {
		c.refuse(e, c.text(e)+" is no "+name+": use one of the constants of package model")
	}
}
