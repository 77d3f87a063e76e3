// A dynamic tup starts with the number of its words, so that a reader can skip it.
package rules

import "example.com/abicheck/model"

func Change(r *model.Rules) {
	stock := r.Tup
	r.Tup.Encode = func(w *model.Writer, at, cursor int) int {
		if !w.Frame().Dynamic {
			return stock.Encode(w, at, cursor)
		}
		w.Offset(at, cursor)
		w.Enter(cursor + 1)
		size := w.Child(0, 0, w.Part(0).Head)
		w.Number(-1, model.RoleLength, size)
		return cursor + 1 + size
	}
	r.Tup.Decode = func(r *model.Reader, at int) {
		if !r.Frame().Dynamic {
			stock.Decode(r, at)
			return
		}
		r.Follow(at)
		size := r.Number(0, model.RoleLength)
		r.Claim(1 + r.Part(0).Head)
		r.Enter(1)
		r.Children(r.Members(), 0)
		if r.End() != size {
			r.Lenient(model.DirtyValue, -1)
		}
	}
}
