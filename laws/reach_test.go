package laws_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/laws"
	"example.com/abicheck/model"
)

// small is T1 to depth 2, by the induction alone.
func small(d model.Dialect, change func(*model.Rules)) laws.Config {
	cfg := laws.Default(d)
	cfg.Bounds.Depth, cfg.Laws, cfg.Method = 2, []string{t1}, laws.Induction
	change(&cfg.Rules)
	return cfg
}

func TestABrokenDecoderForAnyRuleIsNeverGreen(t *testing.T) {
	for _, d := range model.Dialects() {
		for field := range reflect.TypeFor[model.Rules]().Fields() {
			if field.Type != reflect.TypeFor[model.Rule]() {
				continue
			}
			cfg := small(d, func(r *model.Rules) {
				rule, _ := reflect.TypeAssert[*model.Rule](reflect.ValueOf(r).Elem().FieldByIndex(field.Index).Addr())
				rule.Decode = func(*model.Reader, int) { panic("broken") }
			})
			cfg.Bounds.Depth, cfg.Bounds.MaxCtors = 1, 0
			r, want := check(t, cfg), laws.Incomplete
			if slices.ContainsFunc(d.Forms(), func(f model.Form) bool { return f.Rule == field.Name }) {
				want = laws.Violated
			}
			isNamed := strings.Contains(r.Law(t1).Reason, field.Name+".Decode") ||
				len(r.Causes) == 1 && r.Causes[0].Rule == field.Name+".Decode"
			if r.Verdict != want || !isNamed {
				t.Errorf("%s in %s: want %s and the rule's name, got %v: %v", field.Name, d, want, r.Causes, r.Err())
			}
		}
	}
}

func TestTheReportSaysThatTheScopeWasWidened(t *testing.T) {
	r := check(t, small(model.Solcore, func(r *model.Rules) {
		r.Struct.Decode, r.String = indirect(r.Struct), r.Bytes
	}))
	if r.Verdict != laws.Holds || !strings.HasSuffix(r.Scope.Note, "widened to: struct.") || r.Scope.MinCtors != 1 {
		t.Errorf("%+v: %v", r.Scope, r.Err())
	}
}

// indirect returns a rule's decoder as another function, which makes it a change.
func indirect(rule model.Rule) func(*model.Reader, int) {
	return func(r *model.Reader, at int) { rule.Decode(r, at) }
}

func TestARightChangeThatNothingRunsIsIncomplete(t *testing.T) {
	for name, narrow := range map[string]func(*laws.Config){
		"too shallow": func(c *laws.Config) { c.Bounds.Depth = 0 },
		"too narrow": func(c *laws.Config) {
			c.WordBits, c.Rules.String.Decode = 8, indirect(c.Rules.String)
		},
		"a law with a scope of atoms": func(c *laws.Config) { c.Laws = []string{"atom_boundaries"} },
	} {
		cfg := small(model.Solcore, func(r *model.Rules) { r.Tup.Decode = indirect(r.Tup) })
		narrow(&cfg)
		if r := check(t, cfg); r.Verdict != laws.Incomplete || !strings.Contains(r.Laws[0].Reason, "never run") {
			t.Errorf("%s: %s, %v", name, r.Verdict, r.Err())
		}
	}
}

func TestArgumentListsAndSolidityEnumsAreChecked(t *testing.T) {
	for want, change := range map[string]func(*model.Rules){
		"f(bytes)":  func(r *model.Rules) { r.Tuple = r.Pair },
		"enum{A,B}": func(r *model.Rules) { r.Uint = r.FixedBytes },
	} {
		for _, method := range []laws.Method{laws.Induction, laws.Direct} {
			cfg := small(model.Solidity, change)
			cfg.Bounds.Depth, cfg.Method = 1, method
			e := check(t, cfg).Law(t1).Counterexample
			if e == nil || e.Type != want {
				t.Fatalf("%s finds %+v, not %s", method, e, want)
			}
			if r := testenv.Must(laws.Replay(cfg, e.Type, e.Value)); r.Verdict != laws.Violated {
				t.Errorf("%s replays as %s", e.Type, r.Verdict)
			}
		}
	}
	inline := small(model.Solidity, func(r *model.Rules) { r.Arguments, r.Tuple = r.Tuple, r.Pair })
	if err := check(t, inline).Err(); err != nil {
		t.Errorf("inline tuples, with argument lists left as they were: %v", err)
	}
}

func TestAnOffsetMayPointToAnEmptyBlockAtTheEnd(t *testing.T) {
	// Each element is behind an offset, so a last element of no width has an empty block.
	boxed := small(model.Solcore, func(r *model.Rules) {
		r.Array.Encode = func(w *model.Writer, at, cursor int) int {
			n := model.StartArray(w, at, cursor)
			return cursor + 1 + w.Each(0, 1, n, func(w *model.Writer, i, at, cursor int) int {
				w.Offset(at, cursor)
				w.Enter(cursor)
				return cursor + w.Child(i, 0, w.Part(i).Head)
			})
		}
		r.Array.Decode = func(r *model.Reader, at int) {
			r.Each(model.OpenArray(r, at, 1), 0, 1, func(r *model.Reader, i, at int) {
				r.Follow(at)
				r.Claim(r.Part(i).Head)
				r.Child(i, 0)
			})
		}
	})
	boxed.Laws = []string{t1, "offsets_in_wire"}
	if err := check(t, boxed).Err(); err != nil {
		t.Error(err)
	}
	pastItsBlock := small(model.Solcore, func(r *model.Rules) {
		r.Array.Encode = func(w *model.Writer, at, cursor int) int {
			w.Number(cursor, model.RoleLength, w.Len())
			w.Enter(cursor + 1)
			end := w.Children(0, w.Len()*w.Part(0).Head)
			w.Enter(-cursor - 1)
			w.Offset(at, cursor+1+end)
			return cursor + 1 + end
		}
	})
	pastItsBlock.Laws = []string{"offsets_in_wire"}
	if r := check(t, pastItsBlock); r.Verdict != laws.Violated {
		t.Errorf("an offset to the end of its own block is %s", r.Verdict)
	}
}
