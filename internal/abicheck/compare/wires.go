package compare

import (
	"bytes"
	"context"
	"errors"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/internal/core/guarded"
	"example.com/abicheck/laws"
	"example.com/abicheck/model"
)

// A comparison is one run.
type comparison struct {
	ctx    context.Context
	sides  [2]Side
	codecs [2]*model.Codec
	// dialect is the one whose grammar the cases have: Solcore's, if either side has it.
	dialect model.Dialect
	suite   *suite.Suite
	// hybrids has each side's rules with one rule of the other, by that rule's name.
	hybrids map[string][2]*model.Codec
	found   []difference
}

func newComparison(ctx context.Context, sides [2]Side) *comparison {
	d := min(sides[0].Rules.Dialect, sides[1].Rules.Dialect)
	return &comparison{ctx: ctx, sides: sides, codecs: [2]*model.Codec{sides[0].Rules.Codec(), sides[1].Rules.Codec()},
		dialect: d, suite: suite.New(d), hybrids: map[string][2]*model.Codec{}}
}

func (c *comparison) isOneLanguage() bool {
	return c.codecs[0].Dialect().IsSolidity() == c.codecs[1].Dialect().IsSolidity()
}

// An encoded is a case as one side has it. The node is nil if the side lacks the type.
type encoded struct {
	enum.Case
	node *model.Node
	wire []byte
	// err says why there is no wire.
	err error
}

// compile returns the case in the codec's language, with no wire yet.
func (c *comparison) compile(codec *model.Codec, x enum.Case) (e encoded) {
	isPortable := true
	if codec.Dialect().IsSolidity() && !c.dialect.IsSolidity() {
		x, isPortable = port(x)
	}
	if isPortable {
		e.node, e.err = codec.Compile(x.Type)
	}
	e.Case = x
	return e
}

func (c *comparison) encodeIn(codec *model.Codec, x enum.Case) encoded {
	e := c.compile(codec, x)
	if e.node != nil {
		e.wire, e.err = guarded.Encode(&model.Encoder{}, e.node, &e.Value)
	}
	return e
}

type encodings [2]encoded

func (c *comparison) encode(x enum.Case) encodings {
	return encodings{c.encodeIn(c.codecs[0], x), c.encodeIn(c.codecs[1], x)}
}

// isShared reports whether both sides have the type, and at least one has a wire.
func (e encodings) isShared() bool {
	if e[0].node == nil || e[1].node == nil {
		return false
	}
	return e[0].err == nil || e[1].err == nil
}

// isTooWide reports whether one side has the type, and the other's layout of it passes a limit.
func (e encodings) isTooWide() bool {
	isPastLimit := func(side int) bool { return e[side].node == nil && errors.Is(e[side].err, model.ErrLimit) }
	return isPastLimit(0) && e[1].node != nil || isPastLimit(1) && e[0].node != nil
}

func (e encodings) differ() bool {
	return e.isShared() && (e[0].err != nil || e[1].err != nil || !bytes.Equal(e[0].wire, e[1].wire))
}

func (c *comparison) differs(x enum.Case) bool { return c.encode(x).differ() }

// sort returns the cases that both sides have, and those of them that differ. It counts those that are too wide.
func (c *comparison) sort(cases []enum.Case) (shared, differing []enum.Case, tooWide int) {
	for _, x := range cases {
		if c.ctx.Err() != nil {
			break
		}
		e := c.encode(x)
		if e.isShared() {
			shared = append(shared, x)
		}
		if e.differ() {
			differing = append(differing, x)
		}
		if e.isTooWide() {
			tooWide++
		}
	}
	return shared, differing, tooWide
}

func (e encoded) sample() (s laws.Sample) {
	s.Type, s.Value = e.node.Codec().Dialect().FormatShort(e.Type, &e.Value)
	s.Wire = []laws.WireWord{}
	if e.err == nil {
		encoder := model.Encoder{Trace: &model.Trace{}}
		wire, _ := encoder.Encode(e.node, &e.Value) // it has been written once
		s.Wire = laws.WireWords(wire, encoder.Trace, model.ByteOffsets)
	}
	return s
}
