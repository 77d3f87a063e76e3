package compat

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/abicheck/internal/abicheck/explain"
	"example.com/abicheck/internal/common/markup"
)

// maxShown is the most characters of a type, value or wire in text and Markdown. JSON has them whole.
const maxShown = 1200

// subject names the wire that a finding is about.
func (f *Finding) subject() string {
	item := markup.Clip(f.Item, maxShown)
	switch f.Part {
	case "":
		return fmt.Sprintf("%s wires, read as the %s type", f.Reader.other(), f.Reader)
	case WholeContract:
		return "contract " + f.Contract
	case Call:
		return fmt.Sprintf("%s: call to %s", f.Contract, item)
	case Return:
		return fmt.Sprintf("%s: return data of %s", f.Contract, item)
	case Log:
		return fmt.Sprintf("%s: event %s", f.Contract, item)
	}
	return fmt.Sprintf("%s: error %s", f.Contract, item)
}

// details shows a wire that is misread or refused.
func (f *Finding) details() (facts markup.Facts) {
	row := func(label, text string) { facts.AddAs(markup.Notation, label, markup.Clip(text, maxShown)) }
	say := func(label, text string) { facts.AddAs(markup.Data, label, text) }
	writer, reader := string(f.Reader.other()), string(f.Reader)
	row(writer+" type", f.WriterType)
	row(reader+" type", f.ReaderType)
	row(writer+" writes", f.NamedValue)
	row(reader+" reads", f.NamedRead)
	if f.Kind == Refused {
		say(reader+" refuses", f.Reason)
	} else {
		say("because", f.Reason)
	}
	for _, m := range f.Mismatches {
		switch {
		case m.From != "":
			say("wrong", fmt.Sprintf("%s reads the %s %s as %s", reader, writer, m.From, cmp.Or(m.Member, "its value")))
		case m.Member != "":
			say("wrong", fmt.Sprintf("%s is written as %s, and read as %s", m.Member, m.Written, m.Read))
		}
	}
	for i, topic := range f.Topics {
		row(fmt.Sprint("topic ", i), topic)
	}
	row("wire", f.Wire)
	return facts
}

// Document is the report for people.
func (r *Report) Document() markup.Document {
	var sides, undecided markup.Facts
	sides.Add("Old", r.Old)
	sides.Add("New", r.New)
	d := markup.Document{Title: "abicheck compat", Conclusion: r.summary()}
	d.Blocks.Add(markup.Only(sides, markup.Markdown))
	var removed markup.Table
	for _, f := range r.Findings {
		label := strings.ToUpper(string(f.Kind))
		if f.Kind == Removed {
			removed.Add(label, f.subject()+": "+markup.Clip(f.Reason, maxShown))
			continue
		}
		finding := markup.Chapter(f.subject(), f.details())
		finding.Label = label
		d.Blocks.Add(finding)
	}
	for _, problem := range r.Undecided {
		undecided.Add("UNDECIDED", problem)
	}
	var accepted []string
	for _, f := range r.Accepted {
		accepted = append(accepted, string(f.Kind)+": "+f.subject())
	}
	d.Blocks.Add(removed, undecided, markup.Only(markup.ListOf("Accepted as known:", accepted...), markup.Markdown),
		markup.Group{markup.Notes("Note", r.Notes...), markup.Notes("Scope", r.scope())})
	return d
}

func (r *Report) count(kind Kind) int {
	return len(slices.DeleteFunc(slices.Clone(r.Findings), func(f Finding) bool { return f.Kind != kind }))
}

func (r *Report) summary() string {
	var text string
	switch r.Verdict {
	case Breaking:
		text = fmt.Sprintf("BREAKING: %d misread, %d refused, %d removed.",
			r.count(Misread), r.count(Refused), r.count(Removed))
	case Incomplete:
		text = "INCOMPLETE: there is no finding so far, but not everything was decided."
	default:
		text = "SAFE within this scope."
	}
	if len(r.Accepted) > 0 {
		text += " Accepted as known: " + markup.Count(len(r.Accepted), "finding") + "."
	}
	return text
}

func (r *Report) scope() string {
	s, rules := r.Scope, "the rules of "+r.Dialect.String()
	if r.Rules != "" {
		rules += " as " + r.Rules + " changes them"
	}
	text := fmt.Sprintf("Wires follow %s, and are read under the policy %s.", rules, explain.Named(r.Policy))
	if r.isOfABIs {
		text += fmt.Sprintf(" Calls go from old to new, and return data, logs and errors from new to old. "+
			"Compared: %s of %s, with %s and %s. Only a changed type is searched. "+
			"Constructors are left out, and an ABI does not list an enum's members.",
			markup.Count(s.Items, "item"), markup.Count(s.Contracts, "contract"),
			markup.Count(s.Unchanged, "unchanged type"), markup.Count(s.Searched, "changed one"))
	}
	if s.Unlisted > 0 {
		text += " Compared by selector alone, as the old ABI leaves them out: " +
			markup.Count(s.Unlisted, "function") + "."
	}
	if s.Searched > 0 {
		text += " The search ran " + markup.Count(s.Cases, "case") + ": each atom at its own edges and just past " +
			"the reader's, each constructor, arrays of 0 to 3 elements, and byte strings of 0, 1 and 31 to 33 bytes, " +
			"one at a time, among empty values and among distinct ones."
	}
	if s.OutOfStep > 0 {
		text += " Where the reader takes a word for something else, the search went on to combinations of " +
			"constructors and of lengths up to 2, numbers that look like offsets or tags, " +
			"and lengths that overflow what they are taken for."
	}
	return text
}
