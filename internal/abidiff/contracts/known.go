package contracts

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"example.com/abicheck/internal/common/markup"
)

// knownFormat 1 has the same fields, but comes from a search that reached fewer functions. So what it accepts of
// a contract's decoder must hold for the functions that it could not list.
const knownFormat = 2

// Known is a list of accepted findings. The zero Known accepts none.
type Known struct {
	Format   int          `json:"abidiffContractKnown"`
	Findings []knownEntry `json:"findings"`
}

// An entry covers only its own functions, causes and place of difference.
type knownEntry struct {
	Contract  string   `json:"contract"`
	Source    string   `json:"source,omitempty"`
	Functions []string `json:"functions"`
	Kind      Kind     `json:"kind"`
	Causes    []Cause  `json:"causes"`
	PartsIn   string   `json:"partsIn,omitempty"`
}

func entryOf(f *Finding) knownEntry {
	e := knownEntry{f.Contract, f.Source, f.Functions, f.Kind, f.Causes, ""}
	if e.Functions == nil {
		e.Functions = []string{f.Function}
	}
	if f.Parting != nil {
		e.PartsIn = f.Parting.In
	}
	return e
}

// entriesOf has an entry for each contract that has the finding.
func entriesOf(f *Finding) []knownEntry {
	entries := []knownEntry{entryOf(f)}
	for _, heir := range f.AlsoIn {
		e := entries[0]
		e.Contract, e.Source = heir.Contract, heir.Source
		entries = append(entries, e)
	}
	return entries
}

// covers reports whether the entry accepts a finding in one of its functions. A finding that is said once for
// the contract has the place of its example alone, so that place does not count.
func (e knownEntry) covers(f *Finding, function string) bool {
	hasFormerName := e.Source == "" && e.Contract == f.artifact.FormerName
	isSameContract := hasFormerName || e.Contract == f.Contract && e.Source == f.Source
	isSamePlace := f.isContractWide() || e.PartsIn == entryOf(f).PartsIn
	hasNewCause := slices.ContainsFunc(f.Causes, func(c Cause) bool { return !slices.Contains(e.Causes, c) })
	isSameFlaw := e.Kind == f.Kind && isSamePlace && !hasNewCause
	return isSameContract && isSameFlaw && slices.Contains(e.Functions, function)
}

// ParseKnown reads what [Report.KnownFile] writes.
func ParseKnown(data []byte) (known Known, err error) {
	switch err := json.Unmarshal(data, &known); {
	case err != nil:
		return known, fmt.Errorf("not a list of known findings: %w", err)
	case known.Format == 0:
		return known, errors.New("not a list of known findings: `abidiff contract --write-known` makes one")
	case known.Format < 0 || known.Format > knownFormat:
		return known, fmt.Errorf("the list has format %d, and this release reads 1 to %d", known.Format, knownFormat)
	}
	return known, nil
}

// mark notes which findings a list covers, and which of its entries cover none.
func (r *Report) mark(known Known) {
	used := make([]bool, len(known.Findings))
	isCovered := func(f *Finding, function string) (covered bool) {
		for i, e := range known.Findings {
			if e.covers(f, function) {
				used[i], covered = true, true
			}
		}
		return covered
	}
	for _, f := range r.Findings {
		functions := entryOf(f).Functions
		var uncovered []string
		for _, function := range functions {
			if !isCovered(f, function) {
				uncovered = append(uncovered, f.Contract+"."+function)
			}
		}
		isWidened := known.Format == 1 && f.isContractWide() && len(uncovered) < len(functions)
		if isWidened {
			r.Widened = append(r.Widened, uncovered...)
		}
		f.Known = len(uncovered) == 0 || isWidened
	}
	for i, e := range known.Findings {
		if !used[i] {
			r.Gone = append(r.Gone, fmt.Sprint(e.Kind, " ", e.Contract, " ", e.Functions))
		}
	}
}

// KnownFile returns a list that accepts every finding.
func (r *Report) KnownFile() ([]byte, error) {
	known := Known{Format: knownFormat, Findings: []knownEntry{}}
	for _, f := range r.Findings {
		known.Findings = append(known.Findings, entriesOf(f)...)
	}
	return markup.JSON(known)
}
