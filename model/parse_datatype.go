package model

import (
	"fmt"
	"slices"
)

// This file reads structs and enums as source code declares them.
//
//	struct Person { wallet: address; balance: uint256; }   an enum of the one constructor Person
//	enum Reply { Yes(Person, bool), No }                   several fields are right-nested pairs

// afterDeclarations reads types for as long as each declares a name and more follows. It returns the last.
func (p *typeParser) afterDeclarations() parsed {
	for {
		known := len(p.declared)
		t := p.parse()
		if len(p.declared) == known {
			return t
		}
		p.accept(";")
		if p.skip() == len(p.text) {
			return t
		}
	}
}

// declare reads the name after struct or enum, if there is one, and then the body.
func (p *typeParser) declare(body func(start int, name string) parsed) parsed {
	start := p.skip()
	name := p.word()
	if name == "" {
		return body(start, name)
	}
	_, isRepeated := p.declared[name]
	_, isConstructor := prefixForm(name)
	_, noAtom := atomNamed(name)
	switch {
	case !isName(name):
		p.backTo(start)
		p.expected("a name")
	case isRepeated || isConstructor || noAtom == "":
		p.failAt(start, fmt.Sprintf("%.40s is already a type", name))
	case p.peek("<"):
		p.failAt(p.skip(), "a type may have no parameters: write the types in their place")
	}
	if p.declared == nil {
		p.declared = map[string]parsed{}
	}
	p.declared[name] = parsed{}
	p.declared[name] = body(start, name)
	return p.declared[name]
}

func (p *typeParser) reference(start int, name string, t parsed) parsed {
	if t.Type == nil {
		p.failAt(start, fmt.Sprintf("%.40s contains itself, and the model has no recursive types", name))
		return unit()
	}
	return t
}

// structure reads a struct's fields. In Solidity they make a tuple.
func (p *typeParser) structure(start int, name string) parsed {
	if name == "" {
		p.expected("the struct's name")
	}
	var (
		fields []parsed
		names  []string
	)
	p.expect("{")
	for p.err == nil && !p.accept("}") {
		field := p.label()
		fields = append(fields, p.parse())
		if field == "" {
			field, _ = p.parameterName()
		}
		names = append(names, field)
		fields[len(fields)-1] = p.labelled(field, fields[len(fields)-1])
		if !p.accept(";") && !p.accept(",") && !p.peek("}") {
			p.expected("';' or '}'")
		}
	}
	if p.dialect.IsSolidity() {
		return p.build(start, &Type{Kind: Tuple, Names: names}, fields)
	}
	return p.build(start, &Type{Kind: Enum, Names: []string{name}}, []parsed{p.product(start, fields)})
}

func (p *typeParser) enum(start int, _ string) parsed {
	t := &Type{Kind: Enum}
	var parts []parsed
	p.expect("{")
	for p.err == nil && !p.accept("}") {
		at := p.skip()
		name := p.word()
		if !isName(name) {
			p.backTo(at)
			p.expected("a constructor's name")
		}
		payload := unit()
		if p.accept("(") {
			payload = p.fields(")")
		}
		t.Names, parts = append(t.Names, name), append(parts, payload)
		if !p.accept(",") && !p.peek("}") {
			p.expected("',' or '}'")
		}
	}
	hasPayload := slices.ContainsFunc(parts, func(part parsed) bool { return part.Kind != Unit })
	if p.dialect.IsSolidity() && len(parts) > 0 && !hasPayload {
		if len(parts) > maxMembers {
			p.failAt(start, fmt.Sprintf("a Solidity enum has at most %d members", maxMembers))
		}
		return parsed{&Type{Kind: Uint, Size: 8, Enumerated: true, Names: t.Names}, 0, 1}
	}
	return p.build(start, t, parts)
}

// fields reads types up to and including the closing bracket, and returns their product.
func (p *typeParser) fields(shut string) parsed {
	start := p.skip()
	var fields []parsed
	p.list(shut, func() {
		label := p.label()
		fields = append(fields, p.labelled(label, p.parse()))
	})
	return p.product(start, fields)
}

// labelled names a Solcore field. It copies the field's top, since a declared type is shared.
func (p *typeParser) labelled(label string, field parsed) parsed {
	if label != "" && !p.dialect.IsSolidity() {
		field.Type = new(*field.Type)
		field.Label = label
	}
	return field
}

// product is unit for no field, and right-nested pairs for several.
func (p *typeParser) product(start int, fields []parsed) parsed {
	if len(fields) == 0 {
		return unit()
	}
	last := len(fields) - 1
	rest := fields[last]
	for _, field := range slices.Backward(fields[:last]) {
		rest = p.build(start, &Type{Kind: Pair}, []parsed{field, rest})
	}
	return rest
}

func unit() parsed { return parsed{&Type{Kind: Unit}, 0, 1} }

// label takes the "name:" before a type, if there is one.
func (p *typeParser) label() string {
	start := p.skip()
	if name := p.word(); isName(name) && p.accept(":") {
		return name
	}
	p.backTo(start)
	return ""
}
