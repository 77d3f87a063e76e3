package contracts

import (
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
		Schema  string     `json:"$schema"`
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
		Full        sarifText `json:"fullDescription"`
		Help        sarifText `json:"help"`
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
	sarifRegion struct {
		Line      int `json:"startLine"`
		Column    int `json:"startColumn"`
		EndLine   int `json:"endLine"`
		EndColumn int `json:"endColumn"`
	}
	sarifLocation struct {
		Physical struct {
			Artifact struct {
				URI string `json:"uri"`
			} `json:"artifactLocation"`
			Region sarifRegion `json:"region"`
		} `json:"physicalLocation"`
	}
)

const sarifSchema = "https://json.schemastore.org/sarif-2.1.0.json"

var sarifRules = []sarifRule{
	{Malleable, sarifText{"The same arguments give another outcome."},
		sarifText{"Two wires that decode to the same arguments give other storage, calls, logs or return data."},
		sarifText{"Hash, sign and forward abi.encode of the arguments, and read no fixed place in msg.data."}},
	{Collision, sarifText{"Two argument lists reach one hash."},
		sarifText{"Two operands of no fixed length are packed side by side, so the boundary between them can move."},
		sarifText{"Use abi.encode in place of abi.encodePacked, or hash each operand first."}},
	{Undispatched, sarifText{"The code does not dispatch a function of the ABI."},
		sarifText{"A call of a function that the ABI lists is treated as one with any other selector is."},
		sarifText{"Check that the ABI and the bytecode come from one build."}},
	{Payable, sarifText{"A function that is not payable takes value."},
		sarifText{"The ABI says that the function is not payable, and a call with value succeeds."},
		sarifText{"Refuse value in the function, or mark it as payable."}},
	{Lenient, sarifText{"The code accepts what solc refuses for memory parameters."},
		sarifText{"The code accepts a wire with a dirty value, a wrapped offset or a missing end."},
		sarifText{"Check that nothing identifies a call by its bytes, or decodes it with another decoder."}},
}

// maxSARIFResults is the most that GitHub takes in one run.
const maxSARIFResults = 25_000

// In a message, SARIF reads brackets as links and braces as placeholders.
var sarifEscapes = strings.NewReplacer(`\`, `\\`, "[", `\[`, "]", `\]`, "{", "{{", "}", "}}")

// SARIF returns report.sarif.
func (r *Report) SARIF() ([]byte, error) {
	run := sarifRun{Results: []sarifResult{}, Invocations: []sarifInvocation{{r.Incomplete == nil,
		[]sarifNote{{"note", sarifText{sarifEscapes.Replace(r.scope() + " " + r.conclusion())}}}}}}
	run.Tool.Driver = sarifDriver{"abidiff", laws.Version, slices.Clone(sarifRules)}
	files := sourceFiles{}
	for _, f := range r.Findings[:min(len(r.Findings), maxSARIFResults)] {
		var at sarifLocation
		place := files.locate(f)
		uri := url.URL{Path: filepath.ToSlash(place.path)}
		if filepath.IsAbs(place.path) {
			uri.Scheme = "file"
		}
		at.Physical.Artifact.URI = uri.String()
		at.Physical.Region = sarifRegion{place.line, place.column, place.line, place.endColumn}
		text := fmt.Sprintf("%s: %s %s See %s.", f.place(), f.Title, f.Detail, f.Test)
		if len(f.MadeUp) > 0 {
			text += " It rests on made-up state."
		}
		// GitHub tells one alert from another by the first of these alone.
		hash := fmt.Sprintf("%.16x", model.Keccak(fmt.Sprint(entryOf(f))))
		fingerprints := map[string]string{"primaryLocationLineHash": hash, "abidiff/v1": hash}
		result := sarifResult{f.Kind, sarifNote{"warning", sarifText{sarifEscapes.Replace(text)}}, []sarifLocation{at},
			fingerprints, "new"}
		if f.isContractWide() || f.isCopied {
			result.Level = "note"
		}
		if f.Known {
			result.Baseline = "unchanged"
		}
		run.Results = append(run.Results, result)
	}
	return markup.JSON(sarifLog{sarifSchema, "2.1.0", []sarifRun{run}})
}
