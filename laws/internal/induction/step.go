package induction

import (
	"example.com/abicheck/enum"
	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/internal/core/guarded"
	"example.com/abicheck/model"
)

const wordBytes = model.WordBytes

// A Checker runs steps. Each goroutine needs its own.
type Checker struct {
	layouts *enum.Layouts
	needs   claim.Needs
	// reduced is set if stand-ins speak for the items' placements.
	reduced bool

	// The step.
	node       *model.Node
	value      model.Value
	class      *enum.Class
	at, cursor int

	// traced is the run that the conditions speak of: word offsets, under a trace.
	// The other encoders and decoders are held to it.
	traced, plain, bytes        model.Encoder
	tracedDecoder, plainDecoder model.Decoder
	probing                     model.Probing
	wire, byteWire, scratch     []byte
	// items has where the traced run placed each item.
	items []model.Placement
	// pieces has its writes, and its items' heads and tails, in order of address.
	pieces []piece
	// seen marks items, within one run.
	seen []bool
	// next is what the traced decoder made of where blocks should start.
	next problem

	// unmet names a side condition of the rule's own that the step does not meet.
	unmet string
	why   problem
}

// NewChecker returns a checker of those conditions.
func NewChecker(layouts *enum.Layouts, needs claim.Needs) *Checker {
	c := &Checker{layouts: layouts,
		needs: claim.Needs{Static: withFoundations(needs.Static), Dynamic: withFoundations(needs.Dynamic)}}
	c.traced = model.Encoder{Scale: model.WordOffsets, Probing: &c.probing, Trace: &model.Trace{}}
	c.plain = model.Encoder{Scale: model.WordOffsets, Probing: &c.probing}
	c.bytes = model.Encoder{Scale: model.ByteOffsets, Probing: &c.probing}
	c.tracedDecoder = model.Decoder{Scale: model.WordOffsets, Probing: &c.probing, Trace: &model.Trace{}}
	c.plainDecoder = model.Decoder{Probing: &c.probing}
	return c
}

// Check runs one step.
func (c *Checker) Check(state enum.State, p *enum.Production) Outcome {
	c.node, c.class = p.Node, c.layouts.Classes[state.Class()]
	c.at, c.cursor = state.At(), state.Cursor()
	c.layouts.Load(&c.value, &c.probing, p)
	c.why = holds
	out := Outcome{Dynamic: c.class.Layout.Dynamic}
	wanted := c.needs.Of(out.Dynamic)
	if c.tagsClash() {
		wanted = claim.Children // T1 leaves such values out
	}
	for i := range conditions {
		switch next := &conditions[i]; {
		case wanted&next.is == 0:
		case out.Failed&next.buildsOn != 0:
			out.Failed |= next.is
		default:
			c.record(&out, next.is, next.check(c))
		}
		if c.unmet != "" { // the laws leave such values out
			c.why = holds
			return Outcome{Dynamic: out.Dynamic, Unmet: c.unmet}
		}
	}
	return out
}

func (c *Checker) record(out *Outcome, which claim.Obligations, found problem) {
	switch found {
	case holds:
		out.Held |= which
	case nothingToCheck:
	default:
		out.Failed |= which
		if c.why == holds {
			c.why = found
		}
	}
}

// tagsClash is true only of an enum with more constructors than a word has values.
func (c *Checker) tagsClash() bool {
	t := c.node.Type()
	return t.Kind == model.Enum && !c.node.Codec().Holds(len(t.Parts)-1)
}

// Why says what was first found wrong in the last step.
func (c *Checker) Why() string { return string(c.why) }

// Probes returns where the last step put its items.
func (c *Checker) Probes() []model.Visit {
	if c.unmet != "" {
		return nil
	}
	visits := c.traced.Trace.Visits
	return visits[min(1, len(visits)):]
}

// encode runs the step's encoder, with the cursor moved on by some words.
func (c *Checker) encode(e *model.Encoder, moved int) ([]byte, problem) {
	wire, err := guarded.Place(e, c.node, &c.value, c.at, c.cursor+moved)
	if err != nil {
		return nil, problem(err.Error())
	}
	if len(wire) != c.tailEnd()+moved*wordBytes {
		return nil, "the rule returns the wrong cursor"
	}
	return wire, c.eachItemOnce("encoded")
}

// eachItemOnce is about the last run of any encoder or decoder.
func (c *Checker) eachItemOnce(verb problem) problem {
	c.seen = append(c.seen[:0], make([]bool, len(c.value.Items))...)
	for i := range c.probing.Placed {
		item := c.probing.Placed[i].Item
		if c.seen[item] {
			return "an item is " + verb + " twice"
		}
		c.seen[item] = true
	}
	if len(c.probing.Placed) != len(c.seen) {
		return "an item is not " + verb
	}
	return holds
}

// The node's head and tail, as addresses.
func (c *Checker) headStart() int { return c.at * wordBytes }
func (c *Checker) headEnd() int   { return (c.at + c.class.Layout.Head) * wordBytes }
func (c *Checker) tailStart() int { return c.cursor * wordBytes }
func (c *Checker) tailEnd() int   { return (c.cursor + c.class.Tail) * wordBytes }

func (c *Checker) itemLayout(item int) model.Layout {
	part := item
	if t := c.node.Type(); t.Kind.IsList() || t.Kind.IsChoice() {
		part = c.value.Choice
	}
	return c.node.Part(part).Frame().Layout
}
