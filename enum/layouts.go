package enum

import (
	"context"
	"fmt"
	"slices"

	"example.com/abicheck/model"
)

const (
	// maxProductions keeps the classes within about 2 GB.
	maxProductions = 20_000_000
	// maxCombinations limits the calls of layout rules for one level.
	maxCombinations = 500_000_000
	// maxPosition is the last word position that a State can hold.
	maxPosition = 1<<16 - 1
)

// Layouts is a universe as the rules see it: cases with one layout and one tail
// length are one [Class]. It is safe for concurrent use.
//
// Deprecated: Only abicheck itself needs this. It stays for compatibility.
type Layouts struct {
	// Classes has every level's, lowest level first.
	Classes []*Class
	// Top indexes the first class of the top level.
	Top int
	// LongestWire is the most words that a case takes.
	LongestWire int
	u           *Universe
}

// A Class stands for all cases up to a depth with one layout and tail length.
//
// Deprecated: Only abicheck itself needs this. It stays for compatibility.
type Class struct {
	Layout model.Layout
	Tail   int
	// Depth is the level's, or AnyDepth.
	Depth int
	// Productions has every way to make such a case, smallest first.
	Productions []Production
	// cost is the first production's.
	cost cost
}

// Words returns the length of the wire of a case in the class.
func (c *Class) Words() int { return c.Layout.Head + c.Tail }

// A Production is an atom's value, or a constructor with a branch or length and
// a class for each item.
//
// Deprecated: Only abicheck itself needs this. It stays for compatibility.
type Production struct {
	*outline
	// Items index Layouts.Classes.
	Items []int32
}

// An outline is what productions that differ only in their items' tails share.
type outline struct {
	// Node is the atom, or the constructor over probes.
	Node *model.Node
	// top is the atom's value, or holds the branch.
	top model.Value
	// parts has a class with each part's layout, for the parts that no item is of.
	parts []int32
}

// cost orders by the nodes of the smallest type, then of its value.
type cost int64

const typeNode cost = 1 << 24

// Load makes v the value that runs p, and gives the probes their tails. It reuses the memory of both.
func (l *Layouts) Load(v *model.Value, probes *model.Probing, p *Production) {
	items := v.Items[:0]
	*v = p.top
	v.Items = slices.Grow(items, len(p.Items))[:len(p.Items)]
	probes.Tails = probes.Tails[:0]
	for _, class := range p.Items {
		probes.Tails = append(probes.Tails, l.Classes[class].Tail)
	}
}

// Fill makes v the value that runs p with no [model.Probing]: each item's Choice is its probe's tail length.
//
// Deprecated: Use [Layouts.Load].
func (l *Layouts) Fill(v *model.Value, p *Production) {
	l.Load(v, &model.Probing{}, p)
	for i, class := range p.Items {
		v.Items[i].Choice = l.Classes[class].Tail
	}
}

// MixesTails reports whether p is a list whose elements' tails differ. Real
// elements share a type, so some of those productions have no concrete case.
func (p *Production) MixesTails() bool {
	differs := func(class int32) bool { return class != p.Items[0] }
	return p.Node.Type().Kind.IsList() && slices.ContainsFunc(p.Items, differs)
}

// Layouts groups the universe up to a depth, or to AnyDepth, by running the codec's rules.
//
// Deprecated: Only abicheck itself needs this. It stays for compatibility.
func (u *Universe) Layouts(ctx context.Context, depth int) (*Layouts, error) {
	return u.layouts(ctx, depth, true)
}

func (u *Universe) layouts(ctx context.Context, depth int, reduce bool) (*Layouts, error) {
	l := &Layouts{u: u}
	if depth == AnyDepth {
		return l.fixpoint(ctx, reduce)
	}
	if err := u.checkGrowth(depth); err != nil {
		return nil, err
	}
	for d := range depth + 1 {
		b := newLevelBuilder(ctx, l, d)
		b.reduce = reduce
		if err := b.build(); err != nil {
			return nil, err
		}
		l.Top, l.Classes = len(l.Classes), append(l.Classes, b.classes...)
	}
	return l.measured(), nil
}

// fixpoint builds one level over and over. Each keeps the last one's numbering, so its items may refer to itself.
func (l *Layouts) fixpoint(ctx context.Context, reduce bool) (*Layouts, error) {
	// Trying long productions at other placements is slow, so it waits until nothing else changes.
	for _, elsewhere := range []bool{false, true} {
		for settled := false; !settled; {
			b := newLevelBuilder(ctx, l, AnyDepth)
			b.reduce, b.elsewhere = reduce, elsewhere
			for _, old := range l.Classes {
				b.class(classKey{old.Layout, old.Tail})
			}
			if err := b.build(); err != nil {
				return nil, err
			}
			settled = slices.EqualFunc(l.Classes, b.classes, func(a, b *Class) bool { return a.cost == b.cost })
			l.Classes = b.classes
		}
	}
	return l.measured(), nil
}

// AddArguments adds the argument lists of that depth or less to the top level. At AnyDepth it adds those
// that fit in the longest wire. Their members are the classes of the level below that depth.
func (l *Layouts) AddArguments(ctx context.Context, depth int) error {
	if top := l.Classes[l.Top].Depth; top < depth {
		depth = top
	}
	b := newLevelBuilder(ctx, l, depth)
	b.findShapes()
	for i := 0; len(b.shapes) > 0 && i < len(l.u.argumentLists); i++ {
		form := l.u.argumentLists[i]
		b.partShapes(form, func(shapes []int) { b.addLengths(b.outline(form, shapes, 0), shapes) })
	}
	if err := b.finish(); err != nil {
		return err
	}
	l.Classes = append(l.Classes, b.classes...)
	l.measured()
	return nil
}

func (l *Layouts) measured() *Layouts {
	for _, c := range l.Classes {
		l.LongestWire = max(l.LongestWire, c.Words())
	}
	return l
}

// A State is a class at a placement in its region: a head position and a tail cursor.
//
// Deprecated: Only abicheck itself needs this. It stays for compatibility.
type State uint64

func newState(class, at, cursor int) State { return State(class)<<32 | State(at)<<16 | State(cursor) }

// State returns a class at a placement. Neither position may be above 65,535.
func (*Layouts) State(class, at, cursor int) State { return newState(class, at, cursor) }

// Class indexes Layouts.Classes.
func (s State) Class() int { return int(s >> 32) }

// At is the position of the head.
func (s State) At() int { return int(s >> 16 & maxPosition) }

// Cursor is the position of the tail.
func (s State) Cursor() int { return int(s & maxPosition) }

// Roots returns the top level's classes at the start of a wire, and the number
// left out because they are dynamic and their wires reach 2^W words.
func (l *Layouts) Roots() (roots []State, leftOut int) {
	for i := l.Top; i < len(l.Classes); i++ {
		if c := l.Classes[i]; c.Layout.Dynamic && !l.u.codec.Holds(c.Words()) {
			leftOut++
		} else {
			roots = append(roots, newState(i, 0, c.Layout.Head))
		}
	}
	return roots, leftOut
}

// Follows reports whether a probe's placement lies within the longest wire. A
// step that places one elsewhere leads to no state, and so must fail.
func (l *Layouts) Follows(probe *model.Visit) bool {
	return uint(probe.At) <= uint(l.LongestWire) && uint(probe.Cursor) <= uint(l.LongestWire)
}

// StateOf returns the state that a run of p put a probe in, if Follows allows it.
func (l *Layouts) StateOf(p *Production, probe *model.Visit) (State, bool) {
	return newState(int(p.Items[probe.Item]), probe.At, probe.Cursor), l.Follows(probe)
}

// Describe prints a step: a production in a state.
func (l *Layouts) Describe(s State, p *Production) string {
	t := p.Node.Type()
	text := p.Node.Form().Name
	switch {
	case t.Kind.IsAtom():
		text = l.u.codec.Dialect().Format(t) + " = " + model.FormatValue(t, &p.top)
	case t.Kind.IsChoice():
		text += fmt.Sprintf(", branch %d of %d, in a head area of %d",
			p.top.Choice+1, len(t.Parts), p.Node.Frame().Inner)
	}
	for i, item := range p.Items {
		text += fmt.Sprintf(", item %d %s", i, l.Classes[item])
	}
	return fmt.Sprintf("%s; as %s, with its head at word %d and its tail at word %d",
		text, l.Classes[s.Class()], s.At(), s.Cursor())
}

func (c *Class) String() string {
	if !c.Layout.Dynamic && c.Tail == 0 {
		return fmt.Sprintf("static(head %d)", c.Layout.Head)
	}
	return fmt.Sprintf("dynamic(head %d, tail %d)", c.Layout.Head, c.Tail)
}
