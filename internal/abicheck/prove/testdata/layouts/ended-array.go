// An array has no length. A 1 stands before each element, and a 0 after the last.
package rules

import "example.com/abicheck/model"

func Change(r *model.Rules) {
	r.Array.Encode = func(w *model.Writer, at, cursor int) int {
		stride := 1 + w.Part(0).Head
		w.Offset(at, cursor)
		w.Enter(cursor)
		w.Number(w.Len()*stride, model.RoleTag, 0)
		return cursor + w.Each(0, stride, w.Len()*stride+1, func(w *model.Writer, i, at, cursor int) int {
			w.Number(at, model.RoleTag, 1)
			return w.Child(i, at+1, cursor)
		})
	}
	r.Array.Decode = func(r *model.Reader, at int) {
		stride, n := 1+r.Part(0).Head, 0
		r.Follow(at)
		for r.Number(n*stride, model.RoleTag) == 1 {
			n++
		}
		if r.Number(n*stride, model.RoleTag) != 0 {
			r.Lenient(model.BoolWord, n*stride)
		}
		r.Claim(n*stride + 1)
		r.Each(r.Elements(n), 0, stride, func(r *model.Reader, i, at int) { r.Child(i, at+1) })
	}
}
