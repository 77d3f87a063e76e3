package explain

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/abicheck/internal/common/cli"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/model"
)

// This file opens what bytes fields hold.

// maxCallDepth limits calls within calls.
const maxCallDepth = 8

// A Field gives a type to the bytes at some paths.
type Field struct {
	path    string
	pattern *regexp.Regexp
	entry   model.Declaration
	used    bool
}

// ParseField reads a value of --field. Its path may start in any nested call.
func ParseField(text string) (*Field, error) {
	given, err := cli.ParseField(text)
	if err != nil {
		return nil, err
	}
	pattern, err := regexp.Compile(`(?:^| > )` + given.Pattern + `$`)
	return &Field{path: given.Path, pattern: pattern, entry: given.Entry}, err
}

// pathOf gives a field of the call its path from the outermost one.
func (c call) pathOf(field string) string { return strings.TrimPrefix(c.outer+" > "+field, " > ") }

func (e *Explainer) open(x *Explanation, c call, path string, data []byte) {
	whole := c.pathOf(path)
	i := slices.IndexFunc(e.fields, func(field *Field) bool { return field.pattern.MatchString(whole) })
	switch {
	case i >= 0:
		e.fields[i].used = true
		e.nest(x, c, path, e.fields[i].entry, data)
	case c.selector == e.codec.SelectorOf(multiSend):
		e.unpack(x, c, path, data)
	default:
		if entry, err := e.BySelector(data); err == nil {
			e.nest(x, c, path, entry, data)
		}
	}
}

// nest explains an inner call, and passes its damage up. One that is past a limit gets only a note.
func (e *Explainer) nest(outer *Explanation, c call, path string, entry model.Declaration, data []byte) {
	inner, problem, err := e.callOf(entry, data)
	if c.depth == maxCallDepth || e.work == spent || err != nil {
		const note = "Some nested calls are not opened: they are past the limit on depth or work."
		if !slices.Contains(outer.Problems, note) {
			outer.Problems = append(outer.Problems, note)
		}
		return
	}
	inner.outer, inner.depth = c.pathOf(path), c.depth+1
	x := e.explain(inner)
	x.refuse(problem)
	x.Path = path
	outer.Calls = append(outer.Calls, x)
	outer.Refused = outer.Refused || x.Refused
	if damage := x.damage(e.codec.Dialect().Policy()); damage != "" {
		outer.Problems = append(outer.Problems, "In "+path+": "+damage)
	}
}

// damage says the worst that is wrong with a call or the calls in it.
func (x *Explanation) damage(own model.Policy) string {
	objection := func(p model.Policy) string {
		i := slices.IndexFunc(x.RefusedBy, func(o Objection) bool { return o.Policy == p })
		return x.RefusedBy[i].why
	}
	switch {
	case x.Refuses(own) && !x.wraps:
		return Named(own) + " refuses it: " + objection(own) + "."
	case len(x.Problems) > 0:
		return x.Problems[0]
	case x.Refuses(model.Strict):
		return "it is no encoding: " + objection(model.Strict) + "."
	}
	return ""
}

// unpack opens Safe's multiSend, whose transactions lie end to end:
//
//	| operation: 1 byte | to: 20 | value: 32 | length: 32 | data |
func (e *Explainer) unpack(x *Explanation, c call, path string, packed []byte) {
	const to, value, length, header = 1, 21, 53, 85
	for i := 0; len(packed) > 0; i++ {
		item, size := fmt.Sprintf("%s[%d]", path, i), model.WordAt(packed, length)
		if len(packed) < header || size.GtUint64(uint64(len(packed)-header)) {
			x.refuse("In " + item + ": the packed transaction runs past the end of the field.")
			return
		}
		if packed[0] > 1 {
			x.refuse(fmt.Sprintf("In %s: the operation is %d, which is neither a call nor a delegatecall.",
				item, packed[0]))
		}
		data, wei := packed[header:header+int(size[0])], model.WordAt(packed, value)
		envelope := fmt.Sprintf("%s to %s, with %s wei",
			[]string{"call", "DELEGATECALL", "unknown operation"}[min(packed[0], 2)],
			suite.Hex(packed[to:value]), wei.Dec())
		opened := len(x.Calls)
		e.open(x, call{outer: c.outer, depth: c.depth}, item, data)
		if len(x.Calls) == opened {
			x.Calls = append(x.Calls, &Explanation{Path: item, Subject: "data of no known function", Bytes: len(data),
				Value: suite.Hex(data), Rows: []Row{},
				Verdicts: Verdicts{AcceptedBy: []model.Policy{}, RefusedBy: []Objection{}}})
		}
		x.Calls[opened].Envelope = envelope
		packed = packed[header+len(data):]
	}
}
