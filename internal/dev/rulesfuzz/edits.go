package rulesfuzz

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"
)

// This file changes a right file in one place.

// A draft is a file that type-checks.
type draft struct {
	text string
	file *token.File
	tree *ast.File
	pkg  *types.Package
	info *types.Info
}

// An edit puts text in place of the source from start to end.
type edit struct {
	start, end token.Pos
	text       string
}

func replace(n ast.Node, text string) edit  { return edit{n.Pos(), n.End(), text} }
func insert(at token.Pos, text string) edit { return edit{at, at, text} }

// apply makes edits that are in order, and do not overlap.
func (d *draft) apply(edits []edit) string {
	text := d.text
	for _, e := range slices.Backward(edits) {
		text = text[:d.file.Offset(e.start)] + e.text + text[d.file.Offset(e.end):]
	}
	return text
}

func (d *draft) source(n ast.Node) string {
	return d.text[d.file.Offset(n.Pos()):d.file.Offset(n.End())]
}

func sortOf(t types.Type) sort {
	return sort(types.TypeString(types.Default(t), func(*types.Package) string { return "" }))
}

// operands returns the expressions of a sort that are under a node, and whose value is used.
func (d *draft) operands(under ast.Node, s sort) (found []ast.Expr) {
	for n := range ast.Preorder(under) {
		if e, isExpression := n.(ast.Expr); isExpression && d.info.Types[e].IsValue() && sortOf(d.info.TypeOf(e)) == s {
			found = append(found, e)
		}
	}
	return found
}

// blocks returns each list of statements that is not empty.
func (d *draft) blocks() (found [][]ast.Stmt) {
	for n := range ast.Preorder(d.tree) {
		if block, isBlock := n.(*ast.BlockStmt); isBlock && len(block.List) > 0 {
			found = append(found, block.List)
		}
	}
	return found
}

// authorAt returns an author with the variables that are in scope at a position.
func (d *draft) authorAt(from *author, at token.Pos) *author {
	a := &author{Rand: from.Rand, names: from.names}
	innermost, level := d.pkg.Scope().Innermost(at), 0
	for scope := innermost; scope != nil && scope != d.pkg.Scope(); scope = scope.Parent() {
		for _, name := range scope.Names() {
			_, visible := innermost.LookupParent(name, at)
			if v, isVariable := visible.(*types.Var); isVariable && visible == scope.Lookup(name) {
				a.scope = append(a.scope, &variable{name: name, sort: sortOf(v.Type()), level: level})
			}
		}
		for n, own := range d.info.Scopes {
			if _, isFunction := n.(*ast.FuncType); isFunction && own == scope {
				level--
			}
		}
	}
	return a
}

// A mutation returns no edits where it does not apply.
type mutation func(d *draft, a *author) []edit

var mutations = []mutation{changeNumber, changeNumber, changeNumber, changeCondition, changeOperator, changeMethod,
	dropStatement, swapStatements, addStatements, addStatements, addState}

// changeNumber makes a number wrong always, only for some values, or never.
func changeNumber(d *draft, a *author) []edit {
	numbers := d.operands(d.tree, anInt)
	if numbers == nil {
		return nil
	}
	e := pick(a.Rand, numbers...)
	text, ok := d.authorAt(a, e.Pos()).expand(pick(a.Rand, "{int}", "(@ + {small})", "(@ + {int})", "(@ & {constant})",
		"(@ % {constant})", "min(@, {constant})", "max(@, {small})", "(@ + {=int}/{constant})", "(@ - {constant})",
		"(@ * 3 / 3)", "(@ << {shift} >> {shift})", "(@ + 0*{int})", "(@ + Boxed({bool}, 0).Head)"))
	if !ok {
		return nil
	}
	return []edit{replace(e, strings.ReplaceAll(text, "@", "("+d.source(e)+")"))}
}

func changeCondition(d *draft, a *author) []edit {
	conditions := d.operands(d.tree, aBool)
	if conditions == nil {
		return nil
	}
	e := pick(a.Rand, conditions...)
	text, _ := d.authorAt(a, e.Pos()).expand(pick(a.Rand, "{bool}", "!@", "(@ && {bool})", "({bool} || @)"))
	return []edit{replace(e, strings.ReplaceAll(text, "@", "("+d.source(e)+")"))}
}

// alike has groups of operators and of methods whose members can stand for one another.
var alike = [][]string{{"+", "-", "*"}, {"<", "<=", ">", ">=", "==", "!="}, {"&&", "||"}, {"min", "max"},
	{"Claim", "Skip", "Enter", "Follow"}, {"Offset", "Tag", "Pad"}, {"Child", "Children", "Blob"},
	{"Len", "Branch", "Branches", "Bits", "End", "Members"}, {"Head", "Inner"}, {"Dynamic", "Spread"},
	{"Lsh", "Rsh", "SRsh"}, {"SetOne", "Clear"}, {"RoleTag", "RoleLength", "RoleOffset"}}

func alternative(a *author, at token.Pos, word string) []edit {
	for _, group := range alike {
		if slices.Contains(group, word) {
			return []edit{{at, at + token.Pos(len(word)), pick(a.Rand, group...)}}
		}
	}
	return nil
}

func changeOperator(d *draft, a *author) []edit {
	all := slices.Collect(ast.Preorder(d.tree))
	if e, isBinary := pick(a.Rand, all...).(*ast.BinaryExpr); isBinary {
		return alternative(a, e.OpPos, e.Op.String())
	}
	return nil
}

func changeMethod(d *draft, a *author) []edit {
	all := slices.Collect(ast.Preorder(d.tree))
	if name, isName := pick(a.Rand, all...).(*ast.Ident); isName {
		return alternative(a, name.Pos(), name.Name)
	}
	return nil
}

func (d *draft) anyStatement(a *author) ast.Stmt { return pick(a.Rand, pick(a.Rand, d.blocks()...)...) }

func dropStatement(d *draft, a *author) []edit {
	s := d.anyStatement(a)
	text, _ := d.authorAt(a, s.Pos()).expand(pick(a.Rand, ";", "if {bool} { @ }", "@; @"))
	return []edit{replace(s, strings.ReplaceAll(text, "@", d.source(s)))}
}

func swapStatements(d *draft, a *author) []edit {
	block := pick(a.Rand, d.blocks()...)
	i := a.IntN(len(block))
	if i == 0 {
		return nil
	}
	return []edit{replace(block[i-1], d.source(block[i])), replace(block[i], d.source(block[i-1]))}
}

func addStatements(d *draft, a *author) []edit {
	at := d.anyStatement(a).Pos()
	local := d.authorAt(a, at)
	return []edit{insert(at, local.declaration()+"\n"+local.statements(2))}
}

// addState makes a statement depend on something that changes before it, in it, or after it.
func addState(d *draft, a *author) []edit {
	s := d.anyStatement(a)
	numbers := d.operands(s, anInt)
	if numbers == nil {
		return nil
	}
	name, e := a.inner().declare(aWord), pick(a.Rand, numbers...)
	declaration, use, change := "var @ Word", pick(a.Rand, "@.BitLen()", "@.Not(&@).Sign()"), "@.SetOne()"
	if a.oneIn(4) {
		declaration, use, change = "@ := 0", "@", "@++"
	}
	named := func(text string) string { return strings.ReplaceAll(text, "@", name) }
	return []edit{insert(s.Pos(), named(declaration+"\n")),
		replace(e, fmt.Sprintf("(%s + %s%s)", d.source(e), pick(a.Rand, "", "1 - "), named(use))),
		insert(s.End(), named("\n"+change))}
}
