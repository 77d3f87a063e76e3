package laws

import (
	"fmt"
	"slices"
	"strings"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/model"
)

// causeOf blames a failing step on one function of its rule: a changed one, if the rule has any.
func (r *run) causeOf(step *enum.Step, failed claim.Obligations, why string) *Cause {
	const layout, encode, decode = 0, 1, 2
	const ofDecoders = claim.Reads | claim.Value | claim.Strictness | claim.ByteWrap
	form := step.Production.Node.Form()
	functions := r.cfg.Rules.Uses(form)
	suspects := []string{functions[encode], functions[layout], functions[decode]}
	if failed&^ofDecoders == 0 {
		suspects = []string{functions[decode], functions[encode], functions[layout]}
	}
	isChanged := func(name string) bool { return slices.Contains(r.result.Scope.Changed, name) }
	blamed := suspects[max(slices.IndexFunc(suspects, isChanged), 0)]
	return &Cause{Rule: blamed, Where: r.cfg.RuleLines[blamed], Says: "For the " + form.Name + ", " + why + "."}
}

// causes has one entry for each function that a law's first failing step blames.
func (r *Result) causes() (causes []Cause) {
	for _, law := range r.Laws {
		if law.Cause == nil {
			continue
		}
		i := slices.IndexFunc(causes, func(c Cause) bool { return c.Rule == law.Cause.Rule })
		if i < 0 {
			i, causes = len(causes), append(causes, *law.Cause)
		}
		causes[i].Laws = append(causes[i].Laws, law.Name)
	}
	return causes
}

// unchecked says what the run left out that a green verdict would be taken to cover, if anything.
func (r *Result) unchecked() string {
	gaps := slices.Clone(r.Gaps)
	for _, rule := range r.Scope.Watched {
		if !slices.Contains(r.Ran, rule) {
			gaps = append(gaps, r.Scope.neverRan(rule))
		}
	}
	return strings.Join(gaps, "; ")
}

func (s *Scope) neverRan(rule string) string {
	functions := slices.DeleteFunc(slices.Clone(s.Changed), func(name string) bool {
		return !strings.HasPrefix(name, rule+".")
	})
	why := "no case of the selected laws reaches it at this depth and word width"
	if !slices.ContainsFunc(s.Dialect.Forms(), func(f model.Form) bool { return f.Rule == rule }) {
		why = "the " + s.Dialect.String() + " dialect has no form that it lays out"
	}
	return fmt.Sprintf("the change to %s was never run, since %s", strings.Join(functions, " and "), why)
}
