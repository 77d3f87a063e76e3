package suite

import (
	"slices"
	"strings"

	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/model"
)

// formerFlaws has the words that known lists of format 2 have for flaws.
var formerFlaws = map[string]string{
	"a topic missing": topicMissing, "a topic too many": topicExtra,
	"a number that is too large": tooLarge, "a number that is too small": tooSmall, "a negative number": negative,
	"too many bytes": tooManyBytes, "too few bytes": tooFewBytes,
	"too many items": tooManyItems, "too few items": tooFewItems,
}

// Heirs returns the tasks that stand for a site of a known list of format 2: the task that it names, which may be on
// a user's own ABI, and the standard ones on the same subject. Such a list was written from a few cases of each.
// It returns nil for a text that names no task.
func (s *Suite) Heirs(site string) []Task {
	if !s.Codec.Dialect().IsSolidity() {
		return nil
	}
	if words, typeText, _ := strings.Cut(site, ", as "); formerFlaws[words] != "" {
		return slices.DeleteFunc(s.outOfRange(), func(t Task) bool {
			return t.Flaw != formerFlaws[words] || t.Notation() != typeText
		})
	}
	op, text, _ := strings.Cut(site, " ")
	var heirs []Task
	named, subjects := s.former(protocol.Op(op), text)
	if subjects != nil {
		heirs = slices.DeleteFunc(slices.Clone(s.standardOperations()), func(t Task) bool {
			return string(t.Op) != op || !slices.Contains(subjects, t.Subject)
		})
	}
	named = slices.DeleteFunc(named, func(t Task) bool { return string(t.Op) != op })
	return append(named, heirs...)
}

// former returns the task that a site named, if it can be made again, and the subjects that it tried.
func (s *Suite) former(op protocol.Op, text string) (named []Task, subjects []string) {
	switch op {
	case protocol.SelectorLibrary:
		return nil, []string{"library"}
	case protocol.Selector, protocol.SelectorABI:
		return s.formerSelector(text)
	case protocol.EncodeEvent, protocol.DecodeEvent:
		return formerEvent(op, text)
	case protocol.Packed:
		if list, err := model.Solidity.ParseType(text); err == nil && list.Kind == model.Tuple {
			return nil, []string{packedSubject(list)}
		}
	}
	return nil, nil
}

func (s *Suite) formerSelector(text string) (named []Task, subjects []string) {
	d, err := model.Solidity.ParseDeclaration(text)
	if err != nil {
		return nil, nil
	}
	canonical := d.Name + d.Args.Signature()
	switch {
	case text == canonical:
		return s.ownFunction(d), []string{selectorSubject(d.Name, d.Args)}
	case strings.HasPrefix(text, "function "):
		return nil, []string{declared}
	case strings.ReplaceAll(text, " ", "") == canonical:
		return nil, []string{spaced}
	case strings.Contains(text, "(tuple("):
		return nil, []string{withTupleKeyword}
	case strings.Contains(text, " "):
		return nil, []string{withNames}
	}
	return nil, []string{aliased}
}

func formerEvent(op protocol.Op, text string) (named []Task, subjects []string) {
	for words, flaw := range formerFlaws {
		if strings.HasSuffix(text, " "+words) {
			return nil, []string{subjectOf(op, flaw)}
		}
	}
	d, err := model.Solidity.ParseDeclaration(text)
	if err != nil {
		return nil, nil
	}
	e := newEvent(d.Name, filled(onTheWire(d.Args)), d.Indexed, d.Anonymous)
	subjects = append(subjects, subjectOf(op, e.subject()))
	for i, input := range e.entry.Inputs {
		subjects = append(subjects, subjectOf(op, inputSubject(e.Type.Parts[i], input.IsIndexed())))
	}
	return ownEvent(d), subjects
}
