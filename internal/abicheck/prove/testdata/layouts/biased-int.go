// solidity: a signed number is stored with 2^255 added, so that words sort as their values do.
package rules

import "example.com/abicheck/model"

func Change(r *model.Rules) {
	r.Int.Encode = func(w *model.Writer, at, cursor int) int {
		var x model.Word
		w.Data(at, x.Xor(w.Atom(), &model.Word{0, 0, 0, 1 << 63}))
		return cursor
	}
	r.Int.Decode = func(r *model.Reader, at int) {
		var cut model.Word
		x, spare := r.Atom(at), uint(256-r.Bits())
		x.Xor(x, &model.Word{0, 0, 0, 1 << 63})
		if cut.SRsh(cut.Lsh(x, spare), spare); !cut.Eq(x) {
			r.Lenient(model.DirtyValue, at)
			x.Set(&cut)
		}
	}
}
