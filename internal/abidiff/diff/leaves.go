package diff

import (
	"math/big"

	"example.com/abicheck/model"
)

// A leaf is one atom that came back wrong.
type leaf struct {
	typ       *model.Type
	want, got *model.Value
}

// differingLeaves returns nil unless the two values have one shape.
func differingLeaves(t *model.Type, want, got *model.Value) (leaves []leaf) {
	var walk func(t *model.Type, want, got *model.Value) bool
	walk = func(t *model.Type, want, got *model.Value) bool {
		if want.Choice != got.Choice || len(want.Items) != len(got.Items) {
			return false
		}
		if t.Kind.IsAtom() && !want.Equal(got) {
			leaves = append(leaves, leaf{t, want, got})
		}
		for i := range want.Items {
			if !walk(t.Item(want, i), &want.Items[i], &got.Items[i]) {
				return false
			}
		}
		return true
	}
	if got == nil || !walk(t, want, got) {
		return nil
	}
	return leaves
}

func (l leaf) numberEffect() term {
	want, got := l.number(l.want), l.number(l.got)
	const floatBits = 53
	asFloat, _ := new(big.Float).SetPrec(floatBits).SetInt(want).Int(nil)
	modulus := new(big.Int).Lsh(big.NewInt(1), uint(got.BitLen()))
	switch {
	case got.Cmp(asFloat) == 0:
		return rounded
	case want.Sign()*got.Sign() < 0:
		return changesSign
	case got.Cmp(modulus.Mod(want, modulus)) == 0:
		return losesHighBits
	}
	return changed
}

func (l leaf) number(v *model.Value) *big.Int {
	if l.typ.Kind == model.Int && v.Word.Sign() < 0 {
		return new(big.Int).Neg(new(model.Word).Neg(&v.Word).ToBig())
	}
	return v.Word.ToBig()
}
