package smt_test

import (
	"math"
	"strings"
	"testing"

	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

func eachSolver(t *testing.T, test func(t *testing.T, s *smt.Solver)) {
	for _, name := range []string{"z3", "cvc5"} {
		t.Run(name, func(t *testing.T) {
			s := smt.NewSolver(t.Context(), testenv.Must(smt.Find(testenv.Tool(t, name))))
			defer s.Close()
			test(t, s)
			if s.Err != nil {
				t.Error(s.Err)
			}
		})
	}
}

func TestIntegersOnSymbolsComputeAsGoDoes(t *testing.T) {
	eachSolver(t, func(t *testing.T, s *smt.Solver) {
		x := smt.FreeInt("x", 1)
		for _, n := range []int{0, 1, -1, 5, 7, -7, 65536, -65537, 1<<40 + 5} {
			want := map[smt.Int]int{
				x.Over(3): n / 3, x.Over(-3): n / -3, x.Rem(3): n % 3, x.Rem(-4): n % -4,
				x.Rsh(2): n >> 2, x.Lsh(3): n << 3,
				x.Mask(255): n & 255, x.Mask(0b10110): n & 0b10110, x.Mask(^6): n &^ 6, x.Mask(-1): n,
				x.Mask(math.MaxInt64).Rsh(2): n & math.MaxInt64 >> 2, x.Min(smt.Num(5)): min(n, 5),
				x.Max(smt.Num(5)): max(n, 5), smt.Num(5).Min(x): min(5, n), smt.Num(5).Max(x): max(5, n),
			}
			var terms []smt.Term
			for term := range want {
				terms = append(terms, term)
			}
			answer, found := s.NewScope().Solve(x.Is(smt.Num(n)), terms)
			for term, value := range want {
				if got := found.Int(term); answer != smt.Sat || got != value {
					t.Errorf("x = %d: %s with %d, want %d", n, answer, got, value)
				}
			}
		}
	})
}

func TestWordsOnSymbolsComputeAsUint256Does(t *testing.T) {
	eachSolver(t, func(t *testing.T, s *smt.Solver) {
		x := smt.FreeWord("x")
		for _, n := range []model.Word{{}, {1}, {255}, {256}, {0, 0, 0, 1 << 63}, *new(model.Word).SetAllOne()} {
			c, scope := smt.WordOf(n), s.NewScope()
			scope.Assume(x.Is(c))
			same := []smt.Bool{x.BitLen().Is(smt.Num(n.BitLen())), x.Sign().Is(smt.Num(n.Sign())),
				x.BitLen().Min(smt.Num(256)).Is(smt.Num(n.BitLen()))}
			for _, bits := range []int{-1, 0, 1, 8, 9, 255, 256, 257} {
				by := smt.WordOf(model.Word{uint64(bits)})
				same = append(same, x.BitLen().AtMost(smt.Num(bits)).Is(smt.Truth(n.BitLen() <= bits)),
					x.BitLen().AtLeast(smt.Num(bits)).Is(smt.Truth(n.BitLen() >= bits)))
				for _, operator := range smt.WordOperators {
					same = append(same, operator.Of(x, by).Is(operator.Of(c, by)))
				}
			}
			if answer := scope.Check(smt.All(same...).Not()); answer != smt.Unsat {
				t.Errorf("x = %s: %s", n.Hex(), answer)
			}
		}
	})
}

func TestAMissingSolverSaysHowToGetOne(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if _, err := smt.Find(""); err == nil || !strings.Contains(err.Error(), "apt install z3") {
		t.Error(err)
	}
}

func TestAMagnitudeBoundsItsTermAndShrinksWithDivision(t *testing.T) {
	const most = 1000
	x := smt.FreeInt("x", most)
	for _, c := range []struct {
		term           smt.Int
		largest, slack float64
	}{
		{x.Over(7), most / 7, 2}, {x.Over(-1), most, 0}, {x.Rsh(3), most >> 3, 1},
		{x.Rem(16), 15, 1}, {x.Rem(-5000), most, 0},
	} {
		if got := c.term.Magnitude(); got < c.largest || got > c.largest+c.slack {
			t.Errorf("a term that can reach %v has the magnitude %v", c.largest, got)
		}
	}
}
