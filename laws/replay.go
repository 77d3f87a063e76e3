package laws

import (
	"fmt"
	"iter"
	"slices"
	"strconv"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/core/exhibit"
	"example.com/abicheck/laws/internal/bounded"
	"example.com/abicheck/model"
)

// Replay is [ReplayCase] for a case in the notation. An argument list is written as f(a,b).
func Replay(cfg Config, typeText, valueText string) (*Result, error) {
	if err := cfg.normalize(); err != nil {
		return nil, err
	}
	n, v, err := exhibit.ParseCase(cfg.Rules, cfg.WordBits, typeText, valueText)
	if err != nil {
		return nil, err
	}
	return ReplayCase(cfg, enum.Case{Type: n.Type(), Value: v})
}

// ReplayCase checks the configured laws on one case. With no law named, it checks those whose
// hypotheses the case meets. It ignores the bounds, and takes no law that has a scope of its own.
func ReplayCase(cfg Config, c enum.Case) (*Result, error) {
	cfg.Method, cfg.Bounds = Direct, enum.Bounds{}
	if err := cfg.normalize(); err != nil {
		return nil, err
	}
	laws, err := selectLaws(cfg.Laws, cfg.Rules.Dialect)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(laws, func(l Law) bool { return l.OwnScope }); i >= 0 && len(cfg.Laws) > 0 {
		return nil, fmt.Errorf("%s has a scope of its own, and takes no single case", laws[i].Name)
	}
	codec, err := model.New(cfg.Rules, cfg.WordBits)
	if err != nil {
		return nil, err
	}
	n, err := codec.Compile(c.Type)
	if err != nil {
		return nil, err
	}
	r, v := &run{cfg: cfg, codec: codec}, c.Value
	checker := bounded.NewChecker(boundedAmong(laws), r.caseOptions())
	checker.Prefixes = bounded.LongestPrefix / v.Nodes()
	direct := &DirectRun{Depth: n.Type().Depth(), Counted: 1, Visited: 1}
	leftOut := checker.Check(n, &v)
	if leftOut {
		direct.LeftOut = 1
	}
	result := newResult(replayScope(&cfg, n, &v), nil)
	result.Laws = r.partOfCases(checker, func(law *LawResult, n uint64) { law.Direct = n }, asItIs).Laws
	result.Laws = slices.DeleteFunc(result.Laws, func(l LawResult) bool {
		return len(cfg.Laws) == 0 && l.Direct == 0 && l.Name != bounded.T1.Name
	})
	result.Methods.Direct, result.Work, result.Run.Workers = direct, &Work{}, 1
	result.conclude()
	return result, nil
}

func replayScope(cfg *Config, n *model.Node, v *model.Value) Scope {
	scope := rulesScope(cfg)
	scope.Types, scope.Cases, scope.Depth = "1", "1", strconv.Itoa(n.Type().Depth())
	typeText, valueText := cfg.Rules.Dialect.FormatShort(n.Type(), v)
	scope.Only = typeText + " = " + valueText
	return scope
}

// SampleCases checks those of the configured laws that speak of one case, on each of the cases. It returns
// their counts, as Sampled, and their smallest counterexamples. A case that does not compile is an error.
//
// Deprecated: Only abicheck itself needs this.
func SampleCases(cfg Config, cases iter.Seq[enum.Case]) ([]LawResult, error) {
	laws, err := selectLaws(cfg.Laws, cfg.Rules.Dialect)
	if err != nil {
		return nil, err
	}
	cfg.Bounds = enum.Bounds{}
	r := &run{cfg: cfg}
	if r.codec, err = model.New(cfg.Rules, cfg.WordBits); err != nil {
		return nil, err
	}
	checker := bounded.NewChecker(boundedAmong(laws), r.caseOptions())
	for c := range cases {
		n, err := r.codec.Compile(c.Type)
		if err != nil {
			return nil, err
		}
		checker.Check(n, &c.Value)
	}
	return r.partOfCases(checker, func(law *LawResult, n uint64) { law.Sampled = n }, asItIs).Laws, nil
}
