package diff_test

import (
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

// edited is a local target with what only an adapter has: other ways, crashes and a fragment.
type edited struct {
	local
	// edit returns what is observed in place of the model's observation.
	edit   func(job diff.Job, o diff.Observation) diff.Answer
	lacks  []string
	noType string
}

func (e edited) Info() diff.Info {
	info := e.local.Info()
	info.Lacks = e.lacks
	return info
}

func (e edited) Supports(t *model.Type) bool {
	return !suite.Has(t, func(part *model.Type) bool { return part.Signature() == e.noType })
}

// Run stops after a crash, as an adapter does.
func (e edited) Run(ctx context.Context, jobs []diff.Job) (answers []diff.Answer, err error) {
	for _, job := range jobs {
		var answer diff.Answer
		for _, o := range testenv.Must(e.local.Run(ctx, []diff.Job{job}))[0] {
			if e.edit == nil {
				answer = append(answer, o)
			} else {
				answer = append(answer, e.edit(job, o)...)
			}
		}
		answers = append(answers, answer)
		if slices.ContainsFunc(answer, func(o diff.Observation) bool { return o.Status == diff.Crashed }) {
			break
		}
	}
	return answers, nil
}

// gate writes a list from one target and its tasks, and holds another to it.
func gate(t *testing.T, was, is edited, written, tasks []suite.Task) *diff.Report {
	run := func(target edited, tasks []suite.Task, o diff.Options) *diff.Report {
		outcome := testenv.Must(diff.Run(t.Context(), target, suite.New(model.Solidity), tasks, o))
		return diff.NewReport(t.Context(), target, "", outcome, o)
	}
	list := testenv.Must(run(was, written, diff.Options{}).KnownFile())
	return run(is, tasks, diff.Options{Known: testenv.Must(diff.ParseKnown(list, is.Info()))})
}

func TestABugThatSpreadsToTheUsualWayIsNew(t *testing.T) {
	t.Parallel()
	refusing := func(ways ...string) edited {
		return edited{local: changed(), edit: func(_ diff.Job, o diff.Observation) (all diff.Answer) {
			if o.Check != diff.CheckEncode {
				return diff.Answer{o}
			}
			for _, way := range []string{"", "other"} {
				seen := o
				if seen.Variant = way; slices.Contains(ways, way) {
					seen.Status, seen.Wire = diff.Refused, nil
				}
				all = append(all, seen)
			}
			return all
		}}
	}
	tasks := ofTypes("int8")
	for _, c := range []struct {
		was, is []string
		want    string
	}{
		{[]string{"other"}, []string{"other"}, diff.Agrees},
		{[]string{"", "other"}, []string{"", "other"}, diff.Agrees},
		{[]string{"other"}, []string{"", "other"}, diff.Diverges},
		{[]string{"other"}, []string{""}, diff.Diverges},
		{[]string{""}, []string{"", "other"}, diff.Diverges},
	} {
		if r := gate(t, refusing(c.was...), refusing(c.is...), tasks, tasks); r.Verdict != c.want {
			t.Errorf("from %q to %q: %s", c.was, c.is, r.Verdict)
		}
	}
}

func TestACrashOnADamageAtOnePlaceSaysNothingOfAnother(t *testing.T) {
	t.Parallel()
	crashing := func(places ...string) edited {
		return edited{local: changed(), edit: func(job diff.Job, o diff.Observation) diff.Answer {
			if o.Check == diff.CheckPolicy {
				if p := job.Damaged[o.Index]; p.Damage == suite.DamageHugeLength && slices.Contains(places, p.Place) {
					o.Status, o.Value = diff.Crashed, nil
				}
			}
			return diff.Answer{o}
		}}
	}
	one, both := crashing("bytes"), crashing("bytes", "T[]")
	tasks := slices.Concat(ofTypes("bytes"), ofTypes("bool[]"))
	if ids := newIDs(gate(t, one, both, tasks, tasks)); ids == nil {
		t.Error("the second crash is hidden")
	}
	if ids := newIDs(gate(t, both, both, tasks, ofTypes("uint8[]"))); ids != nil {
		t.Errorf("on other cases, %q is new", ids)
	}
	if r := gate(t, one, one, tasks, tasks); r.SkippedWires == 0 || !strings.Contains(r.Summary(), "Not sent") {
		t.Errorf("the report does not count the wires that were left out:\n%s", r.Summary())
	}
}

func TestARunIsIncompleteIfTheTargetHasDroppedACheck(t *testing.T) {
	t.Parallel()
	whole, tasks := edited{local: changed()}, ofTypes("uint32", "bool")
	unpacked := changed(func(impl *protocol.Implementation) {
		impl.Hello.Ops = slices.DeleteFunc(impl.Hello.Ops, func(op protocol.Op) bool { return op == protocol.Packed })
	})
	for name, less := range map[string]edited{
		"packed":    {local: unpacked},
		"anonymous": {local: changed(), lacks: []string{protocol.Anonymous}},
		"uint32":    {local: changed(), noType: "uint32"},
	} {
		r := gate(t, whole, less, tasks, tasks)
		if r.Verdict != diff.Incomplete || !slices.Equal(r.Dropped, []string{name}) {
			t.Errorf("without %s: %s, and %q is dropped", name, r.Verdict, r.Dropped)
		}
		for _, is := range []edited{less, whole} {
			if r := gate(t, less, is, tasks, tasks); r.Verdict != diff.Agrees {
				t.Errorf("with a list written without %s: %s", name, r.Verdict)
			}
		}
	}
}
