package compat

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/internal/common/values"
	"example.com/abicheck/model"
)

// A witness is a value whose wire is misread or refused.
type witness struct {
	value model.Value
	size  size
}

// A size orders cases, by its fields in turn.
type size struct{ wireBytes, nodes, constructors, bits int }

func (s size) isLess(other size) bool {
	return cmp.Or(s.wireBytes-other.wireBytes, s.nodes-other.nodes, s.constructors-other.constructors,
		s.bits-other.bits) < 0
}

func (s *size) addValue(v *model.Value) {
	s.nodes++
	s.constructors += v.Choice
	s.bits += v.Word.BitLen() + len(v.Bytes)
	for i := range v.Items {
		s.addValue(&v.Items[i])
	}
}

// A search looks for the smallest witness of each kind in one channel.
type search struct {
	ctx     context.Context
	channel *channel
	palette palette
	// value is the case that the walks change.
	value model.Value
	// last is what became of the latest case.
	last        delivery
	work, limit int

	smallest  map[Kind]*witness
	cases     int
	outOfStep bool
	// overflows has the numbers that are one too many for an atom that the reader took from a length or an offset.
	overflows []model.Word
	// unfit counts the cases that a side condition of the rules refused.
	unfit int
	// unwritten and blindEnum name the first such member of the reader, in a read that was right.
	unwritten, blindEnum string
	// cut says why the search did not cover its scope.
	cut error
}

func newSearch(ctx context.Context, c *channel, limit int) *search {
	return &search{ctx: ctx, channel: c, palette: paletteFor(c.reader.Type()), limit: limit,
		smallest: map[Kind]*witness{}}
}

func (s *search) run() {
	s.sweep()
	if s.outOfStep {
		s.secondRound()
		s.refine(func() { s.combine(&moreShapes) })
		s.refine(s.steerEachShape)
		s.refine(s.sweepLongZeros)
	}
	if s.cases == 0 && s.cut == nil {
		s.cut = errors.New("the rules' side conditions leave it no value")
	}
	if s.unfit > 0 && s.cut == nil && !hasFitBackground(s.channel.writer) {
		s.cut = errors.New("the rules' side conditions refuse the values among which the search varies the others")
	}
	for _, kind := range kinds {
		if s.smallest[kind] != nil {
			s.refine(func() { s.shrink(kind) })
			s.dress(kind)
		}
	}
}

// hasFitBackground reports whether the fullest value of each node can be written. If not, its parts are not varied.
func hasFitBackground(n *model.Node) bool {
	_, err := n.Encode(new(new(numberer).fullest(n.Type())))
	return err == nil && every(branches(n.Type()), func(i int) bool { return hasFitBackground(n.Part(i)) })
}

// sweep varies one node at a time, among the emptiest values and then among the fullest.
func (s *search) sweep() {
	t := s.channel.writer.Type()
	for _, b := range []background{emptiest, new(numberer).fullest} {
		s.value = b(t)
		if !s.visit() || !s.palette.eachNode(t, &s.value, b, s.visit) {
			return
		}
	}
}

func (s *search) secondRound() {
	s.palette.numbers = add(s.palette.numbers, lookalikes(s.channel)...)
	// A wire that is too short for the reader is refused, where a longer one may be misread.
	s.addLength(footprint(s.channel.reader))
	// These lengths look like offsets, and a read that is one byte off takes 1 for 256.
	s.palette.lengths = add(s.palette.lengths, model.WordBytes, 2*model.WordBytes)
	s.palette.sizes = add(s.palette.sizes, 2*model.WordBytes, 256)
	s.sweepLongLengths()
	known := len(s.overflows)
	if s.smallest[Misread] == nil {
		s.combine(&basicShapes)
	}
	if len(s.overflows) > known {
		s.sweepLongLengths()
	}
}

// refine does work that is outside the scope, and so may be cut. It can find a smaller wire, or one of the other kind.
func (s *search) refine(do func()) {
	const share = 50
	cut := s.cut
	s.work = s.limit - s.limit/share
	do()
	s.cut = cut
}

func (s *search) addLength(words int) {
	s.palette.lengths = add(s.palette.lengths, words)
	s.palette.sizes = add(s.palette.sizes, words, words*model.WordBytes)
}

// longest is the greatest length that is tried. No real wire has 2^32 bytes, so the wider atoms hold any length.
const longest = 1 << 16

func (s *search) sweepLongLengths() {
	isTooLong := false
	for _, n := range s.overflows {
		if !n.GtUint64(longest) {
			s.addLength(int(n.Uint64()))
		} else if n.LtUint64(1 << 31) {
			isTooLong = true
		}
	}
	s.sweep()
	if isTooLong && s.smallest[Refused] == nil && s.cut == nil {
		s.cut = fmt.Errorf("the reader takes a length or an offset for a number that overflows only past %s, "+
			"which is the greatest length that is tried", markup.Number(longest))
	}
}

// combine runs each shape with atoms that are zero, that all differ, and that take their edges one at a time.
func (s *search) combine(shapes *palette) {
	t := s.channel.writer.Type()
	s.value = emptiest(t)
	shapes.eachShape(t, &s.value, func() bool {
		numbered := s.value.Clone()
		new(numberer).renumber(t, &numbered, anyAtom)
		s.try(&numbered)
		return s.visit() && s.palette.eachAtom(t, &s.value, s.visit)
	})
}

// steerEachShape sets several atoms at once, as it takes to pass for an offset and then for a length.
func (s *search) steerEachShape() {
	t := s.channel.writer.Type()
	s.value = emptiest(t)
	varyTheRest := func() bool { return s.last.kind == Refused || s.palette.eachAtom(t, &s.value, s.visit) }
	basicShapes.eachShape(t, &s.value, func() bool { return s.steer(nil, varyTheRest) })
}

// steer gives its edges, and offsets into the wire, to each atom that steers the reader, in the order in which
// the reader meets them. It calls next after each case in which they are all set.
func (s *search) steer(set []*model.Value, next visit) bool {
	if !s.visit() {
		return false
	}
	t, v := s.channel.nextSteering(&s.last, set)
	if v == nil {
		return len(set) == 0 || next()
	}
	steering := palette{numbers: add(s.palette.numbers, offsetsInto(len(s.last.wire)/model.WordBytes)...)}
	return steering.eachAtom(t, v, func() bool { return s.steer(append(set, v), next) })
}

// sweepLongZeros gives room to a reader that takes an offset for a length, or is one byte off.
func (s *search) sweepLongZeros() {
	const oneByteOff, mostElements = 256, 1024
	long := palette{lengths: []int{oneByteOff, min(model.WordBytes*footprint(s.channel.writer), mostElements)}}
	t := s.channel.writer.Type()
	for _, b := range []background{emptiest, lastChoices} {
		s.value = b(t)
		long.eachNode(t, &s.value, b, func() bool { return s.steer(nil, s.mayGoOn) })
	}
}

// offsetsInto returns the first offsets, other than zero, of a wire of that many words.
func offsetsInto(words int) (offsets []model.Word) {
	const mostOffsets = 16
	for i := range min(words, mostOffsets) {
		offsets = append(offsets, model.Word{uint64(i+1) * model.WordBytes})
	}
	return offsets
}

// lookalikes returns the numbers that a reader could take for a length, an offset or one of its tags.
func lookalikes(c *channel) []model.Word {
	numbers := append([]model.Word{{2}}, offsetsInto(footprint(c.writer)+1)...)
	var addTags func(n *model.Node)
	addTags = func(n *model.Node) {
		for i := range n.Type().Parts {
			if n.Type().Kind == model.Enum && !isStruct(n.Type()) {
				numbers = append(numbers, n.Tag(i))
			}
			addTags(n.Part(i))
		}
	}
	addTags(c.reader)
	return numbers
}

// footprint is about the number of words in a wire that has one of everything.
func footprint(n *model.Node) int {
	words := n.Frame().Inner
	for i := range n.Type().Parts {
		if part := n.Part(i); part.Frame().Dynamic {
			words += footprint(part) * max(n.Type().Size, 1)
		}
	}
	return min(words, longest)
}

func (s *search) visit() bool {
	s.try(&s.value)
	return s.mayGoOn()
}

func (s *search) mayGoOn() bool {
	switch {
	case s.ctx.Err() != nil:
		s.cut = context.Cause(s.ctx)
	case s.work > s.limit:
		s.cut = fmt.Errorf("the search stopped after %s, at the limit of %s; raise --max-work",
			markup.Count(s.cases, "case"), markup.Count(s.limit, "word"))
	default:
		return true
	}
	return false
}

// try runs one case, and returns its kind if it is the smallest of that kind so far.
func (s *search) try(v *model.Value) (improved Kind) {
	d, err := s.channel.carry(v)
	s.last = d
	size := size{wireBytes: len(d.wire)}
	size.addValue(v)
	s.work += max(len(d.wire)/model.WordBytes, size.nodes) + d.effort
	if _, isUnfit := errors.AsType[*model.Unfit](err); isUnfit {
		s.unfit++
		return ""
	}
	if err != nil {
		s.cut = fmt.Errorf("a value could not be written: %w", err)
		return ""
	}
	s.cases++
	s.outOfStep = s.outOfStep || d.outOfStep
	s.overflows = add(s.overflows, d.overflows...)
	if d.kind == "" {
		s.unwritten = firstPath(s.unwritten, d.read, d.unwritten)
		s.blindEnum = firstPath(s.blindEnum, d.read, d.blindEnums)
		return ""
	}
	if best := s.smallest[d.kind]; best != nil && !size.isLess(best.size) {
		return ""
	}
	s.smallest[d.kind] = &witness{v.Clone(), size}
	return d.kind
}

// firstPath names the first of some members, unless one is known already.
func firstPath(known string, whole member, members []member) string {
	if known != "" || len(members) == 0 {
		return known
	}
	return cmp.Or(whole.pathTo(members[0].value), "value")
}

// shrink empties and shortens the parts of a witness, for as long as that makes a smaller one.
func (s *search) shrink(kind Kind) {
	s.value = s.smallest[kind].value.Clone()
	keeps := func(slot *model.Value, smaller model.Value) bool {
		saved := *slot
		*slot = smaller
		if s.mayGoOn() && s.try(&s.value) == kind {
			return true
		}
		*slot = saved
		return false
	}
	var shrink func(t *model.Type, v *model.Value) bool
	shrink = func(t *model.Type, v *model.Value) bool {
		keeps(v, emptiest(t))
		for branch := 1; t.Kind.IsChoice() && branch < len(t.Parts); branch++ {
			keeps(v, values.Node(t, branch, 0, emptiest))
		}
		for step := len(v.Bytes); step > 0; {
			if step > len(v.Bytes) || !keeps(v, model.Value{Bytes: v.Bytes[step:]}) {
				step /= 2
			}
		}
		for step := len(v.Items); step > 0 && t.Kind == model.Array; {
			if step > len(v.Items) || !keeps(v, model.Value{Items: v.Items[:len(v.Items)-step]}) {
				step /= 2
			}
		}
		return s.mayGoOn() && eachItem(t, v, shrink)
	}
	shrink(s.channel.writer.Type(), &s.value)
}

// dress gives a witness atoms that differ, so that a person can see which went where. Its wire keeps its length.
func (s *search) dress(kind Kind) {
	w := s.smallest[kind]
	for _, isChosen := range []func(*model.Value) bool{anyAtom, zeroAtom} {
		dressed := w.value.Clone()
		new(numberer).renumber(s.channel.writer.Type(), &dressed, isChosen)
		d, err := s.channel.carry(&dressed)
		showsTheSame := d.kind == kind && len(d.wire) == w.size.wireBytes
		if err == nil && showsTheSame {
			w.value = dressed
			return
		}
	}
}
