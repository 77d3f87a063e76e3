package protocol

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/abicheck/model"
)

// An Entry is one item of a contract's ABI, as solc writes it in JSON.
type Entry struct {
	Type   string      `json:"type"`
	Name   string      `json:"name,omitempty"`
	Inputs []Parameter `json:"inputs,omitzero"`
	// Outputs and StateMutability are set for a function, and Anonymous for an event.
	Outputs         []Parameter `json:"outputs,omitzero"`
	StateMutability string      `json:"stateMutability,omitempty"`
	Anonymous       *bool       `json:"anonymous,omitempty"`
}

// A Parameter is one input of an entry, or one member of a tuple.
type Parameter struct {
	Name string `json:"name"`
	Type string `json:"type"`
	// InternalType is the type as the source has it, such as "enum C.Side". No selector depends on it.
	InternalType string      `json:"internalType,omitempty"`
	Components   []Parameter `json:"components,omitzero"`
	// Indexed is set for each input of an event.
	Indexed *bool `json:"indexed,omitempty"`
}

// IsAnonymous reports whether the entry is an event with no topic for its signature.
func (e *Entry) IsAnonymous() bool { return e.Anonymous != nil && *e.Anonymous }

// IsIndexed reports whether the parameter goes in a topic.
func (p Parameter) IsIndexed() bool { return p.Indexed != nil && *p.Indexed }

// Parameters describes a tuple's members. Those with no name of their own are called m0, m1 and so on.
func Parameters(tuple *model.Type) []Parameter {
	parameters := make([]Parameter, len(tuple.Parts))
	for i, t := range tuple.Parts {
		p := Parameter{Name: usualName(i), Type: t.Signature()}
		if tuple.Names != nil {
			p.Name = tuple.Names[i]
		}
		for t.Kind.IsList() {
			t = t.Parts[0]
		}
		if t.Kind == model.Tuple {
			p.Type = "tuple" + strings.TrimPrefix(p.Type, t.Signature())
			p.Components = Parameters(t)
		}
		parameters[i] = p
	}
	return parameters
}

func usualName(i int) string { return fmt.Sprint("m", i) }

// Canonical returns the parameter's type as a signature has it.
func (p Parameter) Canonical() string {
	suffix, isTuple := strings.CutPrefix(p.Type, "tuple")
	if !isTuple {
		return p.Type
	}
	return canonicalList(p.Components) + suffix
}

func canonicalList(parameters []Parameter) string {
	types := make([]string, len(parameters))
	for i, p := range parameters {
		types[i] = p.Canonical()
	}
	return "(" + strings.Join(types, ",") + ")"
}

// Signature returns the text that the entry's selector or first topic hashes.
func (e *Entry) Signature() string { return e.Name + canonicalList(e.Inputs) }

// Args returns the tuple of the entry's inputs.
func (e *Entry) Args() (*model.Type, error) { return model.Solidity.ParseType(canonicalList(e.Inputs)) }

// Results returns the tuple of the entry's outputs.
func (e *Entry) Results() (*model.Type, error) {
	return model.Solidity.ParseType(canonicalList(e.Outputs))
}

// IsHashed reports whether an indexed parameter of this type leaves only its hash in the log.
func IsHashed(t *model.Type) bool { return t.Bits() == 0 }

// Logged returns the tuple that the event's log decodes to: args, with bytes32 for each input that is hashed.
func (e *Entry) Logged(args *model.Type) *model.Type {
	logged := &model.Type{Kind: model.Tuple}
	for i, t := range args.Parts {
		if e.Inputs[i].IsIndexed() && IsHashed(t) {
			t = &model.Type{Kind: model.FixedBytes, Size: model.WordBytes}
		}
		logged.Parts = append(logged.Parts, t)
	}
	return logged
}

// A Log is what an event leaves.
type Log struct {
	Topics []Bytes
	Data   []byte
}

// FromLog returns the model's log as the protocol has it.
func FromLog(log model.Log) Log {
	out := Log{Data: log.Data}
	for _, topic := range log.Topics {
		out.Topics = append(out.Topics, topic[:])
	}
	return out
}

// Declaration returns the entry as the model has it, given the tuple of its inputs.
func (e *Entry) Declaration(args *model.Type) model.Declaration {
	d := model.Declaration{Kind: model.EntryKind(e.Type), Signature: model.Signature{Name: e.Name, Args: args},
		Anonymous: e.IsAnonymous()}
	for _, p := range e.Inputs {
		d.Indexed = append(d.Indexed, p.IsIndexed())
	}
	return d
}

// String returns the entry as source code declares it. It leaves out the names that [Parameters] makes up,
// and has _ for none.
func (e *Entry) String() string {
	text := strings.TrimSpace(e.Type+" "+e.Name) + declaredList(e.Inputs)
	if e.IsAnonymous() {
		text += " anonymous"
	}
	if len(e.Outputs) > 0 {
		text += " returns " + declaredList(e.Outputs)
	}
	return text
}

func declaredList(parameters []Parameter) string {
	texts := make([]string, len(parameters))
	for i, p := range parameters {
		texts[i] = p.Type
		if suffix, isTuple := strings.CutPrefix(p.Type, "tuple"); isTuple {
			texts[i] = declaredList(p.Components) + suffix
		}
		if p.IsIndexed() {
			texts[i] += " indexed"
		}
		if p.Name != usualName(i) {
			texts[i] += " " + cmp.Or(p.Name, "_")
		}
	}
	return "(" + strings.Join(texts, ",") + ")"
}

// SignatureTopics is the number of an event's topics that come before those of its inputs.
func (e *Entry) SignatureTopics() int {
	if e.IsAnonymous() {
		return 0
	}
	return 1
}
