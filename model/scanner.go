package model

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A SyntaxError is a mistake in a type, value or signature.
type SyntaxError struct {
	// Position counts characters from 1.
	Position int
	Message  string
	limit    bool
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("position %d: %s", e.Position, e.Message)
}

// Is matches [ErrLimit] when the text was refused for its size.
func (e *SyntaxError) Is(target error) bool { return e.limit && target == ErrLimit }

// A scanner keeps its first error and then acts as if the text had ended, so
// that parsers check once, at the end.
type scanner struct {
	text string
	pos  int
	err  *SyntaxError
	// repeated counts the bytes that runs have made, with a word for each node.
	repeated int
}

func (s *scanner) failAt(pos int, message string) {
	if s.err == nil {
		s.err = &SyntaxError{Position: utf8.RuneCountInString(s.text[:pos]) + 1, Message: message}
	}
	s.pos = len(s.text)
}

func (s *scanner) tooLarge(pos int, message string) {
	if s.err == nil {
		s.failAt(pos, message)
		s.err.limit = true
	}
}

func (s *scanner) expected(what string) {
	pos := s.skip()
	found := "the end"
	if pos < len(s.text) {
		found = fmt.Sprintf("%.16q", s.text[pos:])
	}
	s.failAt(pos, "expected "+what+", found "+found)
}

// skip passes white space and comments, and returns the position of the next token.
func (s *scanner) skip() int {
	for {
		rest := strings.TrimLeftFunc(s.text[s.pos:], isBlank)
		s.pos = len(s.text) - len(rest)
		length := commentLength(rest)
		if length == 0 {
			return s.pos
		}
		if length < 0 {
			s.failAt(s.pos, "the comment has no closing */")
			return s.pos
		}
		s.pos += length
	}
}

func isBlank(r rune) bool { return unicode.IsSpace(r) || r == '\ufeff' }

// commentLength measures the comment that opens text. It is 0 for none, and -1 for one that never ends.
func commentLength(text string) int {
	switch {
	case strings.HasPrefix(text, "//"):
		if end := strings.IndexAny(text, "\r\n"); end >= 0 {
			return end
		}
		return len(text)
	case strings.HasPrefix(text, "/*"):
		if end := strings.Index(text[2:], "*/"); end >= 0 {
			return end + len("/**/")
		}
		return -1
	}
	return 0
}

// backTo gives back what was read from pos on, unless the scanner has failed.
func (s *scanner) backTo(pos int) {
	if s.err == nil {
		s.pos = pos
	}
}

func (s *scanner) peek(token string) bool { return strings.HasPrefix(s.text[s.skip():], token) }

func (s *scanner) accept(token string) bool {
	if !s.peek(token) {
		return false
	}
	s.pos += len(token)
	return true
}

func (s *scanner) expect(token string) {
	if !s.accept(token) {
		s.expected("'" + token + "'")
	}
}

// word takes a run of the characters that names and numbers are made of.
func (s *scanner) word() string {
	start := s.skip()
	for s.pos < len(s.text) && isWordByte(s.text[s.pos]) {
		s.pos++
	}
	return s.text[start:s.pos]
}

func isWordByte(c byte) bool {
	return c == '_' || c == '$' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// isName reports whether s can name a function or a constructor.
func isName(s string) bool {
	sc := scanner{text: s}
	return s != "" && sc.word() == s && (s[0] < '0' || s[0] > '9')
}

// list reads items between commas, up to and including the closing bracket.
func (s *scanner) list(shut string, item func()) {
	if s.accept(shut) {
		return
	}
	for s.err == nil {
		item()
		if s.accept(shut) {
			return
		}
		if !s.accept(",") {
			s.expected("',' or '" + shut + "'")
		}
	}
}

// skipNested passes from an opening bracket to the one that closes it, or to the end of the text.
func (s *scanner) skipNested(open, shut byte) {
	for depth := 0; s.skip() < len(s.text); {
		c := s.text[s.pos]
		s.pos++
		switch c {
		case open:
			depth++
		case shut:
			depth--
		case '"', '\'':
			s.skipString(c)
		}
		if depth == 0 {
			return
		}
	}
}

func (s *scanner) skipString(quote byte) {
	for s.pos < len(s.text) && s.text[s.pos] != quote {
		if s.text[s.pos] == '\\' {
			s.pos++
		}
		s.pos++
	}
	s.pos = min(s.pos+1, len(s.text))
}

func (s *scanner) finish() error {
	if s.skip() < len(s.text) {
		s.expected("the end")
	}
	if s.err != nil {
		return s.err
	}
	return nil
}
