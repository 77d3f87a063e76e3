package matrix_test

import (
	"slices"
	"strings"
	"testing"

	"example.com/abicheck/internal/abidiff/diff"
	"example.com/abicheck/internal/abidiff/matrix"
	"example.com/abicheck/internal/dev/testenv"
)

// reportOf is that of a target which agrees, and gives a value to a bool of 2. With no value, it refuses that.
func reportOf(name, value string) *diff.Report {
	return &diff.Report{Verdict: diff.Agrees, Target: diff.Info{Name: name}, Cases: 1, Readings: []diff.Reading{
		{Form: "bool 2", Family: "bool", Type: "bool", Wire: "0x02", Accepted: value != "", Returned: value},
	}}
}

func TestAWireWithTwoValuesIsASplit(t *testing.T) {
	a, b, c := reportOf("a", "true"), reportOf("b", "false"), reportOf("c", "")
	splits := matrix.New([]*diff.Report{a, b, c}).Splits
	want := []matrix.Reading{{Value: "true", By: "a"}, {Value: "false", By: "b"}}
	if len(splits) != 1 || !slices.Equal(splits[0].Readings, want) || splits[0].Refusers != "c" {
		t.Errorf("%+v", splits)
	}
	if splits := matrix.New([]*diff.Report{a, c}).Splits; splits != nil {
		t.Errorf("a refusal is no second value: %+v", splits)
	}
}

func TestWhatWasNotRunNeverAgrees(t *testing.T) {
	m := matrix.New([]*diff.Report{reportOf("a", "")}, "b")
	markdown := m.Markdown()
	if m.Verdict != diff.Incomplete || !strings.Contains(markdown, "| selectors | not checked |") {
		t.Errorf("%s:\n%s", m.Verdict, markdown)
	}
}

func TestAFindingOnAZeroSizeTypeIsInItsOwnRowAlone(t *testing.T) {
	r := reportOf("a", "")
	r.Divergences = []diff.Finding{{Check: diff.CheckDecode, ZeroSize: true, Title: "<b>"}}
	m := matrix.New([]*diff.Report{r})
	for _, row := range []string{"| decoding | agrees |", "| zero-size types | [1 finding]"} {
		if !strings.Contains(m.Markdown(), row) {
			t.Errorf("it lacks %s:\n%s", row, m.Markdown())
		}
	}
	if page := string(testenv.Must(m.HTML())); !strings.Contains(page, "&lt;b&gt;") {
		t.Error(page)
	}
}
