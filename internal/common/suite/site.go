package suite

import (
	"slices"
	"strings"

	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/model"
)

// The flaws. Known lists store these names, as they do subjects and classes, so none of them may change.
const (
	topicMissing = "topic-missing"
	topicExtra   = "topic-extra"
	entryMissing = "entry-missing"
	tooLarge     = "too-large"
	tooSmall     = "too-small"
	negative     = "negative"
	tooManyBytes = "too-many-bytes"
	tooFewBytes  = "too-few-bytes"
	tooManyItems = "too-many-items"
	tooFewItems  = "too-few-items"
)

var flawWords = map[string]string{
	topicMissing: "a topic missing", topicExtra: "a topic too many", entryMissing: "an ABI that lacks it",
	tooLarge: "a number that is too large", tooSmall: "a number that is too small", negative: "a negative number",
	tooManyBytes: "too many bytes", tooFewBytes: "too few bytes",
	tooManyItems: "too many items", tooFewItems: "too few items",
}

// Words returns a flaw in English.
func Words(flaw string) string { return flawWords[flaw] }

// Notation prints what a task of Solidity's operations is about, without its value: the signature, the entry with
// the ABI around it, or the type.
func (t Task) Notation() string {
	switch {
	case t.Op == protocol.Selector:
		return t.Text
	case t.Op == protocol.SelectorABI && t.Type.Names != nil:
		return strings.TrimPrefix(t.Entry.String(), t.Entry.Type+" ")
	case t.Preimage != "":
		return t.Preimage
	case t.Entry == nil:
		return model.Solidity.Format(t.Type)
	case t.Contract == nil || slices.Equal(t.Contract, []*protocol.Entry{t.Entry}):
		return t.Entry.String()
	}
	entries := make([]string, len(t.Contract))
	for i, entry := range t.Contract {
		if entries[i] = strings.TrimSpace(entry.Type + " " + entry.Signature()); entry == t.Entry {
			entries[i] = "*"
		}
	}
	return t.Entry.String() + " in {" + strings.Join(entries, ", ") + "}"
}

// Site is the name by which a known list has a task that is no round trip. One bug tends to fail all the tasks
// that share one.
func (t Task) Site() string {
	op := string(t.Op)
	parts := []string{op, strings.TrimPrefix(t.Subject, op+"/"), t.Class}
	if t.Op == protocol.Range {
		parts = []string{op, t.Flaw, t.Notation()}
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "/")
}
