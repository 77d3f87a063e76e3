package lean

import (
	"fmt"
	"go/ast"
	"go/types"
	"strconv"
	"strings"

	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/laws"
)

// A translator turns the functions of some rules into Lean definitions, each after those that it uses.
//
// Every function becomes an action of the monad Run. A variable x is written x', so that it is no word of Lean's.
// A user's function f is Own.go'f, which is neither such a word nor a variable: within Own, Lean would take a plain
// Own.f for any f, a primitive included. Constants are written as their values.
// What a literal captured from Change is fixed by now, and is written in place of the variable.
type translator struct {
	interp.Syntax
	declared map[interp.Function]string
	names    map[interp.Function]string
	taken    names
	// open has the functions that are being translated, to find recursion.
	open map[interp.Function]bool
	// stock has the dialects' own functions, and own has the change's.
	stock, own strings.Builder
	failures   []laws.LeanFailure
}

// newTranslator starts with all the stock functions, so that their module is the same for any rules.
func newTranslator(syntax interp.Syntax) *translator {
	t := &translator{Syntax: syntax, declared: syntax.Declarations(), names: map[interp.Function]string{},
		taken: names{}, open: map[interp.Function]bool{}}
	for _, f := range syntax.StockFunctions() {
		t.define(f)
	}
	return t
}

// names counts the uses of each name.
type names map[string]int

// fresh returns a name like the wanted one that no other call has returned. It ends with the suffix or a number.
func (taken names) fresh(wanted, suffix string) string {
	wanted = strings.Map(func(r rune) rune {
		if r > 'z' {
			return 'x'
		}
		return r
	}, wanted)
	taken[wanted]++
	if n := taken[wanted]; n > 1 {
		return wanted + "'" + strconv.Itoa(n)
	}
	return wanted + suffix
}

// A refusal is a piece of Go that has no translation. It ends that of one function, by a panic.
type refusal struct {
	at      ast.Node
	message string
}

func refuse(at ast.Node, message string) { panic(refusal{at, message}) }

// define returns the name of a function in Lean, and translates it if that is still to do.
func (t *translator) define(f interp.Function) string {
	if t.open[f] {
		refuse(f.Header(), "the function is recursive")
	}
	if name, isDone := t.names[f]; isDone {
		return name
	}
	name, module := "Own.literal", &t.own
	switch declared, isDeclared := t.declared[f]; {
	case isDeclared && f.IsStock():
		name, module = "Stock."+declared, &t.stock
	case isDeclared:
		name = "Own.go'" + declared
	}
	t.names[f], t.open[f] = t.taken.fresh(name, ""), true
	text := t.definition(f)
	delete(t.open, f)
	fmt.Fprintf(module, "\n-- %s\n%s", plain(t.Where(f.Header().Pos())), text)
	return t.names[f]
}

// definition gives a function that cannot be translated one that panics, so that the rest can be checked.
func (t *translator) definition(f interp.Function) (text string) {
	header := "def " + t.names[f]
	b := &body{translator: t, function: f, locals: map[types.Object]string{}, taken: names{}}
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case refusal:
			t.failures = append(t.failures, laws.LeanFailure{Where: t.Where(failure.at.Pos()),
				Says: "This cannot be translated to Lean: " + failure.message + "."})
			text = header + " := throw .panic -- not translated: " + failure.message + "\n"
		default:
			panic(failure)
		}
	}()
	header += b.signature(f.Header())
	b.line(header + " := do")
	b.functionBody(f.Header(), f.Body())
	return b.text.String()
}

var typeNames = map[string]string{
	"int": "Int", "uint": "Int", "uint64": "Int", "Dialect": "Int", "bool": "Bool", "Role": "Role",
	"Leniency": "Leniency", "Layout": "Layout", "Frame": "Frame", "Rule": "Rule", "*Writer": "Writer",
	"*Reader": "Reader", "Word": "Cell", "*Word": "Cell", "[]Layout": "List Layout", "[]byte": "List UInt8",
}

// leanType returns the type in Lean. The node is blamed if there is none.
func (t *translator) leanType(at ast.Node, goType types.Type) string {
	switch goType := goType.(type) {
	case *types.Signature:
		parts := t.leanTypes(at, goType.Params())
		return "(" + strings.Join(append(parts, "Run "+t.leanType(at, goType.Results())), " → ") + ")"
	case *types.Tuple:
		return "(" + strings.Join(t.leanTypes(at, goType), " × ") + ")"
	}
	name, found := typeNames[t.TypeName(goType)]
	if !found {
		refuse(at, "a running rule holds a "+t.TypeName(goType)+"; take what it needs from that in Change")
	}
	return name
}

func (t *translator) leanTypes(at ast.Node, variables *types.Tuple) (all []string) {
	for v := range variables.Variables() {
		all = append(all, t.leanType(at, v.Type()))
	}
	if all == nil {
		return []string{"Unit"}
	}
	return all
}

// plain makes text fit for a comment of one line.
func plain(text string) string {
	quoted := strconv.Quote(text)
	return quoted[1 : len(quoted)-1]
}

// quote returns a string literal of Lean's.
func quote(text string) string {
	var b strings.Builder
	for _, r := range text {
		if r < ' ' || r == '"' || r == '\\' {
			fmt.Fprintf(&b, `\x%02x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	return `"` + b.String() + `"`
}

func list(items []string) string { return "[" + strings.Join(items, ", ") + "]" }
