package report_test

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"html"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"example.com/abicheck/internal/abicheck/prove"
	"example.com/abicheck/internal/abicheck/report"
	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/laws"
	"example.com/abicheck/model"
)

func example(name string) testenv.Example {
	for _, e := range testenv.Examples() {
		if e.Name == name {
			return e
		}
	}
	panic("there is no example " + name)
}

func proofOf(t *testing.T, source string) *laws.Result {
	change := interp.Change{Files: []interp.File{{Name: "rules.go", Text: source}}, Function: "Change"}
	rules := testenv.Must(testenv.Must(interp.Load(interp.Stock(), change)).Rules(model.Solcore))
	o := prove.Options{Config: laws.Default(model.Solcore), Source: rules, MaxParts: 2,
		Solver: testenv.Must(smt.Find(testenv.Tool(t, "z3")))}
	o.Rules, o.RulesFile = rules.Mixed(), "rules.go"
	return testenv.Must(prove.Run(t.Context(), o))
}

// readable is what a person sees of a format, less its line breaks.
func readable(r *laws.Result, format string) string {
	text := render(r, format)
	switch format {
	case "html", "junit":
		text = html.UnescapeString(text)
	case "markdown":
		text = strings.ReplaceAll(text, `\`, "")
	}
	return strings.Join(strings.Fields(text), " ")
}

var formatsForPeople = []string{"text", "markdown", "html", "junit"}

func requireInOrder(t *testing.T, r *laws.Result, parts ...string) {
	t.Helper()
	for _, format := range formatsForPeople {
		rest := readable(r, format)
		var found bool
		for _, part := range parts {
			if _, rest, found = strings.Cut(rest, part); !found {
				t.Errorf("%s lacks %q, or has it too early", format, part)
				break
			}
		}
	}
}

func requireValid(t *testing.T, r *laws.Result) {
	t.Helper()
	schema := testenv.Must(jsonschema.NewCompiler().Compile(testenv.Root("docs", "report.schema.json")))
	report := testenv.Must(jsonschema.UnmarshalJSON(strings.NewReader(render(r, "json"))))
	if err := schema.Validate(report); err != nil {
		t.Error(err)
	}
}

func TestAProofIsTheSpecificationOfItsLayout(t *testing.T) {
	source := example("null-offset").Source + "\n// <script>x</script> \x1b[2J ``` \u202e\n"
	r := proofOf(t, source)
	requireValid(t, r)
	requireInOrder(t, r, "Theorem", "decode(encode v) = v", "array-length", "Changed rules", "Layout of array",
		"when n = 0", "| null |", "In stock solcore", "| offset | … | n | n heads | tails |",
		fmt.Sprintf("%x", sha256.Sum256([]byte(source))), "w.Null(at)", "Unchanged rules", "Layout of sum", "Trusted")
	text := render(r, "text")
	_, text, _ = strings.Cut(text, "How to read the layouts")
	text, _, _ = strings.Cut(text, "\nLaws\n")
	testenv.Golden(t, "specification.txt", text)
	for _, format := range formatsForPeople {
		if text := render(r, format); strings.ContainsAny(text, "\x1b\u202e") || strings.Contains(text, "GtUint64") {
			t.Errorf("%s has a hidden character, or a condition of the stock source", format)
		}
	}
	if page := render(r, "html"); strings.Contains(page, "<script") || strings.Count(page, `<svg class="strip"`) < 15 {
		t.Error("the page has a script, or too few pictures")
	}
	merged := testenv.Must(laws.Merge(testenv.Must(laws.ParseResult([]byte(render(r, "json"))))))
	if render(merged, "html") != render(r, "html") {
		t.Error("the JSON has lost some of the report")
	}
}

func TestTheListOfLenienciesIsCalledWholeOnlyWhereItIs(t *testing.T) {
	r := proofOf(t, `package rules

import "example.com/abicheck/model"

func Change(r *model.Rules) {
	stock := r.Enum.Decode
	r.Enum.Decode = func(r *model.Reader, at int) {
		if r.Branches() == 2 && !r.Frame().Dynamic && !r.IsTag(at, 0) && !r.IsTag(at, 1) {
			r.Lenient(model.BoolWord, at)
		}
		stock(r, at)
	}
}`)
	requireInOrder(t, r, "With at most 2 members or constructors, nothing else gets through", "Layout of enum",
		"rules.go:9", "(bool)", "In stock solcore")

	r.Proof.Specification.Forms = []laws.FormLayout{{Form: "enum", Layout: laws.Layout{Missing: "Too many paths."}}}
	requireInOrder(t, r, "More may get through than is listed", "Too many paths.")
	if strings.Contains(readable(r, "text"), "asks for no leniency") {
		t.Error("a decoder that was not followed to its end is said to ask for nothing")
	}
}

func TestARedProofOpensWithItsCauseOnce(t *testing.T) {
	testenv.Slow(t)
	r := proofOf(t, example("null-offset").Faulty)
	requireValid(t, r)
	summary, _, _ := strings.Cut(readable(r, "text"), "The theorem that was to be proved")
	if !strings.HasPrefix(summary, "VIOLATED") || len(r.Causes) != 1 || !strings.Contains(summary, ", at rules.go:") ||
		strings.Count(summary, "Smallest counterexample") != 1 ||
		strings.Count(readable(r, "text"), r.Causes[0].Says) != 1 {
		t.Error(summary)
	}
}

// released is a proof from before reports had layouts or causes.
func released() *laws.Result {
	text := testenv.Must(os.ReadFile("testdata/released-proof.json"))
	return testenv.Must(laws.Merge(testenv.Must(laws.ParseResult(text))))
}

func TestAReleasedProofStillRenders(t *testing.T) {
	r := released()
	requireValid(t, r)
	requireInOrder(t, r, "The theorem that was to be proved", "fewer than 2^W elements", "Step for array", "Trusted")
	requireInOrder(t, r, r.Laws[0].Counterexample.Value)
}

func TestCausesAndLeanInEveryFormat(t *testing.T) {
	r := released()
	r.Causes = []laws.Cause{{Rule: "Array.Encode", Where: "<b>.go:7", Says: "It cuts n.",
		Laws: []string{r.Laws[0].Name}}}
	requireInOrder(t, r, "What went wrong", "Array.Encode, at <b>.go:7", "It cuts n.", "A real case violates 1 law.")

	r = released()
	r.Laws[0].Counterexample, r.Laws[0].FailedSteps = nil, 0
	r.AddLean(&laws.LeanProof{Accepted: true, Version: "4.1", Project: "out", Theorems: []string{"Abi.t"}, Guards: 9,
		ByHand: []string{"Abi/Hand/Enum.lean"}, NotCovered: []string{"The byte wire."}})
	requireValid(t, r)
	requireInOrder(t, r, "Lean 4.1 accepted the project in out.", "The byte wire.", "Abi/Hand/Enum.lean", "Abi.t",
		"on 9 encodings")
	r.AddLean(&laws.LeanProof{Project: "out", Failures: []laws.LeanFailure{{Where: "r.go:3", Says: "It fails."}}})
	requireValid(t, r)
	requireInOrder(t, r, "Lean did not accept the project in out.", "r.go:3", "It fails.")
	if !strings.HasPrefix(report.Conclusion(r), "INCOMPLETE: Lean") || !strings.Contains(render(r, "junit"), "<error") {
		t.Error(report.Conclusion(r))
	}
}

type schemaNode struct {
	Ref        string                 `json:"$ref"`
	Properties map[string]*schemaNode `json:"properties"`
	Items      *schemaNode            `json:"items"`
	Defs       map[string]*schemaNode `json:"$defs"`
}

// A report may have fields that the schema lacks and still be valid, so validation cannot find one that was left out.
func TestTheSchemaHasEveryField(t *testing.T) {
	var root schemaNode
	data := testenv.Must(os.ReadFile(testenv.Root("docs", "report.schema.json")))
	if err := json.Unmarshal(data, &root); err != nil {
		t.Fatal(err)
	}
	var walk func(path string, typ reflect.Type, node *schemaNode)
	walk = func(path string, typ reflect.Type, node *schemaNode) {
		switch {
		case node == nil:
			t.Errorf("docs/report.schema.json lacks %s", path)
		case node.Ref != "":
			walk(path, typ, root.Defs[strings.TrimPrefix(node.Ref, "#/$defs/")])
		case typ.Kind() == reflect.Pointer:
			walk(path, typ.Elem(), node)
		case typ.Kind() == reflect.Slice:
			walk(path+"[]", typ.Elem(), node.Items)
		case typ.Kind() == reflect.Struct:
			for _, field := range reflect.VisibleFields(typ) {
				if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
					walk(path+"."+name, field.Type, node.Properties[name])
				}
			}
		}
	}
	walk("", reflect.TypeFor[laws.Result](), &root)
}
