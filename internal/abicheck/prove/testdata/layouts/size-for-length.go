// An array stores the words of its heads in place of its length, as SSZ does.
package rules

import "example.com/abicheck/model"

func Change(r *model.Rules) {
	r.Array.Encode = func(w *model.Writer, at, cursor int) int {
		heads := w.Len() * w.Part(0).Head
		w.Offset(at, cursor)
		w.Number(cursor, model.RoleLength, heads)
		w.Enter(cursor + 1)
		return cursor + 1 + w.Children(0, heads)
	}
	r.Array.Decode = func(r *model.Reader, at int) {
		r.Follow(at)
		heads := r.Number(0, model.RoleLength)
		r.Claim(1 + heads)
		r.Enter(1)
		r.Children(r.Elements(heads/r.Part(0).Head), 0)
	}
}
