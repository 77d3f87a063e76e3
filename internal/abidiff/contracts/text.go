package contracts

import (
	"fmt"
	"slices"
	"strings"

	"example.com/abicheck/internal/common/markup"
)

// These keep the summary on two screens, and report.md short enough to read.
const (
	maxPerGroup = 6
	maxDetailed = 40
	maxNamed    = 100
	maxCallText = 6000
)

// groups returns the findings by their headline, in the order of the gravest of each.
func (r *Report) groups() (groups [][]*Finding) {
	for _, f := range r.Findings {
		i := slices.IndexFunc(groups, func(g []*Finding) bool { return g[0].Title == f.Title && g[0].Known == f.Known })
		if i < 0 {
			i = len(groups)
			groups = append(groups, nil)
		}
		groups[i] = append(groups[i], f)
	}
	return groups
}

func (f *Finding) place() string {
	if f.Functions != nil {
		return fmt.Sprintf("%s, in %s", f.Contract, markup.Count(len(f.Functions), "function"))
	}
	return f.Contract + "." + f.Function
}

// notes says in a few words what else a reader of the summary must know.
func (f *Finding) notes() string {
	notes := f.causes()
	if len(f.MadeUp) > 0 {
		notes += "; with made-up state"
	}
	if len(f.AlsoIn) > 0 {
		notes += "; also in " + markup.Count(len(f.AlsoIn), "other contract")
	}
	return notes
}

func (f *Finding) label() string {
	if f.Known {
		return "known, " + string(f.Kind)
	}
	return string(f.Kind)
}

func (f *Finding) causes() string {
	var words []string
	for _, cause := range f.Causes {
		words = append(words, string(cause))
	}
	return strings.Join(words, ", ")
}

func (r *Report) scope() string {
	checked, partly, missed := r.count(Checked), r.count(PartlyChecked), r.count(NotReached)
	text := fmt.Sprintf("Ran %s with code, and passed over %d without. It found %s: %d checked, %d partly checked and "+
		"%d not reached. In a checked function, every branch that can succeed was taken, and that call was compared "+
		"with other wires for its arguments.",
		markup.Count(len(r.Contracts), "contract"), r.WithoutCode, markup.Count(checked+partly+missed, "function"),
		checked, partly, missed)
	dynamic, notInState := map[Success]int{}, []string{}
	for _, c := range r.Contracts {
		for _, f := range c.Functions {
			if f.Dynamic {
				dynamic[f.Succeeds]++
			}
		}
		if c.NotInState {
			notInState = append(notInState, c.Name)
		}
	}
	if succeeding := dynamic[AsDeployed] + dynamic[WithMadeUpState]; len(dynamic) > 0 {
		text += fmt.Sprintf(" A call succeeded in %d of the %d with a dynamic argument, in %d of them only with "+
			"made-up state.", succeeding, succeeding+dynamic[Never], dynamic[WithMadeUpState])
	}
	if len(notInState) > 0 {
		names := markup.Clip(strings.Join(notInState, ", "), 300)
		text += " Not found in the state, and so deployed afresh: " + names + "."
	}
	return text + " Nothing is claimed for other arguments or states."
}

func (r *Report) conclusion() string {
	text := "NO FINDING in what was checked"
	switch known := len(r.Findings) - r.New(); {
	case r.New() > 0:
		text = "FOUND " + markup.Count(r.New(), "new finding")
	case r.Incomplete != nil:
		text = "INCOMPLETE"
	case known > 0:
		text = "NOTHING NEW in what was checked, besides " + markup.Count(known, "known finding")
	}
	if r.Incomplete != nil {
		text += ": " + markup.Clip(strings.Join(r.Incomplete, "; "), 600)
	}
	return text + "."
}

// Text returns the summary.
func (r *Report) Text() string {
	d := markup.Document{Conclusion: r.conclusion()}
	for _, group := range r.groups() {
		var places markup.Table
		for _, f := range group[:min(len(group), maxPerGroup)] {
			places.Add(markup.Clip(f.place(), 70), f.notes())
		}
		if n := len(group) - maxPerGroup; n > 0 {
			places.Add(fmt.Sprintf("and %d more", n))
		}
		d.Blocks.Add(markup.Chapter(fmt.Sprintf("%s (%d): %s", group[0].label(), len(group), group[0].Title), places))
	}
	d.Blocks.Add(markup.Notes("gone", r.Gone[:min(len(r.Gone), maxPerGroup)]...))
	if len(r.Widened) > 0 {
		const text = "The known list has format 1, so what it accepts of a decoder was taken to hold for %s, " +
			"which report.json lists. Write it again with --write-known."
		d.Blocks.Add(markup.Paragraph(fmt.Sprintf(text, markup.Count(len(r.Widened), "more function"))))
	}
	d.Blocks.Add(markup.Paragraph(r.scope()))
	return d.Text()
}

// Markdown returns report.md.
func (r *Report) Markdown() string {
	d := markup.Document{Title: "abidiff contract", Conclusion: r.conclusion()}
	d.Blocks.Add(markup.Paragraph(r.scope()))
	detailed := 0
	for _, group := range r.groups() {
		chapter := markup.Chapter(fmt.Sprintf("%s (%s)", group[0].Title, group[0].label()))
		var others []string
		for i, f := range group[:min(len(group), maxNamed)] {
			if i < maxPerGroup && detailed < maxDetailed {
				chapter.Blocks.Add(f.card())
				detailed++
			} else {
				others = append(others, markup.Clip(f.place(), 200))
			}
		}
		d.Blocks.Add(chapter, markup.ListOf("report.json has the calls of these too:", others...))
	}
	d.Blocks.Add(markup.Chapter("Not fully checked", r.unchecked()))
	return d.Markdown()
}

func (r *Report) unchecked() markup.Group {
	table := markup.Table{Header: []string{"Contract", "Function", "Status", "Why"}}
	for _, c := range r.Contracts {
		for _, f := range c.Functions {
			if f.Status != Checked {
				table.Add(markup.Clip(c.Name, 60), markup.Clip(f.Signature, 100), string(f.Status), f.Reason)
			}
		}
	}
	if table.Rows == nil {
		return nil
	}
	return markup.Group{markup.Paragraph("--calls and --state can get further. report.json has every function."), table}
}

func (f *Finding) card() markup.Section {
	calls := "The encoding:\n" + byWord(f.Calls[0]) + "\nThe other call:\n" + byWord(f.Calls[1])
	return markup.Card(markup.Clip(f.place(), 300), markup.Paragraph(f.Detail), f.facts(),
		markup.Code{Language: "text", Text: calls})
}

func (f *Finding) facts() (facts markup.Facts) {
	if f.Functions != nil {
		facts.Add("Shown on", f.Function)
		facts.Add("Functions", strings.Join(f.Functions, ", "))
	}
	var heirs []string
	for _, heir := range f.AlsoIn {
		heirs = append(heirs, heir.Contract)
	}
	facts.Add("Also in", strings.Join(heirs, ", "))
	facts.Add("Caller", f.From)
	for _, call := range f.Before {
		facts.Add("Called first", call.Input+" from "+call.From)
	}
	for _, text := range f.MadeUp[:min(len(f.MadeUp), maxBefore)] {
		facts.Add("Made up", text)
	}
	if n := len(f.MadeUp) - maxBefore; n > 0 {
		facts.Add("Made up", fmt.Sprintf("%d more, which report.json has", n))
	}
	facts.Add("The other wire has", f.Form)
	if len(f.Causes) > 1 {
		facts.Add("It also shows with", f.causes())
	}
	if f.Parting != nil {
		facts.Add("They differ in", f.Parting.In)
		facts.Add("For the encoding", f.Parting.Encoding)
		facts.Add("For the other wire", f.Parting.Other)
	}
	facts.Add("Foundry test", f.Test)
	return facts
}

// byWord puts the selector and each word on a line of its own.
func byWord(calldata string) string {
	const selector = len("0x12345678")
	text := calldata[:selector] + "\n"
	for word := range slices.Chunk([]byte(markup.Clip(calldata[selector:], maxCallText)), 64) {
		text += string(word) + "\n"
	}
	return text
}
