package smt

import "math/big"

// Magnitude bounds the absolute value of x in a run of the Go codec.
func (x Int) Magnitude() float64 { return x.node().magnitude }

// BigNum returns a natural number that may be too large for an int. It is no [Int.Constant].
func BigNum(n *big.Int) Int {
	magnitude, _ := n.Float64()
	return Int{sym: &node{text: n.String(), magnitude: magnitude}}
}

// Has reports whether the model knows a term's value.
func (m Model) Has(t Term) bool {
	text := t.node().text
	isLiteral := text[0] != '(' && parseValue(text) != nil
	return isLiteral || m[text] != nil
}
