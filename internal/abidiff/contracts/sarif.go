package contracts

import (
	"cmp"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/laws"
	"example.com/abicheck/model"
)

// These are the parts of SARIF 2.1.0 that code scanning needs.
type (
	sarifLog struct {
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		Invocations []sarifInvocation `json:"invocations"`
		Results     []sarifResult     `json:"results"`
	}
	sarifDriver struct {
		Name    string      `json:"name"`
		Version string      `json:"version"`
		Rules   []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID          Kind      `json:"id"`
		Description sarifText `json:"shortDescription"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
	sarifInvocation struct {
		Successful bool        `json:"executionSuccessful"`
		Notes      []sarifNote `json:"toolExecutionNotifications"`
	}
	sarifNote struct {
		Level   string    `json:"level"`
		Message sarifText `json:"message"`
	}
	sarifResult struct {
		Rule Kind `json:"ruleId"`
		sarifNote
		Locations    []sarifLocation   `json:"locations"`
		Fingerprints map[string]string `json:"partialFingerprints"`
		Baseline     string            `json:"baselineState"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region struct {
				Line int `json:"startLine"`
			} `json:"region"`
		} `json:"physicalLocation"`
	}
)

var sarifRules = []sarifRule{
	{Malleable, sarifText{"The same arguments give another outcome."}},
	{Undispatched, sarifText{"The code does not dispatch a function of the ABI."}},
	{Payable, sarifText{"A function that is not payable takes value."}},
	{Lenient, sarifText{"The code accepts what solc refuses for memory parameters."}},
}

// In a message, SARIF reads brackets as links and braces as placeholders.
var sarifEscapes = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

// SARIF returns report.sarif.
func (r *Report) SARIF() ([]byte, error) {
	run := sarifRun{Results: []sarifResult{}, Invocations: []sarifInvocation{{r.Incomplete == nil,
		[]sarifNote{{"note", sarifText{sarifEscapes.Replace(r.scope() + " " + r.conclusion())}}}}}}
	run.Tool.Driver = sarifDriver{"abidiff", laws.Version, slices.Clone(sarifRules)}
	for _, f := range r.Findings {
		var at sarifLocation
		at.Physical.Artifact.URI = (&url.URL{Path: filepath.ToSlash(cmp.Or(f.Source, f.File))}).String()
		at.Physical.Region.Line = 1 // an artifact need not have a source map
		text := fmt.Sprintf("%s: %s %s See %s.", f.place(), f.Title, f.Detail, f.Test)
		result := sarifResult{f.Kind, sarifNote{"warning", sarifText{sarifEscapes.Replace(text)}}, []sarifLocation{at},
			map[string]string{"abidiff/v1": fmt.Sprintf("%.16x", model.Keccak(fmt.Sprint(entryOf(f))))}, "new"}
		if f.Kind == Lenient || f.Causes[0] == Forwarder {
			result.Level = "note"
		}
		if f.Known {
			result.Baseline = "unchanged"
		}
		run.Results = append(run.Results, result)
	}
	return markup.JSON(sarifLog{"2.1.0", []sarifRun{run}})
}
