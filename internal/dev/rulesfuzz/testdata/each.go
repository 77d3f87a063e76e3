// Package each is the stock array, written with function literals that the prover runs late.
package each

import "example.com/abicheck/model"

func Change(r *model.Rules) {
	r.Array.Encode = func(w *model.Writer, at, cursor int) int {
		head := w.Part(0).Head
		n := model.StartArray(w, at, cursor)
		end := w.Each(0, head, n*head, func(w *model.Writer, i, at, cursor int) int {
			return w.Child(i, at, cursor)
		})
		return cursor + 1 + end
	}
	r.Array.Decode = func(r *model.Reader, at int) {
		head := r.Part(0).Head
		n := model.OpenArray(r, at, head)
		r.Each(n, 0, head, func(r *model.Reader, i, at int) {
			r.Child(i, at)
		})
	}
}
