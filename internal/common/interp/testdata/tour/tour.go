// Package tour uses every form of the subset. A test runs it compiled and interpreted, and compares.
package tour

import m "example.com/abicheck/model"

const seven = 7

func divide(x int) (quotient, rest int) {
	quotient = x / 3
	rest = x % 3
	return
}

func add(a, b int) int { return a + b }

func sum(parts []m.Layout) int {
	if len(parts) == 0 {
		return 0
	}
	return parts[0].Head + sum(parts[1:])
}

func adder(n int) func(int) int { return func(x int) int { return x + n } }

func mix(parts []m.Layout, size int) m.Frame {
	var (
		f    m.Frame
		a, b = size, -size
	)
	a, b = b, a+1
	for i := 0; ; i++ {
		if i == 1 {
			continue
		} else if i > 3 || !(i < seven) {
			break
		}
		a += i << 2
		b -= a >> 1
	}
	for i, p := range parts {
		switch first := parts[0]; {
		case p == first && i > 0:
			a++
		case p.Dynamic != first.Spread:
			if p.Head > 2 {
				break
			}
			b--
		default:
			a *= 3
		}
		if p.Dynamic {
			f.Dynamic = true
			f.Inner++
		}
	}
	switch size {
	case 1, 2:
		a &^= 5
	case seven:
		b = 12 & b
	}
	copied := f
	copied.Head = 99
	f.Head = add(divide(a)) + adder(b)(sum(parts[:len(parts)/2])) + max(a, b, 0) - min(a, b)
	f.Spread = len(parts) > 1 && parts[1].Head > 1
	f.Inner += sum([]m.Layout{{Head: 2}, f.Layout, {true, 3, false}})
	return f
}

func words(parts []m.Layout, size int) m.Frame {
	var x, y m.Word
	z := new(m.Word).SetUint64(uint64(size))
	x.Lsh(x.SetAllOne(), uint(size)).Xor(&x, &m.Word{5, 1})
	y.Sub(y.Neg(z), y.Or(y.Not(&y), z)).SRsh(&y, 3)
	z.Add(z.And(&x, &y), y.Set(z).Rsh(&y, 200))
	return m.Frame{Inner: x.Sign() + z.BitLen(), Layout: m.Layout{
		Dynamic: x.Lt(z) || z.Gt(&y) && z.LtUint64(1<<63), Head: y.BitLen(), Spread: z.Eq(y.Clear()) != z.IsZero()}}
}

// Change plants the two functions where a test can call them.
func Change(r *m.Rules) {
	r.Pair = m.Rule{Layout: mix, Encode: r.Pair.Encode, Decode: m.Solidity.Rules().Tuple.Decode}
	if r.Dialect == m.Solcore {
		r.Sum.Layout = words
	}
}
