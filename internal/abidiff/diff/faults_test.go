package diff_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/abicheck/counterexamples"
	"example.com/abicheck/internal/abidiff/diff"
	"example.com/abicheck/internal/common/planted"
	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

// finds runs the tasks in growing pieces, until one diverges.
func finds(tb testing.TB, target local, tasks []suite.Task) bool {
	o := diff.Options{Policy: new(target.Info().Dialect.Policy()), NoShrink: true}
	for from, to := 0, 100; from < len(tasks); from, to = to, 2*to {
		if to = min(to, len(tasks)); report(tb, target, tasks[from:to], o).Verdict == diff.Diverges {
			return true
		}
	}
	return false
}

// These change no byte and no value that the protocol carries, at 256 bits, with distinct tags and under the
// dialect's policy. The last two change packing, which Solcore's dialects are not asked for.
var invisible = []string{"unwritten-padding", "words-never-wrap", "last-match", "bool-kept-raw", "lax-low-bit",
	"selector-one-byte", "selector-little-endian", "alloy-392", "packed-trimmed", "packed-with-lengths"}

func visibleFaults() []counterexamples.Fault {
	return slices.DeleteFunc(counterexamples.Faults(), func(f counterexamples.Fault) bool {
		return slices.Contains(invisible, f.Name)
	})
}

func TestARightCodecGivesNoDivergence(t *testing.T) {
	t.Parallel()
	for _, d := range []model.Dialect{model.Solcore, model.SolcoreRS, model.Solidity} {
		tasks := slices.Concat(tasksOf(d, suite.Selection{}),
			tasksOf(d, suite.Selection{Random: true, N: 500, Depth: 4}))
		r := report(t, withRules(d.Rules()), tasks, diff.Options{})
		if r.Verdict != diff.Agrees || r.DamagedWires < 100 {
			t.Errorf("%s, with %d damaged wires: %q", d, r.DamagedWires, newIDs(r))
		}
	}
}

func TestEveryFaultThatChangesBytesOrValuesIsFound(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	solcore := tasksOf(model.Solcore, suite.Selection{Cover: true, Depth: 3})
	for _, f := range visibleFaults() {
		tasks := solcore
		if f.Dialect == model.Solidity {
			tasks = standard()
		}
		if !finds(t, withRules(f.Rules(f.Dialect)), tasks) {
			t.Errorf("%s is not found", f.Name)
		}
	}
}

func TestTheStandardSuiteFindsEveryBugOfAnotherKind(t *testing.T) {
	t.Parallel()
	for _, bug := range planted.Bugs() {
		isFound := func(id string) bool { return strings.HasPrefix(id, bug.Check) }
		var ids []string
		for piece := range slices.Chunk(tasksOfCheck(bug.Check), 500) {
			ids = append(ids, newIDs(report(t, changed(bug.Plant), piece, diff.Options{NoShrink: true}))...)
			if slices.ContainsFunc(ids, isFound) {
				break
			}
		}
		if !slices.ContainsFunc(ids, isFound) {
			t.Errorf("%s gives %q", bug.Name, ids)
		}
	}
}

// tasksOfCheck returns the standard tasks that have a check. Of the round trips, it keeps atoms and argument lists.
func tasksOfCheck(check string) []suite.Task {
	return slices.DeleteFunc(slices.Clone(standard()), func(task suite.Task) bool {
		switch task.Op {
		case protocol.Resource:
			return check != diff.CheckResource
		case protocol.Arguments:
			return check != diff.CheckEncode && check != diff.CheckDecode
		case "":
			return !task.Type.Kind.IsAtom() || check != diff.CheckDecode && check != diff.CheckPolicy
		}
		return diff.Job{Task: task}.Check() != check
	})
}

// Old compilers left the last padding out of a log, so a decoder that starts to demand it breaks its users.
func TestALogDecoderThatTurnsStrictOrLenientIsNew(t *testing.T) {
	t.Parallel()
	strict := changed(func(impl *protocol.Implementation) {
		own := impl.DecodeEvent
		impl.DecodeEvent = func(event *protocol.Entry, args *model.Type, log protocol.Log) (*model.Value, error) {
			if len(log.Data)%model.WordBytes != 0 {
				return nil, errors.New("the data is no whole number of words")
			}
			return own(event, args, log)
		}
	})
	tasks := slices.DeleteFunc(slices.Clone(standard()), func(task suite.Task) bool { return task.Damaged == nil })
	for want, c := range map[string]struct{ was, is local }{
		"policy: newly refused: missing padding in a log":  {changed(), strict},
		"policy: newly accepted: missing padding in a log": {strict, changed()},
	} {
		if ids := newIDs(report(t, c.is, tasks, listOf(t, c.was, tasks))); !slices.Contains(ids, want) {
			t.Errorf("%q, want %q", ids, want)
		}
	}
}

// It logs the faults and bugs that the cover suite misses, and those that as many random cases miss.
func BenchmarkCoverAgainstRandom(b *testing.B) {
	targets := map[string]local{}
	for _, f := range visibleFaults() {
		targets[f.Name] = withRules(f.Rules(f.Dialect))
	}
	for _, bug := range planted.Bugs() {
		targets["bug "+bug.Name] = changed(bug.Plant)
	}
	for b.Loop() {
		for _, depth := range []int{2, 3} {
			suites := map[model.Dialect][]suite.Task{}
			for seed := range uint64(4) {
				name, sizes := "cover", ""
				for _, d := range []model.Dialect{model.Solcore, model.Solidity} {
					selection := suite.Selection{Cover: true, Depth: depth}
					if seed > 0 {
						name = fmt.Sprint("seed ", seed)
						selection = suite.Selection{Random: true, Depth: depth, Seed: seed, N: len(suites[d])}
					}
					suites[d] = tasksOf(d, selection)
					sizes += fmt.Sprint(" ", len(suites[d]))
				}
				var missed []string
				for fault, target := range targets {
					if !finds(b, target, suites[target.Info().Dialect]) {
						missed = append(missed, fault)
					}
				}
				slices.Sort(missed)
				b.Logf("depth %d, %s, cases%s: misses %d of %d: %q", depth, name, sizes,
					len(missed), len(targets), missed)
			}
		}
	}
}

func TestOneBugIsOneEntryAndHidesNoOther(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	fault := func(name string, d model.Dialect) model.Rules {
		return testenv.Must(counterexamples.FaultNamed(name)).Rules(d)
	}
	two := fault("tuple-offset", model.Solcore)
	two.Sum = fault("cursor-in-padding", model.Solcore).Sum
	three := fault("eth-abi-151", model.Solidity)
	three.String = fault("web3j-1741", model.Solidity).String
	three.FixedBytes = fault("right-aligned-bytes", model.Solidity).FixedBytes
	for _, c := range []struct {
		rules model.Rules
		tasks []suite.Task
		want  []string
	}{
		{two, tasksOf(model.Solcore, suite.Selection{Cover: true, Depth: 3}),
			[]string{"offset of tup", "padding of a choice"}},
		{three, small(), []string{"bytes", "bytesN", "function", "string"}},
	} {
		var got []string
		for _, f := range report(t, withRules(c.rules), c.tasks, diff.Options{}).Divergences {
			if f.Check == diff.CheckEncode {
				got = append(got, f.Cause.Subject)
			}
		}
		if slices.Sort(got); !slices.Equal(got, c.want) {
			t.Errorf("%q, want %q", got, c.want)
		}
	}
}
