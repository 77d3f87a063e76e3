// Package rulesfuzz makes rules files at random, to hold the interpreter to the Go compiler, and each proof
// to concrete runs of the compiled rules.
//
// A file is written from the subset's grammar, or is a right file with a few edits. It depends only on its
// number. Only files that are Go count. A batch of them is compiled into one program, around package trial,
// which runs each both ways and proves it.
package rulesfuzz

import (
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"

	"example.com/abicheck/internal/dev/rulesfuzz/trial"
	"example.com/abicheck/model"
)

// A Generator makes files.
type Generator struct {
	fset            *token.FileSet
	importer        types.Importer
	stock, examples []seed
}

// New returns a generator. It needs the Go toolchain, for the real declarations of package model.
func New() *Generator {
	g := &Generator{fset: token.NewFileSet(), stock: stockSeeds(), examples: exampleSeeds()}
	g.importer = importer.ForCompiler(g.fset, "gc", func(path string) (io.ReadCloser, error) {
		export, err := exec.Command("go", "list", "-export", "-f", "{{.Export}}", path).Output()
		if err != nil {
			return nil, err
		}
		return os.Open(strings.TrimSpace(string(export)))
	})
	return g
}

// File returns the file of that number.
func (g *Generator) File(number int) (trial.File, error) {
	a := &author{Rand: rand.New(rand.NewPCG(uint64(number), 0)), names: new(int)}
	write := pick(a.Rand, g.fromGrammar, g.fromStock, g.fromExample)
	var problem error
	const attempts = 100
	for range attempts {
		var made seed
		if made, problem = write(a); problem == nil {
			text := strings.ReplaceAll(made.text, suffix, fmt.Sprint("_", number))
			return trial.File{Number: number, Dialect: made.dialect, Text: text}, nil
		}
	}
	return trial.File{}, fmt.Errorf("no attempt at file %d was Go: %w", number, problem)
}

func (g *Generator) check(text string) (*draft, error) {
	tree, err := parser.ParseFile(g.fset, "rules.go", text, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	d := &draft{text: text, file: g.fset.File(tree.Pos()), tree: tree,
		info: &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Scopes: map[ast.Node]*types.Scope{}}}
	d.pkg, err = (&types.Config{Importer: g.importer}).Check("main", g.fset, []*ast.File{tree}, d.info)
	return d, err
}

func (g *Generator) fromStock(a *author) (seed, error) { return g.edited(a, pick(a.Rand, g.stock...)) }
func (g *Generator) fromExample(a *author) (seed, error) {
	return g.edited(a, pick(a.Rand, g.examples...))
}

func (g *Generator) edited(a *author, right seed) (seed, error) {
	d, err := g.check(right.text)
	if err != nil {
		return right, err
	}
	for left := pick(a.Rand, 1, 1, 1, 2, 3); left > 0; {
		text := d.apply(pick(a.Rand, mutations...)(d, a))
		if text == d.text {
			continue
		}
		if next, err := g.check(text); err == nil {
			d, left = next, left-1
		}
	}
	return seed{right.dialect, d.text}, nil
}

// fromGrammar puts random code around a stock Layout. No type has a negative size, so there the Layout can show
// all its variables to a direct call, and still be right.
func (g *Generator) fromGrammar(a *author) (seed, error) {
	dialect := pick(a.Rand, model.Dialects()...)
	form := pick(a.Rand, dialect.Forms()...)
	for form.MinParts == 0 {
		form = pick(a.Rand, dialect.Forms()...)
	}
	a, text := a.inner(), header
	for i := range a.IntN(3) {
		name := fmt.Sprint("helper", i, suffix)
		text += a.helper(name)
		a.helpers = append(a.helpers, name)
	}
	change := a.function()
	change.scope = []*variable{{name: "r", sort: theRules, level: change.level}}
	text += fmt.Sprintf("func Change%s(r *Rules) {\nstock := r.%s\n%s", suffix, form.Rule, change.statements(2))
	layout := change.function()
	layout.scope = layout.scope[1:]
	parts, size := layout.declare(someParts), layout.declare(anInt)
	frame := layout.declare(aFrame)
	text += fmt.Sprintf(`r.%s.Layout = func(%s []Layout, %s int) Frame {
right, shows := stock.Layout(%[2]s, %[3]s), %[3]s < 0
%s := right; _ = %[4]s
`, form.Rule, parts, size, frame)
	text += fmt.Sprintf("%s := %s[0].Head; _ = %[1]s\n", layout.declare(anInt), parts)
	text += layout.statements(7)
	text += fmt.Sprintf("if shows { return Frame{Inner: %s} }\nreturn %s\n}\n}\n",
		layout.digest(), pick(a.Rand, "right", frame))
	_, err := g.check(text)
	return seed{dialect, text}, err
}
