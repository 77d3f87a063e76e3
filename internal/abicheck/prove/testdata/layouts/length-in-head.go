// An array's head is its offset and its length, as a calldata slice is on the stack.
package rules

import "example.com/abicheck/model"

func Change(r *model.Rules) {
	r.Array.Layout = func([]model.Layout, int) model.Frame {
		return model.Frame{Layout: model.Layout{Dynamic: true, Head: 2}}
	}
	r.Array.Encode = func(w *model.Writer, at, cursor int) int {
		w.Offset(at, cursor)
		w.Number(at+1, model.RoleLength, w.Len())
		w.Enter(cursor)
		return cursor + w.Children(0, w.Len()*w.Part(0).Head)
	}
	r.Array.Decode = func(r *model.Reader, at int) {
		n := r.Number(at+1, model.RoleLength)
		r.Follow(at)
		r.Claim(n * r.Part(0).Head)
		r.Children(r.Elements(n), 0)
	}
}
