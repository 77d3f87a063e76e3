package cli

import (
	"fmt"
	"regexp"
	"strings"

	"example.com/abicheck/model"
)

// A Field is a value of --field, which gives a type to the bytes at some paths.
type Field struct {
	Path string
	// Pattern is a regular expression for those paths, with no anchors.
	Pattern string
	Entry   model.Declaration
}

// ParseField reads PATH=SIGNATURE. In the path, [*] is any element.
func ParseField(text string) (Field, error) {
	path, signature, found := strings.Cut(text, "=")
	entry, err := model.Solidity.ParseDeclaration(signature)
	if err != nil { // a lone type is a list of one
		entry, _ = model.Solidity.ParseDeclaration("(" + signature + ")")
	}
	if !found || entry.Args == nil {
		return Field{}, fmt.Errorf("a field is PATH=SIGNATURE, such as 'data=(address,uint256)', not %.100q: %w",
			text, err)
	}
	path = strings.TrimSpace(path)
	return Field{path, strings.ReplaceAll(regexp.QuoteMeta(path), `\[\*\]`, `\[[0-9]+\]`), entry}, nil
}
