package model

import (
	"strconv"
	"strings"
)

// A Type is a tree that is not changed once built, so parts may be shared.
// The zero Type is unit.
type Type struct {
	Kind Kind
	// Decimals makes a Uint or an Int a fixed-point type. Its values are still
	// integers: the number times 10^Decimals.
	Decimals uint8
	// Enumerated marks a uint8 that is a Solidity enum. Names has its members if they
	// are known, and then no larger number is a value.
	Enumerated bool
	// Arguments marks a Tuple that is an argument list, and so is no part of another type.
	Arguments bool
	Size      int
	Parts     []*Type
	// Names has an enum's constructors. For a tuple it is nil or has the members'
	// names, which affect neither layout nor signature.
	Names []string
	// Label is the name that the type has as a field of a Solcore struct or constructor, if any.
	// It affects neither layout, signature nor printing.
	Label string
}

// Depth is 0 for an atom, and one more than its deepest part's otherwise.
func (t *Type) Depth() int {
	if t.Kind.IsAtom() {
		return 0
	}
	deepest := 0
	for _, p := range t.Parts {
		deepest = max(deepest, p.Depth())
	}
	return deepest + 1
}

// Nodes counts the constructors and atoms in t.
func (t *Type) Nodes() int {
	n := 1
	for _, p := range t.Parts {
		n += p.Nodes()
	}
	return n
}

// Item returns the type of v.Items[i], where v is a value of t.
func (t *Type) Item(v *Value, i int) *Type {
	switch {
	case t.Kind.IsChoice():
		return t.Parts[v.Choice]
	case t.Kind.IsList():
		return t.Parts[0]
	}
	return t.Parts[i]
}

// Bits is the width of the number in a one-word atom, and 0 for any other type.
func (t *Type) Bits() int {
	switch t.Kind {
	case Uint, Int:
		return t.Size
	case Bool:
		return 1
	case Address:
		return 160
	case FixedBytes:
		return 8 * t.Size
	case Function:
		return 192
	}
	return 0
}

func (t *Type) isWord() bool { return t.Kind == Uint && t.Size == 256 && t.Decimals == 0 }

// hasRange reports whether t is a Solidity enum whose members are known.
func (t *Type) hasRange() bool { return t.Enumerated && len(t.Names) > 0 }

// members is the number of a Solidity enum's members, or the most that it can have.
func (t *Type) members() int {
	if t.hasRange() {
		return len(t.Names)
	}
	return maxMembers
}

// String prints t in Solcore's notation. [Dialect.Format] prints it in any.
func (t *Type) String() string { return Solcore.Format(t) }

// Format prints t as users of the dialect write it.
func (d Dialect) Format(t *Type) string {
	var b printer
	d.format(&b, t)
	return b.String()
}

// ArgumentsName is printed before an argument list, to tell it from a tuple.
const ArgumentsName = "f"

type printer struct {
	strings.Builder
	fold bool
}

func (d Dialect) format(b *printer, t *Type) {
	if t.Arguments {
		b.WriteString(ArgumentsName)
	}
	if b.fold && d.foldType(b, t) {
		return
	}
	switch {
	case t.isWord() && !d.IsSolidity():
		b.WriteString("word")
	case t.hasRange():
		b.WriteString("enum{" + strings.Join(t.Names, ",") + "}")
	case t.Kind.IsAtom():
		b.WriteString(atomName(t))
	case t.Kind == FixedArray:
		d.format(b, t.Parts[0])
		b.WriteString("[" + strconv.Itoa(t.Size) + "]")
	case t.Kind == Array && d.IsSolidity():
		d.format(b, t.Parts[0])
		b.WriteString("[]")
	case t.Kind == Enum:
		b.WriteString("enum{")
		for i, p := range t.Parts {
			separate(&b.Builder, i)
			b.WriteString(t.Names[i] + "(")
			d.format(b, p)
			b.WriteByte(')')
		}
		b.WriteByte('}')
	default:
		if t.Kind != Tuple {
			b.WriteString(t.Kind.String())
		}
		b.WriteByte('(')
		for i, p := range t.Parts {
			separate(&b.Builder, i)
			d.format(b, p)
		}
		b.WriteByte(')')
	}
}

func separate(b *strings.Builder, i int) {
	if i > 0 {
		b.WriteByte(',')
	}
}

func atomName(t *Type) string {
	switch t.Kind {
	case Uint, Int:
		if t.Decimals > 0 {
			sign := strings.TrimSuffix(t.Kind.String(), "int")
			return sign + "fixed" + strconv.Itoa(t.Size) + "x" + strconv.Itoa(int(t.Decimals))
		}
		return t.Kind.String() + strconv.Itoa(t.Size)
	case FixedBytes:
		return "bytes" + strconv.Itoa(t.Size)
	}
	return t.Kind.String()
}
