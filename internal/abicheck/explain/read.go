package explain

import (
	"cmp"
	"slices"
	"strconv"

	"example.com/abicheck/model"
)

// maxEmpty is how many zero-size elements are listed. No wire bounds their number.
const maxEmpty = 1024

// A reading is a lenient decoding that survives a length which overruns the wire.
type reading struct {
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

func read(f frame, rules model.Rules, work int, wraps bool) *reading {
	n, root, wire := f.node, f.root, f.wire
	r := &reading{wire: wire, root: root, trace: &model.Trace{}, overruns: map[int]int{}}
	r.changed = rules.Changes()
	r.rules = rules
	rules.Load = r.load
	compile := rules.Codec().Compile
	if root == "" {
		compile = rules.Codec().CompileArgs
	}
	n, _ = compile(n.Type()) // it compiled under the same grammar and limits
	decoder := model.Decoder{Policy: model.Lenient, Trace: r.trace, Work: work, Selector: f.selector}
	if wraps {
		decoder.Policy |= model.SolcCalldataPolicy
	}
	r.value, r.err = decoder.Decode(n, wire)
	r.paths = make([]string, len(r.trace.Visits))
	return r
}

// load cuts a length to what the wire has room for, so that the words after it still get explained.
func (r *reading) load(wire []byte, address int, role model.Role) model.Word {
	x := model.WordAt(wire, address)
	if role != model.RoleLength {
		return x
	}
	span := len(r.trace.Spans) - 1
	n := r.trace.Visits[r.trace.Spans[span].Visit].Node
	if r.isChanged(n) { // its word may be anything but a plain length
		return x
	}
	room := max(len(wire)-address-model.WordBytes, 0)
	if n.Type().Kind == model.Array {
		element := n.Part(0).Frame()
		size := element.Head * model.WordBytes
		if element.Spread {
			size = model.WordBytes
		}
		if room = (room + size - 1) / max(size, 1); size == 0 {
			room = maxEmpty
		}
	}
	if x.GtUint64(uint64(room)) {
		r.overruns[span] = room
		return model.Word{uint64(room)}
	}
	return x
}

func (r *reading) isChanged(n *model.Node) bool {
	return r.changed != nil && slices.ContainsFunc(r.rules.Uses(n.Form()), func(name string) bool {
		return slices.Contains(r.changed, name)
	})
}

// path names a visit as an expression over the arguments: order.offer[1].token.
func (r *reading) path(i int) string {
	visit := r.trace.Visits[i]
	if visit.Parent < 0 {
		return r.root
	}
	if r.paths[i] != "" {
		return r.paths[i]
	}
	parent := r.trace.Visits[visit.Parent]
	t, outer, item, name := parent.Node.Type(), r.path(visit.Parent), strconv.Itoa(visit.Item), ""
	if t.Kind == model.Tuple && t.Names != nil {
		name = t.Names[visit.Item]
	}
	switch {
	case t.Kind.IsList():
		r.paths[i] = outer + "[" + item + "]"
	case t.Kind.IsChoice():
		r.paths[i] = outer + "." + t.Constructor(parent.Value.Choice)
	case t.Kind == model.Tup:
		r.paths[i] = outer
	case visit.Parent == 0 && r.root == "":
		r.paths[i] = cmp.Or(name, "arg"+item)
	default:
		r.paths[i] = outer + "." + cmp.Or(name, item)
	}
	return r.paths[i]
}
