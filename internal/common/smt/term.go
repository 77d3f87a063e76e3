package smt

import (
	"crypto/sha256"
	"encoding/hex"
	"math"
	"strconv"
	"strings"
)

// An Int is a mathematical integer. The zero Int is 0.
type Int struct {
	n   int
	sym *node
}

// A Bool is a formula. The zero Bool is false.
type Bool Int

// A node is a term with symbols in it.
type node struct {
	text string
	// A constant has neither a sort nor an operator, and a symbol has no operator.
	sort, operator string
	// declaration introduces text, if that is a name.
	declaration string
	parts       []*node
	// magnitude bounds an integer within the Go codec's limits.
	magnitude float64
	// hasWord is set if the term has a symbol that is a word.
	hasWord bool
	// bitLenOf is set for a word's BitLen, which is cheap to compare and costly to compute.
	bitLenOf *Word
}

// Num returns a constant.
func Num(n int) Int { return Int{n: n} }

// Truth returns a constant.
func Truth(b bool) Bool {
	if b {
		return Bool{n: 1}
	}
	return Bool{}
}

// FreeInt returns a symbol. In a run of the Go codec it is at most magnitude; the solver is not told that.
func FreeInt(name string, magnitude float64) Int {
	n := free(name, "Int")
	n.magnitude = magnitude
	return Int{sym: n}
}

// FreeBool returns a symbol.
func FreeBool(name string) Bool { return Bool{sym: free(name, "Bool")} }

func free(name, sort string) *node {
	return &node{text: name, sort: sort, declaration: declare(name, sort), hasWord: sort == wordSort}
}

func declare(name, sort string) string { return "(declare-const " + name + " " + sort + ")" }

// Constant returns the number, if x has no symbols.
func (x Int) Constant() (n int, isConstant bool) { return x.n, x.sym == nil }

// Constant returns the truth value, if p has no symbols.
func (p Bool) Constant() (b, isConstant bool) { return p.n != 0, p.sym == nil }

// Same reports whether two terms are written alike. Terms that are not may still be equal.
func (x Int) Same(y Int) bool { return x.node().text == y.node().text }

// MayOverflow reports whether Go's 64 bits could give x another value.
func (x Int) MayOverflow() bool { return x.sym != nil && x.sym.magnitude >= math.MaxInt64 }

func (x Int) node() *node {
	if x.sym != nil {
		return x.sym
	}
	text := strconv.Itoa(x.n)
	if digits, negative := strings.CutPrefix(text, "-"); negative {
		text = "(- " + digits + ")"
	}
	return &node{text: text, magnitude: roundUp(math.Abs(float64(x.n)))}
}

func (p Bool) node() *node {
	if p.sym != nil {
		return p.sym
	}
	return &node{text: strconv.FormatBool(p.n != 0)}
}

// longestText keeps a term that is used twice at each level from doubling in length.
const longestText = 400

func apply(sort, operator string, parts ...*node) *node {
	n := &node{sort: sort, operator: operator, parts: parts}
	text := make([]byte, 0, longestText)
	text = append(text, "("+operator...)
	for _, p := range parts {
		text = append(text, ' ')
		text = append(text, p.text...)
		n.hasWord = n.hasWord || p.hasWord
	}
	n.text = string(append(text, ')'))
	if len(n.text) > longestText {
		n.name()
	}
	return n
}

// name makes the node a symbol that is defined to equal it. Equal terms get one name.
func (n *node) name() {
	if n.declaration != "" {
		return
	}
	const hashBytes = 10
	hash := sha256.Sum256([]byte(n.text))
	name := "t" + hex.EncodeToString(hash[:hashBytes])
	n.declaration = declare(name, n.sort) + "\n(assert (= " + name + " " + n.text + "))"
	n.text = name
}
