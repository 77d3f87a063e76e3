// A sum whose first part takes no words is an option: none is a null offset, and some has no tag.
package rules

import "example.com/abicheck/model"

// Only Layout sees both parts, so it leaves a mark in Inner for the other two.
const isOption = 0

func Change(r *model.Rules) {
	stock := r.Sum
	r.Sum.Layout = func(parts []model.Layout, size int) model.Frame {
		if parts[0].Dynamic || parts[0].Head > 0 {
			return stock.Layout(parts, size)
		}
		return model.Boxed(true, isOption)
	}
	r.Sum.Encode = func(w *model.Writer, at, cursor int) int {
		if w.Frame().Inner != isOption {
			return stock.Encode(w, at, cursor)
		}
		if w.Branch() == 0 {
			w.Null(at)
			return w.Child(0, at, cursor)
		}
		w.Offset(at, cursor)
		w.Enter(cursor)
		return cursor + w.Child(0, 0, w.Part(0).Head)
	}
	r.Sum.Decode = func(r *model.Reader, at int) {
		switch {
		case r.Frame().Inner != isOption:
			stock.Decode(r, at)
		case r.IsNull(at):
			r.Choose(0)
			r.Child(0, at)
		default:
			r.Choose(1)
			r.Follow(at)
			r.Claim(r.Part(0).Head)
			r.Child(0, 0)
		}
	}
}
