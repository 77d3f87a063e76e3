package lean

import (
	"go/ast"
	"go/token"
	"slices"
)

// loop writes a for over a list. It calls beforeBreak and beforeContinue ahead of those statements.
func (b *body) loop(variable, over string, beforeBreak, beforeContinue func(), turn func() bool) {
	outer := b.exits
	b.exits = map[token.Token]func(){
		token.BREAK:    func() { beforeBreak(); b.line("break") },
		token.CONTINUE: func() { beforeContinue(); b.line("continue") },
	}
	b.line("for " + variable + " in " + over + " do")
	b.indented(turn)
	b.exits = outer
}

func nothing() {}

func (b *body) rangeLoop(s *ast.RangeStmt) {
	key, _ := s.Key.(*ast.Ident)
	value, _ := s.Value.(*ast.Ident)
	variable, over, parts := key, b.expr(s.X), ""
	switch {
	case isBasic(b.TypeOf(s.X)): // a number, and not the parts
		over = "upTo 0 " + over
	case b.local(key) == "_":
		variable = value
	default:
		parts = b.temporary("List Layout", over)
		over = "upTo 0 " + parts + ".length"
	}
	b.loop(b.local(variable), over, nothing, nothing, func() bool {
		if parts != "" && value != nil {
			b.store(value, "nth "+parts+" "+b.local(key))
		}
		b.makeMutable(variable)
		return b.statement(s.Body)
	})
}

func (b *body) forLoop(s *ast.ForStmt) {
	if counter, over := b.counted(s); counter != nil {
		b.loop(b.local(counter), over, nothing, nothing, func() bool { return b.statement(s.Body) })
		return
	}
	b.statement(s.Init)
	ended := b.taken.fresh("ended", "'")
	b.let("mut " + ended + " := false")
	post := func() { b.statement(s.Post) }
	b.loop("_", "turns", func() { b.line(ended + " := true") }, post, func() bool {
		if s.Cond != nil {
			b.branch("!"+b.expr(s.Cond), []ast.Stmt{&ast.BranchStmt{Tok: token.BREAK}}, false, nil)
		}
		if !b.statement(s.Body) {
			post()
		}
		return false
	})
	b.line("need " + ended)
}

// counted returns the counter of a loop that steps by one to a fixed bound, and the list of its values.
// Such a loop needs no limit on its turns.
func (b *body) counted(s *ast.ForStmt) (counter *ast.Ident, over string) {
	start, hasStart := s.Init.(*ast.AssignStmt)
	test, hasTest := s.Cond.(*ast.BinaryExpr)
	step, hasStep := s.Post.(*ast.IncDecStmt)
	declaresOne := hasStart && start.Tok == token.DEFINE && len(start.Lhs) == 1
	if !declaresOne || !hasTest || !hasStep {
		return nil, ""
	}
	counter = start.Lhs[0].(*ast.Ident)
	isCounter := func(e ast.Expr) bool {
		name, isName := e.(*ast.Ident)
		return isName && b.Uses[name] == b.Defs[counter]
	}
	direction, found := directions[[2]token.Token{test.Op, step.Tok}]
	countsAlone := isCounter(test.X) && isCounter(step.X) && !b.isWritten(b.Defs[counter], s.Body)
	if !found || !countsAlone || !b.isFixed(test.Y, s) {
		return nil, ""
	}
	return counter, direction.list + " " + b.expr(start.Rhs[0]) + " (" + b.expr(test.Y) + direction.adjust + ")"
}

var directions = map[[2]token.Token]struct{ list, adjust string }{
	{token.LSS, token.INC}: {"upTo", ""}, {token.LEQ, token.INC}: {"upTo", " + 1"},
	{token.GEQ, token.DEC}: {"downTo", ""}, {token.GTR, token.DEC}: {"downTo", " + 1"},
}

// fixedMethods give the same answer all through one call of a rule.
var fixedMethods = []string{"Frame", "Len", "Branch", "Branches", "Bits", "Variants"}

// isFixed reports whether an expression has no effect, and one value all through a loop.
func (b *body) isFixed(e ast.Expr, loop ast.Stmt) bool {
	for n := range ast.Preorder(e) {
		switch n := n.(type) {
		case *ast.Ident:
			if b.isWritten(b.Uses[n], loop) {
				return false
			}
		case *ast.CallExpr:
			method := b.methodOf(n)
			isFixedMethod := method != nil && slices.Contains(fixedMethods, method.Sel.Name)
			if !isFixedMethod && !b.Types[n.Fun].IsBuiltin() {
				return false
			}
		}
	}
	return true
}
