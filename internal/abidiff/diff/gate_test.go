package diff_test

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/abicheck/counterexamples"
	"example.com/abicheck/enum"
	"example.com/abicheck/internal/abidiff/diff"
	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

func decodesUnder(policy model.Policy) change {
	return func(impl *protocol.Implementation) {
		impl.Decode = func(t *model.Type, wire []byte) (*model.Value, error) {
			decoder := model.Decoder{Policy: policy, Work: suite.WireWork}
			return decoder.Decode(testenv.Must(model.Solidity.Codec().Compile(t)), wire)
		}
	}
}

func ofTypes(texts ...string) []suite.Task {
	selection := suite.Selection{N: 8, Seed: 1}
	for _, text := range texts {
		selection.Own.Types = append(selection.Own.Types, testenv.Must(model.Solidity.ParseType(text)))
	}
	return tasksOf(model.Solidity, selection)
}

func TestAChangeInWhatIsAcceptedIsNewOnAnyCases(t *testing.T) {
	t.Parallel()
	strict := changed(decodesUnder(model.SolcPolicy))
	lenient := changed(decodesUnder(model.SolcPolicy.Allow(model.DirtyValue)))
	written, other := ofTypes("address", "bytes[]"), ofTypes("bool")
	for _, c := range []struct {
		was, is local
		want    []string
	}{
		{strict, strict, nil},
		{lenient, lenient, nil},
		{strict, lenient, []string{"policy: newly accepted: dirty address"}},
		{lenient, strict, []string{"policy: newly refused: dirty address"}},
	} {
		o := listOf(t, c.was, written)
		for _, tasks := range [][]suite.Task{written, other} {
			r := report(t, c.is, tasks, o)
			if !slices.Equal(newIDs(r), c.want) || r.Cases != len(tasks) {
				t.Errorf("%q on %d cases, want %q", newIDs(r), r.Cases, c.want)
			}
			rewritten := testenv.Must(diff.ParseKnown(testenv.Must(r.KnownFile()), c.is.Info()))
			if ids := newIDs(report(t, c.is, written, diff.Options{Known: rewritten})); ids != nil {
				t.Errorf("with the list written again, %q is new", ids)
			}
		}
	}
}

func TestAnEntryIsFixedOnlyIfItsCaseWasRunAndAgrees(t *testing.T) {
	t.Parallel()
	shorts, longs := refuses(isListOf("bool[]", 1)), refuses(isListOf("bool[]", 2))
	ranges := slices.DeleteFunc(slices.Clone(small()), func(t suite.Task) bool { return t.Op != protocol.Range })
	tasks := slices.Concat(ofTypes("bool[]", "uint32"), ranges)
	o := listOf(t, changed(shorts, bug("wrong-uint32"), bug("geth-range")), tasks)
	panics := func(impl *protocol.Implementation) {
		impl.Decode = func(*model.Type, []byte) (*model.Value, error) { panic(errors.ErrUnsupported) }
	}
	row := regexp.MustCompile(`(?m)^  (fixed|partly|gone) +(\w+/[\w-]+)`)
	for _, c := range []struct {
		target local
		tasks  []suite.Task
		want   string
	}{
		{changed(shorts, bug("wrong-uint32"), bug("geth-range")), ofTypes("int8"), ""},
		{changed(bug("wrong-uint32"), bug("geth-range")), ofTypes("int8"), "fixed decode/refused"},
		{changed(shorts, bug("wrong-uint32")), ofTypes("int8"), "fixed range/accepted"},
		{changed(longs, bug("wrong-uint32"), bug("geth-range")), tasks, "partly decode/refused"},
		{changed(panics, bug("geth-range")), ofTypes("int8"), "gone decode/refused, gone decode/wrong-value"},
	} {
		var got []string
		for _, match := range row.FindAllStringSubmatch(report(t, c.target, c.tasks, o).Summary(), -1) {
			got = append(got, match[1]+" "+match[2])
		}
		if slices.Sort(got); strings.Join(slices.Compact(got), ", ") != c.want {
			t.Errorf("%q, want %q", got, c.want)
		}
	}
}

// The known bug's pattern fits every array of two, so only the list's answers tell the other from it.
func TestABugThatFitsAKnownPatternIsNew(t *testing.T) {
	t.Parallel()
	known := refuses(func(t *model.Type, v *model.Value) bool { return t.Kind == model.Array && len(v.Items) == 2 })
	added := refuses(func(t *model.Type, v *model.Value) bool { return t.Kind == model.Array && len(v.Items) == 3 })
	tasks := ofTypes("uint8[]", "bool[]")
	o := listOf(t, changed(known), tasks)
	if ids := newIDs(report(t, changed(known, added), tasks, o)); ids == nil {
		t.Error("it is labelled known")
	}
	o.Known.Answers = nil
	if ids := newIDs(report(t, changed(known, added), tasks, o)); ids != nil {
		t.Errorf("the patterns alone find %q, so this tests nothing", ids)
	}
}

// With the inner tuple's offset 0, the uint8 is read from the word of 300.
func TestADirtyWordThatAnOffsetLeadsToIsTheSameBug(t *testing.T) {
	t.Parallel()
	rules := model.Solidity.Rules()
	rules.Uint.Decode = func(r *model.Reader, at int) { r.Atom(at) }
	keepsHighBits, typ := withRules(rules), testenv.Must(model.Solidity.ParseType("((bytes,uint8),uint256)"))
	value := testenv.Must(model.Solidity.ParseValue(typ, "((0x,1),300)"))
	nested := []suite.Task{{Case: enum.Case{Type: typ, Value: value}}}
	if ids := newIDs(report(t, keepsHighBits, nested, listOf(t, keepsHighBits, ofTypes("uint8")))); ids != nil {
		t.Errorf("%q is new", ids)
	}
}

// dear is a local target that is treated as a compiler.
type dear struct{ local }

func (d dear) Info() diff.Info {
	info := d.local.Info()
	info.Compiler = true
	return info
}

func TestACompilersListHoldsOnOtherSeedsAndHidesNoNewBug(t *testing.T) {
	t.Parallel()
	fault := func(name string) model.Rules {
		return testenv.Must(counterexamples.FaultNamed(name)).Rules(model.Solcore)
	}
	run := func(rules model.Rules, selection suite.Selection, o diff.Options) *diff.Report {
		target := dear{withRules(rules)}
		tasks := slices.DeleteFunc(tasksOf(model.Solcore, selection), func(t suite.Task) bool { return t.Op != "" })
		outcome := testenv.Must(diff.Run(t.Context(), target, suite.New(model.Solcore), tasks, o))
		return diff.NewReport(t.Context(), target, "", outcome, o)
	}
	buggy, few := fault("tuple-offset"), suite.Selection{Dear: true}
	list := testenv.Must(run(buggy, few, diff.Options{}).KnownFile())
	o := diff.Options{Known: testenv.Must(diff.ParseKnown(list, withRules(buggy).Info()))}
	masked := 0
	for seed := range uint64(5) {
		r := run(buggy, suite.Selection{Random: true, Seed: seed, N: 300, Depth: 3}, o)
		if masked += r.Masked; r.Verdict != diff.Agrees {
			t.Errorf("seed %d: %q is new, and %q misnamed", seed, newIDs(r), r.Misnamed)
		}
	}
	if masked == 0 {
		t.Error("no trigger was needed")
	}
	buggy.Sum = fault("cursor-in-padding").Sum
	if r := run(buggy, few, o); r.Verdict != diff.Diverges {
		t.Error("a second bug is hidden")
	}
}

// recording keeps the cases of each call of Run, which a compiler would make one contract of.
type recording struct {
	dear
	calls *[]string
}

func (r recording) Run(ctx context.Context, jobs []diff.Job) ([]diff.Answer, error) {
	*r.calls = append(*r.calls, fmt.Sprint(jobs))
	return r.dear.Run(ctx, jobs)
}

func TestACompilerGetsTheListsCasesInTheSameContractOnAnyRun(t *testing.T) {
	t.Parallel()
	target := recording{dear{changed()}, new([]string)}
	written := ofTypes("bool", "bytes[]", "address", "int8")
	o := listOf(t, target, written)
	lastCall := func(tasks []suite.Task) string {
		report(t, target, tasks, o)
		return (*target.calls)[len(*target.calls)-1]
	}
	if with, without := lastCall(written[:1]), lastCall(ofTypes("uint24")); with != without {
		t.Errorf("%s, and with one of them in the run %s", without, with)
	}
}

func solcoreCase(typeText, valueText string) []suite.Task {
	t := testenv.Must(model.Solcore.ParseType(typeText))
	return []suite.Task{{Case: enum.Case{Type: t, Value: testenv.Must(model.Solcore.ParseValue(t, valueText))}}}
}

// signsArraysWrongly changes the tag of a constructor that holds an array.
func signsArraysWrongly() dear {
	target := withRules(model.Solcore.Rules())
	own := target.Encode
	target.Encode = func(t *model.Type, v *model.Value) ([]byte, error) {
		wire, err := own(t, v)
		if t.Kind == model.Enum && len(t.Parts) > 1 && t.Parts[v.Choice].Kind == model.Array {
			wire[model.WordBytes] ^= 1
		}
		return wire, err
	}
	return dear{target}
}

func TestACompilersBugIsKnownInAnotherBranchAndWithOtherElements(t *testing.T) {
	t.Parallel()
	target := signsArraysWrongly()
	o := listOf(t, target, solcoreCase("enum{A(word),B(array(word))}", "B([])"))
	for _, value := range []string{"A([])", "A([7])"} {
		r := report(t, target, solcoreCase("enum{A(array(word)),B(bool)}", value), o)
		if r.Verdict != diff.Agrees || len(r.Divergences) != 1 || r.Divergences[0].Cases != 2 {
			t.Errorf("%s: %q of %d groups are new", value, newIDs(r), len(r.Divergences))
		}
	}
}

func TestACompilersLeniencyIsKnownAtOtherNodesUnlessItWasRefusedThere(t *testing.T) {
	t.Parallel()
	wraps := decodesUnder(model.SolcCalldataPolicy)
	onlyForBytes := func(impl *protocol.Implementation) {
		strict := impl.Decode
		wraps(impl)
		lax := impl.Decode
		impl.Decode = func(t *model.Type, wire []byte) (*model.Value, error) {
			if t.Parts[0].Kind == model.Bytes {
				return lax(t, wire)
			}
			return strict(t, wire)
		}
	}
	gate := func(was change, written []suite.Task) []string {
		o := diff.Options{Policy: new(model.SolcPolicy)}
		first := report(t, dear{changed(was)}, written, o)
		if first.Verdict != diff.Diverges {
			t.Fatal("nothing is known")
		}
		o.Known = testenv.Must(diff.ParseKnown(testenv.Must(first.KnownFile()), changed().Info()))
		return newIDs(report(t, dear{changed(wraps)}, ofTypes("string[1]", "uint8[][1]"), o))
	}
	if ids := gate(wraps, ofTypes("bytes[1]")); ids != nil {
		t.Errorf("%q is new", ids)
	}
	if gate(onlyForBytes, ofTypes("bytes[1]", "string[1]")) == nil {
		t.Error("a leniency that has spread is hidden")
	}
}

// With the offset -32, the tag is read from before the wire, and so the bool from the offset's own word.
func TestADirtyWordThatAnOffsetWrapsBackToIsTheSameBug(t *testing.T) {
	t.Parallel()
	target := dear{withRules(model.Solcore.Rules())}
	target.Decode = func(t *model.Type, wire []byte) (*model.Value, error) {
		decoder := model.Decoder{Policy: model.SolcorePolicy.Allow(model.BoolWord), Work: suite.WireWork}
		return decoder.Decode(testenv.Must(model.Solcore.Codec().Compile(t)), wire)
	}
	o := diff.Options{Policy: new(model.SolcorePolicy)}
	wrapping := solcoreCase("enum{A(bytes),B(bool)}", "B(true)")
	if ids := newIDs(report(t, target, wrapping, o)); !slices.Contains(ids, "policy: accepted: bool: huge offset") {
		t.Fatalf("only %q, so this tests nothing", ids)
	}
	list := testenv.Must(report(t, target, solcoreCase("bool", "true"), o).KnownFile())
	o.Known = testenv.Must(diff.ParseKnown(list, target.Info()))
	if ids := newIDs(report(t, target, wrapping, o)); ids != nil {
		t.Errorf("%q is new", ids)
	}
}

// A name has no space, and a list has words only as names or as notation.
func TestAListHoldsNoSentence(t *testing.T) {
	t.Parallel()
	target := changed(bug("drops-byte-order-mark"), bug("geth-range"), bug("viem-197"), bug("ignores-offsets"))
	r := report(t, target, small(), diff.Options{})
	list := string(testenv.Must(r.KnownFile()))
	for _, f := range r.Divergences {
		for _, words := range []string{f.ID, f.Title, f.Form, string(f.Symptom), f.Cause.Subject, f.Cause.Effect} {
			if strings.Contains(words, " ") && strings.Contains(list, words) {
				t.Errorf("it has %q", words)
			}
		}
	}
	if len(r.Divergences) < 4 {
		t.Errorf("only %q", newIDs(r))
	}
}
