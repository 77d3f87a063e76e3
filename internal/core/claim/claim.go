// Package claim is the one table of laws, for both engines.
//
// A law that is shown by induction stands here with the obligations from which it follows. `--depth`
// checks those obligations on steps of numbers, and `prove` on steps of symbols. Each engine adds what
// its own induction hypothesis assumes, and neither has another list of what a law needs.
package claim

import "example.com/abicheck/model"

// A Law says what is claimed. Package laws exports it, and describes each field.
type Law struct {
	Name, Title, Statement string
	Hypotheses, RestsOn    []string
	Witness                bool
	Languages              Languages
	// Theorem marks T1 and its forms. The other laws that follow by induction are lemmas.
	Theorem bool
	// Types says which cases it is about.
	Types Types
	// Needs are the obligations from which it follows by induction. A law that has none is only ever searched.
	Needs Needs
}

// Languages says which dialects a law speaks of.
type Languages uint8

// The values of Languages.
const (
	Both Languages = iota
	SolcoreOnly
	SolidityOnly
)

// Has reports whether the dialect is among them.
func (l Languages) Has(d model.Dialect) bool {
	return l == Both || d.IsSolidity() == (l == SolidityOnly)
}

// Types is a hypothesis on a case's type.
type Types uint8

// The hypotheses. A static value needs no bound on the wire.
const (
	AllTypes Types = iota
	StaticTypes
	DynamicTypes
	// StaticParts is every static part of any type, where its parent put it.
	StaticParts
)

// IsAbout reports whether a step, or a part of a case, counts for the law.
func (l *Law) IsAbout(dynamic bool) bool {
	return l.Types == AllTypes || dynamic == (l.Types == DynamicTypes)
}
