package diff

import (
	"errors"
	"slices"
	"strings"

	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/model"
)

// A ProfileEntry is what a target does with one form of wire that is no encoding.
// It shows the smallest such wire that the target accepts, or else the smallest.
type ProfileEntry struct {
	Form     string `json:"form"`
	Where    string `json:"where"`
	ZeroSize bool   `json:"zeroSize,omitempty"`
	Type     string `json:"type"`
	Wire     string `json:"wire"`
	// Leniency is the first that the wire needs, and Model is the lenient decoder's value.
	Leniency string `json:"leniency,omitempty"`
	Model    string `json:"model"`
	// AcceptedIn lists the variants that accept it, if the target has variants.
	Accepted   bool     `json:"accepted"`
	AcceptedIn []string `json:"acceptedIn,omitempty"`
	// Returned is the target's value, or its reason for refusing.
	Returned string `json:"returned"`
	// ValuesPerWord is set for a costly wire that is accepted.
	ValuesPerWord int `json:"valuesPerWord,omitempty"`

	site profileSite
	// isDivergence is set if the target's answer is not allowed.
	isDivergence bool
}

// A profileSite is what a profile has one entry for.
type profileSite struct {
	// name is the damaged wire's, and task the site of its task, if that is more than one value's.
	name, task            string
	isZeroSize, isOfLists bool
}

// ofAnyWidth is the same for uint8 and uint16.
func (s profileSite) ofAnyWidth() profileSite {
	s.name = withoutWidth(s.name)
	return s
}

// withoutWidth takes the name of a damaged wire, which ends in the sort of node that is changed.
func withoutWidth(name string) string { return strings.TrimRight(name, "0123456789") }

// A Reading is what a target made of one damaged wire. Type and Wire identify it across targets.
type Reading struct {
	Form, Family, Where, Type, Wire string
	ZeroSize                        bool
	// Leniency is the first that the wire needs.
	Leniency string
	// Returned is the whole value in the notation if Accepted is set, and else the refusal or crash.
	Accepted bool
	Returned string
	// Variant is set for a compiler, which has a reading for each.
	Variant string
}

// profile counts the damaged wires, and notes what a library's usual way or a compiler's variants made of them.
func (r *runner) profile(job Job, answer Answer, found []*Divergence) {
	for i, damaged := range job.Damaged {
		isOfWire := func(o Observation) bool { return o.Check == CheckPolicy && o.Index == i && !r.isOtherWay(o) }
		seen := slices.DeleteFunc(slices.Clone(answer), func(o Observation) bool { return !isOfWire(o) })
		if len(seen) == 0 {
			continue
		}
		r.outcome.DamagedWires++
		if sound(job, answer) {
			entry := r.read(job, damaged, seen)
			entry.isDivergence = slices.ContainsFunc(found, func(d *Divergence) bool { return isOfWire(d.Seen) })
			r.keepEntry(entry)
		}
	}
}

// read notes what each variant made of a damaged wire, and sums that up.
func (r *runner) read(job Job, damaged suite.DamagedWire, seen []Observation) ProfileEntry {
	entry := r.profileEntry(job, damaged)
	for _, o := range seen {
		accepts, text := o.Status == Answered || o.Status == Garbled, returned(job.Type, o)
		if !entry.Accepted && (accepts || entry.Returned == "") {
			entry.Returned = markup.Clip(text, 200)
		}
		entry.Accepted = entry.Accepted || accepts
		if accepts && o.Variant != "" {
			entry.AcceptedIn = append(entry.AcceptedIn, o.Variant)
		}
		if job.Op == protocol.Resource {
			entry.ValuesPerWord = max(entry.ValuesPerWord, valuesPerWord(o, damaged.Wire))
			continue
		}
		if entry.site.isOfLists { // targets are compared on one value
			continue
		}
		r.outcome.Readings = append(r.outcome.Readings, Reading{damaged.Form, damaged.Family, damaged.Where, entry.Type,
			entry.Wire, entry.ZeroSize, entry.Leniency, accepts, text, o.Variant})
	}
	return entry
}

// keepEntry keeps the first of a site's entries that tell the most.
func (r *runner) keepEntry(entry ProfileEntry) {
	k := slices.IndexFunc(r.outcome.Profile, func(e ProfileEntry) bool { return e.site == entry.site })
	if k < 0 {
		r.outcome.Profile = append(r.outcome.Profile, entry)
	} else if entry.tellsMoreThan(r.outcome.Profile[k]) {
		r.outcome.Profile[k] = entry
	}
}

// tellsMoreThan puts a wire that is accepted first, and of those one that is a divergence. A wrong reading of a small
// value may give the right one by luck.
func (e ProfileEntry) tellsMoreThan(other ProfileEntry) bool {
	return e.Accepted && (!other.Accepted || e.isDivergence && !other.isDivergence)
}

// withoutEchoes keeps an entry on a list only if the wire is accepted there, and is not as one value.
func withoutEchoes(profile []ProfileEntry) []ProfileEntry {
	isAcceptedAlone := map[profileSite]bool{}
	for _, e := range profile {
		isAcceptedAlone[e.site] = e.Accepted
	}
	return slices.DeleteFunc(profile, func(e ProfileEntry) bool {
		return e.site.isOfLists && (!e.Accepted || isAcceptedAlone[profileSite{name: e.site.name}])
	})
}

func (r *runner) profileEntry(job Job, damaged suite.DamagedWire) ProfileEntry {
	entry := ProfileEntry{Form: damaged.Form, Where: damaged.Where, ZeroSize: suite.ZeroSize(job.Type),
		Type: r.info.Dialect.Format(job.Type), Wire: suite.Hex(damaged.Wire), Model: "none: past the work limit"}
	entry.site = profileSite{damaged.Name, job.Site(), entry.ZeroSize, job.Origin == suite.OfDamagedLists}
	if entry.site.isOfLists {
		entry.site.task = listPrefix(job.Op)
		entry.Where += " of " + listWords(job.Op)
	}
	if v, err := modelDecode(job.Node, damaged.Wire, model.Lenient); err == nil {
		entry.Model = markup.Clip(model.FormatValue(job.Type, v), 200)
	}
	_, err := modelDecode(job.Node, damaged.Wire, model.Strict)
	if refusal, ok := errors.AsType[*model.Refusal](err); ok {
		entry.Leniency = refusal.Leniency.String()
	}
	return entry
}

// returned prints what a target made of a wire.
func returned(t *model.Type, o Observation) string {
	switch {
	case o.Status != Answered:
		return string(o.Status) + ": " + o.Message
	case o.Value == nil:
		return "bytes that are no value: " + suite.Hex(o.Wire)
	}
	if nodes := o.Value.Nodes(); nodes > suite.WireWork {
		return markup.Count(nodes, "value")
	}
	return model.FormatValue(t, o.Value)
}
