package prove

// This file reads a drawing's formulas and conditions back, as a reader would, on a real case.

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

// phrases turn the report's words into Go.
var phrases = []struct {
	words *regexp.Regexp
	inGo  string
}{
	{regexp.MustCompile(`every part is static`), "dynamicParts(it) == 0"},
	{regexp.MustCompile(`some part is dynamic`), "dynamicParts(it) > 0"},
	{regexp.MustCompile(`(\w+) is dynamic with no offset of its own`), "spread($1)"},
	{regexp.MustCompile(`(\w+) is static or has an offset of its own`), "spread($1) == 0"},
	{regexp.MustCompile(`(\w+) is dynamic`), "dynamic($1)"},
	{regexp.MustCompile(`(\w+) is static`), "dynamic($1) == 0"},
	{regexp.MustCompile(`the value is (\w+)`), "chosen($1)"},
	{regexp.MustCompile(`2\^(\d+)`), "(1 << $1)"},
	{regexp.MustCompile(` = `), " == "},
	{regexp.MustCompile(` and `), " && "},
	{regexp.MustCompile(` or `), " || "},
}

func (c *realCase) meets(when [][]string) bool {
	return when == nil || slices.ContainsFunc(when, func(all []string) bool {
		return !slices.ContainsFunc(all, func(condition string) bool { return !c.holds(condition) })
	})
}

func (c *realCase) holds(text string) bool { return c.evaluate(text).Sign() != 0 }
func (c *realCase) number(text string) int { return int(c.evaluate(text).Int64()) }

func (c *realCase) evaluate(text string) *big.Int {
	for _, phrase := range phrases {
		text = phrase.words.ReplaceAllString(text, phrase.inGo)
	}
	return c.valueOf(testenv.Must(parser.ParseExpr(text)))
}

func oneIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

func (c *realCase) valueOf(e ast.Expr) *big.Int {
	switch e := e.(type) {
	case *ast.ParenExpr:
		return c.valueOf(e.X)
	case *ast.BasicLit:
		n, _ := new(big.Int).SetString(e.Value, 0)
		return n
	case *ast.BinaryExpr:
		return operate(e.Op, c.valueOf(e.X), c.valueOf(e.Y))
	case *ast.CallExpr:
		return big.NewInt(int64(c.call(types.ExprString(e.Fun), e.Args)))
	}
	name := types.ExprString(e)
	if name == "value" {
		return c.value.Word.ToBig()
	}
	n, isKnown := map[string]int{"n": len(c.value.Items) + len(c.value.Bytes), "branch": c.value.Choice,
		"bits": c.node.Type().Bits(), "i": c.element}[name]
	if !isKnown {
		panic("the legend does not explain " + name)
	}
	return big.NewInt(int64(n))
}

func operate(op token.Token, x, y *big.Int) *big.Int {
	arithmetic := map[token.Token]func(z, x, y *big.Int) *big.Int{
		token.ADD: (*big.Int).Add, token.SUB: (*big.Int).Sub, token.MUL: (*big.Int).Mul, token.QUO: (*big.Int).Div,
		token.REM: (*big.Int).Mod, token.LAND: (*big.Int).And, token.LOR: (*big.Int).Or,
		token.SHL: func(z, x, y *big.Int) *big.Int { return z.Lsh(x, uint(y.Uint64())) },
	}
	if do := arithmetic[op]; do != nil {
		return do(new(big.Int), x, y)
	}
	order := x.Cmp(y)
	holds, isKnown := map[token.Token]bool{token.EQL: order == 0, token.NEQ: order != 0, token.LSS: order < 0,
		token.LEQ: order <= 0, token.GTR: order > 0, token.GEQ: order >= 0}[op]
	if !isKnown {
		panic("the test does not know " + op.String())
	}
	return big.NewInt(int64(oneIf(holds)))
}

func (c *realCase) call(function string, args []ast.Expr) int {
	name := types.ExprString(args[0])
	switch function {
	case "max":
		widest := 0
		for _, arg := range args {
			widest = max(widest, int(c.valueOf(arg).Int64()))
		}
		return widest
	case "dynamicParts":
		count := 0
		for i := range c.node.Type().Parts {
			count += oneIf(c.node.Part(i).Frame().Dynamic)
		}
		return count
	case "chosen":
		return oneIf(c.node.Type().Constructor(c.value.Choice) == name)
	case "dynamic":
		return oneIf(c.part(name).Frame().Dynamic)
	case "spread":
		return oneIf(c.part(name).Frame().Spread)
	case "H":
		return c.part(name).Frame().Head
	case "T":
		return c.tailOf(name)
	}
	panic("the legend does not explain " + function)
}

func (c *realCase) tailOf(name string) (words int) {
	if name != "elements" {
		n, v := c.item(name)
		return len(placed(n, v, 0, n.Frame().Head))/model.WordBytes - n.Frame().Head
	}
	for i := range c.value.Items {
		words += c.tailOf("a[" + strconv.Itoa(i) + "]")
	}
	if c.part("a").Frame().Spread { // then each has its head in its tail, behind an offset
		words += len(c.value.Items) * c.part("a").Frame().Head
	}
	return words
}

func (c *realCase) part(name string) *model.Node {
	if name == "payload" {
		return c.node.Part(c.value.Choice)
	}
	return c.node.Part(int(name[0] - 'a'))
}

func (c *realCase) item(name string) (*model.Node, *model.Value) {
	i := int(name[0] - 'a')
	switch index := strings.Trim(name[1:], "[]"); {
	case name == "payload":
		i = 0
	case index != "":
		i = c.number(index)
	}
	return c.part(name), &c.value.Items[i]
}
