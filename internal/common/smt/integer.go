package smt

import "math"

func arithmetic(operator string, magnitude func(a, b float64) float64, x, y Int) Int {
	a, b := x.node(), y.node()
	n := apply("Int", operator, a, b)
	n.magnitude = magnitude(a.magnitude, b.magnitude)
	return Int{sym: n}
}

// roundUp keeps a magnitude a bound where a float64 drops digits. Many small sums could otherwise add nothing.
func roundUp(x float64) float64 {
	const exactBelow = 1 << 53
	if x < exactBelow {
		return x
	}
	return math.Nextafter(x, math.Inf(1))
}

func sum(a, b float64) float64      { return roundUp(a + b) }
func product(a, b float64) float64  { return roundUp(a * b) }
func quotient(a, b float64) float64 { return min(a, roundUp(math.Ceil(a/b)+1)) }
func second(_, b float64) float64   { return b }

// Plus returns x + y.
func (x Int) Plus(y Int) Int {
	switch {
	case x.sym == nil && y.sym == nil:
		return Num(x.n + y.n)
	case x == Int{}:
		return y
	case y == Int{}:
		return x
	}
	return arithmetic("+", sum, x, y)
}

// Minus returns x - y.
func (x Int) Minus(y Int) Int {
	if x.sym == nil && y.sym == nil {
		return Num(x.n - y.n)
	}
	return arithmetic("-", sum, x, y)
}

// Times returns x * y.
func (x Int) Times(y Int) Int {
	if x.sym == nil && y.sym == nil {
		return Num(x.n * y.n)
	}
	return arithmetic("*", product, x, y)
}

// Over returns x / c, rounded toward zero as in Go.
func (x Int) Over(c int) Int {
	if x.sym == nil {
		return Num(x.n / c)
	}
	negated := Num(0).Minus(x)
	return If(x.AtLeast(Num(0)), x.floor(c), Num(0).Minus(negated.floor(c)))
}

func (x Int) floor(c int) Int { return arithmetic("div", quotient, x, Num(c)) }

// Rem returns x % c, which has the sign of x as in Go.
func (x Int) Rem(c int) Int {
	if x.sym == nil {
		return Num(x.n % c)
	}
	rest := x.Minus(x.Over(c).Times(Num(c)))
	rest.sym.magnitude = min(x.Magnitude(), Num(c).Magnitude())
	return rest
}

// MaxShift is the greatest constant that a term may be shifted by.
const MaxShift = 62

// Lsh returns x << c.
func (x Int) Lsh(c int) Int { return x.Times(Num(1 << c)) }

// Rsh returns x >> c.
func (x Int) Rsh(c int) Int {
	if x.sym == nil {
		return Num(x.n >> c)
	}
	return x.floor(1 << c)
}

// Mask returns x & c in two's complement.
func (x Int) Mask(c int) (masked Int) {
	switch {
	case x.sym == nil:
		return Num(x.n & c)
	case c < 0:
		return x.Minus(x.Mask(^c))
	}
	for low := 0; c>>low != 0; low++ {
		width := 0
		for c>>(low+width)&1 == 1 {
			width++
		}
		if width > 0 {
			masked = masked.Plus(x.Rsh(low).lowBits(width).Lsh(low))
		}
		low += width
	}
	return masked
}

func (x Int) lowBits(width int) Int {
	const signBit = 63
	modulus := Num(1 << width)
	if width == signBit {
		modulus = arithmetic("*", product, Num(2), Num(1<<MaxShift))
	}
	return arithmetic("mod", second, x, modulus)
}

// If returns x where p holds, and y elsewhere.
func If(p Bool, x, y Int) Int {
	if holds, isConstant := p.Constant(); isConstant {
		if holds {
			return x
		}
		return y
	}
	n := apply("Int", "ite", p.sym, x.node(), y.node())
	n.magnitude = math.Max(x.node().magnitude, y.node().magnitude)
	n.name() // written out, the width of a 16-way enum would double at each part
	return Int{sym: n}
}

// Min returns the lesser.
func (x Int) Min(y Int) Int { return x.extreme(y, x.AtMost(y), "<=") }

// Max returns the greater.
func (x Int) Max(y Int) Int { return x.extreme(y, x.AtLeast(y), ">=") }

// extreme chooses one of two numbers, and tells the solver that the result stands in that order to both. The
// definition implies this, but a solver that has to find it out tries both ways at each max of a long chain.
func (x Int) extreme(y Int, choosesX Bool, order string) Int {
	chosen := If(choosesX, x, y)
	if _, isConstant := choosesX.Constant(); isConstant {
		return chosen
	}
	for _, operand := range []Int{x, y} {
		chosen.sym.declaration += "\n(assert (" + order + " " + chosen.sym.text + " " + operand.node().text + "))"
	}
	return chosen
}

// AtMost returns x <= y.
func (x Int) AtMost(y Int) Bool {
	switch {
	case x.sym == nil && y.sym == nil:
		return Truth(x.n <= y.n)
	case y.sym == nil && x.sym.bitLenOf != nil:
		return x.sym.bitLenOf.fitsIn(y.n)
	case x.sym == nil && y.sym.bitLenOf != nil:
		return y.sym.bitLenOf.fitsIn(max(x.n, 0) - 1).Not()
	}
	return Bool{sym: apply("Bool", "<=", x.node(), y.node())}
}

// AtLeast returns x >= y.
func (x Int) AtLeast(y Int) Bool { return y.AtMost(x) }

// Below returns x < y.
func (x Int) Below(y Int) Bool { return y.AtMost(x).Not() }

// Above returns x > y.
func (x Int) Above(y Int) Bool { return x.AtMost(y).Not() }

// Is returns x == y.
func (x Int) Is(y Int) Bool {
	if x.sym == nil && y.sym == nil {
		return Truth(x.n == y.n)
	}
	return Bool{sym: apply("Bool", "=", x.node(), y.node())}
}

// In returns start <= x < start + size.
func (x Int) In(start, size Int) Bool { return All(start.AtMost(x), x.Below(start.Plus(size))) }
