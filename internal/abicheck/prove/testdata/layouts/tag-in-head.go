// A sum is a tag and an offset in the head. Its payload is always in the tail, with no padding.
package rules

import "example.com/abicheck/model"

func Change(r *model.Rules) {
	r.Sum.Layout = func([]model.Layout, int) model.Frame {
		return model.Frame{Layout: model.Layout{Dynamic: true, Head: 2}}
	}
	r.Sum.Encode = func(w *model.Writer, at, cursor int) int {
		w.Number(at, model.RoleTag, w.Branch())
		w.Offset(at+1, cursor)
		w.Enter(cursor)
		return cursor + w.Child(0, 0, w.Part(0).Head)
	}
	r.Sum.Decode = func(r *model.Reader, at int) {
		tag := r.Number(at, model.RoleTag)
		if tag > 1 {
			r.Lenient(model.SumTag, at)
		}
		r.Choose(min(tag, 1))
		r.Follow(at + 1)
		r.Claim(r.Part(0).Head)
		r.Child(0, 0)
	}
}
