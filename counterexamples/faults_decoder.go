package counterexamples

import (
	"bytes"
	"slices"

	"example.com/abicheck/model"
)

// decoderFaults leave every encoding's round trip alone, and break the laws that have a scope of their own.
var decoderFaults = []Fault{
	{Name: "last-match", Law: "weaker_conditions",
		About: "The decoder takes the last constructor with the tag, not the first.",
		plant: func(r *model.Rules) {
			r.Enum.Decode = decodeChoiceBy(func(r *model.Reader, at int) int {
				for i := r.Branches() - 1; i >= 0; i-- {
					if r.IsTag(at, i) {
						return i
					}
				}
				r.Lenient(model.EnumTag, at)
				return r.Branches() - 1
			})
		}},
	{Name: "bool-unchecked", Law: "strict_section",
		About: "No policy refuses a bool above 1, as in Solcore 23dbcdda with std.ABIGeneric imported.",
		plant: func(r *model.Rules) {
			r.Bool.Decode = func(r *model.Reader, at int) {
				if x := r.Atom(at); !x.IsZero() {
					x.SetOne()
				}
			}
		}},
	{Name: "bool-kept-raw", Law: "decode_stable",
		About: "A bool above 1 is kept as it is, where the policy lets it through.",
		plant: func(r *model.Rules) {
			r.Bool.Decode = func(r *model.Reader, at int) {
				if r.Atom(at).GtUint64(1) {
					r.Lenient(model.BoolWord, at)
				}
			}
		}},
	{Name: "lax-low-bit", Law: "strict_refines",
		About: "Under the laxest policy, the sum decoder looks only at the tag's low bit.",
		plant: func(r *model.Rules) {
			r.Sum.Decode = decodeChoiceBy(func(r *model.Reader, at int) int {
				tag := r.Number(at, model.RoleTag)
				if tag > 1 {
					r.Lenient(model.SumTag, at)
				}
				if r.Allows(model.BoolWord) {
					return tag & 1
				}
				return min(tag, 1)
			})
		}},
	{Name: "bracketed-signatures", Law: "signature_ambiguity",
		About: "Signatures keep every constructor's name and brackets. That removes the ambiguity, and changes every tag.",
		plant: func(r *model.Rules) { r.Sign = (*model.Type).String }},
	{Name: "selector-one-byte", Law: "dispatch",
		About: "Dispatch compares only the first byte of the selector.",
		plant: func(r *model.Rules) { r.Match = func(method, call model.Selector) bool { return method[0] == call[0] } }},
	{Name: "selector-little-endian", Law: "dispatch",
		About: "Dispatch reads the selector's bytes in reverse.",
		plant: func(r *model.Rules) {
			r.Match = func(method, call model.Selector) bool {
				slices.Reverse(call[:])
				return method == call
			}
		}},
	{Name: "packed-trimmed", Law: "packed_injective",
		About: "Packing drops a number's leading zeros.",
		plant: func(r *model.Rules) {
			r.Pack = func(t *model.Type, packed []byte) []byte {
				if t.Bits() > 0 {
					return bytes.TrimLeft(packed, "\x00")
				}
				return packed
			}
		}},
	{Name: "packed-with-lengths", Law: "packed_collision",
		About: "Packing puts a length byte before each operand. That removes the collisions, and changes the bytes.",
		plant: func(r *model.Rules) {
			r.Pack = func(_ *model.Type, packed []byte) []byte { return append([]byte{byte(len(packed))}, packed...) }
		}},
}

func decodeChoiceBy(branch func(r *model.Reader, at int) int) func(*model.Reader, int) {
	return func(r *model.Reader, at int) {
		frame := r.Frame()
		if frame.Dynamic {
			r.Follow(at)
			r.Claim(frame.Inner)
			at = 0
		}
		r.Choose(branch(r, at))
		r.Child(0, at+1)
		r.Pad(at+1+r.Part(0).Head, frame.Inner-1-r.Part(0).Head)
	}
}
