package diff

import (
	"cmp"
	"slices"
	"strings"

	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/internal/common/suite"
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
	if name == "" {
		return ""
	}
	return cmp.Or(s.statusOf(inVariant(name, o)), s.statusOf(name))
}

func (s *stance) statusOf(word string) Status {
	switch {
	case slices.Contains(strings.Fields(s.Accepts), word):
		return Answered
	case slices.Contains(strings.Fields(s.Refuses), word):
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

// withSilentWays adds the ways that the stance names and the answer lacks. An adapter leaves out a way that agrees
// with its usual one.
func (s *stance) withSilentWays(r result, allowed Answer) Answer {
	for word := range strings.FieldsSeq(s.Accepts + " " + s.Refuses) {
		name, way, _ := strings.Cut(word, ":")
		isIn := func(variant string) func(Observation) bool {
			return func(o Observation) bool { return choiceName(r.job, o) == name && hyphenated(o.Variant) == variant }
		}
		usual := slices.IndexFunc(allowed, isIn(""))
		diverges := slices.ContainsFunc(r.disputed, func(o Observation) bool { return choiceName(r.job, o) == name })
		if usual >= 0 && !diverges && !slices.ContainsFunc(allowed, isIn(way)) {
			silent := allowed[usual]
			silent.Variant = way
			allowed = append(allowed, silent)
		}
	}
	return allowed
}

// changes returns the answers that are allowed, and are not the stance's.
func (s *stance) changes(r result, answer Answer) (found []*Divergence) {
	allowed := slices.DeleteFunc(slices.Clone(answer), func(o Observation) bool {
		isSame := func(a Observation) bool { return a.sharesQuestion(o) && a.Variant == o.Variant }
		return !slices.ContainsFunc(r.agreed, isSame)
	})
	for _, o := range s.withSilentWays(r, allowed) {
		was := s.was(r.job, o)
		if was == "" || was == o.Status {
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
	switch {
	case job.Origin == suite.OfDamagedLists: // these are chosen already
		site.site = job.Site() + job.dataText()
	case job.Op != "":
		site.site = job.Site()
	case !job.Type.Kind.IsAtom(): // each width is tried alone, and one of each kind inside other types
		site.name = withoutWidth(name)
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
		// A wire is listed with all its variants or not at all, since one that is not named counts as the usual way.
		choices, isWanted := r.choices(), map[string]bool{}
		for _, c := range choices {
			wasListed := byCase[name] != nil && byCase[name].was(r.job, c.Observation) != ""
			if wasListed || !seen[c.site] {
				isWanted[c.name], seen[c.site] = true, true
			}
		}
		words := map[Status][]string{}
		for _, c := range choices {
			if isWanted[c.name] {
				words[c.Status] = append(words[c.Status], c.word)
			}
		}
		if kept := byCase[name].stillAccepted(r); kept != nil {
			words[Answered] = append(words[Answered], kept...)
		}
		if len(words) > 0 {
			all = append(all, &stance{name, sortedWords(words[Answered]), sortedWords(words[Refused])})
		}
	}
	return all
}

// stillAccepted returns the stance's words for the wires that only this run's policy forbids. s may be nil.
func (s *stance) stillAccepted(r result) (words []string) {
	for _, o := range r.forbidden {
		if s == nil || s.was(r.job, o) != Answered {
			continue
		}
		word := choiceName(r.job, o)
		if own := inVariant(word, o); s.statusOf(own) != "" {
			word = own
		}
		words = append(words, word)
	}
	return words
}

// A choice is an answer where another would have been as right.
type choice struct {
	Observation
	// word is the name as a stance has it, with the variant if that is needed.
	name, word string
	site       stanceSite
}

func (r result) choices() (all []choice) {
	for _, o := range r.agreed {
		name := choiceName(r.job, o)
		if name == "" {
			continue
		}
		c := choice{o, name, name, siteOfChoice(r.job, name, o.Status == Answered)}
		if r.needsVariant(o) {
			c.word, c.site.name = inVariant(name, o), inVariant(c.site.name, o)
		}
		all = append(all, c)
	}
	return all
}

// needsVariant reports whether the bare name would say something wrong. It speaks for every variant that is not
// named, so it goes to a library's usual way, or to a compiler whose variants agree.
func (r result) needsVariant(o Observation) bool {
	if slices.ContainsFunc(r.disputed, o.sharesQuestion) {
		return true
	}
	return o.Variant != "" && slices.ContainsFunc(r.agreed, func(other Observation) bool {
		return o.sharesQuestion(other) && other.Status != o.Status
	})
}

func sortedWords(words []string) string {
	slices.Sort(words)
	return strings.Join(slices.Compact(words), " ")
}
