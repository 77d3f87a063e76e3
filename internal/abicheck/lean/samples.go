package lean

import (
	"fmt"
	"slices"
	"strconv"

	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/model"
)

// A sample is a value of a type, with what the Go codec makes of it.
type sample struct {
	node  *model.Node
	value model.Value
	wire  []byte
	err   error
}

const (
	// sampleParts is the most parts of a sample's type.
	sampleParts = 3
	// sampleValues is the number of values of each type. It is enough to take each branch of a choice.
	sampleValues = sampleParts
)

var (
	wordType  = &model.Type{Kind: model.Uint, Size: 256}
	bytesType = &model.Type{Kind: model.Bytes}
)

// fillers returns types of each sort of layout that a rule can tell apart: narrow, dynamic, wide and empty.
func fillers(d model.Dialect) []*model.Type {
	both, empty := model.Pair, model.Unit
	if d.IsSolidity() {
		both, empty = model.Tuple, model.Tuple
	}
	return []*model.Type{wordType, bytesType, {Kind: both, Parts: []*model.Type{wordType, wordType}},
		{Kind: empty}, {Kind: both, Parts: []*model.Type{wordType, bytesType}}}
}

// types returns some of each form, the first of which has only words for parts.
func (g *grammar) types(f form) (types []*model.Type) {
	outlines, fillers := f.Outlines(sampleParts), fillers(g.dialect)
	if last := len(outlines) - 1; f.Kind.IsAtom() && last > 2 {
		outlines = []*model.Type{outlines[0], outlines[last/2], outlines[last]}
	}
	for _, outline := range outlines {
		for first := range fillers {
			t := *outline
			t.Parts = nil
			for i := range outline.Parts {
				t.Parts = append(t.Parts, fillers[(first+i)%len(fillers)])
			}
			if t.Kind == model.FixedArray {
				t.Size = 1 + first%sampleParts
			}
			types = append(types, &t)
			if t.Parts == nil {
				break
			}
		}
	}
	if f.Arguments {
		return types
	}
	// Here the form's head, its tail and its region all start later than the wire.
	inner := &model.Type{Kind: model.Array, Parts: []*model.Type{types[min(1, len(types)-1)]}}
	return append(types, &model.Type{Kind: model.Tuple, Arguments: true, Parts: []*model.Type{bytesType, inner}})
}

func (g *grammar) samples() (samples []sample) {
	for _, f := range g.forms {
		for _, t := range g.types(f) {
			start := len(samples)
			for seed := range sampleValues {
				s, isMade := newSample(g.codec, t, valueOf(t, seed))
				isKnown := func(other sample) bool { return other.value.Equal(&s.value) }
				if isMade && !slices.ContainsFunc(samples[start:], isKnown) {
					samples = append(samples, s)
				}
			}
		}
	}
	return samples
}

// newSample makes none if the type is past a limit. A form that is left with no sample has no witness.
func newSample(codec *model.Codec, t *model.Type, v model.Value) (s sample, isMade bool) {
	node, err := codec.Compile(t)
	if err != nil {
		return s, false
	}
	s = sample{node: node, value: v}
	s.err = catching(func() (err error) {
		s.wire, err = (&model.Encoder{Scale: model.WordOffsets}).Encode(node, &v)
		return err
	})
	return s, true
}

// catching returns a rule's panic as an error.
func catching(run func() error) (err error) {
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("%v", failure)
		}
	}()
	return run()
}

// valueOf returns the least value for the seed 0. The seed 1 gives atoms at the end of their range.
func valueOf(t *model.Type, seed int) (v model.Value) {
	items := len(t.Parts)
	switch {
	case t.Kind.IsAtom():
		return atomOf(t, seed)
	case t.Kind.IsChoice():
		v.Choice, items = seed%len(t.Parts), 1
	case t.Kind.HasLength():
		items = seed % sampleValues
	case t.Kind.IsList():
		items = t.Size
	}
	for i := range items {
		v.Items = append(v.Items, valueOf(t.Item(&v, i), seed*(i+1)))
	}
	return v
}

func atomOf(t *model.Type, seed int) (v model.Value) {
	x, unused := &v.Word, uint(256-t.Bits())
	switch {
	case t.Enumerated:
		x.SetUint64(uint64(min(seed*seed*seed, len(t.Names)-1)))
	case t.Kind == model.Bytes || t.Kind == model.String:
		const step = 17 // so that some end inside their first word, and some inside a later one
		for i := range seed * step % (4 * step) {
			v.Bytes = append(v.Bytes, byte('A'+i%26))
		}
	case seed != 1 && t.Bits() > 1:
		x.SetUint64(uint64(seed))
	case seed == 0:
	case t.Kind == model.Int:
		x.SRsh(x.Lsh(x.SetOne(), 255), unused)
	default:
		x.Rsh(x.SetAllOne(), unused)
	}
	return v
}

// typeText writes a type in Lean, with the whole hash of each constructor.
func typeText(n *model.Node) string {
	form, top, parts := typeFields(n)
	return "(.mk " + form + " " + top + " " + parts + ")"
}

func typeFields(n *model.Node) (form, top, parts string) {
	t := n.Type()
	var hashes, each []string
	for i, part := range t.Parts {
		each = append(each, typeText(n.Part(i)))
		if t.Kind == model.Enum {
			hashes = append(hashes, fmt.Sprintf("%#x", model.Keccak(n.Codec().Preimage(t.Names[i], part))))
		}
	}
	top = fmt.Sprintf("⟨%d, %d, %d, %s⟩", t.Size, t.Bits(), interp.Variants(t), list(hashes))
	return "Forms." + identifier(n.Form()), top, list(each)
}

// valueText writes a value in Lean.
func valueText(v *model.Value) string {
	return fmt.Sprintf("⟨%s, %s, %d, %s⟩", word(v.Word), bytesText(v.Bytes), v.Choice, itemsText(v, valueText))
}

// outcomeText is Val.text in Compare.lean.
func outcomeText(v *model.Value) string {
	return fmt.Sprintf("(%s %s %d %s)", v.Word.Dec(), bytesText(v.Bytes), v.Choice, itemsText(v, outcomeText))
}

func itemsText(v *model.Value, text func(*model.Value) string) string {
	var items []string
	for i := range v.Items {
		items = append(items, text(&v.Items[i]))
	}
	return list(items)
}

func bytesText(data []byte) string {
	var numbers []string
	for _, b := range data {
		numbers = append(numbers, strconv.Itoa(int(b)))
	}
	return list(numbers)
}
