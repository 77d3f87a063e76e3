package testenv

import (
	"os"
	"strings"
)

// An Example is a right rules file from examples/rules, and the same file with one slip in it.
type Example struct{ Name, Source, Faulty string }

// slips has, for each example, the text that its faulty copy replaces, and what with.
var slips = map[string][2]string{
	"indexed":      {"min(tag, last)", "min(tag, 1)"},
	"unpadded":     {"r.Child(0, 1)", "r.Child(0, 0)"},
	"short-length": {"w.Len() < limit", "w.Len() <= limit"},
	"null-offset":  {"w.Len() > 0", "w.Len() > 1"},
	"short-tags":   {"r.TagBytes = 4", "r.TagBytes = 4; r.Enum.Decode = r.Sum.Decode"},
	"sequential":   {"r.Claim(1 + n*r.Part(0).Head)", "r.Claim(1 + n)"},
}

// Examples returns every folder of examples/rules. It panics for one that has no faulty copy.
func Examples() (examples []Example) {
	for _, folder := range Must(os.ReadDir(Root("examples", "rules"))) {
		name := folder.Name()
		source := string(Must(os.ReadFile(Root("examples", "rules", name, "rules.go"))))
		faulty := strings.Replace(source, slips[name][0], slips[name][1], 1)
		if faulty == source {
			panic("the example " + name + " has no faulty copy")
		}
		examples = append(examples, Example{name, source, faulty})
	}
	return examples
}
