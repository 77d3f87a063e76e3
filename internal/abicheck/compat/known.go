package compat

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"example.com/abicheck/internal/common/markup"
)

// Known is a list of accepted findings. It is read from a JSON report, which may be cut down by hand.
type Known []Finding

// ParseKnown takes a report's findings, and those that it had accepted.
func ParseKnown(data []byte) (Known, error) {
	var file struct {
		Schema             int
		Findings, Accepted []Finding
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return nil, fmt.Errorf("it is no report of `abicheck compat --format json`: %w", err)
	}
	if file.Schema != 1 || file.Findings == nil {
		return nil, errors.New(`it is no report of ` + "`abicheck compat --format json`" +
			`, which has "schema": 1 and "findings"`)
	}
	known := slices.Concat(file.Findings, file.Accepted)
	for i, f := range known {
		if f.Item == "" || !slices.Contains(kinds, f.Kind) {
			return nil, fmt.Errorf(`finding %d needs an "item", and a "kind" that is misread, refused or removed`, i+1)
		}
	}
	return known, nil
}

// covers reports whether a known entry is about f. The witness is not compared, since a later release may
// find another, but the types are: a second change to one item is a new finding. A field that is left out matches all.
func covers(entry, f *Finding) bool {
	agree := func(known, found string) bool { return known == "" || known == found }
	sameItem := entry.Item == f.Item && entry.Kind == f.Kind && agree(entry.Contract, f.Contract)
	sameChannel := agree(string(entry.Part), string(f.Part)) && agree(string(entry.Reader), string(f.Reader))
	return sameItem && sameChannel && agree(entry.WriterType, f.WriterType) && agree(entry.ReaderType, f.ReaderType)
}

// Accept takes the known findings out of the verdict.
func (r *Report) Accept(known Known) {
	used := make([]bool, len(known))
	r.Findings = slices.DeleteFunc(r.Findings, func(f Finding) bool {
		isKnown := false
		for i := range known {
			if covers(&known[i], &f) {
				used[i], isKnown = true, true
			}
		}
		if isKnown {
			r.Accepted = append(r.Accepted, f)
		}
		return isKnown
	})
	if unused := len(slices.DeleteFunc(used, func(isUsed bool) bool { return isUsed })); unused > 0 {
		r.Notes = append(r.Notes, "The known list has "+markup.Count(unused, "finding")+" that this run did not meet.")
	}
	r.settle()
}
