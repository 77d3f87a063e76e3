package calldata

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// An answer is what a node returns: a log, a receipt or a transaction, or the envelope of one.
type answer struct {
	Topics      []string
	Data, Input *string
	Logs        json.RawMessage
	Result      json.RawMessage
	Error       json.RawMessage
}

// opensJSON matches an object or a list of them, on the first line or after a title.
var opensJSON = regexp.MustCompile(`(?m)^[\s\x{feff}]*((?:\[\s*)?\{)`)

// findJSON returns the text from where JSON opens, if it does near the start.
func findJSON(text string) (rest string, found bool) {
	m := opensJSON.FindStringSubmatchIndex(head(text))
	if m == nil {
		return "", false
	}
	return text[m[2]:], true
}

// maxEnvelopes is enough for a log, in a list, in a receipt, in an answer, in a batch.
const maxEnvelopes = 5

func parseAnswer(raw json.RawMessage, depth int) (Pasted, error) {
	var (
		a    answer
		list []json.RawMessage
		text string
	)
	switch {
	case depth > maxEnvelopes:
		return Pasted{}, errNoData
	case strings.HasPrefix(string(raw), `"`) && json.Unmarshal(raw, &text) == nil:
		return parseHex(text)
	case json.Unmarshal(raw, &list) == nil && len(list) == 1:
		return parseAnswer(list[0], depth+1)
	case list != nil:
		return Pasted{}, fmt.Errorf("the JSON has a list of %d, and one log is read at a time: "+
			"pick it, as with jq '.result[0]' or jq '.logs[0]'", len(list))
	}
	if err := json.Unmarshal(raw, &a); err != nil {
		return Pasted{}, fmt.Errorf("the JSON is no node's answer: %w", err)
	}
	switch {
	case a.Topics != nil && a.Data != nil:
		pasted, err := parseHex(*a.Data)
		pasted.Topics = a.Topics
		return pasted, err
	case a.Input != nil:
		return parseHex(*a.Input)
	case a.Data != nil:
		return parseHex(*a.Data)
	case a.Logs != nil:
		return parseAnswer(a.Logs, depth+1)
	case a.Result != nil:
		return parseAnswer(a.Result, depth+1)
	case a.Error != nil: // a call that reverts has its data there
		return parseAnswer(a.Error, depth+1)
	}
	return Pasted{}, errNoData
}

var errNoData = errors.New(`the JSON has no log with "topics" and "data", no "input", and no "result" that is hex`)
