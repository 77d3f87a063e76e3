package trial

import (
	"bytes"
	"errors"
	"fmt"

	"example.com/abicheck/model"
)

// A run is all that can be seen of one call of the codec. A panic shows nothing else.
type run struct {
	panicked bool
	err      error
	wire     []byte
	value    *model.Value
}

func observe(call func(r *run)) (r run) {
	defer func() {
		if recover() != nil {
			r = run{panicked: true}
		}
	}()
	call(&r)
	return r
}

func (r run) succeeded() bool { return !r.panicked && r.err == nil }

func (r run) equal(other run) bool {
	if !r.succeeded() || !other.succeeded() {
		return r.panicked == other.panicked && fmt.Sprint(r.err) == fmt.Sprint(other.err)
	}
	return bytes.Equal(r.wire, other.wire) && (r.value == nil || r.value.Equal(other.value))
}

func (r run) String() string {
	return fmt.Sprintf("(panicked: %t, error: %v, wire: %.320x, value: %.200s)", r.panicked, r.err, r.wire,
		fmt.Sprint(r.value))
}

func encode(n *model.Node, v *model.Value) run {
	return observe(func(r *run) { r.wire, r.err = n.Encode(v) })
}

// work is above all but a few nests of T[k], and far below what a wrong length asks for.
const work = 1 << 17

func decode(n *model.Node, wire []byte, policy model.Policy) run {
	return observe(func(r *run) { r.value, r.err = (&model.Decoder{Policy: policy, Work: work}).Decode(n, wire) })
}

// meetsConditions reports whether the theorems speak of a value, given its encoder's run.
func meetsConditions(n *model.Node, v *model.Value, encoded run) bool {
	_, isUnfit := errors.AsType[*model.Unfit](encoded.err)
	broken := observe(func(r *run) {
		if n.Broken(v, len(encoded.wire), model.ByteOffsets) != 0 {
			r.err = errors.ErrUnsupported
		}
	})
	return !isUnfit && broken.err == nil
}

// breaksRoundTrip says how the value fails to come back, if it does.
func breaksRoundTrip(n *model.Node, v *model.Value) string {
	encoded := encode(n, v)
	if !meetsConditions(n, v, encoded) {
		return ""
	}
	if !encoded.succeeded() {
		return "it encodes as " + encoded.String()
	}
	for _, policy := range []model.Policy{model.Strict, model.Lenient} {
		decoded := decode(n, encoded.wire, policy)
		if errors.Is(decoded.err, model.ErrLimit) && v.Nodes() > work/2 {
			return ""
		}
		if !decoded.succeeded() || !decoded.value.Equal(v) {
			return fmt.Sprintf("under %s it decodes as %s", policy, decoded)
		}
	}
	return ""
}

// breaksStrictness says why a wire that the strict policy accepts is no encoding, if that is so.
func breaksStrictness(n *model.Node, wire []byte) string {
	decoded := decode(n, wire, model.Strict)
	if !decoded.succeeded() {
		return ""
	}
	encoded := encode(n, decoded.value)
	if meetsConditions(n, decoded.value, encoded) && !encoded.equal(run{wire: wire}) {
		return fmt.Sprintf("the strict policy accepts %.320x, whose value encodes as %s", wire, encoded)
	}
	return ""
}
