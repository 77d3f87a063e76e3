package laws

import (
	"path"
	"reflect"
	"runtime"
	"strings"

	"example.com/abicheck/enum"
	"example.com/abicheck/laws/internal/affine"
	"example.com/abicheck/model"
)

const (
	// reducedFrom is the least depth at which three placements stand for all. Below it, all of them take under a
	// second.
	reducedFrom = 5
	// reducedWords keeps those placements within what a state can hold.
	reducedWords = 1 << 13
)

// mayReduce reports whether the induction may run each production at three placements. The rules
// must be the dialect's own, since only their source is at hand, and no offset may wrap.
func (r *run) mayReduce(layouts *enum.Layouts) bool {
	isWorthIt := r.cfg.Bounds.Depth >= reducedFrom && !r.cfg.EveryPlacement
	fits := r.cfg.WordBits == 256 && layouts.LongestWire <= reducedWords
	return isWorthIt && fits && len(r.cfg.Rules.Changes()) == 0 && onlyAddPositions(r.cfg.Rules) == nil
}

func onlyAddPositions(rules model.Rules) error {
	var names []string
	for _, form := range rules.Dialect.Forms() {
		rule := rules.Of(form)
		names = append(names, nameOf(reflect.ValueOf(rule.Encode)), nameOf(reflect.ValueOf(rule.Decode)))
	}
	return affine.Check(model.RuleSource(), names)
}

func nameOf(function reflect.Value) string {
	return strings.TrimPrefix(path.Base(runtime.FuncForPC(function.Pointer()).Name()), "model.")
}
