package laws

import (
	"errors"
	"fmt"

	"example.com/abicheck/model"
)

// Rules come from callers, so every run of them goes through this file, which
// turns a panic into the failure of that case.

func guard(err *error) {
	if failure := recover(); failure != nil {
		*err = fmt.Errorf("panic in the rules: %v", failure)
	}
}

func encode(e *model.Encoder, n *model.Node, v *model.Value) (wire []byte, err error) {
	defer guard(&err)
	return e.Encode(n, v)
}

func encodeAt(e *model.Encoder, n *model.Node, v *model.Value, at, cursor int) (wire []byte, err error) {
	defer guard(&err)
	return e.Place(n, v, at, cursor)
}

func decode(d *model.Decoder, n *model.Node, wire []byte) (v *model.Value, err error) {
	defer guard(&err)
	return d.Decode(n, wire)
}

func decodeAt(d *model.Decoder, n *model.Node, wire []byte, base, at int) (v *model.Value, err error) {
	defer guard(&err)
	return d.DecodeAt(n, wire, base, at)
}

// quickWork is enough for most cases, and stops a faulty decoder from building
// a million values for each of a million cases.
const quickWork = 256

// decodeExpecting is decodeAt with a work limit that want certainly fits in.
func decodeExpecting(d *model.Decoder, n *model.Node, want *model.Value, wire []byte, base, at int) (*model.Value, error) {
	d.Work = quickWork
	got, err := decodeAt(d, n, wire, base, at)
	if err != nil && errors.Is(err, model.ErrLimit) {
		d.Work += want.Nodes() + len(wire)/model.WordBytes
		return decodeAt(d, n, wire, base, at)
	}
	return got, err
}

func lenient(scale model.Scale) model.Decoder {
	return model.Decoder{Scale: scale, Policy: model.Lenient}
}

// outcome prints what a decoder gave.
func outcome(t *model.Type, v *model.Value, err error) string {
	if err != nil {
		return "no value (" + err.Error() + ")"
	}
	return model.FormatValue(t, v)
}
