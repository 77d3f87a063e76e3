// A byte string's length follows its data, so that an encoder can stream it.
package rules

import "example.com/abicheck/model"

func Change(r *model.Rules) {
	r.Bytes.Encode = func(w *model.Writer, at, cursor int) int {
		end := w.Blob(cursor, w.Bytes())
		w.Offset(at, end)
		w.Number(end, model.RoleLength, len(w.Bytes()))
		return end + 1
	}
	r.Bytes.Decode = func(r *model.Reader, at int) {
		r.Follow(at)
		n := r.Number(0, model.RoleLength)
		r.Blob(-(n+31)/32, n)
		r.Claim(1)
	}
}
