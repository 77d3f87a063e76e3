package interp

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
)

// In Go a function literal shares the variables around it. Here it gets a copy of them, so that a rule
// can keep no state. This file refuses each program that could tell the two apart: one that writes a
// variable after a literal has captured it. Most such writes are plain from the source. The write of
// a return to a named result matters only if the literal lives on, so that is checked when it happens.

// A write is an assignment to a variable that has been declared.
type write struct {
	name *ast.Ident
	// until is past every literal that can have been evaluated before the write.
	until token.Pos
}

// noteWrite records a write in the statement that is being compiled.
func (c *compiler) noteWrite(name *ast.Ident) {
	w := write{name, c.statement.End()}
	for _, around := range slices.Concat(c.loops, c.earlier) {
		w.until = max(w.until, around.End())
	}
	c.writes = append(c.writes, w)
}

// noteCapture records that this literal uses a variable of a function around it.
func (c *compiler) noteCapture(name *ast.Ident, owner *compiler) {
	variable := c.info.ObjectOf(name)
	if first := owner.capturedAt[variable]; !first.IsValid() || name.Pos() < first {
		owner.capturedAt[variable] = name.Pos()
	}
	for literal := c; literal != owner; literal = literal.parent {
		literal.function.captures[variable] = true
	}
}

func (c *compiler) checkCaptures() {
	for _, w := range c.writes {
		if captured := c.capturedAt[c.info.ObjectOf(w.name)]; captured.IsValid() && captured < w.until {
			c.refuse(w.name,
				w.name.Name+" is written after a function literal has captured it: give the new value a new name")
		}
	}
}

// checkResults makes a return, which writes the named results, refuse to leave a stale copy of one behind.
func (c *compiler) checkResults(s *ast.ReturnStmt, result expr) expr {
	named, where := slices.Collect(c.results.Variables()), c.where(s.Pos())
	if len(named) == 0 || s.Results == nil {
		return result
	}
	return func(m *machine, slots []value) value {
		returned := result(m, slots)
		each := []value{returned}
		if len(named) > 1 {
			each = returned.record().fields
		}
		for i, variable := range named {
			isRewritten := c.capturedAt[variable].IsValid() && each[i] != slots[c.slots[variable]]
			if isRewritten && m.keepsCapture(variable, returned, where) {
				m.refuse(where, "this return writes "+variable.Name()+
					" after a function literal has captured it: give the literal a variable that is no result")
			}
		}
		return returned
	}
}

// keepsCapture reports whether a literal that uses the variable outlives a call: in its result, or in the rules.
func (m *machine) keepsCapture(variable types.Object, result value, where string) bool {
	waiting, seen := []value{result}, map[object]bool{}
	if m.rules != nil {
		waiting = append(waiting, m.rules.rules)
	}
	for ; len(waiting) > 0; waiting = waiting[1:] {
		next := waiting[0].obj
		if seen[next] {
			continue
		}
		seen[next] = true
		switch next := next.(type) {
		case *record:
			waiting = append(waiting, next.fields[:cap(next.fields)]...)
		case *closure:
			if next.captures[variable] {
				return true
			}
			m.spend(1, where)
			waiting = append(waiting, next.captured...)
		}
	}
	return false
}

// ordered guards a call that follows a read of the rules in one statement. Go does not say which comes first.
func (c *compiler) ordered(e *ast.CallExpr, call expr) expr {
	where := c.where(e.Pos())
	return func(m *machine, slots []value) value {
		if m.rules == nil {
			return call(m, slots)
		}
		before := m.rules.rules
		result := call(m, slots)
		if m.rules.rules != before {
			m.refuse(where, "this call changes the rules that its statement also reads, "+
				"and Go leaves the order open: use two statements")
		}
		return result
	}
}
