package interp

// An item is the function that a rule gave to Each.
//
// For a list of free length, the prover runs it once, for any element, and after the rule has returned.
// That is sound only if it sees the cells as they were at the call of Each, and changes none of them.
type item struct {
	machine    *machine
	function   value
	host       value
	changeLine string
	// saved has what the machine's cells held at the call of Each.
	saved  []Cell
	isLate bool
}

func (in invocation) item() *item {
	it := &item{machine: in.machine, function: in.args[3], host: in.receiver, changeLine: in.changeLine}
	for _, c := range in.cells {
		it.saved = append(it.saved, *c)
	}
	return it
}

// leave notes that Each has returned.
func (it *item) leave() { it.isLate = true }

func (it *item) call(host interface{ At(where string) }, args ...value) value {
	m := it.machine
	if it.isLate {
		defer it.rewind()()
	}
	m.changeLine = it.changeLine
	result := m.call(as[*closure](it.function), args...)
	host.At(m.returnedAt)
	return result
}

// rewind makes the cells read-only, as they were at the call of Each. It returns what undoes that.
func (it *item) rewind() (undo func()) {
	cells := it.machine.cells[:len(it.saved)]
	latest := make([]Cell, len(cells))
	for i, c := range cells {
		latest[i], *c = *c, it.saved[i]
		c.isFrozen = true
	}
	return func() {
		for i, c := range cells {
			*c = latest[i]
		}
	}
}
