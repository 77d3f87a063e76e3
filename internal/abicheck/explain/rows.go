package explain

import (
	"cmp"
	"fmt"
	"slices"
	"sort"

	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/model"
)

// A Row is one reading of one word, or up to a word of bytes that nothing read.
// A word that is read twice has two rows.
type Row struct {
	Position int `json:"position"`
	// Word has the bytes that the wire holds there, which may be fewer than 32.
	Word string `json:"word"`
	// Role is a model.Role, or "unread".
	Role  string `json:"role"`
	Path  string `json:"path,omitempty"`
	Type  string `json:"type,omitempty"`
	Value string `json:"value,omitempty"`
	// An offset has a Base, and a Target unless it is too large for any wire.
	Base   *int     `json:"base,omitempty"`
	Target *int     `json:"target,omitempty"`
	Flags  []string `json:"flags,omitempty"`
	size   int
	// unclean is set when Value hides some of Word.
	unclean bool
}

// distinctSpans leaves out a rule's second look at one of its own words, such as at a tag for each
// constructor, or at an offset to see if it is null. That word is not read twice.
func (d *decoding) distinctSpans() (spans []int) {
	type look struct {
		visit, start, size int
		role               model.Role
	}
	seen := map[look]int{}
	for i, s := range d.trace.Spans {
		key := look{s.Visit, s.Start, s.Len, s.Role}
		first, isRepeat := seen[key]
		switch {
		case !isRepeat:
			seen[key] = len(spans)
			spans = append(spans, i)
		case s.Followed:
			spans[first] = i
		}
	}
	return spans
}

func (d *decoding) rows() []Row {
	rows, reads := []Row{}, make([]uint8, len(d.wire))
	for _, i := range d.distinctSpans() {
		s := &d.trace.Spans[i]
		for at := max(s.Start, 0); at < min(s.Start+s.Len, len(reads)); at++ {
			reads[at] = min(reads[at]+1, 2)
		}
		if s.Role == model.RolePadding && d.trace.Visits[s.Visit].Node.Type().Kind.IsAtom() {
			continue // it shares the row of the byte string's last word
		}
		for at := s.Start; at < s.Start+s.Len; at += model.WordBytes {
			// A run that leaves the wire gets one row past its end.
			if at > s.Start && at >= len(d.wire)+model.WordBytes {
				break
			}
			rows = append(rows, d.row(i, at))
		}
	}
	for i := range rows {
		rows[i].flagBytes(reads)
	}
	rows = append(rows, d.unread(reads)...)
	slices.SortStableFunc(rows, func(a, b Row) int { return cmp.Compare(a.Position, b.Position) })
	for _, use := range d.trace.Uses {
		// Rows say for themselves which of them are cut short.
		i := sort.Search(len(rows), func(i int) bool { return rows[i].Position > use.Address }) - 1
		if use.Leniency == model.Truncated || i < 0 {
			continue
		}
		if flag := use.Leniency.String() + ": " + use.Leniency.Meaning(); !slices.Contains(rows[i].Flags, flag) {
			rows[i].Flags = slices.Insert(rows[i].Flags, 0, flag)
			rows[i].unclean = rows[i].unclean || use.Leniency <= model.Padding
		}
	}
	return rows
}

func (d *decoding) row(span, at int) Row {
	s := &d.trace.Spans[span]
	visit := d.trace.Visits[s.Visit]
	t, x := visit.Node.Type(), model.WordAt(d.wire, at)
	row := Row{Position: at, Word: hexOf(d.wire, at, model.WordBytes), Role: s.Role.String(),
		Path: d.path(s.Visit), size: model.WordBytes}
	if t.Kind.IsAtom() {
		row.Type = visit.Node.Codec().Dialect().Format(t)
	}
	switch {
	case s.Role == model.RoleOffset && s.Null && x.IsZero():
		row.Value = "null"
	case s.Role == model.RoleOffset && s.Followed:
		row.Base, row.Value = new(s.Base), fmt.Sprintf("0x%x + %s", s.Base, x.Hex())
		if s.Number < s.Base {
			row.Value = fmt.Sprintf("0x%x + 2^256 - %s", s.Base, new(model.Word).Neg(&x).Hex())
			row.Flags = append(row.Flags, "wraps at 2^256, and points backwards")
		}
		if s.Number >= 0 && s.Number <= model.MaxWireBytes {
			row.Target, row.Value = new(s.Number), fmt.Sprintf("%s = 0x%x", row.Value, s.Number)
		}
		if s.Number > len(d.wire) {
			row.Flags = append(row.Flags, "truncated: it points past the end")
		}
	case s.Role == model.RoleLength:
		row.Value = x.Dec()
		used, cut := d.overruns[span]
		takesNoRoom := t.Kind == model.Array && visit.Node.Part(0).Frame().Head == 0
		if cut && takesNoRoom {
			row.Flags = append(row.Flags, fmt.Sprintf("the elements take no room; %d are listed", used))
		} else if cut {
			row.Flags = append(row.Flags, fmt.Sprintf("truncated: the wire has room for %d", used))
		}
	case s.Role == model.RoleTag && t.Kind.IsChoice():
		row.Value = t.Constructor(visit.Value.Choice)
	case s.Role == model.RoleData && t.Kind.IsAtom():
		part := *visit.Value
		if t.Bits() == 0 {
			from := min(at-s.Start, len(part.Bytes))
			part.Bytes = part.Bytes[from:min(from+model.WordBytes, len(part.Bytes))]
		}
		row.Value = model.FormatValue(t, &part)
	case s.Role != model.RolePadding: // a number of a changed rule's own
		row.Value = x.Dec()
	}
	return row
}

func (row *Row) flagBytes(reads []uint8) {
	if row.Position < 0 {
		row.Flags = append(row.Flags, "before the start of the wire")
		return
	}
	end := row.Position + row.size
	twice := 0
	for _, n := range reads[min(row.Position, len(reads)):min(end, len(reads))] {
		twice += int(n / 2)
	}
	if twice > 0 {
		row.Flags = append(row.Flags, markup.Count(twice, "byte")+" read twice")
	}
	if end > len(reads) {
		row.Flags = append(row.Flags, "truncated: "+markup.Count(min(end-len(reads), row.size), "byte")+" past the end")
	}
}

func (d *decoding) unread(reads []uint8) (rows []Row) {
	for at := 0; at < len(reads); at++ {
		if reads[at] != 0 {
			continue
		}
		start := at
		for at+1 < len(reads) && reads[at+1] == 0 && (at+1)%model.WordBytes != 0 {
			at++
		}
		size := at + 1 - start
		rows = append(rows, Row{Position: start, Word: hexOf(d.wire, start, size), Role: "unread", size: size,
			Flags: []string{markup.Count(size, "byte") + " unread"}})
	}
	return rows
}
