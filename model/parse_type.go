package model

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
)

// ParseType reads a type of the dialect. Declarations of structs and enums may come first,
// and the last thing in the text is the type. Its errors are [*SyntaxError].
func (d Dialect) ParseType(text string) (*Type, error) {
	p := typeParser{scanner: scanner{text: text}, dialect: d}
	t := p.afterDeclarations()
	if err := p.finish(); err != nil {
		return nil, err
	}
	return t.Type, nil
}

type typeParser struct {
	scanner
	dialect Dialect
	open    int // brackets
	// declared has the structs and enums that have a name. One that is still being read has no Type.
	declared map[string]parsed
}

// parsed carries the measures that are limited, so that no tree is walked twice.
type parsed struct {
	*Type
	depth, weight int
}

func (p *typeParser) parse() parsed {
	start := p.skip()
	if p.open++; p.open > MaxNesting+1 {
		p.tooLarge(start, tooDeep)
		return parsed{Type: &Type{}}
	}
	t := p.prefix()
	p.open--
	p.admit(start, t.Type)
	for start = p.skip(); p.accept("["); start = p.skip() {
		list := &Type{Kind: Array}
		if !p.accept("]") {
			list.Kind, list.Size = FixedArray, p.length()
			p.expect("]")
		}
		t = p.build(start, list, []parsed{t})
		p.admit(start, list)
	}
	return t
}

var (
	tooDeep = fmt.Sprintf("the type is nested more than %d deep", MaxNesting)
	tooBig  = fmt.Sprintf("the type has more than %d parts", MaxParts)
)

func (p *typeParser) length() int {
	start := p.skip()
	digits := p.word()
	if !decimal.MatchString(digits) {
		p.pos = start
		p.expected("a length or ']'")
	}
	n, err := strconv.Atoi(digits)
	if err != nil || n > MaxParts {
		p.tooLarge(start, tooBig)
		return 0
	}
	return n
}

func (p *typeParser) admit(pos int, t *Type) {
	if err := p.dialect.admits(t); err != nil {
		p.failAt(pos, err.Error())
	}
}

func (p *typeParser) build(pos int, t *Type, parts []parsed) parsed {
	depth, weight := 0, 0
	for _, part := range parts {
		t.Parts = append(t.Parts, part.Type)
		depth, weight = max(depth, part.depth), weight+part.weight
	}
	out := parsed{t, depth + 1, t.weigh(weight)}
	if out.depth > MaxNesting {
		p.tooLarge(pos, tooDeep)
	}
	if out.weight > MaxParts {
		p.tooLarge(pos, tooBig)
	}
	return out
}

// weigh gives t's count against MaxParts, from the sum of its parts' counts.
func (t *Type) weigh(parts int) int {
	if t.Kind == FixedArray {
		parts *= max(t.Size, 1)
	}
	return parts + 1
}

func (p *typeParser) prefix() parsed {
	start := p.skip()
	name := p.word()
	if form, isConstructor := prefixForm(name); isConstructor {
		return p.applied(start, form)
	}
	if t, isDeclared := p.declared[name]; isDeclared {
		return p.reference(start, name, t)
	}
	switch {
	case name == "enum":
		return p.declare(p.enum)
	case name == "struct":
		return p.declare(p.structure)
	case isLocation(name) && p.accept("<"):
		t := p.parse()
		p.expect(">")
		return t
	case name == "tuple", name == "" && p.peek("("):
		return p.bracketed()
	case name == "":
		p.expected("a type")
	}
	t, problem := atomNamed(name)
	if problem != "" {
		p.failAt(start, problem)
	}
	if t.Kind == Function {
		p.functionType()
	}
	if t.Kind == Address && p.peek("payable") {
		if after := p.pos; p.word() != "payable" {
			p.pos = after
		}
	}
	return parsed{t, 0, 1}
}

// prefixForm returns the row of the grammar that is written as name(part,part).
func prefixForm(name string) (_ *Form, found bool) {
	if name == "ABITuple" { // the standard library's name
		name = Tup.String()
	}
	for i := range grammar {
		if grammar[i].isPrefix && grammar[i].keyword == name {
			return &grammar[i].Form, true
		}
	}
	return nil, false
}

// applied reads a constructor's parts, in round or angle brackets.
func (p *typeParser) applied(start int, form *Form) parsed {
	shut := ">"
	if !p.accept("<") {
		shut = ")"
		p.expect("(")
	}
	if form.Kind == Tup {
		return p.build(start, &Type{Kind: Tup}, []parsed{p.fields(shut)})
	}
	parts := []parsed{p.parse()}
	if form.Kind == Pair && p.peek("*") {
		tree := p.foldedPairs(start, parts[0])
		p.expect(shut)
		return tree
	}
	for p.err == nil && len(parts) < form.MaxParts {
		if len(parts) >= form.MinParts && !p.peek(",") {
			break
		}
		p.expect(",")
		parts = append(parts, p.parse())
	}
	p.expect(shut)
	return p.build(start, &Type{Kind: form.Kind}, parts)
}

// bracketed reads a tuple. Solcore has only the empty one, which is unit.
func (p *typeParser) bracketed() parsed {
	start := p.skip()
	t := p.tuple()
	if p.dialect.IsSolidity() {
		return t
	}
	if len(t.Parts) > 0 {
		// A pair and a tup differ on the wire, so neither is a safe guess.
		p.failAt(start, fmt.Sprintf("tuple is in the solidity dialect, not in %s, which has tup(a,b) and pair(a,b)",
			p.dialect))
	}
	return unit()
}

func isLocation(word string) bool { return word == "memory" || word == "calldata" }

// tuple reads a parameter list, as Solidity source and other tools print it.
func (p *typeParser) tuple() parsed {
	t, _ := p.parameters()
	return t
}

func (p *typeParser) parameters() (tuple parsed, indexed []bool) {
	start := p.skip()
	t := &Type{Kind: Tuple}
	var parts []parsed
	p.expect("(")
	p.list(")", func() {
		label := p.label()
		parts = append(parts, p.parse())
		name, isIndexed := p.parameterName()
		t.Names, indexed = append(t.Names, cmp.Or(label, name)), append(indexed, isIndexed)
	})
	if !slices.ContainsFunc(t.Names, func(name string) bool { return name != "" }) {
		t.Names = nil
	}
	return p.build(start, t, parts), indexed
}

func (p *typeParser) parameterName() (name string, indexed bool) {
	for {
		start := p.skip()
		name = p.word()
		switch {
		case isLocation(name):
		case name == "indexed":
			indexed = true
		case name == "storage":
			p.failAt(start, "a storage reference is not part of the contract ABI")
		case name != "" && (!isName(name) || sizedAtom.MatchString(name) || name == "bool" || name == "address"):
			// "f(uint256 bool)" has lost a comma; it does not name a parameter.
			p.pos = start
			p.expected("',' or ')'")
		default:
			return name, indexed
		}
	}
}

var (
	decimal     = regexp.MustCompile(`^[0-9]+$`)
	sizedAtom   = regexp.MustCompile(`^(uint|int|bytes)([1-9][0-9]{0,2})$`)
	fixedPoint  = regexp.MustCompile(`^(u?)fixed(?:([1-9][0-9]{0,2})x(0|[1-9][0-9]{0,2}))?$`)
	atomAliases = map[string]Type{
		"word": {Kind: Uint, Size: 256}, "uint": {Kind: Uint, Size: 256}, "int": {Kind: Int, Size: 256},
	}
)

func atomNamed(name string) (t *Type, problem string) {
	if alias, ok := atomAliases[name]; ok {
		return &alias, ""
	}
	for _, row := range grammar {
		if row.keyword == name && row.MaxParts == 0 && row.sizes == nil && !row.Enumerated {
			return &Type{Kind: row.Kind}, ""
		}
	}
	if m := sizedAtom.FindStringSubmatch(name); m != nil {
		size, _ := strconv.Atoi(m[2]) // the pattern allows three digits
		return &Type{Kind: map[string]Kind{"uint": Uint, "int": Int, "bytes": FixedBytes}[m[1]], Size: size}, ""
	}
	if m := fixedPoint.FindStringSubmatch(name); m != nil {
		size, _ := strconv.Atoi(cmp.Or(m[2], "128"))
		decimals, _ := strconv.Atoi(cmp.Or(m[3], "18"))
		if decimals < 1 || decimals > maxDecimals {
			return &Type{}, fmt.Sprintf("%s is not a type: a fixed-point type has 1 to %d decimals", name, maxDecimals)
		}
		return &Type{Kind: map[string]Kind{"u": Uint, "": Int}[m[1]], Size: size, Decimals: uint8(decimals)}, ""
	}
	return &Type{}, fmt.Sprintf("unknown type %.40q", name)
}
