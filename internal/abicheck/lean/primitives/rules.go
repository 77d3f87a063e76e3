// Package primitives uses every method, operator and statement that a rule may, so that guards see the translation of
// each. It is no ABI: its wires do not decode to their values.
package primitives

import "example.com/abicheck/model"

const wordsOfAddress = 28

// Change is for the dialect solcore.
func Change(r *model.Rules) {
	mask := &model.Word{0xff00, 0, 0, 1 << 63}
	r.Address.Layout = func([]model.Layout, int) model.Frame { return model.Boxed(false, wordsOfAddress) }
	r.Address.Encode = func(w *model.Writer, at, cursor int) int {
		encodeWords(w, at, w.Atom(), mask)
		return cursor
	}
	r.Address.Decode = func(r *model.Reader, at int) {
		if x := r.Atom(at); r.Allows(model.Padding) {
			x.SetUint64(uint64(r.Variants() + r.Bits()))
		}
	}
	r.String.Encode = encodeNumbers(r.String, r.Dialect.IsSolidity())
	r.Array = model.Rule{Layout: r.Array.Layout, Encode: encodeArray, Decode: decodeArray}
	r.Pair.Encode, r.Pair.Decode = encodePair, decodePair
	stock := r.Tup.Layout
	r.Tup.Layout = func(parts []model.Layout, size int) (f model.Frame) {
		for i, p := range parts[:1] {
			f = stock([]model.Layout{parts[i], p}[1:], size)
		}
		f.Layout = model.Layout{Dynamic: true}
		return
	}
	r.Tup.Encode = func(w *model.Writer, _, cursor int) int {
		w.Enter(cursor)
		return cursor + w.Child(0, 0, w.Frame().Inner)
	}
	r.Tup.Decode = func(r *model.Reader, _ int) {
		r.Enter(r.End())
		r.Skip(r.Frame().Inner)
		r.Children(r.Members(), 0)
	}
}

func encodeWords(w *model.Writer, at int, x, y *model.Word) {
	var z model.Word
	put := func(i int, word *model.Word) { w.Data(at+i, word) }
	put(0, z.Set(x))
	put(1, z.And(x, y))
	put(2, z.Or(x, y))
	put(3, z.Xor(x, y))
	put(4, z.Add(x, y))
	put(5, z.Sub(x, y))
	put(6, z.Not(x))
	put(7, z.Neg(x))
	put(8, z.Lsh(x, 100))
	put(9, z.Rsh(y, uint(w.Bits())))
	put(10, z.SRsh(y, 7))
	put(11, z.SRsh(y, uint(w.Len()-1)))
	put(12, z.SetUint64(1<<63))
	put(13, z.SetOne())
	put(14, z.SetAllOne())
	put(15, new(model.Word).Clear())
	say := func(i int, holds bool) {
		if holds {
			w.Number(at+i, model.RoleData, 1)
		}
	}
	say(16, x.IsZero())
	say(17, x.Eq(&model.Word{2}))
	say(18, x.Lt(z.SetUint64(2)))
	say(19, x.Gt(&z))
	say(20, x.LtUint64(2))
	say(21, x.GtUint64(2))
	say(22, x.IsZero() && z.Clear().IsZero())
	say(23, x.GtUint64(2) || !z.SetOne().IsZero())
	put(24, &z)
	w.Number(at+25, model.RoleData, x.BitLen())
	w.Number(at+26, model.RoleData, x.Sign()+3*y.Sign())
	w.Number(at+27, model.RoleData, w.Branches())
}

func encodeNumbers(stock model.Rule, isSolidity bool) func(*model.Writer, int, int) int {
	return func(w *model.Writer, at, cursor int) int {
		end, n := stock.Encode(w, at, cursor), len(w.Bytes())-20
		put := func(i, x int) { w.Number(end+i, model.RoleData, x) }
		put(0, n/3)
		put(1, n/-3)
		put(2, n%3)
		put(3, n%-3)
		put(4, -n<<2)
		put(5, n>>1)
		put(6, n&0x36)
		put(7, n&^5)
		put(8, -7&n)
		put(9, min(n, 3, 5)*max(n, 2))
		sum, turns := loops(n)
		put(10, sum)
		put(11, turns)
		switch n {
		default:
			put(12, 1)
		case -20, 99:
			put(12, 2)
		case 14:
			put(12, 3)
		}
		if isSolidity {
			panic("these rules are for Solcore")
		} else if n != 14 == (n <= -3) {
			put(13, 1)
		}
		if n >= -3 && n < 0 {
			put(14, 1)
		}
		return end + 15
	}
}

func loops(n int) (sum, turns int) {
	for i := n; i < n+3; i++ {
		sum = 2*sum + i
	}
	for i := 1; i <= 3; i++ {
		sum, turns = turns+i, sum
	}
	for i := 4; i > n/10; i-- {
		sum = 2*sum - i
	}
	for i, step := 0, 1; ; i, step = i+step, step+1 {
		switch {
		case i == 3:
			continue
		case i >= 20:
			return sum, turns
		}
		if i > n {
			break
		}
		sum += i
		turns++
	}
	return turns, sum
}

func encodePair(w *model.Writer, at, cursor int) int {
	return w.Child(1, at+w.Part(0).Head, w.Child(0, at, cursor))
}

func decodePair(r *model.Reader, at int) {
	r.Members()
	r.Child(0, at)
	r.Child(1, at+r.Part(0).Head)
}

func encodeArray(w *model.Writer, at, cursor int) int {
	w.Require(w.Len() < 2 || w.Part(0).Head != 2, "narrow")
	if w.Len() == 0 {
		w.Number(at, model.RoleData, 7)
		w.Pad(at, 1)
		return cursor
	}
	if w.Part(0).Head == 0 {
		w.Number(at, model.RoleData, 7)
		w.Null(at)
		return cursor
	}
	stride := w.Part(0).Head
	heads := model.StartArray(w, at, cursor) * stride
	return cursor + 1 + w.Each(0, stride, heads, func(w *model.Writer, i, at, cursor int) int {
		return w.Child(i, at, cursor)
	})
}

func decodeArray(r *model.Reader, at int) {
	if r.IsNull(at) {
		return
	}
	r.Follow(at)
	r.Back()
	stride := r.Part(0).Head
	r.Each(model.OpenArray(r, at, stride), 0, stride, func(r *model.Reader, i, at int) { r.Child(i, at) })
}
