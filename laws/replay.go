package laws

import (
	"fmt"
	"strconv"

	"example.com/abicheck/enum"
	"example.com/abicheck/model"
)

// Replay checks the configured laws on one case, given in the notation. With
// no law named, it checks those whose hypotheses the case meets. It ignores the
// bounds, and takes no law that has a scope of its own.
func Replay(cfg Config, typeText, valueText string) (*Result, error) {
	cfg.Method, cfg.Bounds = Direct, enum.Bounds{}
	if err := cfg.normalize(); err != nil {
		return nil, err
	}
	d := cfg.Rules.Dialect
	laws, err := selectLaws(cfg.Laws, d)
	if err != nil {
		return nil, err
	}
	if own := laws &^ coreLaws; own != 0 && len(cfg.Laws) > 0 {
		return nil, fmt.Errorf("%s has a scope of its own, and takes no single case", (own & -own).law().Name)
	}
	n, v, err := parseCase(cfg.Rules, cfg.WordBits, typeText, valueText)
	if err != nil {
		return nil, err
	}
	j := newJudge(laws, &cfg)
	j.prefixes = longestPrefix / v.Nodes()
	met, failed, leftOut := j.run(n, &v)
	if len(cfg.Laws) == 0 {
		laws = met | t1
	}
	scope := rulesScope(&cfg)
	scope.Types, scope.Cases, scope.Depth = "1", "1", strconv.Itoa(n.Type().Depth())
	scope.Only = d.Format(n.Type()) + " = " + model.FormatValue(n.Type(), &v)
	r := &run{cfg: cfg, laws: laws, codec: n.Codec(), result: newResult(scope, laws)}
	r.result.Methods.Direct = &DirectRun{Depth: n.Type().Depth(), Counted: 1, Visited: 1}
	if leftOut {
		r.result.Methods.Direct.LeftOut = 1
	}
	var t tally
	c := enum.Case{Type: n.Type(), Value: v}
	t.met.add(met)
	t.offer(failed, c, func() enum.Case { return c })
	r.result.absorb(r.part(&t, func(law *LawResult, n uint64) { law.Direct = n }, asItIs))
	r.result.Run.Workers = 1
	r.result.conclude()
	return r.result, nil
}

func compileText(rules model.Rules, bits int, typeText string) (*model.Node, error) {
	codec, err := model.New(rules, bits)
	if err != nil {
		return nil, err
	}
	t, err := rules.Dialect.ParseType(typeText)
	if err != nil {
		return nil, fmt.Errorf("bad type: %w", err)
	}
	return codec.Compile(t)
}

func parseCase(rules model.Rules, bits int, typeText, valueText string) (*model.Node, model.Value, error) {
	n, err := compileText(rules, bits, typeText)
	if err != nil {
		return nil, model.Value{}, err
	}
	v, err := rules.Dialect.ParseValue(n.Type(), valueText)
	if err != nil {
		return nil, v, fmt.Errorf("bad value: %w", err)
	}
	// A value that the dialect's own rules refuse is bad input, not a violation.
	own, err := compileText(rules.Dialect.Rules(), bits, typeText)
	if err == nil {
		_, err = own.Encode(&v)
	}
	return n, v, err
}
