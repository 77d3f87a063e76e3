package model

import "reflect"

// A Layout is all that a node's rule may know of a child's type.
type Layout struct {
	// Dynamic is set when a value may have a tail.
	Dynamic bool
	// Head is the number of words that the node takes in the enclosing head area.
	Head int
	// Spread marks a dynamic node with no offset of its own. Only dialects whose
	// rules ask about that set it.
	Spread bool
}

// A Frame is all that a rule may know of its own node's type, beyond the
// layouts of the children that it visits.
type Frame struct {
	Layout
	// Inner is the width of the node's own head area: inline when it is static,
	// at the start of its block otherwise.
	Inner int
}

// A Rule lays out one kind of node. Positions are in words from the start of
// the current region.
//
// A rule is blind by construction. It gets layouts and a way to encode or
// decode item i, but no child's kind or words, no tag's value and no absolute
// position. A choice's Encode and Decode see the selected branch alone. Rules
// must keep no state between calls, and must be safe to call concurrently.
type Rule struct {
	// Layout gets a copy of the layouts of the type's parts, and its Size.
	Layout func(parts []Layout, size int) Frame
	// Encode writes the head from at and the tail from cursor, and returns the
	// position after the tail.
	Encode func(w *Writer, at, cursor int) int
	// Decode builds the value whose head starts at the given position.
	Decode func(r *Reader, at int)
}

// Rules are a whole ABI. Start from [Dialect.Rules] and replace what you want to change.
type Rules struct {
	Dialect Dialect

	Unit, Uint, Int, Bool, Address Rule
	FixedBytes                     Rule // bytesN and function
	Bytes, String                  Rule
	Pair, Sum, Tup, Array, Enum    Rule
	Struct                         Rule // an enum of one constructor
	Tuple                          Rule
	FixedArray                     Rule

	// Arguments lays out an argument list, and takes each function that is nil from Tuple. The head of a
	// dynamic list is not on the wire, so it must be empty, or be Offset(at, cursor) in the list's own region.
	Arguments Rule
	// Enumerated lays out a Solidity enum, and takes each function that is nil from Uint.
	Enumerated Rule

	// TagBytes cuts each constructor's tag to the number in the first 1 to 32 bytes of its hash. Zero means 32.
	TagBytes int
	// Waived names one condition that [Writer.Require] does not enforce, to find out why it is needed.
	Waived string

	// The primitives below are not blind. Each is nil unless it is overridden.

	// Store gives the word that goes on the wire in place of s.Word.
	Store func(s Stored) Word
	// Load replaces [WordAt] under every read of a word.
	Load func(wire []byte, address int, role Role) Word
	// Sign replaces [Type.Signature] in tags and selectors.
	Sign func(t *Type) string
	// Match replaces equality when dispatch compares selectors.
	Match func(method, call Selector) bool
	// Pack gives an operand's packed bytes in place of packed. It is also applied to each part of an indexed value.
	Pack func(t *Type, packed []byte) []byte
}

// Stored is a word on its way to the wire.
type Stored struct {
	Role  Role
	Scale Scale
	// Exact is the word after scaling, and Word is that cut to the word width.
	Exact, Word Word
}

// Changes names what in r is not the dialect's own, such as "Tup.Encode" or "TagBytes".
func (r *Rules) Changes() []string {
	return changes("", reflect.ValueOf(*r), reflect.ValueOf(r.Dialect.Rules()))
}

func changes(prefix string, got, own reflect.Value) (names []string) {
	for i := range got.NumField() {
		name := prefix + got.Type().Field(i).Name
		switch field := got.Field(i); {
		case field.Kind() == reflect.Struct:
			names = append(names, changes(name+".", field, own.Field(i))...)
		case field.Kind() == reflect.Func && field.Pointer() != own.Field(i).Pointer(),
			field.Kind() == reflect.Int && field.Int() != own.Field(i).Int():
			names = append(names, name)
		}
	}
	return names
}

// Of returns the rule that lays out a form, with the functions that it inherits filled in.
func (r *Rules) Of(f Form) Rule {
	var rule Rule
	for i, source := range r.sources(f) {
		function := reflect.ValueOf(r).Elem().FieldByName(source).Field(i)
		reflect.ValueOf(&rule).Elem().Field(i).Set(function)
	}
	return rule
}

// sources returns the field of r that each function of the form's rule comes from.
func (r *Rules) sources(f Form) (fields []string) {
	for _, function := range reflect.ValueOf(r).Elem().FieldByName(f.Rule).Fields() {
		source := f.Rule
		if function.IsNil() && f.Inherits != "" {
			source = f.Inherits
		}
		fields = append(fields, source)
	}
	return fields
}

// Uses names what a node of the form runs on, in the words of [Rules.Changes].
func (r *Rules) Uses(f Form) (names []string) {
	for i, source := range r.sources(f) {
		names = append(names, source+"."+reflect.TypeFor[Rule]().Field(i).Name)
	}
	if f.Inherits != "" { // to leave a function nil is a change too
		for function := range reflect.TypeFor[Rule]().Fields() {
			names = append(names, f.Rule+"."+function.Name)
		}
	}
	if f.Kind == Enum && f.MaxParts > 1 {
		names = append(names, "TagBytes")
	}
	return names
}

// is reports whether two rules have the same three functions.
func (r Rule) is(other Rule) bool {
	return len(changes("", reflect.ValueOf(r), reflect.ValueOf(other))) == 0
}
