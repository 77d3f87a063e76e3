package diff_test

import (
	"bytes"
	"context"
	"slices"
	"strings"
	"testing"

	"example.com/abicheck/internal/abidiff/diff"
	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

func parsed(target diff.Target, list []byte) diff.Options {
	return diff.Options{Known: testenv.Must(diff.ParseKnown(list, target.Info()))}
}

// extended returns the list that a run of other cases writes.
func extended(t *testing.T, target diff.Target, o diff.Options) diff.Options {
	o.WritesList = true
	return parsed(target, testenv.Must(report(t, target, ofTypes("int8"), o).KnownFile()))
}

func TestAMisspeltNameInAListIsNoPass(t *testing.T) {
	t.Parallel()
	target := responder{changed(), givesFalse}
	list := testenv.Must(report(t, changed(), dirtyBools(), diff.Options{}).KnownFile())
	withEntries := testenv.Must(report(t, target, ofTypes("bool"), diff.Options{}).KnownFile())
	for _, c := range []struct {
		target             diff.Target
		list               []byte
		right, wrong, want string
	}{
		{changed(), list, "bool=2@bool", "bol=2@bool", "bol=2@bool of"},
		{changed(), list, "bool=2@bool", "bool=2@bol", "bool=2@bol of"},
		{changed(), list, `"type": "bool"`, `"type": "bol"`, "bol = "},
		{changed(), list, `"op": "decode-call"`, `"op": "decode-cal"`, "in decode-cal"},
		{target, withEntries, `"probe": "`, `"probe": "x`, "exist: x"},
	} {
		o := parsed(c.target, bytes.ReplaceAll(c.list, []byte(c.right), []byte(c.wrong)))
		r := report(t, c.target, ofTypes("address")[:1], o)
		summary := strings.Join(strings.Fields(r.Summary()), " ")
		if r.Verdict == diff.Agrees || !strings.Contains(summary, c.want) {
			t.Errorf("with %s: %s", c.wrong, summary)
		}
		if r := report(t, c.target, ofTypes("int8"), extended(t, c.target, o)); r.Verdict != diff.Agrees {
			t.Errorf("with %s, once written again: %s", c.wrong, r.Summary())
		}
	}
	renamed := parsed(changed(), bytes.ReplaceAll(list, []byte("damaged("), []byte("mine(")))
	if r := report(t, changed(), ofTypes("int8"), renamed); len(r.Unchecked) != 1 {
		t.Errorf("cases that cannot be made are not named: %s", r.Summary())
	}
}

func TestANarrowRunDoesNotBringAnOlderListUpToDate(t *testing.T) {
	t.Parallel()
	target := responder{changed(), func(request protocol.Request) protocol.Response {
		if opOf(request) == protocol.DecodeCall {
			return givesFalse(request)
		}
		return changed().Respond(request)
	}}
	o := extended(t, target, parsed(target, []byte(`{"abidiffKnown": 2, "target": "local", "divergences": []}`)))
	if r := report(t, target, dirtyBools(), o); r.Verdict != diff.Agrees || len(r.Unchecked) != 1 {
		t.Error(r.Summary())
	}
}

func TestAListKeepsWhatARunUnderAnotherPolicyCannotJudge(t *testing.T) {
	t.Parallel()
	lenient := lenientIn(protocol.DecodeCall)
	o := listOf(t, lenient, dirtyBools())
	o.Policy = new(model.Strict)
	if newIDs(report(t, changed(), ofTypes("int8"), extended(t, lenient, o))) == nil {
		t.Error("a decoder that has turned strict passes")
	}
	o = parsed(lenient, testenv.Must(report(t, lenient, dirtyBools(), diff.Options{Policy: o.Policy}).KnownFile()))
	o = extended(t, lenient, o)
	o.Policy = new(model.Strict)
	if r := report(t, lenient, dirtyBools(), o); r.Verdict != diff.Agrees {
		t.Errorf("%q is new", newIDs(r))
	}
}

func TestAWrongValueIsNotFixedByAPolicyThatForbidsItsWire(t *testing.T) {
	t.Parallel()
	target, tasks := responder{changed(), givesFalse}, ofTypes("bool")
	o := listOf(t, target, tasks)
	o.Policy = new(model.Strict)
	o = parsed(target, testenv.Must(report(t, target, tasks, o).KnownFile()))
	if r := report(t, target, tasks, o); r.Verdict != diff.Agrees {
		t.Errorf("without the policy, %q is new", newIDs(r))
	}
	o.Policy = new(model.Strict)
	if r := report(t, target, tasks, o); r.Verdict != diff.Agrees || r.Fixed != nil {
		t.Error(r.Summary())
	}
}

func TestAListKeepsWhatARunSkips(t *testing.T) {
	t.Parallel()
	target, tasks := changed(refuses(isListOf("(bool[0])", 0)), refuses(isListOf("bool[0]", 0))),
		ofTypes("bool[0]", "(bool,())")
	o := listOf(t, target, tasks)
	o.SkipZeroSize = true
	kept := extended(t, target, o)
	if r := report(t, target, tasks, kept); r.Verdict != diff.Agrees || r.Divergences == nil {
		t.Error(r.Summary())
	}
	if len(kept.Known.Divergences) == 0 || len(kept.Known.Wires) <= len(o.Known.Wires) {
		t.Errorf("it has %d entries and %d cases with wires", len(kept.Known.Divergences), len(kept.Known.Wires))
	}
}

// stumbling is a compiler that has one observation more, or only that one, for some types.
type stumbling struct {
	dear
	seen  diff.Observation
	types []string
}

func (s stumbling) Run(ctx context.Context, jobs []diff.Job) ([]diff.Answer, error) {
	answers, err := s.dear.Run(ctx, jobs)
	for i, job := range jobs {
		if !slices.Contains(s.types, job.Type.Signature()) {
			continue
		}
		if s.seen.Check == diff.CheckCompile {
			answers[i] = nil
		}
		answers[i] = append(answers[i], s.seen)
	}
	return answers, err
}

func TestACaseThatOnceCompiledAndWasDispatchedMustStill(t *testing.T) {
	t.Parallel()
	tasks := ofTypes("uint8[]", "uint8[][]")
	for _, seen := range []diff.Observation{
		{Check: diff.CheckCompile, Status: diff.NotCompiled}, {Check: diff.CheckDecode, Status: diff.Misdirected},
	} {
		was := stumbling{dear{changed()}, seen, []string{"uint8[]"}}
		is := stumbling{dear{changed()}, seen, []string{"uint8[]", "uint8[][]"}}
		o := listOf(t, was, tasks)
		if ids := newIDs(report(t, was, tasks, o)); ids != nil {
			t.Errorf("unchanged, %q is new", ids)
		}
		if r := report(t, is, tasks, o); r.Verdict != diff.Diverges {
			t.Errorf("%s has spread: %s", seen.Status, r.Summary())
		}
	}
}

func TestAWireWithASharedBlockIsAskedAgain(t *testing.T) {
	t.Parallel()
	pairs := slices.DeleteFunc(slices.Clone(standard()), func(t suite.Task) bool {
		return t.Op != "" || t.Type.Signature() != "(bytes,bytes)"
	})
	o := listOf(t, changed(), pairs)
	r := report(t, changed(), ofTypes("int8"), o)
	if !bytes.Contains(testenv.Must(r.KnownFile()), []byte("block-shared")) || r.Misnamed != nil {
		t.Errorf("it is lost: %s", r.Summary())
	}
}
