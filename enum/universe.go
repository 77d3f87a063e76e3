package enum

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"example.com/abicheck/model"
)

// AnyDepth as a depth bounds the wire's length instead.
const AnyDepth = -1

// Limits on [Bounds].
const (
	MaxDepth = 8
	MaxCtors = 8
	MaxLen   = 512
	MaxWords = 128
	// Counting takes sums of powers up to MaxLen^Depth, of numbers with about MaxCtors^Depth digits.
	maxMoment = 4096
	maxDigits = 20_000
)

// Bounds say which cases a universe has. Start from [DefaultBounds].
type Bounds struct {
	// Depth is the greatest depth of a type, or AnyDepth. Atoms have depth 0.
	Depth int
	// MaxWords is the length of the longest wire at AnyDepth.
	MaxWords int
	// MaxLen is the length of the longest array, and the greatest k in T[k].
	MaxLen int
	// Enums have MinCtors to MaxCtors constructors; a lower MaxCtors lowers both, and 0 leaves enums out.
	MinCtors, MaxCtors int
	// Words are the values of word. Nil means 0, 1 and 2^W-1.
	Words []model.Word
	// Atoms are added to the dialect's default ones, or replace them if OnlyAtoms is set.
	Atoms     []*model.Type
	OnlyAtoms bool
	// Repeat keeps only the arrays whose elements are all equal, so that long ones are affordable.
	Repeat bool
	// ShareNames gives enums every pattern of equal and distinct names, not only A, B, C.
	ShareNames bool
}

// DefaultBounds returns the bounds of abicheck's default run.
func DefaultBounds() Bounds {
	return Bounds{Depth: 4, MaxWords: 16, MaxLen: 2, MinCtors: 2, MaxCtors: 3}
}

// A Universe is safe for concurrent use.
type Universe struct {
	codec  *model.Codec
	bounds Bounds
	atoms  []entry
	// A form is a type's top node: its Parts have the right length, and are nil.
	forms, argumentLists []*model.Type
	// kinds has the forms by their kind, and deepKinds those of them that have parts.
	kinds, deepKinds [][]*model.Type
}

// An entry is a type with all its values.
type entry struct {
	node   *model.Node
	values []model.Value
	depth  int
}

// New returns the universe of the codec's dialect within the bounds.
func New(codec *model.Codec, b Bounds) (*Universe, error) {
	if err := b.check(); err != nil {
		return nil, err
	}
	if b.Words == nil {
		b.Words = []model.Word{{0}, {1}, codec.MaxWord()}
	}
	b.MinCtors = min(b.MinCtors, b.MaxCtors)
	u := &Universe{codec: codec, bounds: b}
	u.bounds.Words = nil
	for _, w := range b.Words {
		if w.BitLen() > codec.WordBits() {
			return nil, fmt.Errorf("%s is out of range for a %d-bit word", w.Dec(), codec.WordBits())
		}
		if !slices.Contains(u.bounds.Words, w) {
			u.bounds.Words = append(u.bounds.Words, w)
		}
	}
	if err := u.addAtoms(); err != nil {
		return nil, err
	}
	u.addForms()
	u.kinds, u.deepKinds = groupByKind(u.forms, 0), groupByKind(u.forms, 1)
	return u, nil
}

func (b Bounds) check() error {
	for _, r := range []struct {
		what           string
		got, low, high int
	}{
		{"the depth", b.Depth, AnyDepth, MaxDepth},
		{"the longest array", b.MaxLen, 0, MaxLen},
		{"the most constructors", b.MaxCtors, 0, MaxCtors},
		{"the fewest constructors", b.MinCtors, min(b.MaxCtors, 1), MaxCtors},
		{"the longest wire", b.MaxWords, 0, MaxWords},
	} {
		if r.got < r.low || r.got > r.high {
			return fmt.Errorf("%s must be from %d to %d, not %d", r.what, max(r.low, 0), r.high, r.got)
		}
	}
	power := func(base int) float64 { return math.Pow(float64(base), float64(b.Depth)) }
	switch {
	case b.Words != nil && len(b.Words) == 0, b.OnlyAtoms && len(b.Atoms) == 0:
		return errors.New("a universe needs at least one atom, and word at least one value")
	case b.Depth == AnyDepth:
		return nil
	case !b.Repeat && power(b.MaxLen) > maxMoment:
		return fmt.Errorf("%w: the longest array to the power of the depth must be at most %d",
			model.ErrLimit, maxMoment)
	case power(b.MaxCtors) > maxDigits:
		return fmt.Errorf("%w: the most constructors to the power of the depth must be at most %d",
			model.ErrLimit, maxDigits)
	}
	return nil
}

// Codec returns the codec that the universe was made with.
func (u *Universe) Codec() *model.Codec { return u.codec }

// Bounds returns the bounds, with the defaults filled in.
func (u *Universe) Bounds() Bounds { return u.bounds }

// lengths returns the least and greatest number of items in a value of the form.
func (u *Universe) lengths(form *model.Type) (low, high int) {
	switch {
	case form.Kind.HasLength():
		return 0, u.bounds.MaxLen
	case form.Kind.IsList():
		return form.Size, form.Size
	case form.Kind.IsChoice():
		return 1, 1
	}
	return len(form.Parts), len(form.Parts)
}

// branches returns the number of values that Choice takes in the form.
func branches(form *model.Type) int {
	if form.Kind.IsChoice() {
		return len(form.Parts)
	}
	return 1
}

// partOf returns the part that item i is of, in a value of the form with that Choice.
func partOf(form *model.Type, choice, i int) int {
	if form.Kind.IsList() || form.Kind.IsChoice() {
		return choice
	}
	return i
}

func withParts(form *model.Type, parts []*model.Type) *model.Type {
	t := *form
	t.Parts = parts
	return &t
}
