package contracts

import (
	"fmt"
	"slices"
	"strings"

	"example.com/abicheck/internal/common/markup"
)

// fold keeps the best example of the findings that have one key, and lets it take in the others.
// A finding with no key stays alone.
func fold(findings []*Finding, keyOf func(*Finding) string, absorb func(kept *Finding, all []*Finding)) []*Finding {
	var groups [][]*Finding
	index := map[string]int{}
	for _, f := range findings {
		key := keyOf(f)
		if _, isKnown := index[key]; !isKnown || key == "" {
			index[key], groups = len(groups), append(groups, nil)
		}
		groups[index[key]] = append(groups[index[key]], f)
	}
	var folded []*Finding
	for _, group := range groups {
		kept := slices.MinFunc(group, compareExamples)
		if len(group) > 1 {
			absorb(kept, group)
		}
		folded = append(folded, kept)
	}
	return folded
}

// isContractWide reports whether a finding is of a sort that a contract has in every function that can show it.
func (f *Finding) isContractWide() bool { return f.Kind == Lenient || f.Causes[0] == Forwarder }

func (f *Finding) takesDirtyArguments() bool {
	return f.Kind == Lenient && f.Causes[0] == DirtyValue && f.Field == ""
}

// foldContract says once for a contract what comes from its compiler, and that it has an ERC-2771 forwarder.
func foldContract(trials []*trial) (findings []*Finding) {
	var passingDirtOn []string
	for _, t := range trials {
		findings = append(findings, t.findings...)
		if t.passesDirtOn {
			passingDirtOn = append(passingDirtOn, t.item.Name)
		}
	}
	for _, f := range findings {
		if f.takesDirtyArguments() && passingDirtOn != nil {
			f.Detail += " Dirty bits reach a log or an outgoing call in " +
				markup.Clip(strings.Join(passingDirtOn, ", "), 400) + "."
		}
	}
	refusesDirty := slices.ContainsFunc(trials, func(t *trial) bool { return t.refusesDirtyParameter })
	keyOf := func(f *Finding) string {
		switch {
		case f.isContractWide():
			return fmt.Sprint(f.Kind, f.Causes[0], f.Field, f.trustsAnyone)
		case f.isCopied:
			return fmt.Sprint(f.Kind, f.Causes, f.Parting.In)
		}
		return ""
	}
	return fold(findings, keyOf, func(kept *Finding, all []*Finding) {
		for _, f := range all {
			kept.Functions = append(kept.Functions, f.Function)
		}
		kept.isCoderV1 = kept.takesDirtyArguments() && !refusesDirty
	})
}

// foldProject says once what several contracts do by the same steps in the same functions, as inherited code does.
func foldProject(findings []*Finding) []*Finding {
	keyOf := func(f *Finding) string {
		if f.Kind == Undispatched || f.Kind == Payable {
			return ""
		}
		e := entryOf(f)
		return fmt.Sprint(e.Functions, e.Kind, e.Causes, e.PartsIn, f.Field, f.shape, f.Known, f.trustsAnyone)
	}
	return fold(findings, keyOf, func(kept *Finding, all []*Finding) {
		for _, f := range all {
			if f != kept {
				kept.AlsoIn = append(kept.AlsoIn, Heir{f.Contract, f.File, f.Source})
			}
		}
	})
}
