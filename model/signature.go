package model

import (
	"encoding/hex"
	"strconv"
	"strings"

	"golang.org/x/crypto/sha3"
)

// Signature returns S(t), the text that tags and selectors hash. For Solcore's
// types it is ambiguous: pairs and tups leave no brackets.
func (t *Type) Signature() string {
	var b strings.Builder
	Solcore.sign(&b, t)
	return b.String()
}

// signAlone signs a parameter or an array's element. solcore-rs puts a pair or unit there in brackets.
func (d Dialect) signAlone(b *strings.Builder, t *Type) {
	if !dialects[d].bracketsPairs || t.Kind != Pair && t.Kind != Unit {
		d.sign(b, t)
		return
	}
	b.WriteByte('(')
	d.sign(b, t)
	b.WriteByte(')')
}

func (d Dialect) sign(b *strings.Builder, t *Type) {
	switch t.Kind {
	case Unit:
	case Array:
		d.signAlone(b, t.Parts[0])
		b.WriteString("[]")
	case FixedArray:
		d.sign(b, t.Parts[0])
		b.WriteString("[" + strconv.Itoa(t.Size) + "]")
	case Sum, Enum:
		last := len(t.Parts) - 1
		for _, p := range t.Parts[:last] {
			b.WriteString("sum(")
			d.sign(b, p)
			b.WriteByte(',')
		}
		d.sign(b, t.Parts[last])
		b.WriteString(strings.Repeat(")", last))
	case Tuple:
		b.WriteByte('(')
		d.signAll(b, t.Parts)
		b.WriteByte(')')
	default:
		if t.Kind.IsAtom() {
			b.WriteString(atomName(t))
		}
		d.signAll(b, t.Parts)
	}
}

func (d Dialect) signAll(b *strings.Builder, parts []*Type) {
	for i, p := range parts {
		separate(b, i)
		d.sign(b, p)
	}
}

// Keccak returns Ethereum's Keccak-256 of text.
func Keccak(text string) (sum [32]byte) {
	h := sha3.NewLegacyKeccak256()
	h.Write([]byte(text))
	h.Sum(sum[:0])
	return sum
}

// Preimage returns the text that is hashed for a constructor:
// the name, and the parts' signatures in brackets. [Codec.Canonical] returns a method's.
func (c *Codec) Preimage(name string, parts ...*Type) string {
	return c.preimage(name, parts, c.Dialect().sign)
}

func (c *Codec) preimage(name string, parts []*Type, sign func(*strings.Builder, *Type)) string {
	var b strings.Builder
	b.WriteString(name + "(")
	for i, p := range parts {
		separate(&b, i)
		if c.rules.Sign != nil {
			b.WriteString(c.rules.Sign(p))
		} else {
			sign(&b, p)
		}
	}
	return b.String() + ")"
}

// Tag returns a constructor's tag: its hash, cut to [Rules.TagBytes], modulo 2^W.
func (c *Codec) Tag(name string, payload *Type) (tag Word) {
	sum := Keccak(c.Preimage(name, payload))
	return *tag.And(tag.SetBytes(sum[:c.tagBytes]), &c.max)
}

// A Selector is the four bytes that open a call.
type Selector [4]byte

func (s Selector) String() string { return "0x" + hex.EncodeToString(s[:]) }

// A Signature is a name with an argument list. With no name it has no selector.
type Signature struct {
	Name string
	// Args is a Tuple, in every dialect.
	Args *Type
}

// Selector returns the first four bytes of the signature's hash.
func (c *Codec) Selector(s Signature) Selector {
	return c.SelectorOf(Declaration{Signature: s})
}
