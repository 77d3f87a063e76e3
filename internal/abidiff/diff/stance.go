package diff

import (
	"slices"
	"strings"

	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/model"
)

// The symptoms of a change in what a target accepts, where both answers are allowed.
const (
	nowAccepted Status = "newly accepted"
	nowRefused  Status = "newly refused"
)

// A stance has the damaged wires of one case that a target accepts, and those that it refuses. Each is a list of
// their names, with spaces between them. Where variants disagree, a name is followed by a colon and the variant.
type stance struct {
	caseName
	Accepts string `json:"accepts,omitempty"`
	Refuses string `json:"refuses,omitempty"`
}

// itself is the name in a stance of a task that a target may refuse, such as an unusual spelling.
const itself = "itself"

// choiceName returns the name of an observation in a stance, or nothing if a target has no choice there.
// A costly wire has none, since whether that is refused may depend on the machine.
func choiceName(job *Job, o Observation) string {
	switch {
	case o.Check != CheckPolicy && job.MayBeRefused():
		return itself
	case o.Check != CheckPolicy || job.Op == protocol.Resource:
		return ""
	}
	return hyphenated(job.Damaged[o.Index].Name)
}

func inVariant(name string, o Observation) string { return name + ":" + hyphenated(o.Variant) }

// was returns the status that the stance records for an observation, or nothing.
func (s *stance) was(job *Job, o Observation) Status {
	name := choiceName(job, o)
	has := func(list string) bool {
		names := strings.Fields(list)
		return slices.Contains(names, name) || slices.Contains(names, inVariant(name, o))
	}
	switch {
	case name == "":
		return ""
	case has(s.Accepts):
		return Answered
	case has(s.Refuses):
		return Refused
	}
	return ""
}

// contradicts reports whether the divergence is a change from the stance, whose answers were all allowed. A wire that
// is still accepted, and is only forbidden by this run's policy, is none.
func (s *stance) contradicts(d *Divergence) bool {
	for _, variant := range append([]string{d.Seen.Variant}, d.Variants...) {
		o := d.Seen
		o.Variant = variant
		if was := s.was(&d.Job, o); was == Refused || was == Answered && d.Leniency == nil {
			return true
		}
	}
	return false
}

// wireNames returns those that the stance speaks of.
func (s *stance) wireNames() (names []string) {
	for word := range strings.FieldsSeq(s.Accepts + " " + s.Refuses) {
		name, _, _ := strings.Cut(word, ":")
		names = append(names, name)
	}
	return names
}

// changes returns the answers that are allowed, and are not the stance's.
func (s *stance) changes(r result, answer Answer) (found []*Divergence) {
	for _, o := range answer {
		was := s.was(r.job, o)
		isAllowed := slices.ContainsFunc(r.agreed, func(a Observation) bool {
			return a.Check == o.Check && a.Index == o.Index && a.Variant == o.Variant
		})
		if was == "" || was == o.Status || !isAllowed {
			continue
		}
		d := &Divergence{Job: *r.job, Check: o.Check, Symptom: nowAccepted, Seen: o}
		if was == Answered {
			d.Symptom = nowRefused
		}
		i := slices.IndexFunc(found, func(e *Divergence) bool { return e.alike(d) && e.Seen.Index == o.Index })
		if i < 0 {
			i, found = len(found), append(found, d)
		}
		if o.Variant != "" {
			found[i].Variants = append(found[i].Variants, o.Variant)
		}
	}
	return found
}

// A stanceSite is a sort of choice. A list has the first wire of each.
type stanceSite struct {
	name, site string
	// outermost is the case's kind. A decoder may check an atom in one place and not in another.
	outermost model.Kind
	accepted  bool
}

func siteOfChoice(job *Job, name string, accepted bool) stanceSite {
	site := stanceSite{name: name, outermost: job.Type.Kind, accepted: accepted}
	if !job.IsRoundTrip() {
		site.site = job.Site()
	} else if !job.Type.Kind.IsAtom() { // each width is tried alone, and one of each kind inside other types
		site.name = strings.TrimRight(name, "0123456789")
	}
	return site
}

// maxStanceText is the length of the longest case in a stance, which keeps a list readable.
const maxStanceText = 300

// stancesOf returns the first choice of each sort that the target made, and all that an earlier list has.
func stancesOf(results []result, earlier []*stance) (all []*stance) {
	byCase := map[caseName]*stance{}
	for _, s := range earlier {
		byCase[s.caseName] = s
	}
	seen := map[stanceSite]bool{}
	for _, r := range results {
		if len(r.job.Damaged) == 0 && !r.job.MayBeRefused() {
			continue
		}
		name := r.job.name()
		if len(name.Type)+len(name.Value) > maxStanceText {
			continue
		}
		var accepts, refuses []string
		for _, o := range r.agreed {
			choice := choiceName(r.job, o)
			if choice == "" {
				continue
			}
			site := siteOfChoice(r.job, choice, o.Status == Answered)
			if r.isSplit(o) {
				site.name, choice = inVariant(site.name, o), inVariant(choice, o)
			}
			wasListed := byCase[name] != nil && byCase[name].was(r.job, o) != ""
			if seen[site] && !wasListed {
				continue
			}
			seen[site] = true
			if o.Status == Answered {
				accepts = append(accepts, choice)
			} else {
				refuses = append(refuses, choice)
			}
		}
		if accepts != nil || refuses != nil {
			all = append(all, &stance{name, sortedWords(accepts), sortedWords(refuses)})
		}
	}
	return all
}

// isSplit reports whether another variant gave another sort of answer to the same question.
func (r result) isSplit(o Observation) bool {
	isSame := func(other Observation) bool { return other.Check == o.Check && other.Index == o.Index }
	return slices.ContainsFunc(r.found, func(d *Divergence) bool { return isSame(d.Seen) }) ||
		slices.ContainsFunc(r.agreed, func(other Observation) bool { return isSame(other) && other.Status != o.Status })
}

func sortedWords(words []string) string {
	slices.Sort(words)
	return strings.Join(slices.Compact(words), " ")
}
