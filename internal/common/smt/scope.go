package smt

import (
	"fmt"
	"math/big"
	"regexp"
	"strings"
)

// A Scope is some assumptions, with the declarations that they need.
type Scope struct {
	solver   *Solver
	commands []string
	declared map[string]bool
	walked   map[*node]bool
}

// NewScope returns a scope that assumes nothing.
func (s *Solver) NewScope() *Scope {
	return &Scope{solver: s, declared: map[string]bool{}, walked: map[*node]bool{}}
}

func (c *Scope) declare(n *node) string {
	if c.walked[n] || c.declared[n.text] {
		return n.text
	}
	c.walked[n] = true
	for _, p := range n.parts {
		c.declare(p)
	}
	if n.declaration != "" {
		c.declared[n.text] = true
		c.commands = append(c.commands, n.declaration)
	}
	return n.text
}

// Assume adds assumptions.
func (c *Scope) Assume(ps ...Bool) {
	text := c.declare(All(ps...).node())
	c.commands = append(c.commands, "(assert "+text+")")
}

// Script returns the declarations and assumptions so far.
func (c *Scope) Script() string { return strings.Join(c.commands, "\n") + "\n" }

// Question returns the commands that ask whether p can hold. They need the [Scope.Script] that follows this call.
func (c *Scope) Question(p Bool) string { return c.opening(p) + "(pop 1)\n" }

func (c *Scope) opening(p Bool) string {
	return "(push 1)\n(assert " + c.declare(p.node()) + ")\n(check-sat)\n"
}

// Check asks whether p can hold beside the assumptions.
func (c *Scope) Check(p Bool) Answer {
	if p == (Bool{}) {
		return Unsat
	}
	answer, _ := c.Solve(p, nil)
	return answer
}

// A Term is an [Int], a [Bool] or a [Word].
type Term interface{ node() *node }

// A Model has the values that the solver found for some terms. True is 1.
type Model map[string]*big.Int

// Of returns a term's value, which is 0 if it was not asked for.
func (m Model) Of(t Term) *big.Int {
	text := t.node().text
	if value := m[text]; value != nil {
		return value
	}
	if constant := parseValue(text); constant != nil {
		return constant
	}
	return new(big.Int)
}

// Int returns a term's value, cut to 62 bits and a sign.
func (m Model) Int(t Term) int {
	value := m.Of(t)
	if value.BitLen() > MaxShift {
		return value.Sign() << MaxShift
	}
	return int(value.Int64())
}

// Solve is Check, and if p can hold it also gives the values of the wanted terms there.
func (c *Scope) Solve(p Bool, wanted []Term) (Answer, Model) {
	s := c.solver
	for _, t := range wanted {
		c.declare(t.node())
	}
	answer := Answer(c.pose(c.opening(p)))
	switch answer {
	case Sat, Unsat, Unknown:
	case "":
		return Unknown, nil
	default:
		s.fail(fmt.Errorf("said %.200q", answer))
		return Unknown, nil
	}
	model := Model{}
	for i := 0; answer == Sat && i < len(wanted); i++ {
		text := wanted[i].node().text
		model[text] = parseValue(s.ask("(get-value (" + text + "))\n"))
		if model[text] == nil {
			s.Close() // the process still assumes p
			return Unknown, nil
		}
	}
	s.process.tell("(pop 1)\n")
	return answer, model
}

// pose sends a question, and returns the response. What z3 has learnt from other questions can stall it on a
// product of symbols that a new process settles at once. So a used process gets only a short turn.
func (c *Scope) pose(question string) string {
	const turnsPerPatience = 10
	s := c.solver
	if isUsed := s.scope != nil; isUsed {
		if response := s.await(c.catchUp()+question, s.Patience/turnsPerPatience); response != "" {
			return response
		}
		s.Close()
	}
	return s.ask(c.catchUp() + question)
}

// scopesPerReset is there because a solver gets slower with all that it has ever been told.
const scopesPerReset = 32

// catchUp returns what brings the process to this scope.
func (c *Scope) catchUp() (commands string) {
	s := c.solver
	if s.scope != c {
		if s.scope != nil {
			commands = "(pop 1)\n"
		}
		s.scopes++
		if s.scopes%scopesPerReset == 0 {
			commands = "(reset)\n" + Preamble
		}
		commands += "(push 1)\n"
		s.scope, s.sent = c, 0
	}
	commands += strings.Join(c.commands[s.sent:], "\n") + "\n"
	s.sent = len(c.commands)
	return commands
}

var lastValue = regexp.MustCompile(
	`(?:^| )(?:(true)|(false)|([0-9]+)|\(- ([0-9]+)\)|#x([0-9a-f]+)|#b([01]+)|\(_ bv([0-9]+) 256\))(?: ?\) ?\))?$`)

// parseValue reads a constant, alone or at the end of a response to get-value. It returns nil if there is none.
func parseValue(text string) *big.Int {
	m := lastValue.FindStringSubmatch(text)
	if m == nil {
		return nil
	}
	literal := m[3] + m[7]
	switch {
	case m[1] != "":
		literal = "1"
	case m[2] != "":
		literal = "0"
	case m[4] != "":
		literal = "-" + m[4]
	case m[5] != "":
		literal = "0x" + m[5]
	case m[6] != "":
		literal = "0b" + m[6]
	}
	value, _ := new(big.Int).SetString(literal, 0)
	return value
}
