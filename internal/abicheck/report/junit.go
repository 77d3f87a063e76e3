package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"slices"

	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/laws"
)

type junitSuite struct {
	XMLName    xml.Name        `xml:"testsuite"`
	Name       string          `xml:"name,attr"`
	Tests      int             `xml:"tests,attr"`
	Failures   int             `xml:"failures,attr"`
	Errors     int             `xml:"errors,attr"`
	Skipped    int             `xml:"skipped,attr"`
	Time       string          `xml:"time,attr"`
	Properties []junitProperty `xml:"properties>property"`
	Cases      []junitCase     `xml:"testcase"`
	Out        string          `xml:"system-out"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Time    string        `xml:"time,attr"`
	Failure *junitProblem `xml:"failure"`
	Error   *junitProblem `xml:"error"`
	Skipped *junitProblem `xml:"skipped"`
	Out     string        `xml:"system-out,omitempty"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func junit(r *laws.Result) ([]byte, error) {
	suite := junitSuite{Name: "abicheck." + r.Scope.Dialect.String(), Tests: len(r.Laws),
		Time: fmt.Sprintf("%.3f", r.Run.Seconds),
		Out:  sectionsText(r, withoutLaws(outline(r))...) + "\n" + Conclusion(r)}
	for _, s := range account(r) {
		for i, f := range s.Facts {
			suite.Properties = append(suite.Properties,
				junitProperty{s.Title + ": " + cmp.Or(f.Label, fmt.Sprint(i+1)), f.Text})
		}
	}
	// The laws share their runs, so each gets an equal share of the time.
	share, rows := fmt.Sprintf("%.3f", r.Run.Seconds/float64(len(r.Laws))), table(r)
	for i := range r.Laws {
		law := &r.Laws[i]
		// GitLab shows a test's own output, and neither the suite's nor its properties.
		details := lawText(r, law) + "\n" + markup.Table("", [][]string{rows[0], rows[i+1]}) +
			"\nScope\n" + factsText(scope(r))
		if law.Verdict == laws.Violated || law.Verdict == laws.Incomplete {
			details += sectionsText(r, causes(r))
		}
		c, problem := junitCase{Name: law.Name, Class: suite.Name, Time: share}, &junitProblem{verdict(law), details}
		switch law.Verdict {
		case laws.Holds, laws.Witnessed, laws.Proved:
			c.Out = problem.Text
		case laws.Violated:
			problem.Message = "violated by " + law.Counterexample.Type + " = " + law.Counterexample.Value
			c.Failure, suite.Failures = problem, suite.Failures+1
		case laws.Partial, laws.Inapplicable: // a shard alone passes nothing
			c.Skipped, suite.Skipped = problem, suite.Skipped+1
		default:
			c.Error, suite.Errors = problem, suite.Errors+1
		}
		suite.Cases = append(suite.Cases, c)
	}
	// Every law that is listed can pass in a merge with a shard missing, or in a proof that Lean rejects.
	if r.Verdict == laws.Incomplete && suite.Errors == 0 {
		suite.Cases = append(suite.Cases, junitCase{Name: "run", Class: suite.Name, Time: "0",
			Error: &junitProblem{Conclusion(r), sectionsText(r, causes(r))}})
		suite.Tests, suite.Errors = suite.Tests+1, 1
	}
	data, err := xml.MarshalIndent(struct {
		XMLName xml.Name `xml:"testsuites"`
		Suite   junitSuite
	}{Suite: suite}, "", "  ")
	return append([]byte(xml.Header), append(data, '\n')...), err
}

// withoutLaws leaves out what the test cases say.
func withoutLaws(sections []section) []section {
	return slices.DeleteFunc(sections, func(s section) bool { return s.Laws != nil || s.Table != nil })
}
