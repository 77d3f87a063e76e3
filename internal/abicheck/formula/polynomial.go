package formula

import (
	"cmp"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// A polynomial is a sum of monomials that differ in their factors, none of which is 0. It is never changed.
type polynomial []monomial

type monomial struct {
	coefficient *big.Int
	// factors are sorted. One that has an operator is in brackets.
	factors []string
}

const (
	mostMonomials = 32
	mostFactors   = 8
	mostBits      = 512
)

func constant(n *big.Int) polynomial { return polynomial{}.plus(polynomial{{coefficient: n}}) }
func factor(text string) polynomial  { return polynomial{{big.NewInt(1), []string{text}}} }

func (p polynomial) plus(q polynomial) polynomial {
	sum := slices.Clone(p)
	for _, m := range q {
		i := slices.IndexFunc(sum, func(other monomial) bool { return slices.Equal(other.factors, m.factors) })
		if i < 0 {
			sum = append(sum, m)
		} else {
			sum[i].coefficient = new(big.Int).Add(sum[i].coefficient, m.coefficient)
		}
	}
	if len(sum) > mostMonomials {
		panic(overflow{})
	}
	return slices.DeleteFunc(sum, func(m monomial) bool { return m.coefficient.Sign() == 0 })
}

func (p polynomial) times(q polynomial) (product polynomial) {
	for _, a := range p {
		for _, b := range q {
			m := monomial{new(big.Int).Mul(a.coefficient, b.coefficient), slices.Concat(a.factors, b.factors)}
			if len(m.factors) > mostFactors || m.coefficient.BitLen() > mostBits {
				panic(overflow{})
			}
			slices.SortFunc(m.factors, shortestFirst)
			product = product.plus(polynomial{m})
		}
	}
	return product
}

// difference knows x - (x/c)*c, which is how a term has Go's x % c.
func difference(x, y polynomial) polynomial {
	if len(y) == 1 && y[0].coefficient.Cmp(big.NewInt(1)) > 0 {
		if c := constant(y[0].coefficient); y.String() == quotient(x, c).times(c).String() {
			return remainder(x, c)
		}
	}
	return x.plus(y.times(constant(big.NewInt(-1))))
}

func quotient(x, c polynomial) polynomial {
	if c.String() == "1" {
		return x
	}
	return factor(short("(" + x.operand() + " / " + c.operand() + ")"))
}

func remainder(x, c polynomial) polynomial {
	return factor(short("(" + x.operand() + " % " + c.operand() + ")"))
}

func shortestFirst(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) }

// String puts what is added before what is taken away, and a constant last among each.
func (p polynomial) String() string {
	if len(p) == 0 {
		return "0"
	}
	if len(p) == 1 && p[0].isOneFactor() && strings.HasPrefix(p[0].factors[0], "(") {
		return strings.TrimSuffix(p[0].factors[0][1:], ")")
	}
	var text strings.Builder
	for i, m := range slices.SortedFunc(slices.Values(p), compareMonomials) {
		switch isNegative := m.coefficient.Sign() < 0; {
		case i == 0 && isNegative:
			text.WriteString("-")
		case isNegative:
			text.WriteString(" - ")
		case i > 0:
			text.WriteString(" + ")
		}
		text.WriteString(m.unsigned())
	}
	return text.String()
}

func compareMonomials(a, b monomial) int {
	return cmp.Or(b.coefficient.Sign()-a.coefficient.Sign(), len(b.factors)-len(a.factors),
		slices.Compare(a.factors, b.factors))
}

// operand is String, in brackets unless it is one number or one factor.
func (p polynomial) operand() string {
	switch {
	case len(p) == 1 && p[0].isOneFactor():
		return p[0].factors[0]
	case len(p) == 1 && p[0].factors == nil:
		return p.String()
	}
	return "(" + p.String() + ")"
}

func (m monomial) isOneFactor() bool {
	return len(m.factors) == 1 && m.coefficient.Cmp(big.NewInt(1)) == 0
}

func (m monomial) unsigned() string {
	n := numeral(new(big.Int).Abs(m.coefficient))
	if n == "1" && m.factors != nil {
		return strings.Join(m.factors, "*")
	}
	return strings.Join(append([]string{n}, m.factors...), "*")
}

// numeral writes a large power of two as one, and any other number past 64 bits in hex.
func numeral(n *big.Int) string {
	const leastPower = 16
	switch power := n.BitLen() - 1; {
	case power >= leastPower && int(n.TrailingZeroBits()) == power:
		return "2^" + strconv.Itoa(power)
	case !n.IsUint64():
		return "0x" + n.Text(16)
	}
	return n.String()
}
