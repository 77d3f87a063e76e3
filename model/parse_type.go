package model

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
)

// ParseType reads a type of the dialect. Its errors are [*SyntaxError].
func (d Dialect) ParseType(text string) (*Type, error) {
	p := typeParser{scanner: scanner{text: text}, dialect: d}
	t := p.parse()
	if err := p.finish(); err != nil {
		return nil, err
	}
	return t.Type, nil
}

type typeParser struct {
	scanner
	dialect Dialect
	open    int // brackets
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

var constructors = map[string]struct {
	kind  Kind
	parts int
}{"pair": {Pair, 2}, "sum": {Sum, 2}, "tup": {Tup, 1}, "array": {Array, 1}}

func (p *typeParser) prefix() parsed {
	start := p.skip()
	name := p.word()
	if c, ok := constructors[name]; ok {
		p.expect("(")
		parts := []parsed{p.parse()}
		if c.kind == Pair && p.peek("*") {
			tree := p.foldedPairs(start, parts[0])
			p.expect(")")
			return tree
		}
		if c.parts == 2 {
			p.expect(",")
			parts = append(parts, p.parse())
		}
		p.expect(")")
		return p.build(start, &Type{Kind: c.kind}, parts)
	}
	switch {
	case name == "enum":
		return p.enum(start)
	case name == "tuple", name == "" && p.peek("("):
		return p.tuple()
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

func (p *typeParser) enum(start int) parsed {
	t := &Type{Kind: Enum}
	var parts []parsed
	p.expect("{")
	p.list("}", func() {
		at := p.skip()
		name := p.word()
		if !isName(name) {
			p.pos = at
			p.expected("a constructor's name")
		}
		payload := parsed{&Type{}, 0, 1}
		if p.accept("(") && !p.accept(")") {
			payload = p.parse()
			p.expect(")")
		}
		t.Names, parts = append(t.Names, name), append(parts, payload)
	})
	hasPayload := slices.ContainsFunc(parts, func(part parsed) bool { return part.Kind != Unit })
	if p.dialect.IsSolidity() && len(parts) > 0 && !hasPayload {
		if len(parts) > maxMembers {
			p.failAt(start, fmt.Sprintf("a Solidity enum has at most %d members", maxMembers))
		}
		return parsed{&Type{Kind: Uint, Size: 8, Enumerated: true, Names: t.Names}, 0, 1}
	}
	return p.build(start, t, parts)
}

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
		parts = append(parts, p.parse())
		name, isIndexed := p.parameterName()
		t.Names, indexed = append(t.Names, name), append(indexed, isIndexed)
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
		case name == "memory" || name == "calldata":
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
	decimal    = regexp.MustCompile(`^[0-9]+$`)
	sizedAtom  = regexp.MustCompile(`^(uint|int|bytes)([1-9][0-9]{0,2})$`)
	fixedPoint = regexp.MustCompile(`^(u?)fixed(?:([1-9][0-9]{0,2})x(0|[1-9][0-9]{0,2}))?$`)
	plainAtoms = map[string]Type{
		"unit": {Kind: Unit}, "word": {Kind: Uint, Size: 256}, "uint": {Kind: Uint, Size: 256},
		"int": {Kind: Int, Size: 256}, "bool": {Kind: Bool}, "address": {Kind: Address},
		"function": {Kind: Function}, "bytes": {Kind: Bytes}, "string": {Kind: String},
	}
)

func atomNamed(name string) (t *Type, problem string) {
	if plain, ok := plainAtoms[name]; ok {
		return &plain, ""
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
