package laws

import (
	"math/bits"

	"example.com/abicheck/enum"
	"example.com/abicheck/model"
)

// A tally is one unit of work's counts, in the form that is cheap to update.
type tally struct {
	met, failed counter
	// coverage is indexed by depth, from -1, and kind.
	coverage [enum.MaxDepth + 2][model.FixedArray + 1]uint64
	smallest [32]*enum.Case
}

// A counter counts by law. Neighbouring cases mostly count for the same laws,
// so it adds up a run of them first.
type counter struct {
	byLaw [32]uint64
	laws  lawSet
	run   uint64
}

func (c *counter) add(laws lawSet) {
	if laws != c.laws {
		c.flush()
		c.laws = laws
	}
	c.run++
}

func (c *counter) flush() {
	for s := uint32(c.laws); s != 0; s &= s - 1 {
		c.byLaw[bits.TrailingZeros32(s)] += c.run
	}
	c.run = 0
}

// offer keeps each law's smallest failing case. keep copies the case, if it is wanted.
func (t *tally) offer(failed lawSet, c enum.Case, keep func() enum.Case) {
	var last *enum.Case
	smaller := true
	for law := range failed.each() {
		best := &t.smallest[law.index()]
		if *best != last { // laws that fail together share their smallest
			last, smaller = *best, *best == nil || enum.Compare(c, **best) < 0
		}
		if smaller {
			*best = new(keep())
		}
	}
}

// part returns the unit's share of the result. record files a law's count, and
// refine turns a failing case into the one to show.
func (r *run) part(t *tally, record func(law *LawResult, n uint64), refine func(lawSet, enum.Case) enum.Case) *Result {
	t.met.flush()
	t.failed.flush()
	part := &Result{}
	for law := range (r.laws & coreLaws).each() {
		out := LawResult{Law: law.law(), FailedSteps: t.failed.byLaw[law.index()]}
		record(&out, t.met.byLaw[law.index()])
		if c := t.smallest[law.index()]; c != nil {
			if out.Counterexample = show(law, &r.cfg, r.codec, refine(law, *c)); out.Counterexample == nil {
				out.Unconfirmed = c.String() + " failed once and then passed, so the rules keep state or race."
			}
		}
		part.Laws = append(part.Laws, out)
	}
	return part
}

func asItIs(_ lawSet, c enum.Case) enum.Case { return c }

func (t *tally) cells(cell func(n uint64) Coverage) (cells []Coverage) {
	for depth, row := range t.coverage {
		for kind, n := range row {
			if n > 0 {
				c := cell(n)
				if c.Depth, c.Constructor = depth-1, model.Kind(kind).String(); model.Kind(kind).IsAtom() {
					c.Constructor = "atom"
				}
				cells = append(cells, c)
			}
		}
	}
	return cells
}
