package prove

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/laws"
)

// describe turns what the steps showed into counts for each law, and the text of the proof.
func describe(result *laws.Result, shared *setting, steps []*step) {
	var invariants []string
	for _, each := range shared.invariants {
		invariants = append(invariants, each.says)
	}
	proof := result.Proof
	proof.Hypothesis = []string{
		"Each part has any layout for which " + strings.Join(invariants, "; ") + ".",
		"A child's head may be at any position of a region with any base, and its tail cursor anywhere past " +
			"that head. It writes just its own head and tail, and a static child has no tail.",
		"From those words alone, under any policy, the child decodes to its value.",
		"If the strict decoder accepts a child, the words that it passed over are the child's encoding.",
	}
	proof.Trusted = []string{
		"The interpreter, and the meaning that the proof gives to each method of Writer and Reader. " +
			"Tests hold both to the compiled codec.",
		"The argument from steps to whole values, which docs/proof.md gives.",
		"The solver, " + proof.Solver + ". With --smt, another can check the obligations again.",
	}
	for _, s := range steps {
		s.addTo(rowFor(proof, s))
		for i := range result.Laws {
			s.countFor(&result.Laws[i])
		}
	}
	proof.Unreached = unreached(steps)
}

func rowFor(proof *laws.Proof, s *step) *laws.ProofStep {
	i := slices.IndexFunc(proof.Steps, func(row laws.ProofStep) bool { return row.Constructor == s.title })
	if i < 0 {
		i = len(proof.Steps)
		proof.Steps = append(proof.Steps, laws.ProofStep{Constructor: s.title})
	}
	row := &proof.Steps[i]
	if s.rule != "" {
		row.Layout, row.Encode, row.Decode = s.rules.Named(s.form.rule).Where()
	}
	return row
}

func (s *step) addTo(row *laws.ProofStep) {
	const casesNamed = 8
	row.Paths += s.finished
	for _, label := range s.cases {
		if !s.isDual && len(row.Cases) < casesNamed && !slices.Contains(row.Cases, label) {
			row.Cases = append(row.Cases, label)
		}
	}
	for o, both := range s.tallies {
		for _, t := range both {
			if t.proved+t.failed == 0 {
				continue
			}
			line := lineFor(row, obligation(o))
			line.Proved, line.Failed = line.Proved+t.proved, line.Failed+t.failed
			for name := range strings.SplitSeq(t.needed.String(), ", ") {
				if name != "" && !slices.Contains(line.Needs, name) {
					line.Needs = append(line.Needs, name)
				}
			}
		}
	}
}

func lineFor(row *laws.ProofStep, o obligation) *laws.Obligation {
	rank := func(name string) int {
		return slices.IndexFunc(obligationTexts[:], func(t struct{ name, says string }) bool { return t.name == name })
	}
	i, found := slices.BinarySearchFunc(row.Obligations, int(o), func(line laws.Obligation, o int) int {
		return cmp.Compare(rank(line.Name), o)
	})
	if !found {
		row.Obligations = slices.Insert(row.Obligations, i,
			laws.Obligation{Name: obligationTexts[o].name, Says: obligationTexts[o].says})
	}
	return &row.Obligations[i]
}

func (s *step) countFor(law *laws.LawResult) {
	if s.isDual && law.Name != strictSection {
		return
	}
	for o, both := range s.tallies {
		for sort, t := range both {
			if provable[law.Name].has(obligation(o), sort == 1) {
				law.Steps, law.FailedSteps = law.Steps+t.proved, law.FailedSteps+t.failed
			}
		}
	}
	if s.gap != "" && law.Unconfirmed == "" {
		law.Unconfirmed = "The step for " + s.title + " is not finished: " + s.gap + "."
	}
	if s.unrolled != "" && law.Scope == "" {
		law.Scope = fmt.Sprintf("The loop at %s was only unrolled, so this covers the cases in which it turns at "+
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
