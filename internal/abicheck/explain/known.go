package explain

import (
	"fmt"
	"slices"
	"strings"

	"example.com/abicheck/internal/common/cli"
	"example.com/abicheck/model"
)

// Known is the entries that data may be of: those of some ABIs, and those that need none.
type Known struct {
	codec   *model.Codec
	entries []model.Declaration
	hashes  map[model.Topic][]int
	// bySelector has the functions and errors.
	bySelector map[model.Selector][]model.Declaration
}

var multiSend = model.Declaration{Kind: model.FunctionEntry, Signature: model.Signature{Name: "multiSend",
	Args: &model.Type{Kind: model.Tuple, Parts: []*model.Type{{Kind: model.Bytes}}, Names: []string{"transactions"}}}}

// NewKnown indexes entries, with Error, Panic and Safe's multiSend after them.
func NewKnown(codec *model.Codec, entries []model.Declaration) *Known {
	k := &Known{codec: codec, hashes: map[model.Topic][]int{}, bySelector: map[model.Selector][]model.Declaration{}}
	for _, d := range slices.Concat(entries, model.BuiltInErrors(), []model.Declaration{multiSend}) {
		hash := model.Keccak(codec.Canonical(d))
		isCopy := func(i int) bool {
			other := k.entries[i]
			if d.Kind == model.EventEntry {
				return other.Kind == d.Kind && slices.Equal(other.Indexed, d.Indexed)
			}
			return other.Kind == d.Kind && sameOutputs(other, d)
		}
		if slices.ContainsFunc(k.hashes[hash], isCopy) {
			continue
		}
		isNew := len(k.hashes[hash]) == 0
		k.hashes[hash] = append(k.hashes[hash], len(k.entries))
		k.entries = append(k.entries, d)
		selector := codec.SelectorOf(d)
		if d.HasSelector() && (isNew || k.bySelector[selector] == nil) {
			k.bySelector[selector] = append(k.bySelector[selector], d)
		}
	}
	return k
}

func sameOutputs(a, b model.Declaration) bool {
	return a.Outputs == nil || b.Outputs == nil || a.Outputs.Signature() == b.Outputs.Signature()
}

// Has reports whether some function or error has the selector.
func (k *Known) Has(selector model.Selector) bool { return k.bySelector[selector] != nil }

// BySelector returns the first function or error whose selector opens the data.
func (k *Known) BySelector(data []byte) (model.Declaration, error) {
	if len(data) < len(model.Selector{}) {
		return model.Declaration{}, fmt.Errorf("%w: the data is shorter than a selector", cli.ErrRefused)
	}
	if !k.Has(model.Selector(data)) {
		return model.Declaration{}, fmt.Errorf("%w: no function or error in the ABI has the selector %s",
			cli.ErrRefused, model.Selector(data))
	}
	return k.bySelector[model.Selector(data)][0], nil
}

// ByTopics returns the event of a log. ERC-20 and ERC-721 both have Transfer, and differ in what they index.
func (k *Known) ByTopics(topics []model.Topic) (model.Declaration, error) {
	var found, fitting []model.Declaration
	for _, i := range k.hashes[topics[0]] {
		if d := k.entries[i]; d.Kind == model.EventEntry && !d.Anonymous {
			found = append(found, d)
			indexed := slices.DeleteFunc(slices.Clone(d.Indexed), func(is bool) bool { return !is })
			if len(indexed) == len(topics)-1 {
				fitting = append(fitting, d)
			}
		}
	}
	switch {
	case found == nil:
		return model.Declaration{}, fmt.Errorf("%w: no event in the ABI has the topic %s; name an anonymous one",
			cli.ErrRefused, topics[0])
	case len(fitting) > 1:
		return model.Declaration{}, fmt.Errorf("the ABIs index %s in %d ways that fit this log: give its declaration",
			k.codec.Canonical(found[0]), len(fitting))
	}
	return append(fitting, found...)[0], nil
}

// ByName returns the one entry with that name or canonical signature. The constructor's name is "constructor".
func (k *Known) ByName(name string) (model.Declaration, error) {
	var found []model.Declaration
	var names []string
	for _, d := range k.entries {
		goesByKind := d.Name == "" && string(d.Kind) == name
		if d.Name == name || k.codec.Canonical(d) == name || goesByKind {
			found = append(found, d)
			names = append(names, k.codec.Canonical(d))
		}
	}
	switch len(found) {
	case 0:
		return model.Declaration{}, fmt.Errorf("the ABI has no entry %.100q", name)
	case 1:
		return found[0], nil
	}
	return model.Declaration{}, fmt.Errorf("%.100q names %d entries (%.300s): give a whole signature, or fewer files",
		name, len(found), strings.Join(names, ", "))
}
