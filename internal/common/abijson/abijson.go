// Package abijson reads contracts' interfaces and bytecode from the files that compilers, build tools and block
// explorers write. [Read] is the one way in for every command.
package abijson

import (
	"encoding/hex"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"example.com/abicheck/model"
)

// A Contract is an interface, with the bytecode that came beside it.
type Contract struct {
	// Name is the file's, less its extension, where the file gives none.
	Name string
	// FormerName is what stored lists of known findings may call it, if that is not Name.
	FormerName string
	// Source is the path of the source code, if the file gives it. File is the path that was read.
	Source, File string
	// Sources has the paths of all the source files that were compiled with it, if the file lists them.
	Sources []string
	Items   []Item
	// Fallback and Receive are nil where the contract has none.
	Fallback, Receive *Item
	// Selectors has the compiler's own by signature, as eight lower-case hex digits, if the file lists them.
	// A library lists more than its ABI has, which leaves out functions that write or take storage.
	Selectors map[string]string
	Library   bool
	// Compiler is the version that the file names, if any.
	Compiler          string
	Creation, Runtime Code
	// Unread names each entry that could not be read, and says why. Items has all the others.
	Unread []string
	// Origins has each name and source under which [Read] met the contract, its copies' too.
	Origins []Origin

	named          bool // by the file's content
	isFromExplorer bool
}

// An Origin is a contract's name, with the path of its source code if that is known.
type Origin struct{ Name, Source string }

// An Item is a function, error, event or constructor.
type Item struct {
	Kind string
	model.Signature
	// Outputs is set for a function. Data is set for an event: its parameters that are not indexed.
	Outputs, Data *model.Type
	Anonymous     bool
	// Mutability is pure, view, nonpayable or payable. Errors and events have none.
	Mutability string
	// Parameters has one entry for each of Args.Parts, and Results one for each of Outputs.Parts.
	Parameters, Results []Parameter

	// libraryTypes is set for a library's function, whose selector hashes the names of its types.
	libraryTypes []string
}

// A Parameter is an input, an output or a struct's member, as ABI JSON has it.
type Parameter struct {
	Name, Type, InternalType string
	Indexed                  bool
	Components               []Parameter
}

// String returns the text that the item's selector or topic hashes.
func (i Item) String() string {
	if i.libraryTypes != nil {
		return i.Name + "(" + strings.Join(i.libraryTypes, ",") + ")"
	}
	return i.Name + i.Args.Signature()
}

// HasSelector reports whether the item's data opens with four bytes that name it.
func (i Item) HasSelector() bool { return i.Kind == "function" || i.Kind == "error" }

// Topic returns the hash of the signature, which opens the log of an event that is not anonymous.
func (i Item) Topic() [32]byte { return model.Keccak(i.String()) }

// Selector returns the first four bytes of the hash. Unlike [model.Codec.Selector], it is right for a library.
func (i Item) Selector() model.Selector {
	topic := i.Topic()
	return model.Selector(topic[:4])
}

// Declaration returns the item as the model has it.
func (i Item) Declaration() model.Declaration {
	d := model.Declaration{Kind: model.EntryKind(i.Kind), Signature: i.Signature, Outputs: i.Outputs,
		Anonymous: i.Anonymous, LibraryTypes: i.libraryTypes}
	for _, p := range i.Parameters {
		d.Indexed = append(d.Indexed, p.Indexed)
	}
	return d
}

// Code is bytecode that may not be linked yet. The zero Code is that of an interface, or of a file without any.
type Code struct {
	// Text is lower-case hex without 0x, but for the 40 characters of each link placeholder.
	Text  string
	Links []Link
	// Immutables has the places that the constructor fills, by the variable's id. Not every file lists them.
	Immutables map[string][]Span
	// SourceMap is solc's, if the file has it.
	SourceMap string
}

// A Link is a place for a library's address.
type Link struct {
	// Library is "source:Name", or the placeholder's own text where the file does not say.
	Library string
	// Start counts bytes.
	Start int
}

// A Span is a run of bytes in bytecode.
type Span struct{ Start, Length int }

var placeholder = regexp.MustCompile(`__.{36}__`)

// Bytes returns the code, with the address that link gives for each library.
func (c Code) Bytes(link func(library string) [20]byte) ([]byte, error) {
	text := []byte(c.Text)
	for _, l := range c.Links {
		address := link(l.Library)
		hex.Encode(text[2*l.Start:], address[:])
	}
	return hex.AppendDecode(nil, text)
}

// newCode names each placeholder from references, which is by source and then by library.
func newCode(text string, references map[string]map[string][]Span) (Code, error) {
	text = strings.TrimSpace(text)
	text = strings.TrimPrefix(strings.TrimPrefix(text, "0x"), "0X")
	names := map[int]string{}
	for source, libraries := range references {
		for library, spans := range libraries {
			for _, span := range spans {
				names[span.Start] = source + ":" + library
			}
		}
	}
	var code Code
	var b strings.Builder
	for {
		digits, _, linked := strings.Cut(text, "_")
		if _, err := hex.DecodeString(digits); err != nil {
			return Code{}, fmt.Errorf("it is not hex: %w", err)
		}
		b.WriteString(strings.ToLower(digits))
		if !linked {
			code.Text = b.String()
			return code, nil
		}
		text = text[len(digits):]
		if len(text) < 40 || !placeholder.MatchString(text[:40]) {
			return Code{}, errors.New("a link placeholder is not 40 characters long")
		}
		start := b.Len() / 2
		name, known := names[start]
		if !known {
			name = strings.Trim(text[:40], "_")
		}
		code.Links = append(code.Links, Link{Library: name, Start: start})
		b.WriteString(text[:40])
		text = text[40:]
	}
}
