// Package nulloffset gives an empty array no block. Its offset is null.
//
//	abicheck prove --rules examples/rules/null-offset/rules.go
package nulloffset

import "example.com/abicheck/model"

// Change lays out an empty array as below, and leaves any other as it is.
//
//	head: | null |
func Change(r *model.Rules) {
	stock := r.Array
	r.Array.Encode = func(w *model.Writer, at, cursor int) int {
		if w.Len() > 0 {
			return stock.Encode(w, at, cursor)
		}
		w.Null(at)
		return cursor
	}
	r.Array.Decode = func(r *model.Reader, at int) {
		if r.IsNull(at) {
			r.Elements(0)
			return
		}
		// An empty array with a block would be a second wire for one value.
		r.Follow(at)
		if r.Number(0, model.RoleLength) == 0 {
			r.Lenient(model.OffsetGap, 0)
		}
		r.Back()
		stock.Decode(r, at)
	}
}
