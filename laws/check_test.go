package laws_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/abicheck/counterexamples"
	"example.com/abicheck/enum"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/laws"
	"example.com/abicheck/model"
)

const t1 = "decode_encode_fits"

// quick is a depth-3 run of the core laws whose direct part takes milliseconds.
func quick(fault string) laws.Config {
	cfg := laws.Default(model.Solcore)
	if fault != "" {
		cfg = testenv.Must(counterexamples.FaultNamed(fault)).Config()
	}
	cfg.Bounds.Depth, cfg.Bounds.MaxCtors, cfg.Laws = 3, 2, nil
	for _, law := range laws.All() {
		if !law.OwnScope {
			cfg.Laws = append(cfg.Laws, law.Name)
		}
	}
	return cfg
}

func check(t *testing.T, cfg laws.Config) *laws.Result {
	t.Helper()
	r, err := laws.Check(t.Context(), cfg)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func stable(r *laws.Result) string {
	c := *r
	c.Run = laws.Run{}
	return string(testenv.Must(json.MarshalIndent(c, "", " ")))
}

func TestEveryLawHoldsInEveryDialect(t *testing.T) {
	for _, d := range []model.Dialect{model.Solcore, model.SolcoreRS, model.Solidity} {
		cfg := laws.Default(d)
		cfg.Bounds.MaxCtors = testenv.Sized(2, cfg.Bounds.MaxCtors)
		r := check(t, cfg)
		if err := r.Err(); err != nil {
			t.Fatal(d, err)
		}
		for _, law := range laws.All() {
			got := r.Law(law.Name)
			if (got != nil) != law.AppliesTo(d) || got != nil &&
				(got.Direct == 0 || law.OwnScope == (got.Steps > 0) || law.Witness != (got.Witnesses != nil)) {
				t.Errorf("%s in %s: %+v", law.Name, d, got)
			}
		}
	}
}

func TestEveryWireLawSaysHowManyWiresItLeftOut(t *testing.T) {
	cfg := laws.Default(model.Solidity)
	cfg.Laws = []string{"decode_bounded", "section", "decode_stable", "strict_section", "strict_refines"}
	r := check(t, cfg)
	want := fmt.Sprintf("%d more wires", r.Law("decode_bounded").Direct)
	for _, name := range cfg.Laws[1:] {
		if notes := r.Law(name).Notes; len(notes) != 1 || !strings.HasPrefix(notes[0], want) {
			t.Errorf("%s has the notes %q, and none on %s", name, notes, want)
		}
	}
}

func TestOtherScopesHold(t *testing.T) {
	testenv.Slow(t)
	for name, change := range map[string]func(*laws.Config){
		"structs and atoms": func(c *laws.Config) {
			c.Rules, c.Bounds.MinCtors, c.Method = model.SolcoreRS.Rules(), 1, laws.Induction
			c.Bounds.Atoms = []*model.Type{{Kind: model.Address}, {Kind: model.Bytes}, {Kind: model.String},
				{Kind: model.FixedBytes, Size: 4}}
		},
		"any depth": func(c *laws.Config) { c.Bounds.Depth, c.Bounds.MaxWords = enum.AnyDepth, 12 },
		"3 bits":    func(c *laws.Config) { c.WordBits = 3 },
		"9 bits":    func(c *laws.Config) { c.WordBits = 9 },
	} {
		cfg := quick("")
		change(&cfg)
		r := check(t, cfg)
		if err := r.Err(); err != nil {
			t.Errorf("%s: %v", name, err)
		}
		if m := r.Methods; cfg.WordBits == 3 && (m.Induction.LeftOut == 0 || m.Direct.LeftOut == 0) {
			t.Errorf("at 3 bits nothing is said to be left out: %+v, %+v", m.Induction, m.Direct)
		}
	}
}

func TestTheResultIsTheSameForAnyWorkers(t *testing.T) {
	testenv.Slow(t)
	for _, fault := range []string{"", "tuple-offset", "shared-length", "unwritten-padding"} {
		t.Run(fault, func(t *testing.T) {
			cfg := quick(fault)
			cfg.Workers = 1
			want := stable(check(t, cfg))
			if cfg.Workers = 7; stable(check(t, cfg)) != want {
				t.Error("seven workers differ from one")
			}
		})
	}
}

func TestALawThatMeetsNoCaseDoesNotHold(t *testing.T) {
	cfg := quick("")
	cfg.Bounds.Depth = 0
	r := check(t, cfg)
	if r.Verdict != laws.Incomplete || r.Law("decode_encode_dynamic").Verdict != laws.Incomplete ||
		r.Law(t1).Verdict != laws.Holds {
		t.Error(r.Err())
	}
}

func TestAFailingStepThatNoCaseConfirmsIsIncomplete(t *testing.T) {
	cfg := quick("unwritten-padding")
	cfg.Laws = []string{t1}
	r := check(t, cfg)
	law := r.Law(t1)
	if r.Verdict != laws.Incomplete || law.Counterexample != nil ||
		!strings.Contains(law.Unconfirmed, "not written exactly once") {
		t.Errorf("%s: %+v", r.Verdict, law)
	}
}

func TestTheCrossCheckCatchesState(t *testing.T) {
	cfg := quick("shared-length")
	cfg.Method = laws.Induction
	r := check(t, cfg)
	if law := r.Law(t1); law.Verdict != laws.Violated || law.FailedSteps != 0 {
		t.Errorf("%+v", law)
	}
	if slices.ContainsFunc(r.Laws, func(l laws.LawResult) bool { return l.Verdict == laws.Holds }) {
		t.Error("a law holds by an induction whose assumptions are false")
	}
}

// Each of these round-trips in every step but for one of the step's conditions.
func TestRulesThatBreakOneConditionOfAStep(t *testing.T) {
	own := model.Solcore.Rules()
	for want, change := range map[string]func(*model.Rules){
		"decoded twice": func(r *model.Rules) {
			r.Tup.Decode = func(r *model.Reader, at int) {
				// Only where the item has no width, and so nothing to go wrong in it.
				if own.Tup.Decode(r, at); r.Frame().Head == 0 {
					r.Child(0, at)
				}
			}
		},
		"encoded twice": func(r *model.Rules) {
			r.Pair.Encode = func(w *model.Writer, at, cursor int) int {
				w.Child(0, at, cursor)
				return own.Pair.Encode(w, at, cursor)
			}
		},
		"did not write": func(r *model.Rules) {
			r.Pair.Decode = func(r *model.Reader, at int) { r.Number(at, model.RoleData); own.Pair.Decode(r, at) }
		},
		"takes a tag for a number": func(r *model.Rules) {
			r.Enum.Decode = func(r *model.Reader, at int) { r.Number(at, model.RoleTag); own.Enum.Decode(r, at) }
		},
	} {
		cfg := quick("")
		cfg.Laws = []string{t1}
		change(&cfg.Rules)
		if r := check(t, cfg); r.Verdict != laws.Incomplete || !strings.Contains(r.Law(t1).Unconfirmed, want) {
			t.Errorf("%s: %v", want, r.Err())
		}
	}
}

func TestAPanicInTheRulesIsAFailureWithItsCase(t *testing.T) {
	for name, change := range map[string]func(*model.Rules){
		"layout": func(r *model.Rules) { r.Tup.Layout = func([]model.Layout, int) model.Frame { panic("boom") } },
		"encode": func(r *model.Rules) { r.Tup.Encode = func(*model.Writer, int, int) int { panic("boom") } },
		"decode": func(r *model.Rules) { r.Tup.Decode = func(*model.Reader, int) { panic("boom") } },
	} {
		cfg := quick("")
		cfg.Laws = append(cfg.Laws, "side_conditions", "dispatch", "signature_ambiguity")
		change(&cfg.Rules)
		e := check(t, cfg).Law(t1).Counterexample
		if e == nil || e.Type != "tup(word)" || !strings.Contains(e.Why, "panic in the rules: boom") ||
			!strings.Contains(e.Replay, "laws.Replay") {
			t.Fatalf("%s: %+v", name, e)
		}
		cfg.Laws = []string{t1}
		if again := testenv.Must(laws.Replay(cfg, e.Type, e.Value)); again.Verdict != laws.Violated {
			t.Errorf("%s: the replay is %s", name, again.Verdict)
		}
	}
}

func TestAStoppedRunReturnsWhileARuleIsStuck(t *testing.T) {
	ctx, stop := context.WithCancelCause(t.Context())
	cfg, release := quick(""), make(chan struct{})
	defer close(release)
	cfg.Rules.Array.Decode = func(*model.Reader, int) { stop(errors.New("enough")); <-release }
	cfg.Fault = "stuck" // so that no fingerprint is taken
	r := testenv.Must(laws.Check(ctx, cfg))
	if r.Verdict != laws.Incomplete || !strings.Contains(r.Law(t1).Reason, "enough") ||
		!strings.Contains(r.NotChecked[0], "enough") {
		t.Errorf("%s: %+v", r.Verdict, r.Law(t1))
	}
}

func TestAViolationOutranksAStop(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	cfg := quick("pair-one-word")
	cfg.Progress = func(phase string, _, _ uint64) {
		if phase == "induction" {
			stop()
		}
	}
	if r := testenv.Must(laws.Check(ctx, cfg)); r.Verdict != laws.Violated || r.Unfinished == nil {
		t.Errorf("%s, unfinished %q", r.Verdict, r.Unfinished)
	}
}

func TestLongRunsAreAnnouncedOrRefused(t *testing.T) {
	cfg := laws.Default(model.Solcore)
	cfg.Method, cfg.Bounds.Depth = laws.Direct, 3
	_, err := laws.Check(t.Context(), cfg)
	if !errors.Is(err, model.ErrLimit) || !strings.Contains(err.Error(), "783877722806845697") {
		t.Error(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	var notice string
	cfg.Bounds.MaxCtors, cfg.Workers, cfg.Notice = 2, 1, func(message string) { notice = message; stop() }
	if r := testenv.Must(laws.Check(ctx, cfg)); r.Verdict != laws.Incomplete || !strings.Contains(notice, "--shard") {
		t.Error(r.Verdict, notice)
	}
}

func TestDroppingAConditionBreaksT1(t *testing.T) {
	for drop, want := range map[model.Conditions]string{
		model.DistinctTags: "enum{A(word),A(word)} = A#2(0)",
		model.ArrayLength:  "array(unit) = [(),(),(),()]",
		model.WireLength:   "array(array(bool)) = [[],[],[]]",
	} {
		cfg := laws.Default(model.Solcore)
		cfg.Drop = drop
		r := check(t, cfg)
		e := r.Law(t1).Counterexample
		if e == nil || e.Type+" = "+e.Value != want || e.Dropped != drop ||
			!strings.Contains(r.Scope.Note, drop.String()) {
			t.Errorf("%s: %+v", drop, e)
		}
	}
}

func TestOneTypeOfAnyDepth(t *testing.T) {
	result := func(rules model.Rules, text string) laws.TypeResult {
		return testenv.Must(laws.CheckType(t.Context(),
			testenv.Must(rules.Codec().Compile(testenv.Must(rules.Dialect.ParseType(text))))))
	}
	const deep = "((((((uint8,bytes)[],bool)[2])),string[])[1],uint256[300])"
	if r := result(model.Solidity.Rules(), deep); r.Steps == 0 || r.Counterexample != nil {
		t.Errorf("%+v", r)
	}
	if r := result(model.Solidity.Rules(), "bytes[40]"); r.Steps != 0 || r.Sampled == 0 {
		t.Errorf("a type too wide for the induction: %+v", r)
	}
	r := result(testenv.Must(counterexamples.FaultNamed("solc-2022-6")).Rules(model.Solidity), deep)
	if r.Steps != 0 || r.Counterexample == nil {
		t.Errorf("a fault: %+v", r)
	}
	r = result(testenv.Must(counterexamples.FaultNamed("unwritten-padding")).Rules(model.Solcore), "sum(unit,word)")
	if r.Steps != 0 {
		t.Errorf("a failing step: %+v", r)
	}
}

func TestLongArraysKeepTheCrossCheckWithinItsBudget(t *testing.T) {
	cfg := laws.Default(model.Solcore)
	cfg.Bounds.Depth, cfg.Bounds.MaxLen, cfg.Laws = 1, 256, []string{"encHead_static_tb_irrel"}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	cfg.Progress = func(string, uint64, uint64) { stop() } // the plan is what ran out of memory
	if plan := testenv.Must(laws.Check(ctx, cfg)).Methods.CrossCheck; !plan.Capped || plan.Steps > 50_000 {
		t.Errorf("%+v", plan)
	}
}
