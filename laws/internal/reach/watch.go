package reach

import (
	"reflect"
	"slices"
	"strings"
	"sync/atomic"

	"example.com/abicheck/model"
)

// A Watch sees which changed rules are called. A rule is a field of [model.Rules], and it
// has run once any of its changed functions has.
type Watch struct {
	// Rules are the rules to run.
	Rules model.Rules
	// Changed names the changed rules.
	Changed []string
	ran     map[string]*flag
}

type flag struct{ atomic.Bool }

// raise only reads a flag that is up, so that workers do not fight over its cache line.
func (f *flag) raise() {
	if !f.Load() {
		f.Store(true)
	}
}

// NewWatch wraps each changed function of the rules.
func NewWatch(rules model.Rules) *Watch {
	w := &Watch{Rules: rules, ran: map[string]*flag{}}
	for _, change := range rules.Changes() {
		name, function, isRule := strings.Cut(change, ".")
		if !isRule {
			continue
		}
		if w.ran[name] == nil {
			w.ran[name], w.Changed = &flag{}, append(w.Changed, name)
		}
		rule, _ := reflect.TypeAssert[*model.Rule](reflect.ValueOf(&w.Rules).Elem().FieldByName(name).Addr())
		wrap(rule, function, w.ran[name])
	}
	// A rule that was only emptied has nothing of its own to run.
	w.Changed = slices.DeleteFunc(w.Changed, func(name string) bool { return !hasOwnFunction(&rules, name) })
	return w
}

func hasOwnFunction(rules *model.Rules, name string) bool {
	return slices.ContainsFunc(rules.Changes(), func(change string) bool {
		function, isOfRule := strings.CutPrefix(change, name+".")
		return isOfRule && !reflect.ValueOf(rules).Elem().FieldByName(name).FieldByName(function).IsNil()
	})
}

func wrap(rule *model.Rule, function string, ran *flag) {
	switch own := *rule; {
	case function == "Layout" && own.Layout != nil:
		rule.Layout = func(parts []model.Layout, size int) model.Frame {
			ran.raise()
			return own.Layout(parts, size)
		}
	case function == "Encode" && own.Encode != nil:
		rule.Encode = func(w *model.Writer, at, cursor int) int {
			ran.raise()
			return own.Encode(w, at, cursor)
		}
	case function == "Decode" && own.Decode != nil:
		rule.Decode = func(r *model.Reader, at int) {
			ran.raise()
			own.Decode(r, at)
		}
	}
}

// Forget takes back the calls so far, which checked nothing.
func (w *Watch) Forget() {
	for _, ran := range w.ran {
		ran.Store(false)
	}
}

// Ran names the changed rules that were called.
func (w *Watch) Ran() []string {
	return slices.DeleteFunc(slices.Clone(w.Changed), func(name string) bool { return !w.ran[name].Load() })
}
