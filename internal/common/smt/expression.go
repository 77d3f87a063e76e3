package smt

import (
	"math/big"
	"strings"
)

// An Expression is a term as a tree, for those who print it.
type Expression struct{ n *node }

// Inspect returns a term's tree.
func Inspect(t Term) Expression { return Expression{t.node()} }

// Key is equal for expressions that are written alike. For a symbol it is the name.
func (e Expression) Key() string { return e.n.text }

// Operator is SMT-LIB's name for the top operation, and empty for a symbol or a constant.
func (e Expression) Operator() string { return e.n.operator }

// Parts returns the operands.
func (e Expression) Parts() []Expression {
	parts := make([]Expression, len(e.n.parts))
	for i, part := range e.n.parts {
		parts[i] = Expression{part}
	}
	return parts
}

// Constant returns a constant's value, which is 1 for true, and otherwise nil.
func (e Expression) Constant() *big.Int {
	if e.n.sort != "" {
		return nil
	}
	return parseValue(e.n.text)
}

// IsBool reports whether the expression is a formula.
func (e Expression) IsBool() bool {
	return e.n.sort == "Bool" || e.n.text == "true" || e.n.text == "false"
}

// IsWord reports whether the expression is 256 bits.
func (e Expression) IsWord() bool {
	return e.n.sort == wordSort || strings.HasPrefix(e.n.text, "(_ bv")
}

// Bool returns an expression that is a formula as one.
func (e Expression) Bool() Bool { return Bool{sym: e.n} }

// Is returns e == other, for two of one sort.
func (e Expression) Is(other Expression) Bool { return Bool{sym: apply("Bool", "=", e.n, other.n)} }

// Symbols returns the names in the expression.
func (e Expression) Symbols() map[string]bool {
	names, seen := map[string]bool{}, map[*node]bool{}
	var walk func(*node)
	walk = func(n *node) {
		if seen[n] {
			return
		}
		seen[n] = true
		if n.sort != "" && n.operator == "" {
			names[n.text] = true
		}
		for _, part := range n.parts {
			walk(part)
		}
	}
	walk(e.n)
	return names
}
