package induction

import "example.com/abicheck/internal/core/claim"

// A condition checks some obligations. It runs only if those that it builds on hold, and otherwise fails with them.
type condition struct {
	is, buildsOn claim.Obligations
	// check returns what is wrong, holds, or nothingToCheck.
	check func(*Checker) problem
}

// A problem completes the sentence "In this step, ...".
type problem string

const (
	holds          problem = ""
	nothingToCheck problem = "the condition says nothing"
)

var conditions = []condition{
	// Each item is placed in a state that the walk goes on to, so every part of every case is in some state.
	// A step has real layouts, integers and words, so a bad layout or a wrapped number fails whatever rests on it.
	{claim.Layout | claim.Children | claim.Range | claim.NoWrap, 0, (*Checker).placed},
	{claim.Tiling, claim.Children, (*Checker).tiled},
	{claim.Untraced, claim.Tiling, (*Checker).untraced},
	{claim.Static, claim.Children, (*Checker).static},
	{claim.Cursor, claim.Tiling, (*Checker).ignoresCursor},
	{claim.Offsets, claim.Tiling, (*Checker).offsetsInTail},
	{claim.Arguments, claim.Tiling, (*Checker).headCanBeHidden},
	{claim.Reads | claim.Value, claim.Tiling, (*Checker).decodes},
	{claim.Strictness, claim.Value, (*Checker).everyPolicy},
	{claim.Labels, claim.Tiling, (*Checker).scaled},
	{claim.ByteWrap, claim.Labels, (*Checker).decodesBytes},
}

// withFoundations adds the obligations that these build on, and Children, which the walk needs.
func withFoundations(o claim.Obligations) claim.Obligations {
	for i := len(conditions) - 1; i >= 0; i-- {
		if o&conditions[i].is != 0 {
			o |= conditions[i].buildsOn
		}
	}
	return o | claim.Children
}

// An Outcome is what one step showed.
type Outcome struct {
	Dynamic bool
	// An obligation that had nothing to check, or that has no condition, is in neither set.
	Held, Failed claim.Obligations
	// Unmet names the rule's own side condition that the step breaks. Then nothing was checked.
	Unmet string
}

// Meets reports whether the step had something to check for each of the needs, and all held.
func (o Outcome) Meets(n claim.Needs) bool {
	wanted := n.Of(o.Dynamic)
	return wanted != 0 && wanted&^o.Held == 0
}

// Breaks reports whether one of the needs failed.
func (o Outcome) Breaks(n claim.Needs) bool { return n.Of(o.Dynamic)&o.Failed != 0 }
