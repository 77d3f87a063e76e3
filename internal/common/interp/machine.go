package interp

import (
	"fmt"
	"go/ast"
	"go/types"
	"sync"

	"example.com/abicheck/internal/common/smt"
)

const (
	// MaxSteps limits the calls and turns of loops in one run of a rule.
	// It gets stepsPerItem more for each item, and for each word of its head area.
	MaxSteps     = 100_000
	stepsPerItem = 100
	// A mask or a word's method can make a term of hundreds of parts.
	stepsPerLargeTerm = 50
	maxCallDepth      = 200
	// Unrolled is how often a loop turns while its condition has symbols.
	Unrolled = 4
)

// An Oracle chooses the path of a run on symbols.
type Oracle interface {
	// Decide says which way a condition goes on this path. The site is nil for one that is no if or case.
	Decide(condition smt.Bool, site *Site) bool
	// Cut ends a path on which a loop turns more than [Unrolled] times. It does not return.
	Cut(where string)
}

// A Site is a condition in the source.
type Site struct{ Where, Text string }

// A function is compiled source. Its variables are numbered, and a literal's follow those around it.
type function struct {
	line
	// The parameters start at the slot outer.
	outer, slots int
	body         stmt
	cost         cost
	// captures has the variables around a literal that it uses.
	captures map[types.Object]bool
	syntax   syntax
	// compiled runs a stock Encode or Decode as the Go compiler made it, on the real Writer or Reader.
	compiled func(args []value) value
}

// A syntax is a function's source, for the translation to Lean.
type syntax struct {
	header   *ast.FuncType
	body     *ast.BlockStmt
	compiler *compiler
}

type (
	expr func(m *machine, slots []value) value
	stmt func(m *machine, slots []value) flow
	flow uint8
)

const (
	onward flow = iota
	breaking
	continuing
	returning
)

// endsLoop reports whether a turn that ends in this way is the loop's last, and how control then goes on.
func (f flow) endsLoop() (after flow, ends bool) {
	if f == returning {
		return returning, true
	}
	return onward, f == breaking
}

// A machine is the state of one run of one rule.
type machine struct {
	program      *Program
	oracle       Oracle
	stack        []value
	steps, depth int
	result       value
	// changeLine is the innermost line of the change that is running, if any is.
	// returnedAt is the line to blame for the result.
	changeLine, returnedAt string
	// cells has all that a run on symbols can change, for [item].
	cells []*Cell
	// rules is set in the run of Change.
	rules *rulesCell
	// The rest spares a run on numbers any allocation. isMixed lets it call compiled functions.
	isMixed bool
	writer  writerRef
	reader  readerRef
	frames  frameCache
}

var machines = sync.Pool{New: func() any { return &machine{} }}

// start returns the machine for one run of a rule. A run on numbers releases it. One on symbols
// keeps it, since the prover may call an item of Each after the rule has returned.
func (p *Program) start(oracle Oracle, items int) *machine {
	m := machines.Get().(*machine)
	m.program, m.oracle, m.depth, m.steps, m.changeLine = p, oracle, 0, MaxSteps+stepsPerItem*items, ""
	m.isMixed = false
	return m
}

func (m *machine) release() {
	m.stack = m.stack[:0] // a panic leaves frames on it
	m.cells, m.writer.Writer, m.reader.Reader = nil, nil, nil
	machines.Put(m)
}

// push returns room for n values, until pop. Room that was given out stays valid when the stack grows.
func (m *machine) push(n int) []value {
	top := len(m.stack)
	if top+n > cap(m.stack) {
		m.stack = make([]value, top, 2*(top+n)+64)
	}
	m.stack = m.stack[:top+n]
	return m.stack[top : top+n : top+n]
}

func (m *machine) pop(n int) { m.stack = m.stack[:len(m.stack)-n] }

func (m *machine) call(c *closure, args ...value) value {
	m.step(c.cost, c.where)
	m.depth++
	if m.depth > maxCallDepth {
		m.refuse(c.where, fmt.Sprintf("calls nest more than %d deep: is this recursion endless?", maxCallDepth))
	}
	slots := m.push(c.slots)
	copy(slots, c.captured)
	copy(slots[c.outer:], args)
	caller := m.changeLine
	if c.body(m, slots) != returning {
		m.returnedAt = m.reach(c.line)
	}
	m.changeLine = caller
	m.pop(c.slots)
	m.depth--
	return m.result
}

// A cost is the size of a function's or a loop's syntax tree.
type cost uint

func costOf(n ast.Node) (size cost) {
	ast.Inspect(n, func(n ast.Node) bool {
		_, isLiteral := n.(*ast.FuncLit)
		if n != nil {
			size++
		}
		return !isLiteral
	})
	return size
}

// step pays for one call or one turn of a loop. A long one counts as several, so that the limit on steps
// bounds time and memory. Each operation on symbols makes a term, so there it counts sooner.
func (m *machine) step(size cost, where string) {
	const nodesPerStep, nodesPerSymbolicStep = 256, 16
	if m.oracle != nil {
		m.spend(1+int(size/nodesPerSymbolicStep), where)
	} else {
		m.spend(1+int(size/nodesPerStep), where)
	}
}

func (m *machine) spend(steps int, where string) {
	m.steps -= steps
	if m.steps < 0 {
		m.refuse(where, fmt.Sprintf("one call of a rule took more than %d steps: is this loop endless?", MaxSteps))
	}
}

// refuse ends a run that has passed a limit, or left the subset in a way that only a run can show.
func (m *machine) refuse(where, message string) {
	err := &Error{where, message}
	if m.program.OnLimit != nil {
		m.program.OnLimit(err)
	}
	panic(err)
}

func (m *machine) decide(condition smt.Bool, site *Site) bool {
	if m.oracle != nil {
		return m.oracle.Decide(condition, site)
	}
	holds, _ := condition.Constant()
	return holds
}

// A turns counts those of one run of a loop.
type turns struct {
	where    string
	cost     cost
	symbolic int
}

func (t *turns) again(m *machine, condition smt.Bool) bool {
	m.step(t.cost, t.where)
	if !m.decide(condition, nil) {
		return false
	}
	if _, isConstant := condition.Constant(); !isConstant {
		t.symbolic++
	}
	if t.symbolic > Unrolled {
		m.oracle.Cut(t.where)
	}
	return true
}

// index returns a number from 0 to n-1, on a path of its own for each that it can be.
func (m *machine) index(i smt.Int, n int, where string) int {
	if k, isConstant := i.Constant(); isConstant && 0 <= k && k < n {
		return k
	}
	for k := range n {
		if m.decide(i.Is(smt.Num(k)), nil) {
			return k
		}
	}
	panic(Panic{where, "an index is out of range"})
}

// known returns a number that may have no symbols.
func known(x smt.Int, where, what string) int {
	n, isConstant := x.Constant()
	if !isConstant {
		panic(&Error{where, "a proof needs " + what + " to be the same for every case of one type"})
	}
	return n
}

func (p *Program) site(condition ast.Node) *Site {
	return &Site{p.where(condition.Pos()), p.text(condition)}
}

// A line is a place in the source.
type line struct {
	where    string
	inChange bool
}

func (p *Program) line(n ast.Node) line { return line{p.where(n.Pos()), n.Pos() >= p.changeStart} }

// reach notes that a line is running, and returns the one to blame for it. What a stock
// function does is blamed on the line of the change that called it.
func (m *machine) reach(l line) (blamed string) {
	if l.inChange {
		m.changeLine = l.where
	}
	if m.changeLine == "" {
		return l.where
	}
	return m.changeLine
}
