package model

import (
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
)

// A Codec is a set of rules at a word width. It is safe for concurrent use.
type Codec struct {
	rules Rules
	bits  int
	max   Word
	// format is the dialect's. Rules reach it through this field, since the table of dialects has the rules.
	format   func(*Type) string
	tagBytes int
	// byRow has the rule for each row of the grammar.
	byRow []resolvedRule
}

type resolvedRule struct {
	Rule
	// plainNumber is set if the rule is known to store the number as it is.
	plainNumber bool
}

// New returns the codec of the rules with words of 1 to 256 bits.
func New(rules Rules, wordBits int) (*Codec, error) {
	if wordBits < 1 || wordBits > 256 {
		return nil, fmt.Errorf("a word has 1 to 256 bits, not %d", wordBits)
	}
	if rules.TagBytes < 0 || rules.TagBytes > WordBytes {
		return nil, fmt.Errorf("a tag has 1 to %d bytes, not %d", WordBytes, rules.TagBytes)
	}
	return rules.codec(wordBits), nil
}

// Codec returns the codec of the rules at the EVM's 256 bits.
func (r *Rules) Codec() *Codec { return r.codec(256) }

// Codec returns the dialect's own codec at the EVM's 256 bits.
func (d Dialect) Codec() *Codec {
	rules := d.Rules()
	return rules.Codec()
}

func (r *Rules) codec(bits int) *Codec {
	c := &Codec{rules: *r, bits: bits, format: r.Dialect.Format}
	c.max.Rsh(c.max.SetAllOne(), uint(256-bits))
	c.tagBytes = WordBytes
	if 0 < r.TagBytes && r.TagBytes < WordBytes {
		c.tagBytes = r.TagBytes
	}
	own := r.Dialect.Rules()
	for _, row := range grammar {
		rule := r.Of(row.Form)
		c.byRow = append(c.byRow, resolvedRule{rule, row.plainNumber && rule.is(own.Of(row.Form))})
	}
	return c
}

// Dialect returns the dialect whose grammar the codec compiles.
func (c *Codec) Dialect() Dialect { return c.rules.Dialect }

// WordBits returns the word width W.
func (c *Codec) WordBits() int { return c.bits }

// Waived returns [Rules.Waived].
func (c *Codec) Waived() string { return c.rules.Waived }

// MaxWord returns 2^W-1.
func (c *Codec) MaxWord() Word { return c.max }

// Holds reports whether a length or offset n can be stored without wrapping.
func (c *Codec) Holds(n int) bool { return c.bits >= 63 || n < 1<<c.bits }

// A Node is a type that is ready to run: it has its rule, frame and tags.
// Nodes are safe for concurrent use, and must not be copied.
type Node struct {
	encode func(*Writer, int, int) int
	decode func(*Reader, int)
	frame  Frame
	parts  []*Node
	// Item i of a value is of part i&itemMask + Choice.
	itemMask int
	// For an unsigned atom under its dialect's own rule, plainNumber is set and
	// excess has the bits that no value has. Most nodes are such leaves, and where
	// nothing is traced or out of range, Child moves the word without calling the rule.
	plainNumber bool
	excess      Word
	arity       int // -1 for an array
	branches    int
	bits        int
	narrow      bool // some words are no value of this atom
	row         int  // in the grammar
	isArguments bool
	tagClash    bool // two constructors have one tag
	anyClash    bool // here or in a part
	weight      int
	typ         *Type
	codec       *Codec
	tags        []Word
	// lent is what the layout rule was given. It may have changed it, so nothing reads it.
	lent []Layout
	// Keccak costs more than a round trip, so a payload remembers its tags.
	tagged atomic.Pointer[[]namedTag]
}

func (n *Node) item(v *Value, i int) *Node { return n.parts[i&n.itemMask+v.Choice] }

func (n *Node) hasShapeOf(v *Value) bool {
	return (len(v.Items) == n.arity || n.arity < 0) && uint(v.Choice) < uint(n.branches)
}

func (n *Node) hasNumber(x *Word) bool {
	if n.typ.Enumerated {
		return x.LtUint64(uint64(n.typ.members()))
	}
	return inRange(n.typ.Kind, n.bits, x)
}

// holdsNumber reports whether a word is a value of a plain number.
func (n *Node) holdsNumber(x0, x1, x2, x3 uint64) bool {
	return x0&n.excess[0]|x1&n.excess[1]|x2&n.excess[2]|x3&n.excess[3] == 0
}

type namedTag struct {
	name string
	tag  Word
}

// Type returns the type that n was made from, or nil for a probe.
func (n *Node) Type() *Type { return n.typ }

// Frame returns what n's layout rule made of it.
func (n *Node) Frame() Frame { return n.frame }

// Form returns n's row of the grammar. A probe has none.
func (n *Node) Form() Form { return n.codec.Dialect().form(&grammar[n.row]) }

// IsArguments reports whether n is an argument list.
func (n *Node) IsArguments() bool { return n.isArguments }

// hiddenHead returns the number of words at the start of n's encoding that are not on the wire.
func (n *Node) hiddenHead() int {
	if n.frame.Dynamic && n.IsArguments() {
		return n.frame.Head
	}
	return 0
}

// Codec returns the codec that made n.
func (n *Node) Codec() *Codec { return n.codec }

// Tag returns the tag of an enum's constructor i.
func (n *Node) Tag(i int) Word { return n.tags[i] }

// Part returns the node of the type's part i.
func (n *Node) Part(i int) *Node { return n.parts[i] }

// Compile checks that t is in the dialect and within the limits, and makes its node.
func (c *Codec) Compile(t *Type) (*Node, error) { return c.compile(t, 0, false) }

// CompileArgs makes the node of the argument list whose members the tuple t has. Its wire starts
// with the members' heads, and has no offset to them. Every dialect has argument lists.
func (c *Codec) CompileArgs(t *Type) (*Node, error) {
	if t.Kind != Tuple {
		return nil, errors.New("an argument list is a tuple")
	}
	return c.compile(t, 0, true)
}

func (c *Codec) compile(t *Type, depth int, args bool) (*Node, error) {
	if depth > MaxNesting {
		return nil, fmt.Errorf("%w: %s", ErrLimit, tooDeep)
	}
	if t.Arguments && (depth > 0 || t.Kind != Tuple) {
		return nil, errors.New("an argument list is a tuple, and is no part of a type")
	}
	if !wellFormed(t) {
		return nil, errors.New("a type has the wrong parts, names or size for its kind")
	}
	if err := c.Dialect().admits(t); err != nil && !args {
		return nil, err
	}
	if c.bits < 256 && t.Kind.IsAtom() && t.Kind != Unit && t.Kind != Bool && !t.isWord() {
		return nil, fmt.Errorf("%s needs 256-bit words", atomName(t))
	}
	parts, weight := make([]*Node, len(t.Parts)), 0
	for i, p := range t.Parts {
		part, err := c.compile(p, depth+1, false)
		if err != nil {
			return nil, err
		}
		parts[i] = part
		weight += parts[i].weight
		if t.Size > MaxParts || t.weigh(weight) > MaxParts {
			return nil, fmt.Errorf("%w: %s", ErrLimit, tooBig)
		}
	}
	n := &Node{}
	c.assemble(n, rowOf(t, args), t, parts)
	if max(n.frame.Head, n.frame.Inner) > MaxHead { // a wider one could overflow in the layout of its parent
		return nil, fmt.Errorf("%w: the rules give a type a head of more than %d words", ErrLimit, MaxHead)
	}
	return n, nil
}

func wellFormed(t *Type) bool {
	if kinds[t.Kind] == nil || t.Size < 0 {
		return false
	}
	if row := &grammar[rowOf(t, false)]; row.MinParts == row.MaxParts && t.Kind != Enum {
		return len(t.Parts) == row.MinParts
	}
	mayLackNames := !t.Kind.IsChoice() && t.Names == nil
	return mayLackNames || len(t.Names) == len(t.Parts)
}

// Assemble makes n the node of t from its parts' nodes, reusing n's memory, for
// callers that run millions of types. It checks nothing, and keeps t and parts.
// Of t.Parts it uses only the length, so the parts may be probes. A panic in a
// layout rule is put off until the node is run, when there is a case to report.
//
// Deprecated: Only abicheck itself needs this. It stays for compatibility.
func (c *Codec) Assemble(n *Node, t *Type, parts []*Node) { c.assemble(n, rowOf(t, false), t, parts) }

func (c *Codec) assemble(n *Node, row int, t *Type, parts []*Node) {
	rule := &c.byRow[row]
	n.encode, n.decode, n.typ, n.codec, n.parts = rule.Encode, rule.Decode, t, c, parts
	n.lent, n.tags = slices.Grow(n.lent[:0], len(parts)), n.tags[:0]
	n.row, n.isArguments, n.tagClash, n.anyClash = row, grammar[row].Arguments, false, false
	if n.tagged.Load() != nil {
		n.tagged.Store(nil)
	}
	weight := 0
	for _, p := range parts {
		n.lent = append(n.lent, p.frame.Layout)
		n.anyClash = n.anyClash || p.anyClash
		weight += p.weight
	}
	n.weight = t.weigh(weight)
	n.arity, n.branches, n.itemMask = t.arity(), 1, -1
	n.bits = min(t.Bits(), c.bits)
	n.narrow = 0 < n.bits && n.bits < 256
	n.plainNumber = rule.plainNumber
	if n.plainNumber {
		n.excess.Lsh(n.excess.SetAllOne(), uint(n.bits))
	}
	if t.Kind.IsList() || t.Kind.IsChoice() {
		n.itemMask = 0
	}
	if t.Kind.IsChoice() {
		n.branches = len(parts)
	}
	defer func() {
		if failure := recover(); failure != nil {
			n.frame = brokenFrame
			n.encode = func(*Writer, int, int) int { panic(failure) }
			n.decode = func(*Reader, int) { panic(failure) }
		}
	}()
	n.frame = frameOf(&rule.Rule, n.lent, t.Size)
	if t.Kind == Enum {
		for i, p := range parts {
			tag := p.tagAs(t.Names[i], i)
			n.tagClash = n.tagClash || slices.Contains(n.tags, tag)
			n.tags = append(n.tags, tag)
		}
		n.anyClash = n.anyClash || n.tagClash
	}
}

// tagAs returns the tag of constructor i, which has that name and n as its payload.
func (n *Node) tagAs(name string, i int) (tag Word) {
	c := n.codec
	if n.typ == nil {
		// A probe has no signature. Rules cannot see tags, so any distinct ones do.
		return *tag.And(tag.SubUint64(&c.max, uint64(i)), &c.max)
	}
	var known []namedTag
	if p := n.tagged.Load(); p != nil {
		known = *p
	}
	for i := range known {
		if known[i].name == name {
			return known[i].tag
		}
	}
	tag = c.Tag(name, n.typ)
	grown := append(slices.Clip(known), namedTag{name, tag})
	n.tagged.Store(&grown)
	return tag
}

// Frame runs the layout rule for the top of t over parts with the given layouts.
// It returns what Assemble would put in the node. The rule may change parts.
func (c *Codec) Frame(t *Type, parts []Layout) (f Frame) {
	defer func() {
		if recover() != nil {
			f = brokenFrame
		}
	}()
	return frameOf(&c.byRow[rowOf(t, false)].Rule, parts, t.Size)
}

// brokenFrame stands for a layout rule's panic. No rule may return it.
var brokenFrame = Frame{Inner: -1}

func frameOf(rule *Rule, parts []Layout, size int) Frame {
	f := rule.Layout(slices.Clip(parts), size)
	if f.Head < 0 || f.Inner < 0 {
		panic("a layout rule gave a negative width")
	}
	return f
}
