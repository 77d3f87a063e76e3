package suite

import (
	"context"
	"slices"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/model"
)

// fewDepth is the depth of the induction steps from which a compiler's cases are chosen.
const fewDepth = 2

// Few returns the round trips for a target to which each type is dear. It has each main atom alone,
// and for each [situation] the smallest wanted case that has it. A large case is dropped again if the others
// have all its situations.
func (s *Suite) Few(ctx context.Context, wanted func(Task) bool) ([]Task, error) {
	steps, err := s.Cover(ctx, fewDepth)
	if err != nil {
		return nil, err
	}
	candidates := roundTrips(slices.Concat(steps, s.wrapped(steps)))
	candidates = slices.DeleteFunc(candidates, func(t Task) bool { return !wanted(t) || t.ZeroSize() })
	sortBySize(candidates)
	chosen := slices.Concat(roundTrips(s.atomsAlone()), s.chooseByCover(candidates))
	return from(OfSteps, chosen), nil
}

func (s *Suite) atomsAlone() (cases []enum.Case) {
	for _, atom := range s.atoms {
		values := s.Universe.Values(atom)
		if isByteString(atom) {
			cases = append(cases, enum.Case{Type: atom, Value: values[0]})
		}
		cases = append(cases, enum.Case{Type: atom, Value: values[len(values)-1]})
	}
	return cases
}

func isByteString(t *model.Type) bool { return t.Kind == model.Bytes || t.Kind == model.String }

// smallNodes is the size up to which a case needs no shrinking.
const smallNodes = 3

// wrapped puts a word on either side of each case, which shows whether the case takes the room that it should, and a
// byte string after it. It also puts each small case under the other constructors, since the steps have only one type
// of each layout there.
func (s *Suite) wrapped(cases []enum.Case) (outer []enum.Case) {
	word, product := s.atoms[0], model.Pair
	if s.Codec.Dialect().IsSolidity() {
		product = model.Tuple
	}
	add := func(t *model.Type, items ...model.Value) {
		outer = append(outer, enum.Case{Type: t, Value: model.Value{Items: items}})
	}
	bytes := s.mustParse("bytes")
	for _, c := range cases {
		add(&model.Type{Kind: product, Parts: []*model.Type{c.Type, word}}, c.Value, model.Value{})
		add(&model.Type{Kind: product, Parts: []*model.Type{c.Type, bytes}}, c.Value, model.Value{Bytes: []byte{1}})
		add(&model.Type{Kind: product, Parts: []*model.Type{word, c.Type}}, model.Value{}, c.Value)
	}
	for _, wrapper := range cases {
		if wrapper.Type.Depth() != 1 || wrapper.Type.Nodes() > smallNodes || len(wrapper.Value.Items) != 1 {
			continue
		}
		for _, c := range cases {
			if c.Type.Nodes() <= smallNodes && wrapper.Type.Item(&wrapper.Value, 0).Signature() == word.Signature() {
				outer = append(outer, inPlaceOfItem(wrapper, c))
			}
		}
	}
	return outer
}

// inPlaceOfItem replaces the one item of a case.
func inPlaceOfItem(wrapper, item enum.Case) enum.Case {
	t, v := *wrapper.Type, wrapper.Value
	t.Parts = slices.Clone(t.Parts)
	t.Parts[v.Choice], v.Items = item.Type, []model.Value{item.Value}
	return enum.Case{Type: &t, Value: v}
}

// A situation is a path through one constructor's rule, or a constructor directly inside another.
type situation struct {
	kind    model.Kind
	dynamic bool

	// The path: how many elements a list has, and which sort of branch a choice takes.
	elements                   int
	laterBranch, dynamicBranch bool
	untagged                   bool
	// padding is how many words a choice's branch is narrower than its widest.
	padding int

	// The place: the constructor around it, and whether a member comes before or after it.
	nested                bool
	parent                model.Kind
	afterOne, beforeOther bool
	// isFlag is set for a choice that has only its tag, inside another choice.
	isFlag bool
	// wideElements is set for a list whose elements take several words of its head.
	wideElements bool
	// beforeOffset is set if a dynamic member follows padding or wide elements. Its offset must count them. A compiler
	// also cannot fold such a case into a constant, so its code for moving the value runs.
	beforeOffset bool
}

// isUntagged reports whether t is an enum of one constructor. It has no tag, so it cannot stand for other enums.
func isUntagged(t *model.Type) bool { return t.Kind == model.Enum && len(t.Parts) == 1 }

// IsFlag reports whether t is a choice between two empty branches. It has the wires of a bool, so a compiler may
// take it for one.
func IsFlag(t *model.Type) bool {
	hasPayload := slices.ContainsFunc(t.Parts, func(p *model.Type) bool { return p.Kind != model.Unit })
	return t.Kind.IsChoice() && len(t.Parts) == 2 && !hasPayload
}

// several stands for every count from two up.
const several = 2

func situationsOf(n *model.Node, v *model.Value) (found []situation) {
	t := n.Type()
	if t.Kind.IsAtom() {
		return nil
	}
	found = append(found, pathOf(n, v))
	for i := range v.Items {
		part := n.Part(slices.Index(t.Parts, t.Item(v, i)))
		found = append(found, situationsOf(part, &v.Items[i])...)
		isOneWord := part.Type().Kind.IsAtom() && !part.Frame().Dynamic
		if isOneWord || isUntagged(t) || isUntagged(part.Type()) {
			continue
		}
		place := situation{kind: part.Type().Kind, dynamic: part.Frame().Dynamic, nested: true, parent: t.Kind}
		if isByteString(part.Type()) {
			place.kind = model.Bytes
		}
		place.isFlag = t.Kind.IsChoice() && IsFlag(part.Type())
		if isProduct := t.Kind == model.Pair || t.Kind == model.Tuple; isProduct {
			place.afterOne, place.beforeOther = i > 0, i == 0 && len(v.Items) > 1
		}
		if place.beforeOther && !place.dynamic {
			path := pathOf(part, &v.Items[i])
			place.padding, place.wideElements = path.padding, path.wideElements
			isWide := path.padding > 0 || path.wideElements
			place.beforeOffset = isWide && n.Part(1).Frame().Dynamic
		}
		found = append(found, place)
	}
	return found
}

func pathOf(n *model.Node, v *model.Value) situation {
	t := n.Type()
	path := situation{kind: t.Kind, dynamic: n.Frame().Dynamic, untagged: isUntagged(t)}
	switch {
	case t.Kind.IsList():
		path.elements = min(len(v.Items), several)
		path.wideElements = n.Part(0).Frame().Head >= several
	case t.Kind.IsChoice():
		path.laterBranch, path.dynamicBranch = v.Choice > 0, n.Part(v.Choice).Frame().Dynamic
		path.padding = min(Padding(n, v), several)
		if path.dynamic { // a dynamic choice is in a block of its own, so wider padding moves no other member
			path.padding = min(path.padding, 1)
		}
	}
	return path
}

// Padding returns by how many words a choice's branch is narrower than its widest.
func Padding(choice *model.Node, v *model.Value) int {
	widest := 0
	for i := range choice.Type().Parts {
		widest = max(widest, choice.Part(i).Frame().Head)
	}
	return widest - choice.Part(v.Choice).Frame().Head
}

// chooseByCover takes candidates that come smallest first.
func (s *Suite) chooseByCover(candidates []Task) (chosen []Task) {
	holders := map[situation]int{}
	held := func(t Task) map[situation]bool {
		set := map[situation]bool{}
		for _, one := range situationsOf(s.Node(t.Type), &t.Value) {
			set[one] = true
		}
		return set
	}
	hasOneHeldBy := func(set map[situation]bool, cases int) bool {
		for one := range set {
			if holders[one] == cases {
				return true
			}
		}
		return false
	}
	count := func(set map[situation]bool, change int) {
		for one := range set {
			holders[one] += change
		}
	}
	for _, t := range candidates {
		if set := held(t); hasOneHeldBy(set, 0) {
			count(set, 1)
			t.Value = Distinct(t.Type, t.Value)
			chosen = append(chosen, t)
		}
	}
	return slices.DeleteFunc(chosen, func(t Task) bool {
		set := held(t)
		isNeeded := hasOneHeldBy(set, 1) || t.Type.Nodes() <= smallNodes
		if !isNeeded {
			count(set, -1)
		}
		return !isNeeded
	})
}

// concatenations has Solcore's packing: a word, and byte strings of no, one and two words, each
// alone and on each side of another.
func (s *Suite) concatenations() (tasks []Task) {
	if s.Codec.Dialect().IsSolidity() {
		return nil
	}
	operands := []enum.Case{{Type: s.mustParse("bytes32")}}
	for _, length := range []int{0, 1, model.WordBytes + 1} {
		v := model.Value{Bytes: make([]byte, length)}
		operands = append(operands, enum.Case{Type: s.mustParse("bytes"), Value: v})
	}
	add := func(list ...enum.Case) {
		c := enum.Case{Type: &model.Type{Kind: model.Tuple}}
		for _, operand := range list {
			c.Type.Parts = append(c.Type.Parts, operand.Type)
			c.Value.Items = append(c.Value.Items, operand.Value)
		}
		c.Value = Distinct(c.Type, c.Value)
		tasks = append(tasks, Task{c, Operation{Op: protocol.Packed, Subject: "concat"}})
	}
	for _, operand := range operands {
		add(operand)
	}
	for _, first := range operands {
		for _, second := range operands {
			add(first, second)
		}
	}
	return tasks
}
