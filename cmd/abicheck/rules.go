package main

import (
	"fmt"

	"example.com/abicheck/counterexamples"
	"example.com/abicheck/enum"
	"example.com/abicheck/internal/abicheck/shift"
	"example.com/abicheck/internal/common/cli"
	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/internal/common/rulesfile"
	"example.com/abicheck/model"
)

// changeFlags are --fault and --rules, which change a dialect's rules.
type changeFlags struct {
	fault string
	// rulesFile is nil in a command that has no such flags.
	rulesFile *rulesfile.Flag
}

// withRules adds --rules alone.
func (f *codecFlags) withRules() *codecFlags {
	f.rulesFile = rulesfile.Add(f.cmd)
	return f
}

func (f *codecFlags) addChangeFlags() {
	f.cmd.Flags().StringVar(&f.fault, "fault", "", "plant the fault with this `name` in the rules")
	f.withRules()
	f.cmd.MarkFlagsMutuallyExclusive("fault", "rules")
	var names []string
	for _, fault := range append(counterexamples.Faults(), counterexamples.FarFaults()...) {
		names = append(names, fault.Name)
	}
	cli.Complete(f.cmd, "fault", names...)
}

func (f *codecFlags) planted() (counterexamples.Fault, error) {
	if !f.cmd.Flags().Changed("fault") {
		return counterexamples.Fault{}, nil
	}
	return counterexamples.FaultNamed(f.fault)
}

// rules takes the dialect from the flag, or else from a Solidity fault, or else from the caller.
func (f *codecFlags) rules(otherwise model.Dialect) (model.Rules, error) {
	fault, err := f.planted()
	if err != nil {
		return model.Rules{}, err
	}
	if !f.cmd.Flags().Changed("dialect") {
		f.dialect = max(otherwise, fault.Dialect)
	}
	return f.rulesOf(f.dialect)
}

func (f *codecFlags) rulesOf(d model.Dialect) (model.Rules, error) {
	if f.cmd.Flags().Changed("rules") {
		return f.rulesFile.Rules(d)
	}
	fault, err := f.planted()
	return fault.Rules(d), err
}

// source returns the rules as the interpreter has them.
func (f *codecFlags) source(d model.Dialect) (*interp.Rules, error) {
	fault, err := f.planted()
	if err != nil {
		return nil, err
	}
	if fault.Name == "" {
		return f.rulesFile.Source(d)
	}
	files, function := fault.Source()
	if function == "" {
		return nil, fmt.Errorf("the fault %s changes a primitive, keeps state or reads a byte string, "+
			"so it is outside the subset that can be proved: check it with `abicheck --fault %[1]s`", fault.Name)
	}
	change := interp.Change{Files: interp.Files("counterexamples", files), Function: function}
	program, err := rulesfile.Load(f.cmd, change)
	if err != nil {
		return nil, err
	}
	return program.Rules(d)
}

// ruleLines returns where the rules file has each thing that it changes.
func (f *codecFlags) ruleLines(changes []string) (map[string]string, error) {
	if !f.rulesFile.IsSet() {
		return nil, nil
	}
	source, err := f.rulesFile.Source(f.dialect)
	if err != nil {
		return nil, err
	}
	lines := map[string]string{}
	for _, name := range changes {
		lines[name] = source.Where(name)
	}
	return lines, nil
}

// rulesShift asks the interpreter. It does not have a planted fault, which is compiled.
func (f *codecFlags) rulesShift() bool {
	source, err := f.rulesFile.Source(f.dialect)
	return err == nil && f.fault == "" && shift.Check(source, enum.MaxCtors) == nil
}
