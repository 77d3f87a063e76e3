package interp

import (
	"go/ast"
	"go/token"
	"slices"

	"example.com/abicheck/internal/common/smt"
)

func sequence(list []stmt) stmt {
	if len(list) == 1 {
		return list[0]
	}
	return func(m *machine, slots []value) flow {
		for _, s := range list {
			if next := s(m, slots); next != onward {
				return next
			}
		}
		return onward
	}
}

func (c *compiler) block(list []ast.Stmt) stmt {
	var compiled []stmt
	for _, s := range list {
		if s != nil {
			compiled = append(compiled, c.stmt(s))
		}
	}
	return sequence(compiled)
}

func (c *compiler) stmt(s ast.Stmt) stmt {
	c.statement, c.hasReadRules = s, false
	defer func() { c.hasReadRules = false }()
	switch s := s.(type) {
	case nil, *ast.EmptyStmt:
		return sequence(nil)
	case *ast.BlockStmt:
		return c.block(s.List)
	case *ast.ExprStmt:
		call := c.expr(s.X)
		return func(m *machine, slots []value) flow {
			call(m, slots)
			return onward
		}
	case *ast.DeclStmt:
		return c.declaration(s.Decl.(*ast.GenDecl))
	case *ast.AssignStmt:
		if s.Tok == token.ASSIGN || s.Tok == token.DEFINE {
			return c.assign(s.Lhs, s.Rhs)
		}
		operator := s.Tok - token.ADD_ASSIGN + token.ADD
		return c.update(s.Lhs[0], c.arithmetic(s, operator, s.Lhs[0], s.Rhs[0]))
	case *ast.IncDecStmt:
		return c.increment(s)
	case *ast.ReturnStmt:
		return c.returns(s)
	case *ast.IfStmt:
		return c.ifStmt(s)
	case *ast.SwitchStmt:
		return c.switchStmt(s)
	case *ast.ForStmt:
		return c.forStmt(s)
	case *ast.RangeStmt:
		return c.rangeStmt(s)
	case *ast.BranchStmt:
		if next, plain := map[token.Token]flow{token.BREAK: breaking, token.CONTINUE: continuing}[s.Tok]; plain {
			return func(*machine, []value) flow { return next }
		}
	}
	c.refuse(s,
		"this statement is not in the subset: use assignments, calls, if, switch, for and return, with no labels")
	return nil
}

func (c *compiler) declaration(d *ast.GenDecl) stmt {
	if d.Tok != token.VAR { // a constant is compiled where it is used
		return sequence(nil)
	}
	var list []stmt
	for _, spec := range d.Specs {
		spec := spec.(*ast.ValueSpec)
		c.statement = spec
		var names []ast.Expr
		for _, name := range spec.Names {
			list = append(list, c.declareZero(name))
			names = append(names, name)
		}
		if spec.Values != nil {
			list = append(list, c.assign(names, spec.Values))
		}
	}
	return sequence(list)
}

func (c *compiler) assign(targets, sources []ast.Expr) stmt {
	if len(targets) == 1 {
		return c.update(targets[0], c.expr(sources[0]))
	}
	values := c.several(sources)
	var stores []store
	for _, target := range targets {
		name, isName := ast.Unparen(target).(*ast.Ident)
		if isName && c.info.Uses[name] != nil && c.typeOf(name) == "*Rules" {
			c.refuse(target, "assign a pointer to the rules in a statement of its own")
		}
		stores = append(stores, c.store(target))
	}
	return func(m *machine, slots []value) flow {
		all := values(m, slots)
		for i, store := range stores {
			store(m, slots, all[i])
		}
		m.pop(len(all))
		return onward
	}
}

func (c *compiler) update(target ast.Expr, source expr) stmt {
	store := c.store(target)
	return func(m *machine, slots []value) flow {
		store(m, slots, source(m, slots))
		return onward
	}
}

func (c *compiler) increment(s *ast.IncDecStmt) stmt {
	c.needInt(s.X)
	old, by, where := c.expr(s.X), smt.Num(1), c.where(s.Pos())
	if s.Tok == token.DEC {
		by = smt.Num(-1)
	}
	return c.update(s.X, func(m *machine, slots []value) value { return exact(old(m, slots).num.Plus(by), where) })
}

func (c *compiler) returns(s *ast.ReturnStmt) stmt {
	var results []expr
	for _, e := range s.Results {
		results = append(results, c.expr(e))
	}
	for i := 0; s.Results == nil && i < c.results.Len(); i++ {
		results = append(results, variable(c.slots[c.results.At(i)]))
	}
	result, here := recordOf(results), c.line(s)
	if len(results) == 1 {
		result = results[0]
	}
	result = c.checkResults(s, result)
	return func(m *machine, slots []value) flow {
		m.result = result(m, slots)
		m.returnedAt = m.reach(here)
		return returning
	}
}

func (c *compiler) ifStmt(s *ast.IfStmt) stmt {
	init, condition, site := c.stmt(s.Init), c.expr(s.Cond), c.site(s.Cond)
	then, otherwise := c.stmt(s.Body), c.stmt(s.Else)
	// A fork for each of 16 parts would make 65,536 paths.
	mayMerge := len(c.loops) > 0 && c.onlyAssigns(s.Body) && c.onlyAssigns(s.Else)
	choose := func(m *machine, slots []value) flow {
		p := condition(m, slots).truth()
		if _, isConstant := p.Constant(); mayMerge && !isConstant {
			other := slices.Clone(slots)
			then(m, slots)
			otherwise(m, other)
			c.merge(p, slots, other)
			return onward
		}
		if m.decide(p, site) {
			return then(m, slots)
		}
		return otherwise(m, slots)
	}
	if s.Init == nil {
		return choose
	}
	return sequence([]stmt{init, choose})
}

// onlyAssigns reports whether all that a statement does is give numbers and truth values to variables or their fields.
func (c *compiler) onlyAssigns(s ast.Stmt) bool {
	isPlain := func(e ast.Expr) bool { return c.isHarmless(e) && (c.typeOf(e) == "int" || c.typeOf(e) == "bool") }
	switch s := s.(type) {
	case nil, *ast.IncDecStmt:
		return true
	case *ast.BlockStmt:
		return !slices.ContainsFunc(s.List, func(s ast.Stmt) bool { return !c.onlyAssigns(s) })
	case *ast.AssignStmt:
		return s.Tok != token.DEFINE && !slices.ContainsFunc(s.Rhs, func(e ast.Expr) bool { return !isPlain(e) })
	}
	return false
}

// merge makes each variable the one in slots where p holds, and the one in other elsewhere.
func (c *compiler) merge(p smt.Bool, slots, other []value) {
	for variable, slot := range c.slots {
		if variable != nil {
			slots[slot] = either(p, variable.Type(), slots[slot], other[slot])
		}
	}
}

func (c *compiler) switchStmt(s *ast.SwitchStmt) stmt {
	type clause struct {
		matches func(m *machine, slots []value, tag value) smt.Bool
		site    *Site
		body    stmt
	}
	init, otherwise := c.stmt(s.Init), sequence(nil)
	tag := constant(truth(smt.Truth(true)))
	if s.Tag != nil {
		tag = c.expr(s.Tag)
	}
	var clauses []clause
	for i, each := range s.Body.List {
		each := each.(*ast.CaseClause)
		if each.List == nil {
			otherwise = c.inDefault(each, s.Body.List[i+1:])
			continue
		}
		body := c.block(each.Body)
		for _, e := range each.List {
			c.hasReadRules = false
			candidate, t := c.expr(e), c.comparable(e)
			matches := func(m *machine, slots []value, tag value) smt.Bool { return equal(t, tag, candidate(m, slots)) }
			clauses = append(clauses, clause{matches, c.site(e), body})
		}
	}
	return func(m *machine, slots []value) flow {
		init(m, slots)
		on, chosen := tag(m, slots), otherwise
		for _, each := range clauses {
			if m.decide(each.matches(m, slots, on), each.site) {
				chosen = each.body
				break
			}
		}
		if next := chosen(m, slots); next != breaking {
			return next
		}
		return onward
	}
}

// inDefault compiles a default, which runs only after the cases below it have been tried.
func (c *compiler) inDefault(clause *ast.CaseClause, below []ast.Stmt) stmt {
	defer func(around []ast.Node) { c.earlier = around }(c.earlier)
	for _, other := range below {
		for _, e := range other.(*ast.CaseClause).List {
			if hasLiteral(e) {
				c.earlier = append(c.earlier, e)
			}
		}
	}
	return c.block(clause.Body)
}

func hasLiteral(e ast.Expr) bool {
	for n := range ast.Preorder(e) {
		if _, isLiteral := n.(*ast.FuncLit); isLiteral {
			return true
		}
	}
	return false
}

func (c *compiler) inLoop(loop ast.Node, s ast.Stmt) stmt {
	c.loops = append(c.loops, loop)
	defer func() { c.loops = c.loops[:len(c.loops)-1] }()
	return c.stmt(s)
}

func (c *compiler) forStmt(s *ast.ForStmt) stmt {
	init, fresh := c.stmt(s.Init), turns{where: c.where(s.Pos()), cost: costOf(s)}
	condition := constant(truth(smt.Truth(true)))
	if s.Cond != nil {
		condition = c.expr(s.Cond)
	}
	body, post := c.inLoop(s, s.Body), c.inLoop(s, s.Post)
	return func(m *machine, slots []value) flow {
		init(m, slots)
		for loop := fresh; loop.again(m, condition(m, slots).truth()); post(m, slots) {
			if after, ends := body(m, slots).endsLoop(); ends {
				return after
			}
		}
		return onward
	}
}

func (c *compiler) rangeStmt(s *ast.RangeStmt) stmt {
	overParts := c.typeOf(s.X) == "[]Layout"
	canRange := overParts || c.typeOf(s.X) == "int"
	if !canRange || s.Tok == token.ASSIGN {
		c.refuse(s, "a loop ranges over an int or over the parts, with := for its variables")
	}
	over, fresh := c.expr(s.X), turns{where: c.where(s.Pos()), cost: costOf(s)}
	var stores []store
	for _, target := range []ast.Expr{s.Key, s.Value} {
		if target != nil {
			stores = append(stores, c.store(target))
		}
	}
	body := c.inLoop(s, s.Body)
	return func(m *machine, slots []value) flow {
		all := over(m, slots)
		if overParts {
			all.num = smt.Num(len(all.record().fields))
		}
		for i, loop := 0, fresh; loop.again(m, smt.Num(i).Below(all.num)); i++ {
			if len(stores) > 0 {
				stores[0](m, slots, number(i))
			}
			if len(stores) > 1 {
				stores[1](m, slots, all.record().fields[i])
			}
			if after, ends := body(m, slots).endsLoop(); ends {
				return after
			}
		}
		return onward
	}
}
