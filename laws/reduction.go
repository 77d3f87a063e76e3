package laws

import "example.com/abicheck/enum"

const (
	// reducedFrom is the least depth at which three placements stand for all. Below it, all of them take under a
	// second.
	reducedFrom = 5
	// reducedWords keeps those placements within what a state can hold.
	reducedWords = 1 << 13
)

// mayReduce reports whether the induction may run each production at three placements. The
// rules must do the same wherever they are placed, and no offset may wrap.
func (r *run) mayReduce(layouts *enum.Layouts) bool {
	isWorthIt := r.cfg.Bounds.Depth >= reducedFrom && !r.cfg.EveryPlacement
	fits := r.cfg.WordBits == 256 && layouts.LongestWire <= reducedWords
	return isWorthIt && fits && r.cfg.rulesShift()
}

func (c *Config) rulesShift() bool {
	if c.RulesShift != nil {
		return c.RulesShift()
	}
	return len(c.Rules.Changes()) == 0 // a test holds each dialect's own rules to it
}
