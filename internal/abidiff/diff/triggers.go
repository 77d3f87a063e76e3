package diff

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/model"
)

// triggers has, for each check and variant of a compiler, sets of one or two traits that no right answer had.
//
// A compiler's bugs overwrite words, so in a large case one of them shows in many ways, and two together in more.
// No pattern foresees them all, and shrinking each would take minutes. But a case with a trigger diverges whatever
// else is wrong, so it is no evidence of a change.
type triggers map[string][]string

// minEvidence is the fewest cases from which triggers are learnt. With fewer, nearly any trait would pass for one.
const minEvidence = 50

// check refuses a trigger with no trait, which every case would have.
func (t triggers) check() error {
	isBlank := func(set string) bool { return strings.TrimSpace(set) == "" }
	for _, sets := range t {
		if slices.ContainsFunc(sets, isBlank) {
			return errors.New(`"triggers" has an empty one`)
		}
	}
	return nil
}

// triggerKey names a check in a variant. A call's dispatch is a check of its own here.
func triggerKey(check string, isDispatch bool, variant string) string {
	if isDispatch {
		check = symptomNames[Misdirected]
	}
	return strings.TrimSuffix(check+"/"+hyphenated(variant), "/")
}

func (d *Divergence) triggerKeys() (keys []string) {
	for _, variant := range append([]string{d.Seen.Variant}, d.Variants...) {
		keys = append(keys, triggerKey(d.Check, d.Symptom == Misdirected, variant))
	}
	return slices.Compact(keys)
}

// mask reports whether the case has a trigger in every variant in which it diverges.
func (t triggers) mask(d *Divergence) bool {
	if len(t) == 0 {
		return false
	}
	if d.scope() == siteScope {
		return t.maskReading(d)
	}
	return t.areAllIn(detailedTraits(d.Job), d.triggerKeys())
}

func (t triggers) areAllIn(has traits, keys []string) bool {
	return !slices.ContainsFunc(keys, func(key string) bool { return !has.hasAny(t[key]) })
}

// maskReading reports whether a damaged wire holds something that the decoder always gets wrong. The case itself may
// lack that, since a changed offset or tag can lead to another branch.
func (t triggers) maskReading(d *Divergence) bool {
	if d.Damaged() == nil || !d.Job.IsRoundTrip() {
		return false
	}
	asDecoding := &Divergence{Check: CheckDecode, Seen: d.Seen, Variants: d.Variants}
	return slices.ContainsFunc(d.Damaged().Readings(d.Job.Node), func(reading suite.Reading) bool {
		return t.areAllIn(traitsOfReading(d.Job, reading), asDecoding.triggerKeys())
	})
}

// traitsOfReading has at least the nodes that were read, where a length that is far too large leaves no value.
func traitsOfReading(job Job, reading suite.Reading) traits {
	has := traits{}
	if reading.Value != nil {
		job.Value = *reading.Value
		has = detailedTraits(job)
	}
	for _, visit := range reading.Trace.Visits {
		has[onPath(visit.Node.Type())] = ofDetail
	}
	return has
}

// onPath names the trait of a case whose value goes through such a node, and does not only have it in its type.
func onPath(t *model.Type) string { return "value:" + kindOf(t).name }

func (s traits) hasAny(sets []string) bool {
	return slices.ContainsFunc(sets, func(set string) bool { return s.hasAll(strings.Fields(set)) })
}

// evidence has the traits of the cases that were right and wrong in one check and variant.
type evidence struct{ right, wrong []traits }

func gather(results []result) map[string]evidence {
	all := map[string]evidence{}
	for _, r := range results {
		if !r.job.IsRoundTrip() {
			continue
		}
		isWrong := map[string]bool{CheckCompile: false}
		for _, o := range r.agreed {
			isWrong[triggerKey(o.Check, false, o.Variant)] = false
			if o.Check == CheckDecode {
				isWrong[triggerKey(o.Check, true, o.Variant)] = false
			}
		}
		for _, d := range r.found {
			for _, key := range d.triggerKeys() {
				isWrong[key] = d.Damaged() == nil
			}
		}
		has := detailedTraits(*r.job)
		for key, wrong := range isWrong {
			e := all[key]
			if wrong {
				e.wrong = append(e.wrong, has)
			} else {
				e.right = append(e.right, has)
			}
			all[key] = e
		}
	}
	return all
}

// learn drops the triggers that a right answer refutes, and adds others until every wrong answer that can have one
// does.
func (t triggers) learn(results []result) triggers {
	learnt := triggers{}
	maps.Copy(learnt, t)
	for key, e := range gather(results) {
		sets := slices.DeleteFunc(slices.Clone(t[key]), e.refutes)
		for len(results) >= minEvidence {
			e.wrong = slices.DeleteFunc(e.wrong, func(has traits) bool { return has.hasAny(sets) })
			best, found := e.best()
			if !found {
				break
			}
			sets = append(sets, best)
		}
		if learnt[key] = sets; len(sets) == 0 {
			delete(learnt, key)
		}
	}
	return learnt
}

func (e evidence) refutes(set string) bool {
	needs := strings.Fields(set)
	return slices.ContainsFunc(e.right, func(has traits) bool { return has.hasAll(needs) })
}

// best returns the set that the most wrong answers have, and no right one. Of equals it takes the shortest.
func (e evidence) best() (string, bool) {
	support := map[string]int{}
	for _, has := range e.wrong {
		names := has.only(ofKind | ofShape | ofDetail)
		for i, first := range names {
			support[first]++
			for _, second := range names[i+1:] {
				support[first+" "+second]++
			}
		}
	}
	sets := slices.SortedFunc(maps.Keys(support), func(a, b string) int {
		return cmp.Or(support[b]-support[a], strings.Count(a, " ")-strings.Count(b, " "), cmp.Compare(a, b))
	})
	i := slices.IndexFunc(sets, func(set string) bool { return !e.refutes(set) })
	if i < 0 {
		return "", false
	}
	return sets[i], true
}

// detailedTraits adds the words of the job's wire, and what the path of its value has inside what.
func detailedTraits(job Job) traits {
	all, trace := traitsOf(job), traced(job)
	for i := range trace.Spans {
		s := &trace.Spans[i]
		if s.Role == model.RoleData || s.Len == 0 {
			continue
		}
		name := "word:" + locusOf(trace, s).term().name
		all[name] = ofDetail
		if s.Start > s.Base {
			all[name+":not-first"] = ofDetail
		}
	}
	all.addPath(job.Node, &job.Value, false)
	for _, sort := range sortsIn(job.Type) {
		all["type:"+sort] = ofDetail
	}
	return all
}

// addPath is told whether other members come after the node.
func (s traits) addPath(n *model.Node, v *model.Value, isFollowed bool) {
	t := n.Type()
	s[onPath(t)] = ofDetail
	if t.Kind.IsChoice() && isFollowed {
		s.addCount("followed-branch:padding", suite.Padding(n, v), ofDetail)
	}
	for i := range v.Items {
		part := itemNode(n, v, i)
		if t.Kind.IsList() && part.Frame().Dynamic {
			s["value:dynamic-element"] = ofDetail
		}
		if isTagged := t.Kind == model.Enum && len(t.Parts) > 1; isTagged { // the tag hashes its payload's whole type
			for _, sort := range sortsIn(part.Type()) {
				s["payload:"+sort] = ofDetail
			}
		}
		s.addPath(part, &v.Items[i], isFollowed || i < len(v.Items)-1)
	}
}

// sortsIn names the constructors in a type. A flag is a sort of its own.
func sortsIn(t *model.Type) (sorts []string) {
	suite.Has(t, func(part *model.Type) bool {
		if suite.IsFlag(part) {
			sorts = append(sorts, "flag")
		}
		if !part.Kind.IsAtom() {
			sorts = append(sorts, hyphenated(part.Kind.String()))
		}
		return false
	})
	return sorts
}
