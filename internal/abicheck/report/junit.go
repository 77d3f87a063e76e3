package report

import (
	"encoding/xml"
	"fmt"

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
		Time: fmt.Sprintf("%.3f", r.Run.Seconds)}
	blocks := markup.Group{causes(r), whatIsProved(r), account(r)}
	suite.Out = markup.Document{Blocks: blocks, Conclusion: Conclusion(r)}.Text()
	suite.Properties = properties("", account(r))
	// The laws share their runs, so each gets an equal share of the time.
	share := fmt.Sprintf("%.3f", r.Run.Seconds/float64(len(r.Laws)))
	for i := range r.Laws {
		law := &r.Laws[i]
		// GitLab shows a test's own output, and neither the suite's nor its properties.
		var details markup.Document
		details.Blocks.Add(lawCard(r, law), table(r, *law), markup.Chapter("Scope", scope(r)))
		if isRed(law) {
			details.Blocks.Add(causes(r))
		}
		c := junitCase{Name: law.Name, Class: suite.Name, Time: share}
		problem := &junitProblem{verdict(law), details.Text()}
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
			Error: &junitProblem{Conclusion(r), markup.TextOf(causes(r))}})
		suite.Tests, suite.Errors = suite.Tests+1, 1
	}
	data, err := xml.MarshalIndent(struct {
		XMLName xml.Name `xml:"testsuites"`
		Suite   junitSuite
	}{Suite: suite}, "", "  ")
	return append([]byte(xml.Header), append(data, '\n')...), err
}

// properties names each fact by its chapter and its label, and each item by its chapter and its number.
func properties(chapter string, blocks markup.Group) (all []junitProperty) {
	for _, block := range blocks {
		switch block := block.(type) {
		case markup.Group:
			all = append(all, properties(chapter, block)...)
		case markup.Section:
			all = append(all, properties(block.Title, block.Blocks)...)
		case markup.Facts:
			for _, f := range block {
				all = append(all, junitProperty{chapter + ": " + f.Label, f.Line.String()})
			}
		case markup.List:
			for i, item := range block.Items {
				all = append(all, junitProperty{fmt.Sprintf("%s: %d", chapter, i+1), item.String()})
			}
		}
	}
	return all
}
