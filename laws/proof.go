package laws

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/abicheck/model"
)

// A Proof is the part of a [Result] that only `abicheck prove` writes. There a law's Steps
// counts proved obligations, and its Scope is set if a loop was only unrolled.
type Proof struct {
	Solver string `json:"solver"`
	// MaxParts bounds the members of a tuple and the constructors of an enum.
	MaxParts   int         `json:"maxParts"`
	Hypothesis []string    `json:"hypothesis"`
	Steps      []ProofStep `json:"steps"`
	// Forms names the forms of the grammar whose steps were finished.
	Forms []string `json:"forms,omitempty"`
	// Conditions has the side conditions that the proof could assume.
	Conditions []Condition `json:"conditions,omitempty"`
	// Specification has the layout that the proof is about.
	Specification *Specification `json:"specification,omitempty"`
	// Unreached lists the branches of the rules' source that no path takes.
	Unreached []string `json:"unreached,omitempty"`
	Trusted   []string `json:"trusted"`
	// Lean is set by `abicheck prove --lean`.
	Lean *LeanProof `json:"lean,omitempty"`
}

// A Condition is something that the theorem asks of a value.
type Condition struct {
	Name string `json:"name"`
	Says string `json:"says"`
	// Own marks one that a rule states with Require.
	Own bool `json:"own,omitempty"`
	// Where and Source are the line and the text that it comes from, unless it is one of the model's three.
	Where  string `json:"where,omitempty"`
	Source string `json:"source,omitempty"`
	// Needed is false if the proof goes through without it.
	Needed  bool `json:"needed"`
	Dropped bool `json:"dropped,omitempty"`
	// Empties has a sentence for each width, branch or layout that it leaves with no value.
	Empties []string `json:"empties,omitempty"`
}

// A ProofStep is the induction's step for one constructor.
type ProofStep struct {
	Constructor string `json:"constructor"`
	// Layout, Encode and Decode are the file and line of the rule's functions.
	Layout string `json:"layout,omitempty"`
	Encode string `json:"encode,omitempty"`
	Decode string `json:"decode,omitempty"`
	// Paths counts the ways through them, and Cases names the first few.
	Paths       int          `json:"paths"`
	Cases       []string     `json:"cases,omitempty"`
	Obligations []Obligation `json:"obligations,omitempty"`
}

// An Obligation is one thing that a step must show, counted over its paths.
type Obligation struct {
	Name   string `json:"name"`
	Says   string `json:"says"`
	Proved uint64 `json:"proved,string"`
	Failed uint64 `json:"failed,string"`
	// Needs has the side conditions that proving it took.
	Needs []string `json:"needs,omitempty"`
	// Example has the solver's values for one failure.
	Example string `json:"example,omitempty"`
}

// provedOrBounded is the verdict on a law none of whose obligations failed.
func provedOrBounded(law *LawResult) (Verdict, string) {
	switch {
	case law.Steps == 0:
		return Incomplete, "no obligation was proved for it"
	case law.Scope != "":
		return Holds, ""
	}
	return Proved, ""
}

func (r *Result) notProved() []string {
	out := slices.Clone(r.Unfinished)
	for _, form := range r.Scope.Dialect.Forms() {
		if form.MaxParts > r.Proof.MaxParts {
			out = append(out, fmt.Sprintf("Any %s of more than %d parts.", form.Name, r.Proof.MaxParts))
		}
	}
	out = append(out, fmt.Sprintf("The theorem is about unbounded integers. The Go codec refuses a type of more than "+
		"%d parts or %d levels, a head of more than %d words, a wire of more than %d MiB, "+
		"and a value past its work limit.",
		model.MaxParts, model.MaxNesting, model.MaxHead, model.MaxWireBytes>>20))
	var others []string
	for _, law := range All() {
		if law.AppliesTo(r.Scope.Dialect) && r.Law(law.Name) == nil {
			others = append(others, law.Name)
		}
	}
	return append(out, "The other laws, which `abicheck --depth 4` checks: "+strings.Join(others, ", ")+".",
		notACompiler)
}

// alone is Merge for a proof, which has no shards.
func alone(results []*Result) (*Result, error) {
	if len(results) > 1 {
		return nil, errors.New("a proof has no shards: merge takes its report alone, to print it in another format")
	}
	r := *results[0]
	r.Laws = slices.Clone(r.Laws)
	r.conclude()
	return &r, nil
}
