package model

func layOffset([]Layout, int) Frame { return boxed(true, 1) }

// head: | offset |    tail: | n | elements' heads | elements' tails |
//
// The elements' offsets count from the word after n.
func encodeArray(w *Writer, at, cursor int) int {
	heads := startArray(w, at, cursor) * w.Part(0).Head
	return cursor + 1 + w.Children(0, heads)
}

func startArray(w *Writer, at, cursor int) int {
	w.Offset(at, cursor)
	w.Number(cursor, RoleLength, w.Len())
	w.Enter(cursor + 1)
	return w.Len()
}

func decodeArray(r *Reader, at int) { r.Children(openArray(r, at, r.Part(0).Head), 0) }

func openArray(r *Reader, at, stride int) int {
	r.Follow(at)
	n := r.Number(0, RoleLength)
	// Claim first: a length that overruns the wire is refused before it costs memory.
	r.Claim(1 + n*stride)
	r.Enter(1)
	return r.Elements(n)
}

// solcore-rs puts each element that is a dynamic pair behind an offset, as if
// it were in a tup:
//
//	tail: | n | n offsets | head 0 | tail 0 | head 1 | tail 1 | ... |
func encodeBoxingArray(w *Writer, at, cursor int) int {
	element := w.Part(0)
	if !element.Spread {
		return encodeArray(w, at, cursor)
	}
	n := startArray(w, at, cursor)
	end := n
	for i := range n {
		w.Offset(i, end)
		w.Enter(end)
		size := w.Child(i, 0, element.Head)
		w.Enter(-end)
		end += size
	}
	return cursor + 1 + end
}

func decodeBoxingArray(r *Reader, at int) {
	element := r.Part(0)
	if !element.Spread {
		decodeArray(r, at)
		return
	}
	for i := range openArray(r, at, 1) {
		r.Follow(i)
		r.Claim(element.Head)
		r.Child(i, 0)
		r.Back()
	}
}
