package contracts

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/abicheck/internal/common/abijson"
	"example.com/abicheck/internal/dev/testenv"
)

func TestFindingsAreRankedByWhatCouldFollow(t *testing.T) {
	r := auditOne(t, assembled("C", "function a(address)", "4 CALLDATALOAD POP",
		"function b(uint256)", "hash-calldata 0 MSTORE 32 0 RETURN", "function c(uint256)", "hash-calldata 0 0 LOG1",
		"function d(uint256)", "hash-calldata 0 MSTORE"+callOut, "function e(uint256)", mark), Options{})
	order := ""
	for _, f := range r.Findings {
		order += f.Function[:1]
	}
	if order != "edcba" {
		t.Errorf("%s: %q", order, summary(r))
	}
}

func heirs() []*abijson.Contract {
	return []*abijson.Contract{assembled("A", "function f(uint256)", mark),
		assembled("B", "function g()", "", "function f(uint256)", mark),
		assembled("Own", "function f(uint256)", "CALLER POP"+mark)}
}

func TestSharedCodeIsSaidOnce(t *testing.T) {
	r := audit(t, heirs(), Options{})
	if len(r.Findings) != 2 || len(r.Findings[0].AlsoIn) != 1 || r.Findings[0].AlsoIn[0].Contract != "B" {
		t.Errorf("%+v", r.Findings)
	}
	r = auditOne(t, assembled("C", "function f(address)", "4 CALLDATALOAD POP", "function g(bool)", "4 CALLDATALOAD POP"),
		Options{})
	if len(r.Findings) != 1 || len(r.Findings[0].Functions) != 2 {
		t.Errorf("%+v", r.Findings)
	}
}

func TestAKnownListCoversOnlyItsOwn(t *testing.T) {
	entry := func(contract, cause string) string {
		return `{"contract":"` + contract + `","functions":["f(uint256)"],"kind":"malleable","causes":["` + cause +
			`"],"partsIn":"storage"}`
	}
	a, b := entry("A", "trailing bytes"), entry("B", "trailing bytes")
	for entries, want := range map[string][2]int{
		a + "," + b: {0, 0}, a: {1, 0}, a + "," + entry("B", "a moved block"): {1, 1},
		a + "," + strings.Replace(b, "storage", "logs", 1): {1, 1},
	} {
		r := audit(t, heirs()[:2], Options{})
		r.Mark(testenv.Must(ParseKnown([]byte(`{"abidiffContractKnown":1,"findings":[` + entries + `]}`))))
		if got := [2]int{r.New(), len(r.Gone)}; got != want {
			t.Errorf("%s: %d are new and gone", entries, got)
		}
	}
	r := audit(t, heirs(), Options{})
	if r.Mark(testenv.Must(ParseKnown(testenv.Must(r.KnownFile())))); r.New() > 0 || r.Gone != nil {
		t.Errorf("a report's own list leaves %d new, and %q gone", r.New(), r.Gone)
	}
}

func sarifOf(t *testing.T, r *Report) (log sarifLog) {
	if err := json.Unmarshal(testenv.Must(r.SARIF()), &log); err != nil {
		t.Fatal(err)
	}
	return log
}

func TestSARIFPointsToTheFunctionUnderHardhat3(t *testing.T) {
	const function = "function f(uint256) external { g(); }"
	const source = "contract C {\n    function fa() external {}\n    " + function + "\n}\n"
	for name, path := range map[string]string{
		"project/contracts/C.sol": "contracts/C.sol", "npm/@a/b@1.0.0/C.sol": "node_modules/@a/b/C.sol",
	} {
		t.Chdir(t.TempDir())
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		testenv.WriteFile(t, path, []byte(source))
		c := flaws[0].contract()
		c.Source, c.Runtime.SourceMap = name, "0:"+strconv.Itoa(len(source)-1)+":0;17:25;;"+
			strconv.Itoa(strings.Index(source, function))+":"+strconv.Itoa(len(function))
		log := sarifOf(t, auditOne(t, c, Options{}))
		at := log.Runs[0].Results[0].Locations[0].Physical
		if at.Artifact.URI != path || at.Region != (sarifRegion{3, 5, 3, 15}) || log.Schema == "" {
			t.Errorf("%+v", at)
		}
	}
	for _, kind := range kinds {
		if !slices.ContainsFunc(sarifRules, func(r sarifRule) bool { return r.ID == kind && r.Help.Text != "" }) {
			t.Errorf("%s has no rule", kind)
		}
	}
}
