package model

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/holiman/uint256"
)

// A Word is 256 bits. At a smaller width the upper bits are zero.
type Word = uint256.Int

// A Value means something only beside its type. Fields that the type has no
// use for are zero, so the zero Value is (), 0, false and the empty array.
type Value struct {
	// Word holds a one-word atom: an intN sign-extended, any other right-aligned.
	Word Word
	// Bytes holds bytes or a string.
	Bytes []byte
	// Items holds members, elements, a tup's content or a choice's payload.
	Items []Value
	// Choice is the branch of a sum or enum, from 0.
	Choice int
}

// Equal reports whether two values of one type are the same.
func (v *Value) Equal(u *Value) bool {
	if !v.sameTop(u) || !bytes.Equal(v.Bytes, u.Bytes) {
		return false
	}
	for i := range v.Items {
		a, b := &v.Items[i], &u.Items[i]
		if !a.sameTop(b) {
			return false
		}
		// Most items are one-word atoms, which need no call.
		if len(a.Items)|len(a.Bytes)|len(b.Bytes) != 0 && !a.Equal(b) {
			return false
		}
	}
	return true
}

func (v *Value) sameTop(u *Value) bool {
	return (v.Word[0]^u.Word[0])|(v.Word[1]^u.Word[1])|(v.Word[2]^u.Word[2])|(v.Word[3]^u.Word[3]) == 0 &&
		v.Choice == u.Choice && len(v.Items) == len(u.Items)
}

// Clone returns a copy that shares no memory with v.
func (v *Value) Clone() Value {
	c := Value{Word: v.Word, Bytes: bytes.Clone(v.Bytes), Choice: v.Choice}
	if len(v.Items) > 0 {
		c.Items = make([]Value, len(v.Items))
		for i := range v.Items {
			c.Items[i] = v.Items[i].Clone()
		}
	}
	return c
}

// Nodes counts v and the values inside it.
func (v *Value) Nodes() int {
	n := 1
	for i := range v.Items {
		n += v.Items[i].Nodes()
	}
	return n
}

// FormatValue prints v, a value of t. A part that a faulty decoder left
// unbuilt prints as a question mark.
func FormatValue(t *Type, v *Value) string {
	var b printer
	formatValue(&b, t, v)
	return b.String()
}

func formatValue(b *printer, t *Type, v *Value) {
	if b.fold && foldValue(b, t, v) {
		return
	}
	if t.Kind.IsAtom() {
		b.WriteString(formatAtom(t, v))
		return
	}
	if n := t.arity(); n >= 0 && n != len(v.Items) {
		b.WriteByte('?')
		return
	}
	open, shut := "(", ")"
	switch {
	case t.Kind == Tup:
		open, shut = "", ""
	case t.Kind.IsList():
		open, shut = "[", "]"
	case t.Kind.IsChoice():
		open = t.Constructor(v.Choice) + "("
	}
	b.WriteString(open)
	for i, run := 0, 1; i < len(v.Items); i += run {
		separate(&b.Builder, i)
		formatValue(b, t.Item(v, i), &v.Items[i])
		if b.fold && t.Kind.IsList() {
			run = runAt(v.Items, i)
		}
		if run > 1 {
			b.WriteString(" * " + strconv.Itoa(run))
		}
	}
	b.WriteString(shut)
}

// Constructor names branch i of a sum or enum. Where an enum repeats a name,
// the second A is A#2.
func (t *Type) Constructor(i int) string {
	if t.Kind == Sum {
		return [...]string{"inl", "inr"}[i]
	}
	nth := 1
	for _, earlier := range t.Names[:i] {
		if earlier == t.Names[i] {
			nth++
		}
	}
	if nth > 1 {
		return t.Names[i] + "#" + strconv.Itoa(nth)
	}
	return t.Names[i]
}

// arity is the number of items in each value of t, or -1 if that varies.
func (t *Type) arity() int {
	switch families[t.Kind] {
	case listFamily:
		return -1
	case fixedListFamily:
		return t.Size
	case choiceFamily:
		return 1
	}
	return len(t.Parts)
}

func formatAtom(t *Type, v *Value) string {
	switch t.Kind {
	case Unit:
		return "()"
	case Bool:
		if v.Word.LtUint64(2) {
			return strconv.FormatBool(!v.Word.IsZero())
		}
	case Int:
		if v.Word.Sign() < 0 {
			return "-" + new(Word).Neg(&v.Word).Dec()
		}
	case Address, FixedBytes, Function:
		all := v.Word.Bytes32()
		return "0x" + hex.EncodeToString(all[WordBytes-max(t.Bits()/8, v.Word.ByteLen()):])
	case Bytes:
		return "0x" + hex.EncodeToString(v.Bytes)
	case String:
		return quote(v.Bytes)
	}
	return v.Word.Dec()
}

// quote is JSON's quoting, with \xff for a byte that is not UTF-8. Invisible
// characters are escaped, so that a string cannot disguise what is printed.
func quote(s []byte) string {
	var b strings.Builder
	b.WriteByte('"')
	for len(s) > 0 {
		r, n := utf8.DecodeRune(s)
		short := strings.IndexRune(unescaped, r)
		switch {
		case r == utf8.RuneError && n == 1:
			fmt.Fprintf(&b, `\x%02x`, s[0])
		case short >= 0 && r != '/':
			b.WriteString(`\` + escapes[short:short+1])
		case strconv.IsPrint(r):
			b.WriteRune(r)
		default:
			for _, u := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&b, `\u%04x`, u)
			}
		}
		s = s[n:]
	}
	b.WriteByte('"')
	return b.String()
}

// JSON's one-letter escapes, and what each stands for.
const (
	escapes   = `"\/bfnrt`
	unescaped = "\"\\/\b\f\n\r\t"
)
