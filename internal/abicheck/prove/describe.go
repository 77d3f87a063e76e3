package prove

import (
	"fmt"
	"slices"
	"strings"

	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/laws"
	"example.com/abicheck/model"
)

// hypothesis is what a step assumes of each part. docs/proof.md has the same sentences.
var hypothesis = []string{
	"A part has any layout that meets the invariant.",
	"Let a part's value meet the side conditions. Encode it in a region that starts at any word, with its head at " +
		"any position from 0, and its cursor anywhere from the end of that head on. Then it writes each word of its " +
		"head and its tail once, and no other word. Its tail starts at the cursor, and a static part has none.",
	"Decode it from the same region and position, on a wire that has those words. Let the reader's end be at the " +
		"cursor if the part is dynamic, and anywhere from the end of its head to the end of the wire if it is " +
		"static. Then under any policy it gives the value, needs no leniency, and moves the reader's end " +
		"over its tail.",
	"Let the strict decoder accept a part on any wire, with the reader's end anywhere from the end of the part's " +
		"head to the end of the wire, and let the result meet the side conditions. Then the head, and the words that " +
		"the reader's end moved over, are the encoding of the result with the cursor where that end was. " +
		"The end stays within the wire, and does not move for a static part.",
}

// describe turns what the steps showed into counts for each law, and the text of the proof.
func (j *judge) describe() {
	proof := j.result.Proof
	proof.Hypothesis = slices.Clone(hypothesis)
	proof.Hypothesis[0] += " For these rules that is: " + strings.Join(j.invariantsInWords(), "; ") + "."
	proof.Trusted = []string{
		"The interpreter, and the meaning that the proof gives to each method of Writer and Reader. " +
			"Tests hold both to the compiled codec.",
		"The argument from steps to whole values, which docs/proof.md gives.",
		"The solver, " + proof.Solver + ". With --smt, another can check the obligations again.",
	}
	for _, s := range j.steps {
		s.addTo(j.rowFor(s))
		for _, law := range claim.Inductive {
			if result := j.result.Law(law.Name); result != nil {
				s.addToLaw(law, result)
			}
		}
		if s.gap != nil {
			j.noteGap(s)
		}
	}
	proof.Unreached = unreached(j.steps)
}

func (j *judge) noteGap(s *step) {
	gap := lead{form: s.form, finding: *s.gap}
	gap.says = "The step for " + s.title + " is not finished. " + gap.says
	if s.isDual {
		gap.laws = []string{claim.StrictSection.Name}
	}
	j.leaveOpen(gap)
}

func (j *judge) stepsOf(row model.Form) []*step {
	return slices.DeleteFunc(slices.Clone(j.steps), func(s *step) bool { return s.row.Name != row.Name })
}

// tagBytes is the one change that is no function of a rule.
const tagBytes = "TagBytes"

// account holds what ran against the grammar and the change. Whatever did not run leaves the laws open.
func (j *judge) account() {
	var ran []string
	for _, row := range j.Rules.Dialect.Forms() {
		steps := j.stepsOf(row)
		if len(steps) > 0 {
			ran = append(ran, j.Rules.Uses(row)...)
		} else if !j.OnlyChanged {
			says := "The form " + row.Name + " has no step. Try a higher --max-parts."
			j.leaveOpen(lead{finding: finding{says: says}})
		}
		hasGap := slices.ContainsFunc(steps, func(s *step) bool { return s.gap != nil })
		if !hasGap && slices.ContainsFunc(steps, func(s *step) bool { return s.finished > 0 }) {
			j.result.Proof.Forms = append(j.result.Proof.Forms, row.Name)
			j.result.Scope.Forms = append(j.result.Scope.Forms, steps[0].title)
		}
	}
	for _, name := range j.result.Scope.Changed {
		isIdle := !slices.Contains(ran, name)
		if name == tagBytes {
			isIdle = !j.usedTags()
		}
		if isIdle {
			j.leaveOpen(lead{rule: name, finding: finding{says: name + " is changed, but no form of the " +
				j.Rules.Dialect.String() + " dialect runs it, so nothing is proved of that change. " +
				"Use a --dialect that has it, or leave it out."}})
		}
	}
}

func (j *judge) rowFor(s *step) *laws.ProofStep {
	proof := j.result.Proof
	i := slices.IndexFunc(proof.Steps, func(row laws.ProofStep) bool { return row.Constructor == s.title })
	if i >= 0 {
		return &proof.Steps[i]
	}
	row := laws.ProofStep{Constructor: s.title}
	if s.rule != "" {
		row.Layout, row.Encode, row.Decode = s.rules.For(s.row).Where()
	}
	proof.Steps = append(proof.Steps, row)
	return &proof.Steps[len(proof.Steps)-1]
}

func (s *step) addTo(row *laws.ProofStep) {
	const casesNamed = 8
	row.Paths += s.finished
	for _, label := range s.cases {
		if len(row.Cases) < casesNamed {
			row.Cases = appendNew(row.Cases, label)
		}
	}
	for about, t := range s.tallies {
		line := lineFor(row, about.obligation)
		line.Proved, line.Failed = line.Proved+t.proved, line.Failed+t.failed
		line.Needs = appendNew(line.Needs, t.needed...)
		slices.Sort(line.Needs)
	}
}

// label names a path by its sort of layout, and by the source's conditions that say more than which are dynamic.
func (p *path) label() string {
	words := []string{layoutSort(p.dynamic)}
	for _, test := range p.tests {
		if !p.node.asksOnlyWhatIsDynamic(test.condition) {
			words = appendNew(words, test.String())
		}
	}
	return strings.Join(words, " with ")
}

func (n *node) asksOnlyWhatIsDynamic(condition smt.Bool) bool {
	others := smt.Inspect(condition).Symbols()
	delete(others, smt.Inspect(n.frame.Dynamic).Key()) // which is a symbol of its own under a summary
	for _, part := range n.parts {
		delete(others, smt.Inspect(part.Dynamic).Key())
	}
	return len(others) == 0
}

// lineFor finds or adds an obligation's line. They stand in the order of the table.
func lineFor(row *laws.ProofStep, o claim.Obligations) *laws.Obligation {
	i := 0
	for each := range claim.All.Each() {
		isListed := i < len(row.Obligations) && row.Obligations[i].Name == each.Name()
		if each == o && !isListed {
			row.Obligations = slices.Insert(row.Obligations, i, laws.Obligation{Name: o.Name(), Says: o.Says()})
		}
		if each == o {
			break
		}
		if isListed {
			i++
		}
	}
	return &row.Obligations[i]
}

// countsFor reports whether a law rests on what this step shows of a subject.
func (s *step) countsFor(law *claim.Law, about subject) bool {
	return s.isStepOf(law) && s.restsOn(law, about.dynamic)&about.obligation != 0
}

func (s *step) isStepOf(law *claim.Law) bool { return !s.isDual || law == claim.StrictSection }

func (s *step) addToLaw(law *claim.Law, result *laws.LawResult) {
	for about, t := range s.tallies {
		if s.countsFor(law, about) {
			result.Steps, result.FailedSteps = result.Steps+t.proved, result.FailedSteps+t.failed
		}
	}
	if s.unrolled != "" && result.Scope == "" && s.isStepOf(law) {
		result.Scope = fmt.Sprintf("The loop at %s was only unrolled, so this covers the cases in which it turns at "+
			"most %d times. Children and Each can be proved for any length.", s.unrolled, interp.Unrolled)
	}
}

// unreached lists the conditions in the source that only ever went one way.
func unreached(steps []*step) (sites []string) {
	reached := map[branch]bool{}
	for _, s := range steps {
		for b := range s.reached {
			reached[b] = true
		}
	}
	for b := range reached {
		if other := (branch{b.Site, !b.holds}); !reached[other] {
			sites = append(sites, b.Where+": "+other.String())
		}
	}
	slices.Sort(sites)
	return sites
}
