package report

import (
	"reflect"
	"slices"
	"strings"

	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/internal/core/claim"
	"example.com/abicheck/laws"
)

// This file sets out the layout that a proof is about.

// A layoutView is one rule: its drawings, and then what is said of it as a whole.
type layoutView struct {
	Title   string
	Figures []figure
	Remarks []remark
}

type remark struct {
	Text  string
	Items []string
}

var legend = []string{
	"The rules' own source drew each picture, by running on symbols. A box is a word, or a run of words.",
	"A value has a head, which sits among its neighbours' heads in a region, and a tail further on. " +
		"In a picture, … stands between them. A static value has no tail.",
	"A type's parts are a, b and c, and the payload is the part that the value has. " +
		"H(a) is the number of words in a's head, and T(a) in its tail.",
	"n is the number of elements or bytes, and bits is an atom's width. Division rounds down. " +
		"On the EVM an offset is stored as its distance in words, times 32.",
}

func specification(r *laws.Result) (sections []section) {
	spec := r.Proof.Specification
	if spec == nil {
		return nil
	}
	var changed, kept []section
	for _, f := range spec.Forms {
		if f.Stock != nil {
			changed = append(changed, changedForm(r, f))
		} else {
			kept = append(kept, section{Title: "Layout of " + f.Form, Minor: true,
				Layouts: []layoutView{viewLayout("", f.Layout)}})
		}
	}
	sections = append(sections, section{Title: "How to read the layouts",
		Facts: listed(append(slices.Clip(legend), leniencyLegend(r)))})
	if spec.Source == nil {
		return slices.Concat(sections, changed, withHeading("The rules", "These are the dialect's own.", kept))
	}
	source := section{Title: "Source of the change", Minor: true, Source: printable(spec.Source.Text),
		Facts: markup.Facts{{Label: "File", Text: spec.Source.Name}, {Label: "SHA-256", Text: spec.Source.SHA256}}}
	return slices.Concat(sections,
		withHeading("Changed rules", "The change reaches "+markup.Count(len(changed), "form")+" of the grammar.",
			append(changed, source)),
		withHeading("Unchanged rules", "These are the dialect's own.", kept))
}

func withHeading(title, says string, minor []section) []section {
	if len(minor) == 0 {
		return nil
	}
	return append([]section{{Title: title, Facts: listed([]string{says})}}, minor...)
}

// printable keeps source from hiding anything from its reader.
func printable(source string) string {
	return markup.PlainLines(strings.ReplaceAll(source, "\t", "    "))
}

func changedForm(r *laws.Result, f laws.FormLayout) section {
	s := section{Title: "Layout of " + f.Form, Minor: true,
		Facts:   markup.Facts{{Label: "Changed", Text: f.Rule + ": " + strings.Join(f.Changed, ", ") + "."}},
		Layouts: []layoutView{viewLayout("With the change", f.Layout)}}
	stock := viewLayout("In stock "+r.Scope.Dialect.String(), *f.Stock)
	if reflect.DeepEqual(f.Layout.Drawings, f.Stock.Drawings) {
		stock.Figures = nil
		stock.Remarks = slices.Insert(stock.Remarks, 0, remark{Text: "The pictures are the same."})
	}
	s.Layouts = append(s.Layouts, stock)
	return s
}

func viewLayout(title string, layout laws.Layout) layoutView {
	view := layoutView{Title: title}
	for _, d := range layout.Drawings {
		view.Figures = append(view.Figures, figuresOf(d, typesOf(d, layout))...)
	}
	if layout.Missing != "" {
		view.Remarks = append(view.Remarks, remark{Text: "Not all of the rule is shown. " + layout.Missing})
	}
	view.Remarks = append(view.Remarks, letsThrough(layout.LetsThrough)...)
	return view
}

// leniencyLegend calls the lists whole only if the strict decoder is known to take nothing but encodings.
func leniencyLegend(r *laws.Result) string {
	const text = "A decoder may let through what is no encoding, if its policy allows. The strict policy allows " +
		"nothing. The policy also decides on bytes after the encoding, and on a wire that ends in its first head. "
	if law := r.Law(claim.StrictSection.Name); law != nil && law.Verdict == laws.Proved {
		return text + "Nothing else gets through but what is listed, since strict_section is proved."
	}
	return text + "More may get through than is listed, since strict_section is not proved."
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

func letsThrough(tolerances []laws.Tolerance) []remark {
	if len(tolerances) == 0 {
		return []remark{{Text: "Its decoder asks for no leniency."}}
	}
	allowed := remark{Text: "Under the dialect's policy, its decoder lets through:"}
	refused := remark{Text: "Only under a laxer policy than the dialect's does its decoder let through:"}
	for _, t := range tolerances {
		if t.Allowed {
			allowed.Items = append(allowed.Items, tolerance(t))
		} else {
			refused.Items = append(refused.Items, tolerance(t))
		}
	}
	return slices.DeleteFunc([]remark{allowed, refused}, func(r remark) bool { return r.Items == nil })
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
