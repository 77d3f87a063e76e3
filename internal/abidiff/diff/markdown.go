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

// These keep report.md under the 1 MiB of a job summary.
const (
	maxDetailed  = 40
	maxListed    = 200
	maxWireWords = 48
	maxSnippet   = 8000
)

// Summary says in a few lines what was run and found.
func (r *Report) Summary() string {
	var b strings.Builder
	for _, line := range r.scope() {
		b.WriteString(markup.Wrap("", line))
	}
	var rows [][]string
	for _, f := range r.Divergences[:min(len(r.Divergences), maxListed)] {
		rows = append(rows, []string{f.status(), f.ID, markup.Clip(f.Smallest(), 100)})
	}
	if n := len(r.Divergences) - maxListed; n > 0 {
		rows = append(rows, []string{"", "and " + markup.Count(n, "more group"), ""})
	}
	rows = append(rows, r.entryRows()...)
	if len(rows) > 0 {
		b.WriteString("\n" + markup.Table("  ", rows))
	}
	return b.String() + "\n" + markup.Wrap("", r.conclusion())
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
			rows = append(rows, []string{"gone", e.ID, "not seen, and its smallest case was not run"})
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
	fragment := fmt.Sprintf("Its fragment: %s Left out for that: %s.", t.Fragment, markup.Count(r.LeftOut, "case"))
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
		return append(lines,
			"Its leniencies are only profiled, and --policy makes them count. A wrong value always does.")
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
	if r.Stopped != "" {
		return text + ". The run was stopped: " + r.Stopped + "."
	} else if r.Cases == 0 {
		return text + ". No case was run."
	}
	return text + "."
}

// Markdown returns report.md.
func (r *Report) Markdown() string {
	var d markup.Document
	d.Heading(1, "abidiff: "+markup.Clip(r.Target.Name, 100))
	d.Strong(r.conclusion())
	for _, line := range r.scope() {
		d.Item(markup.Clip(line, 2000))
	}
	if rows := r.entryRows(); rows != nil {
		d.Heading(2, "Changes to the known list")
		d.Table(append([][]string{{"Now", "Entry", "Why"}}, rows...))
	}
	rows := [][]string{{"Cases with", "Agree", "Diverge", "Compile-fail", "Also decoded"}}
	for _, a := range r.Areas {
		rows = append(rows, []string{a.Name, strconv.Itoa(a.Agree), strconv.Itoa(a.Diverge),
			strconv.Itoa(a.CompileFail), strconv.Itoa(a.Decoded)})
	}
	d.Heading(2, "By area")
	d.Table(rows)
	r.addDivergences(&d)
	r.addProfile(&d)
	return d.String()
}

func (r *Report) addDivergences(d *markup.Document) {
	detailed := r.Divergences[:min(len(r.Divergences), maxDetailed)]
	var plain, zeroSize []int
	for i, f := range detailed {
		if f.ZeroSize {
			zeroSize = append(zeroSize, i)
		} else {
			plain = append(plain, i)
		}
	}
	if plain != nil {
		d.Heading(2, "Divergences")
	}
	for _, i := range plain {
		detailed[i].addTo(d, i+1)
	}
	if zeroSize != nil {
		d.Heading(2, "Divergences on zero-size types")
		d.Prose("The specification allows `()` and `T[0]`. solc refuses them, so no compiled contract has one.")
	}
	for _, i := range zeroSize {
		detailed[i].addTo(d, i+1)
	}
	if n := len(r.Divergences) - maxDetailed; n > 0 {
		d.Paragraph("report.json has " + markup.Count(n, "more divergence") + ".")
	}
}

func (f Finding) addTo(d *markup.Document, number int) {
	d.Heading(3, fmt.Sprintf("%d. %s (%s)", number, f.Title, f.status()))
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
	d.Facts(facts, 600)
	if f.Check == CheckCompile { // a compiler's message has lines, and columns that point
		d.Code("text", markup.PlainLines(f.Actual))
	}
	left, right := "expected", "actual"
	if f.Form != "" {
		left, right = "encoding", "sent"
	}
	table := wiretable.SideBySide(left, right, f.expected, f.actual)
	for i := range table {
		if f.actual == nil { // nothing came back to compare
			table[i] = table[i][:3]
		} else if f.Form == "" {
			table[i] = slices.Delete(table[i], 3, 4)
		}
	}
	wordsMatter := f.Check != CheckResource && f.Check != CheckCompile
	if len(table) > 1 && wordsMatter {
		d.Table(table[:min(len(table), maxWireWords+1)])
	}
	if len(f.reproduction.Source) > maxSnippet {
		d.Paragraph("The snippet is long, so it is only in the regressions folder.")
	} else {
		d.Code(f.reproduction.Language, f.reproduction.Source)
	}
}

func (r *Report) addProfile(d *markup.Document) {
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
	d.Heading(2, "Leniency profile")
	d.Paragraph("Each wire is an encoding with one change. " +
		"report.json has the bytes, every width and the zero-size types.")
	d.Heading(3, "Accepted")
	d.Table(accepted)
	d.Heading(3, "Refused")
	d.Table(refused)
}

// foldWidths keeps the first width of each kind of atom that is accepted, and the first that is refused.
func foldWidths(entries []ProfileEntry) []ProfileEntry {
	seen := map[string]bool{}
	return slices.DeleteFunc(entries, func(e ProfileEntry) bool {
		key := fmt.Sprint(e.Form, strings.TrimRight(e.Where, "0123456789"), e.Accepted, e.Model == e.Returned)
		isRepeat := seen[key]
		seen[key] = true
		return isRepeat
	})
}
