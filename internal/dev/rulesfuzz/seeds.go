package rulesfuzz

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/scanner"
	"go/token"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

// A seed is a right rules file, in the style of all that are generated: see [header] and [suffix].
type seed struct {
	dialect model.Dialect
	text    string
}

const (
	// header lets the stock rules be copied as they are.
	header = "package main\n\nimport . \"example.com/abicheck/model\"\n\n"
	// suffix ends each top-level name until the file gets its number. Many files can then share a package.
	suffix = "_N"
)

// A library has top-level declarations by name.
type library map[string]string

func (l library) add(name, source string) {
	fset := token.NewFileSet()
	tree := testenv.Must(parser.ParseFile(fset, name, source, parser.SkipObjectResolution))
	text := func(n ast.Node) string { return source[fset.Position(n.Pos()).Offset:fset.Position(n.End()).Offset] }
	for _, decl := range tree.Decls {
		switch d := decl.(type) {
		case *ast.FuncDecl:
			l[d.Name.Name] = text(d)
		case *ast.GenDecl:
			for i := 0; d.Tok == token.CONST && i < len(d.Specs); i++ {
				for _, name := range d.Specs[i].(*ast.ValueSpec).Names {
					l[name.Name] = text(d)
				}
			}
		}
	}
}

// file returns Change with all that it needs from the library.
func (l library) file() string {
	text, needed := header, []string{l["Change"]}
	for i := 0; i < len(needed); i++ {
		source := strings.ReplaceAll(needed[i], "model.", "")
		var s scanner.Scanner
		file := token.NewFileSet().AddFile("", -1, len(source))
		s.Init(file, []byte(source), nil, 0)
		copied := 0
		for pos, kind, name := s.Scan(); kind != token.EOF; pos, kind, name = s.Scan() {
			if kind != token.IDENT || l[name] == "" {
				continue
			}
			end := file.Offset(pos) + len(name)
			text, copied = text+source[copied:end]+suffix, end
			if !slices.Contains(needed, l[name]) {
				needed = append(needed, l[name])
			}
		}
		text += source[copied:] + "\n\n"
	}
	return text
}

// stockSeeds returns, for each form of each dialect, a file that replaces its rule by a copy.
func stockSeeds() (seeds []seed) {
	stock := library{}
	for _, f := range interp.Stock() {
		stock.add(f.Name, f.Text)
	}
	seen := map[string]bool{}
	for _, d := range model.Dialects() {
		rules := d.Rules()
		for _, form := range d.Forms() {
			var names []string
			for _, function := range reflect.ValueOf(rules.Of(form)).Fields() {
				qualified := runtime.FuncForPC(function.Pointer()).Name()
				names = append(names, strings.TrimPrefix(filepath.Ext(qualified), "."))
			}
			stock["Change"] = fmt.Sprintf("func Change(r *Rules) {\nr.%s = Rule{%s}\n}",
				form.Rule, strings.Join(names, ", "))
			if text := stock.file(); !seen[text] {
				seen[text] = true
				seeds = append(seeds, seed{d, text})
			}
		}
	}
	return seeds
}

// exampleSeeds returns the examples, and this package's own right files, in the first dialect.
func exampleSeeds() (seeds []seed) {
	examples := testenv.Must(filepath.Glob(testenv.Root("examples", "rules", "*", "rules.go")))
	own := testenv.Must(filepath.Glob(testenv.Root("internal", "dev", "rulesfuzz", "testdata", "*.go")))
	for _, path := range slices.Concat(examples, own) {
		l := library{}
		l.add(path, string(testenv.Must(os.ReadFile(path))))
		seeds = append(seeds, seed{model.Dialects()[0], l.file()})
	}
	return seeds
}
