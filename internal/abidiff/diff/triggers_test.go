package diff

import (
	"slices"
	"testing"

	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

// With the offset 0, the tag is read from the offset's own word, and so the array's branch is taken.
func TestATriggerAppliesToTheValueThatADamagedWireHolds(t *testing.T) {
	job := testenv.Must(parseJob(suite.New(model.Solcore), "sum(array(word),word)", "inr(11)"))
	job.Damaged = suite.DamagedWires(job.Node, &job.Value)
	known := triggers{CheckDecode: {"value:array"}}
	for name, isMasked := range map[string]bool{"offset=0@sum": true, "trailing-word@wire": false} {
		i := slices.IndexFunc(job.Damaged, func(p suite.DamagedWire) bool { return p.Name == name })
		d := &Divergence{Job: job, Check: CheckPolicy, Symptom: wrongValue,
			Seen: Observation{Check: CheckPolicy, Index: i}}
		if known.mask(d) != isMasked {
			t.Errorf("%s: want masked to be %t", name, isMasked)
		}
	}
}
