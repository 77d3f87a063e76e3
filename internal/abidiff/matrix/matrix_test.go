package matrix_test

import (
	"strings"
	"testing"

	"example.com/abicheck/internal/abidiff/diff"
	"example.com/abicheck/internal/abidiff/matrix"
)

// reportOf is that of a target which agrees, and gives a value to a bool of 2. With no value, it refuses that.
func reportOf(name, value string) *diff.Report {
	return &diff.Report{Verdict: diff.Agrees, Target: diff.Info{Name: name}, Cases: 1, Readings: []diff.Reading{
		{Form: "bool 2", Family: "bool", Type: "bool", Wire: "0x02", Accepted: value != "", Returned: value},
	}}
}

func markdown(reports ...*diff.Report) string { return matrix.New(reports).Report.Markdown() }

func TestAWireWithTwoValuesIsASplit(t *testing.T) {
	a, b, c := reportOf("a", "true"), reportOf("b", "false"), reportOf("c", "")
	const row = "| bool | bool 2 | 0x02 | a: true; b: false | c |"
	if text := markdown(a, b, c); !strings.Contains(text, row) {
		t.Error(text)
	}
	if text := markdown(a, c); strings.Contains(text, "| bool 2 |") {
		t.Errorf("a refusal is no second value:\n%s", text)
	}
}

func TestVariantsAreNamedOnlyWhereTheyDisagree(t *testing.T) {
	inVariants := func(name string, values ...string) *diff.Report {
		r := reportOf(name, "")
		r.Readings = nil
		for i, value := range values {
			x := reportOf(name, value).Readings[0]
			x.Variant = []string{"legacy, memory", "IR, memory"}[i]
			r.Readings = append(r.Readings, x)
		}
		return r
	}
	const cells = "| a: true; b (legacy, memory): false | b (IR, memory) |"
	if text := markdown(inVariants("a", "true", "true"), inVariants("b", "false", "")); !strings.Contains(text, cells) {
		t.Error(text)
	}
}

func TestWhatWasNotRunNeverAgrees(t *testing.T) {
	m := matrix.New([]*diff.Report{reportOf("a", "")}, "b")
	markdown := m.Report.Markdown()
	if m.Verdict != diff.Incomplete || !strings.Contains(markdown, "| selectors | not checked |") {
		t.Errorf("%s:\n%s", m.Verdict, markdown)
	}
}

func TestAFindingOnAZeroSizeTypeIsInItsOwnRowAlone(t *testing.T) {
	r := reportOf("a", "")
	r.Divergences = []diff.Finding{{Check: diff.CheckDecode, ZeroSize: true, Title: "<b>"}}
	m := matrix.New([]*diff.Report{r})
	for _, row := range []string{"| decoding | agrees |", "| zero-size types | [1 finding]"} {
		if !strings.Contains(m.Report.Markdown(), row) {
			t.Errorf("it lacks %s:\n%s", row, m.Report.Markdown())
		}
	}
	if page := m.Report.HTML(); !strings.Contains(page, "&lt;b&gt;") {
		t.Error(page)
	}
}
