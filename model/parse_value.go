package model

import (
	"encoding/hex"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// ParseValue reads a value of t. A number out of range is refused, never cut.
// Its errors are [*SyntaxError].
//
// Where an enum repeats a name, A#2(x) is the second constructor named A.
// In the Solcore dialects an address is a number, in decimal or in hex of any length,
// and right-nested pairs may be written flat: (1,2,3), or A(1,2,3) for a payload.
func (d Dialect) ParseValue(t *Type, text string) (Value, error) {
	p := valueParser{scanner{text: text}, d}
	v := p.parse(t)
	return v, p.finish()
}

type valueParser struct {
	scanner
	dialect Dialect
}

func (p *valueParser) parse(t *Type) Value {
	if p.err != nil {
		return Value{}
	}
	isQuotable := t.Kind.IsAtom() && t.Kind != String && t.Kind != Unit
	for _, quote := range []string{`"`, `'`} {
		if isQuotable && p.accept(quote) {
			v := p.unquoted(t)
			p.expect(quote)
			return v
		}
	}
	return p.unquoted(t)
}

func (p *valueParser) unquoted(t *Type) Value {
	switch t.Kind {
	case Unit:
		p.expect("(")
		p.expect(")")
		return Value{}
	case Bool:
		return p.boolean()
	case Uint, Int:
		return p.number(t)
	case Address:
		return p.address(t)
	case FixedBytes, Function:
		return p.hex(t)
	case Bytes:
		return p.joined(func() []byte { return p.hex(t).Bytes })
	case String:
		return p.joined(p.quoted)
	case Tup:
		return Value{Items: []Value{p.parse(t.Parts[0])}}
	case Tuple:
		if p.peek("[") { // as JSON and ethers print one
			return p.items(t, "[", "]")
		}
	case Pair:
		if v, folded := p.foldedPairs(t); folded {
			return v
		}
		p.expect("(")
		v := p.pairMembers(t)
		p.closeFields()
		return v
	}
	switch {
	case t.Kind.IsChoice():
		return p.choice(t)
	case t.Kind.IsList():
		return p.items(t, "[", "]")
	}
	return p.items(t, "(", ")")
}

func (p *valueParser) pairMembers(t *Type) Value {
	left := p.parse(t.Parts[0])
	if p.peek(")") {
		p.failAt(p.skip(), fmt.Sprintf("too few items: a value of %.80s is missing", p.dialect.Format(t.Parts[1])))
	}
	p.expect(",")
	return pairOfValues(left, p.fields(t.Parts[1]))
}

// fields reads the last value before a closing bracket. A pair there needs no brackets of its own.
func (p *valueParser) fields(t *Type) Value {
	if t.Kind != Pair || p.err != nil {
		return p.parse(t)
	}
	if ahead := p.scanner; ahead.peek("(") {
		ahead.skipNested('(', ')')
		if !ahead.peek(",") {
			return p.parse(t)
		}
	}
	return p.pairMembers(t)
}

func (p *valueParser) closeFields() {
	if p.peek(",") {
		p.failAt(p.skip(), "too many items: the type has no more fields")
	}
	p.expect(")")
}

func (p *valueParser) items(t *Type, open, shut string) Value {
	var v Value
	start, want := p.skip(), t.arity()
	p.expect(open)
	p.list(shut, func() {
		if len(v.Items) == want {
			p.failAt(p.skip(), fmt.Sprintf("too many items: this %s has %d", t.Kind, want))
			return
		}
		item := p.parse(t.Item(&v, len(v.Items)))
		v.Items = append(v.Items, item)
		if t.Kind.IsList() && p.peek("*") {
			for range p.times(footprint(&item)) - 1 {
				v.Items = append(v.Items, item.Clone())
			}
		}
	})
	if want >= 0 && len(v.Items) > want {
		p.failAt(start, fmt.Sprintf("too many items: this %s has %d", t.Kind, want))
	}
	if len(v.Items) < want {
		p.failAt(start, fmt.Sprintf("too few items: this %s has %d, not %d", t.Kind, want, len(v.Items)))
	}
	return v
}

func (p *valueParser) choice(t *Type) Value {
	names := t.Names
	if t.Kind == Sum {
		names = []string{"inl", "inr"}
	}
	start := p.skip()
	name, nth := p.word(), "1"
	if p.accept("#") {
		nth = p.word()
	}
	branch, seen := -1, 0
	for i := 0; i < len(names) && branch < 0; i++ {
		if names[i] != name {
			continue
		}
		if seen++; strconv.Itoa(seen) == nth {
			branch = i
		}
	}
	if branch < 0 {
		p.pos = start
		p.expected(fmt.Sprintf("%.80s", strings.Join(slices.Compact(slices.Clone(names)), " or ")))
		return Value{}
	}
	v := Value{Choice: branch, Items: make([]Value, 1)}
	payload := t.Parts[branch]
	if payload.Kind == Unit && !p.peek("(") {
		return v
	}
	p.expect("(")
	if payload.Kind != Unit || !p.peek(")") {
		v.Items[0] = p.fields(payload)
	}
	p.closeFields()
	return v
}

func (p *valueParser) boolean() (v Value) {
	start := p.skip()
	switch strings.ToLower(p.word()) {
	case "true":
		v.Word.SetOne()
	case "false":
	default:
		p.pos = start
		p.expected("true or false")
	}
	return v
}

// inRange reports whether x is a value of a one-word atom of that many bits.
func inRange(kind Kind, bits int, x *Word) bool {
	if kind == Int {
		return fitsSigned(x, bits)
	}
	return x.BitLen() <= bits
}

// address takes no decimal number with a leading zero, which is more likely hex that has lost its 0x.
func (p *valueParser) address(t *Type) Value {
	ahead := p.scanner
	digits := ahead.word()
	isDecimal := decimal.MatchString(digits) && (digits == "0" || digits[0] != '0')
	if isDecimal && !p.dialect.IsSolidity() {
		return p.number(t)
	}
	return p.hex(t)
}

func (p *valueParser) hex(t *Type) (v Value) {
	start := p.skip()
	digits, prefixed := strings.CutPrefix(strings.ToLower(p.word()), "0x")
	if t.Kind == Address && !p.dialect.IsSolidity() && digits != "" {
		digits = strings.Repeat("0", max(40-len(digits), 0)) + digits
	}
	data, err := hex.DecodeString(digits)
	switch {
	case err != nil || !prefixed:
		p.pos = start
		p.expected("0x and an even number of hex digits")
	case t.Kind == Bytes:
		v.Bytes = data
	case len(data) != t.Bits()/8:
		p.failAt(start, fmt.Sprintf("%s takes %d bytes, not %d", atomName(t), t.Bits()/8, len(data)))
	default:
		v.Word.SetBytes(data)
	}
	return v
}

func (p *valueParser) quoted() (out []byte) {
	start := p.skip()
	if !p.accept(`"`) {
		p.expected("a string in double quotes")
	}
	for p.pos < len(p.text) {
		c := p.text[p.pos]
		p.pos++
		switch c {
		case '"':
			return out
		case '\\':
			out = p.escape(out)
		default:
			out = append(out, c)
		}
	}
	p.failAt(start, "the string has no closing quote")
	return nil
}

func (p *valueParser) escape(out []byte) []byte {
	start := p.pos - 1
	if p.pos < len(p.text) {
		if i := strings.IndexByte(escapes, p.text[p.pos]); i >= 0 {
			p.pos++
			return append(out, unescaped[i])
		}
	}
	if b, ok := p.coded("x", 2); ok {
		return append(out, byte(b))
	}
	r, ok := p.coded("u", 4)
	if ok && utf16.IsSurrogate(r) {
		low, _ := p.coded(`\u`, 4)
		r = utf16.DecodeRune(r, low)
		ok = r != utf8.RuneError
	}
	if !ok {
		p.failAt(start, "bad escape in the string")
	}
	return utf8.AppendRune(out, r)
}

// coded reads a marker and then exactly n hex digits.
func (p *valueParser) coded(marker string, n int) (rune, bool) {
	rest, ok := strings.CutPrefix(p.text[p.pos:], marker)
	if !ok || len(rest) < n {
		return 0, false
	}
	code, err := strconv.ParseUint(rest[:n], 16, 16)
	if err != nil {
		return 0, false
	}
	p.pos += len(marker) + n
	return rune(code), true
}
