package model

import (
	"slices"
	"strings"
)

// ParseSignature is [Dialect.ParseDeclaration] for callers that need only the name and the arguments.
func (d Dialect) ParseSignature(text string) (Signature, error) {
	declaration, err := d.ParseDeclaration(text)
	return declaration.Signature, err
}

// ParseDeclaration reads f(uint256,bool), (uint256,bool) or f(uint256)(bool), or the
// header of a function, event, error or constructor as source code has it: with
// names, locations, modifiers, comments and return types. Its errors are [*SyntaxError].
func (d Dialect) ParseDeclaration(text string) (Declaration, error) {
	p := typeParser{scanner: scanner{text: text}, dialect: d}
	declaration := p.declaration()
	if err := p.finish(); err != nil {
		return Declaration{}, err
	}
	return declaration, nil
}

func (p *typeParser) declaration() Declaration {
	start := p.skip()
	keyword := p.keyword()
	d := Declaration{Kind: keyword}
	if keyword == "" {
		d.Kind = FunctionEntry
	}
	if keyword != ConstructorEntry {
		d.Name = p.entryName()
	}
	args, indexed := p.parameters()
	d.Args = args.Type
	words := p.modifiers(&d, keyword != "")

	d.Anonymous = slices.Contains(words, "anonymous")
	if slices.Contains(indexed, true) {
		d.Indexed = indexed
	}
	eventOnly := d.Anonymous || d.Indexed != nil
	if eventOnly && keyword == "" && d.Name != "" {
		d.Kind = EventEntry
	}
	unnamedInSource := d.Name == "receive" || d.Name == "fallback"
	if unnamedInSource && keyword == "" && slices.Contains(words, "external") {
		p.failAt(start, "the "+d.Name+" function has no selector and no encoded arguments")
	}
	if d.Kind == EventEntry && d.Name == "" {
		p.failAt(start, "an event needs a name")
	}
	return d
}

// keyword takes the word that opens a declaration, if there is one.
func (p *typeParser) keyword() EntryKind {
	start := p.skip()
	word := EntryKind(p.word())
	switch word {
	case FunctionEntry, ConstructorEntry:
		return word
	case ErrorEntry, EventEntry:
		if !p.peek("(") { // or else it is a function of that name
			return word
		}
	case "Function": // as block explorers print it
		if p.accept(":") {
			return FunctionEntry
		}
	}
	p.backTo(start)
	return ""
}

func (p *typeParser) entryName() string {
	start := p.skip()
	name := p.word()
	if name != "" && !isName(name) {
		p.backTo(start)
		p.expected("a name")
	}
	return name
}

var builtInModifiers = []string{
	"external", "public", "internal", "private", "view", "pure", "constant", "payable", "nonpayable",
	"virtual", "override", "anonymous", "returns",
}

// modifiers reads all that follows the parameters, sets d's outputs, and returns the modifiers' names.
func (p *typeParser) modifiers(d *Declaration, isSource bool) (words []string) {
	start := p.skip()
	for p.err == nil {
		at := p.skip()
		word := p.word()
		if word != "" && !isName(word) {
			p.backTo(at)
			break
		}
		hasList := p.peek("(")
		if word == "" && (!hasList || d.Outputs != nil) {
			break
		}
		switch {
		case word == "" || word == "returns":
			d.Outputs = p.tuple().Type
		case hasList && takesArguments(word):
			p.skipNested('(', ')')
			if p.pos == len(p.text) && !strings.HasSuffix(p.text, ")") {
				p.expected("')'")
			}
		}
		if word != "" {
			words = append(words, word)
		}
	}
	hasBody := p.peek("{")
	if hasBody {
		p.skipNested('{', '}')
	}
	p.accept(";")
	// Any name can be a modifier, but a lone lower-case word after a bare signature is more likely a slip.
	if len(words) > 0 && !isSource && !hasBody && !slices.ContainsFunc(words, looksLikeModifier) {
		p.backTo(start)
		p.expected("the end")
	}
	return words
}

func takesArguments(modifier string) bool {
	return modifier == "override" || !slices.Contains(builtInModifiers, modifier)
}

func looksLikeModifier(word string) bool {
	return slices.Contains(builtInModifiers, word) || word != strings.ToLower(word)
}

// functionType passes what follows the word function in a parameter's type. None of it is on the wire.
func (p *typeParser) functionType() {
	if !p.peek("(") {
		return
	}
	p.skipNested('(', ')') // its parameters may be of types that only the source defines
	for p.err == nil {
		start := p.skip()
		switch p.word() {
		case "external", "view", "pure", "payable", "constant":
		case "internal":
			p.failAt(start, "an internal function is not part of the contract ABI")
		case "returns":
			if !p.peek("(") {
				p.expected("'('")
			}
			p.skipNested('(', ')')
		default:
			p.backTo(start)
			return
		}
	}
}
