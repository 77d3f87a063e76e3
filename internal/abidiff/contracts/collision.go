package contracts

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"example.com/abicheck/internal/abidiff/evm"
	"example.com/abicheck/model"
)

// An operand is a part of the arguments whose packed encoding does not say how long it is.
type operand struct {
	path  string
	typ   *model.Type
	value *model.Value
}

// These bound the search for operands that lie side by side in a hash's input.
const (
	maxOperands  = 24
	maxSeparator = 512
)

func (o operand) unit() int {
	if o.typ.Kind == model.Array {
		return model.WordBytes
	}
	return 1
}

func (o operand) node() *model.Node {
	n, _ := compileArgs(&model.Type{Kind: model.Tuple, Parts: []*model.Type{o.typ}}) // the whole compiled
	return n
}

func (o operand) packed() []byte {
	packed, _ := o.node().Pack(&model.Value{Items: []model.Value{*o.value}}) // it is a byte string or an array of atoms
	return packed
}

// unpack gives the operand the value that packs so, if there is one.
func (o operand) unpack(packed []byte) bool {
	if o.unit() == 1 {
		o.value.Bytes = packed
		return true
	}
	offset, length := model.Word{model.WordBytes}, model.Word{uint64(len(packed) / model.WordBytes)}
	wire := slices.Concat(offset.PaddedBytes(model.WordBytes), length.PaddedBytes(model.WordBytes), packed)
	v, err := o.node().Decode(wire, model.Strict)
	if err == nil {
		*o.value = v.Items[0].Clone()
	}
	return err == nil
}

func operandsOf(args *model.Type, v *model.Value) (all []operand) {
	walk(args, v, "", func(t *model.Type, part *model.Value, path string) {
		isPacked := isSequence(t) && (t.Kind != model.Array || t.Parts[0].Kind.IsAtom() && t.Parts[0].Bits() > 0)
		if isPacked && len(part.Bytes)+len(part.Items) > 0 && len(all) < maxOperands {
			all = append(all, operand{path, t, part})
		}
	})
	return all
}

// checkCollisions looks for two operands in the input of one hash, and moves the boundary between them.
func (t *trial) checkCollisions(b *baseline) {
	var packed [][]byte
	for _, o := range operandsOf(t.item.Args, &b.value) {
		packed = append(packed, o.packed())
	}
	if len(packed) < 2 {
		return
	}
	hashed := t.world.Call(b.scene, b.message, evm.Branches).Hashed
	for i, left := range packed {
		for j, right := range packed {
			for _, separator := range separators(hashed, left, right) {
				if i != j && t.ctx.Err() == nil && t.collide(b, [2]int{i, j}, left, separator, right) {
					return
				}
			}
		}
	}
}

// separators returns the first few runs of bytes that lie between left and right in some input.
func separators(hashed []evm.Hash, left, right []byte) (found [][]byte) {
	for _, h := range hashed {
		_, rest, hasLeft := bytes.Cut(h.Input, left)
		between, _, hasRight := bytes.Cut(rest, right)
		isKnown := slices.ContainsFunc(found, func(other []byte) bool { return bytes.Equal(other, between) })
		if hasLeft && hasRight && len(between) <= maxSeparator && !isKnown && len(found) < 2 {
			found = append(found, between)
		}
	}
	return found
}

// A recut is two ways to cut one run of bytes into two operands, with the separator between them.
type recut struct{ one, another [2][]byte }

// recuts moves the boundary each way, since a limit on a length or the type of an element may forbid one of them.
// With no separator the baseline is one of the cuts, and a unit changes sides. Otherwise they are:
//
//	left | separator | middle separator right
//	left separator middle | separator | right
func recuts(left, separator, right []byte, unit int) (all []recut) {
	if len(separator) > 0 {
		for _, middle := range [][]byte{right, nil} {
			all = append(all, recut{[2][]byte{left, slices.Concat(middle, separator, right)},
				[2][]byte{slices.Concat(left, separator, middle), right}})
		}
		return all
	}
	whole := slices.Concat(left, right)
	for _, at := range []int{len(left) - unit, len(left) + unit} {
		if at >= 0 && at <= len(whole) {
			all = append(all, recut{[2][]byte{left, right}, [2][]byte{whole[:at:at], whole[at:]}})
		}
	}
	return all
}

func (t *trial) collide(b *baseline, which [2]int, left, separator, right []byte) bool {
	operands := operandsOf(t.item.Args, &b.value)
	unit := max(operands[which[0]].unit(), operands[which[1]].unit())
	for _, cuts := range recuts(left, separator, right, unit) {
		first, second := t.runWith(b, which, cuts.one), t.runWith(b, which, cuts.another)
		if first == nil || second == nil || !first.OK || !second.OK {
			continue
		}
		whole := slices.Concat(cuts.one[0], separator, cuts.one[1])
		i := slices.IndexFunc(first.Hashed, func(h evm.Hash) bool {
			return bytes.Contains(h.Input, whole) && second.hashes(h.Input)
		})
		if i < 0 || !t.comesFromBoth(b, which, cuts.one, first.Hashed[i].Input) {
			continue
		}
		digest := first.Hashed[i].Digest()
		if isToldApart(first, second, digest) {
			t.doubt = cmp.Or(t.doubt, "two argument lists reach one hash, which is then hashed with what tells them "+
				"apart; whether it is also compared or signed was not seen")
			return false
		}
		format := t.arguments().format
		t.add(&Finding{Kind: Collision, Causes: []Cause{PackedAlike},
			Form: fmt.Sprintf("the boundary between %s and %s moved", operands[which[0]].path, operands[which[1]].path),
			Detail: fmt.Sprintf("%s and %s pack alike, and both calls reach the hash %#x.", format(&first.value),
				format(&second.value), digest),
		}, b.attempt, first.run, second.run)
		return true
	}
	return false
}

// comesFromBoth reports whether a hash's input changes with each operand, and does not just look as if it held them.
func (t *trial) comesFromBoth(b *baseline, which [2]int, packed [2][]byte, input []byte) bool {
	for k := range packed {
		control := packed
		control[k] = bytes.Clone(packed[k])
		control[k][len(control[k])-1] ^= 1
		if other := t.runWith(b, which, control); other != nil && other.hashes(input) {
			return false
		}
	}
	return true
}

// isToldApart reports whether a digest is seen only in the inputs of other hashes, none of which both calls have.
func isToldApart(first, second *baseline, digest []byte) (isHashedAgain bool) {
	isInSlot := func(slot evm.Slot) bool {
		return bytes.Equal(slot.Key[:], digest) || bytes.Equal(first.Found(slot).Bytes(), digest)
	}
	if bytes.Contains(flatten(first.run), digest) || slices.ContainsFunc(first.Loaded(), isInSlot) {
		return false
	}
	for _, h := range first.Hashed {
		if !bytes.Contains(h.Input, digest) {
			continue
		}
		if second.hashes(h.Input) {
			return false
		}
		isHashedAgain = true
	}
	return isHashedAgain
}

func (b *baseline) hashes(input []byte) bool {
	return slices.ContainsFunc(b.Hashed, func(h evm.Hash) bool { return bytes.Equal(h.Input, input) })
}

// runWith runs the baseline with two of its operands replaced. It returns nil if no values pack so.
func (t *trial) runWith(b *baseline, which [2]int, packed [2][]byte) *baseline {
	v := b.value.Clone()
	operands := operandsOf(t.item.Args, &v)
	if !operands[which[0]].unpack(packed[0]) || !operands[which[1]].unpack(packed[1]) {
		return nil
	}
	a, isValid := t.withValue(b.attempt, v)
	if !isValid {
		return nil
	}
	m := t.message(a, a.wire)
	return &baseline{a, run{m, t.world.Call(a.scene, m, evm.Branches)}}
}
