package diff

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/internal/common/wiretable"
)

// These keep the summary and report.md short enough to read. report.json has everything.
const (
	maxDetailed  = 40
	maxListed    = 200
	maxWireWords = 48
	maxSnippet   = 8000
)

// Summary says in a few lines what was run and found.
func (r *Report) Summary() string {
	var scope markup.Group
	for _, line := range r.scope() {
		scope.Add(markup.Paragraph(line))
	}
	var groups markup.Table
	for _, f := range r.Divergences[:min(len(r.Divergences), maxListed)] {
		groups.Add(f.status(), f.ID, markup.Clip(f.Smallest(), 100))
	}
	if n := len(r.Divergences) - maxListed; n > 0 {
		groups.Add("", "and "+markup.Count(n, "more group"), "")
	}
	for _, row := range r.entryRows() {
		groups.Add(row...)
	}
	blocks := markup.Group{scope, markup.Chapter("Divergences", groups)}
	return markup.Document{Blocks: blocks, Conclusion: r.conclusion()}.Text()
}

// entryRows has a status, an id and a reason for each entry of the known list that no longer holds as it did.
func (r *Report) entryRows() (rows [][]string) {
	for _, e := range r.known.Divergences {
		isFixed, smallest := r.Stopped == "" && r.outcome.isFixed(e), markup.Clip(e.Type, 60)
		switch {
		case isFixed && r.isGone(e):
			rows = append(rows, []string{"fixed", e.ID, "its smallest case, " + smallest + ", no longer shows it"})
		case isFixed:
			rows = append(rows, []string{"partly", e.ID, "it is fixed for " + smallest + ", and not for other cases"})
		case !r.isGone(e):
		case r.outcome.standings[e] != nil:
			rows = append(rows, []string{"gone", e.ID, "its smallest case now goes wrong in another way"})
		default:
			rows = append(rows, []string{"gone", e.ID, "not seen, and its smallest case was not run or not judged"})
		}
	}
	return rows[:min(len(rows), maxListed)]
}

// Smallest is the case in the notation. A selector has no value, and of a damaged wire the damage says more.
func (f Finding) Smallest() string {
	if f.Check == CheckSelector {
		return f.Type
	}
	if f.Check == CheckPolicy || f.Check == CheckResource {
		return f.Type + ": " + cmp.Or(f.change, f.Form)
	}
	return f.Type + " = " + f.Value
}

func (f Finding) status() string {
	if f.Known {
		return "known"
	}
	return "new"
}

func (r *Report) scope() []string {
	t := r.Target
	held := fmt.Sprintf("the %s dialect", t.Dialect)
	if r.Rules != nil {
		held += fmt.Sprintf(", as changed by %s (SHA-256 %.12s),", r.Rules.File, r.Rules.SHA256)
	}
	text := fmt.Sprintf("%s %s was held to %s on %s (%s), and on %s that are no encoding.",
		t.Name, t.Version, held, markup.Count(r.Cases, "case"), r.Suite, markup.Count(r.DamagedWires, "wire"))
	if len(t.Variants) > 0 {
		text += " Variants: " + strings.Join(t.Variants, "; ") + "."
	}
	fragment := fmt.Sprintf("It supports %s Left out as unsupported: %s.", t.Fragment, markup.Count(r.LeftOut, "case"))
	lines := []string{text, r.Covered.String(), fragment}
	if r.Unchecked != nil {
		lines = append(lines, "Not checked: "+strings.Join(r.Unchecked, "; ")+".")
	}
	if t.Caveat != "" {
		lines = append(lines, t.Caveat)
	}
	if r.Covered.Operations[protocol.Resource] > 0 {
		lines = append(lines, r.cost())
	}
	if r.Capped > 0 {
		lines = append(lines, "Not run, past --n: "+markup.Count(r.Capped, "case")+".")
	}
	if r.Skipped > 0 {
		skipped := markup.Count(r.Skipped, "case")
		lines = append(lines, "Not run, because they hold a type that crashes or hangs the target: "+skipped+".")
	}
	if r.SkippedWires > 0 {
		skipped := markup.Count(r.SkippedWires, "wire")
		lines = append(lines, "Not sent, because such damage has crashed or hung the target: "+skipped+".")
	}
	if r.Masked > 0 {
		lines = append(lines, "Neither known nor new, because the case holds something that always goes wrong by the "+
			"known list: "+markup.Count(r.Masked, "divergence")+".")
	}
	if r.Policy == nil {
		return append(lines, "Accepting a damaged wire is only listed, unless you give --policy. "+
			"Returning a wrong value for one always fails the run.")
	}
	text = "Its leniencies are held to the " + r.Policy.String() + " policy."
	for _, variant := range slices.Sorted(maps.Keys(r.VariantPolicies)) {
		text += fmt.Sprintf(" For %s, the policy is %s.", variant, r.VariantPolicies[variant])
	}
	return append(lines, text)
}

// cost gives the cap that the costly wires showed.
func (r *Report) cost() string {
	most := 0
	for _, e := range r.Profile {
		most = max(most, e.ValuesPerWord)
	}
	text := "Of the costly wires, the dearest that it accepts makes " + markup.Count(most, "value") + " for each word."
	if most == 0 {
		text = "It accepts no costly wire that makes as much as one value for each word."
	}
	if r.Target.MemoryMiB > 0 {
		text += fmt.Sprintf(" Its memory was limited to %d MiB.", r.Target.MemoryMiB)
	}
	return text
}

func (r *Report) conclusion() string {
	known := 0
	for _, f := range r.Divergences {
		if f.Known {
			known++
		}
	}
	text := "AGREES on these cases"
	switch {
	case r.Verdict == Diverges:
		text = "DIVERGES in " + markup.Count(len(r.Divergences)-known, "new way")
	case r.Verdict == Incomplete:
		text = "INCOMPLETE"
	case known > 0 || r.Masked > 0:
		text = "NOTHING NEW"
	}
	if known > 0 {
		text += ", besides " + markup.Count(known, "known divergence")
	}
	if len(r.Fixed) > 0 {
		text += ". Fixed, at least for the smallest case: " + markup.Count(len(r.Fixed), "known divergence")
	}
	if r.Dropped != nil {
		text += ". The target no longer takes what the known list was written with: " +
			markup.Clip(strings.Join(r.Dropped, ", "), 200)
	}
	if r.Misnamed != nil {
		text += ". The known list names cases or wires that do not exist: " +
			markup.Clip(strings.Join(r.Misnamed, ", "), 200)
	}
	if r.Stopped != "" {
		return text + ". The run was stopped: " + r.Stopped + "."
	} else if r.Cases == 0 {
		return text + ". No case was run."
	}
	return text + "."
}

// Markdown returns report.md.
func (r *Report) Markdown() string {
	d := markup.Document{Title: "abidiff", Subject: r.Target.Name, Conclusion: r.conclusion()}
	d.Blocks.Add(markup.ListOf("", r.scope()...))
	if rows := r.entryRows(); rows != nil {
		d.Blocks.Add(markup.Chapter("Changes to the known list", markup.TableOf([]string{"Now", "Entry", "Why"}, rows)))
	}
	areas := markup.Table{Header: []string{"Cases with", "Agree", "Diverge", "Compile-fail", "Also decoded"}}
	for _, a := range r.Areas {
		areas.Add(a.Name, strconv.Itoa(a.Agree), strconv.Itoa(a.Diverge), strconv.Itoa(a.CompileFail),
			strconv.Itoa(a.Decoded))
	}
	d.Blocks.Add(markup.Chapter("By area", areas), r.divergences(), r.leniencies())
	return d.Markdown()
}

func (r *Report) divergences() markup.Group {
	var usual, zeroSize markup.Group
	for i, f := range r.Divergences[:min(len(r.Divergences), maxDetailed)] {
		if f.ZeroSize {
			zeroSize.Add(f.card(i + 1))
		} else {
			usual.Add(f.card(i + 1))
		}
	}
	blocks := markup.Group{markup.Chapter("Divergences", usual)}
	if zeroSize != nil {
		const about = "The specification allows () and T[0]. solc refuses them, so no compiled contract has one."
		blocks.Add(markup.Chapter("Divergences on zero-size types", markup.Paragraph(about), zeroSize))
	}
	if n := len(r.Divergences) - maxDetailed; n > 0 {
		blocks.Add(markup.Paragraph("report.json has " + markup.Count(n, "more divergence") + "."))
	}
	return blocks
}

func (f Finding) card(number int) markup.Section {
	var facts markup.Facts
	facts.Add("Id", f.ID)
	facts.Add("Smallest case", strings.TrimSuffix(f.Type+" = "+f.Value, " = "))
	facts.Add("Wire", f.Form)
	blocksShowIt := f.Check == CheckCompile || f.Symptom == wrongBytes && f.actual != nil
	if !blocksShowIt {
		facts.Add("Expected", f.Expected)
		facts.Add("Actual", f.Actual)
	}
	facts.Add("In", strings.Join(f.Variants, "; "))
	facts.Add("Accounts for", markup.Count(f.Cases, "divergence"))
	facts.Add("Also", strings.Join(f.Also, "; "))
	card := markup.Card(fmt.Sprintf("%d. %s (%s)", number, f.Title, f.status()), facts)
	if f.Check == CheckCompile { // a compiler's message has lines, and columns that point
		card.Blocks.Add(markup.Code{Language: "text", Text: f.Actual})
	} else if f.Check != CheckResource { // a costly wire's words do not matter
		card.Blocks.Add(f.words())
	}
	if len(f.reproduction.Source) > maxSnippet {
		card.Blocks.Add(markup.Paragraph("The snippet is long, so it is only in the regressions folder."))
	} else {
		card.Blocks.Add(markup.Code{Language: f.reproduction.Language, Text: f.reproduction.Source})
	}
	return card
}

// words sets the two wires side by side.
func (f Finding) words() markup.Table {
	left, right := "expected", "actual"
	if f.Form != "" {
		left, right = "encoding", "sent"
	}
	table := wiretable.SideBySide(left, right, f.expected, f.actual)
	if len(table) == 1 {
		return markup.Table{}
	}
	for i := range table {
		if f.actual == nil { // nothing came back to compare
			table[i] = table[i][:3]
		} else if f.Form == "" { // the target's own words have no roles
			table[i] = slices.Delete(table[i], 3, 4)
		}
	}
	return markup.TableOf(table[0], table[1:min(len(table), maxWireWords+1)])
}

func (r *Report) leniencies() markup.Section {
	entries := slices.DeleteFunc(slices.Clone(r.Profile), func(e ProfileEntry) bool { return e.ZeroSize })
	entries = foldWidths(entries)
	slices.SortStableFunc(entries, func(a, b ProfileEntry) int { return cmp.Compare(a.Form, b.Form) })
	accepted := [][]string{{"Wire", "In", "Type", "Needs", "Returns", "The lenient model returns", "Variants"}}
	refused := [][]string{{"Wire", "In"}}
	for _, e := range entries {
		last := refused[len(refused)-1]
		switch {
		case e.Accepted:
			same, variants := markup.Clip(e.Model, 80), strings.Join(e.AcceptedIn, "; ")
			if e.Model == e.Returned {
				same = "the same"
			}
			accepted = append(accepted,
				[]string{e.Form, e.Where, markup.Clip(e.Type, 80), e.Leniency,
					markup.Clip(e.Returned, 80), same, variants})
		case last[0] == e.Form:
			last[1] += ", " + e.Where
		default:
			refused = append(refused, []string{e.Form, e.Where})
		}
	}
	for i := range accepted {
		if len(r.Target.Variants) == 0 {
			accepted[i] = accepted[i][:6]
		}
	}
	return markup.Chapter("Leniency profile",
		markup.Paragraph("Each wire is an encoding with one change. "+
			"report.json has the bytes, every width and the zero-size types."),
		markup.Card("Accepted", markup.TableOf(accepted[0], accepted[1:])),
		markup.Card("Refused", markup.TableOf(refused[0], refused[1:])))
}

// foldWidths keeps the first width of each kind of atom that is accepted, and the first that is refused.
func foldWidths(entries []ProfileEntry) []ProfileEntry {
	seen := map[string]bool{}
	return slices.DeleteFunc(entries, func(e ProfileEntry) bool {
		key := fmt.Sprint(e.site.ofAnyWidth(), e.Accepted, e.Model == e.Returned)
		isRepeat := seen[key]
		seen[key] = true
		return isRepeat
	})
}
