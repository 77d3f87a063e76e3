package model_test

import (
	"math/big"
	"slices"

	"example.com/abicheck/model"
)

// readers is the real Reader beside the plain one's state. Addresses count bytes.
type readers struct {
	subject
	real             *model.Reader
	wire             []byte
	policy           model.Policy
	base, outer, end int
	value            model.Value
	uses             []model.Use
	refusal          *model.Use
	// frozen is set once the value points into the wire, which must then stay as it is.
	frozen, isBuilt bool
}

// farthest is where numbers, counts and addresses stop.
const farthest = 1 << 40

func (r *readers) build(got, want int) bool {
	r.value.Items, r.isBuilt = make([]model.Value, want), true
	return same(r.T, got, want)
}

// bytesAt has zeros for all that is off the wire.
func (r *readers) bytesAt(address, n int) []byte {
	data := make([]byte, n)
	for i := range data {
		if at := address + i; 0 <= at && at < len(r.wire) {
			data[i] = r.wire[at]
		}
	}
	return data
}

func (r *readers) wordAt(address int) (x model.Word) {
	if address >= 0 {
		x.SetBytes(r.bytesAt(address, size))
	}
	return x
}

func (r *readers) read(at int, role model.Role) model.Word {
	r.record(role, r.base+at*size, size, r.base)
	return r.wordAt(r.base + at*size)
}

func saturated(x model.Word) int {
	if x.ToBig().Cmp(big.NewInt(farthest)) > 0 {
		return farthest
	}
	return int(x.Uint64())
}

func (r *readers) allows(l model.Leniency) bool { return r.policy.Allow(l) == r.policy }

func (r *readers) use(l model.Leniency, address int) {
	if r.refusal != nil {
		return
	}
	r.uses = append(r.uses, model.Use{Leniency: l, Address: address})
	if !r.allows(l) {
		r.refusal = &model.Use{Leniency: l, Address: address}
	}
}

// isHidden is true of an argument list's own offset, which is not on the wire, and reads as one word.
func (r *readers) isHidden(at int) bool { return r.node.IsArguments() && r.base+at*size == -size }

func (r *readers) target(offset model.Word) int {
	if r.scale == model.WordOffsets {
		return min(r.base+saturated(offset)*size, farthest)
	}
	return min(r.base+saturated(offset), farthest)
}

func (r *readers) follow(at int) {
	if r.isHidden(at) {
		r.goTo(r.base+size, at)
		return
	}
	r.followWord(at)
}

func (r *readers) followWord(at int) { r.goTo(r.target(r.read(at, model.RoleOffset)), at) }

func (r *readers) goTo(target, at int) {
	if target != r.end {
		r.use(model.OffsetGap, r.base+at*size)
	}
	r.outer, r.base = r.base, target
}

func (r *readers) endPosition() int {
	return int(new(big.Int).Div(big.NewInt(int64(r.end-r.base)), big.NewInt(size)).Int64())
}

func (r *readers) skip(n int) (end int) {
	end = r.base + min(n, farthest)*size
	r.end = max(r.end, end)
	return end
}

func (r *readers) claim(n int) {
	if r.skip(n) > len(r.wire) {
		r.use(model.Truncated, len(r.wire))
	}
}

func (r *readers) zeros(start, n int) {
	if n <= 0 {
		return
	}
	r.record(model.RolePadding, start, n, r.base)
	if i := slices.IndexFunc(r.bytesAt(start, n), func(b byte) bool { return b != 0 }); i >= 0 {
		r.use(model.Padding, start+i)
	}
}

func (r *readers) blob(v *model.Value, at, n int) {
	start, padded := r.base+at*size, wordsIn(n)*size
	if n == 0 {
		return
	}
	r.claim(at + wordsIn(n))
	r.record(model.RoleData, start, n, r.base)
	v.Bytes, r.frozen = r.bytesAt(start, n), true
	r.zeros(start+n, padded-n)
}

// child is what an atom's own rule reads.
func (r *readers) child(i, at int) {
	t, v := r.typ.Item(&r.value, i), &r.value.Items[i]
	switch t.Kind {
	case model.Unit:
	case model.Bytes:
		base, outer := r.base, r.outer
		r.followWord(at)
		r.claim(1)
		r.blob(v, 1, saturated(r.read(0, model.RoleLength)))
		r.base, r.outer = base, outer
	default:
		x := r.read(at, model.RoleData)
		v.Word = lowBits(x, r.bits(t))
		switch {
		case v.Word == x:
		case t.Kind == model.Bool:
			r.use(model.BoolWord, r.base+at*size)
			v.Word.SetOne()
		default:
			r.use(model.DirtyValue, r.base+at*size)
		}
	}
}
