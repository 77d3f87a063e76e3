package prove

import (
	"slices"

	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/model"
)

// This file proves goals from the model's side conditions, and finds out which they need.

// A sideCondition is one of the model's, as it reads on one path.
type sideCondition struct {
	is model.Conditions
	// holds gives the condition with that many bits of a word to spare. A rule that stores 2n+1 needs one.
	holds func(spare int) smt.Bool
	// With none to spare it is the model's own. It may be assumed with leastSpare to mostSpare.
	leastSpare, mostSpare int
	// line stores the number that has to fit.
	line string
}

// A need is a side condition that a goal rested on. Only one with bits to spare has a line.
type need struct {
	is    model.Conditions
	spare int
	line  string
}

func (n need) name() string {
	switch {
	case n.spare == 0:
		return n.is.String()
	case n.is == model.ArrayLength:
		return "length-room"
	}
	return "wire-room"
}

// An attempt is one question about a goal. The goal holds if the answer is unsat.
type attempt struct {
	refutation smt.Bool
	needs      []need
	answer     smt.Answer
}

// check proves a goal from the fewest and weakest side conditions that it can.
func (p *path) check(g goal) attempt {
	usable := slices.DeleteFunc(slices.Clone(g.mayUse), func(c sideCondition) bool { return c.is&p.dropped != 0 })
	plain := p.checkWithSpare(g, usable, 0)
	mostSpare := 0
	for _, c := range usable {
		mostSpare = max(mostSpare, c.mostSpare)
	}
	// To lean harder on one condition would hide what a dropped one is for.
	maySpare := mostSpare > 0 && len(usable) == len(g.mayUse)
	if plain.answer == smt.Unsat || !maySpare {
		return plain
	}
	best := p.try(g, usable, mostSpare)
	for spare := 1; best.answer == smt.Unsat && spare <= mostSpare; spare++ {
		if weaker := p.checkWithSpare(g, usable, spare); weaker.answer == smt.Unsat {
			return weaker
		}
	}
	return best
}

// checkWithSpare tries each subset of the conditions, and gives the last attempt if none is enough.
func (p *path) checkWithSpare(g goal, usable []sideCondition, spare int) (last attempt) {
	usable = slices.DeleteFunc(slices.Clone(usable), func(c sideCondition) bool { return spare < c.leastSpare })
	for subset := 0; subset < 1<<len(usable) && last.answer != smt.Unsat; subset++ {
		var given []sideCondition
		for i, c := range usable {
			if subset>>i&1 == 1 {
				given = append(given, c)
			}
		}
		last = p.try(g, given, spare)
	}
	return last
}

func (p *path) try(g goal, given []sideCondition, spare int) (a attempt) {
	a.refutation = g.holds.Not()
	for _, c := range given {
		used := need{is: c.is, spare: min(spare, c.mostSpare)}
		if used.spare > 0 {
			used.line = c.line
		}
		a.refutation = smt.All(a.refutation, c.holds(used.spare))
		a.needs = append(a.needs, used)
	}
	a.answer = p.scope.Check(a.refutation)
	return a
}

// The proof is for every capacity of a word from 2^40 up. So it covers 2^256, and also the Go reader, which
// stops counting at 2^40. The most bits to spare are those with which all that the Go codec takes is still covered.
const (
	smallestCapacity = largestNumber
	mostSpareBytes   = 11
	mostSpareWords   = 16
)

// fitGoals say that a number or an offset is stored as it is, also when offsets count bytes.
func (w *writer) fitGoals(e *encoding, s span) []goal {
	switch s.sort {
	case number:
		return []goal{w.fits(claim.NoWrap, e, s, 1)}
	case offset:
		return []goal{w.fits(claim.NoWrap, e, s, 1), w.fits(claim.ByteWrap, e, s, model.WordBytes)}
	}
	return nil
}

func (w *writer) fits(o claim.Obligations, e *encoding, s span, scale int) goal {
	p, at := w.n.path, encoderAt(s.from)
	n, isConstant := s.number.Constant()
	if isConstant && 0 <= n && n < smallestCapacity/scale {
		return newGoal(o)
	}
	capacity := p.unsizedNatural("capacity", largestNumber)
	p.scope.Assume(capacity.AtLeast(smt.Num(smallestCapacity)))
	g := newGoal(o,
		at.otherwise(s.number.AtLeast(zero), "The encoder stores %d, and a word holds no negative number.", s.number),
		at.otherwise(s.number.Times(smt.Num(scale)).Below(capacity), tooLarge, s.number))
	if isConstant {
		return g
	}
	// A length is below capacity/2^spare.
	roomFor := func(length smt.Int) func(int) smt.Bool {
		return func(spare int) smt.Bool { return length.Plus(one).Lsh(spare).AtMost(capacity) }
	}
	if p.Kind.IsList() || p.isByteString() {
		g.mayUse = append(g.mayUse, sideCondition{is: model.ArrayLength, holds: roomFor(w.v.items.Plus(w.v.bytes)),
			mostSpare: mostSpareBytes, line: s.from})
	}
	wire := sideCondition{is: model.WireLength, mostSpare: mostSpareWords, line: s.from}
	end := e.tailSpan().end()
	if !p.dynamic { // the laws of static types put no bound on the wire, so one must be stated
		end, wire.leastSpare = e.headSpan().end(), 1
	}
	if scale > 1 {
		wire.mostSpare = mostSpareBytes
	}
	wire.holds = roomFor(end.Times(smt.Num(scale)))
	g.mayUse = append(g.mayUse, wire)
	return g
}

const tooLarge = "The encoder stores %d, and no side condition that is assumed keeps that number " +
	"within a word, and below the 2^40 at which the Go reader stops counting. w.Require can state one."

// needsOf returns the fewest side conditions from which a number or offset that was written fits in its word.
func (w *writer) needsOf(e *encoding, s span) (conditions []string, proved bool) {
	for _, g := range w.fitGoals(e, s) {
		tried := w.n.check(g)
		if tried.answer != smt.Unsat {
			return nil, false
		}
		for _, each := range tried.needs {
			conditions = appendNew(conditions, each.name())
		}
	}
	return conditions, true
}
