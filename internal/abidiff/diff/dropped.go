package diff

import (
	"slices"
	"strings"

	"example.com/abicheck/internal/common/protocol"
)

// declared returns the target's operations and features.
func (info Info) declared() (names []string) {
	for _, op := range info.Ops {
		names = append(names, string(op))
	}
	for _, feature := range protocol.Features() {
		if !slices.Contains(info.Lacks, feature) {
			names = append(names, feature)
		}
	}
	slices.Sort(names)
	return names
}

// dropped returns the operations, features and types that the target took when the list was written, and no longer
// does. Their cases are left out, so a regression in them would pass.
func (k *Known) dropped(target Target) (names []string) {
	if k.Declares == "" { // the list does not say what it was written from
		return nil
	}
	info := target.Info()
	declared := info.declared()
	for name := range strings.FieldsSeq(k.Declares) {
		if !slices.Contains(declared, name) {
			names = append(names, name)
		}
	}
	var cases []caseName
	for _, e := range k.Divergences {
		cases = append(cases, e.caseName)
	}
	for _, s := range k.Wires {
		cases = append(cases, s.caseName)
	}
	for _, c := range cases {
		if c.Op != "" || slices.Contains(names, c.Type) {
			continue
		}
		if t, err := info.Dialect.ParseType(c.Type); err == nil && !target.Supports(t) {
			names = append(names, c.Type)
		}
	}
	return names
}
