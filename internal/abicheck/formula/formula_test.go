package formula_test

import (
	"testing"

	"github.com/holiman/uint256"

	"example.com/abicheck/internal/abicheck/formula"
	"example.com/abicheck/internal/common/smt"
)

func TestTermsInPlainWords(t *testing.T) {
	n, h, at := smt.FreeInt("n", 1), smt.FreeInt("h", 1), smt.FreeInt("at", 1)
	x, p, q := smt.FreeWord("x"), smt.FreeBool("p"), smt.FreeBool("q")
	one, word := smt.Num(1), func(n uint64) smt.Word { return smt.WordOf(*uint256.NewInt(n)) }
	doubling, either := n, p
	for range 100 {
		doubling, either = doubling.Max(doubling.Plus(h)), smt.Any(either, smt.All(either, q))
	}
	printer := formula.Printer{
		Name: func(symbol string, _ bool) string { return symbol },
		State: func(symbol string, isSet bool) string {
			if isSet {
				return symbol
			}
			return "no " + symbol
		},
	}
	for _, c := range []struct {
		term smt.Term
		want string
	}{
		{at.Plus(one).Plus(n.Times(h)).Minus(at), "h*n + 1"},
		{at.Minus(at), "0"},
		{one.Minus(n.Plus(n)), "1 - 2*n"},
		{smt.Num(-3), "-3"},
		{n.Max(h).Max(one).Minus(h), "max(n, h, 1) - h"},
		{n.Min(h.Plus(one)), "min(n, h + 1)"},
		{n.Mask(1<<16 - 1), "n % 2^16"},
		{n.Plus(one).Rsh(5).Times(h), "h*((n + 1) / 32)"},
		{n.Minus(n.Rsh(3).Lsh(3)), "n % 8"},
		{smt.If(p, n, h), "n if p, else h"},
		{smt.Num(0).Below(n), "n > 0"},
		{smt.Num(5).AtMost(n).Not(), "n < 5"},
		{smt.All(p, smt.Any(q, n.Is(h))).Not(), "no p or (no q and n != h)"},
		{smt.WordOperators["Lsh"].Of(smt.WordOperators["Add"].Of(x, word(1)), word(8)), "(x + 1) << 8"},
		{word(1).Below(x), "x > 1"},
		{doubling, formula.TooLong},
		{either, formula.TooLong},
	} {
		if got := printer.Term(c.term); got != c.want {
			t.Errorf("%q, want %q", got, c.want)
		}
	}
}
