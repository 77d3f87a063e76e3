package compat

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/abicheck/internal/common/abijson"
	"example.com/abicheck/model"
)

// A Part says which of an item's wires a finding is about.
type Part string

// The parts. Calls go from old to new, and the others from new to old.
const (
	Call          Part = "call"
	Return        Part = "return"
	Log           Part = "log"
	Revert        Part = "error"
	WholeContract Part = "contract"
)

var errPartlyRead = errors.New("it is not in what could be read of the new contract")

// An upgrade is two versions of one contract.
type upgrade struct {
	ctx      context.Context
	report   *Report
	name     string
	old, new *abijson.Contract
}

func (u *upgrade) codec() *model.Codec { return u.report.options.Codec }

func (u *upgrade) compare() {
	u.report.Scope.Contracts++
	olds, news := u.byHash(u.old), u.byHash(u.new)
	for _, old := range u.old.Items {
		if old.Kind == "constructor" {
			continue
		}
		u.report.Scope.Items++
		hash := u.hashOf(old)
		switch {
		case len(news[hash]) == 0 && u.isOnlyRenamed(old):
			u.report.Scope.Unchanged++
		case len(news[hash]) == 0:
			u.removed(old)
		case old.Kind == "event":
			u.compareEvent(old, olds[hash], news[hash])
		case old.Kind == "error":
			u.compareError(old, olds[hash], news[hash])
		default:
			u.compareFunction(old, closest(old, news[hash]))
		}
	}
	u.compareEntryPoints()
	u.compareUnlisted()
}

// isOnlyRenamed reports whether an anonymous event, whose name is in no log, lives on under a name that is new.
func (u *upgrade) isOnlyRenamed(old abijson.Item) bool {
	return old.Anonymous && slices.ContainsFunc(u.new.Items, func(next abijson.Item) bool {
		isNamesake := func(item abijson.Item) bool { return item.Name == next.Name }
		return hasSameWires(old, next) && !slices.ContainsFunc(u.old.Items, isNamesake)
	})
}

// hashOf returns what tells an item from the others of a contract: its kind, and its selector or topic.
func (u *upgrade) hashOf(item abijson.Item) string {
	if item.HasSelector() {
		return item.Kind + u.codec().SelectorOf(item.Declaration()).String()
	}
	return item.Kind + u.codec().Canonical(item.Declaration())
}

func (u *upgrade) byHash(c *abijson.Contract) map[string][]abijson.Item {
	items := map[string][]abijson.Item{}
	for _, item := range c.Items {
		hash := u.hashOf(item)
		items[hash] = append(items[hash], item)
	}
	return items
}

// closest picks among items with one hash, as the Transfer events of ERC-20 and ERC-721 have.
func closest(item abijson.Item, others []abijson.Item) abijson.Item {
	for _, isClose := range []func(abijson.Item) bool{
		func(other abijson.Item) bool { return isUnchanged(item, other) },
		func(other abijson.Item) bool { return topicsOf(item) == topicsOf(other) },
	} {
		if i := slices.IndexFunc(others, isClose); i >= 0 {
			return others[i]
		}
	}
	return others[0]
}

func isUnchanged(a, b abijson.Item) bool { return a.String() == b.String() && hasSameWires(a, b) }

// hasSameWires compares all but the names of two items.
func hasSameWires(a, b abijson.Item) bool {
	sameIndexing := a.Anonymous == b.Anonymous && slices.Equal(a.Declaration().Indexed, b.Declaration().Indexed)
	return sameIndexing && unchanged(a.Args, b.Args)
}

func topicsOf(item abijson.Item) (n int) {
	for _, parameter := range item.Parameters {
		if parameter.Indexed {
			n++
		}
	}
	if !item.Anonymous {
		n++
	}
	return n
}

func (u *upgrade) blank(item abijson.Item) Finding {
	f := Finding{Contract: u.name, Item: item.String(), Part: Call, Reader: New}
	switch item.Kind {
	case "event":
		f.Part, f.Reader = Log, Old
	case "error":
		f.Part, f.Reader = Revert, Old
	}
	return f
}

func (u *upgrade) compareFunction(old, next abijson.Item) {
	u.compareArguments(u.blank(old), old, next)
	if old.String() != next.String() {
		return
	}
	results := Finding{Contract: u.name, Item: old.String(), Part: Return, Reader: Old}
	if unchanged(next.Outputs, old.Outputs) {
		u.report.Scope.Unchanged++
	} else if c := u.open(results, next.Outputs, old.Outputs); c != nil {
		u.report.search(u.ctx, results, c)
	}
	if old.Mutability == "payable" && next.Mutability != "payable" {
		u.addExample(old, Refused, "it is no longer payable, so a call that sends value reverts")
	}
	if isReadOnly(old) && !isReadOnly(next) {
		u.report.Notes = append(u.report.Notes, fmt.Sprintf("%s.%s is no longer %s. An old caller uses STATICCALL, "+
			"which reverts if the function writes.", u.name, old, old.Mutability))
	}
}

func isReadOnly(item abijson.Item) bool {
	return item.Mutability == "view" || item.Mutability == "pure"
}

func (u *upgrade) compareArguments(blank Finding, writer, reader abijson.Item) {
	if isUnchanged(writer, reader) {
		u.report.Scope.Unchanged++
		return
	}
	c := u.open(blank, writer.Args, reader.Args)
	if c == nil {
		return
	}
	c.decoder.Selector = u.codec().SelectorOf(writer.Declaration())
	c.selector, c.isStranger = c.decoder.Selector[:], writer.String() != reader.String()
	if c.isStranger {
		blank.Reason = fmt.Sprintf("%s has the selector of %s", reader, writer)
	}
	u.report.search(u.ctx, blank, c)
}

// open returns nil for types that cannot be compiled, and says so in the report.
func (u *upgrade) open(blank Finding, writer, reader *model.Type) *channel {
	w, errWriter := u.codec().CompileArgs(writer)
	r, errReader := u.codec().CompileArgs(reader)
	if err := errors.Join(errWriter, errReader); err != nil {
		u.report.undecided(blank, err)
		return nil
	}
	return newChannel(w, r, u.report.Policy)
}

// compareError sends old the closest new error of its selector, and each other that no other old error is closer to.
func (u *upgrade) compareError(old abijson.Item, olds, news []abijson.Item) {
	writers := []abijson.Item{closest(old, news)}
	for _, next := range news {
		isSent := slices.ContainsFunc(writers, func(writer abijson.Item) bool { return isUnchanged(writer, next) })
		if !isSent && isUnchanged(closest(next, olds), old) {
			writers = append(writers, next)
		}
	}
	for _, writer := range writers {
		u.compareArguments(u.blank(old), writer, old)
	}
}

// compareEvent sends old each new event of its topic that no other old event is closer to.
func (u *upgrade) compareEvent(old abijson.Item, olds, news []abijson.Item) {
	isHeard := false
	for _, next := range news {
		isHeard = isHeard || isUnchanged(next, old)
		if !isUnchanged(closest(next, olds), old) {
			continue
		}
		isHeard = true
		if isUnchanged(next, old) {
			u.report.Scope.Unchanged++
		} else if c := u.openLog(next, old); c != nil {
			blank := u.blank(old)
			blank.WriterType, blank.ReaderType = declareEvent(next), declareEvent(old)
			u.report.search(u.ctx, blank, c)
		}
	}
	if !isHeard {
		u.removed(old)
	}
}

func declareEvent(item abijson.Item) string {
	text := declareIndexed(model.Solidity, item.Args, item.Declaration().Indexed)
	if item.Anonymous {
		text += " anonymous"
	}
	return text
}

func (u *upgrade) openLog(writer, reader abijson.Item) *channel {
	w, errWriter := u.codec().Event(writer.Declaration())
	r, errReader := u.codec().Event(reader.Declaration())
	if err := errors.Join(errWriter, errReader); err != nil {
		u.report.undecided(u.blank(reader), err)
		return nil
	}
	c := newChannel(w.Args, r.Args, u.report.Policy)
	c.events = &events{w, r}
	return c
}

func (u *upgrade) removed(old abijson.Item) {
	if len(u.new.Unread) > 0 {
		u.report.undecided(u.blank(old), errPartlyRead)
		return
	}
	var namesakes []string
	for _, next := range u.new.Items {
		if next.Kind == old.Kind && next.Name == old.Name {
			namesakes = append(namesakes, next.String())
		}
	}
	reason := "the new contract has no such " + old.Kind
	if len(namesakes) > 0 {
		reason += ", only " + strings.Join(namesakes, " and ")
	}
	if old.Kind == "function" && u.new.Fallback != nil {
		reason += "; the call goes to its fallback"
	}
	u.addExample(old, Removed, reason)
}

// addExample adds a finding that holds for every value, with the smallest wire of the old item.
func (u *upgrade) addExample(old abijson.Item, kind Kind, reason string) {
	f := u.blank(old)
	var c *channel
	if old.Kind == "event" {
		c = u.openLog(old, old)
		f.WriterType = declareEvent(old)
	} else if c = u.open(f, old.Args, old.Args); c != nil {
		c.selector = new(u.codec().SelectorOf(old.Declaration()))[:]
	}
	if c != nil {
		f = c.describeAny(f)
	}
	f.Kind, f.Reason = kind, reason
	f.ReaderType, f.Read, f.NamedRead, f.Mismatches = "", "", "", nil
	u.report.Findings = append(u.report.Findings, f)
}

// compareEntryPoints compares what takes the calls that have no selector.
func (u *upgrade) compareEntryPoints() {
	add := func(item string, kind Kind, reason string) {
		f := Finding{Contract: u.name, Item: item, Part: Call, Kind: kind, Reader: New, Value: "()", Wire: "0x",
			Reason: reason}
		if len(u.new.Unread) > 0 {
			u.report.undecided(f, errPartlyRead)
			return
		}
		u.report.Findings = append(u.report.Findings, f)
	}
	if u.old.Receive != nil && u.new.Receive == nil && !hasPayableFallback(u.new) {
		add("receive()", Removed, "the new contract takes no plain transfer of ether")
	}
	switch {
	case u.old.Fallback != nil && u.new.Fallback == nil:
		add("fallback()", Removed, "the new contract has no fallback")
	case hasPayableFallback(u.old) && !hasPayableFallback(u.new):
		add("fallback()", Refused, "it is no longer payable, so a call that sends value reverts")
	}
}

func hasPayableFallback(c *abijson.Contract) bool {
	return c.Fallback != nil && c.Fallback.Mutability == "payable"
}

// compareUnlisted compares the functions that only the compiler's list of selectors has. A library's ABI leaves out
// those that write or take storage.
func (u *upgrade) compareUnlisted() {
	olds, news := u.byHash(u.old), u.byHash(u.new)
	for _, signature := range slices.Sorted(maps.Keys(u.old.Selectors)) {
		selector := "0x" + u.old.Selectors[signature]
		if len(olds["function"+selector]) > 0 {
			continue
		}
		u.report.Scope.Items++
		f := Finding{Contract: u.name, Item: signature, Part: Call, Kind: Removed, Reader: New, Wire: selector,
			Reason: "the new contract has no such function"}
		switch {
		case u.new.Selectors[signature] != "" || len(news["function"+selector]) > 0:
			u.report.Scope.Unlisted++
		case u.new.Selectors == nil:
			u.report.undecided(f, errors.New("it is in no ABI, and the new version has no list of selectors"))
		case len(u.new.Unread) > 0:
			u.report.undecided(f, errPartlyRead)
		default:
			u.report.Findings = append(u.report.Findings, f)
		}
	}
}
