package report

import (
	"fmt"
	"slices"
	"strings"

	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/laws"
)

// theorem says what was to be proved, of what, and from what.
func theorem(r *laws.Result) section {
	s, f := section{Title: "Theorem"}, markup.Facts{{Label: "Types", Text: provedTypes(r.Proof)}}
	if r.Verdict != laws.Proved {
		s.Title = "The theorem that was to be proved"
	}
	f.Add("Built from", sentenceOf(r.Proof.Forms))
	f.Add("Rules", rulesInWords(r.Scope))
	main := slices.DeleteFunc([]*laws.LawResult{r.Law(claim.RoundTrip.Name), r.Law(claim.StrictSection.Name)},
		func(law *laws.LawResult) bool { return law == nil })
	if len(main) == 0 && len(r.Laws) > 0 {
		main = append(main, &r.Laws[0])
	}
	for _, law := range main {
		f.Add("States", fmt.Sprintf("%s. %s (%s: %s)", law.Title, law.Statement, law.Name, law.Verdict))
	}
	if r.Proof.Conditions == nil && len(main) > 0 {
		f.Add("Given", hypotheses(r, main[0]))
	}
	for _, c := range r.Proof.Conditions {
		f = append(f, condition(r, c))
	}
	s.Facts = f
	return s
}

func provedTypes(p *laws.Proof) string {
	return fmt.Sprintf("Every type of any depth, with at most %d parts in one constructor; "+
		"every length, width and value.", p.MaxParts)
}

func condition(r *laws.Result, c laws.Condition) markup.Fact {
	label, sentences := "Given", []string{c.Name + ": " + strings.TrimSuffix(c.Says, ".") + "."}
	sentences = append(sentences, asDrawn(r.Proof.Specification, c.Name)...)
	if c.Where != "" {
		sentences = append(sentences, "It comes from "+c.Where+".")
	}
	switch {
	case c.Dropped:
		label = "Dropped"
	case !c.Needed:
		sentences = append(sentences, "The proof does not need it.")
	}
	return markup.Fact{Label: label, Text: strings.Join(append(sentences, c.Empties...), " ")}
}

// asDrawn says what a rule's own condition asks of each form, with no name from the rule's source.
func asDrawn(spec *laws.Specification, name string) (sentences []string) {
	if spec == nil {
		return nil
	}
	for _, f := range spec.Forms {
		var asked []string
		for _, d := range f.Layout.Drawings {
			for _, given := range d.Given {
				if given.Name == name && !slices.Contains(asked, given.Holds) {
					asked = append(asked, given.Holds)
				}
			}
		}
		if len(asked) == 1 { // or else it depends on the path, and the pictures say how
			sentences = append(sentences, "In the layout of "+f.Form+", that is "+asked[0]+".")
		}
	}
	return sentences
}

// lean is for a project that was accepted. Any other is among the causes.
func lean(l *laws.LeanProof) section {
	if l == nil || !l.Accepted {
		return section{}
	}
	var f markup.Facts
	f.Add("Accepted", "Lean "+l.Version+" accepted the project in "+l.Project+".")
	f.Add("Scope", "Every type, with any number of members or constructors, and offsets in words. "+
		"Abi/Spec.lean there has the statement, and all its side conditions.")
	for _, gap := range l.NotCovered {
		f.Add("Not covered", gap)
	}
	if len(l.ByHand) > 0 {
		f.Add("Trusted", "Written by hand: "+strings.Join(l.ByHand, ", ")+". A Lean file can run any code while it "+
			"is built, so read each, and what it imports.")
	}
	f.Add("Theorems", strings.Join(l.Theorems, ", "))
	f.Add("Axioms", strings.Join(l.Axioms, ", "))
	f.Add("Guards", fmt.Sprintf("Its definitions agree with the Go codec on %d encodings and decodings.", l.Guards))
	return section{Title: "Lean", Facts: f}
}

// proofSections sets out the induction: its hypothesis, the step for each constructor, and what is trusted.
func proofSections(r *laws.Result) []section {
	p := r.Proof
	var meanings markup.Facts
	seen := map[string]bool{}
	var steps []section
	for _, step := range p.Steps {
		steps = append(steps, section{Title: "Step for " + step.Constructor, Facts: stepFacts(r, step)})
		for _, o := range step.Obligations {
			if !seen[o.Name] {
				seen[o.Name] = true
				meanings.Add(o.Name, o.Says)
			}
		}
	}
	sections := []section{{Title: "Induction hypothesis", Facts: numbered("H", p.Hypothesis)},
		{Title: "What each step must show of its node", Facts: meanings}}
	return append(append(sections, steps...),
		section{Title: "Branches of the rules that no case takes", Facts: listed(p.Unreached)},
		section{Title: "Trusted", Facts: listed(p.Trusted)})
}

func stepFacts(r *laws.Result, step laws.ProofStep) (f markup.Facts) {
	if step.Layout != "" {
		f.Add("Rule", fmt.Sprintf("Layout at %s, Encode at %s, Decode at %s.", step.Layout, step.Encode, step.Decode))
	}
	var proved []string
	var total uint64
	for _, o := range step.Obligations {
		total += o.Proved
		switch {
		case o.Failed > 0:
			text := fmt.Sprintf("%s, on %s. %s", o.Name, markup.Count(o.Failed, "path"), o.Says)
			if o.Example != "" && r.Causes == nil {
				text += " For example: " + strings.TrimSuffix(o.Example, ".") + "."
			}
			f.Add("FAILS", text)
		case o.Needs != nil:
			proved = append(proved, o.Name+" (given "+strings.Join(o.Needs, " and ")+")")
		default:
			proved = append(proved, o.Name)
		}
	}
	if proved != nil {
		f.Add("Proved", strings.Join(proved, ", ")+": "+markup.Count(total, "obligation")+" on "+
			markup.Count(step.Paths, "path")+".")
	}
	return f
}
