package interp

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/version"
)

// This file looks at source before go/types does. The type checker cannot be stopped, and a few lines that
// each double a type or a string would cost it more time or memory than there is.

const (
	// MaxSource is the size of the largest rules file.
	MaxSource = 256 << 10
	// maxNesting bounds the depth of the syntax tree, and so, with maxCallDepth, the interpreter's own stack.
	maxNesting = 500
	// maxText bounds the string literals of a file together.
	maxText = 16 << 10
	// maxTypeSize bounds a function type, with a copy of a parameter's type for each of its names.
	maxTypeSize = 1000
	// maxSlots bounds the variables of a function, with those around it.
	maxSlots = 1000
)

const noTypes = "a rules file declares no types: use int, bool, model.Layout and model.Frame"

func (p *Program) checkBounds(tree *ast.File) {
	if tree.GoVersion != "" && version.Compare(tree.GoVersion, "go1.22") < 0 {
		p.refuse(tree, "before Go 1.22 a loop's variables meant something else: remove the go:build line")
	}
	text := 0
	ast.PreorderStack(tree, nil, func(n ast.Node, around []ast.Node) bool {
		if len(around) > maxNesting {
			p.refuse(n, fmt.Sprintf("this nests more than %d deep: give some of its parts names", maxNesting))
		}
		if literal, isLiteral := n.(*ast.BasicLit); isLiteral && literal.Kind == token.STRING {
			text += len(literal.Value)
		}
		if text > maxText {
			p.refuse(n, fmt.Sprintf("a rules file has at most %d KiB of strings", maxText>>10))
		}
		return true
	})
	texts := textConstants(tree)
	for n := range ast.Preorder(tree) {
		p.checkType(n)
		sum, isBinary := n.(*ast.BinaryExpr)
		isSum := isBinary && sum.Op == token.ADD
		if isSum && texts.in(sum.Y) && texts.in(sum.X) {
			p.refuse(n, "this joins two named strings: write one of them out")
		}
	}
}

func (p *Program) checkType(n ast.Node) {
	switch n := n.(type) {
	case *ast.TypeSpec, *ast.StructType, *ast.InterfaceType, *ast.MapType, *ast.ChanType:
		p.refuse(n, noTypes)
	case *ast.ArrayType:
		if n.Len != nil {
			p.refuse(n, "a rules file has no arrays: use variables, or the slice of parts")
		}
	case *ast.FuncType:
		if n.TypeParams != nil {
			p.refuse(n, "write a plain function, with no type parameters")
		}
		if typeSize(n) > maxTypeSize {
			p.refuse(n, fmt.Sprintf("this function's type has more than %d parts", maxTypeSize))
		}
	}
}

// typeSize stops counting just past maxTypeSize.
func typeSize(t ast.Node) (size int) {
	ast.Inspect(t, func(n ast.Node) bool {
		field, isField := n.(*ast.Field)
		if isField {
			size += max(len(field.Names), 1) * (1 + typeSize(field.Type))
		}
		return !isField
	})
	return min(size, maxTypeSize+1)
}

// A nameSet ignores scopes, so it may hold too much.
type nameSet map[string]bool

// textConstants returns the names of all constants that may be strings.
func textConstants(tree *ast.File) nameSet {
	const anyText = "string" // the conversion, which here stands for a literal too
	users := map[string][]*ast.ValueSpec{}
	for n := range ast.Preorder(tree) {
		d, isDeclaration := n.(*ast.GenDecl)
		if !isDeclaration || d.Tok != token.CONST {
			continue
		}
		var group *ast.ValueSpec
		for _, spec := range d.Specs {
			spec := spec.(*ast.ValueSpec)
			if spec.Values == nil && group != nil { // it repeats the one before
				group.Names = append(group.Names, spec.Names...)
				continue
			}
			group = &ast.ValueSpec{Names: append([]*ast.Ident(nil), spec.Names...)}
			for _, v := range spec.Values {
				for name := range operands(v, anyText) {
					users[name] = append(users[name], group)
				}
			}
		}
	}
	texts, reached := nameSet{}, map[*ast.ValueSpec]bool{}
	for waiting := users[anyText]; len(waiting) > 0; waiting = waiting[1:] {
		if reached[waiting[0]] {
			continue
		}
		reached[waiting[0]] = true
		for _, name := range waiting[0].Names {
			waiting = append(waiting, users[name.Name]...)
			texts[name.Name] = true
			delete(users, name.Name)
		}
	}
	return texts
}

// operands returns the names that a string could be made of, with a stand-in for each literal.
func operands(e ast.Expr, literal string) nameSet {
	names := nameSet{}
	ast.Inspect(e, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.Ident:
			names[n.Name] = true
		case *ast.BasicLit:
			if n.Kind == token.STRING {
				names[literal] = true
			}
		case *ast.CallExpr: // only these can give a constant string
			callee, _ := ast.Unparen(n.Fun).(*ast.Ident)
			return callee != nil && (callee.Name == "string" || callee.Name == "min" || callee.Name == "max")
		}
		return true
	})
	return names
}

func (texts nameSet) in(e ast.Expr) bool {
	if len(texts) == 0 {
		return false
	}
	for name := range operands(e, "") {
		if texts[name] {
			return true
		}
	}
	return false
}
