package compat

import (
	"slices"
	"strings"

	"example.com/abicheck/model"
)

// This file says which members of two products correspond.

const noPartner = -1

// bare drops what a change of style changes, so that _to and to are one name.
func bare(name string) string { return strings.ToLower(strings.Trim(name, "_")) }

// partners returns, for each of the writer's members, the index of the reader's that corresponds: the one of
// its name, or else the one in its position, unless that has a namesake.
func partners(written, read []string) []int {
	partner, taken := slices.Repeat([]int{noPartner}, len(written)), make([]bool, len(read))
	for _, spell := range []func(string) string{func(name string) string { return name }, bare} {
		for i, name := range written {
			if partner[i] != noPartner {
				continue
			}
			name = spell(name)
			for j := 0; name != "" && j < len(read); j++ {
				if !taken[j] && spell(read[j]) == name {
					partner[i], taken[j] = j, true
					break
				}
			}
		}
	}
	for i := range min(len(written), len(read)) {
		if partner[i] == noPartner && !taken[i] {
			partner[i] = i
		}
	}
	return partner
}

// soleNamesakes returns the two places of each name that each side has just once.
func soleNamesakes(written, read []string) (pairs [][2]int) {
	inWritten, inRead := solePlaces(written), solePlaces(read)
	for i, name := range written {
		j, isRead := inRead[bare(name)]
		if isRead && j != noPartner && inWritten[bare(name)] == i {
			pairs = append(pairs, [2]int{i, j})
		}
	}
	return pairs
}

func solePlaces(names []string) map[string]int {
	places := map[string]int{"": noPartner}
	for i, name := range names {
		if _, isRepeated := places[bare(name)]; isRepeated {
			i = noPartner
		}
		places[bare(name)] = i
	}
	return places
}

func namesOf(members []member) []string {
	names := make([]string, len(members))
	for i, m := range members {
		names[i] = m.name
	}
	return names
}

func partNames(t *model.Type) []string {
	names := make([]string, len(t.Parts))
	for i := range names {
		names[i] = nameOf(t, i)
	}
	return names
}

// isGroup reports whether a member can move into or out of the type, and still be one value.
func isGroup(t *model.Type) bool {
	return t.Kind == model.Pair || t.Kind == model.Tuple || t.Kind == model.Tup || isStruct(t)
}

// fields returns the members of a group.
func (m member) fields() []member {
	if isProduct(m.typ) {
		return m.members()
	}
	content := m.item(0)
	if content.name == "" && isGroup(content.typ) {
		return content.fields()
	}
	return []member{content}
}

func hasGroup(members []member) bool {
	return slices.ContainsFunc(members, func(m member) bool { return isGroup(m.typ) })
}

// withFields returns the members, each followed by what it groups at any depth.
func withFields(members []member) (all []member) {
	for _, m := range members {
		all = append(all, m)
		if isGroup(m.typ) {
			all = append(all, withFields(m.fields())...)
		}
	}
	return all
}

// claimNamesakes pairs the members whose name each side has once, however they are grouped.
func (m *matcher) claimNamesakes(written, read []member) (claimed [][2]member) {
	if !hasGroup(written) && !hasGroup(read) {
		return nil
	}
	written, read = withFields(written), withFields(read)
	for _, places := range soleNamesakes(namesOf(written), namesOf(read)) {
		w, r := written[places[0]], read[places[1]]
		if isGroup(w.typ) == isGroup(r.typ) && !m.isClaimed(w) && !m.isClaimed(r) {
			m.claim(w, r)
			claimed = append(claimed, [2]member{w, r})
		}
	}
	return claimed
}

func (m *matcher) claim(w, r member) {
	if m.namesake == nil {
		m.namesake = map[*model.Value]*model.Value{}
	}
	m.namesake[w.value], m.namesake[r.value] = r.value, w.value
}

func (m *matcher) isClaimed(x member) bool { return m.namesake[x.value] != nil }

// ungroup opens each group of which the other side has a member loose, so that positions line up again.
func (m *matcher) ungroup(members, others []member) (opened []member) {
	isLoose := func(field member) bool {
		return slices.ContainsFunc(others, func(other member) bool { return other.value == m.namesake[field.value] })
	}
	for _, x := range members {
		hasNamesake := x.name != "" && slices.Contains(namesOf(others), x.name)
		mayOpen := isGroup(x.typ) && !hasNamesake && !m.isClaimed(x)
		if mayOpen && slices.ContainsFunc(withFields(x.fields()), isLoose) {
			opened = append(opened, m.ungroup(x.fields(), others)...)
		} else {
			opened = append(opened, x)
		}
	}
	return opened
}

// gathers reports whether one side has put in a single struct what the other has as loose members.
func gathers(one, loose []member) bool {
	if len(one) != 1 || len(loose) < 2 || !isProduct(one[0].typ) {
		return false
	}
	hasNamesake := one[0].name != "" && slices.Contains(namesOf(loose), one[0].name)
	return !hasNamesake && !isProduct(loose[0].typ)
}

// unchanged reports whether two types of an ABI are one but for a plain renaming of members.
func unchanged(a, b *model.Type) bool {
	sameTop := a.Kind == b.Kind && a.Size == b.Size && a.Decimals == b.Decimals && a.Enumerated == b.Enumerated
	if !sameTop || !slices.EqualFunc(a.Parts, b.Parts, unchanged) {
		return false
	}
	if !isProduct(a) {
		return slices.Equal(a.Names, b.Names)
	}
	for i, j := range partners(partNames(a), partNames(b)) {
		if i != j {
			return false
		}
	}
	isInPlace := func(places [2]int) bool { return places[0] == places[1] }
	return every(soleNamesakes(fieldNames(a), fieldNames(b)), isInPlace)
}

// fieldNames returns the names in a tuple, and in the tuples that it holds.
func fieldNames(t *model.Type) (names []string) {
	if t.Kind != model.Tuple {
		return nil
	}
	for i, part := range t.Parts {
		names = append(append(names, nameOf(t, i)), fieldNames(part)...)
	}
	return names
}
