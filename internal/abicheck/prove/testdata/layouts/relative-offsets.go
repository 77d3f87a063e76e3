// A byte string's offset counts from its own word, so a block can be moved without a change.
package rules

import "example.com/abicheck/model"

func Change(r *model.Rules) {
	r.Bytes.Encode = func(w *model.Writer, at, cursor int) int {
		w.Enter(at)
		w.Offset(0, cursor-at)
		w.Number(cursor-at, model.RoleLength, len(w.Bytes()))
		return at + w.Blob(cursor-at+1, w.Bytes())
	}
	stock := r.Bytes
	r.Bytes.Decode = func(r *model.Reader, at int) {
		r.Enter(at)
		stock.Decode(r, 0)
	}
}
