package prove

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/laws"
	"example.com/abicheck/model"
)

// A wideRule differs from the stock rule only in a form of one width, which is its %d.
type wideRule struct {
	name, rule, change string
	// breaks has the obligations of the strict decoder's step that fail.
	breaks claim.Obligations
}

// membersDecoder runs the body on an argument list of the width, with n members and the position of the first.
func membersDecoder(body string) string {
	return "r.Arguments" + decoder + "n, f := r.Members(), r.Frame()\n" +
		"if f.Dynamic { r.Follow(at); at = 0 }\n" +
		"if n != %d { if f.Dynamic { r.Claim(f.Inner) }; r.Children(n, at); return }\n" + body + " }"
}

const claimHeads = "if f.Dynamic { r.Claim(f.Inner) }; "

var wideRules = []wideRule{
	{"the head area is not held to the wire", "Arguments",
		membersDecoder("if f.Dynamic { r.Skip(f.Inner) }; r.Children(n, at)"), claim.SameEnd},
	{"the last head is not claimed", "Arguments",
		membersDecoder("if f.Dynamic { r.Claim(f.Inner-r.Part(n-1).Head) }; r.Children(n, at)"),
		claim.InPlace | claim.SameEnd},
	{"the last member is taken first", "Arguments",
		membersDecoder(claimHeads + "r.Child(n-1, at+f.Inner-r.Part(n-1).Head); r.Children(n-1, at)"), claim.InPlace},
	{"the last member is taken twice", "Arguments",
		membersDecoder(claimHeads + "r.Children(n, at); r.Child(n-1, at+f.Inner-r.Part(n-1).Head)"),
		claim.IsValue | claim.InPlace | claim.SameEnd},
	{"a member is misplaced only on wires that are then refused", "Arguments",
		membersDecoder(claimHeads + "if r.End() == 5000 { r.Child(0, -1); r.Lenient(model.OffsetGap, 0) }\n" +
			"r.Children(n, at)"), claim.InPlace},
	{"the members are taken in a loop", "Arguments",
		membersDecoder(claimHeads + "for i := range n { r.Child(i, at); at += r.Part(i).Head }"), 0},
	{"a dynamic enum has no room for its last payload", "Enum",
		`r.Enum.Layout = func(parts []model.Layout, size int) model.Frame {
			f := stock.Enum.Layout(parts, size)
			if f.Dynamic && len(parts) == %d { f.Inner = stock.Sum.Layout(parts[:len(parts)-1], size).Inner }
			return f }`, claim.InPlace},
}

func (w wideRule) at(parts int) interp.Change { return changing(fmt.Sprintf(w.change, parts)) }

// exploreChosen runs the chosen steps, and no more of a proof. A summary's step proves the obligation
// "layout" for the steps that assume it, so its tallies are returned as theirs.
func exploreChosen(t *testing.T, o Options, hooks testHooks, isChosen func(*step) bool) []*step {
	solver := solverFor(t)
	shared := &setting{rules: o.Source, memo: o.Memo, testHooks: hooks}
	shared.findInvariants(solver)
	steps := shared.steps(formsOf(o.Rules.Dialect, o.MaxParts), true)
	steps = slices.DeleteFunc(steps, func(s *step) bool { return !isChosen(s) })
	exploreAll(steps, []*smt.Solver{solver})
	var lastSummary *step
	for _, s := range steps {
		if s.proves != nil {
			lastSummary = s
		}
		for _, dynamic := range []bool{false, true} {
			if layout := (subject{claim.Layout, dynamic}); s.assumes != nil && lastSummary.tallies[layout] != nil {
				s.tallies[layout] = lastSummary.tallies[layout]
			}
		}
	}
	return slices.DeleteFunc(steps, func(s *step) bool { return s.proves != nil })
}

// explore runs the strict decoder's step of the form that differs.
func (w wideRule) explore(t *testing.T, parts int, hooks testHooks) []*step {
	o := options(t, model.Solcore, w.at(parts))
	o.MaxParts = parts
	return exploreChosen(t, o, hooks, func(s *step) bool {
		isStrictOrSummary := s.isDual || s.proves != nil
		return isStrictOrSummary && s.rule == w.rule && len(s.Parts) == parts
	})
}

func (w wideRule) checkBreaks(t *testing.T, steps []*step) {
	var broken claim.Obligations
	for _, s := range steps {
		for _, f := range s.failures {
			if f.answer == smt.Sat {
				broken |= f.obligation
			}
		}
	}
	if broken != w.breaks {
		t.Errorf("%s: breaks %v, want %v", w.name, slices.Collect(broken.Each()), slices.Collect(w.breaks.Each()))
	}
}

// outcome is all of a step that a verdict rests on. It leaves out how often each goal was met.
func outcome(s *step) string {
	var lines []string
	for about, t := range s.tallies {
		needed := slices.Sorted(slices.Values(t.needed))
		lines = append(lines, fmt.Sprintln(about.obligation.Name(), layoutSort(about.dynamic), t.failed > 0, needed))
	}
	slices.Sort(lines)
	return fmt.Sprintln(s.finished, s.gap, s.unrolled, lines)
}

func checkSameOutcomes(t *testing.T, name string, with, without []*step) {
	if len(with) != len(without) {
		t.Fatalf("%s: %d steps with the shortcuts, and %d without", name, len(with), len(without))
	}
	for i, s := range with {
		if got, want := outcome(s), outcome(without[i]); got != want {
			t.Errorf("%s, step %d, for %s: with the shortcuts\n%swithout them\n%s", name, i, s.title, got, want)
		}
	}
}

func TestTheShortcutsChangeNoOutcome(t *testing.T) {
	for _, w := range wideRules {
		with := w.explore(t, summarizedFrom, testHooks{})
		w.checkBreaks(t, with)
		checkSameOutcomes(t, w.name, with, w.explore(t, summarizedFrom, testHooks{noShortcuts: true}))
	}
}

func TestTheShortcutsChangeNoOutcomeOfAnyRulesFile(t *testing.T) {
	testenv.Slow(t)
	changes := map[string]interp.Change{"the stock rules": {}}
	for _, path := range testenv.Must(filepath.Glob("testdata/*/*.go")) {
		if filepath.Base(path) != outsideTheSubset {
			changes[path] = fileAt(path)
		}
	}
	for _, example := range testenv.Examples() {
		changes[example.Name], changes["the faulty "+example.Name] = file(example.Source), file(example.Faulty)
	}
	for name, change := range inOrder(changes) {
		for _, d := range model.Dialects() {
			o := options(t, d, change)
			o.MaxParts = summarizedFrom
			isChosen := func(s *step) bool {
				return len(s.Parts) > 0 && (change.Files == nil || o.Source.For(s.row).IsChanged())
			}
			checkSameOutcomes(t, name, exploreChosen(t, o, testHooks{}, isChosen),
				exploreChosen(t, o, testHooks{noShortcuts: true}, isChosen))
		}
	}
}

func TestAFaultAtTheLastOfTheMostPartsFailsItsStep(t *testing.T) {
	testenv.Slow(t)
	for _, w := range wideRules {
		w.checkBreaks(t, w.explore(t, MostParts, testHooks{}))
	}
}

func TestAFaultOfOneWidthIsRefutedJustWhenTheBoundReachesIt(t *testing.T) {
	testenv.Slow(t)
	const width = DefaultParts + 1
	for _, w := range []wideRule{wideRules[2], wideRules[len(wideRules)-1]} {
		for parts, want := range map[int]laws.Verdict{width - 1: laws.Proved, width: laws.Violated} {
			o := quick(t, model.Solcore, w.at(width))
			o.MaxParts, o.Laws, o.NoCrossCheck, o.AnyCase = parts, []string{t1, strictSection}, true, true
			if r := prove(t, o); r.Verdict != want {
				t.Errorf("%s, with up to %d parts: %s: %v", w.name, parts, r.Verdict, r.Err())
			}
		}
	}
}

// The fork gives a path for each member, and each path costs as much as its members.
func TestTheStrictDecodersPathsDoNotGrowWithTheMembers(t *testing.T) {
	paths := func(members int) uint64 {
		o := options(t, model.Solcore, interp.Change{})
		o.MaxParts = members
		isChosen := func(s *step) bool { return s.isDual && s.row.Arguments && len(s.Parts) == members }
		strict := exploreChosen(t, o, testHooks{}, isChosen)[0]
		return strict.tallies[subject{claim.Layout, true}].proved // each dynamic path has one such goal
	}
	if few, many := paths(2), paths(6); few == 0 || many != few {
		t.Errorf("%d paths for 2 members, and %d for 6", few, many)
	}
}
