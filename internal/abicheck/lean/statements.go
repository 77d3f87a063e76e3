package lean

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"example.com/abicheck/internal/common/interp"
)

// A body is the translation of one function, with the literals in it, into a do block.
type body struct {
	*translator
	function interp.Function
	text     strings.Builder
	depth    int
	locals   map[types.Object]string
	taken    names
	// results has the named results of the innermost function.
	results []string
	// exits writes a break or a continue of the innermost loop. Inside a switch it has no break.
	exits map[token.Token]func()
	// needsEnd is set if the last line cannot end a do block.
	needsEnd bool
}

func (b *body) line(text string) {
	b.text.WriteString(strings.Repeat("  ", b.depth) + text + "\n")
	b.needsEnd = false
}

// let writes a binding, which cannot be the last line of a do block.
func (b *body) let(binding string) {
	b.line("let " + binding)
	b.needsEnd = true
}

// indented writes a do block. It passes on whether control leaves before the end.
func (b *body) indented(write func() bool) (leaves bool) {
	b.depth++
	b.needsEnd = true
	leaves = write()
	if b.needsEnd {
		b.line("pure ()")
	}
	b.depth--
	return leaves
}

func (b *body) local(name *ast.Ident) string {
	if name == nil || name.Name == "_" {
		return "_"
	}
	variable := b.ObjectOf(name)
	if b.locals[variable] == "" {
		b.locals[variable] = b.taken.fresh(name.Name, "'")
	}
	return b.locals[variable]
}

// temporary gives a value a name.
func (b *body) temporary(leanType, value string) string {
	name := b.taken.fresh("t", "'")
	b.let(name + " : " + leanType + " := " + value)
	return name
}

// eachField visits a list's names, and nil for a field that has none.
func eachField(fields *ast.FieldList, visit func(name *ast.Ident, goType ast.Expr)) {
	if fields == nil {
		return
	}
	for _, field := range fields.List {
		if field.Names == nil {
			visit(nil, field.Type)
		}
		for _, name := range field.Names {
			visit(name, field.Type)
		}
	}
}

// signature returns the parameters and the type of a definition.
func (b *body) signature(header *ast.FuncType) (text string) {
	eachField(header.Params, func(name *ast.Ident, goType ast.Expr) {
		text += " (" + b.local(name) + " : " + b.typeOf(goType) + ")"
	})
	if text == "" {
		text = " (_ : Unit)"
	}
	var results []string
	eachField(header.Results, func(_ *ast.Ident, goType ast.Expr) { results = append(results, b.typeOf(goType)) })
	switch {
	case results == nil:
		return text + " : Run Unit"
	case len(results) == 1 && !strings.Contains(results[0], " "):
		return text + " : Run " + results[0]
	}
	return text + " : Run (" + strings.Join(results, " × ") + ")"
}

func (b *body) functionBody(header *ast.FuncType, block *ast.BlockStmt) {
	results, exits := b.results, b.exits
	b.results = nil
	b.indented(func() bool {
		eachField(header.Params, func(name *ast.Ident, _ ast.Expr) { b.makeMutable(name) })
		eachField(header.Results, func(name *ast.Ident, goType ast.Expr) {
			switch {
			case name == nil:
			case name.Name == "_":
				b.results = append(b.results, b.zero(name, b.TypeOf(goType)))
			default:
				b.declare(name, b.zero(name, b.TypeOf(goType)))
				b.results = append(b.results, b.local(name))
			}
		})
		if !b.statements(block.List...) && header.Results.NumFields() > 0 {
			b.line("throw .panic") // Go has checked that this is not reached
		}
		return true
	})
	b.results, b.exits = results, exits
}

// isWritten reports whether a statement under the node assigns to the variable, or to a field of it.
func (b *body) isWritten(variable types.Object, under ast.Node) bool {
	isVariable := func(target ast.Expr) bool {
		name, isName := root(target).(*ast.Ident)
		return isName && b.Uses[name] == variable
	}
	for n := range ast.Preorder(under) {
		switch n := n.(type) {
		case *ast.AssignStmt:
			if slices.ContainsFunc(n.Lhs, isVariable) {
				return true
			}
		case *ast.IncDecStmt:
			if isVariable(n.X) {
				return true
			}
		}
	}
	return false
}

// root returns the a of a.b.c.
func root(e ast.Expr) ast.Expr {
	if selector, isSelector := ast.Unparen(e).(*ast.SelectorExpr); isSelector {
		return root(selector.X)
	}
	return ast.Unparen(e)
}

func (b *body) isMutable(name *ast.Ident) bool {
	return b.local(name) != "_" && b.isWritten(b.ObjectOf(name), b.function.Body())
}

// makeMutable lets a parameter or a loop's variable be written, if it is.
func (b *body) makeMutable(name *ast.Ident) {
	if b.isMutable(name) {
		b.declare(name, b.local(name))
	}
}

func (b *body) declare(name *ast.Ident, value string) {
	binding := b.local(name) + " : " + b.typeOf(name) + " := " + value
	if b.isMutable(name) {
		binding = "mut " + binding
	}
	b.let(binding)
}

// statements reports whether control always leaves before their end. What follows such a statement is left out.
func (b *body) statements(list ...ast.Stmt) (leaves bool) {
	return slices.ContainsFunc(list, b.statement)
}

func (b *body) statement(s ast.Stmt) (leaves bool) {
	switch s := s.(type) {
	case nil, *ast.EmptyStmt:
	case *ast.BlockStmt:
		return b.statements(s.List...)
	case *ast.ExprStmt:
		return b.callStatement(ast.Unparen(s.X).(*ast.CallExpr))
	case *ast.DeclStmt:
		b.declarations(s.Decl.(*ast.GenDecl))
	case *ast.AssignStmt:
		if s.Tok == token.ASSIGN || s.Tok == token.DEFINE {
			b.assign(s.Lhs, s.Rhs)
		} else {
			b.store(s.Lhs[0], b.arithmetic(s.Tok-token.ADD_ASSIGN+token.ADD, s.Lhs[0], s.Rhs[0]))
		}
	case *ast.IncDecStmt:
		b.store(s.X, b.expr(s.X)+map[token.Token]string{token.INC: " + 1", token.DEC: " - 1"}[s.Tok])
	case *ast.ReturnStmt:
		b.returns(s)
		return true
	case *ast.BranchStmt:
		if b.exits[s.Tok] == nil {
			refuse(s, "a break leaves a switch; use if and else")
		}
		b.exits[s.Tok]()
		return true
	case *ast.IfStmt:
		b.statement(s.Init)
		return b.branch(b.expr(s.Cond), s.Body.List, s.Else != nil, func() bool { return b.statement(s.Else) })
	case *ast.SwitchStmt:
		return b.switchStatement(s)
	case *ast.RangeStmt:
		b.rangeLoop(s)
	case *ast.ForStmt:
		b.forLoop(s)
	default:
		refuse(s, "it has no statement of this kind")
	}
	return false
}

func (b *body) callStatement(call *ast.CallExpr) (leaves bool) {
	if b.Types[call.Fun].IsBuiltin() { // the only one that is a statement
		b.line("throw .panic")
		return true
	}
	if results, isList := b.TypeOf(call).(*types.Tuple); isList && results.Len() == 0 {
		b.line(b.action(call))
	} else {
		b.let("_ ← " + b.action(call))
	}
	return false
}

func (b *body) declarations(d *ast.GenDecl) {
	if d.Tok != token.VAR { // constants are written where they are used
		return
	}
	for _, spec := range d.Specs {
		spec := spec.(*ast.ValueSpec)
		var targets []ast.Expr
		for _, name := range spec.Names {
			targets = append(targets, name)
			if spec.Values == nil {
				b.store(name, b.zero(name, b.TypeOf(name)))
			}
		}
		if spec.Values != nil {
			b.assign(targets, spec.Values)
		}
	}
}

func (b *body) assign(targets, sources []ast.Expr) {
	values := b.several(sources, len(targets) > 1)
	for i, target := range targets {
		b.store(target, values[i])
	}
}

// several translates a list, or one call with several results. If they must be kept from
// assignments that follow, it gives each a name.
func (b *body) several(sources []ast.Expr, mustKeep bool) (values []string) {
	for _, source := range sources {
		value := b.expr(source)
		results, spreads := b.TypeOf(source).(*types.Tuple)
		mayChange := mustKeep && b.Types[source].Value == nil
		if spreads || mayChange {
			value = b.temporary(b.typeOf(source), value)
		}
		for i := 1; spreads && i < results.Len(); i++ {
			values = append(values, value+".1")
			value += ".2" // Lean nests a tuple to the right
		}
		values = append(values, value)
	}
	return values
}

func (b *body) store(target ast.Expr, value string) {
	switch target := ast.Unparen(target).(type) {
	case *ast.SelectorExpr:
		b.store(target.X, "{ "+b.expr(target.X)+" with "+fieldName(b.Selections[target].Obj())+" := "+value+" }")
	case *ast.Ident:
		switch {
		case target.Name == "_":
			b.let("_ := " + value)
		case b.Defs[target] != nil:
			b.declare(target, value)
		default:
			b.line(b.local(target) + " := " + value)
		}
	}
}

func (b *body) returns(s *ast.ReturnStmt) {
	values := b.results
	if s.Results != nil {
		values = b.several(s.Results, false)
	}
	if len(values) == 1 {
		b.line("return " + values[0])
	} else {
		b.line("return (" + strings.Join(values, ", ") + ")")
	}
}

func (b *body) branch(condition string, then []ast.Stmt, hasElse bool, otherwise func() bool) (leaves bool) {
	b.line("if " + condition + " then")
	leaves = b.indented(func() bool { return b.statements(then...) })
	if !hasElse {
		return false
	}
	b.line("else")
	return b.indented(otherwise) && leaves
}

func (b *body) switchStatement(s *ast.SwitchStmt) (leaves bool) {
	b.statement(s.Init)
	matches := b.expr
	if s.Tag != nil {
		tag := b.temporary(b.typeOf(s.Tag), b.expr(s.Tag))
		matches = func(e ast.Expr) string { return compare(tag, token.EQL, b.expr(e)) }
	}
	exits := b.exits
	b.exits = map[token.Token]func(){token.CONTINUE: exits[token.CONTINUE]}
	defer func() { b.exits = exits }()

	var otherwise []ast.Stmt
	var from func(clauses []ast.Stmt) bool
	from = func(clauses []ast.Stmt) bool {
		if len(clauses) == 0 {
			return b.statements(otherwise...)
		}
		clause, rest := clauses[0].(*ast.CaseClause), func() bool { return from(clauses[1:]) }
		if clause.List == nil {
			otherwise = clause.Body
			return rest()
		}
		condition := matches(clause.List[0])
		for _, e := range clause.List[1:] {
			condition = logical(condition, token.LOR, matches(e))
		}
		return b.branch(condition, clause.Body, true, rest)
	}
	return from(s.Body.List)
}
