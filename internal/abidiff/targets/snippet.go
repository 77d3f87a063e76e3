package targets

import (
	"encoding/json"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"example.com/abicheck/internal/abidiff/diff"
	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/model"
)

// A call is the request that diverged, in the form that a snippet needs: always on a list of arguments.
type call struct {
	protocol.Request
	args   *model.Type
	values []protocol.Unchecked
	// allowed is a filter's values for each input, and resultOf the call whose result the values are.
	allowed  [][]protocol.Unchecked
	resultOf *call
	// way is set if the divergence is only in another of the library's ways to the result.
	way string
}

func callOf(d *diff.Divergence) call {
	job := d.Job
	c := call{Request: d.Request(), args: &model.Type{Kind: model.Tuple, Parts: job.Types()},
		way: d.Seen.Variant}
	switch {
	case job.Invalid != nil:
		c.values = []protocol.Unchecked{*job.Invalid}
	case job.HasList():
		c.values = protocol.Uncheck(job.Type, &job.Value).Items
	default:
		c.values = []protocol.Unchecked{protocol.Uncheck(job.Type, &job.Value)}
	}
	for i, values := range job.Allowed {
		c.allowed = append(c.allowed, nil)
		for _, v := range values {
			c.allowed[i] = append(c.allowed[i], protocol.Uncheck(job.Type.Parts[i], &v))
		}
	}
	if job.Call != nil {
		c.resultOf = &call{args: job.Call.Type, values: protocol.Uncheck(job.Call.Type, &job.Call.Value).Items}
	}
	return c
}

func (c call) is(op protocol.Op) bool { return c.Op == string(op) }

func (c call) wire(in hexSyntax) string { return in.write(*c.Wire) }

// topics and typeNames return quoted texts with commas between them.
func (c call) topics() string {
	return joined(c.Topics, func(_ int, topic protocol.Bytes) string { return strconv.Quote(suite.Hex(topic)) })
}

func (c call) typeNames() string {
	return joined(c.args.Parts, func(_ int, t *model.Type) string { return strconv.Quote(t.Signature()) })
}

// parameters, entry and contract return ABI JSON.
func (c call) parameters() string {
	if c.ABI != nil {
		return compact(c.ABI.Inputs)
	}
	return compact(protocol.Parameters(c.args))
}

func (c call) entry() string { return compact(c.ABI) }

func (c call) contract() string {
	if c.Contract == nil {
		return "[" + c.entry() + "]"
	}
	return compact(c.Contract)
}

// choices returns, for each input, the values that a filter allows with commas between them.
func (c call) choices(write syntax) []string {
	choices := make([]string, len(c.allowed))
	for i, values := range c.allowed {
		choices[i] = write.items(&model.Type{Parts: c.args.Parts[i : i+1]}, values)
	}
	return choices
}

func compact[T []protocol.Parameter | *protocol.Entry | []*protocol.Entry | protocol.Request](v T) string {
	data, _ := json.Marshal(v) // no field can fail
	return string(data)
}

// A syntax writes a value in one language, given its items already written.
type syntax func(t *model.Type, v protocol.Unchecked, items string) string

// arguments returns the call's values with commas between them.
func (c call) arguments(write syntax) string { return write.items(c.args, c.values) }

func (write syntax) items(t *model.Type, items []protocol.Unchecked) string {
	return joined(items, func(i int, item protocol.Unchecked) string {
		part := t.Parts[min(i, len(t.Parts)-1)] // there may be too many
		return write(part, item, write.items(part, item.Items))
	})
}

func joined[T protocol.Unchecked | protocol.Bytes | *model.Type](all []T, write func(int, T) string) string {
	texts := make([]string, len(all))
	for i, x := range all {
		texts[i] = write(i, x)
	}
	return strings.Join(texts, ", ")
}

// quoted returns a string as JSON has it, which JavaScript and Java read too.
func quoted(text []byte) string {
	return model.FormatValue(&model.Type{Kind: model.String}, &model.Value{Bytes: text})
}

func shellSnippet(argv []string, c call) diff.Reproduction {
	c.ID = 2
	hello := protocol.Request{ID: 1, Op: protocol.OpHello, Protocol: protocol.Version}
	lines := []string{"printf", `%s\n`, compact(hello), compact(c.Request)}
	source := shellescape.QuoteCommand(lines) + " |\n  " + shellescape.QuoteCommand(argv)
	return program("sh", ".sh", source)
}

// program returns a snippet that is a whole file.
func program(language, extension, source string) diff.Reproduction {
	return diff.Reproduction{Language: language, Source: source,
		Files: map[string][]byte{extension: []byte(source + "\n")}}
}

func indented(indent, statements string) string {
	return indent + strings.ReplaceAll(statements, "\n", "\n"+indent)
}
