package diff

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/abicheck/model"
)

// A term is one thing that a cause may say. Code compares its name, and known lists store that, so a name never
// changes. Its words are only shown to people.
type term struct{ name, words string }

// symptomNames has the stable names, since a Status is in words.
var symptomNames = map[Status]string{
	Refused: "refused", Garbled: "garbled", Panicked: "panic", Crashed: "crash", NotCompiled: "compile-fail",
	Misdirected: "dispatch", wrongBytes: "wrong-bytes", wrongValue: "wrong-value", overAccepted: "accepted",
	exhausted: "exhausted", nowAccepted: "now-accepted", nowRefused: "now-refused",
}

func symptomNamed(name string) (Status, bool) {
	for symptom, own := range symptomNames {
		if own == name {
			return symptom, true
		}
	}
	return "", false
}

// hyphenated makes one word of a keyword or a variant, which are stable but may have spaces.
func hyphenated(text string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(text, ", ", "/")), "-")
}

func keyword(text string) term { return term{hyphenated(text), text} }

// A Locus is a sort of word in a wire.
type Locus struct {
	role model.Role
	// owner is the kind of node that wrote the word.
	owner term
}

var (
	sequence  = term{"sequence", "an array or byte string"}
	anyChoice = term{"choice", "a choice"}
	// wireLength stands for the words that one wire has and the other lacks.
	wireLength = Locus{role: model.RoleLength, owner: term{"wire", "the wire"}}
)

func (l Locus) term() term {
	return term{l.role.String() + "@" + l.owner.name, l.role.String() + " of " + l.owner.words}
}

func locusOf(trace *model.Trace, s *model.Span) Locus {
	t := trace.Visits[s.Visit].Node.Type()
	isSequence := t.Kind == model.Array || t.Kind == model.Bytes || t.Kind == model.String
	switch {
	case isSequence && s.Role != model.RoleData:
		return Locus{s.Role, sequence}
	case s.Role == model.RolePadding:
		return Locus{s.Role, anyChoice}
	}
	return Locus{s.Role, keyword(t.Kind.String())}
}

func traced(job Job) *model.Trace {
	encoder := model.Encoder{Trace: &model.Trace{}}
	_, _ = encoder.Encode(job.Node, &job.Value) // it gave job.Wire before
	return encoder.Trace
}

// loci names the words that differ. A wrong offset or length moves the words
// after it and may overwrite others, so those roles come first.
func loci(job Job, got []byte) (found []Locus) {
	trace := traced(job)
	for i, s := range trace.ByWord(len(job.Wire)) {
		at := i * model.WordBytes
		differs := at >= len(got) || model.WordAt(got, at) != model.WordAt(job.Wire, at)
		if differs && s != nil && !slices.Contains(found, locusOf(trace, s)) {
			found = append(found, locusOf(trace, s))
		}
	}
	rank := []model.Role{model.RoleOffset, model.RoleLength, model.RoleTag, model.RolePadding, model.RoleData}
	slices.SortStableFunc(found, func(a, b Locus) int {
		return cmp.Compare(slices.Index(rank, a.role), slices.Index(rank, b.role))
	})
	if len(got) != len(job.Wire) || found == nil {
		found = append(found, wireLength)
	}
	return found
}

// What may happen to an atom.
var (
	losesEnd      = term{"loses-end", "loses its end"}
	changed       = term{"changed", "is changed"}
	changesLength = term{"changes-length", "changes its length"}
	rounded       = term{"rounded", "is rounded to a float"}
	changesSign   = term{"changes-sign", "changes its sign"}
	losesHighBits = term{"loses-high-bits", "loses its high bits"}
)

// What a decoder may make of a damaged wire.
var (
	noValue        = term{"no-value", "no value of the type"}
	undamagedValue = term{"undamaged-value", "the value of the undamaged wire"}
	otherValue     = term{"other-value", "some value"}
)

// effect says what happened to the atom, in a term that is the same for every value that one bug changes.
func (l leaf) effect() term {
	want, got := l.want.Bytes, l.got.Bytes
	lost := len(want) - len(got)
	const longestPrefix = 4
	switch {
	case l.typ.Bits() > 0:
		return l.numberEffect()
	case lost > 0 && lost <= longestPrefix && bytes.HasSuffix(want, got):
		return term{fmt.Sprintf("loses-prefix:%x", want[:lost]), fmt.Sprintf("loses a leading 0x%x", want[:lost])}
	case lost > 0 && bytes.HasPrefix(want, got):
		return losesEnd
	case lost == 0:
		return changed
	}
	return changesLength
}
