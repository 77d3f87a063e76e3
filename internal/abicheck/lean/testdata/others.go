// Package others has sound rules that are written unlike the stock ones and the examples.
package others

import "example.com/abicheck/model"

func Change(r *model.Rules) {
	r.Enum.Layout = func(parts []model.Layout, _ int) model.Frame {
		dynamic, widest := false, 0
		for _, p := range parts {
			if p.Dynamic {
				dynamic = true
			}
			if p.Head > widest {
				widest = p.Head
			}
		}
		return model.Boxed(dynamic, 2+widest)
	}
	r.Arguments.Layout = func(parts []model.Layout, _ int) model.Frame {
		var f model.Frame
		for _, p := range parts {
			f.Dynamic = f.Dynamic || p.Dynamic
			f.Inner += p.Head
		}
		return model.Boxed(f.Dynamic, f.Inner)
	}
	r.Array.Encode = func(w *model.Writer, at, cursor int) int {
		n := w.Len()
		w.Offset(at, cursor)
		w.Enter(cursor)
		w.Number(0, model.RoleLength, n)
		return cursor + w.Children(1, 1+n*w.Part(0).Head)
	}
	r.Array.Decode = func(r *model.Reader, at int) {
		r.Follow(at)
		n := r.Number(0, model.RoleLength)
		r.Claim(1 + n*r.Part(0).Head)
		r.Children(r.Elements(n), 1)
	}
	r.Pair.Encode = func(w *model.Writer, at, cursor int) int {
		return w.Child(0, at+w.Part(1).Head, w.Child(1, at, cursor))
	}
	r.Pair.Decode = func(r *model.Reader, at int) {
		r.Members()
		r.Child(1, at)
		r.Child(0, at+r.Part(1).Head)
	}
	r.Bool.Encode = func(w *model.Writer, at, cursor int) int {
		if w.Atom().IsZero() {
			w.Number(at, model.RoleData, 1)
		} else {
			w.Number(at, model.RoleData, 2)
		}
		return cursor
	}
	r.Bool.Decode = func(r *model.Reader, at int) {
		x := r.Atom(at)
		if x.IsZero() || x.GtUint64(2) {
			r.Lenient(model.BoolWord, at)
		}
		x.Sub(x, &model.Word{1})
	}
	r.Address.Decode = func(r *model.Reader, at int) {
		x := r.Atom(at)
		var mask model.Word
		mask.Rsh(mask.SetAllOne(), 96)
		if x.Gt(&mask) {
			r.Lenient(model.DirtyValue, at)
		}
		x.And(x, &mask)
	}
	r.Sum.Encode = func(w *model.Writer, at, cursor int) int {
		flipped := func(w *model.Writer, at int) { w.Number(at, model.RoleTag, 1-w.Branch()) }
		return model.EncodeChoice(w, at, cursor, flipped)
	}
	r.Sum.Decode = func(r *model.Reader, at int) {
		at = model.OpenBlock(r, at)
		switch r.Number(at, model.RoleTag) {
		case 0:
			model.DecodePayload(r, at, 1)
		case 1:
			model.DecodePayload(r, at, 0)
		default:
			r.Lenient(model.SumTag, at)
			model.DecodePayload(r, at, 0)
		}
	}
}
