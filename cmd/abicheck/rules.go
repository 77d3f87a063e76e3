package main

import (
	"fmt"
	"os"
	"sync"

	"example.com/abicheck/counterexamples"
	"example.com/abicheck/internal/common/cli"
	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/model"
)

// changeFlags are --fault and --rules, which change a dialect's rules.
type changeFlags struct {
	fault, rulesFile, rulesSource string
	program                       *interp.Program
}

func (f *codecFlags) addChangeFlags() {
	f.cmd.Flags().StringVar(&f.fault, "fault", "", "plant the fault with this `name` in the rules")
	f.cmd.Flags().StringVar(&f.rulesFile, "rules", "", "change the rules by the function Change in this Go `file`")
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
	if !f.cmd.Flags().Changed("rules") {
		fault, err := f.planted()
		return fault.Rules(d), err
	}
	source, err := f.source(d)
	if err != nil {
		return model.Rules{}, err
	}
	return source.Mixed(), nil
}

// source returns the rules as the interpreter has them.
func (f *codecFlags) source(d model.Dialect) (*interp.Rules, error) {
	if f.program == nil {
		change, err := f.change()
		if err != nil {
			return nil, err
		}
		if f.program, err = interp.Load(interp.Stock(), change); err != nil {
			return nil, err
		}
		f.program.OnLimit = exitAtLimit
	}
	return f.program.Rules(d)
}

func (f *codecFlags) change() (interp.Change, error) {
	if f.cmd.Flags().Changed("rules") {
		text, err := cli.ReadText(f.rulesFile)
		f.rulesSource = string(text)
		return interp.Change{Files: []interp.File{{Name: f.rulesFile, Text: f.rulesSource}}, Function: "Change"}, err
	}
	fault, err := f.planted()
	if err != nil || fault.Name == "" {
		return interp.Change{}, err
	}
	files, function := fault.Source()
	if function == "" {
		return interp.Change{}, fmt.Errorf("the fault %s changes a primitive, keeps state or reads a byte string, "+
			"so it is outside the subset that can be proved: check it with `abicheck --fault %[1]s`", fault.Name)
	}
	return interp.Change{Files: interp.Files("counterexamples", files), Function: function}, nil
}

var exiting sync.Mutex

// exitAtLimit ends the program from inside a rule. The checker would take the rule's
// panic for the failure of one case, and go on to wait as long for each of the others.
func exitAtLimit(err error) {
	exiting.Lock()
	cli.Say("abicheck", err.Error())
	os.Exit(int(cli.Usage))
}
