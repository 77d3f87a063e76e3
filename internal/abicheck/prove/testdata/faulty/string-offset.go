package rules

import "example.com/abicheck/model"

// A string's offset goes to word 0.
func Change(r *model.Rules) {
	r.String.Encode = func(w *model.Writer, at, cursor int) int {
		data := w.Bytes()
		w.Offset(0, cursor)
		w.Number(cursor, model.RoleLength, len(data))
		return w.Blob(cursor+1, data)
	}
}
