package laws

import (
	"fmt"
	"slices"

	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/laws/internal/bounded"
	"example.com/abicheck/laws/internal/ownscope"
	"example.com/abicheck/model"
)

// A Law is one claim that can be checked.
type Law struct {
	Name string `json:"name"`
	// Title says in a few plain words what the law is about.
	Title      string   `json:"title,omitempty"`
	Statement  string   `json:"statement"`
	Hypotheses []string `json:"hypotheses,omitempty"`
	// RestsOn names the lemmas that a proof of the law uses.
	RestsOn []string `json:"restsOn,omitempty"`
	// Witness marks a claim that something fails: it passes by finding examples.
	Witness bool `json:"witness,omitempty"`
	// OwnScope marks a law that the induction does not cover and the bounds do not affect.
	OwnScope bool `json:"ownScope,omitempty"`

	languages claim.Languages
}

// AppliesTo reports whether the law says anything about the dialect.
func (l Law) AppliesTo(d model.Dialect) bool { return l.languages.Has(d) }

func describe(l *claim.Law, ownScope bool) Law {
	return Law{l.Name, l.Title, l.Statement, l.Hypotheses, l.RestsOn, l.Witness, ownScope, l.Languages}
}

// All returns every law, in the order of a report.
func All() (all []Law) {
	for _, law := range bounded.Laws {
		all = append(all, describe(&law.Law, false))
	}
	for _, group := range ownscope.Groups {
		for _, law := range group.Laws {
			all = append(all, describe(law, true))
		}
	}
	return all
}

// selectLaws returns the named laws, or with no name all of the dialect's, in the order of a report.
func selectLaws(names []string, d model.Dialect) ([]Law, error) {
	all := All()
	for _, name := range names {
		i := slices.IndexFunc(all, func(l Law) bool { return l.Name == name })
		if i < 0 {
			return nil, fmt.Errorf("unknown law %q: `abicheck laws` lists them", name)
		}
		if all[i].AppliesTo(d) {
			continue
		}
		if d.IsSolidity() {
			return nil, fmt.Errorf("%s is about the Solcore dialects, not %s", name, d)
		}
		return nil, fmt.Errorf("%s is about the solidity dialect, not %s", name, d)
	}
	return slices.DeleteFunc(all, func(l Law) bool {
		return !l.AppliesTo(d) || len(names) > 0 && !slices.Contains(names, l.Name)
	}), nil
}

// boundedAmong returns the checks of those laws that are about the bounded scope.
func boundedAmong(laws []Law) []*bounded.Law {
	return slices.DeleteFunc(slices.Clone(bounded.Laws), func(b *bounded.Law) bool {
		return !slices.ContainsFunc(laws, func(l Law) bool { return l.Name == b.Name })
	})
}
