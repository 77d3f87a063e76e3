package suite

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"example.com/abicheck/enum"
	"example.com/abicheck/model"
)

// Characters that codecs have got wrong for other reasons than their length: control, zero-width and combining
// ones, those of JSON, and those that mark byte order or an error.
var awkward = []string{"\n", "\r", " ", "\u200b", "\u2028", "\ufeff", "\ufffd", "\ufffe", "é", "e\u0301", "€",
	"\U0001f680", `"`, `\`}

// Strings that look like values of other types.
var lookalikes = []string{"0x", "0x12", "0X1", "12", "true", "null", "AbC"}

// boundaryRunes returns the characters on both sides of each place where an encoding changes: the ends of Unicode,
// of Latin-1 and of the surrogates, each change of length in UTF-8 or UTF-16, and the first and last places where
// a pair's low surrogate starts again.
var boundaryRunes = sync.OnceValue(func() []rune {
	const pairsPerHighSurrogate = 1 << 10
	starts := []rune{unicode.MaxLatin1 + 1, 1<<16 + pairsPerHighSurrogate, unicode.MaxRune + 1 - pairsPerHighSurrogate}
	for r := rune(1); r <= unicode.MaxRune; r++ {
		if utf8.RuneLen(r) != utf8.RuneLen(r-1) || utf16.RuneLen(r) != utf16.RuneLen(r-1) {
			starts = append(starts, r)
		}
	}
	runes := []rune{0, unicode.MaxRune}
	for _, r := range starts {
		runes = append(runes, r-1, r)
	}
	slices.Sort(runes)
	return slices.DeleteFunc(runes, func(r rune) bool { return !utf8.ValidRune(r) })
})

// characters returns those that are tried first and last in a string.
func characters() (all []string) {
	for _, r := range boundaryRunes() {
		all = append(all, string(r))
	}
	return append(all, awkward...)
}

// edgeTexts returns each character at both ends of a string, and the lookalikes.
func edgeTexts() []string {
	var texts []string
	for _, c := range characters() {
		texts = append(texts, c+"a", "a"+c)
	}
	return append(texts, lookalikes...)
}

// texts returns each character across the end of a word, and often enough to fill two words of an array's
// first element. It also has all of ASCII in a string, and every byte in a byte string.
func (s *Suite) texts() (cases []enum.Case) {
	text := &model.Type{Kind: model.String}
	of := func(text string) model.Value { return model.Value{Bytes: []byte(text)} }
	for _, c := range characters() {
		repeated := of(strings.Repeat(c, model.WordBytes/len(c)+1))
		cases = append(cases,
			enum.Case{Type: text, Value: of(string(pattern(model.WordBytes-1)) + c)},
			enum.Case{Type: arrayOf(text), Value: model.Value{Items: []model.Value{repeated, of("a")}}})
	}
	var every []byte
	for b := range 256 {
		every = append(every, byte(b))
	}
	return append(cases, enum.Case{Type: text, Value: model.Value{Bytes: every[:utf8.RuneSelf]}},
		enum.Case{Type: &model.Type{Kind: model.Bytes}, Value: model.Value{Bytes: every}})
}
