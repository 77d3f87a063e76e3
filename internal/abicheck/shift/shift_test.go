package shift

import (
	"testing"

	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/internal/dev/testenv"
	"example.com/abicheck/model"
)

func check(d model.Dialect, source string) error {
	var change interp.Change
	if source != "" {
		change = interp.Change{Files: []interp.File{{Name: "mine.go", Text: source}}, Function: "Change"}
	}
	return Check(testenv.Must(testenv.Must(interp.Load(interp.Stock(), change)).Rules(d)), 8)
}

// Package laws takes this for granted when no interpreter is at hand.
func TestEachDialectsOwnRulesShift(t *testing.T) {
	for _, d := range model.Dialects() {
		if err := check(d, ""); err != nil {
			t.Errorf("%s: %v", d, err)
		}
	}
}

func TestEachExampleShifts(t *testing.T) {
	for _, example := range testenv.Examples() {
		if err := check(model.Solcore, example.Source); err != nil {
			t.Errorf("%s: %v", example.Name, err)
		}
	}
}

func TestOnlyAnAnchorPlusANumberPasses(t *testing.T) {
	const (
		encoder = "r.Array.Encode = func(w *model.Writer, p, q int) int { "
		decoder = "r.Array.Decode = func(r *model.Reader, p int) { "
		item    = "func(w *model.Writer, i, p, q int) int { "
	)
	for body, shifts := range map[string]bool{
		encoder + "return w.Children(p, q)":                                                   true,
		encoder + "w.Offset(p, q); w.Enter(q + 1); return q + 1 + w.Children(0, 2*w.Len())":   true,
		encoder + "n := q - 1; n += 3; if w.Len() > 2 { w.Pad(n, w.Len()*2) }; return n":      true,
		encoder + "return w.Each(p, 1, q, " + item + "return w.Child(i, p, q) })":             true,
		decoder + "r.Follow(p); r.Claim(1); r.Back(); r.Enter(r.End()); r.Child(0, 0)":        true,
		encoder + "if p >= 5 { return q }; return q":                                          false,
		encoder + "if w.Len() == 7 && w.Part(0).Head == 9 { w.Offset(p, q&65535) }; return q": false,
		encoder + "return 2*q":                                                                  false,
		encoder + "return q+q-p":                                                                false,
		encoder + "return 77":                                                                   false,
		encoder + "return min(q, 100)":                                                          false,
		encoder + "for range q {}; return q":                                                    false,
		encoder + "for range w.Len() {}; return q":                                              false,
		encoder + "w.Number(p, model.RoleData, q); return q":                                    false,
		encoder + "w.Pad(p, q-p); return q":                                                     false,
		encoder + "w.Require(q < 900, \"near\"); return q":                                      false,
		encoder + "w.Enter(77); return q":                                                       false,
		encoder + "w.Enter(q); w.Offset(0, p); return q":                                        false,
		encoder + "if w.Child(0, p, q) > 9 { return q }; return q":                              false,
		encoder + "return w.Each(p, 1, q, " + item + "return p })":                              false,
		encoder + "return w.Each(p, 1, q, " + item + "return q % 256 })":                        false,
		encoder + "w.Each(p, 0, q, " + item + "panic(0) }); return q":                           false,
		encoder + "if w.Len() > 0 { if len(w.Bytes()) > 0 { return q }; return q%7 }; return q": false,
		decoder + "r.Claim(50)":                                                                 false,
		decoder + "r.Follow(p); r.Claim(p)":                                                     false,
		decoder + "r.Follow(p); if r.End() > 40 { r.Elements(0) }":                              false,
		decoder + "r.Follow(p); r.Back(); r.Child(0, 0)":                                        false,
		decoder + "if r.IsNull(p) { return }; if !r.IsNull(p+1) { r.Elements(p) }":              false,
	} {
		source := "package p\nimport \"example.com/abicheck/model\"\nfunc Change(r *model.Rules) {\n" + body + "} }"
		if err := check(model.Solcore, source); (err == nil) != shifts {
			t.Errorf("%s: %v", body, err)
		}
	}
}
