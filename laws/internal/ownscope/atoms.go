package ownscope

import (
	"bytes"
	"cmp"
	"fmt"

	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/internal/core/guarded"
	"example.com/abicheck/model"
)

var (
	atomLaws = &Group{[]*claim.Law{atomBoundaries}, checkAtoms}

	atomBoundaries = &claim.Law{Name: "atom_boundaries", Title: "Atoms are exact at their limits",
		Statement: "At the boundaries of every atom, values round-trip, those out of range are refused, " +
			"and no bit of the wire is ignored by the strict policy."}
)

const longestBlob = 65

func checkAtoms(s *search) {
	f := s.of(atomBoundaries)
	var types []*model.Type
	for _, form := range s.rules.Dialect.Forms() {
		if form.Kind.IsAtom() && form.Kind != model.Unit {
			types = append(types, form.Outlines(0)...)
		}
	}
	for _, t := range types {
		n := must(s.codec.Compile(t))
		inside, outside := boundaries(t)
		for i := range inside {
			checkAtom(f, n, &inside[i])
		}
		for _, x := range outside {
			v := &model.Value{Word: x}
			if _, err := guarded.Encode(&model.Encoder{}, n, v); err == nil {
				f.failEncoding(n, v, model.ByteOffsets, func() string {
					return "The value is out of range, and the encoder takes it."
				})
			}
			f.Cases++
		}
	}
	f.Scope = fmt.Sprintf("the dialect's %d atoms other than unit, at each end and the middle of their range "+
		"and just outside it, with each bit of the word flipped; byte strings of 0 to %d bytes, "+
		"with the low bit of each byte flipped", len(types), longestBlob)
}

func boundaries(t *model.Type) (inside []model.Value, outside []model.Word) {
	bits := uint(t.Bits())
	if bits == 0 {
		for n := range longestBlob + 1 {
			inside = append(inside, model.Value{Bytes: bytes.Repeat([]byte("é"), n)[:n]})
		}
		return inside, nil
	}
	if members := uint64(len(t.Names)); t.Enumerated {
		return []model.Value{{}, {Word: model.Word{members - 1}}}, []model.Word{{members}}
	}
	var half, lowest, end model.Word
	half.Lsh(&model.Word{1}, bits-1)
	if t.Kind == model.Int {
		lowest.Neg(&half)
	}
	end.Add(&lowest, end.Lsh(&half, 1))
	middle := *new(model.Word).Add(&lowest, &half)
	before := func(x model.Word) model.Word { return *x.SubUint64(&x, 1) }
	second := *new(model.Word).AddUint64(&lowest, 1)
	for _, x := range []model.Word{lowest, second, before(middle), middle, before(end)} {
		inside = append(inside, model.Value{Word: x})
	}
	if bits < 256 {
		outside = []model.Word{before(lowest), end}
	}
	return inside, outside
}

func checkAtom(f *Finding, n *model.Node, v *model.Value) {
	var (
		strict  model.Decoder
		encoder model.Encoder
	)
	wire, err := guarded.Encode(&model.Encoder{}, n, v)
	got, refusal := guarded.Decode(&strict, n, wire)
	f.Cases++
	if err != nil || refusal != nil || !got.Equal(v) {
		f.failEncoding(n, v, model.ByteOffsets, func() string {
			return "From its encoding the strict policy gives " +
				guarded.Outcome(n.Type(), got, cmp.Or(err, refusal)) + "."
		})
		return
	}
	stride := 1
	if n.Frame().Dynamic {
		stride = 8
	}
	for bit := 0; bit < 8*len(wire); bit += stride {
		wire[bit/8] ^= 1 << (bit % 8)
		if got, refusal := guarded.Decode(&strict, n, wire); refusal == nil {
			if again, err := guarded.Encode(&encoder, n, got); !bytes.Equal(again, wire) && !guarded.IsUnfit(err) {
				f.failEncoding(n, v, model.ByteOffsets, func() string {
					return fmt.Sprintf("With bit %d of byte %d flipped, the wire is no encoding, "+
						"and the strict policy gives %s.", bit%8, bit/8, model.FormatValue(n.Type(), got))
				})
			}
		}
		wire[bit/8] ^= 1 << (bit % 8)
		f.Cases++
	}
}
