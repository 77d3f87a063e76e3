package ownscope

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/internal/core/exhibit"
	"example.com/abicheck/internal/core/guarded"
	"example.com/abicheck/model"
)

// A Group is some laws with the one search that checks them.
type Group struct {
	Laws  []*claim.Law
	check func(*search)
}

// Groups has them all, in the order of a report.
var Groups = []*Group{conditionLaws, wrapLaws, wireLaws, signatureLaws, atomLaws, callLaws, packingLaws,
	wrappingLaws, eventLaws}

// A Finding is what a search found about one law.
type Finding struct {
	// Scope is empty unless the search finished.
	Scope string
	// Cases counts those on which the law's check ran.
	Cases          uint64
	Notes          []string
	Counterexample *exhibit.Exhibit
	Witnesses      []exhibit.Exhibit
	// Unconfirmed is a failure with no case to show.
	Unconfirmed string
	// OtherLayout is set if the law failed as a claim about the dialect's own layout, and says
	// how these rules differ. That is no fault in rules that are meant to differ.
	OtherLayout string

	// wanted names the witnesses that must be found.
	wanted []string
	// unfit counts the cases that break a side condition of the rules' own.
	unfit    int
	smallest *enum.Case
}

// A search is what a group's check works with, and where it leaves its findings.
type search struct {
	ctx      context.Context
	rules    model.Rules
	codec    *model.Codec // at 256 bits
	findings map[*claim.Law]*Finding
}

// Check runs the group's search, and returns a finding for each of its laws.
func (g *Group) Check(ctx context.Context, rules model.Rules) map[*claim.Law]*Finding {
	s := g.search(ctx, rules)
	var own *search
	for law, f := range s.findings {
		if f.unfit > 0 {
			f.Notes = append(slices.Clip(f.Notes),
				fmt.Sprintf("%d cases break a side condition of the rules' own, and were not checked.", f.unfit))
		}
		name := f.missing()
		if name == "" || f.Counterexample != nil || !law.Languages.Has(rules.Dialect) {
			continue
		}
		if own == nil {
			own = g.search(ctx, rules.Dialect.Rules())
		}
		f.lacks(name, own.of(law))
	}
	return s.findings
}

func (g *Group) search(ctx context.Context, rules model.Rules) (s *search) {
	s = &search{ctx: ctx, rules: rules, codec: rules.Codec(), findings: map[*claim.Law]*Finding{}}
	for _, law := range g.Laws {
		s.findings[law] = &Finding{}
	}
	defer func() {
		if failure := recover(); failure != nil { // from a primitive, outside any one case
			for _, f := range s.findings {
				f.Unconfirmed = fmt.Sprintf("The check stopped: %v.", failure)
			}
		}
	}()
	g.check(s)
	return s
}

func (s *search) of(law *claim.Law) *Finding { return s.findings[law] }

func (f *Finding) witnessNamed(name string) *exhibit.Exhibit {
	if i := slices.IndexFunc(f.Witnesses, func(e exhibit.Exhibit) bool { return e.Name == name }); i >= 0 {
		return &f.Witnesses[i]
	}
	return nil
}

func (f *Finding) missing() string {
	for _, name := range f.wanted {
		if f.witnessNamed(name) == nil {
			return name
		}
	}
	return ""
}

// lacks reports a missing witness, by showing the one that the dialect's own rules have.
func (f *Finding) lacks(name string, own *Finding) {
	e := own.witnessNamed(name)
	if e == nil {
		f.Unconfirmed = "No witness was found for " + name + "."
		return
	}
	e.Why = "These rules have no witness for " + name + " in scope. " +
		"Under the dialect's own rules this case is one: " + e.Why
	f.Counterexample = e
	f.OtherLayout = "the dialect's own layout has the witness " + name + ", and these rules have none in scope"
}

// want says that the law needs a witness of that name, and adds it if the search found one.
func (f *Finding) want(name string, e *exhibit.Exhibit) {
	f.wanted = append(f.wanted, name)
	if e != nil {
		e.Name = name
		f.Witnesses = append(f.Witnesses, *e)
	}
}

// fail keeps the smallest failure. It calls lay only for one that is the smallest so far.
func (f *Finding) fail(n *model.Node, v *model.Value, lay func() exhibit.Exhibit) {
	if guarded.Unmet(n, v) != "" { // no law speaks of such a value
		f.unfit++
		return
	}
	if keepSmallest(&f.smallest, n, v) {
		e := lay()
		e.Size, f.Counterexample = exhibit.SizeOf(*f.smallest), &e
	}
}

// failEncoding is fail for a case that is shown with its encoding.
func (f *Finding) failEncoding(n *model.Node, v *model.Value, scale model.Scale, why func() string) {
	f.fail(n, v, func() exhibit.Exhibit {
		e := exhibit.Of(n, v, scale)
		e.Why = why()
		return e
	})
}

func keepSmallest(best **enum.Case, n *model.Node, v *model.Value) bool {
	if *best != nil && enum.Compare(enum.Case{Type: n.Type(), Value: *v}, **best) >= 0 {
		return false
	}
	*best = exhibit.Keep(n, v)
	return true
}

// must is for a search's own fixed scopes, which only broken rules can make fail.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func (s *search) at(bits int) *model.Codec { return must(model.New(s.rules, bits)) }

// cases yields every case within the bounds, until the run is stopped.
func (s *search) cases(codec *model.Codec, b enum.Bounds) iter.Seq[*enum.Cursor] {
	return func(yield func(*enum.Cursor) bool) {
		for cur := range must(must(enum.New(codec, b)).Cases(b.Depth)).All() {
			stopped := cur.NewType && s.ctx.Err() != nil
			if stopped || !yield(cur) {
				return
			}
		}
	}
}

func (s *search) solidity() bool { return s.rules.Dialect.IsSolidity() }

var wordType = &model.Type{Kind: model.Uint, Size: 256}
