package enum

import (
	"maps"
	"slices"

	"example.com/abicheck/model"
)

// searchWidth limits the productions tried for a class's example, or for an array's element type.
const searchWidth = 64

// A caseMaker turns productions into concrete cases.
type caseMaker struct {
	l           *Layouts
	classes     map[int32]made
	productions map[*Production]made
	tails       map[*model.Type]map[int]model.Value
	encoder     model.Encoder
	// busy guards against cycles, which layouts of any depth have.
	busy map[*Production]bool
}

type made struct {
	Case
	exact bool
}

func newCaseMaker(l *Layouts) *caseMaker {
	return &caseMaker{l: l, classes: map[int32]made{}, productions: map[*Production]made{},
		tails: map[*model.Type]map[int]model.Value{}, busy: map[*Production]bool{}}
}

// class returns the class's smallest exact example, or else its smallest.
func (m *caseMaker) class(id int32) made {
	if known, ok := m.classes[id]; ok {
		return known
	}
	productions := m.l.Classes[id].Productions
	best := m.build(&productions[0], -1, made{})
	m.classes[id] = best
	for i := 1; !best.exact && i < min(len(productions), searchWidth); i++ {
		if other, ok := m.candidate(&productions[i]); ok && other.exact {
			best = other
		}
	}
	m.classes[id] = best
	return best
}

func (m *caseMaker) candidate(p *Production) (made, bool) {
	if m.busy[p] || len(m.busy) > MaxDepth {
		return made{}, false
	}
	m.busy[p] = true
	defer delete(m.busy, p)
	return m.production(p), true
}

func (m *caseMaker) production(p *Production) made {
	known, ok := m.productions[p]
	if !ok {
		known = m.build(p, -1, made{})
		m.productions[p] = known
	}
	return known
}

// build makes p from its items' examples, with given in place of item slot.
func (m *caseMaker) build(p *Production, slot int, given made) made {
	form := p.Node.Type()
	if form.Kind.IsAtom() {
		return made{Case{form, p.top}, true}
	}
	out := made{Case{withParts(form, make([]*model.Type, len(form.Parts))), p.top}, true}
	out.Value.Items = make([]model.Value, len(p.Items))
	for i, id := range p.Items {
		item := given
		if i != slot {
			item = m.class(id)
		}
		out.Type.Parts[partOf(form, p.top.Choice, i)], out.Value.Items[i] = item.Type, item.Value
		out.exact = out.exact && item.exact
	}
	for i, part := range out.Type.Parts {
		if part == nil {
			out.Type.Parts[i] = m.class(p.parts[i]).Type
		}
	}
	if form.Kind.IsList() && len(p.Items) > 1 {
		m.unify(&out, p, slot, given)
	}
	return out
}

// unify gives a list's elements one type, which the given element fixes if there is one.
func (m *caseMaker) unify(list *made, p *Production, slot int, given made) {
	element := given.Type
	if slot < 0 {
		element = m.elementType(p)
	}
	list.Type.Parts[0], list.exact = element, slot < 0 || given.exact
	byTail := m.valuesByTail(element)
	for i, id := range p.Items {
		if i == slot {
			continue
		}
		v, ok := byTail[m.l.Classes[id].Tail]
		if !ok {
			v, list.exact = m.l.u.Least(element), false
		}
		list.Value.Items[i] = v
	}
}

func (m *caseMaker) elementType(p *Production) *model.Type {
	hasAll := func(t *model.Type) bool {
		byTail := m.valuesByTail(t)
		return !slices.ContainsFunc(p.Items, func(id int32) bool {
			_, ok := byTail[m.l.Classes[id].Tail]
			return !ok
		})
	}
	for rank := range searchWidth {
		for _, id := range p.Items {
			if productions := m.l.Classes[id].Productions; rank < len(productions) {
				if c, ok := m.candidate(&productions[rank]); ok && hasAll(c.Type) {
					return c.Type
				}
			}
		}
	}
	return m.class(p.Items[0]).Type
}

// valuesByTail returns a value of t for each tail length that it finds.
func (m *caseMaker) valuesByTail(t *model.Type) map[int]model.Value {
	if known, ok := m.tails[t]; ok {
		return known
	}
	found := map[int]model.Value{}
	m.tails[t] = found
	node, err := m.l.u.codec.Compile(t)
	if err != nil {
		return found
	}
	for _, v := range m.candidates(t) {
		wire, ok := place(&m.encoder, node, &v, 0, node.Frame().Head)
		tail := len(wire)/model.WordBytes - node.Frame().Head
		if _, known := found[tail]; ok && !known {
			found[tail] = v
		}
	}
	return found
}

// candidates returns a value for each branch, length and total of the items' tails.
func (m *caseMaker) candidates(t *model.Type) (values []model.Value) {
	if t.Kind.IsAtom() {
		return m.l.u.Values(t)
	}
	low, high := m.l.u.lengths(t)
	for branch := range branches(t) {
		prefixes := map[int][]model.Value{0: nil}
		for n := 0; n <= high; n++ {
			longer := map[int][]model.Value{}
			for _, total := range slices.Sorted(maps.Keys(prefixes)) {
				if n >= low {
					values = append(values, model.Value{Choice: branch, Items: prefixes[total]})
				}
				if n < high {
					extend(longer, total, prefixes[total], m.valuesByTail(t.Parts[partOf(t, branch, n)]))
				}
			}
			prefixes = longer
		}
	}
	return values
}

func extend(longer map[int][]model.Value, total int, prefix []model.Value, byTail map[int]model.Value) {
	for tail, v := range byTail {
		if _, known := longer[total+tail]; !known {
			longer[total+tail] = append(slices.Clip(prefix), v)
		}
	}
}
