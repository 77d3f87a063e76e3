package laws

import (
	"context"
	"slices"

	"example.com/abicheck/enum"
	"example.com/abicheck/laws/internal/bounded"
	"example.com/abicheck/laws/internal/work"
)

// directUnit is the number of cases in the index range that a worker claims.
const directUnit = 1 << 16

func (r *run) directBatch(cases *enum.Cases) batch {
	units := int((cases.Len() + directUnit - 1) / directUnit)
	return batch{units, func(ctx context.Context) func(int) *Result {
		checker, cur := bounded.NewChecker(r.bounded, r.caseOptions()), cases.Cursor()
		// The induction assumes that rules are blind to other branches already. The direct method alone does not.
		checker.Lookalikes = r.cfg.Method == Auto
		return func(unit int) *Result {
			var coverage work.Coverage
			counts := runRange(ctx, checker, cur, &coverage, uint64(unit)*directUnit, directUnit)
			part := r.partOfCases(checker, func(law *LawResult, n uint64) { law.Direct = n }, asItIs)
			part.Methods.Direct = &counts
			for cell, n := range coverage.All() {
				part.Coverage = append(part.Coverage, coverageOf(cell, n, 0))
			}
			return part
		}
	}}
}

// runRange is the direct method's inner loop.
func runRange(ctx context.Context, c *bounded.Checker, cur *enum.Cursor, coverage *work.Coverage,
	from, n uint64) DirectRun {
	var counts DirectRun
	c.Reset(true)
	for ok := cur.Seek(from); ok && counts.Visited < n; ok = cur.Next() {
		counts.Visited++
		if counts.Visited%1024 == 0 && ctx.Err() != nil {
			break
		}
		c.NamedPolicies = cur.Depth <= 1
		leftOut := c.Check(cur.Node, cur.Value)
		if leftOut {
			counts.LeftOut++
		} else {
			coverage.Add(cur.Depth, cur.Node.Type())
		}
	}
	return counts
}

func (r *run) caseOptions() bounded.Options {
	options := bounded.Options{Drop: r.cfg.Drop, MaxWords: -1, NamedPolicies: true}
	if r.cfg.Bounds.Depth == enum.AnyDepth {
		options.MaxWords = r.cfg.Bounds.MaxWords
	}
	return options
}

// A refiner turns a failing case into the one to show.
type refiner func(*bounded.Law, enum.Case) enum.Case

func asItIs(_ *bounded.Law, c enum.Case) enum.Case { return c }

// partOfCases returns a checker's tallies as a share of the result. record files a law's count.
func (r *run) partOfCases(c *bounded.Checker, record func(law *LawResult, n uint64), refine refiner) *Result {
	part := &Result{Conditions: slices.Clone(c.Unmet)}
	for _, t := range c.Tallies {
		out := LawResult{Law: describe(&t.Law.Law, false)}
		record(&out, t.Met)
		if t.Smallest != nil {
			out.Counterexample = r.show(t.Law, refine(t.Law, *t.Smallest))
		}
		if t.Smallest != nil && out.Counterexample == nil {
			out.Unconfirmed = t.Smallest.String() + " failed once and then passed, so the rules keep state or race."
		}
		part.Laws = append(part.Laws, out)
	}
	return part
}

// show reruns a failure and lays it out. It returns nil if the case does not fail again.
func (r *run) show(law *bounded.Law, c enum.Case) *Exhibit {
	n, err := r.codec.Compile(c.Type)
	if err != nil {
		return nil
	}
	e := bounded.Show(law, r.caseOptions(), n, &c.Value)
	if e != nil {
		e.Replay = r.cfg.replayLine(describe(&law.Law, false), e)
	}
	return e
}

func coverageOf(cell work.Cell, direct, steps uint64) Coverage {
	return Coverage{Depth: cell.Depth, Constructor: cell.Constructor, Direct: direct, Steps: steps}
}
