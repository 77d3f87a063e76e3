package report

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/laws"
)

// This file sets out the layout that a proof is about.

var legend = []string{
	"The rules' own source drew each picture, by running on symbols. A box is a word, or a run of words.",
	"A value has a head, which sits among its neighbours' heads in a region, and a tail further on. " +
		"In a picture, … stands between them. A static value has no tail.",
	"A type's parts are a, b and c, and the payload is the part that the value has. " +
		"H(a) is the number of words in a's head, and T(a) in its tail.",
	"n is the number of elements or bytes, and bits is an atom's width. Division rounds down. " +
		"On the EVM an offset is stored as its distance in words, times 32.",
}

func specification(r *laws.Result) markup.Group {
	spec := r.Proof.Specification
	if spec == nil {
		return nil
	}
	var changed, kept markup.Group
	for _, f := range spec.Forms {
		if f.Stock != nil {
			changed.Add(changedForm(r, f))
		} else {
			kept.Add(markup.Card("Layout of "+f.Form, markup.Columns{Group: markup.Group{drawn(f.Layout)}}))
		}
	}
	if kept != nil {
		kept = markup.Group{markup.Paragraph("These are the dialect's own."), kept}
	}
	key := markup.Chapter("How to read the layouts",
		markup.ListOf("", append(slices.Clip(legend), leniencyLegend(r))...))
	if spec.Source == nil {
		return markup.Group{key, changed, markup.Chapter("The rules", kept)}
	}
	var file markup.Facts
	file.Add("File", spec.Source.Name)
	file.Add("SHA-256", spec.Source.SHA256)
	reach := markup.Paragraph("The change reaches " + markup.Count(len(changed), "form") + " of the grammar.")
	source := markup.Card("Source of the change", file, markup.Code{Language: "go", Text: spec.Source.Text})
	return markup.Group{key, markup.Chapter("Changed rules", reach, changed, source),
		markup.Chapter("Unchanged rules", kept)}
}

func changedForm(r *laws.Result, f laws.FormLayout) markup.Section {
	var facts markup.Facts
	facts.Add("Changed", f.Rule+": "+strings.Join(f.Changed, ", ")+".")
	stock := drawn(*f.Stock)
	if reflect.DeepEqual(f.Layout.Drawings, f.Stock.Drawings) {
		stock = markup.Group{markup.Paragraph("The pictures are the same."), remarks(*f.Stock)}
	}
	return markup.Card("Layout of "+f.Form, facts, markup.Columns{Group: markup.Group{
		markup.Part("With the change", drawn(f.Layout)),
		markup.Part("In stock "+r.Scope.Dialect.String(), stock),
	}})
}

// drawn is a rule's figures, and then what is said of it as a whole.
func drawn(layout laws.Layout) (blocks markup.Group) {
	for _, d := range layout.Drawings {
		blocks.Add(figuresOf(d, typesOf(d, layout)))
	}
	return append(blocks, remarks(layout))
}

// leniencyLegend calls the lists whole only for types whose decoders were followed on every path,
// and whose strict decoders are known to take nothing but encodings.
func leniencyLegend(r *laws.Result) string {
	const text = "A decoder may let through what is no encoding, if its policy allows. The strict policy allows " +
		"nothing. The policy also decides on bytes after the encoding, and on a wire that ends in its first head. "
	spec, strict := r.Proof.Specification, r.Law(claim.StrictSection.Name)
	isCutShort := slices.ContainsFunc(spec.Forms, func(f laws.FormLayout) bool { return f.Layout.Missing != "" })
	switch {
	case strict == nil || strict.Verdict != laws.Proved:
		return text + "More may get through than is listed, since strict_section is not proved."
	case isCutShort || spec.MaxParts == 0:
		return text + "More may get through than is listed, since not all of each rule is shown."
	}
	return text + fmt.Sprintf("With at most %d members or constructors, nothing else gets through but what is "+
		"listed, since strict_section is proved. A rule may write or read a wider type in a way that is not shown.",
		min(spec.MaxParts, r.Proof.MaxParts))
}

// typesOf shortens a long list if it has every size that the layout was drawn for.
func typesOf(d laws.Drawing, layout laws.Layout) string {
	const mostListed = 4
	hasOthers := slices.ContainsFunc(layout.Drawings, func(other laws.Drawing) bool {
		return !slices.Equal(other.Types, d.Types)
	})
	if len(d.Types) > mostListed && !hasOthers {
		return d.Types[0] + " to " + d.Types[len(d.Types)-1]
	}
	return strings.Join(d.Types, ", ")
}

func remarks(layout laws.Layout) (blocks markup.Group) {
	if layout.Missing != "" {
		blocks.Add(markup.Paragraph("Not all of the rule is shown. " + layout.Missing))
	}
	if len(layout.LetsThrough) == 0 && layout.Missing == "" {
		blocks.Add(markup.Paragraph("Its decoder asks for no leniency."))
	}
	var allowed, refused []string
	for _, t := range layout.LetsThrough {
		if t.Allowed {
			allowed = append(allowed, tolerance(t))
		} else {
			refused = append(refused, tolerance(t))
		}
	}
	return append(blocks, markup.ListOf("Under the dialect's policy, its decoder lets through:", allowed...),
		markup.ListOf("Only under a laxer policy than the dialect's does its decoder let through:", refused...))
}

func tolerance(t laws.Tolerance) string {
	text := t.Leniency.Meaning()
	switch {
	case t.Asked:
		text = "whatever the rule accepts once it has asked the policy, at " + t.Where
	case t.When != "":
		text = "a wire in which " + t.When + ", at " + t.Where
	case t.Where != "":
		text = "what it reports at " + t.Where
	}
	if t.ReadAs != "" {
		text += ", read as " + t.ReadAs
	}
	return text + " (" + t.Leniency.String() + ")"
}
