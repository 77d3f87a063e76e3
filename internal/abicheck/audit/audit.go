// Package audit checks a user's own interface: the round trip (T1) on its very types, collisions
// among its selectors and tags, and the second wires that decode to the same values as its encodings.
package audit

import (
	"context"
	"fmt"
	"slices"

	"example.com/abicheck/internal/common/abijson"
	"example.com/abicheck/laws"
	"example.com/abicheck/model"
)

// A Report is one audit.
type Report struct {
	Schema int `json:"schema"`
	// Verdict is incomplete if a type was too wide for the induction, and was only sampled.
	Verdict laws.Verdict  `json:"verdict"`
	Dialect model.Dialect `json:"dialect"`
	// Rules names the file that changes the dialect's rules, if any.
	Rules      string   `json:"rules,omitempty"`
	Sources    []Source `json:"sources"`
	Collisions []string `json:"collisions"`
	// Unread names the files and entries that could not be read, which make the audit incomplete.
	Unread []string `json:"unread,omitempty"`
	// Stopped says why the audit ended early, which makes it incomplete.
	Stopped string `json:"stopped,omitempty"`
	// Skipped counts the files that are no artifacts, and Copies the contracts that were met again.
	Skipped int `json:"skipped,omitempty"`
	Copies  int `json:"copies,omitempty"`
	// Compared says among which contracts selectors were compared.
	Compared string `json:"compared,omitempty"`

	codec    *model.Codec
	checked  map[string]laws.TypeResult
	examples map[string]example
}

type example struct {
	wire string
	ways []Way
}

// A Source is a file, or a type given by itself.
type Source struct {
	Name     string `json:"name"`
	Contract string `json:"contract,omitempty"`
	Items    []Item `json:"items"`
	// CompilerSelectors counts those that the artifact lists, which were compared with the model's.
	CompilerSelectors int `json:"compilerSelectors"`
}

// An Item is a function, error, event, constructor or type.
type Item struct {
	Kind      string `json:"kind"`
	Signature string `json:"signature"`
	// Selector is an event's whole topic.
	Selector  string    `json:"selector,omitempty"`
	RoundTrip []Checked `json:"roundTrip"`
	// Example is an encoding, and Malleable has other wires of the same value.
	Example   string `json:"example,omitempty"`
	Malleable []Way  `json:"malleable,omitempty"`
	// tagsCollide is set if some of its values break a side condition, and so were left out of the round trip.
	tagsCollide bool
}

// Checked is T1 on one of an item's lists.
type Checked struct {
	Part string `json:"part"`
	laws.TypeResult
}

// New starts an audit.
func New(codec *model.Codec, rulesFile string) *Report {
	return &Report{Schema: 1, Verdict: laws.Holds, Dialect: codec.Dialect(), Rules: rulesFile, Sources: []Source{},
		Collisions: []string{}, codec: codec, checked: map[string]laws.TypeResult{}, examples: map[string]example{}}
}

// Stop records that not everything was audited.
func (r *Report) Stop(cause error) {
	r.Stopped = cause.Error()
	r.doubt()
}

func (r *Report) doubt() {
	if r.Verdict == laws.Holds {
		r.Verdict = laws.Incomplete
	}
}

// AddContracts audits each contract by itself. Once ctx has ended it only compares selectors, which is quick.
func (r *Report) AddContracts(ctx context.Context, set *abijson.Set) {
	r.Skipped += set.Skipped
	r.Copies += set.Copies
	r.Unread = append(r.Unread, set.Unread()...)
	for _, c := range set.Contracts {
		source := Source{Name: c.File, Contract: c.Name, Items: []Item{}, CompilerSelectors: len(c.Selectors)}
		for _, in := range c.Items {
			item, err := r.item(ctx, in)
			if ctx.Err() != nil {
				r.Stop(context.Cause(ctx))
				break
			}
			if err != nil {
				r.Unread = append(r.Unread, fmt.Sprintf("%q: %.100s: %v", c.File, in, err))
				continue
			}
			source.Items = append(source.Items, item)
		}
		r.compareAmong([]*abijson.Contract{c}, nil)
		r.compareWithCompiler(c)
		r.Sources = append(r.Sources, source)
	}
	if len(r.Unread) > 0 {
		r.doubt()
	}
}

func (r *Report) item(ctx context.Context, in abijson.Item) (Item, error) {
	item := Item{Kind: in.Kind, Signature: in.String()}
	lists := map[string]*model.Type{"inputs": in.Args, "outputs": in.Outputs, "data": in.Data}
	for _, part := range []string{"inputs", "outputs", "data"} {
		if lists[part] == nil {
			continue
		}
		n, err := r.codec.CompileArgs(lists[part])
		if err == nil {
			err = r.check(ctx, &item, part, n)
		}
		if err != nil {
			return item, err
		}
		if part == "inputs" && in.Kind == "function" {
			r.addExamples(&item, n, in.Selector())
		}
	}
	item.Selector = hashOf(in)
	return item, nil
}

func (r *Report) addExamples(item *Item, n *model.Node, selector model.Selector) {
	known, found := r.examples[item.Signature]
	if !found {
		known.wire, known.ways = malleability(n, selector[:])
		r.examples[item.Signature] = known
	}
	item.Example, item.Malleable = known.wire, known.ways
}

// AddType audits one type.
func (r *Report) AddType(ctx context.Context, n *model.Node) error {
	item := Item{Kind: "type", Signature: r.Dialect.Format(n.Type())}
	if err := r.check(ctx, &item, "values", n); err != nil {
		return err
	}
	item.tagsCollide = r.checkTags(n)
	item.Example, item.Malleable = malleability(n, nil)
	r.Sources = append(r.Sources, Source{Name: "--type", Items: []Item{item}})
	return nil
}

func (r *Report) check(ctx context.Context, item *Item, part string, n *model.Node) (err error) {
	if err := ctx.Err(); err != nil {
		return err
	}
	result, known := r.checked[n.Type().String()]
	if !known {
		if result, err = laws.CheckType(ctx, n); err != nil {
			return err
		}
		r.checked[n.Type().String()] = result
	}
	item.RoundTrip = append(item.RoundTrip, Checked{part, result})
	if result.Counterexample != nil {
		r.Verdict = laws.Violated
	} else if result.Steps == 0 {
		r.doubt()
	}
	return nil
}

func (r *Report) checkTags(n *model.Node) (collide bool) {
	t, first := n.Type(), map[model.Word]int{}
	for i := range t.Parts {
		collide = r.checkTags(n.Part(i)) || collide
		if t.Kind != model.Enum {
			continue
		}
		if j, taken := first[n.Tag(i)]; taken {
			collide = true
			r.collide(fmt.Sprintf("The constructors %s and %s of %.200s have one tag, that of %.200q, so the "+
				"second decodes as the first.",
				t.Constructor(j), t.Constructor(i), t, r.codec.Preimage(t.Names[i], t.Parts[i])))
		} else {
			first[n.Tag(i)] = i
		}
	}
	return collide
}

func (r *Report) collide(text string) {
	if !slices.Contains(r.Collisions, text) {
		r.Collisions = append(r.Collisions, text)
		r.Verdict = laws.Violated
	}
}
