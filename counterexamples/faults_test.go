package counterexamples_test

import (
	"cmp"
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

func check(t *testing.T, cfg laws.Config) *laws.Result {
	return testenv.Must(laws.Check(t.Context(), cfg))
}

func TestEachFaultBreaksItsLawFirstAtItsDepth(t *testing.T) {
	testenv.Slow(t)
	var pinned strings.Builder
	for _, f := range counterexamples.Faults() {
		cfg := f.Config()
		r := check(t, cfg)
		if f.Law == "" {
			if r.Verdict != laws.Holds {
				t.Errorf("%s is listed as breaking no law: %v", f.Name, r.Err())
			}
			continue
		}
		e := r.Law(f.Law).Counterexample
		if e == nil || len(r.Scope.Changed) == 0 {
			t.Fatalf("%s changes %v, and is %s", f.Name, r.Scope.Changed, r.Verdict)
		}
		fmt.Fprintf(&pinned, "%s: %s = %s\n", f.Name, e.Type, e.Value)
		if !r.Law(f.Law).OwnScope && testenv.Must(laws.Replay(cfg, e.Type, e.Value)).Verdict != laws.Violated {
			t.Errorf("%s: the counterexample does not replay", f.Name)
		}
		if cfg.Bounds.Depth--; cfg.Bounds.Depth < 0 {
			continue
		}
		result := check(t, cfg)
		isOutOfReach := len(result.Ran) < len(result.Scope.Watched) && result.Verdict == laws.Incomplete
		if below := result.Laws[0]; below.Verdict != laws.Holds && below.Direct > 0 && !isOutOfReach {
			t.Errorf("%s at depth %d: %+v", f.Name, cfg.Bounds.Depth, below)
		}
	}
	testenv.Golden(t, "counterexamples.txt", pinned.String())
}

func TestTheInductionFindsEachFaultOfT1(t *testing.T) {
	for _, f := range counterexamples.Faults() {
		if f.Law != t1 {
			continue
		}
		cfg := f.Config()
		cfg.Method = laws.Induction
		if r := check(t, cfg); r.Verdict != laws.Violated {
			t.Errorf("%s is %s", f.Name, r.Verdict)
		}
	}
}

func TestEveryLawHasAFaultThatBreaksIt(t *testing.T) {
	// Most are some fault's listed law. These are broken along with one.
	also := map[string]string{
		"decode_encode_static": "pair-one-word", "decodeAll_encode_static": "pair-one-word",
		"decAt_static":          "pair-one-word",
		"decode_encode_dynamic": "tuple-offset", "decAt_place": "tuple-offset", "decAt_shift": "reader-page",
		"side_conditions": "length-2-bits", "conditions_needed": "words-never-wrap", "tag_collisions": "last-match",
		"section": "bool-unchecked", "selector_collision": "selector-little-endian",
		"encHead_static_tb_irrel": "cursor-in-padding", "encTail_nil_of_static": "static-tail",
		"offsets_in_wire": "empty-array-far-away",
	}
	for _, f := range counterexamples.Faults() {
		also[f.Law] = cmp.Or(also[f.Law], f.Name)
	}
	for _, law := range laws.All() {
		cfg := testenv.Must(counterexamples.FaultNamed(also[law.Name])).Config()
		if law.OwnScope && testenv.Sized(true, false) { // a small run only sees that it has one
			continue
		}
		cfg.Laws, cfg.Method = []string{law.Name}, laws.Induction
		if r := check(t, cfg); r.Verdict != laws.Violated {
			t.Errorf("%s under %s is %s", law.Name, cfg.Fault, r.Verdict)
		}
	}
}

func TestTheInductionAgreesWithBruteForce(t *testing.T) {
	only := func(kinds ...model.Kind) (atoms []*model.Type) {
		for _, kind := range kinds {
			atoms = append(atoms, &model.Type{Kind: kind})
		}
		return atoms
	}
	scopes := map[model.Dialect][]enum.Bounds{
		model.Solcore: {
			{Depth: 2, MaxLen: 2, MinCtors: 2, MaxCtors: 2},
			{Depth: 3, MaxLen: 2, OnlyAtoms: true, Atoms: only(model.Bool)},
		},
		model.Solidity: {
			{Depth: 2, MaxLen: 2, OnlyAtoms: true,
				Atoms: append(only(model.Bytes, model.String), &model.Type{Kind: model.Int, Size: 8})},
			{Depth: 3, MaxLen: 1, OnlyAtoms: true, Atoms: only(model.Bool)},
		},
	}
	smallScopes := map[model.Dialect][]enum.Bounds{
		model.Solcore:  {{Depth: 2, MaxLen: 2, OnlyAtoms: true, Atoms: only(model.Unit, model.Bool)}},
		model.Solidity: {{Depth: 2, MaxLen: 1, OnlyAtoms: true, Atoms: only(model.Bytes)}},
	}
	scopes = testenv.Sized(smallScopes, scopes)
	var deep []string
	for _, f := range append(counterexamples.Faults(), counterexamples.Fault{},
		counterexamples.Fault{Dialect: model.Solidity}) {
		for _, bounds := range scopes[f.Dialect] {
			cfg := f.Config()
			cfg.Bounds, cfg.Laws, cfg.Method = bounds, []string{t1}, laws.Direct
			if bounds.Depth == 3 && isWidened(t, cfg) {
				continue
			}
			truth := check(t, cfg).Verdict
			if truth == laws.Violated && bounds.Depth == 3 && f.Depth == 3 {
				deep = append(deep, f.Name)
			}
			// At depth 2 the auto method would be brute force itself.
			for _, cfg.Method = range []laws.Method{laws.Induction, laws.Auto}[:bounds.Depth-1] {
				// A step is stricter than T1, so a fault that only brute force passes may be incomplete.
				got := check(t, cfg).Verdict
				if got != truth && (got != laws.Incomplete || truth != laws.Holds || f.Name == "") {
					t.Errorf("%q in %+v: %s says %s, brute force %s", f.Name, bounds, cfg.Method, got, truth)
				}
			}
		}
	}
	// wide-stride needs enums of three constructors, which put depth 3 past brute force.
	if want := testenv.Sized(nil, []string{"tuple-offset", "reader-page"}); !slices.Equal(deep, want) {
		t.Errorf("brute force finds %q of the faults that need depth 3, not %q", deep, want)
	}
}

// isWidened reports whether a run adds forms to reach the fault. At depth 3 that is past brute force.
func isWidened(t *testing.T, cfg laws.Config) bool {
	cfg.Bounds.Depth = 1
	return check(t, cfg).Scope.Note != ""
}

func TestAnyDepthCatchesEveryT1FaultWhoseCounterexampleFits(t *testing.T) {
	testenv.Slow(t)
	for _, f := range counterexamples.Faults() {
		if f.Law != t1 {
			continue
		}
		cfg := f.Config()
		cfg.Method = laws.Induction
		words := len(check(t, cfg).Laws[0].Counterexample.Wire)
		// The string's wire is cut short by its fault.
		cfg.Bounds.Depth, cfg.Bounds.MaxWords = enum.AnyDepth, max(words, 4)
		if r := check(t, cfg); r.Verdict != laws.Violated || len(r.Laws[0].Counterexample.Wire) > cfg.Bounds.MaxWords {
			t.Errorf("%s within %d words: %s", f.Name, words, r.Verdict)
		}
	}
	cfg := testenv.Must(counterexamples.FaultNamed("offset-5-bits")).Config()
	cfg.Bounds.Depth, cfg.Bounds.MaxWords, cfg.Method = enum.AnyDepth, 16, laws.Induction
	if r := check(t, cfg); r.Verdict != laws.Holds {
		t.Errorf("a fault that needs 33 words shows within 16: %v", r.Err())
	}
}
