package compat

import (
	"slices"
	"strconv"
	"strings"

	"example.com/abicheck/internal/abicheck/explain"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/model"
)

// maxMismatches is how many a finding lists. Its two values show the rest.
const maxMismatches = 32

// describe fills a blank finding with what becomes of a witness.
func (c *channel) describe(f Finding, v *model.Value) Finding {
	dialect, written := c.writer.Codec().Dialect(), member{typ: c.writer.Type(), value: v}
	d, _ := c.carry(v) // the search has written it
	f.Kind = d.kind
	if c.events == nil {
		f.WriterType, f.ReaderType = declare(dialect, c.writer.Type()), declare(dialect, c.reader.Type())
	}
	f.Value, f.NamedValue, f.Wire = written.String(), written.named(), suite.Hex(slices.Concat(c.selector, d.wire))
	for _, topic := range d.topics {
		f.Topics = append(f.Topics, topic.String())
	}
	if d.refusal != nil {
		f.Reason = explain.Why(d.refusal)
		return f
	}
	f.Read, f.NamedRead = d.read.String(), d.read.named()
	for _, pair := range d.mismatches[:min(len(d.mismatches), maxMismatches)] {
		m := Mismatch{Written: pair[0].named(), Read: pair[1].named()}
		m.Member = d.read.pathTo(pair[1].value)
		if source := c.source(&d, pair[1].value); source != nil && source != pair[0].value {
			m.From = written.pathTo(source)
		}
		f.Mismatches = append(f.Mismatches, m)
	}
	return f
}

// describeAny is describe for a small value. The finding has none if the rules' side conditions refuse those.
func (c *channel) describeAny(f Finding) Finding {
	for _, b := range []background{emptiest, new(numberer).fullest} {
		v := b(c.writer.Type())
		if _, err := c.carry(&v); err == nil {
			return c.describe(f, &v)
		}
	}
	return f
}

// String prints the value in the notation.
func (m member) String() string {
	_, text := model.Solcore.FormatShort(m.typ, m.value)
	return text
}

// named prints the value with its members' names, and a Solidity enum by its member's.
func (m member) named() string {
	hasNames := suite.Has(m.typ, func(t *model.Type) bool {
		return t.Label != "" || !t.Kind.IsChoice() && len(t.Names) > 0
	})
	switch {
	case !hasNames:
		return m.String()
	case m.typ.Kind.IsAtom() && m.variant() != "":
		return m.variant()
	case m.typ.Kind.IsAtom():
		return m.String()
	case m.typ.Kind == model.Tup:
		return m.item(0).named()
	}
	items := make([]string, len(m.items()))
	for i, item := range m.items() {
		items[i] = item.named()
		if item.name != "" {
			items[i] = item.name + ": " + items[i]
		}
	}
	text := strings.Join(items, ", ")
	switch {
	case m.typ.Kind.IsList():
		return "[" + text + "]"
	case m.typ.Kind.IsChoice():
		return m.typ.Constructor(m.value.Choice) + "(" + text + ")"
	}
	return "(" + text + ")"
}

// items returns what is directly inside m. A constructor's fields are directly inside it.
func (m member) items() (all []member) {
	switch {
	case isProduct(m.typ):
		return m.members()
	case m.typ.Kind.IsChoice() && m.item(0).name == "":
		return m.item(0).members()
	}
	for i := range m.value.Items {
		all = append(all, m.item(i))
	}
	return all
}

// pathTo names a value inside m, as in order.items[0].amount. A member with no name goes by its position.
func (m member) pathTo(target *model.Value) string {
	path, _ := m.stepsTo(target)
	return strings.TrimPrefix(path, ".")
}

func (m member) stepsTo(target *model.Value) (path string, found bool) {
	if m.value == target {
		return "", true
	}
	items := m.items()
	for i, item := range items {
		rest, found := item.stepsTo(target)
		switch {
		case !found:
			continue
		case m.typ.Kind.IsList():
			return "[" + strconv.Itoa(i) + "]" + rest, true
		case item.name != "":
			return "." + item.name + rest, true
		case m.typ.Kind.IsChoice() && len(items) == 1:
			return "." + m.typ.Constructor(m.value.Choice) + rest, true
		case len(items) == 1 && rest != "":
			return rest, true
		}
		return ".#" + strconv.Itoa(i) + rest, true
	}
	return "", false
}

// declare prints a type with its members' names.
func declare(d model.Dialect, t *model.Type) string { return declareIndexed(d, t, nil) }

func declareIndexed(d model.Dialect, t *model.Type, indexed []bool) string {
	switch {
	case t.Kind == model.Array && d.IsSolidity():
		return declare(d, t.Parts[0]) + "[]"
	case t.Kind == model.FixedArray:
		return declare(d, t.Parts[0]) + "[" + strconv.Itoa(t.Size) + "]"
	case suite.Has(t, isLabelled) && !d.IsSolidity():
		return declareFields(d, t)
	case t.Kind != model.Tuple:
		return d.Format(t)
	}
	members := make([]string, len(t.Parts))
	for i, part := range t.Parts {
		members[i] = declare(d, part)
		if i < len(indexed) && indexed[i] {
			members[i] += " indexed"
		}
		members[i] = strings.TrimSpace(members[i] + " " + nameOf(t, i))
	}
	return "(" + strings.Join(members, ", ") + ")"
}

func isLabelled(t *model.Type) bool { return t.Label != "" }

// declareFields prints a Solcore type with the names of its fields, which the notation leaves out.
func declareFields(d model.Dialect, t *model.Type) string {
	if t.Kind.IsAtom() {
		return d.Format(t)
	}
	parts := make([]string, len(t.Parts))
	for i, part := range t.Parts {
		if t.Kind == model.Enum {
			parts[i] = t.Names[i] + "(" + declareChain(d, part) + ")"
		} else {
			parts[i] = declare(d, part)
		}
	}
	if t.Kind == model.Enum {
		return "enum{" + strings.Join(parts, ",") + "}"
	}
	return t.Kind.String() + "(" + strings.Join(parts, ",") + ")"
}

// declareChain prints a constructor's payload as a list of fields.
func declareChain(d model.Dialect, t *model.Type) string {
	if t.Kind == model.Pair && !isLabelled(t) {
		return declareField(d, t.Parts[0]) + "," + declareChain(d, t.Parts[1])
	}
	return declareField(d, t)
}

func declareField(d model.Dialect, t *model.Type) string {
	if isLabelled(t) {
		return t.Label + ":" + declare(d, t)
	}
	return declare(d, t)
}
