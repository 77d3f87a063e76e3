package contracts

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"example.com/abicheck/internal/common/markup"
)

const knownFormat = 1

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
// several functions has the place of its example alone, so that place does not count.
func (e knownEntry) covers(f knownEntry, function string) bool {
	isSame := e.Contract == f.Contract && e.Source == f.Source && e.Kind == f.Kind
	isSamePlace := e.PartsIn == f.PartsIn || f.Kind == Lenient || f.Causes[0] == Forwarder
	hasNewCause := slices.ContainsFunc(f.Causes, func(c Cause) bool { return !slices.Contains(e.Causes, c) })
	return isSame && isSamePlace && !hasNewCause && slices.Contains(e.Functions, function)
}

// ParseKnown reads what [Report.KnownFile] writes.
func ParseKnown(data []byte) (known Known, err error) {
	switch err := json.Unmarshal(data, &known); {
	case err != nil:
		return known, fmt.Errorf("not a list of known findings: %w", err)
	case known.Format == 0:
		return known, errors.New("not a list of known findings: `abidiff contract --write-known` makes one")
	case known.Format != knownFormat:
		return known, fmt.Errorf("the list has format %d, and this release reads format %d", known.Format, knownFormat)
	}
	return known, nil
}

// Mark notes which findings a list covers, and which of its entries cover none.
func (r *Report) Mark(known Known) {
	used := make([]bool, len(known.Findings))
	isCovered := func(found knownEntry, function string) (covered bool) {
		for i, e := range known.Findings {
			if e.covers(found, function) {
				used[i], covered = true, true
			}
		}
		return covered
	}
	for _, f := range r.Findings {
		f.Known = true
		for _, found := range entriesOf(f) {
			for _, function := range found.Functions {
				f.Known = isCovered(found, function) && f.Known
			}
		}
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
