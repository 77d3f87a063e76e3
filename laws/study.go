package laws

import (
	"context"
	"fmt"
	"iter"
	"slices"

	"example.com/abicheck/enum"
	"example.com/abicheck/model"
)

// A study checks laws that have a scope of their own, and is one unit of work.
type study struct {
	laws lawSet
	run  func(*lab)
}

// The longest come first, so that workers finish together.
var studies = []study{
	{section | decodeStable | strictSection | strictRefines | decodeBounded, studyWires},
	{sideConditions | conditionsNeeded | weakerConditions | tagCollisions, studyConditions},
	{wrapAt256, studyWrapping},
	{dispatch | selectorCollision, studyCalls},
	{packedInjective | packedCollision, studyPacking},
	{atomBoundaries, studyAtoms},
	{signatureAmbiguity, studySignatures},
}

// A lab is what a study works with, and where it leaves its findings.
type lab struct {
	ctx      context.Context
	rules    model.Rules
	codec    *model.Codec // at 256 bits
	findings [32]finding
}

type finding struct {
	LawResult
	// wanted names the witnesses that must be found.
	wanted   []string
	smallest *enum.Case
}

func (r *run) planStudies() {
	selected := slices.DeleteFunc(slices.Clone(studies), func(s study) bool { return s.laws&r.laws == 0 })
	r.batches = append(r.batches, batch{len(selected), func(ctx context.Context) func(int) *Result {
		return func(unit int) *Result { return r.study(ctx, selected[unit]) }
	}})
}

func (s study) in(ctx context.Context, rules model.Rules) (l *lab) {
	l = &lab{ctx: ctx, rules: rules, codec: rules.Codec()}
	defer func() {
		if failure := recover(); failure != nil { // from a primitive, outside any one case
			for law := range s.laws.each() {
				l.of(law).Unconfirmed = fmt.Sprintf("The check stopped: %v.", failure)
			}
		}
	}()
	s.run(l)
	return l
}

func (r *run) study(ctx context.Context, s study) *Result {
	l, part := s.in(ctx, r.cfg.Rules), &Result{}
	for law := range (s.laws & r.laws).each() {
		f := l.of(law)
		f.Law = law.law()
		if name := f.missing(); name != "" && f.Counterexample == nil {
			f.lacks(name, s.in(ctx, r.cfg.Rules.Dialect.Rules()).of(law))
		}
		if f.Counterexample != nil {
			f.Counterexample.Replay = r.cfg.replayLine(f.Law, f.Counterexample)
		}
		part.Laws = append(part.Laws, f.LawResult)
	}
	return part
}

func (l *lab) of(law lawSet) *finding { return &l.findings[law.index()] }

func (f *finding) witnessNamed(name string) *Exhibit {
	if i := slices.IndexFunc(f.Witnesses, func(e Exhibit) bool { return e.Name == name }); i >= 0 {
		return &f.Witnesses[i]
	}
	return nil
}

func (f *finding) missing() string {
	for _, name := range f.wanted {
		if f.witnessNamed(name) == nil {
			return name
		}
	}
	return ""
}

// lacks reports a missing witness, by showing the one that the dialect's own rules have.
func (f *finding) lacks(name string, own *finding) {
	f.Unconfirmed = "No witness was found for " + name + "."
	if e := own.witnessNamed(name); e != nil {
		e.Why = "These rules have no witness for " + name + " in scope. Under the dialect's own rules this case is one: " + e.Why
		f.Counterexample = e
	}
}

// want says that the law needs a witness of that name, and adds it if the search found one.
func (f *finding) want(name string, e Exhibit, found bool) {
	if f.wanted = append(f.wanted, name); found {
		e.Name = name
		f.Witnesses = append(f.Witnesses, e)
	}
}

// fail keeps the smallest failure. It calls lay only for one that is the smallest so far.
func (f *finding) fail(n *model.Node, v *model.Value, lay func() Exhibit) {
	if keepSmallest(&f.smallest, n, v) {
		e := lay()
		e.Size, f.Counterexample = sizeOf(*f.smallest), &e
	}
}

// failEncoding is fail for a case that is shown with its encoding.
func (f *finding) failEncoding(n *model.Node, v *model.Value, scale model.Scale, why func() string) {
	f.fail(n, v, func() Exhibit {
		e := exhibit(n, v, scale)
		e.Why = why()
		return e
	})
}

func keepSmallest(best **enum.Case, n *model.Node, v *model.Value) bool {
	if *best != nil && enum.Compare(enum.Case{Type: n.Type(), Value: *v}, **best) >= 0 {
		return false
	}
	t := *n.Type() // a cursor reuses the top of its type
	t.Parts = slices.Clone(t.Parts)
	*best = &enum.Case{Type: &t, Value: v.Clone()}
	return true
}

// must is for a study's own fixed scopes, which only broken rules can make fail.
func must[T *model.Codec | *model.Node | *enum.Universe | *enum.Cases | *enum.Layouts | model.Method](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func (l *lab) at(bits int) *model.Codec { return must(model.New(l.rules, bits)) }

// cases yields every case within the bounds, until the run is stopped.
func (l *lab) cases(codec *model.Codec, b enum.Bounds) iter.Seq[*enum.Cursor] {
	return func(yield func(*enum.Cursor) bool) {
		for cur := range must(must(enum.New(codec, b)).Cases(b.Depth)).All() {
			if cur.NewType && l.ctx.Err() != nil || !yield(cur) {
				return
			}
		}
	}
}

func (l *lab) solidity() bool { return l.rules.Dialect == model.Solidity }
