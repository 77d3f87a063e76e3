package diff

// A later release sends damaged wires to more decoders than an earlier one did. What those make of them is no change
// in the target, so a run with an older known list does not ask, and its report says so.

import (
	"context"
	"slices"
	"strings"

	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/internal/common/suite"
)

// otherWays stands among the names of operations for an adapter's other ways to a result.
const otherWays = "ways"

// whereToDamage returns the operations that are to get damaged lists, and [otherWays] if those are to count.
func (o Options) whereToDamage() (names []string) {
	if hasList := o.Known.Format != 0; hasList && !o.WritesList {
		return strings.Fields(o.Known.Damages)
	}
	for _, op := range protocol.Ops() {
		if op.DecodesList() {
			names = append(names, string(op))
		}
	}
	return append(names, otherWays)
}

// hasDamagedLists reports whether a run of the tasks gets to every damaged list. No other run may bring an older
// known list up to date: the list would then claim answers that it has never seen.
func (o Options) hasDamagedLists(tasks []suite.Task) bool {
	isCapped := o.Limit > 0 && o.Limit < len(tasks)
	return !isCapped && slices.ContainsFunc(tasks, func(t suite.Task) bool { return t.Origin == suite.OfDamagedLists })
}

// asks reports whether damaged wires go to an operation or to [otherWays], and notes for the report if not.
func (r *runner) asks(name string) bool {
	isAsked := slices.Contains(r.outcome.asks, name)
	if !isAsked && !slices.Contains(r.outcome.notAsked, name) {
		r.outcome.notAsked = append(r.outcome.notAsked, name)
	}
	return isAsked
}

// run is the target's Run, without the answers that were not asked for.
func (r *runner) run(ctx context.Context, jobs []Job) ([]Answer, error) {
	answers, err := r.target.Run(ctx, jobs)
	for i := range answers {
		answers[i] = slices.DeleteFunc(answers[i], func(o Observation) bool {
			return o.Check == CheckPolicy && r.isOtherWay(o) && !r.asks(otherWays)
		})
	}
	return answers, err
}

// isOtherWay reports whether an observation is that of a library, and not of its usual way.
func (r *runner) isOtherWay(o Observation) bool { return !r.info.Compiler && o.Variant != "" }
