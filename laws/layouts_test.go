package laws_test

import (
	"slices"
	"strings"
	"testing"

	nulloffset "example.com/abicheck/examples/rules/null-offset"
	"example.com/abicheck/examples/rules/sequential"
	shortlength "example.com/abicheck/examples/rules/short-length"
	shorttags "example.com/abicheck/examples/rules/short-tags"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/laws"
	"example.com/abicheck/model"
)

func TestTheOtherKindsOfLayoutHold(t *testing.T) {
	for name, change := range map[string]func(*model.Rules){"short-length": shortlength.Change,
		"null-offset": nulloffset.Change, "short-tags": shorttags.Change, "sequential": sequential.Change} {
		cfg := quick("")
		cfg.Bounds.Depth, cfg.Method = 2, laws.Induction
		cfg = testenv.Sized(cfg, laws.Default(model.Solcore))
		change(&cfg.Rules)
		if err := check(t, cfg).Err(); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// requiring adds a condition to the array's encoder.
func requiring(name string, ok func(w *model.Writer, cursor int) bool) func(*model.Rules) {
	return func(r *model.Rules) {
		stock := r.Array
		r.Array.Encode = func(w *model.Writer, at, cursor int) int {
			w.Require(ok(w, cursor), name)
			return stock.Encode(w, at, cursor)
		}
	}
}

func TestAConditionLeavesOutJustTheValuesThatBreakIt(t *testing.T) {
	oneBitLength := func(limit int) func(*model.Rules) {
		return func(r *model.Rules) {
			r.Array.Encode = func(w *model.Writer, at, cursor int) int {
				w.Require(w.Len() < limit, "tiny")
				w.Offset(at, cursor)
				w.Number(cursor, model.RoleLength, w.Len()%2)
				w.Enter(cursor + 1)
				return cursor + 1 + w.Children(0, w.Len()*w.Part(0).Head)
			}
		}
	}
	cfg := small(model.Solcore, oneBitLength(2))
	cfg.Laws = testenv.Sized(quick("").Laws, nil)
	if r := check(t, cfg); r.Verdict != laws.Holds || !slices.Equal(r.Conditions, []string{"tiny"}) {
		t.Errorf("given %v: %v", r.Conditions, r.Err())
	}
	if r := check(t, small(model.Solcore, oneBitLength(3))); r.Verdict != laws.Violated {
		t.Errorf("under too weak a condition it is %s", r.Verdict)
	}
}

func TestAConditionThatLeavesAFormNoValueIsIncomplete(t *testing.T) {
	r := check(t, small(model.Solcore, requiring("never", func(*model.Writer, int) bool { return false })))
	if r.Verdict != laws.Incomplete || !strings.Contains(r.Law(t1).Reason, "no array in scope") {
		t.Error(r.Verdict, r.Err())
	}
}

func TestDroppingARulesOwnCondition(t *testing.T) {
	all := []struct {
		change func(*model.Rules)
		want   laws.Verdict
	}{
		{shortlength.Change, laws.Violated},
		{requiring("short-array", func(w *model.Writer, _ int) bool { return w.Len() < 1<<30 }), laws.Incomplete},
		{requiring("short-array", func(_ *model.Writer, cursor int) bool { return cursor != 2 }), laws.Holds},
	}
	for _, c := range testenv.Sized(all[:1], all) {
		cfg := small(model.Solcore, c.change)
		cfg.Rules.Waived = "short-array"
		r := check(t, cfg)
		if r.Verdict != c.want {
			t.Errorf("want %s, got %s: %v", c.want, r.Verdict, r.Err())
		}
		if e := r.Law(t1).Counterexample; e != nil && e.Value != "[true * 65536]" {
			t.Errorf("the counterexample is %s", e.Value)
		}
	}
}

func TestDroppingDistinctTagsFindsShortTagsThatCollide(t *testing.T) {
	cfg := laws.Default(model.Solcore)
	cfg.Drop, cfg.Bounds.Depth = model.DistinctTags, 1
	shorttags.Change(&cfg.Rules)
	enum := testenv.Must(model.Solcore.ParseType(check(t, cfg).Law(t1).Counterexample.Type))
	first, second := model.Keccak(enum.Names[0]+"()"), model.Keccak(enum.Names[1]+"()")
	if first == second || [4]byte(first[:]) != [4]byte(second[:]) {
		t.Errorf("%s hash to %x and %x", enum.Names, first, second)
	}
}

func TestAStaticNodeMayNotAskWhereTheLastBlockEnded(t *testing.T) {
	r := check(t, small(model.Solcore, func(r *model.Rules) {
		stock := r.Bool
		r.Bool.Decode = func(r *model.Reader, at int) { stock.Decode(r, at+max(r.End()-1000, 0)) }
	}))
	if r.Verdict != laws.Incomplete || !strings.Contains(r.Law(t1).Unconfirmed, "static node asks") {
		t.Error(r.Verdict, r.Err())
	}
}
