package ownscope

import (
	"errors"
	"fmt"

	"example.com/abicheck/internal/core/exhibit"
	"example.com/abicheck/internal/core/guarded"
	"example.com/abicheck/model"
)

// A rerun returns the witness that e's inputs make now, or nil if they make none.
type rerun func(rules model.Rules, e exhibit.Exhibit) (*exhibit.Exhibit, error)

var reruns = map[exhibit.WitnessKind]struct {
	run       rerun
	needsTwin bool
}{
	exhibit.RoundTrip:    {rerunRoundTrip, false},
	exhibit.RunLength:    {rerunLong, false},
	exhibit.TwoWires:     {rerunWires, true},
	exhibit.OneSignature: {rerunSignatures, true},
	exhibit.OneSelector:  {rerunSelectors, true},
	exhibit.OnePacking:   {rerunPacking, true},
	exhibit.TwoValues:    {rerunTwoValues, true},
	exhibit.OneTopic:     {rerunTopics, true},
}

// Rerun runs a witness's inputs under the rules. It returns nil if they no longer show anything.
func Rerun(rules model.Rules, e exhibit.Exhibit) (now *exhibit.Exhibit, err error) {
	defer guarded.Catch(&err)
	kind, known := reruns[e.Kind]
	switch {
	case !known:
		return nil, fmt.Errorf("unknown kind %q", e.Kind)
	case kind.needsTwin && e.Twin == nil:
		return nil, errors.New("it has no twin")
	}
	return kind.run(rules, e)
}
