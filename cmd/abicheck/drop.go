package main

import (
	"errors"
	"fmt"
	"slices"

	"example.com/abicheck/model"
)

// A dropFlag is --drop. It names a side condition of the model, or else one of the rules file.
type dropFlag struct {
	builtIn *model.Conditions
	own     string
	// unknown says which conditions the model has, if own is none of them.
	unknown error
}

func (d *dropFlag) String() string { return d.own }
func (d *dropFlag) Type() string   { return "name" }

func (d *dropFlag) Set(name string) error {
	if name == "" {
		return errors.New("it was given no name")
	}
	*d.builtIn, d.own = 0, ""
	if d.unknown = d.builtIn.UnmarshalText([]byte(name)); d.unknown != nil {
		d.own = name
	}
	return nil
}

// waived returns the condition of the rules file that --drop names, if it names one.
func (f *codecFlags) waived() (string, error) {
	if !f.cmd.Flags().Changed("drop") {
		return "", nil
	}
	drop := f.cmd.Flag("drop").Value.(*dropFlag)
	if drop.own == "" || !f.rulesFile.IsSet() {
		return "", drop.unknown
	}
	source, err := f.rulesFile.Source(f.dialect)
	if err != nil {
		return "", err
	}
	var names []string
	for _, condition := range source.Conditions() {
		names = append(names, condition.Name)
	}
	if slices.Contains(names, drop.own) {
		return drop.own, nil
	}
	err = drop.unknown
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		err = fmt.Errorf("%w, %s", err, name)
	}
	return "", err
}
