package enum

import (
	"slices"
	"strings"

	"example.com/abicheck/model"
)

// MaxMembers is the most members of a tuple or an argument list in a universe.
const MaxMembers = 2

// addForms takes every constructor from the dialect's grammar.
func (u *Universe) addForms() {
	for _, f := range u.codec.Dialect().Forms() {
		switch {
		case f.Kind.IsAtom():
		case f.Arguments:
			u.argumentLists = f.Outlines(MaxMembers)
		case f.Kind == model.Enum:
			u.addEnums(f)
		case f.Kind.IsList() && !f.Kind.HasLength():
			for size := range u.bounds.MaxLen + 1 {
				u.forms = append(u.forms, f.Outlines(1)[0])
				u.forms[len(u.forms)-1].Size = size
			}
		default:
			u.forms = append(u.forms, f.Outlines(MaxMembers)...)
		}
	}
}

func (u *Universe) addEnums(f model.Form) {
	for _, outline := range f.Outlines(u.bounds.MaxCtors) {
		constructors := len(outline.Parts)
		if constructors < u.bounds.MinCtors || constructors > u.bounds.MaxCtors {
			continue
		}
		patterns := []string{alphabet[:constructors]}
		if u.bounds.ShareNames {
			patterns = namePatterns(constructors)
		}
		for _, pattern := range patterns {
			named := *outline
			named.Names = strings.Split(pattern, "")
			u.forms = append(u.forms, &named)
		}
	}
}

const alphabet = "ABCDEFGH"

// namePatterns returns one naming for each partition of k constructors: AA and AB for two.
func namePatterns(k int) []string {
	if k == 1 {
		return []string{"A"}
	}
	var patterns []string
	for _, shorter := range namePatterns(k - 1) {
		for letter := byte('A'); letter <= slices.Max([]byte(shorter))+1; letter++ {
			patterns = append(patterns, shorter+string(letter))
		}
	}
	return patterns
}

// Has reports whether the universe has a type of that form. It has argument lists
// wherever it has constructors, though only [Layouts.AddArguments] lists them.
func (u *Universe) Has(f model.Form) bool {
	tops := u.Atoms()
	if u.bounds.Depth != 0 {
		tops = slices.Concat(tops, u.forms, u.argumentLists)
	}
	return slices.ContainsFunc(tops, func(t *model.Type) bool { return u.codec.Dialect().FormOf(t).Name == f.Name })
}
