package audit

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/abicheck/internal/abicheck/explain"
	"example.com/abicheck/internal/abicheck/report"
	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/laws"
)

const scope = "T1 is checked at word and byte offsets, in the model, for every value with arrays of 0 to 2 elements " +
	"and atoms at the ends of their ranges, by induction over the type's layouts."

const aboutWays = "Each way to be malleable is a second wire that decodes to the same value; " +
	"positions count from after the selector."

// Text gives the findings and a summary. With list it also gives every item.
func (r *Report) Text(list bool) string {
	var b strings.Builder
	items, compared := 0, 0
	for _, source := range r.Sources {
		heading := "== " + markup.Plain(strings.TrimSpace(source.Name+" "+source.Contract)) + "\n\n"
		for _, item := range source.Items {
			if list || item.isInDoubt() {
				b.WriteString(heading + item.text(list) + "\n")
				heading = ""
			}
		}
		items, compared = items+len(source.Items), compared+source.CompilerSelectors
	}
	for _, collision := range r.Collisions {
		b.WriteString(markup.Wrap("COLLISION: ", collision))
	}
	for _, problem := range r.Unread {
		b.WriteString(markup.Wrap("NOT READ: ", problem))
	}
	if r.Stopped != "" {
		b.WriteString(markup.Wrap("STOPPED: ", r.Stopped+", after "+markup.Count(items, "item")+"."))
	}
	b.WriteString(markup.Wrap("", scope))
	if r.Rules != "" {
		b.WriteString(markup.Wrap("", fmt.Sprintf("The rules are those of %s, as %s changes them.",
			r.Dialect, r.Rules)))
	}
	if list {
		b.WriteString(markup.Wrap("", aboutWays))
	}
	if r.Compared != "" {
		b.WriteString(markup.Wrap("", fmt.Sprintf("Read %s, and passed over %s and %s with no ABI. "+
			"Selectors were compared %s, and %s of them with the compiler's own. --list shows each function. "+
			"To learn whether a contract's code accepts other wires, and whether that matters, run `abidiff contract`.",
			markup.Count(len(r.Sources), "contract"), markup.Count(r.Copies, "duplicate"),
			markup.Count(r.Skipped, "file"),
			r.Compared, markup.Grouped(strconv.Itoa(compared)))))
	}
	return b.String() + "\n" + map[laws.Verdict]string{
		laws.Holds: "HOLDS within this scope for " + markup.Count(items, "item") +
			", and no selectors or tags collide.\n",
		laws.Violated:   "VIOLATED: see the collisions and counterexamples above.\n",
		laws.Incomplete: "INCOMPLETE: nothing collides in what was read, but see above for what was left out.\n",
	}[r.Verdict]
}

func (item Item) isInDoubt() bool {
	return slices.ContainsFunc(item.RoundTrip, func(c Checked) bool { return c.Counterexample != nil || c.Steps == 0 })
}

func (item Item) text(withExamples bool) string {
	var b strings.Builder
	line := func(label, text string) { fmt.Fprintf(&b, "  %-12s %s\n", label, text) }
	b.WriteString(strings.TrimSpace(item.Kind+" "+markup.Plain(item.Signature)+"  "+item.Selector) + "\n")
	for _, c := range item.RoundTrip {
		switch {
		case c.Counterexample != nil:
			line(c.Part, "T1 is VIOLATED:\n"+report.Exhibit("    ", c.Counterexample))
		case c.Steps == 0:
			line(c.Part, "T1 is not established: the type is too wide for the induction, or a step of it failed; "+
				markup.Count(c.Sampled, "random value")+" passed")
		default:
			line(c.Part, "T1 holds, in "+markup.Count(c.Steps, "step"))
		}
	}
	if !withExamples {
		return b.String()
	}
	if item.Example != "" {
		line("encoding", item.Example)
	}
	for _, way := range item.Malleable {
		accept := make([]string, len(way.AcceptedBy))
		for i, p := range way.AcceptedBy {
			accept[i] = explain.Named(p)
		}
		line(way.Leniency.String(), "malleable: "+way.Change+"; accepted by "+strings.Join(accept, ", "))
		line("", way.Wire)
		if way.Of != "" {
			line("", "in place of "+way.Of)
		}
	}
	return b.String()
}
