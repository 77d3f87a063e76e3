package main

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"example.com/abicheck/internal/abicheck/prove"
	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/internal/common/smt"
	"example.com/abicheck/laws"
	"example.com/abicheck/model"
)

const provedAndPassed = "proved, and passed by the enumeration"

// proveMutants gives each mutant of the rules' source to the prover, and the enumeration each that it proves.
func proveMutants() error {
	solver, err := smt.Find("")
	if err != nil {
		return err
	}
	if outcome, err := judge(interp.Stock(), solver); outcome != provedAndPassed {
		return errors.Join(fmt.Errorf("the unchanged rules are not proved, but %q", outcome), err)
	}
	score := map[string]int{}
	for i, file := range interp.Stock() {
		mutants, err := mutantsOf(file.Name, false)
		if err != nil {
			return err
		}
		for _, m := range mutants {
			files := interp.Stock()
			files[i].Text = file.Text[:m.start] + m.text + file.Text[m.end:]
			outcome, err := judge(files, solver)
			if err != nil {
				return fmt.Errorf("%s: %w", m.name, err)
			}
			score[outcome]++
			fmt.Printf("%s\t%s\n", outcome, m.name)
		}
	}
	fmt.Println(score)
	return nil
}

func judge(files []interp.File, solver []string) (outcome string, err error) {
	program, err := interp.Load(files, interp.Change{})
	if err != nil {
		return "not Go", nil //nolint:nilerr // such as an index that is out of range
	}
	var proved []laws.Config
	for _, d := range []model.Dialect{model.SolcoreRS, model.Solcore, model.Solidity} {
		o := prove.Options{Config: laws.Default(d), Solver: solver, MaxParts: 3, NoDrawings: true}
		if o.Source, err = program.Rules(d); err != nil {
			return "", err
		}
		o.Rules, o.Laws = onlyInUse(o.Source.Interpreted()), []string{"decode_encode_fits", "decode_encode_bytes"}
		result, err := prove.Run(context.Background(), o)
		if err != nil {
			return "", err
		}
		if result.Verdict != laws.Proved {
			return string(result.Verdict), nil
		}
		proved = append(proved, o.Config)
	}
	isRefuted := func(cfg laws.Config) bool {
		cfg.Bounds.Depth, cfg.Method = 2, laws.Induction
		result, err := laws.Check(context.Background(), cfg)
		return err != nil || result.Verdict != laws.Holds
	}
	if slices.ContainsFunc(proved, isRefuted) {
		return "", errors.New("it is proved, and the enumeration does not pass it")
	}
	return provedAndPassed, nil
}

// onlyInUse puts back the compiled rules that the dialect has no form for. Interpreted, they would pass for
// changes that nothing ran.
func onlyInUse(rules model.Rules) model.Rules {
	own := reflect.ValueOf(rules.Dialect.Rules())
	for field := range own.Type().Fields() {
		uses := func(f model.Form) bool { return f.Rule == field.Name }
		if field.Type == reflect.TypeFor[model.Rule]() && !slices.ContainsFunc(rules.Dialect.Forms(), uses) {
			reflect.ValueOf(&rules).Elem().FieldByIndex(field.Index).Set(own.FieldByIndex(field.Index))
		}
	}
	return rules
}
