package smt

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"sync"
)

// This file saves questions. The steps of a proof ask much the same: each width of a number has the same
// positions, and only its word differs. So assumptions are kept in groups that share no symbol, a question is
// about the groups that it touches, and an answer is remembered under just those formulas.

// A Memo remembers which sets of formulas can hold together. The zero Memo is empty. It is safe for concurrent use.
type Memo struct{ answers sync.Map }

// A digest names a set of formulas: it is the sum of their hashes, so their order does not matter.
type digest [4]uint64

func (d *digest) add(other digest) {
	for i := range d {
		d[i] += other[i]
	}
}

func digestOf(text string) (d digest) {
	hash := sha256.Sum256([]byte(text))
	for i := range d {
		d[i] = binary.LittleEndian.Uint64(hash[8*i:])
	}
	return d
}

// A group is some assumptions, and the declarations of their symbols. No other group has one of those symbols.
type group struct {
	digest
	// mergedInto is set once the group is a part of another.
	mergedInto *group
}

// A MemoScope is a [Scope] whose Check asks the solver only what the memo does not know.
type MemoScope struct {
	*Scope
	memo    *Memo
	assumed map[string]bool
	// groupOf is indexed by a symbol's declaration.
	groupOf map[string]*group
	groups  []*group
	// isFalse is set once the constant false has been assumed.
	isFalse bool
}

// NewScope returns a scope of that solver which assumes nothing.
func (m *Memo) NewScope(s *Solver) *MemoScope {
	return &MemoScope{Scope: s.NewScope(), memo: m, assumed: map[string]bool{}, groupOf: map[string]*group{}}
}

// conjuncts splits a formula at every "and" that is at its top.
func conjuncts(n *node) (all []*node) {
	switch {
	case n.operator == "and":
		for _, part := range n.parts {
			all = append(all, conjuncts(part)...)
		}
		return all
	case n.operator == "not" && n.parts[0].operator == "not":
		return conjuncts(n.parts[0].parts[0])
	}
	return []*node{n}
}

// symbolsOf returns the declarations of the free symbols in some terms.
func symbolsOf(terms ...*node) (symbols []string) {
	seen, named := map[*node]bool{}, map[string]bool{}
	var walk func(n *node)
	walk = func(n *node) {
		isSymbol := n.parts == nil && n.declaration != ""
		switch {
		case isSymbol && !named[n.declaration]:
			named[n.declaration] = true
			symbols = append(symbols, n.declaration)
		case n.parts != nil && !seen[n]:
			seen[n] = true
			for _, part := range n.parts {
				walk(part)
			}
		}
	}
	for _, term := range terms {
		walk(term)
	}
	return symbols
}

func (c *MemoScope) find(symbol string) *group {
	g := c.groupOf[symbol]
	for g != nil && g.mergedInto != nil {
		g = g.mergedInto
	}
	if g != nil {
		c.groupOf[symbol] = g
	}
	return g
}

// join returns the digest of some formulas with the groups that they touch, those groups, and the symbols.
func (c *MemoScope) join(formulas ...*node) (d digest, touched []*group, symbols []string) {
	for _, f := range formulas {
		d.add(digestOf(f.text))
	}
	symbols = symbolsOf(formulas...)
	for _, symbol := range symbols {
		switch g := c.find(symbol); {
		case g == nil:
			d.add(digestOf(symbol))
		case !slices.Contains(touched, g):
			d.add(g.digest)
			touched = append(touched, g)
		}
	}
	return d, touched, symbols
}

// Assume adds assumptions.
func (c *MemoScope) Assume(ps ...Bool) {
	p := All(ps...)
	c.Scope.Assume(p)
	if holds, isConstant := p.Constant(); isConstant {
		c.isFalse = c.isFalse || !holds
		return
	}
	for _, f := range conjuncts(p.sym) {
		if c.assumed[f.text] {
			continue
		}
		c.assumed[f.text] = true
		d, touched, symbols := c.join(f)
		merged := &group{digest: d}
		for _, g := range touched {
			g.mergedInto = merged
		}
		for _, symbol := range symbols {
			c.groupOf[symbol] = merged
		}
		c.groups = append(c.groups, merged)
	}
}

// Check asks whether p can hold beside the assumptions.
func (c *MemoScope) Check(p Bool) Answer {
	if p == (Bool{}) {
		return Unsat
	}
	// Only if the other groups can hold does an answer about the whole scope speak of p's groups alone.
	if answer := c.checkAssumptions(); answer != Sat || p.sym == nil {
		return answer
	}
	isOfSeveralGoals := p.sym.operator == "not" && p.sym.parts[0].operator == "and"
	if !isOfSeveralGoals {
		return c.checkOne(p)
	}
	answer := Unsat
	for _, goals := range independent(conjuncts(p.sym.parts[0])) {
		switch c.checkOne(All(goals...).Not()) {
		case Sat:
			return Sat
		case Unknown:
			answer = Unknown
		case Unsat:
		}
	}
	return answer
}

// independent sorts goals into those about words and the others. Each sort is then often a question that is known.
func independent(goals []*node) (sorts [2][]Bool) {
	for _, g := range goals {
		sort := 0
		if g.hasWord {
			sort = 1
		}
		sorts[sort] = append(sorts[sort], Bool{sym: g})
	}
	return sorts
}

func (c *MemoScope) checkAssumptions() Answer {
	if c.isFalse {
		return Unsat
	}
	c.groups = slices.DeleteFunc(c.groups, func(g *group) bool {
		known, _ := c.memo.answers.Load(g.digest)
		return g.mergedInto != nil || known == Sat
	})
	if len(c.groups) == 0 {
		return Sat
	}
	answer := c.Scope.Check(Truth(true))
	if answer == Sat {
		for _, g := range c.groups {
			c.memo.answers.Store(g.digest, Sat)
		}
	}
	return answer
}

func (c *MemoScope) assumesOppositeOf(f *node) bool {
	if f.operator == "not" && c.assumed[f.parts[0].text] {
		return true
	}
	return c.assumed["(not "+f.text+")"]
}

// checkOne is Check where the assumptions are known to hold together.
func (c *MemoScope) checkOne(p Bool) Answer {
	if p == (Bool{}) {
		return Unsat
	}
	var fresh []*node
	for _, f := range conjuncts(p.sym) {
		if c.assumesOppositeOf(f) {
			return Unsat
		}
		if !c.assumed[f.text] && !slices.ContainsFunc(fresh, func(other *node) bool { return other.text == f.text }) {
			fresh = append(fresh, f)
		}
	}
	if fresh == nil {
		return Sat
	}
	key, _, _ := c.join(fresh...)
	if known, isKnown := c.memo.answers.Load(key); isKnown {
		return known.(Answer)
	}
	answer := c.Scope.Check(p)
	if answer != Unknown {
		c.memo.answers.Store(key, answer)
	}
	return answer
}
