// Package roomy has a loop that the tactic does not follow. A test finishes its step by hand.
package roomy

import "example.com/abicheck/model"

// Change gives each enum two spare words.
func Change(r *model.Rules) {
	r.Enum.Layout = func(parts []model.Layout, _ int) model.Frame {
		dynamic, width := false, 3
		for _, p := range parts {
			dynamic = dynamic || p.Dynamic
			width = max(width, 3+p.Head)
		}
		return model.Boxed(dynamic, width)
	}
}
