// Package shortlength stores an array's length in 16 bits, and so adds a side condition.
//
//	abicheck prove --rules examples/rules/short-length/rules.go
//	abicheck prove --rules examples/rules/short-length/rules.go --drop short-array
package shortlength

import "example.com/abicheck/model"

const limit = 1 << 16

// Change keeps the array's layout, but only the low 16 bits of its length word count.
func Change(r *model.Rules) {
	r.Array.Encode = func(w *model.Writer, at, cursor int) int {
		w.Require(w.Len() < limit, "short-array")
		w.Offset(at, cursor)
		w.Number(cursor, model.RoleLength, w.Len()%limit)
		w.Enter(cursor + 1)
		return cursor + 1 + w.Children(0, w.Len()*w.Part(0).Head)
	}
	r.Array.Decode = func(r *model.Reader, at int) {
		r.Follow(at)
		n := r.Number(0, model.RoleLength)
		if n >= limit {
			r.Lenient(model.DirtyValue, 0)
			n %= limit
		}
		r.Claim(1 + n*r.Part(0).Head)
		r.Enter(1)
		r.Children(r.Elements(n), 0)
	}
}
