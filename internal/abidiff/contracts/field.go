package contracts

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"

	"example.com/abicheck/internal/common/abijson"
	"example.com/abicheck/internal/common/cli"
	"example.com/abicheck/model"
)

// A Field says that the bytes arguments at some paths hold an encoding.
type Field struct {
	path    string
	pattern *regexp.Regexp
	node    *model.Node
	// selector opens the bytes, if the signature has a name.
	selector []byte
}

// ParseField reads a value of --field.
func ParseField(text string) (*Field, error) {
	given, err := cli.ParseField(text)
	if err != nil {
		return nil, err
	}
	f, d := &Field{path: given.Path}, given.Entry
	if d.Name != "" && d.HasSelector() {
		f.selector = new(model.Solidity.Codec().SelectorOf(d))[:]
	}
	if f.node, err = compileArgs(d.Args); err != nil {
		return nil, err
	}
	f.pattern, err = regexp.Compile("^" + given.Pattern + "$")
	return f, err
}

// eachField visits the bytes in some arguments that a field names.
func eachField(fields []*Field, args *model.Type, v *model.Value, visit func(*Field, *model.Value, string)) {
	if len(fields) == 0 {
		return
	}
	walk(args, v, "", func(t *model.Type, part *model.Value, path string) {
		i := slices.IndexFunc(fields, func(f *Field) bool { return f.pattern.MatchString(path) })
		if i >= 0 && t.Kind == model.Bytes {
			visit(fields[i], part, path)
		}
	})
}

// checkFields refuses a field that would be passed over.
func checkFields(fields []*Field, all []*abijson.Contract) error {
	used := map[*Field]bool{}
	for _, c := range all {
		for _, item := range c.Items {
			if len(fields) > 0 && item.Kind == "function" && nodesOf(item.Args) <= maxArgumentNodes {
				v := styles[0].makeUp(item.Args)
				eachField(fields, item.Args, &v, func(f *Field, _ *model.Value, _ string) { used[f] = true })
			}
		}
	}
	for _, f := range fields {
		if !used[f] {
			return fmt.Errorf("no function has a bytes argument at the path %q; [*] is any element", f.path)
		}
	}
	return nil
}

func fillFields(fields []*Field, args *model.Type, v *model.Value, s style) {
	eachField(fields, args, v, func(f *Field, part *model.Value, _ string) {
		wire, _ := f.node.Encode(new(s.makeUp(f.node.Type()))) // a made-up value is of its type
		part.Bytes = slices.Concat(f.selector, wire)
	})
}

// fieldsOf returns the encodings inside some arguments. The search or the user may have put other bytes in a field,
// and then it also returns the path of one such. Empty bytes have no other wire.
func (t *trial) fieldsOf(a attempt) (inner []layer, other string) {
	outer := a.value.Clone()
	eachField(t.Fields, t.item.Args, &outer, func(f *Field, part *model.Value, path string) {
		own := part.Bytes
		wire, hasSelector := bytes.CutPrefix(own, f.selector)
		v, err := f.node.Decode(wire, model.Strict)
		if !hasSelector || err != nil {
			if len(own) > 0 {
				other = path
			}
			return
		}
		l := layer{node: f.node, value: v, path: path, start: t.startOf(&outer, part) + len(f.selector)}
		copy(l.selector[:], f.selector)
		l.enclose = func(wire []byte) []byte {
			part.Bytes = slices.Concat(f.selector, wire)
			whole, _ := t.node.Encode(&outer) // only a byte string has changed
			part.Bytes = own
			return whole
		}
		inner = append(inner, l)
	})
	return inner, other
}

// startOf returns where in the calldata a byte string's bytes begin.
func (t *trial) startOf(args, part *model.Value) int {
	encoder := model.Encoder{Trace: &model.Trace{}}
	_, _ = encoder.Encode(t.node, args) // it has been encoded before
	for _, span := range encoder.Trace.Spans {
		if span.Role == model.RoleLength && encoder.Trace.Visits[span.Visit].Value == part {
			return len(t.selector) + span.Start + span.Len
		}
	}
	return 0
}
