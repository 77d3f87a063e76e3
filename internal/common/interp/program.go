package interp

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"math"
	"path"
	"reflect"
	"slices"
	"strconv"

	"example.com/abicheck/model"
)

// A File is Go source, with the name that messages give it.
type File struct{ Name, Text string }

// Files reads every file at the top of an embedded folder.
func Files(folder string, source fs.FS) (files []File) {
	entries, _ := fs.ReadDir(source, ".") // embedded files are always there
	for _, entry := range entries {
		text, _ := fs.ReadFile(source, entry.Name())
		files = append(files, File{path.Join(folder, entry.Name()), string(text)})
	}
	return files
}

// Stock returns the source of the dialects' own rules.
func Stock() []File { return Files("model", model.RuleSource()) }

// A Change is some files of one package, with the function in them that changes the rules. The zero Change changes
// nothing.
type Change struct {
	Files    []File
	Function string
}

// A Program is some rules' source, ready to run. It is safe for concurrent use.
type Program struct {
	// OnLimit, if set, is called before a rule panics for passing the step limit.
	OnLimit func(error)

	fset      *token.FileSet
	info      *types.Info
	sources   map[*token.File]string
	model     *types.Package
	functions map[types.Object]*function
	// compiled has the stock rules as the Go compiler made them.
	compiled map[*function]reflect.Value
	// stock has each dialect's own rules.
	stock      []value
	change     *function
	source     File
	conditions []Condition
	// changeStart is past every position in the stock rules, and before every one in the change.
	changeStart token.Pos
}

// Load type-checks the stock rules and a change to them. An error gives the file and line.
func Load(stock []File, change Change) (p *Program, err error) {
	p = &Program{fset: token.NewFileSet(), sources: map[*token.File]string{}, functions: map[types.Object]*function{},
		info: &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{},
			Uses: map[*ast.Ident]types.Object{}, Selections: map[*ast.SelectorExpr]*types.Selection{}}}
	defer catch(&err)
	p.changeStart = math.MaxInt
	p.model, _ = p.add(modelPath, stock, p.parse(api()))
	p.compiled = map[*function]reflect.Value{}
	for _, d := range model.Dialects() {
		p.addStock(d)
	}
	if change.Files == nil {
		return p, nil
	}
	p.changeStart = token.Pos(p.fset.Base())
	pkg, declared := p.add("rules", change.Files)
	entry := pkg.Scope().Lookup(change.Function)
	p.change = p.functions[entry]
	if p.change == nil || !isChange(entry.Type().(*types.Signature)) {
		return nil, fmt.Errorf("%s needs a function `func %s(r *model.Rules)`", change.Files[0].Name, change.Function)
	}
	p.source = change.Files[0]
	if len(change.Files) > 1 {
		d := declared[slices.IndexFunc(declared, func(d *ast.FuncDecl) bool { return p.info.Defs[d.Name] == entry })]
		p.source = File{p.fset.File(d.Pos()).Name(), p.text(d)}
	}
	return p, nil
}

func isChange(s *types.Signature) bool {
	return s.Results().Len() == 0 && s.Params().Len() == 1 && typeName(s.Params().At(0).Type()) == "*Rules"
}

// An Error is a place where source leaves the subset, or a limit that a run of it passed.
type Error struct{ Where, Message string }

func (e *Error) Error() string { return e.Where + ": " + e.Message }

// A Panic is a failure that the compiled rule would have too.
type Panic struct {
	// Where is empty if the line is not known.
	Where, Message string
}

func (p Panic) Error() string {
	if p.Where == "" {
		return p.Message
	}
	return p.Where + ": " + p.Message
}

func catch(err *error) {
	switch failure := recover().(type) {
	case nil:
	case *Error:
		*err = failure
	case Panic:
		*err = failure
	default:
		panic(failure)
	}
}

func (p *Program) where(pos token.Pos) string {
	at := p.fset.PositionFor(pos, false)
	return at.Filename + ":" + strconv.Itoa(at.Line)
}

func (p *Program) text(n ast.Node) string {
	file := p.fset.File(n.Pos())
	return p.sources[file][file.Offset(n.Pos()):file.Offset(n.End())]
}

func (p *Program) refuse(n ast.Node, message string) { panic(&Error{p.where(n.Pos()), message}) }

// Import gives go/types the one package that a rules file may import.
func (p *Program) Import(string) (*types.Package, error) { return p.model, nil }

// add checks and compiles a package, and returns it with its functions. Those in given have no bodies.
func (p *Program) add(path string, files []File, given ...*ast.File) (*types.Package, []*ast.FuncDecl) {
	var trees []*ast.File
	for _, f := range files {
		trees = append(trees, p.parse(f))
	}
	var problems []types.Error
	config := types.Config{Importer: p, Error: func(err error) {
		if problem, _ := errors.AsType[types.Error](err); problem.Fset != nil {
			problems = append(problems, problem)
		}
	}}
	pkg, _ := config.Check(path, p.fset, slices.Concat(trees, given), p.info) // the problems are collected above
	if len(problems) > 0 {
		first := slices.MinFunc(problems, func(a, b types.Error) int { return cmp.Compare(a.Pos, b.Pos) })
		panic(&Error{p.where(first.Pos), first.Msg + p.hintAt(first.Pos, trees)})
	}
	var declared []*ast.FuncDecl
	for _, tree := range trees {
		declared = append(declared, p.declare(tree)...)
	}
	for _, d := range declared {
		p.compile(p.functions[p.info.Defs[d.Name]], nil, d.Type, d.Body)
	}
	return pkg, declared
}

// primitives are the fields of [model.Rules] that see more than a layout, and so are not in a rules file's reach.
var primitives = []string{"Store", "Load", "Sign", "Match", "Pack"}

// hintAt returns advice if a type error is at a name that stands for nothing.
func (p *Program) hintAt(problem token.Pos, trees []*ast.File) string {
	for _, tree := range trees {
		for n := range ast.Preorder(tree) {
			switch n := n.(type) {
			case *ast.SelectorExpr:
				if p.isUndefined(n.Sel, problem) && slices.Contains(primitives, n.Sel.Name) {
					return "; " + n.Sel.Name + " is not blind, so set it from a Go test, " +
						"or change a rule's Encode or Decode"
				}
			case *ast.Ident:
				if p.isUndefined(n, problem) {
					return "; a rules file has the part of package model that docs/rules.md lists"
				}
			}
		}
	}
	return ""
}

func (p *Program) isUndefined(name *ast.Ident, at token.Pos) bool {
	_, isDeclaredHere := p.info.Defs[name]
	return name.Pos() == at && !isDeclaredHere && p.info.Uses[name] == nil
}

func (p *Program) parse(f File) *ast.File {
	if len(f.Text) > MaxSource {
		panic(&Error{f.Name, fmt.Sprintf("a rules file has at most %d KiB", MaxSource>>10)})
	}
	tree, err := parser.ParseFile(p.fset, f.Name, f.Text, parser.SkipObjectResolution)
	if err != nil {
		panic(&Error{"not Go", err.Error()})
	}
	p.sources[p.fset.File(tree.FileStart)] = f.Text
	if tree.Pos() >= p.changeStart {
		p.checkBounds(tree)
	}
	for _, spec := range tree.Imports {
		if imported, _ := strconv.Unquote(spec.Path.Value); imported != modelPath {
			p.refuse(spec, fmt.Sprintf("a rules file imports only %q: write what you need as a function", modelPath))
		}
	}
	return tree
}

func (p *Program) declare(tree *ast.File) (declared []*ast.FuncDecl) {
	for _, decl := range tree.Decls {
		switch d := decl.(type) {
		case *ast.GenDecl:
			if d.Tok == token.VAR {
				p.refuse(d, "a package variable could keep state between calls: use a constant or a function")
			}
		case *ast.FuncDecl:
			if d.Body == nil || d.Name.Name == "init" {
				p.refuse(d, "write a plain function with a body, and call it from Change")
			}
			p.functions[p.info.Defs[d.Name]] = &function{}
			declared = append(declared, d)
		}
	}
	return declared
}
