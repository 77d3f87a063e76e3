package laws

import (
	"fmt"
	"slices"
	"testing"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/laws/internal/bounded"
	"example.com/abicheck/laws/internal/induction"
	"example.com/abicheck/laws/internal/work"
	"example.com/abicheck/model"
)

func TestOnlyRulesThatAreKnownToShiftAreReduced(t *testing.T) {
	t.Parallel()
	changes := map[string]func(*Config){
		"":      func(*Config) {},
		"asked": func(c *Config) { c.EveryPlacement = true },
		"width": func(c *Config) { c.WordBits = 16 },
		"rules": func(c *Config) { c.Rules.Enum.Layout = c.Rules.Sum.Layout },
		"told":  func(c *Config) { c.RulesShift = func() bool { return false } },
	}
	for name, change := range changes {
		cfg := Default(model.Solcore)
		cfg.Method, cfg.Laws = Induction, []string{"encHead_length"}
		cfg.Bounds.Depth, cfg.Bounds.MaxLen, cfg.Bounds.MaxCtors = 5, 1, 0
		change(&cfg)
		if r := testenv.Must(Check(t.Context(), cfg)); r.Err() != nil || r.Methods.Induction.Reduced != (name == "") {
			t.Errorf("%q: %v, %+v", name, r.Err(), r.Methods.Induction)
		}
	}
}

func someStepFails(t *testing.T, layouts *enum.Layouts, reduced bool) (fails bool) {
	walk := induction.Walk{Layouts: layouts, Needs: bounded.NeedsOf(bounded.Laws), Workers: 1, Shards: 1,
		Reduced: reduced, Position: &induction.Position{}}
	err := walk.Run(t.Context(), func(counts *induction.Counts, _ uint64) error {
		for _, outcome := range counts.Outcomes {
			fails = fails || outcome.Failed != 0
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return fails
}

// Every position that a tup's rule computes is replaced in turn by every small sum of at and cursor.
func TestThreePlacementsFailWheneverAllDo(t *testing.T) {
	t.Parallel()
	failing := 0
	for which := range 5 {
		for n := range 27 {
			position := func(i, right, at, cursor int) int {
				if i != which {
					return right
				}
				return right + (n%3-1)*at + (n/3%3-1)*cursor + n/9 - 1
			}
			rules := model.Solcore.Rules()
			rules.Tup.Encode = func(w *model.Writer, at, cursor int) int {
				if !w.Frame().Dynamic {
					return w.Child(0, position(0, at, at, cursor), cursor)
				}
				w.Offset(position(1, at, at, cursor), position(2, cursor, at, cursor))
				w.Enter(position(3, cursor, at, cursor))
				return position(4, cursor, at, cursor) + w.Child(0, 0, w.Frame().Inner)
			}
			u := testenv.Must(enum.New(rules.Codec(), enum.Bounds{Depth: 3, MaxLen: 1}))
			layouts := testenv.Must(u.Layouts(t.Context(), 3))
			all, three := someStepFails(t, layouts, false), someStepFails(t, layouts, true)
			if all != three {
				t.Errorf("position %d, sum %d: every placement fails is %v, and three fail is %v", which, n, all, three)
			}
			if all {
				failing++
			}
		}
	}
	if failing != 5*26 {
		t.Errorf("%d of the wrong rules fail", failing)
	}
}

func TestLookalikesGiveTheTalliesOfAFullRun(t *testing.T) {
	t.Parallel()
	own := model.Solcore.Rules()
	for name, change := range map[string]func(*model.Rules){
		"": func(*model.Rules) {},
		"unwritten padding": func(r *model.Rules) {
			r.Enum.Encode = func(w *model.Writer, at, cursor int) int {
				if w.Frame().Dynamic || w.Frame().Inner != 5 {
					return own.Enum.Encode(w, at, cursor)
				}
				w.Tag(at, w.Branch())
				return w.Child(0, at+1, cursor)
			}
		},
	} {
		rules := own
		change(&rules)
		cases := testenv.Must(testenv.Must(enum.New(rules.Codec(), enum.DefaultBounds())).Cases(2))
		var tallies [2][]bounded.Tally
		for i := range tallies {
			c := newChecker(bounded.Laws)
			c.Lookalikes = i == 1
			runRange(t.Context(), c, cases.Cursor(), new(work.Coverage), cases.Len()/2, directUnit)
			tallies[i] = c.Tallies
		}
		isSame := func(a, b bounded.Tally) bool {
			return a.Met == b.Met && fmt.Sprint(a.Smallest) == fmt.Sprint(b.Smallest)
		}
		fails := slices.ContainsFunc(tallies[0], func(t bounded.Tally) bool { return t.Smallest != nil })
		if !slices.EqualFunc(tallies[0], tallies[1], isSame) || fails != (name != "") {
			t.Errorf("%q: %v, and with lookalikes %v", name, tallies[0], tallies[1])
		}
	}
}
