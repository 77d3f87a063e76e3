package prove

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/laws"
	"example.com/abicheck/model"
)

// This file says why a verdict is not green. One fault breaks many goals, in many steps and for many laws. So
// the leads are grouped by the rule that they blame, and each group speaks through its most telling lead.

// A lead is one thing that went wrong.
type lead struct {
	// form is the zero one if no form has a part in it, and the finding is if the lead was not looked into.
	form form
	finding
	laws []string
	// confirmed is set if the real codec fails on a case that was built from it, and tooLarge if none could be built.
	confirmed, tooLarge bool
	// isSample marks a failure of the cross-check, and isGap a part of the proof that was not done.
	isSample, isGap bool
	// needsDropped is set if the goal could have rested on the side condition that was dropped.
	needsDropped bool
	// rule is set for a lead that has no form.
	rule string
}

func (l lead) isLookedInto() bool { return l.says != "" }

func (l lead) rank() int {
	switch {
	case !l.isLookedInto():
		return 0
	case l.isSample:
		return 1
	case !l.confirmed:
		return 2
	}
	return 3
}

// leaveOpen makes every law incomplete, for a part of the proof that was not done.
func (j *judge) leaveOpen(l lead) {
	l.isGap = true
	for i := range j.result.Laws {
		if law := &j.result.Laws[i]; l.laws == nil || slices.Contains(l.laws, law.Name) {
			law.Unconfirmed = cmp.Or(law.Unconfirmed, l.says)
		}
	}
	if l.laws == nil {
		for _, law := range j.result.Laws {
			l.laws = append(l.laws, law.Name)
		}
	}
	j.leads = append(j.leads, l)
}

// findCauses fills in the result's causes, and gives each law that is left open the first of its own.
func (j *judge) findCauses() {
	leads := slices.Clone(j.leads)
	slices.SortStableFunc(leads, func(a, b lead) int {
		return cmp.Or(compareBools(j.isOwnFault(b), j.isOwnFault(a)), b.rank()-a.rank())
	})
	var causes []laws.Cause
	seen := map[string]int{} // the number of each key's cause, from 1
	for _, l := range leads {
		cause := j.causeOf(l)
		keys := j.keysOf(l, cause)
		known := slices.IndexFunc(keys, func(key string) bool { return seen[key] > 0 })
		mayFollowFromAnother := !j.isOwnFault(l) || l.isSample || !l.isLookedInto()
		index := len(causes)
		switch {
		case known >= 0:
			index = seen[keys[known]] - 1
		case mayFollowFromAnother && len(causes) > 0:
			index = 0
		default:
			causes = append(causes, cause)
		}
		for _, key := range keys {
			seen[key] = cmp.Or(seen[key], index+1)
		}
		causes[index].Laws = appendNew(causes[index].Laws, l.laws...)
	}
	j.result.Causes = slices.DeleteFunc(causes, func(c laws.Cause) bool { return c.Says == "" })
	for i, cause := range slices.Backward(j.result.Causes) {
		j.result.Causes[i].Laws = nil
		for k := range j.result.Laws {
			if law := &j.result.Laws[k]; slices.Contains(cause.Laws, law.Name) {
				j.result.Causes[i].Laws = append(j.result.Causes[i].Laws, law.Name)
				law.Unconfirmed = inOneLine(cause)
			}
		}
	}
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

func inOneLine(c laws.Cause) string {
	parts := slices.DeleteFunc([]string{c.Where, c.Rule, c.Says}, func(s string) bool { return s == "" })
	return strings.Join(parts, ": ")
}

// isOwnFault reports whether a lead is about a change. Any other may only follow from one.
func (j *judge) isOwnFault(l lead) bool {
	return l.rule != "" || l.form.rule != "" && j.Source.For(l.form.row).IsChanged()
}

// keysOf returns what leads with one cause share: a rule, a line, or the condition that was dropped.
func (j *judge) keysOf(l lead, cause laws.Cause) (keys []string) {
	rule, _, _ := strings.Cut(cause.Rule, ".")
	for _, key := range []string{rule, cause.Where} {
		if key != "" {
			keys = append(keys, key)
		}
	}
	if l.needsDropped {
		keys = append(keys, j.Drop.String())
	}
	return keys
}

func (j *judge) causeOf(l lead) laws.Cause {
	cause := laws.Cause{Says: l.says}
	isFailure := l.isLookedInto() && !l.isGap
	isAccountedFor := l.isSample || l.confirmed || l.needsDropped
	switch {
	case !isFailure || isAccountedFor:
	case slices.ContainsFunc(l.laws, func(name string) bool { return j.result.Law(name).Counterexample != nil }):
	case l.tooLarge:
		cause.Says += " That case is too large to build, so the real codec has not confirmed it."
	default:
		cause.Says += " No case that was built from this fails on the real codec."
	}
	if without := cmp.Or(j.Drop.String(), j.waived); without != "" && isFailure {
		cause.Says = "The side condition " + without + " is dropped. " + cause.Says
	}
	shortTagsCollide := j.Drop == model.DistinctTags && j.Source.TagBytes() != 0
	followsFromLayout := !j.isOwnFault(l) && len(j.lost) > 0
	switch {
	case l.rule != "":
		cause.Rule, cause.Where = l.rule, j.Source.SetAt(l.rule)
	case l.needsDropped && shortTagsCollide:
		cause.Rule, cause.Where = tagBytes, j.Source.SetAt(tagBytes)
	case l.form.rule == "":
	case followsFromLayout && l.isLookedInto() && !l.needsDropped:
		lost := j.lost[0]
		cause.Rule, cause.Where = j.place(lost.by, nil)
		cause.Says = "With this layout it is no longer so that " + lost.says + ", and the rule for " +
			l.form.row.Name + " then fails. " + cause.Says
	default:
		cause.Rule, cause.Where = j.place(l.form, l.origins)
	}
	return cause
}

// place picks the function and the line to blame. The change goes before the stock rules that it works with.
func (j *judge) place(f form, origins []origin) (rule, where string) {
	candidates := slices.Concat(origins, []origin{{function: layoutFunction}, encoderAt(""), decoderAt("")})
	firstChanged := slices.IndexFunc(candidates, func(o origin) bool { return j.isChanged(f, o.function) })
	blamed := candidates[max(0, firstChanged)]
	rule = j.Rules.Uses(f.row)[blamed.function]
	where = cmp.Or(blamed.line, declarations(j.Source.For(f.row))[blamed.function])
	if j.isChanged(f, blamed.function) && isInStock(where) {
		where = cmp.Or(j.Source.SetAt(rule), where)
	}
	return rule, where
}

func declarations(r interp.Rule) [3]string {
	layout, encode, decode := r.Where()
	return [...]string{layoutFunction: layout, encodeFunction: encode, decodeFunction: decode}
}

func (s *setting) isChanged(f form, which function) bool {
	return declarations(s.rules.For(f.row))[which] != declarations(s.rules.Stock().For(f.row))[which]
}

func isInStock(where string) bool {
	return slices.ContainsFunc(interp.Stock(), func(f interp.File) bool { return strings.HasPrefix(where, f.Name+":") })
}

// sentence makes one of an error's message.
func sentence(message string) string {
	letters := []rune(strings.TrimSuffix(message, "."))
	letters[0] = unicode.ToUpper(letters[0])
	if strings.HasSuffix(message, "?") {
		return string(letters)
	}
	return string(letters) + "."
}
