package audit

import (
	"fmt"
	"slices"
	"strings"

	"example.com/abicheck/internal/abicheck/explain"
	"example.com/abicheck/internal/abicheck/report"
	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/laws"
)

const scope = "The round trip (T1) was checked in the model, at word and byte offsets, for every value whose arrays " +
	"have 0 to 2 elements and whose atoms are at the ends of their ranges. " +
	"That is an induction over the type's layouts."

const aboutWays = "Each second wire decodes to the same value as the encoding; positions count from after the selector."

// Document gives the findings and a summary. With list it also gives every item.
func (r *Report) Document(list bool) markup.Document {
	var d markup.Document
	items := 0
	for _, source := range r.Sources {
		chapter := markup.Chapter(strings.TrimSpace("== " + source.Name + " " + source.Contract))
		for _, item := range source.Items {
			if list || item.isInDoubt() {
				chapter.Blocks.Add(item.card(list))
			}
		}
		d.Blocks.Add(chapter)
		items += len(source.Items)
	}
	end := markup.Group{markup.Notes("COLLISION", r.Collisions...), markup.Notes("NOT READ", r.Unread...)}
	if r.Stopped != "" {
		end.Add(markup.Notes("STOPPED", r.Stopped+", after "+markup.Count(items, "item")+"."))
	}
	end.Add(markup.Paragraph(scope))
	if r.Rules != "" {
		end.Add(markup.Paragraph(fmt.Sprintf("The rules are those of %s, as %s changes them.", r.Dialect, r.Rules)))
	}
	if list {
		end.Add(markup.Paragraph(aboutWays))
	}
	if r.Compared != "" {
		end.Add(markup.Paragraph(r.whatWasRead()))
	}
	d.Blocks.Add(end)
	d.Conclusion = map[laws.Verdict]string{
		laws.Holds: "HOLDS within this scope for " + markup.Count(items, "item") +
			", and no selectors or tags collide.",
		laws.Violated:   "VIOLATED: see the collisions and counterexamples above.",
		laws.Incomplete: "INCOMPLETE: nothing collides in what was read, but see above for what was left out.",
	}[r.Verdict]
	return d
}

func (r *Report) whatWasRead() string {
	listed := 0
	for _, source := range r.Sources {
		listed += source.CompilerSelectors
	}
	withCompiler := ". No artifact lists the compiler's own selectors"
	if listed > 0 {
		withCompiler = ", and " + markup.Number(listed) + " of them with the compiler's own"
	}
	return fmt.Sprintf("Read %s, and passed over %s and %s with no ABI. Selectors were compared %s%s. "+
		"--list shows each function. To learn whether a contract's code accepts other wires, and whether that "+
		"matters, run `abidiff contract`.", markup.Count(len(r.Sources), "contract"),
		markup.Count(r.Copies, "duplicate"), markup.Count(r.Skipped, "file"), r.Compared, withCompiler)
}

func (item Item) isInDoubt() bool {
	return slices.ContainsFunc(item.RoundTrip, func(c Checked) bool { return c.Counterexample != nil || c.Steps == 0 })
}

func (item Item) card(withExamples bool) markup.Section {
	var f markup.Facts
	for _, c := range item.RoundTrip {
		switch {
		case c.Counterexample != nil:
			f = append(f, markup.Fact{Label: c.Part, Line: markup.Paragraph("the round trip is VIOLATED:"),
				Under: report.Exhibit(c.Counterexample)})
		case c.Steps == 0:
			why := "the type is too wide for the induction"
			if c.StepFailed {
				why = "a step of the induction FAILED"
			}
			f.AddAs(markup.Data, c.Part,
				"the round trip is not established: "+why+"; "+markup.Count(c.Sampled, "random value")+" passed")
		case item.tagsCollide:
			f.Add(c.Part, "the round trip holds only for values that meet no collision of tags; see below")
		default:
			f.Add(c.Part, "the round trip holds, in "+markup.Count(c.Steps, "step"))
		}
	}
	if withExamples {
		f = append(f, item.examples()...)
	}
	return markup.Card(item.Kind+" "+item.Signature+"  "+item.Selector, f)
}

func (item Item) examples() (f markup.Facts) {
	f.AddAs(markup.Notation, "encoding", item.Example)
	for _, way := range item.Malleable {
		f.AddAs(markup.Data, way.Leniency.String(),
			"second wire: "+way.Change+"; accepted by "+explain.Names(way.AcceptedBy))
		f.AddAs(markup.Notation, "", way.Wire)
		if way.Of != "" {
			f.AddAs(markup.Notation, "", "in place of "+way.Of)
		}
	}
	return f
}
