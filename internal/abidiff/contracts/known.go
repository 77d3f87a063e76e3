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

func hasAll[T ~string](all, some []T) bool {
	return !slices.ContainsFunc(some, func(x T) bool { return !slices.Contains(all, x) })
}

func (e knownEntry) covers(f knownEntry) bool {
	isSame := e.Contract == f.Contract && e.Source == f.Source && e.Kind == f.Kind && e.PartsIn == f.PartsIn
	return isSame && hasAll(e.Functions, f.Functions) && hasAll(e.Causes, f.Causes)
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
	for _, e := range known.Findings {
		used := false
		for _, f := range r.Findings {
			if e.covers(entryOf(f)) {
				f.Known, used = true, true
			}
		}
		if !used {
			r.Gone = append(r.Gone, fmt.Sprint(e.Kind, " ", e.Contract, " ", e.Functions))
		}
	}
}

// KnownFile returns a list that accepts every finding.
func (r *Report) KnownFile() ([]byte, error) {
	known := Known{Format: knownFormat, Findings: []knownEntry{}}
	for _, f := range r.Findings {
		known.Findings = append(known.Findings, entryOf(f))
	}
	return markup.JSON(known)
}
