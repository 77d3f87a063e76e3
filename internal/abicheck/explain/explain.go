package explain

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/internal/common/values"
	"example.com/abicheck/model"
)

const (
	// MaxWire is the length of the longest wire that is explained. No block has room for a longer call.
	MaxWire = 4 << 20
	// An explanation reads at most baseWork values, and workPerWord for each word, nested calls included.
	baseWork    = 1 << 15
	workPerWord = 8
	// spent is the least work that can be left, since a decoder takes 0 for its default.
	spent = 1
)

// An Explanation is a wire taken apart.
type Explanation struct {
	Schema int `json:"schema,omitempty"`
	// Path is where a nested call was found, and Envelope what multiSend says of it.
	Path     string `json:"path,omitempty"`
	Envelope string `json:"envelope,omitempty"`
	// Subject is the signature or type.
	Subject  string `json:"subject"`
	Selector string `json:"selector,omitempty"`
	// Bytes is the wire's length. Positions count from after the selector.
	Bytes int `json:"bytes"`
	// Value is what the lenient decoder gives, with positions wrapped if the compiler wraps one.
	// It is absent if a length overruns the wire.
	Value string `json:"value,omitempty"`
	Verdicts
	Notes    []string       `json:"notes,omitempty"`
	Problems []string       `json:"problems,omitempty"`
	Rows     []Row          `json:"words"`
	Calls    []*Explanation `json:"calls,omitempty"`
	// Refused is set if the selector is wrong, or the dialect's own policy refuses the wire or a call in it.
	Refused bool `json:"refused"`
}

// An Explainer explains one wire.
type Explainer struct {
	*Known
	// rules are those of the Known's codec.
	rules  model.Rules
	fields []*Field
	work   int
}

// New returns an explainer that opens the known calls, and the fields.
func New(known *Known, rules model.Rules, fields []*Field) *Explainer {
	return &Explainer{Known: known, rules: rules, fields: fields}
}

// A call is one wire of the tree: the outermost, or one that a bytes field holds.
type call struct {
	node *model.Node
	// entry has no Args for a bare type, whose value is then called root in paths.
	entry    model.Declaration
	root     string
	selector model.Selector
	wire     []byte
	// outer is the path of the bytes that hold it.
	outer string
	depth int
}

func (e *Explainer) top(c call) (*Explanation, error) {
	if len(c.wire) > MaxWire {
		return nil, fmt.Errorf("%w: explain takes at most %d MiB of data; decode takes more",
			model.ErrLimit, MaxWire>>20)
	}
	e.work = baseWork + workPerWord*len(c.wire)/model.WordBytes
	x := e.explain(c)
	x.Schema = 1
	for _, field := range e.fields {
		if !field.used {
			return nil, fmt.Errorf("no bytes field has the path %q: the path column has them", field.path)
		}
	}
	return x, nil
}

// Type explains the wire of one value.
func (e *Explainer) Type(n *model.Node, wire []byte) (*Explanation, error) {
	return e.top(call{node: n, root: "value", wire: wire})
}

// Entry explains a call, revert data, or an argument list that has no selector. It goes on past a wrong selector.
func (e *Explainer) Entry(d model.Declaration, data []byte) (*Explanation, error) {
	c, problem, err := e.callOf(d, data)
	if err != nil {
		return nil, err
	}
	x, err := e.top(c)
	if err == nil {
		x.refuse(problem)
	}
	return x, err
}

// Log explains a log's data, and gives the value of each topic.
func (e *Explainer) Log(d model.Declaration, log model.Log) (*Explanation, error) {
	event, err := e.codec.Event(d)
	if err != nil {
		return nil, err
	}
	x, err := e.top(call{node: event.Data, wire: log.Data})
	if err != nil {
		return nil, err
	}
	x.Subject = "event " + e.codec.Canonical(d)
	if v, err := event.Decode(log, model.Lenient); err == nil {
		x.Value, x.Notes = model.FormatValue(event.Logged, v), HashNotes(event)
	}
	// The data's own damage is in the verdicts already.
	clean, _ := event.Data.Encode(new(values.Recipe{}.Make(event.Data.Type())))
	if _, err := event.Decode(model.Log{Topics: log.Topics, Data: clean}, model.SolcPolicy); err != nil {
		x.refuse("The topics are " + err.Error() + ".")
	}
	return x, nil
}

// HashNotes says which of an event's values are only hashes.
func HashNotes(event *model.Event) (notes []string) {
	for i, t := range event.Args.Type().Parts {
		if event.Hashed(i) {
			notes = append(notes,
				fmt.Sprintf("Parameter %d is an indexed %s, so the log has only its hash.", i+1, t.Signature()))
		}
	}
	return notes
}

func (x *Explanation) refuse(problem string) {
	if problem != "" {
		x.Problems = slices.Insert(x.Problems, 0, problem)
		x.Refused = true
	}
}

func (e *Explainer) callOf(d model.Declaration, data []byte) (c call, problem string, err error) {
	c = call{entry: d, wire: data}
	if c.node, err = e.codec.CompileArgs(d.Args); err != nil || !d.HasSelector() {
		return c, "", err
	}
	c.selector = e.codec.SelectorOf(d)
	switch {
	case bytes.HasPrefix(data, c.selector[:]):
	case len(data)%model.WordBytes == 0 || len(data) < len(c.selector):
		return c, fmt.Sprintf("The data has no selector: it should open with %s. "+
			"It is explained as the arguments alone.", c.selector), nil
	default:
		problem = fmt.Sprintf("The selector is %s, not this signature's %s.", model.Selector(data), c.selector)
	}
	c.wire = data[len(c.selector):]
	return c, problem, nil
}

func (e *Explainer) explain(c call) *Explanation {
	d := e.codec.Dialect()
	x := &Explanation{Subject: d.Format(c.node.Type()), Bytes: len(c.wire), Verdicts: Judge(c.node, c.selector, c.wire)}
	x.Refused = x.Refuses(d.Policy())
	e.name(x, c)
	r := read(c, e.rules, e.work, x.wraps)
	e.work = max(e.work-len(r.trace.Visits)-len(c.wire)/model.WordBytes, spent)
	if errors.Is(r.err, model.ErrLimit) {
		x.Problems = append(x.Problems, "The explanation stops early: "+r.err.Error()+".")
	} else if len(r.overruns) == 0 {
		x.Value = model.FormatValue(c.node.Type(), r.value)
	}
	if x.wraps && x.Readings != nil {
		x.Problems = append(x.Problems, "An offset wraps at 2^256 and points backwards, so two decoders get different "+
			"values from this wire. The words below are read as the contract reads them.")
	}
	if c.entry.Args != nil {
		x.note(Meaning(c.entry, r.value))
	}
	x.Rows = r.rows()
	for i := range r.trace.Visits {
		visit := &r.trace.Visits[i]
		t := visit.Node.Type()
		isUnlistedEnum := t.Enumerated && t.Names == nil
		switch {
		case t.Kind == model.Bytes:
			e.open(x, c, r.path(i), visit.Value.Bytes)
		case isUnlistedEnum && !visit.Value.Word.IsZero():
			x.note("An enum is on the wire as a uint8. Every solc decoder reverts if it is no member, " +
				"and the ABI does not say how many there are.")
		}
	}
	return x
}

func (x *Explanation) note(text string) {
	if text != "" && !slices.Contains(x.Notes, text) {
		x.Notes = append(x.Notes, text)
	}
}

func (e *Explainer) name(x *Explanation, c call) {
	if c.entry.Kind == model.ConstructorEntry {
		x.Subject = "constructor" + x.Subject
	}
	if !c.entry.HasSelector() {
		return
	}
	x.Subject, x.Selector = e.codec.Canonical(c.entry), c.selector.String()
	for _, other := range e.bySelector[c.selector] {
		if text := e.codec.Canonical(other); text != e.codec.Canonical(c.entry) {
			x.Problems = append(x.Problems, fmt.Sprintf("The %s %s has this selector too.", other.Kind, text))
		} else if other.Args == c.entry.Args {
			x.Subject = string(other.Kind) + " " + x.Subject
		}
	}
}

// hexOf prints the bytes that the wire has at a place.
func hexOf(wire []byte, start, size int) string {
	if start < 0 {
		return "0x"
	}
	return suite.Hex(wire[min(start, len(wire)):min(start+size, len(wire))])
}
