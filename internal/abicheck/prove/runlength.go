package prove

import (
	"errors"
	"fmt"
	"reflect"
	"slices"

	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/internal/core/exhibit"
	"example.com/abicheck/internal/core/guarded"
	"example.com/abicheck/laws"
	"example.com/abicheck/model"
)

// This file confirms a case that no memory holds, such as an array of 2^32 elements. If the elements take no words
// then the wire is short, and only the value is long. So the array's rule runs on the real Writer and Reader with a
// count in place of its items.

// A longArray is an array of elements that have no content.
type longArray struct {
	length int
	// decoded is the length that the decoder gave.
	decoded int
	// isBeyond is set if a rule asked for more than a count can stand for.
	isBeyond bool
}

type longWriter struct {
	interp.Writer
	*longArray
}

func (w longWriter) Len() smt.Int { return smt.Num(w.length) }

func (w longWriter) Child(_, _, _ smt.Int) smt.Int { panic(w.giveUp()) }

func (w longWriter) Each(_, _, _ smt.Int, _ func(i, at, cursor smt.Int) smt.Int) smt.Int {
	panic(w.giveUp())
}

type longReader struct {
	interp.Reader
	*longArray
}

func (r longReader) Elements(n smt.Int) smt.Int {
	r.decoded = constant(n)
	return n
}

func (r longReader) Children(_, _ smt.Int) {}

func (r longReader) Child(_, _ smt.Int) { panic(r.giveUp()) }

func (r longReader) Each(_, _, _ smt.Int, _ func(i, at smt.Int)) { panic(r.giveUp()) }

func (a *longArray) giveUp() interp.Panic {
	a.isBeyond = true
	return interp.Panic{Message: "a rule takes the elements one by one"}
}

// runLength returns the example's array as a counterexample to a round trip, if it is one.
func (j *judge) runLength(law *claim.Law, e *example) *laws.Exhibit {
	roundTrips := []*claim.Law{claim.RoundTrip, claim.DynamicRoundTrip, claim.ByteRoundTrip}
	isArray := e.node != nil && e.Kind.HasLength()
	if !isArray || !slices.Contains(roundTrips, law) || j.Drop != 0 {
		return nil
	}
	long := &longArray{length: e.int(e.node.content.items)}
	k := newKit(j.codec)
	if long.length >= largestNumber || !j.takesNoWords(k.nothing) {
		return nil
	}
	empty := fillList(e.Type, 0, k.static(0))
	n, err := j.stretched(e.row, long).Compile(empty.Type)
	if err != nil {
		return nil
	}
	scale := model.WordOffsets
	if law == claim.ByteRoundTrip {
		scale = model.ByteOffsets
	}
	wire, err := guarded.Encode(&model.Encoder{Scale: scale}, n, &empty.Value)
	if err != nil {
		return nil
	}
	_, err = guarded.Decode(&model.Decoder{Scale: scale}, n, wire)
	isInconclusive := long.isBeyond || errors.Is(err, model.ErrLimit)
	comesBack := err == nil && long.decoded == long.length
	if isInconclusive || comesBack {
		return nil
	}
	found := exhibit.Of(n, &empty.Value, scale)
	found.Value, found.Decoded = runOf(long.length), runOf(long.decoded)
	if err != nil {
		found.Decoded = "no value (" + err.Error() + ")"
	}
	found.Why = fmt.Sprintf("From the wire the decoder gives %s, not %s. The value is too long to write out, "+
		"so the rules were run on its length alone.", found.Decoded, found.Value)
	found.Replay = j.proveAgain(law)
	return &found
}

func runOf(n int) string {
	if n == 0 {
		return "[]"
	}
	return fmt.Sprintf("[() * %d]", n)
}

// takesNoWords reports whether a type is static and empty under a rule that has not been changed.
func (j *judge) takesNoWords(t *model.Type) bool {
	n, err := j.codec.Compile(t)
	return err == nil && n.Frame().Layout == model.Layout{} && !j.Source.For(n.Form()).IsChanged()
}

// stretched returns the codec in which an empty list of that form stands for the long array.
func (j *judge) stretched(list model.Form, long *longArray) *model.Codec {
	rules, source := j.Rules, j.Source.For(list)
	rule := reflect.ValueOf(&rules).Elem().FieldByName(list.Rule).Addr().Interface().(*model.Rule)
	rule.Encode = func(w *model.Writer, at, cursor int) int {
		return constant(source.Encode(nil, longWriter{interp.RealWriter(w), long}, smt.Num(at), smt.Num(cursor)))
	}
	rule.Decode = func(r *model.Reader, at int) {
		source.Decode(nil, longReader{interp.RealReader(r), long}, smt.Num(at))
	}
	return rules.Codec()
}
