package report

import (
	"fmt"
	"slices"
	"strings"

	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/laws"
)

// whatIsProved is the theorem, and the layouts that it is about.
func whatIsProved(r *laws.Result) markup.Group {
	if r.Proof == nil {
		return nil
	}
	return markup.Group{theorem(r), markup.Chapter("Lean", lean(r.Proof.Lean)), specification(r)}
}

// theorem says what was to be proved, of what, and from what.
func theorem(r *laws.Result) markup.Section {
	title := "Theorem"
	if r.Verdict != laws.Proved {
		title = "The theorem that was to be proved"
	}
	var f markup.Facts
	f.Add("Types", provedTypes(r.Proof))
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
		f.Add(condition(r, c))
	}
	return markup.Chapter(title, f)
}

func provedTypes(p *laws.Proof) string {
	return fmt.Sprintf("Every type of any depth, with at most %d parts in one constructor; "+
		"every length, width and value.", p.MaxParts)
}

func condition(r *laws.Result, c laws.Condition) (label, text string) {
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
	return label, strings.Join(append(sentences, c.Empties...), " ")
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
func lean(l *laws.LeanProof) (f markup.Facts) {
	if l == nil || !l.Accepted {
		return nil
	}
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
	return f
}

// induction sets out the hypothesis, the step for each constructor, and what is trusted.
func induction(r *laws.Result) markup.Group {
	p := r.Proof
	if p == nil {
		return nil
	}
	var meanings markup.Facts
	seen := map[string]bool{}
	var steps markup.Group
	for _, step := range p.Steps {
		steps.Add(markup.Chapter("Step for "+step.Constructor, stepFacts(r, step)))
		for _, o := range step.Obligations {
			if !seen[o.Name] {
				seen[o.Name] = true
				meanings.Add(o.Name, o.Says)
			}
		}
	}
	return markup.Group{
		markup.Chapter("Induction hypothesis", numbered("H", p.Hypothesis)),
		markup.Chapter("What each step must show of its node", meanings),
		steps,
		markup.Chapter("Branches of the rules that no case takes", markup.ListOf("", p.Unreached...)),
		markup.Chapter("Trusted", markup.ListOf("", p.Trusted...)),
	}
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
