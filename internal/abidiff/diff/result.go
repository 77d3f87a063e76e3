package diff

import (
	"slices"

	"example.com/abicheck/model"
)

// A result is what is kept of a job's answer, from which to write a known list.
type result struct {
	job   *Job
	found []*Divergence
	// agreed has the observations that are no divergence, without their bytes and values.
	agreed Answer
	// disputed has the others. It keeps those whose divergences are dropped from a recheck's result.
	disputed Answer
	// forbidden has those of them that are accepted against the policy.
	forbidden Answer
	// decoders has the variants that were given the case to decode, and misdirected those with a wrong dispatch.
	decoders, misdirected []string
}

func newResult(job *Job, answer Answer, found []*Divergence) result {
	kept := result{job: job, found: found}
	for _, d := range found {
		kept.disputed = append(kept.disputed, Observation{Check: d.Seen.Check, Index: d.Seen.Index})
	}
	isSound := sound(*job, answer)
	for _, o := range answer {
		wasJudged := o.Check != CheckPolicy || isSound
		bare := Observation{Check: o.Check, Index: o.Index, Variant: o.Variant, Status: o.Status}
		if o.Check == CheckDecode {
			kept.decoders = append(kept.decoders, o.Variant)
		}
		i := slices.IndexFunc(found, func(d *Divergence) bool { return d.includes(o) })
		switch {
		case o.Status == Misdirected:
			kept.misdirected = append(kept.misdirected, o.Variant)
		case i >= 0 && found[i].Leniency != nil:
			kept.forbidden = append(kept.forbidden, bare)
		case i < 0 && wasJudged:
			kept.agreed = append(kept.agreed, bare)
		}
	}
	return kept
}

// unspokenKeys returns the requests that a compiler got right without an observation to say so: the case compiled,
// and each variant's call reached its method.
func (r result) unspokenKeys() (keys []string) {
	if slices.ContainsFunc(r.disputed, func(o Observation) bool { return o.Check == CheckCompile }) {
		return nil
	}
	compiling := &Divergence{Job: *r.job, Seen: Observation{Check: CheckCompile}}
	keys = append(keys, compiling.requestKey(""))
	call := &Divergence{Job: *r.job, Symptom: Misdirected, Seen: Observation{Check: CheckDecode}}
	if call.scope() == siteScope {
		return keys
	}
	for _, variant := range r.decoders {
		if !slices.Contains(r.misdirected, variant) {
			keys = append(keys, call.requestKey(variant))
		}
	}
	return keys
}

// includes reports whether the observation is one of those that the divergence stands for.
func (d *Divergence) includes(o Observation) bool {
	isSameSort := (o.Status == Misdirected) == (d.Seen.Status == Misdirected)
	// An adapter's usual way has no name and comes first. It may be right where another way is wrong.
	isSameWay := o.Variant == d.Seen.Variant || slices.Contains(d.Variants, o.Variant)
	return o.sharesQuestion(d.Seen) && isSameSort && isSameWay
}

// agreements returns the right answers as divergences whose symptom is Answered, so that patterns can be tried on them.
func (r result) agreements(withDamaged bool) (all []*Divergence) {
	var has traits
	for _, o := range r.agreed {
		if o.Check == CheckPolicy && !withDamaged {
			continue
		}
		d := &Divergence{Job: *r.job, Check: o.Check, Symptom: Answered, Seen: o, traits: has}
		if d.scope() != siteScope {
			has = d.caseTraits()
		}
		all = append(all, d)
	}
	return all
}

// A Lax target has variants whose decoders are meant to accept more than its own policy does.
type Lax interface {
	// Policies has the policy of each such variant.
	Policies() map[string]model.Policy
}

// A Partial target has ways to use the ABI that are not checked.
type Partial interface {
	// Unchecked names them, for the report.
	Unchecked() []string
}

// judge holds each variant to its policy.
func (r *runner) judge(job Job, answer Answer) []*Divergence {
	policyOf := func(o Observation) *model.Policy {
		if own, isLax := r.VariantPolicies[o.Variant]; isLax && o.Check == CheckPolicy {
			return &own
		}
		return nil
	}
	isLaxReading := func(o Observation) bool { return policyOf(o) != nil }
	if !slices.ContainsFunc(answer, isLaxReading) {
		return divergences(job, answer, r.Policy)
	}
	rest := slices.DeleteFunc(slices.Clone(answer), isLaxReading)
	found := divergences(job, rest, r.Policy)
	for _, o := range answer {
		d := &Divergence{Job: job, Check: o.Check, Seen: o, Variants: []string{o.Variant}}
		if !isLaxReading(o) {
			continue
		}
		if d.Symptom = d.judge(answer, policyOf(o)); d.Symptom != Answered {
			found = append(found, d)
		}
	}
	return found
}
