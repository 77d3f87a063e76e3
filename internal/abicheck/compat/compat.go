// Package compat says whether two versions of a type, or of an ABI, still understand each other.
//
// A channel joins a writer's type to a reader's. Each case is a value of the writer's type. It is encoded, and
// decoded as the reader's type, and the read is right if everything that both types have comes back the same
// (match.go). Otherwise the wire is misread or refused, and the smallest of each kind is a finding.
//
// The cases come from the two types (cases.go), in two rounds (search.go):
//
//  1. Each atom takes its edges, each list its lengths and each choice its constructors, one at a time, once among
//     the emptiest values and once among values that all differ. Both sides are traced. The reader is in step if it
//     takes each word for what the writer meant it to be: data, a length, a tag, or an offset to the same place.
//     Rules are blind, so a reader that is in step treats each member alike whatever the others hold, and
//     combinations can add nothing.
//  2. A reader that is out of step can be steered by any word. It gets every combination of lengths and
//     constructors, numbers that look like offsets and tags, and lengths that overflow what it takes them for.
//     As far as work is to spare, the atoms that steer it are then set together.
//
// A search that the work limit cuts before it finds a misread is undecided, and never safe.
package compat

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"example.com/abicheck/model"
)

// DefaultWork is the number of words that one search may write, unless it is told otherwise.
const DefaultWork = 20_000_000

// Options say how wires are written and read.
type Options struct {
	Codec  *model.Codec
	Policy model.Policy
	// Rules is the name of the rules file, for the report.
	Rules string
	// Work limits each search. Zero means [DefaultWork].
	Work int
}

// A Kind says what becomes of a wire. The empty Kind is a right read.
type Kind string

// The kinds of finding.
const (
	Misread Kind = "misread"
	Refused Kind = "refused"
	Removed Kind = "removed"
)

// kinds is in the order of a report: the worst first.
var kinds = []Kind{Misread, Refused, Removed}

// A Side is one of the two versions.
type Side string

// The sides.
const (
	Old Side = "old"
	New Side = "new"
)

func (s Side) other() Side {
	if s == Old {
		return New
	}
	return Old
}

// A Verdict sums up a report.
type Verdict string

// The verdicts. A finding outranks what is undecided.
const (
	Safe       Verdict = "safe"
	Breaking   Verdict = "breaking"
	Incomplete Verdict = "incomplete"
)

// A Report is one comparison.
type Report struct {
	Schema  int           `json:"schema"`
	Verdict Verdict       `json:"verdict"`
	Old     string        `json:"old"`
	New     string        `json:"new"`
	Dialect model.Dialect `json:"dialect"`
	Policy  model.Policy  `json:"policy"`
	Rules   string        `json:"rules,omitempty"`
	Scope   Scope         `json:"scope"`
	// Findings leaves out those that a known list has, which are Accepted.
	Findings []Finding `json:"findings"`
	Accepted []Finding `json:"accepted,omitempty"`
	// Undecided says what could not be read, paired or searched to the end.
	Undecided []string `json:"undecided,omitempty"`
	// Notes has what is worth a look, and does not change the verdict.
	Notes []string `json:"notes,omitempty"`

	options  Options
	isOfABIs bool
}

// A Scope counts what was compared.
type Scope struct {
	// Contracts counts pairs, and Items the old entries in them. Both are zero for two types.
	Contracts int `json:"contracts"`
	Items     int `json:"items"`
	// Unchanged counts the calls, results, logs and errors that have one type on both sides, and Searched the others.
	Unchanged int `json:"unchanged"`
	Searched  int `json:"searched"`
	// Unlisted counts the functions that are in no ABI, so that only their selectors were compared.
	Unlisted int `json:"unlisted,omitempty"`
	// OutOfStep counts the searches that needed the second round.
	OutOfStep int `json:"outOfStep"`
	Cases     int `json:"cases"`
}

// A Finding is the smallest wire of its kind in one channel.
type Finding struct {
	Contract string `json:"contract,omitempty"`
	// Item is a signature, the writer's type, or the name of a contract that is gone.
	Item string `json:"item"`
	// Part is call, return, log, error or contract, and is empty for two types.
	Part   Part `json:"part,omitempty"`
	Kind   Kind `json:"kind"`
	Reader Side `json:"reader"`
	// WriterType and ReaderType have the members' names.
	WriterType string `json:"writerType,omitempty"`
	ReaderType string `json:"readerType,omitempty"`
	// Value and Read are in the notation. Only a misread has a Read, and only the others have a Reason.
	Value  string   `json:"value"`
	Wire   string   `json:"wire"`
	Topics []string `json:"topics,omitempty"`
	Read   string   `json:"read"`
	Reason string   `json:"reason,omitempty"`
	// NamedValue and NamedRead are the same values, with the members' names.
	NamedValue string     `json:"namedValue,omitempty"`
	NamedRead  string     `json:"namedRead,omitempty"`
	Mismatches []Mismatch `json:"mismatches,omitempty"`
}

// A Mismatch is one member that did not come back the same.
type Mismatch struct {
	// Member is a path in the reader's value, and is empty for the whole of it.
	Member  string `json:"member"`
	Written string `json:"written"`
	Read    string `json:"read"`
	// From is the writer's member whose word the reader took, if that is another.
	From string `json:"from,omitempty"`
}

func newReport(o Options, oldName, newName string) *Report {
	o.Work = cmp.Or(o.Work, DefaultWork)
	return &Report{Schema: 1, Old: oldName, New: newName, Dialect: o.Codec.Dialect(), Policy: o.Policy,
		Rules: o.Rules, Findings: []Finding{}, options: o}
}

// Types reads each type's wires as the other. Both nodes are of the options' codec.
func Types(ctx context.Context, o Options, before, after *model.Node) *Report {
	d := o.Codec.Dialect()
	r := newReport(o, declare(d, before.Type()), declare(d, after.Type()))
	r.search(ctx, Finding{Item: d.Format(before.Type()), Reader: New}, newChannel(before, after, o.Policy))
	r.search(ctx, Finding{Item: d.Format(after.Type()), Reader: Old}, newChannel(after, before, o.Policy))
	r.settle()
	return r
}

// search adds a channel's findings, each made from the blank one.
func (r *Report) search(ctx context.Context, blank Finding, c *channel) {
	s := newSearch(ctx, c, r.options.Work)
	s.run()
	r.Scope.Searched++
	r.Scope.Cases += s.cases
	if s.outOfStep {
		r.Scope.OutOfStep++
	}
	for _, kind := range kinds {
		if w := s.smallest[kind]; w != nil {
			r.Findings = append(r.Findings, c.describe(blank, &w.value))
		}
	}
	if s.cut != nil && s.smallest[Misread] == nil {
		r.undecided(blank, s.cut)
	}
	if s.unwritten != "" && s.smallest[Misread] == nil {
		r.note(blank, fmt.Sprintf("the %s type has nothing for the %s %s, so that is filled from a word "+
			"that may mean something else.", blank.Reader.other(), blank.Reader, s.unwritten))
	}
	if s.blindEnum != "" {
		r.note(blank, fmt.Sprintf("the %s %s is an enum, and the writer's is not. "+
			"The reader refuses a number past its last member, which an ABI does not list.", blank.Reader, s.blindEnum))
	}
}

func (r *Report) note(blank Finding, text string) {
	r.Notes = append(r.Notes, blank.subject()+": "+text)
}

func (r *Report) undecided(blank Finding, why error) {
	r.Undecided = append(r.Undecided, fmt.Sprintf("%s: %v", blank.subject(), why))
}

// settle orders the findings, and gives the verdict.
func (r *Report) settle() {
	slices.SortStableFunc(r.Findings, func(a, b Finding) int {
		return slices.Index(kinds, a.Kind) - slices.Index(kinds, b.Kind)
	})
	switch {
	case len(r.Findings) > 0:
		r.Verdict = Breaking
	case len(r.Undecided) > 0:
		r.Verdict = Incomplete
	default:
		r.Verdict = Safe
	}
}
