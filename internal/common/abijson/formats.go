package abijson

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// ErrNoABI is the error for a file that is of no known kind.
var ErrNoABI = errors.New(`expected an array of ABI entries, or an artifact that has one under "abi"`)

// maxWrappers bounds the objects and strings that may enclose an ABI. A build-info file has four.
const maxWrappers = 8

// Decode reads the contracts in one file's text, which is UTF-8. There is at least one unless it returns an error.
func Decode(path string, data []byte) ([]*Contract, error) {
	contracts, err := decodeText(data)
	if err != nil {
		return nil, err
	}
	if len(contracts) == 0 {
		return nil, ErrNoABI
	}
	for _, c := range contracts {
		c.File, c.named = path, c.Name != ""
		c.Name = cmp.Or(c.Name, stem(path))
		if c.isFromExplorer {
			c.FormerName = stem(path)
		}
		c.settleLibrary()
	}
	return contracts, nil
}

// stem gives Vault for Vault.json, Vault.abi.json and Foundry's Vault.0.8.20.json.
func stem(path string) string {
	name, _, _ := strings.Cut(filepath.Base(path), ".")
	return name
}

func decodeText(data []byte) ([]*Contract, error) {
	text := bytes.TrimSpace(data)
	if len(text) > 0 && !strings.ContainsRune(`[{"`, rune(text[0])) {
		return decodePlain(string(text))
	}
	return decodeJSON(data)
}

func decodeJSON(data []byte) ([]*Contract, error) {
	var raw json.RawMessage
	err := json.Unmarshal(data, &raw)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := bytes.Count(data[:max(syntax.Offset-1, 0)], []byte("\n")) + 1
		return nil, fmt.Errorf("line %d is not JSON: %w", line, err)
	}
	return find(raw, nil, 0)
}

var jsonStart = regexp.MustCompile(`(?m)^[ \t]*[\[{]`)

// decodePlain reads a human-readable ABI with one entry on each line, or JSON below what a tool printed before it.
func decodePlain(text string) ([]*Contract, error) {
	var lines []string
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	if slices.ContainsFunc(lines, declaration.MatchString) {
		c := &Contract{}
		c.addLines(lines)
		return []*Contract{c}, nil
	}
	start := jsonStart.FindStringIndex(text)
	if start == nil || strings.ContainsAny(text[:start[0]], "{}") {
		return nil, fmt.Errorf("line 1 is not JSON, and no line is a declaration: %w", ErrNoABI)
	}
	blankLines := strings.Repeat("\n", strings.Count(text[:start[0]], "\n")) // for the line numbers of errors
	return decodeJSON([]byte(blankLines + text[start[0]:]))
}

// An object is a JSON object whose values are not read yet.
type object map[string]json.RawMessage

// as reads a value that may be missing or of another shape, as it is in another tool's file. It is then zero.
func as[T string | object | []json.RawMessage](raw json.RawMessage) (value T) {
	_ = json.Unmarshal(raw, &value)
	return value
}

// first returns the value of the first of the keys that is there.
func (o object) first(keys ...string) json.RawMessage {
	for _, key := range keys {
		if raw := o[key]; len(raw) > 0 && string(raw) != "null" {
			return raw
		}
	}
	return nil
}

// find returns the contracts in a JSON value. keys leads to it from "contracts", where it lies under that.
func find(raw json.RawMessage, keys []string, depth int) ([]*Contract, error) {
	if len(raw) == 0 || depth > maxWrappers {
		return nil, nil
	}
	switch raw[0] {
	case '"': // JSON in a string
		return find(bytes.TrimSpace([]byte(as[string](raw))), keys, depth+1)
	case '[':
		return findInArray(as[[]json.RawMessage](raw), depth)
	case '{':
		return findInObject(as[object](raw), keys, depth)
	}
	return nil, nil
}

func findInArray(elements []json.RawMessage, depth int) ([]*Contract, error) {
	if elements != nil && len(elements) == 0 || slices.ContainsFunc(elements, isEntry) {
		c := &Contract{}
		c.addEntries(elements)
		return []*Contract{c}, nil
	}
	var all []*Contract
	for _, element := range elements { // as in an explorer's getsourcecode answer
		o := as[object](element)
		if o.first("abi", "ABI") == nil {
			continue
		}
		found, err := findInObject(o, nil, depth+1)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

func isEntry(raw json.RawMessage) bool {
	if raw[0] == '"' {
		return declaration.MatchString(as[string](raw))
	}
	o := as[object](raw)
	kind := as[string](o["type"])
	return o["inputs"] != nil || kind == "function" || kind == "fallback" || kind == "receive"
}

func findInObject(o object, keys []string, depth int) ([]*Contract, error) {
	switch {
	case o.first("abi", "ABI") != nil:
		c, err := artifact(o, keys)
		return []*Contract{c}, err
	case as[object](o["compilerOutput"]).first("abi") != nil: // 0x's compiler
		maps.Copy(o, as[object](o["compilerOutput"]))
		found, err := findInObject(o, keys, depth)
		if err == nil {
			found[0].FormerName = "compilerOutput"
		}
		return found, err
	case o["contracts"] != nil: // solc's combined JSON, and standard JSON output
		found, err := findUnder(as[object](o["contracts"]), nil, depth)
		sources := slices.Sorted(maps.Keys(as[object](o["sources"])))
		for _, c := range found {
			if len(c.Sources) == 0 {
				c.Sources = sources
			}
		}
		return found, err
	case o["output"] != nil: // build-info, and metadata
		found, err := find(o["output"], nil, depth+1)
		for _, c := range found {
			c.addMetadata(o)
		}
		return found, err
	case o["result"] != nil: // a block explorer's answer
		if as[string](o["status"]) == "0" {
			return nil, fmt.Errorf("%w; the explorer answered %.100q", ErrNoABI, as[string](o["result"]))
		}
		return find(o["result"], nil, depth+1)
	case depth == 0: // Vyper's combined JSON is keyed by source
		return findUnder(o, keys, depth)
	}
	return nil, nil
}

// findUnder reads artifacts that are keyed by "source:Name", by source, or by source and then by name.
func findUnder(o object, keys []string, depth int) ([]*Contract, error) {
	var all []*Contract
	for _, key := range slices.Sorted(maps.Keys(o)) {
		inner, path := as[object](o[key]), append(slices.Clip(keys), key)
		var found []*Contract
		var err error
		switch {
		case inner.first("abi") != nil:
			found, err = findInObject(inner, path, depth+1)
		case len(keys) == 0:
			found, err = findUnder(inner, path, depth+1)
		}
		if err != nil {
			return nil, fmt.Errorf("%.100q: %w", key, err)
		}
		all = append(all, found...)
	}
	return all, nil
}
