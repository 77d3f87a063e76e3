// Package compare says where two sets of rules write different bytes, and what follows from that.
//
// Both sides encode some cases of every form that they share (cases.go). A difference is put down to one rule
// (blame.go), and shrunk. Each side then decodes the other's wires (effects.go). Selectors and tags are compared
// apart from the bytes (names.go). With a proof, the forms whose steps hold are equal for every type, and a step that
// fails gives cases for the real codecs to confirm (proof.go).
package compare

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/abicheck/internal/abicheck/prove"
	"example.com/abicheck/laws"
	"example.com/abicheck/model"
)

// A Side is a dialect, or a rules file over one.
type Side struct {
	Name   string
	Rules  model.Rules
	Policy model.Policy
}

// Options say what to compare.
type Options struct {
	// Sides are the old rules and the new.
	Sides [2]Side
	Depth int
	// Signatures are functions whose selectors are wanted. Between two languages they are Solcore's.
	Signatures []string
	// Proof, if set, has the same two sides.
	Proof *prove.EqualOptions
}

// A Verdict sums up a report.
type Verdict string

// The verdicts. A difference outranks what is undecided.
const (
	Proved     Verdict = "proved"
	Same       Verdict = "same" // within the scope
	Differ     Verdict = "differ"
	Incomplete Verdict = "incomplete"
)

// A Report has one difference for each rule that differs.
type Report struct {
	Schema   int              `json:"schema"`
	Verdict  Verdict          `json:"verdict"`
	Names    [2]string        `json:"sides"`
	Dialects [2]model.Dialect `json:"dialects"`
	Policies [2]model.Policy  `json:"policies"`
	Depth    int              `json:"depth"`
	// Compared counts the cases that both sides have, and LeftOut the others.
	Compared int `json:"compared"`
	LeftOut  int `json:"leftOut"`
	// TooWide counts the cases whose layout passes a limit on one side alone. They are undecided, and not in LeftOut.
	TooWide int `json:"tooWide,omitempty"`
	// NotRun names the forms that both sides have, and of which no case was run.
	NotRun      []string         `json:"notRun,omitempty"`
	Differences [][2]laws.Sample `json:"differences"`
	// Effects has one entry for each of the differences.
	Effects []Effect `json:"effects"`
	Hashes  []Hash   `json:"hashes"`
	Proof   *Proof   `json:"proof,omitempty"`
	// Notes has what is worth a look, and does not change the verdict.
	Notes []string `json:"notes,omitempty"`
	// Stopped says why the run ended early.
	Stopped string `json:"stopped,omitempty"`
}

// Run compares two sides. When ctx ends, the report has what was found so far.
func Run(ctx context.Context, o Options) (*Report, error) {
	r := &Report{Schema: 1, Depth: o.Depth, Differences: [][2]laws.Sample{}, Effects: []Effect{}, Hashes: []Hash{}}
	for i, side := range o.Sides {
		r.Names[i], r.Dialects[i], r.Policies[i] = side.Name, side.Rules.Dialect, side.Policy
	}
	c := newComparison(ctx, o.Sides)
	asked, err := c.selectorsOf(o.Signatures)
	if err != nil {
		return nil, err
	}
	cases, err := c.cases(o.Depth)
	if err != nil && ctx.Err() == nil {
		return nil, err
	}
	shared, differing, tooWide := c.sort(cases)
	r.Compared, r.TooWide, r.LeftOut = len(shared), tooWide, len(cases)-len(shared)-tooWide
	r.NotRun = c.formsNotIn(shared)
	c.blame(differing)
	r.Hashes = slices.Concat(r.Hashes, c.compareHashes(shared), asked)
	if o.Proof != nil && ctx.Err() == nil {
		if r.Proof, err = c.prove(*o.Proof, differing); err != nil {
			return nil, err
		}
	}
	for _, d := range c.found {
		x := c.encode(d.smallest)
		r.Differences = append(r.Differences, [2]laws.Sample{x[0].sample(), x[1].sample()})
		r.Effects = append(r.Effects, c.effectOf(d, differing))
	}
	if ctx.Err() != nil {
		r.Stopped = context.Cause(ctx).Error()
	}
	r.Notes = slices.Concat(c.notesOn(o.Sides[0]), c.notesOn(o.Sides[1]))
	r.Verdict = r.verdict()
	return r, nil
}

func (r *Report) verdict() Verdict {
	switch {
	case len(r.Differences) > 0 || slices.ContainsFunc(r.Hashes, Hash.differs):
		return Differ
	case r.Stopped != "" || r.TooWide > 0:
		return Incomplete
	case r.Proof == nil && len(r.NotRun) > 0, r.Proof != nil && len(r.Proof.Undecided) > 0:
		return Incomplete
	case r.Proof == nil || len(r.Proof.Unrolled) > 0:
		return Same
	}
	return Proved
}

// notesOn names the changes of a side about which equal bytes say nothing.
func (c *comparison) notesOn(side Side) (notes []string) {
	var used, unused, decoders []string
	for _, form := range side.Rules.Dialect.Forms() {
		used = append(used, side.Rules.Uses(form)...)
	}
	for _, change := range side.Rules.Changes() {
		rule, isDecoder := strings.CutSuffix(change, ".Decode")
		switch {
		case !slices.Contains(used, change):
			unused = append(unused, change)
		case isDecoder && !c.isBlamed(rule):
			decoders = append(decoders, change)
		}
	}
	if isFile := side.Name != side.Rules.Dialect.String(); isFile && side.Rules.Changes() == nil {
		notes = append(notes, fmt.Sprintf("%s changes nothing in %s.", side.Name, side.Rules.Dialect))
	}
	if unused != nil {
		notes = append(notes, fmt.Sprintf("%s changes %s, which no type of %s uses. "+
			"It may be meant for another --dialect.", side.Name, strings.Join(unused, ", "), side.Rules.Dialect))
	}
	if decoders != nil {
		notes = append(notes, fmt.Sprintf("%s changes %s, and a decoder is run only where the bytes differ. "+
			"To see that it reads these wires, give that file to `abicheck prove --rules`.",
			side.Name, strings.Join(decoders, ", ")))
	}
	return notes
}
