package diff

// A library's known list is written from thousands of cases, so its patterns have met each place where a bug shows.
// A compiler's is written from a few hundred, and its patterns are full of what those happened to have. They are
// therefore widened as they are written. That hides no change on the list's own cases, for which it has every answer.

import (
	"slices"
	"strings"
)

// leniencyPrefix opens what a pattern shows, if that is the leniency which a policy forbids.
const leniencyPrefix = "needs:"

// widened returns the pattern without what the run gave no evidence for. leniency is that of its group, if any.
func (p *pattern) widened(leniency string) *pattern {
	wide := *p
	switch {
	case p.scope == shapeScope:
		wide.needs = slices.DeleteFunc(slices.Clone(p.needs), isIncidental)
	case p.scope == siteScope && p.check == CheckPolicy:
		// One missing check lets a damage through at every node, with whatever value then happens to be there.
		wide.needs, wide.shows = []string{damageOfSite(p.needs[0])}, ""
		if leniency != "" {
			wide.shows = leniencyPrefix + leniency
		}
	}
	return &wide
}

// isIncidental reports whether a shrunk case may have the trait for no reason. Shrinking empties every array that it
// can, and never moves a branch to the front.
func isIncidental(trait string) bool {
	return trait == laterBranchTrait || strings.HasSuffix(trait, noneSuffix)
}

// damageOfSite takes the operation and the place off a name from [sitesOfWire].
func damageOfSite(site string) string {
	damage, _, _ := strings.Cut(site, "@")
	return damage[strings.LastIndex(damage, ":")+1:]
}
