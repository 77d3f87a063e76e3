package contracts

import (
	"encoding/json"
	"fmt"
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
	r = auditOne(t, assembled("C", "function f(address)", "4 CALLDATALOAD POP",
		"function g(bool)", "4 CALLDATALOAD POP"), Options{})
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
		r := audit(t, heirs()[:2], Options{Known: knownList(1, entries)})
		if got := [2]int{r.New(), len(r.Gone)}; got != want {
			t.Errorf("%s: %d are new and gone", entries, got)
		}
	}
	own := testenv.Must(ParseKnown(testenv.Must(audit(t, heirs(), Options{}).KnownFile())))
	if r := audit(t, heirs(), Options{Known: own}); r.New() > 0 || r.Gone != nil {
		t.Errorf("a report's own list leaves %d new, and %q gone", r.New(), r.Gone)
	}
}

func knownList(format int, entries string) Known {
	return testenv.Must(ParseKnown(fmt.Appendf(nil, `{"abidiffContractKnown":%d,"findings":[%s]}`, format, entries)))
}

func TestAListOfFormat1KeepsMatching(t *testing.T) {
	c := assembled("C", "function f(address)", "4 CALLDATALOAD POP", "function g(bool)", "4 CALLDATALOAD POP")
	const entry = `{"contract":"C","functions":["f(address)"],"kind":"lenient","causes":["a dirty value"]}`
	r := auditOne(t, c, Options{Known: knownList(1, entry)})
	if r.New() > 0 || !slices.Equal(r.Widened, []string{"C.g(bool)"}) || !strings.Contains(r.Text(), "format 1") {
		t.Error(r.Text())
	}
	if r := auditOne(t, c, Options{Known: knownList(2, entry)}); r.New() != 1 {
		t.Error("an entry of format 2 covers a function that it does not list")
	}
	for formerName, text := range map[string]string{
		"compilerOutput": `{"contractName":"C","compilerOutput":{"abi":["function f(address) payable"],
			"evm":{"deployedBytecode":{"object":"%s"}}}}`,
		"answer": `{"name":"C","abi":["function f(address) payable"],"deployed_bytecode":"%s"}`,
	} {
		renamed := testenv.Must(abijson.Decode("answer.json", fmt.Appendf(nil, text, c.Runtime.Text)))
		r := audit(t, renamed, Options{Known: knownList(1, strings.Replace(entry, "C", formerName, 1))})
		if len(r.Findings) != 1 || r.New() > 0 || r.Gone != nil {
			t.Errorf("%s: %s", formerName, r.Text())
		}
	}
}

func TestCopiedDirtIsSaidOnceAndRankedLow(t *testing.T) {
	const copies = "4 CALLDATALOAD 0 SSTORE"
	r := auditOne(t, assembled("C", "function a(address)", copies, "function b(address)", copies,
		"function keyed(address)", "1 4 CALLDATALOAD SSTORE",
		"function hashed(address)", copies+" hash-argument 1 SSTORE"), Options{})
	var got []string
	for _, f := range r.Findings[:3] {
		got = append(got, fmt.Sprint(entryOf(f).Functions, strings.Contains(f.Title, "copied")))
	}
	const want = "[keyed(address)] false; [hashed(address)] false; [a(address) b(address)] true"
	if strings.Join(got, "; ") != want {
		t.Errorf("%q", got)
	}
}

func TestDirtThatIsPassedOnIsPartOfTheLenientFinding(t *testing.T) {
	r := auditOne(t, assembled("C", "function calls(address)", "4 CALLDATALOAD 0 MSTORE"+callOut,
		"function logs(address)", "4 CALLDATALOAD 0 MSTORE 32 0 LOG0"), Options{})
	if f := r.Findings[0]; len(r.Findings) != 1 || f.Kind != Lenient || !strings.HasSuffix(f.Detail, "calls, logs.") {
		t.Error(r.Markdown())
	}
}

func TestTheBytesAfterAnEmptyStringArePadding(t *testing.T) {
	const ifEmpty = `4 CALLDATALOAD DUP1 CALLDATASIZE GT require
		4 ADD DUP1 CALLDATALOAD ISZERO require 32 ADD CALLDATALOAD 255 NOT AND `
	for store, isCopied := range map[string]bool{"0 SSTORE": true, "3 MUL 0 SSTORE": false} {
		f := auditOne(t, assembled("C", "function f(string)", ifEmpty+store), Options{}).Findings[0]
		isCalledPadding := slices.Equal(f.Causes, []Cause{Padding}) && strings.Contains(f.Title, "copied")
		if f.Kind != Malleable || isCalledPadding != isCopied {
			t.Errorf("%s: %s %q", store, f.Title, f.Causes)
		}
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
