package diff

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/internal/common/suite"
)

const knownFormat = 2

// Known is a list of accepted divergences. The zero Known accepts none.
type Known struct {
	Format      int           `json:"abidiffKnown"`
	Target      string        `json:"target"`
	Divergences []*knownEntry `json:"divergences"`

	patterns patterns
	// byName has the entries of format 1 that have no case to go by.
	byName map[string]*knownEntry
}

type knownEntry struct {
	ID    string `json:"id"`
	Title string `json:"title,omitempty"`
	// Type, Value and Form give the smallest case, and Answer is a digest of what the target made of it.
	Type   string `json:"type,omitempty"`
	Value  string `json:"value,omitempty"`
	Form   string `json:"form,omitempty"`
	Answer string `json:"answer,omitempty"`
	// Covers has the patterns, by scope.
	Covers map[scope][]string `json:"covers,omitempty"`
}

// contradicts reports whether the entry's own case now gets another wrong answer.
func (e *knownEntry) contradicts(d *Divergence) bool {
	isOwnCase := e.Answer != "" && e.Type == d.Job.typeText() && e.Form == formOf(d) && e.Value == d.Job.valueText()
	return isOwnCase && e.Answer != d.digest()
}

// ParseKnown reads a list of either format for the target.
func ParseKnown(data []byte, target Info) (known Known, err error) {
	switch err := json.Unmarshal(data, &known); {
	case err != nil:
		return known, fmt.Errorf("not a list of known divergences: %w", err)
	case known.Format == 0:
		return known, errors.New("not a list of known divergences: --write-known makes one")
	case known.Format < 0 || known.Format > knownFormat:
		return known, fmt.Errorf("the list has format %d, and this release reads up to %d", known.Format, knownFormat)
	case known.Target != target.Name:
		return known, fmt.Errorf("the list is for %.60q, not %.60q", known.Target, target.Name)
	}
	known.byName = map[string]*knownEntry{}
	for i, e := range known.Divergences {
		if e == nil || e.ID == "" {
			return known, fmt.Errorf("entry %d has no id", i+1)
		}
		if known.Format == 1 {
			known.migrate(e, suite.New(target.Dialect))
		}
		if err := known.add(e); err != nil {
			return known, fmt.Errorf("entry %d: %w", i+1, err)
		}
	}
	return known, nil
}

func (k *Known) add(e *knownEntry) error {
	if len(e.Covers) == 0 && k.byName[e.ID] == nil {
		return errors.New("it covers nothing: --write-known makes entries")
	}
	check, rest, _ := strings.Cut(e.ID, ": ")
	symptom, _, _ := strings.Cut(rest, ": ")
	read := 0
	for _, reach := range []scope{siteScope, atomScope, shapeScope} {
		read += min(len(e.Covers[reach]), 1)
		for _, text := range e.Covers[reach] {
			needs, shows, _ := strings.Cut(text, showsSeparator)
			k.patterns = append(k.patterns, &pattern{check: check, symptom: Status(symptom), scope: reach,
				needs: strings.Split(needs, needsSeparator), shows: shows, entry: e})
		}
	}
	if read < len(e.Covers) {
		return errors.New(`"covers" takes lists under "site", "atom" and "shape"`)
	}
	return nil
}

// migrate gives an entry of format 1 the pattern of its case, since a name alone covers too much.
func (k *Known) migrate(e *knownEntry, s *suite.Suite) {
	job, err := parseJob(s, e.Type, e.Value)
	switch {
	case strings.HasPrefix(e.ID, CheckPolicy):
		k.byName[e.ID] = e
	case strings.Contains(e.ID, ": zero-size"):
		e.Covers = map[scope][]string{shapeScope: {"zero-size"}}
	case err != nil:
		k.byName[e.ID] = e
	case job.Type.Kind.IsAtom():
		e.Covers = map[scope][]string{atomScope: {strings.Join(traitsOf(job).only(ofAtom), needsSeparator)}}
	default:
		e.Covers = map[scope][]string{shapeScope: {strings.Join(traitsOf(job).only(ofKind), needsSeparator)}}
	}
}

func parseJob(s *suite.Suite, typeText, valueText string) (Job, error) {
	t, err := s.Codec.Dialect().ParseType(typeText)
	if err != nil {
		return Job{}, err
	}
	v, err := s.Codec.Dialect().ParseValue(t, valueText)
	if err != nil {
		return Job{}, err
	}
	return NewJob(s, suite.Task{Case: enum.Case{Type: t, Value: v}})
}

// KnownFile returns a list that accepts every divergence in the report.
func (r *Report) KnownFile() ([]byte, error) {
	file := Known{Format: knownFormat, Target: r.Target.Name, Divergences: []*knownEntry{}}
	for _, f := range r.Divergences {
		e := &knownEntry{f.ID, f.Title, f.Type, f.Value, f.Form, f.group.Smallest[0].digest(), map[scope][]string{}}
		for _, p := range f.group.patterns {
			if text := p.String(); !slices.Contains(e.Covers[p.scope], text) {
				e.Covers[p.scope] = append(e.Covers[p.scope], text)
			}
		}
		file.Divergences = append(file.Divergences, e)
	}
	return markup.JSON(file)
}
