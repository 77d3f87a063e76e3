package laws

import (
	"context"

	"example.com/abicheck/enum"
)

// directUnit is the number of cases in the index range that a worker claims.
const directUnit = 1 << 16

func (r *run) directWorker(ctx context.Context) func(unit int) *Result {
	j, cur := newJudge(r.laws, &r.cfg), r.cases.Cursor()
	return func(unit int) *Result {
		var t tally
		counts := runRange(ctx, j, cur, &t, uint64(unit)*directUnit, directUnit)
		part := r.part(&t, func(law *LawResult, n uint64) { law.Direct = n }, asItIs)
		part.Methods.Direct = &counts
		part.Coverage = t.cells(func(n uint64) Coverage { return Coverage{Direct: n} })
		return part
	}
}

// runRange is the direct method's inner loop. It allocates only for a failure.
func runRange(ctx context.Context, j *judge, cur *enum.Cursor, t *tally, from, n uint64) (counts DirectRun) {
	for ok := cur.Seek(from); ok && counts.Visited < n; ok = cur.Next() {
		if counts.Visited++; counts.Visited%1024 == 0 && ctx.Err() != nil {
			break
		}
		met, failed, leftOut := j.run(cur.Node, cur.Value)
		t.met.add(met)
		if leftOut {
			counts.LeftOut++
		} else {
			t.coverage[cur.Depth+1][cur.Node.Type().Kind]++
		}
		if failed != 0 {
			t.offer(failed, enum.Case{Type: cur.Node.Type(), Value: *cur.Value}, cur.Case)
		}
	}
	return counts
}
