// Package sequential writes no offsets. A dynamic value has no head, and its block follows the
// block before it, so a decoder finds it by asking where that one ended.
//
//	abicheck prove --rules examples/rules/sequential/rules.go
package sequential

import "example.com/abicheck/model"

// Change takes the offset from every dynamic node of the Solcore dialect. Static nodes stay as they are.
func Change(r *model.Rules) {
	r.Bytes = model.Rule{Layout: headless(r.Bytes), Encode: encodeBytes, Decode: decodeBytes}
	r.String = r.Bytes
	r.Array = model.Rule{Layout: headless(r.Array), Encode: encodeArray, Decode: decodeArray}
	r.Tup = model.Rule{Layout: headless(r.Tup), Encode: encodeGroup, Decode: decodeGroup}
	r.Arguments = r.Tup
	r.Sum = model.Rule{Layout: headless(r.Sum), Encode: encodeSum, Decode: decodeSum}
	r.Enum = model.Rule{Layout: headless(r.Enum), Encode: encodeEnum, Decode: decodeEnum}
}

func headless(stock model.Rule) func([]model.Layout, int) model.Frame {
	return func(parts []model.Layout, size int) model.Frame {
		f := stock.Layout(parts, size)
		if f.Dynamic {
			f.Head = 0
		}
		return f
	}
}

// tail: | byte length | data |
func encodeBytes(w *model.Writer, _, cursor int) int {
	data := w.Bytes()
	w.Number(cursor, model.RoleLength, len(data))
	return w.Blob(cursor+1, data)
}

func decodeBytes(r *model.Reader, _ int) {
	r.Enter(r.End())
	r.Claim(1)
	r.Blob(1, r.Number(0, model.RoleLength))
}

// tail: | n | elements' heads | elements' tails |
func encodeArray(w *model.Writer, _, cursor int) int {
	w.Number(cursor, model.RoleLength, w.Len())
	w.Enter(cursor + 1)
	return cursor + 1 + w.Children(0, w.Len()*w.Part(0).Head)
}

func decodeArray(r *model.Reader, _ int) {
	r.Enter(r.End())
	n := r.Number(0, model.RoleLength)
	r.Claim(1 + n*r.Part(0).Head)
	r.Enter(1)
	r.Children(r.Elements(n), 0)
}

// tail: | members' heads | members' tails |
func encodeGroup(w *model.Writer, at, cursor int) int {
	f := w.Frame()
	if !f.Dynamic {
		return w.Children(at, cursor)
	}
	w.Enter(cursor)
	return cursor + w.Children(0, f.Inner)
}

func decodeGroup(r *model.Reader, at int) {
	at = openBlock(r, at)
	r.Children(r.Members(), at)
}

// openBlock returns the position of the node's own head area, which is the next block if the node is dynamic.
func openBlock(r *model.Reader, at int) int {
	f := r.Frame()
	if !f.Dynamic {
		return at
	}
	r.Enter(r.End())
	r.Claim(f.Inner)
	return 0
}

// tail: | tag | payload's head | zeros | payload's tail |
func encodeChoice(w *model.Writer, at, cursor int, writeTag func(w *model.Writer, at int)) int {
	f, start := w.Frame(), 0
	if f.Dynamic {
		w.Enter(cursor)
		start, at, cursor = cursor, 0, f.Inner
	}
	writeTag(w, at)
	used := 1 + w.Part(0).Head
	cursor = w.Child(0, at+1, cursor)
	w.Pad(at+used, f.Inner-used)
	return start + cursor
}

func encodeSum(w *model.Writer, at, cursor int) int {
	return encodeChoice(w, at, cursor, func(w *model.Writer, at int) { w.Number(at, model.RoleTag, w.Branch()) })
}

func encodeEnum(w *model.Writer, at, cursor int) int {
	return encodeChoice(w, at, cursor, func(w *model.Writer, at int) { w.Tag(at, w.Branch()) })
}

func decodeSum(r *model.Reader, at int) {
	at = openBlock(r, at)
	tag := r.Number(at, model.RoleTag)
	if tag > 1 {
		r.Lenient(model.SumTag, at)
	}
	model.DecodePayload(r, at, min(tag, 1))
}

func decodeEnum(r *model.Reader, at int) {
	at = openBlock(r, at)
	for i := range r.Branches() {
		if r.IsTag(at, i) {
			model.DecodePayload(r, at, i)
			return
		}
	}
	r.Lenient(model.EnumTag, at)
	model.DecodePayload(r, at, r.Branches()-1)
}
