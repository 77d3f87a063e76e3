package prove

// The draw files make the report's specification. Nothing in it is written by hand, and no verdict rests on it.
//
// Each form's encoder runs on symbols once more, as in its step, and the writes of each path are put in the order
// of the wire (draw_cells.go). Paths that write the same share a drawing, under the fewest conditions that tell them
// from the others (draw_cases.go). The decoder runs on any words, to see which leniencies it reaches (draw_decoder.go).

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/laws"
	"example.com/abicheck/model"
)

const (
	// A form with any number of parts is drawn with partsDrawn. It is also drawn with any
	// other number up to partsCompared that gives a drawing of another shape.
	partsDrawn    = 3
	partsCompared = 4
	// mostPathsDrawn is for one branch of one form.
	mostPathsDrawn = 32
)

func (s *setting) specify(solvers []*smt.Solver) *laws.Specification {
	spec, rows := &laws.Specification{MaxParts: partsCompared}, s.rules.Dialect.Forms()
	stock := &setting{rules: s.rules.Stock()}
	if source := s.rules.Source(); source.Text != "" {
		spec.Source = &laws.RulesSource{Name: source.Name, Text: source.Text,
			SHA256: fmt.Sprintf("%x", sha256.Sum256([]byte(source.Text)))}
		stock.findInvariants(solvers[0])
	}
	spec.Forms = make([]laws.FormLayout, len(rows))
	shareOut(len(rows), solvers, func(i int, solver *smt.Solver) {
		spec.Forms[i] = s.formLayout(rows[i], stock, solver)
	})
	// The changed forms come first.
	slices.SortStableFunc(spec.Forms, func(a, b laws.FormLayout) int {
		return compareBools(b.Changed != nil, a.Changed != nil)
	})
	return spec
}

func (s *setting) formLayout(row model.Form, stock *setting, solver *smt.Solver) laws.FormLayout {
	forms := formsToDraw(s.rules.Dialect, row)
	f := laws.FormLayout{Form: row.Name, Rule: row.Rule, Changed: s.changesTo(forms[0]),
		Layout: s.layoutOf(forms, solver)}
	if f.Changed != nil {
		f.Stock = new(stock.layoutOf(forms, solver))
	}
	return f
}

func (s *setting) changesTo(f form) (changes []string) {
	for i, where := range declarations(s.rules.For(f.row)) {
		if which := function(i); s.isChanged(f, which) {
			changes = append(changes, which.String()+" ("+where+")")
		}
	}
	if f.hasTags() && s.rules.TagBytes() != s.rules.Stock().TagBytes() {
		changes = append(changes, tagBytes)
	}
	return changes
}

// formsToDraw returns a row's forms. If they differ in their number of parts or members, the first is the usual one.
func formsToDraw(d model.Dialect, row model.Form) (forms []form) {
	for _, f := range formsOf(d, partsCompared) {
		switch count := max(len(f.Parts), f.variants()); {
		case f.row.Name != row.Name || count > partsCompared:
		case count == partsDrawn:
			forms = slices.Insert(forms, 0, f)
		default:
			forms = append(forms, f)
		}
	}
	return forms
}

func (s *setting) layoutOf(forms []form, solver *smt.Solver) (layout laws.Layout) {
	var uses []leniencyUse
	for i, f := range forms {
		drawings, notDrawn := s.drawingsOf(f, solver)
		// Sizes that are written alike may still be read in different ways.
		found, notRead := s.leniencyUses(f, solver)
		uses = append(uses, found...)
		layout.Missing = cmp.Or(layout.Missing, notDrawn, notRead)
		isLikeTheFirst := i > 0 && len(f.Parts) != len(forms[0].Parts) && hasNoNewShape(drawings, layout.Drawings)
		if isLikeTheFirst {
			continue
		}
		for _, d := range drawings {
			layout.Drawings = withDrawing(layout.Drawings, d, s.pattern(f))
		}
	}
	layout.LetsThrough = s.tolerances(forms[0], uses)
	return layout
}

// withDrawing lets the sizes of an atom share a drawing.
func withDrawing(drawings []laws.Drawing, d laws.Drawing, typ string) []laws.Drawing {
	for i := range drawings {
		d.Types = drawings[i].Types
		if reflect.DeepEqual(d, drawings[i]) {
			drawings[i].Types = append(d.Types, typ)
			return drawings
		}
	}
	d.Types = []string{typ}
	return append(drawings, d)
}

func hasNoNewShape(drawings, known []laws.Drawing) bool {
	for _, d := range drawings {
		if !slices.ContainsFunc(known, func(other laws.Drawing) bool { return shapeOf(other) == shapeOf(d) }) {
			return false
		}
	}
	return true
}

// shapeOf is what stays of a drawing when its form has another number of parts.
func shapeOf(d laws.Drawing) string {
	var cells []string
	for _, c := range d.Cells {
		cells = append(cells, fmt.Sprint(c.At.Area, c.Holds, c.Role))
	}
	return strings.Join(slices.Compact(cells), ", ") + d.Fault
}

// pattern prints a form's type with letters for its parts.
func (s *setting) pattern(f form) string {
	const unusedSize = 9000
	t := *f.Type
	t.Parts = nil
	var letters []string
	for i := range f.Parts {
		standIn := &model.Type{Kind: model.FixedBytes, Size: unusedSize + 1 + i}
		t.Parts = append(t.Parts, standIn)
		letters = append(letters, standIn.String(), partLetter(i))
	}
	if f.isSized() {
		t.Size = unusedSize
		letters = append(letters, strconv.Itoa(unusedSize), "n")
	}
	return strings.NewReplacer(letters...).Replace(s.rules.Dialect.Format(&t))
}

func partLetter(i int) string { return string(rune('a' + i)) }

// eachPath runs a body on every path of a form, and checks none of their goals. It calls restart
// if it has to start again with a loop unrolled. It returns why some paths were not run, if any were not.
func (s *setting) eachPath(f form, solver *smt.Solver, body func(*path), restart func()) (missing string) {
	paths := 0
	step := s.newStep(f, func(p *path) {
		paths++
		if paths > mostPathsDrawn*f.branches() {
			p.giveUp("The rule has too many paths to draw them all.")
		}
		body(p)
		panic(stuck) // there is nothing to settle
	})
	step.explorePaths(solver, false)
	if step.needsUnrolling {
		restart()
		paths = 0
		step.explorePaths(solver, true)
	}
	switch {
	case step.gap != nil:
		return step.gap.says
	case step.unrolled != "":
		return "The loop at " + step.unrolled + " was only unrolled, so longer runs of it are not shown."
	}
	return ""
}
