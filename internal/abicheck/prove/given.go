package prove

import (
	"fmt"
	"slices"
	"strings"

	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/laws"
	"example.com/abicheck/model"
)

// This file states what the theorem is given: the model's side conditions, and those of the rules' own.

// A refusal is a path that a Require ended.
type refusal struct {
	name, line string
	dynamic    bool
}

// stateConditions lists the side conditions, and adds to each law's hypotheses those that it does not have already.
func (j *judge) stateConditions(solvers []*smt.Solver) {
	var needed []need
	var asked []string
	for _, s := range j.steps {
		needed = appendNew(needed, s.needed...)
		asked = appendNew(asked, s.asked...)
	}
	proof := j.result.Proof
	proof.Conditions = j.modelConditions(needed)
	for _, is := range []model.Conditions{model.ArrayLength, model.WireLength} {
		if room, found := roomNeeded(needed, is); found {
			proof.Conditions = append(proof.Conditions, room)
			j.addHypothesis(room, func(law *claim.Law) bool { return j.usedFor(law, room.Name) })
		}
	}
	for _, name := range asked {
		own := j.ownCondition(name)
		own.Needed = j.isNeeded(name, needed, solvers)
		proof.Conditions = append(proof.Conditions, own)
		j.addHypothesis(own, func(*claim.Law) bool { return !own.Dropped })
	}
}

func (j *judge) modelConditions(needed []need) (all []laws.Condition) {
	add := func(is model.Conditions, says string) {
		all = append(all, laws.Condition{Name: is.String(), Says: says, Dropped: j.Drop&is != 0,
			Needed: slices.Contains(needed, need{is: is}) || j.Drop&is != 0 && !j.succeeded()})
	}
	if j.usedTags() {
		says := "each enum in the value has distinct tags"
		if bytes := j.Source.TagBytes(); 0 < bytes && bytes < model.WordBytes {
			says += ", where a tag is the first " + markup.Count(bytes, "byte") + " of the hash"
		}
		add(model.DistinctTags, says)
	}
	add(model.ArrayLength, "each array has fewer than 2^256 elements, and each byte string fewer than 2^256 bytes")
	add(model.WireLength, "the wire has fewer than 2^256 words, or bytes where offsets count bytes")
	return all
}

// roomNeeded returns the strongest form of a side condition that a goal rested on, if that is not the model's own.
func roomNeeded(needed []need, is model.Conditions) (_ laws.Condition, found bool) {
	var most need
	for _, each := range needed {
		if each.is == is && each.spare > most.spare {
			most = each
		}
	}
	says := "each array has fewer than 2^%[1]d elements, and each byte string fewer than 2^%[1]d bytes"
	if is == model.WireLength {
		says = "the wire has fewer than 2^%[1]d words, or bytes where offsets count bytes"
	}
	says = fmt.Sprintf(says+", so that the number which the rule stores fits in a word", 256-most.spare)
	return laws.Condition{Name: most.name(), Says: says, Where: most.line, Needed: true}, most.spare > 0
}

func (j *judge) ownCondition(name string) laws.Condition {
	var places, sources []string
	for _, c := range j.Source.Conditions() {
		if c.Name == name {
			places = appendNew(places, c.Where)
			sources = appendNew(sources, c.Text)
		}
	}
	source := strings.Join(sources, ", and ")
	return laws.Condition{Name: name, Says: source, Own: true, Where: strings.Join(places, ", "), Source: source,
		Dropped: name == j.waived, Empties: j.emptiedBy(name)}
}

func (j *judge) addHypothesis(c laws.Condition, isGiven func(*claim.Law) bool) {
	for _, law := range claim.Inductive {
		if result := j.result.Law(law.Name); result != nil && isGiven(law) {
			result.Hypotheses = append(slices.Clip(result.Hypotheses), c.Name+": "+c.Says+" ("+c.Where+")")
		}
	}
}

// usedFor reports whether a goal that the law rests on needed that side condition.
func (j *judge) usedFor(law *claim.Law, condition string) bool {
	for _, s := range j.steps {
		for about, t := range s.tallies {
			if s.countsFor(law, about) && slices.Contains(t.needed, condition) {
				return true
			}
		}
	}
	return false
}

func (j *judge) succeeded() bool {
	return !slices.ContainsFunc(j.steps, func(s *step) bool { return !s.succeeded() })
}

func (j *judge) usedTags() bool {
	return slices.ContainsFunc(j.steps, func(s *step) bool { return s.usedTags })
}

// isNeeded runs the steps that met one of the rules' conditions again without it. It is false only if they go
// through with no loop cut short, on the side conditions that the theorem has anyway.
func (j *judge) isNeeded(name string, given []need, solvers []*smt.Solver) bool {
	if !j.succeeded() {
		return true
	}
	if j.waived != "" {
		return name != j.waived
	}
	without := &setting{rules: j.rules, invariants: j.invariants, memo: j.memo, dropped: j.dropped, waived: name}
	isNew := func(n need) bool { return n.spare > 0 && !slices.Contains(given, n) }
	for _, s := range j.steps {
		if !slices.Contains(s.asked, name) {
			continue
		}
		again := without.newStep(s.form, s.body)
		again.explore(solvers[0])
		isProved := again.succeeded() && again.unrolled == ""
		if !isProved || slices.ContainsFunc(again.needed, isNew) {
			return true
		}
	}
	return false
}

// emptiedBy says where a condition leaves no value: a size or a branch, or its static or dynamic layouts.
func (j *judge) emptiedBy(name string) (sentences []string) {
	for _, s := range j.steps {
		if s.isDual || !s.succeeded() {
			continue
		}
		for _, r := range s.refusals {
			hasValue := s.witnesses[r.dynamic] != nil
			if r.name != name || hasValue {
				continue
			}
			what := s.name(j.Rules.Dialect)
			if s.branches() > 1 {
				what = fmt.Sprintf("branch %d of %s", s.branch, what)
			}
			if s.finished > 0 {
				what += " where it is " + layoutSort(r.dynamic)
			}
			sentences = appendNew(sentences, "It leaves "+what+" with no value.")
		}
	}
	const named = 8
	if len(sentences) > named+1 {
		return append(sentences[:named], fmt.Sprintf("It does the same in %d more places.", len(sentences)-named))
	}
	return sentences
}

// findEmptyForms keeps a verdict from being green on a form of which the rules' conditions leave nothing.
// Numbers that take a path are not enough, since no type need have them. It takes a case that the real codec encodes.
func (j *judge) findEmptyForms() {
	for _, row := range j.Rules.Dialect.Forms() {
		steps := slices.DeleteFunc(j.stepsOf(row), func(s *step) bool { return s.isDual || s.proves != nil })
		refusing := slices.IndexFunc(steps, func(s *step) bool { return len(s.refusals) > 0 })
		isOpen := slices.ContainsFunc(steps, func(s *step) bool { return !s.succeeded() })
		if refusing < 0 || isOpen {
			continue
		}
		if j.hasValue[row.Name] || slices.ContainsFunc(steps, j.buildsWitness) {
			continue
		}
		s := steps[refusing]
		says := "The side condition " + s.refusals[0].name + " leaves " + row.Name + " with no value"
		if slices.ContainsFunc(steps, func(s *step) bool { return s.finished > 0 }) {
			says += " that could be built"
		}
		j.leaveOpen(lead{form: s.form, finding: finding{[]origin{encoderAt(s.refusals[0].line)},
			says + ", so nothing is proved of it."}})
	}
}

// buildsWitness reports whether a case that takes one of the step's finished paths meets the side conditions.
func (j *judge) buildsWitness(s *step) bool {
	for _, p := range s.witnesses {
		for _, e := range (failure{path: p, refutation: smt.Truth(true), answer: smt.Sat}).examples() {
			for _, c := range e.cases(j.codec) {
				if !j.isUnfit(c) {
					return true
				}
			}
		}
	}
	return false
}
