package diff_test

import (
	"context"
	"slices"
	"sync"
	"testing"

	"example.com/abicheck/internal/abidiff/diff"
	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

// local is an implementation that answers inside the test's own process.
type local struct{ protocol.Implementation }

func (l local) Info() diff.Info {
	return diff.Info{Name: "local", Dialect: *l.Hello.Dialect, Ops: l.Hello.Ops}
}

func (local) Supports(*model.Type) bool { return true }
func (local) Reproduce(context.Context, *diff.Divergence) diff.Reproduction {
	return diff.Reproduction{}
}

func (l local) Run(_ context.Context, jobs []diff.Job) ([]diff.Answer, error) {
	return answersOf(jobs, l.Respond), nil
}

func answersOf(jobs []diff.Job, respond func(protocol.Request) protocol.Response) []diff.Answer {
	answers := make([]diff.Answer, len(jobs))
	for i, job := range jobs {
		for _, q := range job.Questions() {
			if q.Request.Wire != nil { // the implementation may write to it
				q.Request.Wire = new(append(protocol.Bytes{}, *q.Request.Wire...))
			}
			answers[i] = append(answers[i], job.ObserveAll(q, respond(q.Request))...)
		}
	}
	return answers
}

type change = func(*protocol.Implementation)

func changed(changes ...change) local {
	impl := protocol.Model(model.Solidity.Codec(), "")
	for _, apply := range changes {
		apply(&impl)
	}
	return local{impl}
}

func withRules(rules model.Rules) local { return local{protocol.Model(rules.Codec(), "")} }

// suites are shared, since each makes its operations once.
var suites = map[model.Dialect]*suite.Suite{
	model.Solidity: suite.New(model.Solidity), model.Solcore: suite.New(model.Solcore),
	model.SolcoreRS: suite.New(model.SolcoreRS),
}

func tasksOf(d model.Dialect, selection suite.Selection) []suite.Task {
	return testenv.Must(suites[d].Tasks(context.Background(), selection, func(suite.Task) bool { return true }))
}

var standard = sync.OnceValue(func() []suite.Task { return tasksOf(model.Solidity, suite.Selection{}) })

// small is the standard suite without its largest round trips and generators.
var small = sync.OnceValue(func() (tasks []suite.Task) {
	for _, t := range standard() {
		many := []suite.Origin{suite.OfCombinations, suite.OfFilters, suite.OfNames, suite.OfWholeABIs,
			suite.OfDamagedLists}
		if slices.Contains(many, t.Origin) {
			continue
		}
		if t.Type.Nodes() <= 3 && t.Value.Nodes() < 40 || t.Op != "" && t.Op != protocol.Arguments {
			tasks = append(tasks, t)
		}
	}
	return tasks
})

func report(tb testing.TB, target diff.Target, tasks []suite.Task, o diff.Options) *diff.Report {
	outcome := testenv.Must(diff.Run(tb.Context(), target, suites[target.Info().Dialect], tasks, o))
	return diff.NewReport(tb.Context(), target, "", outcome, o)
}

func newIDs(r *diff.Report) (ids []string) {
	for _, f := range r.Divergences {
		if !f.Known {
			ids = append(ids, f.ID)
		}
	}
	return ids
}
