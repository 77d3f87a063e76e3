package model

import "fmt"

// Pack returns the packed encoding of v, with no offsets and no lengths. The
// operands are the members of an argument list or of a chain of pairs.
//
// In Solidity this is abi.encodePacked. In the Solcore dialects it is concat,
// whose operands are whole words and byte strings.
func (n *Node) Pack(v *Value) ([]byte, error) {
	if _, err := n.Encode(v); err != nil {
		return nil, err
	}
	return n.pack(nil, v, true)
}

func (n *Node) pack(out []byte, v *Value, top bool) ([]byte, error) {
	if n.typ.Kind == Pair || n.typ.Kind == Tuple && top {
		var err error
		for i := 0; i < len(v.Items) && err == nil; i++ {
			out, err = n.parts[i].pack(out, &v.Items[i], false)
		}
		return out, err
	}
	packed, ok := n.packOperand(v)
	if !ok {
		return nil, fmt.Errorf("%s has no packed encoding in %s", n.codec.Dialect().Format(n.typ), n.codec.Dialect())
	}
	if pack := n.codec.rules.Pack; pack != nil {
		packed = pack(n.typ, packed)
	}
	return append(out, packed...), nil
}

func (n *Node) packOperand(v *Value) (packed []byte, ok bool) {
	t, solidity := n.typ, n.codec.Dialect().IsSolidity()
	switch {
	case t.Kind == Unit || t.Kind == Bytes || t.Kind == String:
		return v.Bytes, true
	case t.Bits() == 256 || t.Bits() > 0 && solidity:
		all := v.Word.Bytes32()
		return all[WordBytes-(t.Bits()+7)/8:], true
	case t.Kind.IsList() && solidity && isPackedElement(t.Parts[0]):
		return n.appendElements(nil, &Encoder{}, v), true
	}
	return nil, false
}

// isPackedElement reports whether solc packs an array of t: a one-word atom, under any number of fixed lengths.
func isPackedElement(t *Type) bool {
	for t.Kind == FixedArray {
		t = t.Parts[0]
	}
	return t.Bits() > 0
}

// appendElements pads each atom of an array to a word.
func (n *Node) appendElements(out []byte, e *Encoder, v *Value) []byte {
	if !n.typ.Kind.IsList() {
		word, _ := e.Encode(n, v) // Pack has encoded the whole value
		return append(out, word...)
	}
	for i := range v.Items {
		out = n.parts[0].appendElements(out, e, &v.Items[i])
	}
	return out
}
