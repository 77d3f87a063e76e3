package diff

import (
	"context"
	"slices"

	"example.com/abicheck/enum"
)

// A Group is the divergences that have one cause, and are all known or all new.
type Group struct {
	Cause Cause
	Known bool
	// Smallest has the group's shrunk cases, smallest first. Cases counts all that it accounts for.
	Smallest []*Divergence
	Cases    int

	patterns patterns
	// variants has the names of those in which it was seen.
	variants []string
}

// settle puts each pending divergence in a group, shrinking those that no pattern accounts for.
func (r *runner) settle(ctx context.Context) {
	// An entry's own case comes first, so that its group has the same name in every run. Zero-size types come last,
	// so that they are blamed only for what nothing else explains.
	var own, plain, zeroSize []*Divergence
	for _, d := range r.pending {
		switch {
		case r.owner[d] != nil:
			own = append(own, d)
		case d.Job.ZeroSize():
			zeroSize = append(zeroSize, d)
		default:
			plain = append(plain, d)
		}
	}
	r.pending = slices.Concat(own, plain, zeroSize)
	for len(r.pending) > 0 {
		wave := r.nextWave()
		shrunk := slices.Clone(wave)
		var err error
		if r.shrinksLeft > 0 && ctx.Err() == nil {
			r.shrinksLeft -= len(wave)
			err = r.shrinkTogether(ctx, shrunk)
		}
		for i, d := range shrunk {
			r.fileNew(d, wave[i], err == nil && r.atomsMatter(ctx, d))
		}
		r.stop(ctx, err)
	}
}

// nextWave takes the smallest unexplained divergences, no two of them alike.
func (r *runner) nextWave() (wave []*Divergence) {
	size := 1
	if r.info.Compiler {
		size = compilerWave
	}
	var (
		later []*Divergence
		taken patterns
	)
	for len(r.pending) > 0 && len(wave) < size {
		d := r.pending[0]
		r.pending = r.pending[1:]
		if r.fileAsKnown(d) {
			continue
		}
		r.outcome.isNew[d] = true
		switch found := r.patterns.filter(isOfThisRun).explain(d); {
		case found != nil:
			r.fileUnder(found, d)
		case d.scope() != shapeScope: // there is nothing to shrink
			r.fileNew(d, d, true)
		case taken.explain(d) != nil:
			later = append(later, d)
		default:
			wave, taken = append(wave, d), append(taken, newPattern(d, false))
		}
	}
	if len(later) > 0 {
		r.pending = append(later, r.pending...)
	}
	return wave
}

func isOfThisRun(p *pattern) bool { return p.entry == nil }

// fileAsKnown reports whether the known list accounts for the divergence, and if so counts it.
func (r *runner) fileAsKnown(d *Divergence) bool {
	if r.isUnlisted(d) {
		return false
	}
	// An entry that seems fixed is tried last, since its patterns may also fit the bugs that remain.
	tiers := []func(*pattern) bool{
		func(p *pattern) bool { return p.entry != nil && p.entry == r.owner[d] },
		func(p *pattern) bool { return p.entry != nil && !r.outcome.seemsFixed(p.entry) },
		func(p *pattern) bool { return p.entry != nil },
	}
	for _, isTried := range tiers {
		if found := r.patterns.filter(isTried).explain(d); found != nil {
			r.fileUnder(found, d)
			return true
		}
	}
	if !r.Known.Triggers.mask(d) {
		return false
	}
	r.outcome.Masked++
	return true
}

// fileUnder counts a divergence that patterns account for, in the first one's group.
func (r *runner) fileUnder(found patterns, d *Divergence) {
	for _, p := range found {
		r.outcome.met[p.entry] = true
	}
	p := found[0]
	if p.entry != nil && r.ofEntry[p.entry] == nil {
		r.openGroup(p.entry, d)
	}
	p.group.Cases++
	for _, variant := range d.variantNames() {
		if !slices.Contains(p.group.variants, variant) {
			p.group.variants = append(p.group.variants, variant)
		}
	}
}

// openGroup gives an entry of the known list its group, which is named after its first case.
func (r *runner) openGroup(e *knownEntry, first *Divergence) {
	g := r.groupOf(first.cause(), true)
	g.add(first)
	for _, p := range r.patternsOf(e) {
		p.group = g
		g.patterns = append(g.patterns, p)
	}
	r.ofEntry[e] = g
}

func (r *runner) groupOf(cause Cause, known bool) *Group {
	i := slices.IndexFunc(r.outcome.Groups, func(g *Group) bool { return g.Cause == cause && g.Known == known })
	if i < 0 {
		i, r.outcome.Groups = len(r.outcome.Groups), append(r.outcome.Groups, &Group{Cause: cause, Known: known})
	}
	return r.outcome.Groups[i]
}

// fileNew records that the original divergence shrank to d.
func (r *runner) fileNew(d, original *Divergence, atomsMatter bool) {
	g := r.groupOf(d.cause(), false)
	g.Cases++
	g.add(d)
	made := patterns{newPattern(d, atomsMatter)}
	if made.explain(original) == nil && d.scope() == shapeScope {
		// Shrinking brought in a trait that the original lacks, such as an empty array, so that is no part of the
		// cause.
		made[0].needs = slices.DeleteFunc(made[0].needs, func(trait string) bool {
			return original.caseTraits()[trait] == 0 && d.caseTraits()[trait] != ofKind
		})
		made = append(made, newPattern(d, atomsMatter))
	}
	if made.explain(original) == nil && original.scope() == shapeScope {
		made = append(made, newPattern(original, true))
	}
	for _, p := range made {
		p.group = g
	}
	r.patterns, g.patterns = append(r.patterns, made...), append(g.patterns, made...)
}

// add keeps the group's cases in order. Among atoms and sites the suite's own order is the more telling.
func (g *Group) add(d *Divergence) {
	at := len(g.Smallest)
	if d.scope() == shapeScope {
		at, _ = slices.BinarySearchFunc(g.Smallest, d, func(a, b *Divergence) int {
			return enum.Compare(a.Job.Case, b.Job.Case)
		})
	}
	g.Smallest = slices.Insert(g.Smallest, at, d)
}
