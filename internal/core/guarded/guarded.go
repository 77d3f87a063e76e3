// Package guarded runs rules that come from callers. It turns a panic into the failure of that case.
package guarded

import (
	"bytes"
	"errors"
	"fmt"

	"example.com/abicheck/model"
)

// Catch, when deferred, makes a panic the function's error.
func Catch(err *error) {
	if failure := recover(); failure != nil {
		*err = fmt.Errorf("panic in the rules: %v", failure)
	}
}

// Encode is [model.Encoder.Encode].
func Encode(e *model.Encoder, n *model.Node, v *model.Value) (wire []byte, err error) {
	defer Catch(&err)
	return e.Encode(n, v)
}

// IsUnfit reports whether an encoder refused a value for a rule's own side condition.
func IsUnfit(err error) bool {
	_, isUnfit := errors.AsType[*model.Unfit](err)
	return isUnfit
}

// Unmet names the first of the rules' own side conditions that a value does not meet, if there is one.
func Unmet(n *model.Node, v *model.Value) string {
	_, err := Encode(&model.Encoder{}, n, v)
	if unfit, isUnfit := errors.AsType[*model.Unfit](err); isUnfit {
		return unfit.Condition
	}
	return ""
}

// Place is [model.Encoder.Place].
func Place(e *model.Encoder, n *model.Node, v *model.Value, at, cursor int) (wire []byte, err error) {
	defer Catch(&err)
	return e.Place(n, v, at, cursor)
}

// Decode is [model.Decoder.Decode].
func Decode(d *model.Decoder, n *model.Node, wire []byte) (v *model.Value, err error) {
	defer Catch(&err)
	return d.Decode(n, wire)
}

// DecodeAt is [model.Decoder.DecodeAt].
func DecodeAt(d *model.Decoder, n *model.Node, wire []byte, base, at int) (v *model.Value, err error) {
	defer Catch(&err)
	return d.DecodeAt(n, wire, base, at)
}

// QuickWork is enough for most cases, and stops a faulty decoder from building
// a million values for each of a million cases.
const QuickWork = 256

// Expect is Decode with a work limit that want certainly fits in.
func Expect(d *model.Decoder, n *model.Node, want *model.Value, wire []byte) (*model.Value, error) {
	d.Work = QuickWork
	got, err := Decode(d, n, wire)
	if err != nil && raiseLimit(d, err, want, wire) {
		return Decode(d, n, wire)
	}
	return got, err
}

// ExpectAt is the same for DecodeAt, of a value whose tail is at cursor. The decoder must have a Probing.
func ExpectAt(d *model.Decoder, n *model.Node, want *model.Value, wire []byte,
	base, at, cursor int) (*model.Value, error) {
	tail := (base + cursor) * model.WordBytes
	d.Work, d.Probing.Next = QuickWork, tail
	got, err := DecodeAt(d, n, wire, base, at)
	if err != nil && raiseLimit(d, err, want, wire) {
		d.Probing.Next = tail
		return DecodeAt(d, n, wire, base, at)
	}
	return got, err
}

func raiseLimit(d *model.Decoder, err error, want *model.Value, wire []byte) bool {
	if !errors.Is(err, model.ErrLimit) {
		return false
	}
	d.Work += want.Nodes() + len(wire)/model.WordBytes
	return true
}

// Lenient returns a decoder that never refuses.
func Lenient(scale model.Scale) model.Decoder {
	return model.Decoder{Scale: scale, Policy: model.Lenient}
}

// Outcome prints what a decoder gave.
func Outcome(t *model.Type, v *model.Value, err error) string {
	if err != nil {
		return "no value (" + err.Error() + ")"
	}
	return Short(t, v)
}

// Short prints a value with long runs folded.
func Short(t *model.Type, v *model.Value) string {
	_, text := model.Solcore.FormatShort(t, v)
	return text
}

var junk = bytes.Repeat([]byte{0xa5}, 64*model.WordBytes)

// AppendJunk adds n bytes that a decoder has no business reading.
func AppendJunk(b []byte, n int) []byte {
	for ; n > len(junk); n -= len(junk) {
		b = append(b, junk...)
	}
	return append(b, junk[:n]...)
}

// EachPolicy calls run under every policy that the rules can tell apart, until run
// returns false. Rules learn of a policy only by asking, and run returns what they asked.
func EachPolicy(run func(model.Policy) (asked model.Policy, ok bool)) bool {
	var known model.Policy
	for subset := known; ; {
		asked, ok := run(subset)
		switch {
		case !ok:
			return false
		case asked&^known != 0:
			known |= asked
			subset = known
		case subset == 0:
			return true
		default:
			subset = (subset - 1) & known
		}
	}
}
