// solidity: a T[k] is laid out as a T[], with its length, so that the two can be exchanged.
package rules

import "example.com/abicheck/model"

func Change(r *model.Rules) {
	r.FixedArray.Layout = r.Array.Layout
	r.FixedArray.Encode = r.Array.Encode
	r.FixedArray.Decode = func(r *model.Reader, at int) {
		r.Follow(at)
		n := r.Members()
		if r.Number(0, model.RoleLength) != n {
			r.Lenient(model.DirtyValue, 0)
		}
		r.Claim(1 + n*r.Part(0).Head)
		r.Enter(1)
		r.Children(n, 0)
	}
}
