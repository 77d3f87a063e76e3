package exhibit

import (
	"fmt"

	"example.com/abicheck/model"
)

// ParseType compiles a type in the notation, as an exhibit has it.
func ParseType(rules model.Rules, bits int, typeText string) (*model.Node, error) {
	codec, err := model.New(rules, bits)
	if err != nil {
		return nil, err
	}
	t, err := parseTypeOrArguments(rules.Dialect, typeText)
	if err != nil {
		return nil, fmt.Errorf("bad type: %w", err)
	}
	return codec.Compile(t)
}

// parseTypeOrArguments also reads an argument list, which prints as f(a,b).
func parseTypeOrArguments(d model.Dialect, text string) (*model.Type, error) {
	t, err := d.ParseType(text)
	if err == nil {
		return t, nil
	}
	call, notACall := d.ParseSignature(text)
	if notACall != nil || call.Name != model.ArgumentsName {
		return nil, err
	}
	arguments := *call.Args
	arguments.Arguments = true
	return &arguments, nil
}

// ParseCase is ParseType with a value.
func ParseCase(rules model.Rules, bits int, typeText, valueText string) (*model.Node, model.Value, error) {
	n, err := ParseType(rules, bits, typeText)
	if err != nil {
		return nil, model.Value{}, err
	}
	v, err := rules.Dialect.ParseValue(n.Type(), valueText)
	if err != nil {
		return nil, v, fmt.Errorf("bad value: %w", err)
	}
	// A value that the dialect's own rules refuse is bad input, not a violation.
	own, err := ParseType(rules.Dialect.Rules(), bits, typeText)
	if err == nil {
		_, err = own.Encode(&v)
	}
	return n, v, err
}

// Bytes returns a wire of whole words.
func Bytes(words []WireWord) (wire []byte, err error) {
	for _, w := range words {
		var x model.Word
		if err := x.SetFromHex(w.Word); err != nil {
			return nil, fmt.Errorf("the word %q: %w", w.Word, err)
		}
		wire = append(wire, x.PaddedBytes(model.WordBytes)...)
	}
	return wire, nil
}
