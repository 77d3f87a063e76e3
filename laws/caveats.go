package laws

import (
	"fmt"
	"slices"
	"strings"

	"example.com/abicheck/enum"
)

func (r *Result) assumptions() []string {
	if r.Methods.Induction == nil {
		return []string{}
	}
	out := []string{
		"Rules are blind: they see a child's layout, never its kind or words, a tag, or an absolute position. " +
			"The API is built so; the cross-check tests it on samples.",
		"Rules keep no state between calls. The cross-check tests it on samples.",
	}
	if r.Methods.Induction.Reduced {
		out = append(out, "The writer and reader treat all positions alike. Each production to depth 2 tests it at "+
			"every head position, and at every cursor, up to the longest wire. --every-placement does without this.")
	}
	if r.Scope.MaxCtors > 0 {
		out = append(out, "The tags of each enum are distinct, as Fits requires. Steps do not hash; "+
			"the reader is checked to compare every bit of a tag.")
	}
	for _, primitive := range []string{"Store", "Load", "Sign"} {
		if slices.Contains(r.Scope.Changed, primitive) {
			out = append(out, "The overridden primitive "+primitive+" is not blind. It treats every tag, and every "+
				"content of the rest of the wire, like those that it was run on.")
		}
	}
	return out
}

func (r *Result) notChecked() []string {
	if r.Proof != nil {
		return r.notProved()
	}
	s := r.Scope
	out := slices.Clone(r.Unfinished)
	if r.Shard != nil {
		out = append(out, fmt.Sprintf("The other shares: this is shard %s. "+
			"Only a merge of all %d can say that a law holds.", r.Shard, r.Shard.Count))
	}
	if r.Version == firstVersion && r.MergedShards > 1 {
		out = append(out, "That these shards come from one build, and that each took its own share of the induction. "+
			"Release 0.1.0 recorded neither.")
	}
	switch {
	case s.Only != "":
		return append(out, "Every other case.")
	case r.has(false) && s.Depth == "any":
		out = append(out, fmt.Sprintf("Cases whose wire is longer than %d words, "+
			"or whose type has a part with no value that short.", s.MaxWords))
	case r.has(false):
		out = append(out, "Types deeper than "+s.Depth+".")
	default:
		out = append(out, "The bounded scope: each law selected has a scope of its own.")
	}
	if r.has(false) {
		wider := fmt.Sprintf("enums of other sizes than %d to %d", s.MinCtors, s.MaxCtors)
		if s.Dialect.IsSolidity() {
			wider = "tuples of more than 2 members"
		} else if s.MaxCtors == 0 {
			wider = "enums"
		}
		out = append(out, fmt.Sprintf("Arrays longer than %d, %s, and atoms and values that the scope does not list.",
			s.MaxLen, wider))
	}
	if r.has(false) && len(s.Forms) > 0 {
		out = append(out, r.argumentsLeftOut())
	}
	if len(r.Conditions) > 0 {
		out = append(out, "For every law, values that break one of the rules' own side conditions: "+
			strings.Join(r.Conditions, ", ")+".")
	}
	if r.has(false) && s.WordBits < 256 {
		out = append(out, "For every law, cases that break a side condition at this width.")
	}
	if r.has(true) {
		out = append(out, "For a law with a scope of its own, anything outside that scope. "+
			"The induction does not cover those laws.")
	}
	var skipped []string
	for _, law := range All() {
		if law.AppliesTo(s.Dialect) && r.Law(law.Name) == nil {
			skipped = append(skipped, law.Name)
		}
	}
	if len(skipped) > 0 {
		out = append(out, "The laws not selected: "+strings.Join(skipped, ", ")+".")
	}
	return append(out, notACompiler)
}

func (r *Result) argumentsLeftOut() string {
	if r.Scope.Method == Direct {
		return "Argument lists, which only the induction covers."
	}
	return fmt.Sprintf("Argument lists of more than %d members, or deeper than %d.", enum.MaxMembers, deepestArguments)
}

const notACompiler = "Any compiler or library. This checks the model, and an encoder and decoder that are wrong " +
	"in the same way still round-trip. abidiff compares real implementations with it."

func (r *Result) has(ownScope bool) bool {
	return slices.ContainsFunc(r.Laws, func(l LawResult) bool { return l.OwnScope == ownScope })
}
