package diff

// Lists of formats 1 and 2 hold the English of their releases. The tables here have those words as they were, and must
// not follow any rewording elsewhere.

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/abicheck/enum"
	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/model"
)

// A formerEntry is one of format 2. Format 1 has only ID, Type and Value.
type formerEntry struct {
	ID, Type, Value, Form, Answer string
	Covers                        map[scope][]string
}

// A formerCase is what an earlier format says of an entry's smallest case.
type formerCase struct {
	// cases has each job that it may be, since no operation is given.
	cases []caseName
	// answer is a digest of what the target made of it, if the list has one.
	answer string
}

func migrate(data []byte, d model.Dialect) (known Known, err error) {
	var file struct {
		knownHeader
		Divergences []*formerEntry
	}
	if err := json.Unmarshal(data, &file); err != nil {
		return known, fmt.Errorf("not a list of known divergences: %w", err)
	}
	known.knownHeader = file.knownHeader
	s := suite.New(d)
	for i, old := range file.Divergences {
		e, err := old.migrate(s, file.Format)
		if err != nil {
			return known, fmt.Errorf("entry %d: %w", i+1, err)
		}
		known.Divergences = append(known.Divergences, e)
	}
	return known, nil
}

var formerSymptoms = map[string]string{
	"no value of the type": "garbled", "other bytes": "wrong-bytes", "another value": "wrong-value",
}

func (old *formerEntry) migrate(s *suite.Suite, format int) (*knownEntry, error) {
	if old == nil || old.ID == "" {
		return nil, errNoID
	}
	check, rest, _ := strings.Cut(old.ID, ": ")
	symptom, subject, _ := strings.Cut(rest, ": ")
	e := &knownEntry{ID: old.ID, Check: check, Symptom: cmp.Or(formerSymptoms[symptom], symptom),
		caseName: caseName{Type: old.Type, Value: old.Value}, Covers: map[scope][]string{},
		former: &formerCase{answer: old.Answer}}
	if observedAs(check) == CheckPolicy && old.Form != "" {
		e.WireName = formerWire(old.Form)
	}
	ops := []protocol.Op{"", protocol.Arguments, protocol.Resource}
	switch {
	case format == 1:
		e.Covers = old.coversOfFormat1(s, check, subject)
	case len(old.Covers) == 0:
		return nil, errors.New("it covers nothing: --write-known makes entries")
	}
	for reach, texts := range old.Covers {
		for _, text := range texts {
			migrated, op := formerPattern(s, reach, text)
			e.Covers[reach] = append(e.Covers[reach], migrated...)
			if op != "" && !slices.Contains(ops, op) {
				ops = append(ops, op)
			}
		}
		slices.Sort(e.Covers[reach])
		e.Covers[reach] = slices.Compact(e.Covers[reach])
	}
	for _, op := range ops {
		if old.Type != "" {
			e.former.cases = append(e.former.cases, caseName{op, old.Type, old.Value})
		}
	}
	return e, nil
}

// coversOfFormat1 gives an entry the pattern of its case, since its id alone covers too much.
func (old *formerEntry) coversOfFormat1(s *suite.Suite, check, subject string) map[scope][]string {
	if check == CheckPolicy {
		family := subject[strings.LastIndex(subject, ":")+1:]
		return map[scope][]string{siteScope: {formerDamage(strings.TrimSpace(family))}}
	}
	if strings.HasPrefix(subject, "zero-size") {
		return map[scope][]string{shapeScope: {zeroSizeTrait}}
	}
	job, err := parseJob(s, old.Type, old.Value)
	switch {
	case err != nil:
		return coversOfSubject(subject)
	case job.Type.Kind.IsAtom():
		return map[scope][]string{atomScope: {strings.Join(traitsOf(job).only(ofAtom), " ")}}
	}
	return map[scope][]string{shapeScope: {strings.Join(traitsOf(job).only(ofKind), " ")}}
}

// coversOfSubject is for an entry of format 1 whose case has been taken out, as that release allowed.
func coversOfSubject(subject string) map[scope][]string {
	subject, _, _ = strings.Cut(subject, ": ")
	first, _, _ := strings.Cut(subject, " of ")
	switch first {
	case "":
		return nil
	case "offset", "length", "padding":
		return map[scope][]string{shapeScope: {showsSeparator + formerLocus(subject)}}
	case "array", "fixed array", "tuple", "pair", "tup", "choice":
		return map[scope][]string{shapeScope: {strings.ReplaceAll(hyphenated(subject), "-of-", " ")}}
	}
	return map[scope][]string{atomScope: {"kind:" + subject}}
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

// formerPattern returns the patterns that stand for one of format 2, and its operation if it is a task's.
func formerPattern(s *suite.Suite, reach scope, text string) (migrated []string, op protocol.Op) {
	needs, shows, _ := strings.Cut(text, " => ")
	write := func(needs, shows string) string { return (&pattern{needs: []string{needs}, shows: shows}).String() }
	if reach != siteScope {
		names := strings.Split(needs, "; ")
		for i := range names {
			names[i] = reword(formerTraits, names[i])
		}
		if reach == shapeScope {
			return []string{write(strings.Join(names, " "), formerLocus(shows))}, ""
		}
		return []string{write(strings.Join(names, " "), reword(formerEffects, shows))}, ""
	}
	// The heirs are other tasks, so what the first one showed says nothing of them.
	for _, heir := range s.Heirs(needs) {
		migrated, op = append(migrated, hyphenated(heir.Site())), heir.Op
	}
	if migrated == nil {
		migrated = []string{write(formerWireSite(needs), reword(formerEffects, shows))}
	}
	return migrated, op
}

func formerWireSite(site string) string {
	if form, typeText, isCostly := strings.Cut(site, ", as "); isCostly {
		return reword(formerForms, form) + "@" + hyphenated(typeText)
	}
	if family, isZeroSize := strings.CutSuffix(site, ", zero-size"); isZeroSize {
		return formerDamage(family) + "@" + zeroSizeTrait
	}
	family, place, _ := strings.Cut(site, ", in ")
	return formerDamage(family) + "@" + hyphenated(strings.TrimPrefix(place, "the "))
}

func formerWire(text string) string {
	form, where, _ := strings.Cut(text, ", in ")
	return reword(formerForms, form) + "@" + strings.ReplaceAll(strings.TrimPrefix(where, "the "), " in ", "@")
}

func formerDamage(family string) string { return reword(formerDamages, family) }
func formerLocus(words string) string   { return reword(formerLoci, words) }

// A rewording turns words that match its pattern into a name, once the name is hyphenated.
type rewording struct {
	words *regexp.Regexp
	name  string
}

func rewordings(pairs ...string) (all []rewording) {
	for pair := range slices.Chunk(pairs, 2) {
		all = append(all, rewording{regexp.MustCompile("^" + pair[0] + "$"), pair[1]})
	}
	return all
}

func reword(table []rewording, words string) string {
	for _, r := range table {
		if r.words.MatchString(words) {
			return hyphenated(r.words.ReplaceAllString(words, r.name))
		}
	}
	return hyphenated(words)
}

var (
	formerTraits = rewordings(
		`an argument list`, "arguments", `a later branch`, "later-branch",
		`an empty (static|dynamic) type`, "empty-$1",
		`array of no empty elements`, "array:empty-items:0", `array of (\d+\+) empty elements`, "array:empty-items:$1",
		`(.+) of no (items|bytes)`, "$1:$2:0", `(.+) of (\d+\+) (items|bytes)`, "$1:$3:$2",
		`(.+) that ends in 0x00`, "$1:ends:0x00",
		`string that starts with (.+)`, "string:starts:$1", `string with (.+)`, "string:has:$1",
		`something dynamic in (.+)`, "dynamic@$1", `(.+) in (.+)`, "$1@$2",
		`(\w+) 0`, "$1:zero", `(\w+) below 0`, "$1:negative", `(\w+) above 0`, "$1:positive",
		`(\w+) (from|below) (.+)`, "$1:$2:$3", `(\w+) at an end of its range`, "$1:extreme")
	formerLoci = rewordings(
		`(\w+) of an array or byte string`, "$1@sequence", `(\w+) of (?:a |the )?(.+)`, "$1@$2")
	formerEffects = rewordings(
		`loses a leading 0x(.+)`, "loses-prefix:$1", `is changed`, "changed", `is rounded to a float`, "rounded",
		`(loses|changes) its (.+)`, "$1-$2", `no value of the type`, "no-value",
		`the value of the undamaged wire`, "undamaged-value", `some value`, "other-value")
	formerDamages = rewordings(
		`trailing bytes`, "trailing", `unknown tag`, "enum-tag", `tag 2`, "sum-tag",
		`text that is not UTF-8`, "not-utf8", `dirty word`, "dirty-uint")
	formerForms = rewordings(
		`last (byte|word) cut`, "$1-cut", `(offset|length) \+ (.+)`, "$1+$2", `(offset|length) 2\^256(-\d+)`, "$1=$2",
		`(offset|bool|tag) ([0-9^+]+)`, "$1=$2", `offset near 2\^256 that wraps back`, "offset-wraps",
		`offset to the end`, "offset-to-end", `length past the end`, "length-past-end",
		`block moved to the end`, "block-moved", `block moved to an unaligned place`, "block-unaligned",
		`two offsets to one block`, "block-shared", `text that is not UTF-8`, "not-utf8",
		`a bit outside the value`, "bit-outside", `not sign-extended`, "not-extended",
		`a length of (\d+) with nothing after it`, "length=$1", `(\d+) offsets a level, all to one block`, "shared=$1")
)

// contradicts reports whether the entry's own case now gets another wrong answer. The entry may be of any format.
func (f *formerCase) contradicts(d *Divergence) bool {
	return f != nil && f.answer != "" && f.answer != formerDigest(d)
}

// formerDigest is format 2's digest of an answer, which is that of its text in the report.
func formerDigest(d *Divergence) string {
	o := d.Seen
	if o.Status != Answered || d.Symptom == exhausted {
		return ""
	}
	text := suite.Hex(o.Wire)
	wasRead := o.Check == CheckDecode || o.Check == CheckPolicy || d.Job.Reads()
	switch {
	case wasRead && o.Value == nil:
		text = "bytes that are no value: " + text
	case wasRead:
		text = model.FormatValue(d.Job.Decoded(), o.Value)
	case o.Topics != nil:
		topics := "topics"
		for _, topic := range o.Topics {
			topics += " " + suite.Hex(topic)
		}
		text = topics + ", data " + text
	}
	return fmt.Sprintf("%.6x", sha256.Sum256([]byte(text)))
}
