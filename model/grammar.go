package model

import "strconv"

// A Form is one row of the grammar: a sort of node, with the rule that lays it out. The parser, the
// enumerator, the interpreter, both checkers and their reports take their forms from [Dialect.Forms].
type Form struct {
	// Name is what a report calls the form.
	Name string
	Kind Kind
	// Rule is the form's field of [Rules]. A function that is nil there comes from the field Inherits.
	Rule, Inherits string
	// A type of the form has MinParts to MaxParts parts.
	MinParts, MaxParts int
	// Arguments marks the argument list, which is a whole wire and never a part of a type.
	Arguments bool
	// Enumerated marks Solidity's enum.
	Enumerated bool

	// sizes has each Size of an atom that has one.
	sizes []int
}

// A row is a form with the columns that only the model needs.
type row struct {
	Form
	// keyword names the kind, and isPrefix is set if the notation is keyword(part,part).
	keyword   string
	isPrefix  bool
	family    family
	languages language
	// plainNumber is set where every dialect's own rule stores the value's word as it is.
	plainNumber bool
}

// A language is a set of the languages that have a form.
type language uint8

const (
	inSolcore language = 1 << iota
	inSolidity
	inBoth = inSolcore | inSolidity
)

// grammar is the one list of forms. A kind's first row has its keyword and family.
var grammar = []row{
	{Form: Form{Name: "unit", Kind: Unit, Rule: "Unit"}, keyword: "unit", languages: inSolcore},
	{Form: Form{Name: "uintN", Kind: Uint, Rule: "Uint", sizes: multiples(8)},
		keyword: "uint", languages: inBoth, plainNumber: true},
	{Form: Form{Name: "intN", Kind: Int, Rule: "Int", sizes: multiples(8)}, keyword: "int", languages: inSolidity},
	{Form: Form{Name: "bool", Kind: Bool, Rule: "Bool"}, keyword: "bool", languages: inBoth, plainNumber: true},
	{Form: Form{Name: "address", Kind: Address, Rule: "Address"},
		keyword: "address", languages: inBoth, plainNumber: true},
	{Form: Form{Name: "bytesN", Kind: FixedBytes, Rule: "FixedBytes", sizes: multiples(1)},
		keyword: "bytesN", languages: inBoth},
	{Form: Form{Name: "function", Kind: Function, Rule: "FixedBytes"}, keyword: "function", languages: inSolidity},
	{Form: Form{Name: "Solidity enum", Kind: Uint, Rule: "Enumerated", Inherits: "Uint", Enumerated: true},
		languages: inSolidity},
	{Form: Form{Name: "bytes", Kind: Bytes, Rule: "Bytes"}, keyword: "bytes", languages: inBoth},
	{Form: Form{Name: "string", Kind: String, Rule: "String"}, keyword: "string", languages: inBoth},

	{Form: Form{Name: "pair", Kind: Pair, Rule: "Pair", MinParts: 2, MaxParts: 2},
		keyword: "pair", isPrefix: true, family: productFamily, languages: inSolcore},
	{Form: Form{Name: "sum", Kind: Sum, Rule: "Sum", MinParts: 2, MaxParts: 2},
		keyword: "sum", isPrefix: true, family: choiceFamily, languages: inSolcore},
	{Form: Form{Name: "tup", Kind: Tup, Rule: "Tup", MinParts: 1, MaxParts: 1},
		keyword: "tup", isPrefix: true, family: productFamily, languages: inSolcore},
	{Form: Form{Name: "tuple", Kind: Tuple, Rule: "Tuple", MaxParts: MaxParts},
		keyword: "tuple", family: productFamily, languages: inSolidity},
	{Form: Form{Name: "array", Kind: Array, Rule: "Array", MinParts: 1, MaxParts: 1},
		keyword: "array", isPrefix: true, family: listFamily, languages: inBoth},
	{Form: Form{Name: "T[k]", Kind: FixedArray, Rule: "FixedArray", MinParts: 1, MaxParts: 1},
		keyword: "fixed array", family: fixedListFamily, languages: inSolidity},
	{Form: Form{Name: "struct", Kind: Enum, Rule: "Struct", MinParts: 1, MaxParts: 1},
		keyword: "enum", family: choiceFamily, languages: inSolcore},
	{Form: Form{Name: "enum", Kind: Enum, Rule: "Enum", MinParts: 2, MaxParts: MaxConstructors}, languages: inSolcore},
	{Form: Form{Name: "argument list", Kind: Tuple, Rule: "Arguments", Inherits: "Tuple", MaxParts: MaxParts,
		Arguments: true}, languages: inBoth},
}

// multiples returns the first 32 of them.
func multiples(of int) (sizes []int) {
	for i := 1; i <= WordBytes; i++ {
		sizes = append(sizes, i*of)
	}
	return sizes
}

// rowsOfKind indexes the grammar.
var rowsOfKind = func() (rows [256][]int) {
	for i, row := range grammar {
		rows[row.Kind] = append(rows[row.Kind], i)
	}
	return rows
}()

// rowOf returns the index of the row for the top of t. A malformed type gets its kind's first.
func rowOf(t *Type, isArguments bool) int {
	rows := rowsOfKind[t.Kind]
	for _, i := range rows[1:] {
		if f := &grammar[i].Form; f.Arguments == (isArguments || t.Arguments) && f.describes(t) {
			return i
		}
	}
	return rows[0]
}

func (f *Form) describes(t *Type) bool {
	return f.Enumerated == t.Enumerated && f.MinParts <= len(t.Parts) && len(t.Parts) <= f.MaxParts
}

// Forms returns the dialect's grammar: its atoms, its constructors, and the argument list.
func (d Dialect) Forms() (forms []Form) {
	for i := range grammar {
		if grammar[i].languages&dialects[d].language != 0 {
			forms = append(forms, d.form(&grammar[i]))
		}
	}
	return forms
}

// FormOf returns the form of the top of t.
func (d Dialect) FormOf(t *Type) Form { return d.form(&grammar[rowOf(t, false)]) }

// form returns a row's form with the sizes that the dialect has.
func (d Dialect) form(r *row) Form {
	f := r.Form
	f.sizes = nil
	for _, size := range r.sizes {
		if dialects[d].hasSize(&Type{Kind: f.Kind, Size: size}) {
			f.sizes = append(f.sizes, size)
		}
	}
	return f
}

// Outlines returns the tops of the form's types, smallest first: one for each size of an atom, for each
// number of a Solidity enum's members, and for each number of parts. maxParts bounds that number where
// the form leaves it open. An outline's Parts are nil. A T[k] has one outline, whose Size is the caller's to set.
func (f Form) Outlines(maxParts int) (outlines []*Type) {
	switch {
	case f.Enumerated:
		names := constructorNames(maxMembers)
		for n := 1; n <= maxMembers; n++ {
			outlines = append(outlines, &Type{Kind: f.Kind, Size: 8, Enumerated: true, Names: names[:n:n]})
		}
	case f.sizes != nil:
		for _, size := range f.sizes {
			outlines = append(outlines, &Type{Kind: f.Kind, Size: size})
		}
	case f.MinParts == f.MaxParts:
		outlines = append(outlines, f.outline(f.MinParts))
	default:
		for parts := f.MinParts; parts <= min(maxParts, f.MaxParts); parts++ {
			outlines = append(outlines, f.outline(parts))
		}
	}
	return outlines
}

func (f Form) outline(parts int) *Type {
	t := &Type{Kind: f.Kind, Arguments: f.Arguments}
	if parts > 0 {
		t.Parts = make([]*Type, parts)
	}
	if f.Kind.IsChoice() && f.Kind != Sum {
		t.Names = constructorNames(parts)
	}
	return t
}

// constructorNames returns A to Z, A1 to Z1, and so on.
func constructorNames(n int) []string {
	const letters = 26
	names := make([]string, n)
	for i := range names {
		names[i] = string(rune('A' + i%letters))
		if i >= letters {
			names[i] += strconv.Itoa(i / letters)
		}
	}
	return names
}
