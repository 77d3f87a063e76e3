package abijson

import (
	"fmt"
	"regexp"
	"strings"

	"example.com/abicheck/model"
)

var declaration = regexp.MustCompile(`^\s*(?:(function|event|error)\s+[\w$]+|(constructor|fallback|receive))\s*\(`)

var (
	structure  = regexp.MustCompile(`^\s*struct\s+([\w$]+)\s*\{(.*?);?\s*\}\s*;?\s*$`)
	noSelector = regexp.MustCompile(`^\s*(fallback|receive)\s*\(`)
	mutability = regexp.MustCompile(`\)[^()]*\b(pure|view|payable)\b`)
	typeName   = regexp.MustCompile(`[(,]\s*[\w$]+`)
)

// These limit a line and a whole ABI after the structs are written out, since structs of structs can double a line
// many times.
const (
	maxExpandedLine = 1 << 20
	maxExpanded     = 16 << 20
)

// addLines reads a human-readable ABI.
func (c *Contract) addLines(lines []string) {
	x := expander{members: map[string]string{}, open: map[string]bool{}, done: map[string]expansion{},
		room: maxExpanded}
	for _, line := range lines {
		if m := structure.FindStringSubmatch(line); m != nil {
			x.members[m[1]] = "(" + strings.ReplaceAll(m[2], ";", ",") + ")"
		}
	}
	for i, line := range lines {
		if structure.MatchString(line) {
			continue
		}
		expanded, err := x.expand(line)
		if err == nil {
			err = c.addLine(expanded)
		}
		if err != nil {
			c.Unread = append(c.Unread, fmt.Sprintf("entry %d (%.60q): %v", i+1, line, err))
		}
	}
}

// An expander writes out structs, each of them once.
type expander struct {
	members map[string]string
	// open has the structs that are being written out.
	open map[string]bool
	done map[string]expansion
	room int
}

type expansion struct {
	text string
	err  error
}

func (x *expander) expand(text string) (string, error) {
	var b strings.Builder
	copied := 0
	for _, use := range typeName.FindAllStringIndex(text, -1) {
		start, end := use[0]+1, use[1]
		name := strings.TrimSpace(text[start:end])
		if _, isStruct := x.members[name]; !isStruct {
			continue
		}
		inner := x.structure(name)
		if inner.err != nil {
			return "", inner.err
		}
		x.room -= len(inner.text)
		if x.room < 0 || b.Len()+len(inner.text) > maxExpandedLine {
			return "", fmt.Errorf("%w: its structs are too long when they are written out", model.ErrLimit)
		}
		b.WriteString(text[copied:start] + inner.text)
		copied = end
	}
	return b.String() + text[copied:], nil
}

func (x *expander) structure(name string) expansion {
	e, isDone := x.done[name]
	switch {
	case isDone:
	case x.open[name]:
		e.err = fmt.Errorf("the struct %.60s holds itself, so it has no ABI type", name)
	case len(x.open) > model.MaxNesting:
		e.err = fmt.Errorf("%w: its structs are nested more than %d deep", model.ErrLimit, model.MaxNesting)
	default:
		x.open[name] = true
		e.text, e.err = x.expand(x.members[name])
		delete(x.open, name)
		x.done[name] = e
	}
	return e
}

func (c *Contract) addLine(line string) error {
	var e entry
	if m := mutability.FindStringSubmatch(withEmptyLists(line)); m != nil {
		e.StateMutability = m[1]
	}
	if m := noSelector.FindStringSubmatch(line); m != nil {
		e.Type = m[1]
		return c.addEntry(e)
	}
	d, err := model.Solidity.ParseDeclaration(strings.TrimSuffix(line, ","))
	if err != nil {
		return err
	}
	e.Type, e.Name, e.Inputs, e.Anonymous = string(d.Kind), d.Name, parameters(d.Args), d.Anonymous
	for i, indexed := range d.Indexed {
		e.Inputs[i].Indexed = indexed
	}
	if d.Outputs != nil {
		e.Outputs = parameters(d.Outputs)
	}
	return c.addEntry(e)
}

// withEmptyLists drops what is in parentheses, where "payable" belongs to an address.
func withEmptyLists(line string) string {
	var b strings.Builder
	depth := 0
	for _, r := range line {
		if r == ')' {
			depth--
		}
		if depth <= 0 {
			b.WriteRune(r)
		}
		if r == '(' {
			depth++
		}
	}
	return b.String()
}

// parameters describes a tuple's members as ABI JSON does.
func parameters(t *model.Type) []Parameter {
	out := make([]Parameter, len(t.Parts))
	for i, part := range t.Parts {
		out[i].Type = part.Signature()
		if t.Names != nil {
			out[i].Name = t.Names[i]
		}
		innermost := part
		for innermost.Kind.IsList() {
			innermost = innermost.Parts[0]
		}
		if innermost.Kind == model.Tuple {
			out[i].Type = "tuple" + strings.TrimPrefix(out[i].Type, innermost.Signature())
			out[i].Components = parameters(innermost)
		}
	}
	return out
}
