// Package shift says whether rules do the same wherever they are placed. If so, `--depth` may run each
// production at three placements in place of all. docs/method.md has the argument.
//
// Each encoder and decoder runs on symbols, along every path, against a Writer and Reader that only look at
// what they are given (hosts.go). The symbols for at, cursor and the reader's end are anchors. A rule shifts if:
//
//   - each position that it gives or returns is one anchor plus a number, or just a number
//     once it has entered a region of its own;
//   - nothing else has an anchor in it, such as a condition, a count or a stored number.
//
// There is no solver, so a path that cannot be taken is run too. That can only make the answer no.
package shift

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/model"
)

const (
	maxPaths = 256
	// magnitude is above any number in a step, whose wire has fewer than 2^16 words.
	magnitude    = 1 << 20
	anchorPrefix = "anchor_"
)

// Check returns nil if the rules shift, for every form with at most that many parts.
func Check(rules *interp.Rules, maxParts int) error {
	for _, form := range rules.Dialect.Forms() {
		rule := rules.For(form)
		for _, outline := range form.Outlines(maxParts) {
			if err := checkOutline(rule, outline); err != nil {
				return fmt.Errorf("the rule for %s: %w", form.Name, err)
			}
		}
	}
	return nil
}

func checkOutline(rule interp.Rule, t *model.Type) error {
	at, cursor := anchor("at"), anchor("cursor")
	err := eachPath(t, func(p *path) { rule.Decode(p, reader{p}, at) })
	for branch := 0; err == nil && branch < interp.Branches(t); branch++ {
		err = eachPath(t, func(p *path) {
			p.needAnchors(1, rule.Encode(p, writer{p, branch}, at, cursor))
		})
	}
	return err
}

// A path is one run of one function, on which each condition has gone one way.
type path struct {
	outline *model.Type
	// decisions are inherited, and a new one is true at first.
	decisions []bool
	taken     int
	went      map[string]bool
	// isInside is set while the region is the rule's own, and wasInside is that before the last Follow.
	isInside, wasInside bool
	line                string
	symbols             int
	anchors             map[string]int
}

func eachPath(t *model.Type, body func(*path)) error {
	var decisions []bool
	for range maxPaths {
		p := &path{outline: t, decisions: decisions, went: map[string]bool{}, anchors: map[string]int{}}
		if err := p.run(body); err != nil {
			return err
		}
		// The next path goes the other way at the last condition that held.
		last := len(p.decisions) - 1
		for last >= 0 && !p.decisions[last] {
			last--
		}
		if last < 0 {
			return nil
		}
		decisions = append(slices.Clip(p.decisions[:last]), false)
	}
	return errors.New("it has too many paths")
}

func (p *path) run(body func(*path)) (err error) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case interp.Panic: // a real run may not, as when a list has no items, and what it does next was not seen
			err = failure
		case *interp.Error:
			err = failure
		default:
			panic(failure)
		}
	}()
	body(p)
	return nil
}

func (p *path) refuse(why string) { panic(&interp.Error{Where: p.line, Message: why}) }

// Decide gives one answer to a condition, however often it is asked.
func (p *path) Decide(condition smt.Bool, _ *interp.Site) bool {
	if holds, isConstant := condition.Constant(); isConstant {
		return holds
	}
	p.needAnchors(0, condition)
	if holds, isKnown := p.went[smt.Inspect(condition).Key()]; isKnown {
		return holds
	}
	if p.taken == len(p.decisions) {
		p.decisions = append(p.decisions, true)
	}
	holds := p.decisions[p.taken]
	p.taken++
	p.went[smt.Inspect(condition).Key()], p.went[smt.Inspect(condition.Not()).Key()] = holds, !holds
	return holds
}

// Cut refuses a loop of free length.
func (p *path) Cut(where string) {
	p.line = where
	p.refuse("it has a loop whose length is not known")
}

func anchor(name string) smt.Int { return smt.FreeInt(anchorPrefix+name, magnitude) }

func (p *path) name() string {
	p.symbols++
	return fmt.Sprint("s", p.symbols)
}

// number returns one that does not depend on the placement.
func (p *path) number() smt.Int { return smt.FreeInt(p.name(), magnitude) }

func (p *path) needAnchors(want int, terms ...smt.Term) {
	for _, t := range terms {
		if p.anchorsIn(smt.Inspect(t)) != want {
			p.refuse("it does more with a position than add a number to it")
		}
	}
}

func (p *path) needPositions(terms ...smt.Term) {
	if p.isInside {
		p.needAnchors(0, terms...)
	} else {
		p.needAnchors(1, terms...)
	}
}

// anchorsIn counts the anchors that a term adds up, and refuses any other use of one.
func (p *path) anchorsIn(e smt.Expression) (n int) {
	if known, isKnown := p.anchors[e.Key()]; isKnown {
		return known
	}
	var counts []int
	for _, part := range e.Parts() {
		counts = append(counts, p.anchorsIn(part))
	}
	switch operator := e.Operator(); {
	case operator == "" && strings.HasPrefix(e.Key(), anchorPrefix):
		n = 1
	case operator == "+":
		n = counts[0] + counts[1]
	case operator == "-" && counts[1] == 0:
		n = counts[0]
	case operator == "ite" && counts[1] == counts[2]:
		n = counts[1]
	case slices.Max(append(counts, 0)) > 0:
		p.refuse("it does more with a position than add a number to it")
	}
	if n > 1 {
		p.refuse("it adds two positions")
	}
	p.anchors[e.Key()] = n
	return n
}
