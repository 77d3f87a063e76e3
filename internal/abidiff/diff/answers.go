package diff

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/abicheck/internal/common/protocol"
)

// answers has, by the digest of a request, the digest of the wrong answer that the target gave, or nothing if it was
// right. Patterns are coarse, so without these a new bug could pass for a known one that has the same symptom.
type answers map[string]string

const (
	// requestDigest and answerDigest are lengths in bytes.
	requestDigest, answerDigest = 6, 3
	answersPerLine              = 8
	// answersPerPattern is how many right and how many wrong answers are kept for each of a library's patterns.
	answersPerPattern = 24
)

func digest(text []byte, length int) string {
	sum := sha256.Sum256(text)
	return base64.RawURLEncoding.EncodeToString(sum[:length])
}

// requestKey stands for what the target was asked, in one variant.
func (d *Divergence) requestKey(variant string) string {
	request, _ := json.Marshal(d.Request()) // it was sent as JSON
	// A compiler may both dispatch a call wrongly and decode it wrongly.
	isDispatch := d.Symptom == Misdirected && d.scope() != siteScope
	return digest(fmt.Append(request, d.Seen.Check, hyphenated(variant), isDispatch), requestDigest)
}

// answerKey stands for the wrong answer. It leaves out messages, and how a costly wire exhausted the target.
func (d *Divergence) answerKey() string {
	text := []byte(symptomNames[d.Symptom])
	switch o := d.Seen; {
	case d.Symptom == exhausted:
	case o.Wire == nil && o.Value != nil:
		text = append(text, protocol.MarshalValue(d.Job.Decoded(), o.Value)...)
	default:
		text = fmt.Appendf(text, "%x %x", o.Topics, o.Wire)
	}
	return digest(text, answerDigest)
}

// wasRight reports whether the target once gave the right answer where it now diverges.
func (a answers) wasRight(d *Divergence) bool {
	return slices.ContainsFunc(append([]string{d.Seen.Variant}, d.Variants...), func(variant string) bool {
		answer, isRecorded := a[d.requestKey(variant)]
		return isRecorded && answer == ""
	})
}

// wasWrong reports whether the target diverged here before, and whether with the same answer.
func (a answers) wasWrong(d *Divergence) (wrong, same bool) {
	answer := a[d.requestKey(d.Seen.Variant)]
	return answer != "", answer == d.answerKey() || answer == d.underOtherPolicy().answerKey()
}

// underOtherPolicy returns the divergence as it is named with a policy that forbids its wire, or else without one.
func (d *Divergence) underOtherPolicy() *Divergence {
	other := *d
	switch {
	case d.Leniency != nil:
		other.Symptom = wrongValue
	case d.Damaged() != nil && d.Symptom == wrongValue:
		other.Symptom = overAccepted
	}
	return &other
}

// with returns the answers after a run. A compiler has few, so all are kept. Of a library's, those are kept that come
// first among the cases that each pattern reaches.
func (a answers) with(o *Outcome, all patterns, keepsAll bool) answers {
	updated := answers{}
	type quota struct {
		pattern *pattern
		isRight bool
	}
	used := map[quota]int{}
	record := func(d *Divergence) {
		isRight, isWanted := d.Symptom == Answered, keepsAll
		for _, p := range all {
			if key := (quota{p, isRight}); used[key] < answersPerPattern && p.isAbout(d) {
				used[key]++
				isWanted = true
			}
		}
		if !isWanted && len(a) == 0 {
			return
		}
		key := d.requestKey(d.Seen.Variant)
		if _, wasRecorded := a[key]; !isWanted && !wasRecorded {
			return
		}
		if !isRight {
			updated[key] = d.answerKey()
		} else if _, isRecorded := updated[key]; !isRecorded {
			updated[key] = ""
		}
	}
	for _, g := range o.Groups {
		record(g.Smallest[0])
	}
	for _, result := range o.results {
		for _, d := range slices.Concat(result.found, result.agreements(keepsAll)) {
			record(d)
		}
		if keepsAll {
			for _, key := range result.unspokenKeys() {
				updated[key] = ""
			}
		}
	}
	merged := answers{}
	maps.Copy(merged, a)
	maps.Copy(merged, updated)
	return merged
}

// isAbout reports whether an answer tells the pattern's divergences from others.
func (p *pattern) isAbout(d *Divergence) bool {
	if d.Symptom != Answered {
		// A refusal or a crash has nothing in it to compare.
		return d.Seen.Status == Answered && p.isLike(d) && p.reaches(d)
	}
	return observedAs(p.check) == d.Check && p.reaches(d)
}

// observedAs returns the check of the observations behind a check's divergences.
func observedAs(check string) string {
	if check == CheckResource {
		return CheckPolicy
	}
	return check
}

// MarshalJSON writes lines of "request:answer", with only the request where the answer was right.
func (a answers) MarshalJSON() ([]byte, error) {
	var lines []string
	for keys := range slices.Chunk(slices.Sorted(maps.Keys(a)), answersPerLine) {
		for i, key := range keys {
			keys[i] = strings.TrimSuffix(key+":"+a[key], ":")
		}
		lines = append(lines, strings.Join(keys, " "))
	}
	return json.Marshal(lines)
}

// UnmarshalJSON reads what MarshalJSON writes.
func (a *answers) UnmarshalJSON(data []byte) error {
	var lines []string
	if err := json.Unmarshal(data, &lines); err != nil {
		return errors.New(`"answers" takes a list of strings`)
	}
	*a = answers{}
	for word := range strings.FieldsSeq(strings.Join(lines, " ")) {
		request, answer, _ := strings.Cut(word, ":")
		(*a)[request] = answer
	}
	return nil
}
