package diff

// A known list makes a run red for a change, and for nothing else. It judges a divergence in four ways, the most exact
// first:
//
//  1. Its answers (answers.go) have what the target made of single requests. Another answer to one is new.
//  2. Its wires (stance.go) have what the target accepts and refuses. A change is new, though no rule forbids it.
//  3. Its entries have patterns (pattern.go), which account for divergences on cases that the list has never seen.
//     A compiler's are widened as they are written (widen.go).
//  4. A compiler's triggers (triggers.go) name what always goes wrong. A case that has one shows nothing else.
//
// Each run asks again for every entry's smallest case, and for the wires (recheck.go). A run is incomplete if the
// target no longer takes all that it did (dropped.go), or the list names what does not exist (unasked.go). It does
// not ask what the list is too old to have an answer to (asked.go). A list holds only notation and stable names, and
// never a sentence. Lists of earlier formats are turned into this one (migrate.go).

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/internal/common/protocol"
)

const knownFormat = 3

// Known is a list of accepted divergences. The zero Known accepts none.
type Known struct {
	knownHeader
	// Declares has the operations and features that the target had, with spaces between them.
	Declares string `json:"declares,omitempty"`
	// Damages has in the same form where damaged wires may go, besides the decoder of one value (asked.go).
	Damages     string        `json:"damages,omitempty"`
	Divergences []*knownEntry `json:"divergences"`
	Triggers    triggers      `json:"triggers,omitempty"`
	Wires       []*stance     `json:"wires,omitempty"`
	Answers     answers       `json:"answers,omitempty"`

	patterns patterns
}

type knownHeader struct {
	Format int    `json:"abidiffKnown"`
	Target string `json:"target"`
}

// A caseName names a job in a known list.
type caseName struct {
	Op    protocol.Op `json:"op,omitempty"`
	Type  string      `json:"type,omitempty"`
	Value string      `json:"value,omitempty"`
}

func (j Job) name() caseName { return caseName{j.Op, j.typeText(), j.valueText()} }

type knownEntry struct {
	ID      string `json:"id"`
	Check   string `json:"check"`
	Symptom string `json:"symptom"`
	// The smallest case, and the name of its damaged wire if it is one.
	caseName
	WireName string   `json:"probe,omitempty"`
	Variants []string `json:"variants,omitempty"`
	// Covers has the patterns, by scope.
	Covers map[scope][]string `json:"covers"`

	// former is set for an entry of an earlier format.
	former *formerCase
}

// ParseKnown reads a list of any format for the target.
func ParseKnown(data []byte, target Info) (known Known, err error) {
	var header knownHeader
	switch err = json.Unmarshal(data, &header); {
	case err != nil:
		return known, notJSON(data, err)
	case header.Format == 0:
		return known, errors.New("not a list of known divergences: --write-known makes one")
	case header.Format < 0 || header.Format > knownFormat:
		return known, fmt.Errorf("the list has format %d, and this release reads up to %d", header.Format, knownFormat)
	case header.Target != target.Name:
		return known, fmt.Errorf("the list is for %.60q, not %.60q", header.Target, target.Name)
	case header.Format < knownFormat:
		known, err = migrate(data, target.Dialect)
	default:
		err = json.Unmarshal(data, &known)
	}
	if err != nil {
		return known, err
	}
	for i, e := range known.Divergences {
		if err := known.add(e); err != nil {
			return known, fmt.Errorf("entry %d: %w", i+1, err)
		}
	}
	if slices.Contains(known.Wires, nil) {
		return known, errors.New(`"wires" has a null`)
	}
	declarable := Info{Ops: protocol.Ops()}.declared()
	return known, cmp.Or(known.Triggers.check(), checkWords("declares", known.Declares, declarable),
		checkWords("damages", known.Damages, Options{}.whereToDamage()))
}

// checkWords refuses a word that is misspelt, since it would pass for a check that the target or the list lacks.
func checkWords(field, words string, allowed []string) error {
	for word := range strings.FieldsSeq(words) {
		if !slices.Contains(allowed, word) {
			return fmt.Errorf("%q has %.40q, which this release does not know", field, word)
		}
	}
	return nil
}

// notJSON names the line of a mistake, since lists are long and people edit and merge them.
func notJSON(data []byte, err error) error {
	if syntax, isSyntax := errors.AsType[*json.SyntaxError](err); isSyntax && len(data) > 0 {
		err = fmt.Errorf("line %d: %w", 1+bytes.Count(data[:syntax.Offset], []byte("\n")), err)
	}
	return fmt.Errorf("not a list of known divergences: %w", err)
}

var errNoID = errors.New("it has no id")

func (k *Known) add(e *knownEntry) error {
	if e == nil || e.ID == "" {
		return errNoID
	}
	symptom, isSymptom := symptomNamed(e.Symptom)
	if !isSymptom || !slices.Contains(checkOrder, e.Check) {
		return fmt.Errorf("there is no check %.40q with the symptom %.40q", e.Check, e.Symptom)
	}
	if len(e.Covers) == 0 && e.former == nil {
		return errors.New("it covers nothing: --write-known makes entries")
	}
	scopes := []scope{siteScope, atomScope, shapeScope}
	for reach := range e.Covers {
		if !slices.Contains(scopes, reach) {
			return errors.New(`"covers" takes lists under "site", "atom" and "shape"`)
		}
	}
	for _, reach := range scopes {
		for _, text := range e.Covers[reach] {
			needs, shows, _ := strings.Cut(text, showsSeparator)
			p := &pattern{check: e.Check, symptom: symptom, scope: reach, needs: strings.Fields(needs), shows: shows,
				variants: e.Variants, entry: e}
			if len(p.needs) == 0 && shows == "" || reach == siteScope && len(p.needs) != 1 {
				return fmt.Errorf("%.80q is no pattern", text)
			}
			k.patterns = append(k.patterns, p)
		}
	}
	return nil
}

// KnownFile returns a list that accepts every divergence in the report. It keeps what the run's own list says, as
// far as that still holds.
func (r *Report) KnownFile() ([]byte, error) {
	file := Known{knownHeader: knownHeader{knownFormat, r.Target.Name}, Divergences: []*knownEntry{}}
	file.Declares = strings.Join(r.Target.declared(), " ")
	file.Damages = strings.Join(r.outcome.asks, " ")
	var all patterns
	for _, f := range r.Divergences {
		if isChange := f.Symptom == nowAccepted || f.Symptom == nowRefused; !isChange { // the wires say those
			file.Divergences = append(file.Divergences, f.group.entry(r.Target.Compiler))
			all = append(all, f.group.patterns...)
		}
	}
	file.Divergences = append(file.Divergences, r.unjudgedEntries()...)
	file.Wires = append(stancesOf(r.outcome.results, r.known.Wires), r.skippedStances()...)
	file.Answers = r.known.Answers.with(r.outcome, all, r.Target.Compiler)
	if r.Target.Compiler {
		file.Triggers = r.known.Triggers.learn(r.outcome.results)
	}
	return markup.JSON(file)
}

func (g *Group) entry(isWidened bool) *knownEntry {
	d := g.Smallest[0]
	e := &knownEntry{ID: g.Cause.Name, Check: d.Check, Symptom: symptomNames[d.Symptom], caseName: d.Job.name(),
		Variants: slices.Clone(g.variants), Covers: map[scope][]string{}}
	if p := d.Damaged(); p != nil {
		e.WireName = p.Name
	}
	for _, p := range g.patterns {
		e.Variants = append(e.Variants, p.variants...)
		if isWidened {
			p = p.widened(g.Cause.Leniency)
		}
		if text := p.String(); !slices.Contains(e.Covers[p.scope], text) {
			e.Covers[p.scope] = append(e.Covers[p.scope], text)
		}
	}
	slices.Sort(e.Variants)
	e.Variants = slices.Compact(e.Variants)
	return e
}
