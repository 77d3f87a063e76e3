package model

import (
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	numeral = regexp.MustCompile(
		`^(?:0[xX]([0-9a-fA-F]+)|([0-9]+(?:_[0-9]+)*)(?:\.([0-9]+))?(?:[eE]\+?([0-9]{1,2}))?(?:\s*(wei|gwei|ether))?)`)
	unitDigits = map[string]int{"gwei": 9, "ether": 18}
)

// maxDigits is past every number that fits in a word. Converting more would take quadratic time.
const maxDigits = 80

func (p *valueParser) number(t *Type) (v Value) {
	start := p.skip()
	if member := slices.Index(t.Names, p.word()); t.Enumerated && member >= 0 {
		return Value{Word: Word{uint64(member)}}
	}
	p.backTo(start)
	negative := p.accept("-")
	m := numeral.FindStringSubmatch(p.text[p.skip():])
	if m != nil {
		p.pos += len(m[0])
	}
	if m == nil || p.pos < len(p.text) && isWordByte(p.text[p.pos]) {
		p.pos = start
		p.expected("a number")
		return v
	}
	given := p.text[start:p.pos]
	digits, base, isWhole := wholeDigits(m)
	if !isWhole {
		p.failAt(start, fmt.Sprintf("%.90s is not a whole number%s", given, scaleHint(t)))
		return v
	}
	fits := len(digits) < maxDigits
	if fits {
		n, _ := new(big.Int).SetString(digits, base)
		fits = !v.Word.SetFromBig(n)
	}
	if negative {
		v.Word.Neg(&v.Word)
	}
	signOK := v.Word.IsZero() || negative == (t.Kind == Int && v.Word.Sign() < 0)
	isMember := !t.Enumerated || v.Word.LtUint64(uint64(t.members()))
	if !fits || !signOK || !isMember || !inRange(t.Kind, t.Bits(), &v.Word) {
		p.failAt(start, fmt.Sprintf("%.90s is out of range for %.90s", given, Solidity.Format(t)))
	}
	return v
}

// wholeDigits applies a numeral's exponent and unit.
func wholeDigits(m []string) (digits string, base int, isWhole bool) {
	hex, whole, fraction, unit := m[1], strings.ReplaceAll(m[2], "_", ""), strings.TrimRight(m[3], "0"), m[5]
	if hex != "" {
		return "0" + strings.TrimLeft(hex, "0"), 16, true
	}
	exponent, _ := strconv.Atoi(m[4]) // 0 when absent
	zeros := exponent + unitDigits[unit] - len(fraction)
	return "0" + strings.TrimLeft(whole+fraction+strings.Repeat("0", max(zeros, 0)), "0"), 10, zeros >= 0
}

func scaleHint(t *Type) string {
	if t.Decimals == 0 {
		return ""
	}
	return fmt.Sprintf(": a fixed-point value is written scaled, so add e%d", t.Decimals)
}
