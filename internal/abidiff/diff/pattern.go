package diff

import (
	"slices"
	"strings"

	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/internal/common/suite"
)

// A pattern says which divergences a shrunk one accounts for. Groups and known lists are made of them.
type pattern struct {
	check   string
	symptom Status
	scope   scope
	// needs has the traits that a case must have, or its site. shows is what its answer must show, if anything.
	needs []string
	shows string
	// variants has the names of those that it reaches. If it is empty, it reaches all.
	variants []string

	// entry is set if the pattern is from a known list, and group once it has met a divergence in this run.
	entry *knownEntry
	group *Group
}

// A scope says how far a pattern reaches.
type scope string

const (
	atomScope  scope = "atom"  // any case that holds such an atom
	shapeScope scope = "shape" // any case that holds such a shape
	siteScope  scope = "site"  // one sort of damaged wire, or of task
)

func (d *Divergence) scope() scope {
	isEchoed := d.Job.IsRoundTrip() || d.Job.Op == protocol.Resource
	switch {
	case d.Damaged() != nil || !isEchoed:
		return siteScope
	case d.Job.Type.Kind.IsAtom():
		return atomScope
	}
	return shapeScope
}

func (d *Divergence) caseTraits() traits {
	if d.traits == nil {
		d.traits = traitsOf(d.Job)
	}
	return d.traits
}

func (d *Divergence) variantNames() (names []string) {
	for _, variant := range d.Variants {
		names = append(names, hyphenated(variant))
	}
	return names
}

// listPrefix sets apart the damaged wires of an operation that decodes a list. Both operations on logs share one.
func listPrefix(op protocol.Op) string {
	if op.ReadsLog() {
		return "log:"
	}
	return string(op) + ":"
}

// sites names what was tried, the most exact name first. The others are for patterns that reach further.
func (d *Divergence) sites() []string {
	if p := d.Damaged(); p != nil {
		return sitesOfWire(&d.Job, p)
	}
	return []string{hyphenated(d.Job.Site())}
}

// sitesOfWire goes from an operation's own decoder to those that it is likely to call: that of an argument list,
// and that of one value. A bug in one of those is then one finding, and not one for each operation.
func sitesOfWire(job *Job, p *suite.DamagedWire) []string {
	damage := string(p.Damage)
	inPlace := damage + "@" + hyphenated(p.Place)
	switch {
	case job.Op == protocol.Resource:
		return []string{p.Name, damage}
	case job.ZeroSize():
		return []string{damage + "@" + zeroSizeTrait, inPlace, damage}
	case job.Op.DecodesList():
		return []string{listPrefix(job.Op) + inPlace, listPrefix(protocol.Arguments) + inPlace, inPlace, damage}
	}
	return []string{inPlace, damage}
}

// newPattern generalises a shrunk divergence. atomsMatter is for a shape.
func newPattern(d *Divergence, atomsMatter bool) *pattern {
	p := &pattern{check: d.Check, symptom: d.Symptom, scope: d.scope(), variants: d.variantNames()}
	aspects := ofKind | ofShape
	switch {
	case p.scope == siteScope:
		p.needs = d.sites()[:1]
		if isZeroSizeWire := d.Damaged() != nil && d.Job.ZeroSize(); !isZeroSizeWire {
			p.shows = d.effect().name
		}
		return p
	case p.scope == atomScope:
		aspects, p.shows = ofAtom, d.effect().name
	case d.Job.ZeroSize():
		aspects = ofZeroSize
	case atomsMatter:
		aspects |= ofAtom
	}
	if aspects&ofShape != 0 && len(d.Loci) > 0 {
		p.shows = d.Loci[0].term().name
	}
	p.needs = d.caseTraits().only(aspects)
	return p
}

// reaches reports whether the case is one that the pattern is about, whatever came of it.
func (p *pattern) reaches(d *Divergence) bool {
	if (p.scope == siteScope) != (d.scope() == siteScope) {
		return false
	}
	if p.scope == siteScope {
		return slices.Contains(d.sites(), p.needs[0])
	}
	return d.caseTraits().hasAll(p.needs)
}

// isLike reports whether the divergence has the pattern's check and symptom, and only in its variants.
func (p *pattern) isLike(d *Divergence) bool {
	if p.check != d.Check || p.symptom != d.Symptom {
		return false
	}
	isOther := func(variant string) bool { return !slices.Contains(p.variants, variant) }
	return len(p.variants) == 0 || !slices.ContainsFunc(d.variantNames(), isOther)
}

// matches reports whether a pattern that is like a divergence accounts for the whole of it.
func (p *pattern) matches(d *Divergence) bool {
	switch {
	case !p.reaches(d):
		return false
	case p.scope == siteScope:
		return p.showsAs(d)
	case p.scope == atomScope:
		// Where the wrong atoms can be told, each needs a pattern of its own.
		return d.leaves == nil && (p.shows == "" || d.scope() != atomScope)
	}
	return p.shows == "" || slices.ContainsFunc(d.Loci, func(l Locus) bool { return l.term().name == p.shows })
}

// showsAs reports whether a divergence at one of the pattern's sites has what the pattern shows.
func (p *pattern) showsAs(d *Divergence) bool {
	if leniency, isLeniency := strings.CutPrefix(p.shows, leniencyPrefix); isLeniency {
		return d.Leniency != nil && d.Leniency.String() == leniency
	}
	// An effect depends on the case, and a list is another case than the decoder of one value was given.
	isOfOtherDecoder := d.Job.Op.DecodesList() && p.needs[0] != d.sites()[0]
	return p.shows == "" || p.shows == d.effect().name || isOfOtherDecoder
}

// patterns is in the order in which they are tried.
type patterns []*pattern

func (all patterns) filter(keep func(*pattern) bool) (kept patterns) {
	for _, p := range all {
		if keep(p) {
			kept = append(kept, p)
		}
	}
	return kept
}

// explain returns what accounts for a divergence: one pattern, one for each wrong atom, or none.
func (all patterns) explain(d *Divergence) patterns {
	all = all.filter(func(p *pattern) bool { return p.isLike(d) })
	if found := all.explainLeaves(d); found != nil {
		return found
	}
	if i := slices.IndexFunc(all, func(p *pattern) bool { return p.matches(d) }); i >= 0 {
		return all[i : i+1]
	}
	return all.explainFurther(d)
}

// explainFurther returns a pattern about a damage that the wire's change has brought with it. Which words a moved
// offset leads to depends on the case, so without this one bug would show at ever new sites.
func (all patterns) explainFurther(d *Divergence) patterns {
	if len(all) == 0 || d.Damaged() == nil || d.Job.Op == protocol.Resource {
		return nil
	}
	for _, defect := range d.Damaged().Further(d.Job.Node) {
		sites := sitesOfWire(&d.Job, &suite.DamagedWire{Damage: defect.Damage, Place: defect.Place})
		i := slices.IndexFunc(all, func(p *pattern) bool {
			return p.scope == siteScope && slices.Contains(sites, p.needs[0])
		})
		if i >= 0 {
			return all[i : i+1]
		}
	}
	return nil
}

func (all patterns) explainLeaves(d *Divergence) (found patterns) {
	for _, l := range d.leaves {
		has, effect := traits{}, l.effect().name
		has.addAtom(l.typ, l.want)
		i := slices.IndexFunc(all, func(p *pattern) bool {
			return p.scope == atomScope && has.hasAll(p.needs) && (p.shows == "" || p.shows == effect)
		})
		if i < 0 {
			return nil
		}
		if !slices.Contains(found, all[i]) {
			found = append(found, all[i])
		}
	}
	return found
}

// showsSeparator comes between the needs of a pattern in a known list, and what it shows.
const showsSeparator = " = "

// String is the pattern as a known list has it.
func (p *pattern) String() string {
	return strings.TrimSuffix(strings.Join(p.needs, " ")+showsSeparator+p.shows, showsSeparator)
}
