// Package calldata reads hex as people paste it, and as nodes return it.
//
// JSON is opened down to the one string of hex that it holds (node.go). Other text is read a line at a time. A line
// is a title, a part of a dump from a block explorer or cast, or hex. deployment.go finds a constructor's arguments.
//
// Nothing that may be data is passed over. A line can be a title only before the first hex, a word that a dump
// numbers must be in its place, and a first line that could be either is left to the caller ([Pasted.Doubt]).
package calldata

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"example.com/abicheck/model"
)

// Pasted is what a paste held.
type Pasted struct {
	Bytes []byte
	// HasSelector is set when a dump gave the first four bytes as its method.
	HasSelector bool
	// Signature is a dump's "Function:" line.
	Signature string
	// Topics is set for a log, and Bytes is then its data.
	Topics []string
	// doubt says why the first line may be a title.
	doubt error
}

// Doubt returns an error if the first line may as well be a title as data, unless it is a selector that is known.
func (p Pasted) Doubt(isKnown func(model.Selector) bool) error {
	isShapedAsCall := len(p.Bytes)%model.WordBytes == len(model.Selector{})
	if p.doubt != nil && isShapedAsCall && isKnown(model.Selector(p.Bytes)) {
		return nil
	}
	return p.doubt
}

// Arguments returns the bytes without a selector that a dump set apart.
func (p Pasted) Arguments() []byte {
	if p.HasSelector {
		return p.Bytes[len(model.Selector{}):]
	}
	return p.Bytes
}

var (
	method    = regexp.MustCompile(`(?i)^method(?: ?id)?\s*:\s*(?:0x)?([0-9a-f]{8})(?:\s|$)`)
	function  = regexp.MustCompile(`(?i)^function\s*:\s*(.*)`)
	index     = regexp.MustCompile(`^(?:Arg\s*)?\[([0-9a-fA-F]+)\]\s*:`)
	label     = regexp.MustCompile(`^[A-Za-z][A-Za-z ]{0,30}[:=]`)
	candidate = regexp.MustCompile(`^-\s+([\w$]+\(.*\))$`)
	view      = regexp.MustCompile(`(?i)^-+\s*(decoded|encoded) view\s*-+$`)
	dataLabel = regexp.MustCompile(`(?i)data|input|hex|raw|result|return|output|arg|payload|wire|bytes|encod`)
	factLabel = regexp.MustCompile(
		`(?i)hash|from|\bto\b|nonce|gas|value|block|address|sender|sign|topic|root|salt|\bid\b`)
	column    = regexp.MustCompile(`^(?:0[xX])?([0-9a-fA-F]{64})\s+0[xX]([0-9a-fA-F]{1,8})$`)
	looksHexy = regexp.MustCompile(`(?i)^0x|^[0-9a-f]+$|[0-9a-f]{12}|0x[0-9a-f]{8}`)
)

type parser struct {
	Pasted
	digits []byte
	// short is a 0x group that was not a selector or whole words. Only the last may be.
	short string
	// inDecodedView is set in the part of a constructor's dump that has no hex.
	inDecodedView bool
	// whole is the hex that such a dump gives before it lists the words.
	whole []byte
	// first is the first line of hex while it may be a title, and lines counts those with hex.
	first string
	lines int
}

// Parse reads hex with or without 0x, over any number of lines, or a block
// explorer's dump, or a node's JSON. Lines of text before the hex are passed over.
// Nothing that may be data is: a damaged line is an error that names it.
func Parse(text string) (Pasted, error) {
	if rest, isJSON := findJSON(text); isJSON {
		return parseAnswer([]byte(rest), 0)
	}
	return parseHex(text)
}

func parseHex(text string) (Pasted, error) {
	var p parser
	skipped := false
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n") {
		title, err := p.line(strings.TrimFunc(strings.ReplaceAll(line, "\u00a0", " "), isSeparator))
		if err != nil {
			return Pasted{}, fmt.Errorf("line %d of the hex: %w", i+1, err)
		}
		skipped = skipped || title
	}
	if skipped && len(p.digits) == 0 {
		return Pasted{}, fmt.Errorf("expected hex, found %.40q", strings.TrimSpace(text))
	}
	if len(p.whole) > 0 && !bytes.EqualFold(p.whole, p.digits) {
		return Pasted{}, errors.New("the dump's list of words is not the hex above it: a line is missing or changed")
	}
	if len(p.digits)%2 != 0 && p.doubt != nil {
		return Pasted{}, p.doubt
	}
	if len(p.digits)%2 != 0 {
		return Pasted{}, fmt.Errorf("the hex has an odd number of digits (%d), so one is lost or extra", len(p.digits))
	}
	var err error
	p.Bytes, err = hex.AppendDecode([]byte{}, p.digits)
	return p.Pasted, err
}

func isSeparator(r rune) bool {
	return unicode.IsSpace(r) || strings.ContainsRune("\ufeff\u200b\"',`", r)
}

// head is all of a line that the patterns need. It keeps them off megabytes of hex.
func head(line string) string { return line[:min(len(line), 200)] }

func (p *parser) line(line string) (title bool, err error) {
	if m := view.FindStringSubmatch(head(line)); m != nil {
		p.inDecodedView = strings.EqualFold(m[1], "decoded")
		if !p.inDecodedView {
			p.whole, p.digits = p.digits, nil
		}
		return true, nil
	}
	if p.inDecodedView {
		return true, nil
	}
	if strings.HasPrefix(line, "- ") && candidate.MatchString(line) && p.position() <= 0 {
		return true, p.candidate(candidate.FindStringSubmatch(line)[1])
	}
	started := len(p.digits) > 0
	if m := method.FindStringSubmatch(head(line)); m != nil && !started {
		p.digits, p.HasSelector = []byte(m[1]), true
		return false, nil
	}
	if function.MatchString(head(line)) && !started {
		p.Signature = strings.TrimRight(function.FindStringSubmatch(line)[1], " *")
		return true, nil
	}
	if strings.Trim(line, "-=") == "" {
		return line != "", nil
	}
	if m := index.FindStringSubmatch(head(line)); m != nil {
		// Explorers number the words; cast gives their positions in hex.
		word, _ := strconv.Atoi(m[1])
		address, _ := strconv.ParseInt(m[1], 16, 64)
		if word*model.WordBytes != p.position() && int(address) != p.position() {
			return false, p.misplaced(m[0])
		}
		return false, p.groups(line[len(m[0]):])
	}
	if m := column.FindStringSubmatch(head(line)); m != nil {
		if address, _ := strconv.ParseInt(m[2], 16, 64); int(address) != p.position() {
			return false, p.misplaced("0x" + m[2])
		}
		return false, p.groups(m[1])
	}
	if !started {
		name := label.FindString(head(line))
		line = strings.TrimFunc(line[len(name):], isSeparator)
		compact := strings.Join(strings.FieldsFunc(head(line), isSeparator), "")
		if !looksHexy.MatchString(compact) || name != "" && isFact(name, line) {
			return true, nil
		}
	}
	p.weigh(line)
	return false, p.groups(line)
}

// isFact reports whether a labelled line, such as "Nonce: 42", is about the data and no part of it.
func isFact(label, rest string) bool {
	digits := len(strings.TrimPrefix(strings.ToLower(head(rest)), "0x"))
	return !dataLabel.MatchString(label) && (factLabel.MatchString(label) || digits < 2*model.WordBytes)
}

// weigh notes a first line, such as 20240115, that is shorter than the hex after it and is no whole word.
func (p *parser) weigh(line string) {
	p.lines++
	hasPrefix := len(line) > 1 && strings.EqualFold(line[:2], "0x")
	isFirst := p.lines == 1 && len(p.digits) == 0
	mayBeTitle := !hasPrefix && len(line) < 2*model.WordBytes
	if isFirst && mayBeTitle {
		p.first = line
	}
	looksUnlikeFirst := hasPrefix || len(line) > len(p.first)
	if p.lines == 2 && p.first != "" && looksUnlikeFirst {
		p.doubt = fmt.Errorf("the first line, %q, may be a title or data: remove it, or write 0x before it", p.first)
	}
}

// candidate takes the first of the methods that cast lists. It prints no selector beside them.
func (p *parser) candidate(text string) error {
	if p.HasSelector {
		return nil
	}
	s, err := model.Solidity.ParseSignature(text)
	if err != nil {
		return err
	}
	selector := model.Solidity.Codec().Selector(s)
	p.Signature, p.HasSelector, p.digits = text, true, hex.AppendEncode(nil, selector[:])
	return nil
}

// position is the address of the next word, counted from after the selector.
func (p *parser) position() int {
	if p.HasSelector {
		return len(p.digits)/2 - 4
	}
	return len(p.digits) / 2
}

func (p *parser) misplaced(given string) error {
	return fmt.Errorf("the word is marked %s, but it is word %d, at 0x%x: a line is missing or repeated",
		given, p.position()/model.WordBytes, p.position())
}

func (p *parser) groups(line string) error {
	for group := range strings.FieldsFuncSeq(line, isSeparator) {
		digits := group
		if len(group) >= 2 && strings.EqualFold(group[:2], "0x") {
			digits = group[2:]
			if p.short != "" {
				return fmt.Errorf("%.20s is followed by another 0x group, and may be a number or bytes: write each "+
					"word with all 64 digits", p.short)
			}
			const wordDigits, selectorDigits = 64, 8
			if over := (len(p.digits) + len(digits)) % wordDigits; over != 0 && over != selectorDigits {
				p.short = group
			}
		}
		i := strings.IndexFunc(digits, func(r rune) bool { return !unicode.Is(unicode.ASCII_Hex_Digit, r) })
		if i >= 0 {
			return fmt.Errorf("position %d of %.20q: %.1q is not a hex digit",
				len(group)-len(digits)+i+1, group, digits[i:])
		}
		p.digits = append(p.digits, digits...)
	}
	return nil
}
