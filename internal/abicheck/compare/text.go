package compare

import (
	"fmt"
	"slices"
	"strings"

	"example.com/abicheck/internal/abicheck/explain"
	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/internal/common/wiretable"
	"example.com/abicheck/laws"
)

// These keep a large case readable. JSON has it whole.
const (
	maxShown = 400
	maxRows  = 16
)

// Document lays the differences out with their wires side by side.
func (r *Report) Document() markup.Document {
	d := markup.Document{Conclusion: r.summary()}
	d.Blocks.Add(markup.Paragraph(r.scope()))
	for i, samples := range r.Differences {
		d.Blocks.Add(r.difference(samples, r.Effects[i]))
	}
	for _, h := range r.Hashes {
		d.Blocks.Add(r.hash(h))
	}
	d.Blocks.Add(r.proof(), r.notes())
	return d
}

func (r *Report) notes() (notes markup.Group) {
	if len(r.NotRun) > 0 {
		notes.Add(markup.Notes("No case was run of", strings.Join(r.NotRun, ", ")+"."))
	}
	if r.TooWide > 0 {
		cases := markup.Count(r.TooWide, "case")
		notes.Add(markup.Notes("UNDECIDED", cases+", whose layout passes a limit on one side alone."))
	}
	notes.Add(markup.Notes("Note", r.Notes...))
	if r.Stopped != "" {
		notes.Add(markup.Notes("STOPPED", r.Stopped+"."))
	}
	return notes
}

func (r *Report) isOneLanguage() bool {
	return r.Dialects[0].IsSolidity() == r.Dialects[1].IsSolidity()
}

// introduce names a side, and the dialect that it changes if it is a file.
func (r *Report) introduce(side int) string {
	if name, dialect := r.Names[side], r.Dialects[side].String(); name != dialect {
		return fmt.Sprintf("%s (over %s)", name, dialect)
	}
	return r.Names[side]
}

func (r *Report) scope() string {
	text := fmt.Sprintf("%s and %s were compared on %s: each atom at its ends, the cover suite to depth %d, "+
		"and argument lists.", r.introduce(0), r.introduce(1), markup.Count(r.Compared, "case"), r.Depth)
	if !r.isOneLanguage() {
		text += fmt.Sprintf(" Unit, pairs, tups and structs stand for tuples, and an outermost pair for an "+
			"argument list. Left out, as Solidity has no sums or enums: %s.", markup.Count(r.LeftOut, "case"))
	} else if r.LeftOut > 0 {
		text += fmt.Sprintf(" Left out, as neither side writes them: %s.", markup.Count(r.LeftOut, "case"))
	}
	return text + " Found: " + markup.Count(len(r.Differences), "difference") +
		". A rule that differs counts once, with its smallest case."
}

func (r *Report) difference(d [2]laws.Sample, e Effect) markup.Section {
	var cases markup.Table
	for side, sample := range d {
		cases.Add(r.Names[side], markup.Clip(sample.Type+" = "+sample.Value, maxShown))
	}
	blocks := markup.Group{cases}
	for side, why := range e.NoWire {
		if why != "" {
			blocks.Add(markup.Paragraph(r.Names[side] + " writes no wire: " + why + "."))
		}
	}
	if e.NoWire == [2]string{} {
		words := wiretable.SideBySide(r.Names[0], r.Names[1], d[0].Wire, d[1].Wire)
		blocks.Add(markup.TableOf(words[0], nearDifference(words[1:])), e.cost())
	}
	for side, reader := range e.Readers {
		if reader.Smallest != nil || len(reader.Counts) > 0 {
			blocks.Add(markup.Paragraph(r.reader(side, reader)))
		}
	}
	return markup.Chapter("== "+e.Rule, blocks)
}

// nearDifference keeps the rows around the first that differs.
func nearDifference(rows [][]string) [][]string {
	if len(rows) <= maxRows {
		return rows
	}
	first := slices.IndexFunc(rows, func(row []string) bool { return row[len(row)-1] != "" })
	from := max(0, min(first-maxRows/4, len(rows)-maxRows))
	return append(rows[from:from+maxRows], []string{"..."})
}

func (e Effect) cost() markup.Group {
	lines := markup.Notes("Cost", fmt.Sprintf("%s and %d gas of calldata before, and %s and %d gas after.",
		markup.Count(e.Words[0], "word"), e.Gas[0], markup.Count(e.Words[1], "word"), e.Gas[1]))
	if e.Cases > 1 {
		lines.Add(markup.Paragraph(fmt.Sprintf("Over %s: %s words, and %s gas.", markup.Count(e.Cases, "case"),
			signedRange(e.ExtraWords), signedRange(e.ExtraGas))))
	}
	return lines
}

func signedRange(ends [2]int) string {
	if ends[0] == ends[1] {
		return fmt.Sprintf("%+d", ends[0])
	}
	return fmt.Sprintf("%+d to %+d", ends[0], ends[1])
}

func (r *Report) reader(side int, reader Reader) string {
	text := fmt.Sprintf("%s, under the policy %s,", r.Names[side], r.Policies[side])
	switch reading := reader.Smallest; {
	case reading == nil:
		text += " has no wire of this case to read."
	case reading.Outcome == Misread:
		text += " misreads the other's wire as " + markup.Clip(reading.Read, maxShown) + "."
	case reading.Outcome == Refused:
		text += " refuses the other's wire: " + explain.Why(reading.refusal) + "."
	default:
		text += " reads the other's wire right."
	}
	if counts := reader.Counts; counts[Misread]+counts[Refused]+counts[Right] > 1 {
		text += fmt.Sprintf(" In all: %s misread, %s refused, %s right.",
			markup.Number(counts[Misread]), markup.Number(counts[Refused]), markup.Number(counts[Right]))
	}
	if m := reader.Misread; m != nil {
		written := markup.Clip(m.Type+" = "+m.Value, maxShown)
		text += " It misreads " + written + " as " + markup.Clip(m.Read, maxShown) + "."
	}
	return text
}

func (r *Report) hash(h Hash) markup.Section {
	var sides markup.Table
	for side, name := range r.Names {
		sides.Add(name, h.Of[side], "hashes "+h.Preimages[side], h.Values[side])
	}
	heading := "== The same " + string(h.Kind)
	switch {
	case h.differs() && h.Kind == Selector:
		heading = "== Another selector, so such a call does not reach its method"
	case h.differs():
		heading = "== Another tag, so such a constructor is not recognized"
	}
	return markup.Chapter(heading, sides)
}

func (r *Report) proof() (blocks markup.Group) {
	p := r.Proof
	if p == nil {
		return nil
	}
	list := func(title string, items []string) {
		if len(items) > 0 {
			blocks.Add(markup.Part(title+":", markup.Paragraph(strings.Join(items, "; ")+".")))
		}
	}
	blocks.Add(markup.Paragraph("== The proof, by " + p.Solver))
	list("The bytes are equal for every value of every type that is built from", p.Equal)
	blocks.Add(markup.Paragraph("A word that no rule writes counts as zero."))
	switch {
	case !r.isOneLanguage():
		blocks.Add(markup.Paragraph("Solcore's tup of a chain of pairs is the tuple of those members. " +
			"A pair or struct with no tup around it is left out, and so is an array that holds one."))
	case r.Dialects[0] != r.Dialects[1]:
		blocks.Add(markup.Paragraph("For an enum, that is so if its constructors have the same tags on both sides."))
	}
	list(fmt.Sprintf("That is shown only for up to %d turns of the loops at", interp.Unrolled), p.Unrolled)
	list("Left out, since the rule differs", p.Differ)
	list("Left out, since only one side has it", p.Unshared)
	for _, u := range p.Undecided {
		blocks.Add(markup.Notes("UNDECIDED", u.Form+". No case on the real codecs confirms a difference. "+u.Why))
	}
	return blocks
}

func (r *Report) summary() string {
	switch r.Verdict {
	case Proved:
		return "PROVED: the bytes, selectors and tags are the same for every type of those forms."
	case Same:
		return "SAME within this scope: no bytes, selectors or tags differ."
	case Incomplete:
		return "INCOMPLETE: there is no difference so far, but not everything was decided."
	}
	hashes := len(slices.DeleteFunc(slices.Clone(r.Hashes), func(h Hash) bool { return !h.differs() }))
	return fmt.Sprintf("DIFFER: the bytes of %s, and %d of the selectors and tags shown.",
		markup.Count(len(r.Differences), "rule"), hashes)
}
