package smt

import "github.com/holiman/uint256"

// A Word is 256 bits. The zero Word is 0.
type Word struct {
	n   uint256.Int
	sym *node
}

const (
	wordBits = 256
	wordSort = "(_ BitVec 256)"
)

// WordOf returns a constant.
func WordOf(n uint256.Int) Word { return Word{n: n} }

// FreeWord returns a symbol.
func FreeWord(name string) Word { return Word{sym: free(name, wordSort)} }

// Constant returns the number, if x has no symbols.
func (x Word) Constant() (n uint256.Int, isConstant bool) { return x.n, x.sym == nil }

func (x Word) node() *node {
	if x.sym != nil {
		return x.sym
	}
	return &node{text: "(_ bv" + x.n.Dec() + " 256)"}
}

// A WordOperator is one of uint256's operations, with its name in SMT-LIB.
type WordOperator struct {
	name    string
	compute func(z, x, y *uint256.Int) *uint256.Int
}

// WordOperators has them by the name of the method.
var WordOperators = map[string]WordOperator{
	"And": {"bvand", (*uint256.Int).And}, "Or": {"bvor", (*uint256.Int).Or}, "Xor": {"bvxor", (*uint256.Int).Xor},
	"Add": {"bvadd", (*uint256.Int).Add}, "Sub": {"bvsub", (*uint256.Int).Sub},
	"Lsh": {"bvshl", shiftBy((*uint256.Int).Lsh)}, "Rsh": {"bvlshr", shiftBy((*uint256.Int).Rsh)},
	"SRsh": {"bvashr", shiftBy((*uint256.Int).SRsh)},
}

func shiftBy(shift func(z, x *uint256.Int, n uint) *uint256.Int) func(z, x, y *uint256.Int) *uint256.Int {
	return func(z, x, y *uint256.Int) *uint256.Int { return shift(z, x, uint(y.Uint64())) }
}

// Of applies the operator.
func (o WordOperator) Of(x, y Word) Word {
	if x.sym == nil && y.sym == nil {
		return WordOf(*o.compute(new(uint256.Int), &x.n, &y.n))
	}
	return Word{sym: apply(wordSort, o.name, x.node(), y.node())}
}

// Is returns x == y.
func (x Word) Is(y Word) Bool {
	if x.sym == nil && y.sym == nil {
		return Truth(x.n == y.n)
	}
	return Bool{sym: apply("Bool", "=", x.node(), y.node())}
}

// Equals is [Word.Is], but is the constant true for words that are written alike.
func (x Word) Equals(y Word) Bool {
	if x.sym != nil && y.sym != nil && x.sym.text == y.sym.text {
		return Truth(true)
	}
	return x.Is(y)
}

// Below returns x < y, unsigned.
func (x Word) Below(y Word) Bool {
	if x.sym == nil && y.sym == nil {
		return Truth(x.n.Lt(&y.n))
	}
	return Bool{sym: apply("Bool", "bvult", x.node(), y.node())}
}

func (x Word) fitsIn(bits int) Bool {
	if bits < 0 || bits >= wordBits {
		return Truth(bits >= 0)
	}
	return x.Below(WordOf(*new(uint256.Int).Lsh(uint256.NewInt(1), uint(bits))))
}

// BitLen returns the number of bits up to the highest that is set.
func (x Word) BitLen() Int {
	if x.sym == nil {
		return Num(x.n.BitLen())
	}
	length := *x.bitLenIn(0, wordBits).sym
	length.bitLenOf = &x
	return Int{sym: &length}
}

func (x Word) bitLenIn(low, high int) Int {
	if low == high {
		return Num(low)
	}
	middle := (low + high) / 2
	return If(x.fitsIn(middle), x.bitLenIn(low, middle), x.bitLenIn(middle+1, high))
}

// Sign returns -1, 0 or 1, in two's complement.
func (x Word) Sign() Int {
	return If(x.fitsIn(wordBits-1), x.Is(Word{}).Not().Count(), Num(-1))
}
