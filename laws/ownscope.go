package laws

import (
	"context"
	"slices"

	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/laws/internal/ownscope"
)

// planOwnScopes makes a unit of each group that has a selected law.
func (r *run) planOwnScopes(p *plan) {
	groups := slices.DeleteFunc(slices.Clone(ownscope.Groups), func(g *ownscope.Group) bool {
		return !slices.ContainsFunc(g.Laws, func(l *claim.Law) bool { return r.selected(l.Name) != nil })
	})
	p.batches = append(p.batches, batch{len(groups), func(ctx context.Context) func(int) *Result {
		return func(unit int) *Result { return r.checkGroup(ctx, groups[unit]) }
	}})
}

func (r *run) selected(name string) *Law {
	if i := slices.IndexFunc(r.laws, func(l Law) bool { return l.Name == name }); i >= 0 {
		return &r.laws[i]
	}
	return nil
}

func (r *run) checkGroup(ctx context.Context, g *ownscope.Group) *Result {
	// A planted fault is not meant to differ, so a claim that it breaks is violated.
	meantToDiffer := r.cfg.Fault == "" && len(r.cfg.Rules.Changes()) > 0
	part := &Result{}
	// A changed rule must be reached by the bounded scope, if that is checked at all.
	rules := r.cfg.Rules
	if len(r.bounded) == 0 {
		rules = r.watch.Rules
	}
	for checked, f := range g.Check(ctx, rules) {
		law := r.selected(checked.Name)
		if law == nil {
			continue
		}
		out := LawResult{Law: *law, Scope: f.Scope, Direct: f.Cases, Notes: f.Notes,
			Counterexample: f.Counterexample, Witnesses: f.Witnesses, Unconfirmed: f.Unconfirmed}
		if meantToDiffer && f.OtherLayout != "" {
			out.Counterexample, out.Witnesses, out.Inapplicable = nil, nil, f.OtherLayout
		}
		if out.Counterexample != nil {
			out.Counterexample.Replay = r.cfg.replayLine(*law, out.Counterexample)
		}
		part.Laws = append(part.Laws, out)
	}
	return part
}
