package audit_test

import (
	"context"
	"strings"
	"testing"

	"example.com/abicheck/internal/abicheck/audit"
	"example.com/abicheck/internal/common/abijson"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/laws"
	"example.com/abicheck/model"
)

func auditOf(ctx context.Context, rules model.Rules, abi string) *audit.Report {
	report := audit.New(rules.Codec(), "")
	report.AddContracts(ctx, &abijson.Set{Contracts: testenv.Must(abijson.Decode("Token.json", []byte(abi)))})
	return report
}

const oneFunction = `["function set(bool on)"]`

func TestASoundFunctionHoldsAndShowsItsOtherWires(t *testing.T) {
	report := auditOf(t.Context(), model.Solidity.Rules(), oneFunction)
	if report.Verdict != laws.Holds || len(report.Sources[0].Items[0].Malleable) == 0 {
		t.Error(report.Document(true).Text())
	}
}

func TestTwoFunctionsWithOneSelectorCollide(t *testing.T) {
	report := auditOf(t.Context(), model.Solidity.Rules(),
		`["function burn(uint256)", "function collate_propagate_storage(bytes16)"]`)
	if report.Verdict != laws.Violated || !strings.Contains(report.Document(false).Text(), "0x42966c68") {
		t.Error(report.Document(false).Text())
	}
}

func TestFaultyRulesAreViolatedOnTheContractsOwnTypes(t *testing.T) {
	rules := model.Solidity.Rules()
	rules.Bool.Decode = func(r *model.Reader, at int) { r.Atom(at).Clear() }
	if report := auditOf(t.Context(), rules, oneFunction); report.Verdict != laws.Violated {
		t.Error(report.Document(false).Text())
	}
}

func TestAStoppedAuditIsIncomplete(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	stop()
	if report := auditOf(ctx, model.Solidity.Rules(), oneFunction); report.Verdict != laws.Incomplete {
		t.Error(report.Document(false).Text())
	}
}
