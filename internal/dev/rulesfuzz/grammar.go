package rulesfuzz

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// This file writes code at random from the subset's grammar. Now and then it does what the
// subset forbids, since the interpreter must refuse that or run it as Go does.

// A sort is a type, as package model would print it.
type sort string

const (
	anInt     sort = "int"
	aBool     sort = "bool"
	aLayout   sort = "Layout"
	aFrame    sort = "Frame"
	someParts sort = "[]Layout"
	aWord     sort = "Word"
	aPointer  sort = "*Word"
	aFunction sort = "func(int) int"
	aWriter   sort = "*Writer"
	aReader   sort = "*Reader"
	theRules  sort = "*Rules"
)

type variable struct {
	name string
	sort sort
	// level counts the functions around its declaration.
	level int
	// isReadOnly is set once a function literal has captured it.
	isReadOnly bool
}

// An author writes code at one place in a file.
type author struct {
	*rand.Rand
	scope []*variable
	// helpers are the file's functions from two ints to an int and a function.
	helpers []string
	names   *int
	level   int
	// depth counts the productions that are open.
	depth  int
	inLoop bool
}

func pick[T any](r *rand.Rand, choices ...T) T { return choices[r.IntN(len(choices))] }

func (a *author) oneIn(n int) bool { return a.IntN(n) == 0 }

// slips reports whether to do something that is likely to be refused.
func (a *author) slips() bool { return a.oneIn(40) }

func (a *author) declare(s sort) string {
	*a.names++
	v := &variable{name: fmt.Sprint("v", *a.names), sort: s, level: a.level}
	a.scope = append(a.scope, v)
	return v.name
}

// find returns a variable of that sort, or nothing.
func (a *author) find(s sort, toWrite bool) string {
	var candidates []*variable
	slips := a.slips()
	for _, v := range a.scope {
		isWord := s == aWord || s == aPointer
		isWritable := v.level == a.level && (isWord || !v.isReadOnly)
		if v.sort == s && (!toWrite || isWritable || slips) {
			candidates = append(candidates, v)
		}
	}
	if candidates == nil {
		return ""
	}
	v := pick(a.Rand, candidates...)
	v.isReadOnly = v.isReadOnly || v.level < a.level
	return v.name
}

// A production is a template, and each {hole} in it is filled by [author.fill]. The leaves have no hole that recurs.
type productions struct{ leaves, others []string }

var expressions = map[sort]productions{
	anInt: {
		[]string{"{small}", "{=int}", "{=int}", "{=int}", "{=int}", "{=Layout}.Head",
			"{=Frame}.Inner", "len({=[]Layout})",
			"{=*Writer}.Len()", "{=*Writer}.Branch()", "{=*Writer}.Frame().Inner", "{=*Writer}.Bits()",
			"{=*Reader}.Branches()", "{=*Reader}.Frame().Head", "{=*Rules}.TagBytes"},
		[]string{"({int} + {int})", "({int} - {int})", "({int} * {small})", "({=int} * {=int})", "(-{=int})",
			"({int} / {divisor})", "({int} % {divisor})", "({int} << {shift})", "({int} >> {shift})",
			"({int} & {constant})", "({constant} & {int})", "({int} &^ {constant})", "({=int} + {constant})",
			"min({int}, {int})", "max({int}, {int}, {small})", "{func(int) int}({int})", "{Layout}.Head",
			"{Frame}.Head", "len({[]Layout})", "{*Word}.BitLen()", "{*Word}.Sign()"}},
	aBool: {
		[]string{"{=bool}", "{=bool}", "true", "{=Layout}.Dynamic", "{=Frame}.Spread", "({=int} < {constant})",
			"({=int} == {small})", "{=*Writer}.Frame().Dynamic", "{=*Reader}.Frame().Dynamic",
			"{=*Reader}.Allows(Padding)", "{=*Rules}.Dialect.IsSolidity()"},
		[]string{"({int} {order} {int})", "({int} {order} {constant})", "({bool} && {bool})", "({bool} || {bool})",
			"(!{bool})", "({bool} == {bool})", "({bool} != {bool})", "({Layout} == {Layout})", "({Frame} != {Frame})",
			"(len({=[]Layout}) > 1 && {Layout}.Dynamic)", "{*Word}.{compare}({*Word})", "{*Word}.IsZero()",
			"{*Word}.LtUint64({shift})", "{*Word}.GtUint64(1 << {shift})"}},
	aLayout: {
		[]string{"{=Layout}", "{=Layout}", "(Layout{})", "{=Frame}.Layout"},
		[]string{"(Layout{ {bool}, {int}, {bool} })", "(Layout{ Head: {int}, Dynamic: {bool} })", "{=[]Layout}[0]",
			"[]Layout{ {Layout}, {Layout} }[{int}&1]", "{Frame}.Layout"}},
	aFrame: {
		[]string{"{=Frame}", "{=Frame}", "(Frame{})"},
		[]string{"Boxed({bool}, {int})", "(Frame{ Inner: {int}, Layout: {Layout} })"}},
	someParts: {
		[]string{"{=[]Layout}", "{=[]Layout}", "([]Layout{ { Head: 2 } })"},
		[]string{"([]Layout{ {Layout}, {Layout} })", "{[]Layout}[:1]", "{[]Layout}[:0][:1]", "{=[]Layout}[0:]",
			"[]Layout{ {Layout}, {}, {} }[{int}&1:]"}},
	aPointer: {
		[]string{"{=*Word}", "(&{=Word})", "(&{=Word})", "new(Word)", "(&Word{ {shift}, 0, 1 << {shift} })",
			"{=*Writer}.Atom()"},
		[]string{"{target}.{binary}({*Word}, {*Word})", "{target}.{unary}({*Word})", "{target}.{nullary}()",
			"{target}.{shifter}({*Word}, {bits})", "{target}.SetUint64(uint64({small} + len({[]Layout}) + 9))"}},
	aFunction: {[]string{"{=func(int) int}", "func(x int) int { return x + {small} }"}, []string{"{literal}"}},
}

var statements = productions{
	[]string{"{!int} = {int}", "{!int} += {int}", "{!int} -= {int}", "{!int}++", "{!int}--", "{!int} %= {divisor}",
		"{!int} >>= {shift}", "{!int} &^= {constant}", "{!bool} = {bool}", "{!int}, {!int} = {int}, {int}",
		"{!Layout} = {Layout}", "{!Layout}.Head += {int}", "{!Frame}.Dynamic, {!int} = {bool}, {int}",
		"{![]Layout} = {[]Layout}", "{!func(int) int} = {func(int) int}", "{!*Word} = {*Word}",
		"{!Word}.{binary}({*Word}, {*Word})", "{!Word}.{nullary}()", "{declaration}", "{declaration}",
		"{declaration}", "{declaration}", "{helper}", "{jump}"},
	[]string{"if {bool} {block}", "if {bool} {block} else {block}", "if {bool} {block} else if {bool} {block}",
		"{block}", "switch { case {bool}: {block}\ndefault: {block}\ncase {bool}, {bool}: {block} }",
		"switch {=int} { case 0, 1: {block}\ncase {=int}: if {bool} { break }; {block} }", "{loop}", "{loop}"},
}

var words = map[string][]string{
	"small":   {"0", "1", "1", "2", "3", "5", "(-1)", "(-4)"},
	"divisor": {"1", "2", "3", "32", "-1", "-3", "256"},
	"shift":   {"0", "1", "2", "3", "5", "8"},
	"bits":    {"0", "1", "8", "64", "130", "255", "256", "300"},
	"constant": {"1", "2", "3", "4", "6", "7", "31", "32", "255", "-2", "65535",
		"(1 << 32)", "(1 << 62)", "(-1 << 59)"},
	"order":   {"<", "<=", ">", ">=", "==", "!="},
	"compare": {"Eq", "Lt", "Gt"},
	"binary":  {"And", "Or", "Xor", "Add", "Sub"},
	"unary":   {"Not", "Neg", "Set"},
	"nullary": {"SetOne", "SetAllOne", "Clear"},
	"shifter": {"Lsh", "Rsh", "SRsh"},
}

// deepest is the depth from which only leaves are chosen, and at which a statement is still written in full.
const deepest = 4

func (a *author) choose(p productions) string {
	a.depth++
	defer func() { a.depth-- }()
	for {
		templates := p.leaves
		if a.IntN(deepest) >= a.depth {
			templates = p.others
		}
		if text, ok := a.expand(pick(a.Rand, templates...)); ok {
			return text
		}
	}
}

func (a *author) expression(s sort) string { return a.choose(expressions[s]) }

// expand fills a template. It fails if a hole needs a variable, and none is in scope.
// A brace before a space or another brace is Go's own.
func (a *author) expand(template string) (_ string, ok bool) {
	var text strings.Builder
	for {
		before, rest, found := strings.Cut(template, "{")
		text.WriteString(before)
		if !found {
			return text.String(), true
		}
		if rest[0] == ' ' || rest[0] == '}' {
			text.WriteString("{")
			template = rest
			continue
		}
		hole, after, _ := strings.Cut(rest, "}")
		filling := a.fill(hole)
		if filling == "" {
			return "", false
		}
		text.WriteString(filling)
		template = after
	}
}

// fill returns code for a hole: {=sort} is a variable, {!sort} one to write, and {sort} any expression.
func (a *author) fill(hole string) string {
	if choices := words[hole]; choices != nil {
		return pick(a.Rand, choices...)
	}
	switch hole {
	case "target":
		if name := a.find(aWord, true); name != "" {
			return name
		}
		return "new(Word)"
	case "literal":
		return a.literal()
	case "block":
		return a.block()
	case "loop":
		return a.loop()
	case "declaration":
		return a.declaration()
	case "helper":
		return a.helperCall()
	case "jump":
		if !a.inLoop {
			return ""
		}
		return "if " + a.expression(aBool) + " { " + pick(a.Rand, "break", "continue") + " }"
	}
	if hole[0] == '=' || hole[0] == '!' {
		return a.find(sort(hole[1:]), hole[0] == '!')
	}
	return a.expression(sort(hole))
}

func (a *author) statements(most int) (text string) {
	for range 1 + a.IntN(most) {
		text += a.choose(statements) + "\n"
	}
	return text
}

// inner returns an author whose declarations do not reach this one's scope.
func (a *author) inner() *author {
	inner := *a
	inner.scope = a.scope[:len(a.scope):len(a.scope)]
	return &inner
}

func (a *author) function() *author {
	inner := a.inner()
	inner.level++
	inner.inLoop = false
	return inner
}

func (a *author) block() string { return "{\n" + a.inner().statements(2) + "}" }

func (a *author) literal() string {
	inner := a.function()
	text := "func(" + inner.declare(anInt) + " int) int {\n"
	if a.oneIn(2) {
		text += inner.statements(1)
	}
	return text + "return " + inner.expression(anInt) + "\n}"
}

func (a *author) declaration() string {
	s := pick(a.Rand, anInt, anInt, anInt, aBool, aLayout, aFrame, someParts, aWord, aPointer, aFunction)
	isUsableAtZero := s != aPointer && s != aFunction
	switch {
	case s == aWord:
		return fmt.Sprintf("var %s Word; _ = &%[1]s", a.declare(s))
	case isUsableAtZero && a.oneIn(4), a.slips():
		return fmt.Sprintf("var %s %s; _ = %[1]s", a.declare(s), s)
	}
	initial := a.expression(s)
	return fmt.Sprintf("%s := %s; _ = %[1]s", a.declare(s), initial)
}

func (a *author) helperCall() string {
	if a.helpers == nil {
		return ""
	}
	call := fmt.Sprintf("%s(%s, %s)", pick(a.Rand, a.helpers...), a.expression(anInt), a.expression(anInt))
	return fmt.Sprintf("%s, %s := %s; _, _ = %[1]s, %[2]s", a.declare(anInt), a.declare(aFunction), call)
}

func (a *author) loop() string {
	inner := a.inner()
	inner.inLoop = true
	var header string
	switch a.IntN(3) {
	case 0:
		parts := a.expression(someParts)
		header = fmt.Sprintf("for %s, %s := range %s { _, _ = %[1]s, %[2]s",
			inner.declare(anInt), inner.declare(aLayout), parts)
	case 1:
		header = fmt.Sprintf("for %[2]s := range min(%[1]s, 3) { _ = %[2]s", a.expression(anInt), inner.declare(anInt))
	default:
		header = fmt.Sprintf("for %s := 0; %[1]s < 3; %[1]s++ {", inner.declare(anInt))
		inner.scope[len(inner.scope)-1].isReadOnly = true // or the loop would often be endless
	}
	return header + "\n" + inner.statements(2) + "}"
}

// helper writes a function with named results, one of which may hold on to the other.
func (a *author) helper(name string) string {
	inner := a.function()
	x, y, result := inner.declare(anInt), inner.declare(anInt), inner.declare(anInt)
	body := inner.statements(2)
	number, function := pick(a.Rand, result, result, inner.expression(anInt)), inner.expression(aFunction)
	end := pick(a.Rand, "return "+number+", "+function, "f = "+function+"; return")
	return fmt.Sprintf("func %s(%s, %s int) (%s int, f func(int) int) {\n%s%s\n}\n", name, x, y, result, body, end)
}

// digest returns an int that depends on each variable in scope.
func (a *author) digest() string {
	asNumber := map[sort]string{anInt: "%s", aBool: "Boxed(%s, 2).Head", aLayout: "%s.Head", aFrame: "%s.Inner",
		someParts: "len(%s)", aWord: "%s.BitLen()", aPointer: "%s.BitLen()", aFunction: "%s(1)"}
	text := "0"
	for i, v := range a.scope {
		if format := asNumber[v.sort]; format != "" {
			text += fmt.Sprintf(" + %d*"+format, 2*i+1, v.name)
		}
	}
	return text
}
