package laws

import (
	"bytes"
	"fmt"

	"example.com/abicheck/enum"
	"example.com/abicheck/model"
)

// A judge checks the core laws on one concrete case, end to end. It is the
// direct method, the cross-check, and the confirmation of a failing step.
type judge struct {
	laws     lawSet
	drop     model.Conditions
	maxWords int
	// decAt_shift tries prefixes of 1 to this many words.
	prefixes int
	// detail is set while a failure is rerun to be shown.
	detail *detail

	words, bytes, labelled, placed, moved model.Encoder
	fromWords, fromBytes, fromElsewhere   model.Decoder
	scratch                               []byte
	written                               []uint8
}

type detail struct{ why, decoded string }

// longestPrefix is past the longest wire that the induction handles.
const longestPrefix = 1 << 16

func newJudge(laws lawSet, cfg *Config) *judge {
	words := model.Encoder{Scale: model.WordOffsets}
	j := &judge{laws: laws & coreLaws, drop: cfg.Drop, maxWords: model.MaxWireBytes, prefixes: 1,
		words: words, labelled: words, placed: words, moved: words,
		fromWords: lenient(model.WordOffsets), fromElsewhere: lenient(model.WordOffsets), fromBytes: lenient(model.ByteOffsets)}
	j.labelled.Trace, j.placed.Trace = &model.Trace{}, &model.Trace{}
	if cfg.Bounds.Depth == enum.AnyDepth {
		j.maxWords = cfg.Bounds.MaxWords
	}
	return j
}

// run returns the laws whose hypotheses the case meets, those of them that it
// breaks, and whether it is left out for a side condition or its length.
func (j *judge) run(n *model.Node, v *model.Value) (met, failed lawSet, leftOut bool) {
	static := !n.Frame().Dynamic
	met = j.laws &^ staticLaws.when(!static) &^ t1Dynamic.when(static)
	wire, err := encode(&j.words, n, v)
	if err != nil {
		return met, j.refused(met, err), false
	}
	switch broken := n.Broken(v, len(wire), model.WordOffsets) &^ j.drop; {
	case broken&^model.WireLength != 0 || len(wire) > j.maxWords*model.WordBytes:
		return 0, 0, true
	case broken != 0:
		met, leftOut = met&staticLaws, true
	}
	if met&(t1Forms|shift) != 0 {
		got, err := decodeExpecting(&j.fromWords, n, v, wire, 0, 0)
		failed |= j.compare(met&t1Forms, n, v, got, err, "the wire")
		if met&shift != 0 {
			failed |= j.checkShift(n, v, wire, got, err)
		}
	}
	if met&^(t1Forms|shift) == 0 {
		return met, failed, leftOut
	}
	if !n.Codec().Holds(len(wire)) {
		met &^= t1Bytes
	}
	unmet, broken := j.checkLabelled(met, n, v, wire)
	return met &^ unmet, (failed | broken) & met, leftOut
}

func (j *judge) refused(laws lawSet, err error) lawSet {
	if j.detail != nil && laws != 0 {
		j.detail.why = "The encoder gave no wire: " + err.Error() + "."
	}
	return laws
}

func (j *judge) compare(laws lawSet, n *model.Node, want, got *model.Value, err error, source string) lawSet {
	if err == nil && got.Equal(want) {
		return 0
	}
	if j.detail != nil && laws != 0 {
		j.detail.decoded = outcome(n.Type(), got, err)
		j.detail.why = fmt.Sprintf("From %s the decoder gives %s, not %s.", source, j.detail.decoded, model.FormatValue(n.Type(), want))
	}
	return laws
}

// junk fills the words that a decoder has no business reading.
const junk = 0xa5

var junkWords = bytes.Repeat([]byte{junk}, longestPrefix*model.WordBytes)

func (j *judge) checkShift(n *model.Node, v *model.Value, wire []byte, plain *model.Value, plainErr error) lawSet {
	j.scratch = j.scratch[:0]
	for prefix := 1; prefix <= j.prefixes; prefix++ {
		j.scratch = append(append(j.scratch[:(prefix-1)*model.WordBytes], junkWords[:model.WordBytes]...), wire...)
		got, err := decodeExpecting(&j.fromElsewhere, n, v, j.scratch, prefix, 0)
		if (err == nil) == (plainErr == nil) && (err != nil || got.Equal(plain)) {
			continue
		}
		if j.detail != nil {
			j.detail.decoded = outcome(n.Type(), got, err)
			j.detail.why = fmt.Sprintf("After a prefix of %d words the decoder gives %s, and with none %s.",
				prefix, j.detail.decoded, outcome(n.Type(), plain, plainErr))
		}
		return shift
	}
	return 0
}

// holds reports whether a case gives the judge's laws nothing to object to.
func (j *judge) holds(codec *model.Codec, c enum.Case) bool {
	n, err := codec.Compile(c.Type)
	if err != nil {
		return true
	}
	_, failed, _ := j.run(n, &c.Value)
	return failed == 0
}

// show reruns a failure of one law, and lays it out. It returns nil if the case does not fail again.
func show(law lawSet, cfg *Config, codec *model.Codec, c enum.Case) *Exhibit {
	j := newJudge(law, cfg)
	j.prefixes, j.detail = longestPrefix, &detail{}
	if j.holds(codec, c) {
		return nil
	}
	n, _ := codec.Compile(c.Type) // holds has compiled it
	scale := model.WordOffsets
	if law&(t1Bytes|annotated) != 0 {
		scale = model.ByteOffsets
	}
	e := exhibit(n, &c.Value, scale)
	e.Why, e.Decoded, e.Size = j.detail.why, j.detail.decoded, sizeOf(c)
	e.Dropped = n.Broken(&c.Value, len(e.Wire)*model.WordBytes, scale) & cfg.Drop
	e.Replay = cfg.replayLine(law.law(), &e)
	return &e
}
