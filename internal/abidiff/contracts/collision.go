package contracts

import (
	"bytes"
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
	maxSeparator = 64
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
func separators(inputs [][]byte, left, right []byte) (found [][]byte) {
	for _, input := range inputs {
		_, rest, hasLeft := bytes.Cut(input, left)
		between, _, hasRight := bytes.Cut(rest, right)
		isKnown := slices.ContainsFunc(found, func(other []byte) bool { return bytes.Equal(other, between) })
		if hasLeft && hasRight && len(between) <= maxSeparator && !isKnown && len(found) < 2 {
			found = append(found, between)
		}
	}
	return found
}

// collide tries two cuts of one run of bytes into two operands and what separates them:
//
//	left | separator | right separator tail
//	left separator right | separator | tail
//
// With no separator the baseline itself is one of them, and the other gives left's last unit to right.
func (t *trial) collide(b *baseline, which [2]int, left, separator, right []byte) bool {
	operands := operandsOf(t.item.Args, &b.value)
	unit := max(operands[which[0]].unit(), operands[which[1]].unit())
	if len(left) < unit || len(right) < unit {
		return false
	}
	one := [2][]byte{left, right}
	another := [2][]byte{left[:len(left)-unit], slices.Concat(left[len(left)-unit:], right)}
	if len(separator) > 0 {
		one[1] = slices.Concat(right, separator, right)
		another = [2][]byte{slices.Concat(left, separator, right), right}
	}
	whole := slices.Concat(one[0], separator, one[1])
	first, second := t.runWith(b, which, one), t.runWith(b, which, another)
	if first == nil || second == nil || !first.OK || !second.OK {
		return false
	}
	i := slices.IndexFunc(first.Hashed, func(input []byte) bool {
		return bytes.Contains(input, whole) && second.hashes(input)
	})
	if i < 0 {
		return false
	}
	// The input must come from both operands, and not just look as if it did.
	for k := range one {
		control := one
		control[k] = bytes.Clone(one[k])
		control[k][len(control[k])-1] ^= 1
		if other := t.runWith(b, which, control); other != nil && other.hashes(first.Hashed[i]) {
			return false
		}
	}
	format := t.arguments().format
	t.add(&Finding{Kind: Collision, Causes: []Cause{PackedAlike},
		Form: fmt.Sprintf("the boundary between %s and %s moved", operands[which[0]].path, operands[which[1]].path),
		Detail: fmt.Sprintf("%s and %s pack alike, and both calls reach the hash %#x.", format(&first.value),
			format(&second.value), model.Keccak(string(first.Hashed[i]))),
	}, b.attempt, first.run, second.run)
	return true
}

func (b *baseline) hashes(input []byte) bool {
	return slices.ContainsFunc(b.Hashed, func(other []byte) bool { return bytes.Equal(other, input) })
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
