package enum

import (
	"math/big"

	"example.com/abicheck/model"
)

// Size is the number of types up to some depth, and of their cases.
type Size struct{ Types, Cases *big.Int }

// Sizes returns the exact size of the universe up to each depth from 0 to depth.
//
// An array's values number a polynomial in its element's, so the total is not
// enough to carry up. Level d keeps the moments m[j]: the sum over its types of
// (number of values)^j. m[0] counts types and m[1] cases.
func (u *Universe) Sizes(depth int) []Size {
	degree := 1
	for _, form := range u.forms {
		if form.Kind.IsList() {
			degree = max(degree, len(u.listPolynomial(form))-1)
		}
	}
	order := 1
	for range depth {
		order *= degree
	}
	var sizes []Size
	var below []*big.Int
	for d := 0; d <= depth; d, order = d+1, order/degree {
		m := zeros(order + 1)
		for _, a := range u.atoms {
			power := big.NewInt(1)
			for _, sum := range m {
				sum.Add(sum, power)
				power.Mul(power, big.NewInt(int64(len(a.values))))
			}
		}
		for i := 0; d > 0 && i < len(u.forms); i++ {
			for j, x := range u.formMoments(u.forms[i], below, order) {
				m[j].Add(m[j], x)
			}
		}
		sizes, below = append(sizes, Size{m[0], m[1]}), m
	}
	return sizes
}

func (u *Universe) formMoments(form *model.Type, below []*big.Int, order int) []*big.Int {
	m := zeros(order + 1)
	var product big.Int
	switch {
	case form.Kind.IsList():
		polynomial, power := u.listPolynomial(form), []*big.Int{big.NewInt(1)}
		for j := range m {
			for i, coefficient := range power {
				m[j].Add(m[j], product.Mul(coefficient, below[i]))
			}
			if j < order {
				power = multiply(power, polynomial)
			}
		}
	case form.Kind.IsChoice():
		m = below[:order+1]
		for range len(form.Parts) - 1 {
			m = momentsOfSum(m, below)
		}
	default:
		for j := range m {
			m[j].Exp(below[j], big.NewInt(int64(len(form.Parts))), nil)
		}
	}
	return m
}

// listPolynomial has at index i the number of a list's lengths with v^i values,
// where the element has v.
func (u *Universe) listPolynomial(form *model.Type) []int64 {
	low, high := u.lengths(form)
	polynomial := make([]int64, u.freeItems(form, high)+1)
	for n := low; n <= high; n++ {
		polynomial[u.freeItems(form, n)]++
	}
	return polynomial
}

// freeItems returns how many of a value's n items vary on their own.
func (u *Universe) freeItems(form *model.Type, n int) int {
	if u.bounds.Repeat && form.Kind.IsList() {
		return min(n, 1)
	}
	return n
}

func multiply(p []*big.Int, q []int64) []*big.Int {
	out := zeros(len(p) + len(q) - 1)
	var term, factor big.Int
	for j, b := range q {
		for i := 0; b != 0 && i < len(p); i++ {
			out[i+j].Add(out[i+j], term.Mul(p[i], factor.SetInt64(b)))
		}
	}
	return out
}

// momentsOfSum expands (x+y)^j by the binomial theorem.
func momentsOfSum(x, y []*big.Int) []*big.Int {
	out := zeros(len(x))
	var term big.Int
	for j := range out {
		binomial := big.NewInt(1)
		for i := 0; i <= j; i++ {
			out[j].Add(out[j], term.Mul(term.Mul(x[i], y[j-i]), binomial))
			binomial.Mul(binomial, big.NewInt(int64(j-i))).Div(binomial, big.NewInt(int64(i+1)))
		}
	}
	return out
}

func zeros(n int) []*big.Int {
	out := make([]*big.Int, n)
	for i := range out {
		out[i] = new(big.Int)
	}
	return out
}
