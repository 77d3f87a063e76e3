package interp

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
)

// A compiler turns one function's body into Go closures.
type compiler struct {
	*Program
	function *function
	parent   *compiler
	slots    map[types.Object]int
	// capturedAt has where a function literal first uses each of this function's variables.
	capturedAt map[types.Object]token.Pos
	writes     []write
	results    *types.Tuple
	// statement is the one that is being compiled, and hasReadRules is set once it has read through a *Rules.
	statement    ast.Node
	hasReadRules bool
	// loops has those around the statement, and earlier has what else is below it but may run before it.
	loops, earlier []ast.Node
}

func (p *Program) compile(f *function, parent *compiler, t *ast.FuncType, body *ast.BlockStmt) {
	c := &compiler{Program: p, function: f, parent: parent,
		slots: map[types.Object]int{}, capturedAt: map[types.Object]token.Pos{}}
	f.line, f.syntax = p.line(t), syntax{t, body, c}
	f.cost, f.captures = costOf(body), map[types.Object]bool{}
	if parent != nil {
		f.outer, f.slots = parent.function.slots, parent.function.slots
	}
	for _, field := range t.Params.List {
		c.checkPassed(field.Type)
		if field.Names == nil {
			f.slots++
		}
		for _, name := range field.Names {
			c.newSlot(name)
		}
	}
	f.body = sequence(append(c.namedResults(t.Results), c.block(body.List)))
	c.checkCaptures()
}

func (c *compiler) checkPassed(t ast.Expr) {
	_, variadic := t.(*ast.Ellipsis)
	if variadic || !inSubset(c.info.TypeOf(t)) || c.typeOf(t) == "Word" {
		c.refuse(t,
			c.text(t)+" cannot be passed: use int, bool, model.Layout, model.Frame or a pointer, such as *model.Writer")
	}
}

func (c *compiler) namedResults(results *ast.FieldList) (zeros []stmt) {
	var named []*types.Var
	for i := 0; results != nil && i < len(results.List); i++ {
		c.checkPassed(results.List[i].Type)
		for _, name := range results.List[i].Names {
			zeros = append(zeros, c.declareZero(name))
			named = append(named, c.info.Defs[name].(*types.Var))
		}
	}
	c.results = types.NewTuple(named...)
	return zeros
}

func (c *compiler) newSlot(name *ast.Ident) int {
	if c.function.slots >= maxSlots {
		c.refuse(name, fmt.Sprintf("a function has at most %d variables: split this one", maxSlots))
	}
	c.slots[c.info.Defs[name]] = c.function.slots
	c.function.slots++
	return c.function.slots - 1
}

func (c *compiler) declareZero(name *ast.Ident) stmt {
	t, slot := c.info.Defs[name].Type(), c.newSlot(name)
	if !inSubset(t) {
		c.refuse(name, "a variable cannot have the type "+typeName(t)+": use int, bool, model.Layout or model.Frame")
	}
	initial, isWord := zero(t), typeName(t) == "Word"
	return func(m *machine, slots []value) flow {
		slots[slot] = initial
		if isWord {
			slots[slot] = m.own(&Cell{})
		}
		return onward
	}
}

// slotOf finds a variable in this function or in one around it.
func (c *compiler) slotOf(name *ast.Ident) (slot int, isOwn bool) {
	variable := c.info.ObjectOf(name)
	for owner := c; owner != nil; owner = owner.parent {
		slot, found := owner.slots[variable]
		if !found {
			continue
		}
		if owner != c {
			c.noteCapture(name, owner)
		}
		return slot, owner == c
	}
	c.refuse(name, name.Name+" is not in the subset: use a variable, a constant or a function")
	return 0, false
}

// A store writes to the left side of an assignment.
type store func(m *machine, slots []value, v value)

func (c *compiler) store(target ast.Expr) store {
	name, isName := ast.Unparen(target).(*ast.Ident)
	switch {
	case isName && name.Name == "_":
		return func(*machine, []value, value) {}
	case isName && c.info.Defs[name] != nil:
		slot := c.newSlot(name)
		return func(_ *machine, slots []value, v value) { slots[slot] = v }
	}
	name, path := c.fieldPath(target)
	slot, isOwn := c.slotOf(name)
	if path != nil && c.typeOf(name) == "*Rules" {
		return c.storeInRules(target, slot, path)
	}
	if !isOwn {
		c.refuse(target, "a write to the captured variable "+
			name.Name+" would keep state between calls: use a local one")
	}
	c.noteWrite(name)
	return func(_ *machine, slots []value, v value) { slots[slot] = slots[slot].with(path, v) }
}

func (c *compiler) storeInRules(target ast.Expr, slot int, path []int) store {
	where, names := c.where(target.Pos()), namesUnder(path)
	if path[0] == 0 {
		c.refuse(target, "a rules file keeps its dialect: choose one with --dialect")
	}
	return func(m *machine, slots []value, v value) {
		cell := as[*rulesCell](slots[slot])
		if cell.owner != m {
			m.refuse(where, "a rule changes the rules while it runs: change them only in Change")
		}
		cell.rules = cell.rules.with(path, v)
		for _, name := range names {
			cell.setAt[name] = where
		}
	}
}

// fieldPath splits a.b.c into a variable and the numbers of the fields.
func (c *compiler) fieldPath(target ast.Expr) (*ast.Ident, []int) {
	switch e := ast.Unparen(target).(type) {
	case *ast.Ident:
		return e, nil
	case *ast.SelectorExpr:
		name, path := c.fieldPath(e.X)
		return name, append(path, c.info.Selections[e].Index()...)
	case *ast.IndexExpr:
		c.refuse(e, "a rule may not write to an element: copy it to a variable, and change that")
	}
	c.refuse(target, "a rule writes only to its own variables and their fields: for a word, use Set")
	return nil, nil
}

func (c *compiler) typeOf(e ast.Expr) string { return typeName(types.Default(c.info.TypeOf(e))) }
