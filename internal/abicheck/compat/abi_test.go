package compat

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/abicheck/internal/common/abijson"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

// A release is the text of each file in a folder.
type release map[string]string

func (files release) read(t *testing.T) Version {
	dir := t.TempDir()
	for name, text := range files {
		testenv.WriteFile(t, filepath.Join(dir, name), []byte(text))
	}
	return Version{dir, testenv.Must(abijson.Read(dir))}
}

func compareReleases(t *testing.T, before, after release) *Report {
	return ABIs(t.Context(), optionsOf(model.Solidity), before.read(t), after.read(t))
}

func headlines(r *Report) (lines []string) {
	for _, f := range r.Findings {
		lines = append(lines, fmt.Sprint(f.Kind, " ", f.Reader, " ", f.Part, " ", f.Item))
	}
	return lines
}

// The members of getReserveData's result in versions 2 and 3 of Aave.
const (
	reserveV2 = "(uint256 data) configuration,uint128 liquidityIndex,uint128 variableBorrowIndex," +
		"uint128 currentLiquidityRate,uint128 currentVariableBorrowRate,uint128 currentStableBorrowRate," +
		"uint40 lastUpdateTimestamp,address aTokenAddress,address stableDebtTokenAddress," +
		"address variableDebtTokenAddress,address interestRateStrategyAddress,uint8 id"
	reserveV3 = "(uint256 data) configuration,uint128 liquidityIndex,uint128 currentLiquidityRate," +
		"uint128 variableBorrowIndex,uint128 currentVariableBorrowRate,uint128 currentStableBorrowRate," +
		"uint40 lastUpdateTimestamp,uint16 id,address aTokenAddress,address stableDebtTokenAddress," +
		"address variableDebtTokenAddress,address interestRateStrategyAddress,uint128 accruedToTreasury," +
		"uint128 unbacked,uint128 isolationModeTotalDebt"
)

type abiChange struct {
	before, after string
	want          []string
}

var aave = abiChange{
	"function getReserveData(address asset) view returns ((" + reserveV2 + "))",
	"function getReserveData(address asset) view returns ((" + reserveV3 + "))",
	[]string{"misread old return getReserveData(address)", "refused old return getReserveData(address)"}}

var abiChanges = []abiChange{
	aave,
	// ERC20Votes and GovernorPreventLateQuorum, from OpenZeppelin 4.9 to 5.0.
	{"function checkpoints(address,uint32) returns ((uint32 fromBlock,uint224 votes))",
		"function checkpoints(address,uint32) returns ((uint48 _key,uint208 _value))",
		[]string{"refused old return checkpoints(address,uint32)"}},
	{"function lateQuorumVoteExtension() returns (uint64)", "function lateQuorumVoteExtension() returns (uint48)", nil},
	{"receive() external payable\nfallback() external payable", "fallback() external payable", nil},
	{"function f()", "function f()\nfunction g()\nevent E()\nerror X()", nil},
	{"function f() returns (uint256)", "function f() returns (uint8)", nil},
	{"function f() returns (uint256 a)", "function f() returns (uint256 a,string b)", nil},
	{"function f(address a,address b)", "function f(address from,address to)", nil},
	{"function f() view", "function f()", nil},
	{"function f()", "function f() payable", nil},
	{"constructor(uint8 a)\nfunction f()", "constructor(bytes a)\nfunction f()", nil},
	{"function f() returns (uint8)", "function f() returns (uint256)", []string{"refused old return f()"}},
	{"function f() returns (bool)", "function f()", []string{"refused old return f()"}},
	{"function f() returns (uint256)", "function f() returns (string)", []string{"misread old return f()"}},
	{"function f() returns ((uint8 a)[])", "function f() returns ((uint8 a,uint8 b)[])",
		[]string{"misread old return f()"}},
	{"function f(address to,address from)", "function f(address from,address to)",
		[]string{"misread new call f(address,address)"}},
	{"function f38491(uint256)", "function f116643(uint256)", []string{"misread new call f38491(uint256)"}},
	{"function f() payable", "function f()", []string{"refused new call f()"}},
	{"function f((bool a) s,address payable to,(bool b) t) payable",
		"function f((bool a) s,address payable to,(bool b) t)",
		[]string{"refused new call f((bool),address,(bool))"}},
	{"function f(address _from,address _to)", "function f(address from,address to)", nil},
	{"function f(address _from,address _to)", "function f(address to,address from)",
		[]string{"misread new call f(address,address)"}},
	{"function f(uint8 a,(uint8 b,uint8 c) s)", "function f(uint8 c,(uint8 b,uint8 a) s)",
		[]string{"misread new call f(uint8,(uint8,uint8))"}},
	{"error E(uint8 a,uint8 b)", "error E(uint8 a,uint8 b)\nerror E(uint8 b,uint8 a)",
		[]string{"misread old error E(uint8,uint8)"}},
	{"event E((uint8 a,uint8 b) indexed s)", "event E((uint8 x,uint8 y) indexed s)", nil},
	{"error E(uint8 has,uint8 needs)", "error E(uint8 needs,uint8 has)",
		[]string{"misread old error E(uint8,uint8)"}},
	{"event E(address a)", "event E(address indexed a)", []string{"refused old log E(address)"}},
	{"event E(address a)", "event E(address a) anonymous", []string{"refused old log E(address)"}},
	{"event E(address a) anonymous", "event F(address a) anonymous", nil},
	{"event E(address a) anonymous", "event F(address a)", []string{"removed old log E(address)"}},
	{"event E(bool a) anonymous\nevent F(bool a) anonymous", "event F(bool a) anonymous",
		[]string{"removed old log E(bool)"}},
	{"event E(uint8 indexed a,uint8 b)", "event E(uint8 a,uint8 indexed b)",
		[]string{"misread old log E(uint8,uint8)"}},
	{"event E(string indexed a,string b)", "event E(string a,string indexed b)",
		[]string{"misread old log E(string,string)"}},
	{"event E(string indexed a,uint8 b)", "event E(string indexed text,uint8 b)", nil},
	{"event T(uint8 a)\nevent T(uint8 indexed a)", "event T(uint8 indexed a)\nevent T(uint8 a)", nil},
	{"event T(uint8 a)\nevent T(uint8 indexed a)", "event T(uint8 a)", []string{"removed old log T(uint8)"}},
	{"event T(uint8 a)", "event T(uint8 a)\nevent T(uint8 indexed a)", []string{"refused old log T(uint8)"}},
	{"function f(uint8)\nreceive() external payable\nerror X()\nfunction g(uint8 a,uint8 b)",
		"function f(uint16)\nfunction g(uint8 b,uint8 a)", []string{"misread new call g(uint8,uint8)",
			"removed new call f(uint8)", "removed old error X()", "removed new call receive()"}},
}

func (c abiChange) run(t *testing.T) *Report {
	return compareReleases(t, release{"C.abi": c.before}, release{"C.abi": c.after})
}

func TestChangesOfAnABI(t *testing.T) {
	for _, c := range abiChanges {
		r := c.run(t)
		if got := headlines(r); !slices.Equal(got, c.want) || len(r.Undecided) > 0 {
			t.Errorf("%s to %s: got %q %q, want %q", c.before, c.after, got, r.Undecided, c.want)
		}
	}
}

func TestAMisreadNamesTheMemberThatWasTaken(t *testing.T) {
	if text := aave.run(t).Document().Text(); !strings.Contains(text, "old reads the new id as aTokenAddress\n") {
		t.Error(text)
	}
}

func TestContractsArePairedByName(t *testing.T) {
	artifact := func(source, function string) string {
		return fmt.Sprintf(`{"contractName":"I","sourceName":%q,"abi":[{"name":%q,"inputs":[]}]}`, source, function)
	}
	for name, c := range map[string]struct {
		before, after release
		want          []string
		verdict       Verdict
	}{
		"one on each side":   {release{"A.abi": "function f()"}, release{"B.abi": "function f()"}, nil, Safe},
		"nothing to compare": {release{"A.abi": "[]"}, release{"A.abi": "function f()"}, nil, Incomplete},
		"gone": {release{"A.abi": "function f()", "B.abi": "function g()", "Empty.abi": "[]"},
			release{"A.abi": "function f()"}, []string{"removed new contract B"}, Breaking},
		"copies that part": {release{"A.abi": "function f()", "B.abi": "function f()"},
			release{"A.abi": "function f()", "B.abi": "function g()"}, []string{"removed new call f()"}, Breaking},
		"by source": {release{"1.json": artifact("a.sol", "f"), "2.json": artifact("b.sol", "f")},
			release{"1.json": artifact("b.sol", "g"), "2.json": artifact("a.sol", "f")},
			[]string{"removed new call f()"}, Breaking},
		"by no source": {release{"1.json": artifact("a.sol", "f")},
			release{"1.json": artifact("b.sol", "g"), "2.json": artifact("c.sol", "f")}, nil, Incomplete},
		"a file is cut": {release{"A.abi": "function f()", "B.abi": "function g()"},
			release{"A.abi": "function f()", "B.json": `{"abi":[`}, nil, Incomplete},
		"an entry is damaged": {release{"A.abi": "function f()\nfunction g(uint8)"},
			release{"A.abi": "function f()\nfunction g(uint7)"}, nil, Incomplete},
	} {
		r := compareReleases(t, c.before, c.after)
		if got := headlines(r); !slices.Equal(got, c.want) || r.Verdict != c.verdict {
			t.Errorf("%s: got %s %q", name, r.Verdict, got)
		}
	}
}

func TestAKnownFindingCoversOnlyItsOwnChange(t *testing.T) {
	first := abiChange{before: "function f() returns (uint8)", after: "function f() returns (uint16)"}
	known := testenv.Must(ParseKnown(testenv.Must(json.Marshal(first.run(t)))))
	second := abiChange{before: first.before, after: "function f() returns (int8)"}
	for verdict, c := range map[Verdict]abiChange{Safe: first, Breaking: second} {
		r := c.run(t)
		r.Accept(known)
		if r.Verdict != verdict {
			t.Errorf("%s: got %s", c.after, r.Verdict)
		}
	}
}

// safeEvents are those of Safe 1.3.0 that 1.4.1 has with an indexed member.
const safeEvents = `event AddedOwner(address owner)
event ChangedFallbackHandler(address handler)
event ChangedGuard(address guard)
event DisabledModule(address module)
event EnabledModule(address module)
event ExecutionFailure(bytes32 txHash,uint256 payment)
event ExecutionSuccess(bytes32 txHash,uint256 payment)
event RemovedOwner(address owner)`

func compareSafe(t *testing.T) *Report {
	path := testenv.Package(t, "@safe-global/safe-contracts/build/artifacts/contracts/Safe.sol/Safe.json")
	after := Version{path, testenv.Must(abijson.Read(path))}
	return ABIs(t.Context(), optionsOf(model.Solidity), release{"Safe.abi": safeEvents}.read(t), after)
}

func TestTheOldABIOfSafeCannotReadEightLogs(t *testing.T) {
	r := compareSafe(t)
	if len(r.Findings) != 8 || r.count(Refused) != 8 || headlines(r)[0] != "refused old log AddedOwner(address)" {
		t.Errorf("got %q", headlines(r))
	}
}

func TestAHashedStructWhoseMembersSwapIsMisread(t *testing.T) {
	r := abiChange{before: "event E((uint8 a,uint8 b) indexed s)", after: "event E((uint8 b,uint8 a) indexed s)"}.run(t)
	if len(r.Findings) != 1 || r.Findings[0].Kind != Misread || r.Findings[0].NamedRead != "(s: (a: 5, b: 6))" {
		t.Error(r.Document().Text())
	}
}

func TestWhatARightReadMayHideGetsANote(t *testing.T) {
	const takes = `[{"name":"f","inputs":[{"name":"mode","type":"uint8","internalType":%q}]}]`
	for want, c := range map[string]abiChange{
		"has nothing for the old supply": {before: "function f() returns (string name,uint256 supply)",
			after: "function f() returns (string name)"},
		"the new mode is an enum": {before: fmt.Sprintf(takes, "uint8"), after: fmt.Sprintf(takes, "enum Mode")},
		"": {before: "function f() returns (bool a,bool b)",
			after: "function f() returns ((bool a) s,bool b)"},
	} {
		r := c.run(t)
		if notes := strings.Join(r.Notes, ""); !strings.Contains(notes, want) || (notes == "") != (want == "") {
			t.Errorf("%s: got %q", c.after, r.Notes)
		}
	}
}

func TestALibraryFunctionThatIsInNoABIIsCompared(t *testing.T) {
	const (
		library = `{"contractName":"L","abi":[{"name":"g","inputs":[]}]%s}`
		both    = `,"methodIdentifiers":{"g()":"e2179b8e","put(uint256[] storage)":"11223344"}`
	)
	for want, listed := range map[Verdict]string{
		Safe: both, Breaking: `,"methodIdentifiers":{"g()":"e2179b8e"}`, Incomplete: "",
	} {
		r := abiChange{before: fmt.Sprintf(library, both), after: fmt.Sprintf(library, listed)}.run(t)
		if r.Verdict != want || r.Scope.Items != 2 {
			t.Errorf("want %s: %s", want, r.Document().Text())
		}
	}
}

func TestARemovedFunctionNeedsNoValueThatTheRulesAllow(t *testing.T) {
	before, after := release{"C.abi": "function f(uint8[])"}.read(t), release{"C.abi": "function g()"}.read(t)
	for least, want := range map[int]string{1: "([5])", 2: ""} {
		r := ABIs(t.Context(), needingElements(least), before, after)
		if r.count(Removed) != 1 || r.Findings[0].Value != want {
			t.Errorf("with %d elements or more: got %+v", least, r.Findings)
		}
	}
}
