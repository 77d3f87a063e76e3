package explain

import (
	"cmp"
	"slices"
	"strconv"

	"example.com/abicheck/model"
)

// maxEmpty is how many zero-size elements are listed. No wire bounds their number.
const maxEmpty = 1024

// A decoding is a run of the lenient decoder that survives a length which overruns the wire.
type decoding struct {
	wire  []byte
	root  string
	trace *model.Trace
	value *model.Value
	err   error
	// overruns has, for each span that read such a length, the length that was used.
	overruns map[int]int
	paths    []string
	// changed names what in rules is not the dialect's own.
	rules   model.Rules
	changed []string
}

func read(c call, rules model.Rules, work int, wraps bool) *decoding {
	d := &decoding{wire: c.wire, root: c.root, trace: &model.Trace{}, overruns: map[int]int{},
		rules: rules, changed: rules.Changes()}
	rules.Load = d.load
	compile := rules.Codec().Compile
	if c.root == "" {
		compile = rules.Codec().CompileArgs
	}
	n, _ := compile(c.node.Type()) // it compiled under the same grammar and limits
	decoder := model.Decoder{Policy: model.Lenient, Trace: d.trace, Work: work, Selector: c.selector}
	if wraps {
		decoder.Policy |= model.SolcCalldataPolicy
	}
	d.value, d.err = decoder.Decode(n, c.wire)
	d.paths = make([]string, len(d.trace.Visits))
	return d
}

// load cuts a length to what the wire has room for, so that the words after it still get explained.
func (d *decoding) load(wire []byte, address int, role model.Role) model.Word {
	x := model.WordAt(wire, address)
	if role != model.RoleLength {
		return x
	}
	span := len(d.trace.Spans) - 1
	n := d.trace.Visits[d.trace.Spans[span].Visit].Node
	if d.isChanged(n) { // its word may be anything but a plain length
		return x
	}
	room := roomFor(n, max(len(wire)-address-model.WordBytes, 0))
	if x.GtUint64(uint64(room)) {
		d.overruns[span] = room
		return model.Word{uint64(room)}
	}
	return x
}

// roomFor returns the greatest length of an array or byte string whose items all start within so many bytes.
func roomFor(n *model.Node, bytes int) int {
	if n.Type().Kind != model.Array {
		return bytes
	}
	element := n.Part(0).Frame()
	size := element.Head * model.WordBytes
	if element.Spread {
		size = model.WordBytes
	}
	if size == 0 {
		return maxEmpty
	}
	return (bytes + size - 1) / size
}

func (d *decoding) isChanged(n *model.Node) bool {
	return d.changed != nil && slices.ContainsFunc(d.rules.Uses(n.Form()), func(name string) bool {
		return slices.Contains(d.changed, name)
	})
}

// path names a visit as an expression over the arguments: order.offer[1].token.
func (d *decoding) path(i int) string {
	visit := d.trace.Visits[i]
	if visit.Parent < 0 {
		return d.root
	}
	if d.paths[i] != "" {
		return d.paths[i]
	}
	parent := d.trace.Visits[visit.Parent]
	t, outer, item, name := parent.Node.Type(), d.path(visit.Parent), strconv.Itoa(visit.Item), ""
	if t.Kind == model.Tuple && t.Names != nil {
		name = t.Names[visit.Item]
	}
	switch {
	case t.Kind.IsList():
		d.paths[i] = outer + "[" + item + "]"
	case t.Kind.IsChoice():
		d.paths[i] = outer + "." + t.Constructor(parent.Value.Choice)
	case t.Kind == model.Tup:
		d.paths[i] = outer
	case visit.Parent == 0 && d.root == "":
		d.paths[i] = cmp.Or(name, "arg"+item)
	default:
		d.paths[i] = outer + "." + cmp.Or(name, item)
	}
	return d.paths[i]
}
