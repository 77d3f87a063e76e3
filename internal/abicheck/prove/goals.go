package prove

import (
	"fmt"

	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/internal/core/claim"
)

// A goal is an obligation on one path.
type goal struct {
	obligation claim.Obligations
	// facts are what it is made of, so that a failure can be told in words.
	facts []fact
	holds smt.Bool
	// mayUse has the side conditions that it may rest on.
	mayUse []sideCondition
	// isProved is set if the solver has answered already.
	isProved bool
}

// A fact is one thing that must be so. explain says what has gone wrong in an example where it is not.
type fact struct {
	holds   smt.Bool
	explain func(*example) finding
}

// A finding is a sentence about a fault, with the lines that have a part in it. The likeliest is first.
type finding struct {
	origins []origin
	says    string
}

// An origin is a line that one of a rule's functions ran.
type origin struct {
	function function
	line     string
}

// A function is one of the three in a rule.
type function uint8

const (
	layoutFunction function = iota
	encodeFunction
	decodeFunction
)

func (f function) String() string { return [...]string{"Layout", "Encode", "Decode"}[f] }

func encoderAt(line string) origin { return origin{encodeFunction, line} }
func decoderAt(line string) origin { return origin{decodeFunction, line} }

// here is the line that the running function came to last.
func (p *path) here() origin { return origin{p.function, p.line} }

// otherwise makes a fact. Each %d of the sentence stands for a term's value in the example.
func (o origin) otherwise(holds smt.Bool, sentence string, terms ...smt.Int) fact {
	return fact{holds, func(e *example) finding {
		values := make([]any, len(terms))
		for i, term := range terms {
			values[i] = e.value(term)
		}
		return finding{[]origin{o}, fmt.Sprintf(sentence, values...)}
	}}
}

// or adds a second line that may be the one at fault.
func (f fact) or(other origin) fact {
	return fact{f.holds, func(e *example) finding {
		found := f.explain(e)
		found.origins = append(found.origins, other)
		return found
	}}
}

// where limits a fact to the cases that meet a condition.
func (f fact) where(condition smt.Bool) fact { return fact{condition.Implies(f.holds), f.explain} }

func newGoal(o claim.Obligations, facts ...fact) goal {
	all := make([]smt.Bool, len(facts))
	for i, f := range facts {
		all[i] = f.holds
	}
	return goal{obligation: o, facts: facts, holds: smt.All(all...)}
}

func (p *path) require(o claim.Obligations, facts ...fact) {
	p.goals = append(p.goals, newGoal(o, facts...))
}

// fail ends a path on which an obligation is broken, and which cannot go on.
func (p *path) fail(o claim.Obligations, explain func(*example) finding) {
	p.require(o, fact{smt.Truth(false), explain})
	panic(failed)
}

// says is an explanation that is the same in every example.
func (o origin) says(sentence string) func(*example) finding {
	return func(*example) finding { return finding{[]origin{o}, sentence} }
}

// shape is what every step assumes of its children, so every law rests on it.
const shape = claim.Layout | claim.Children | claim.Range | claim.Tiling | claim.Static

// restsOn returns the obligations that a law needs of static steps, or of dynamic ones.
func (s *setting) restsOn(law *claim.Law, dynamic bool) claim.Obligations {
	needs := law.Needs.Of(dynamic) | shape
	if s.asksEnd && needs&claim.Value != 0 {
		// A decoder that goes by the reader's end is right only if every other keeps that end right.
		needs |= claim.Strictness
	}
	return needs
}
