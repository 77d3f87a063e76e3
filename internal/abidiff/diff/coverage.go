package diff

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/model"
)

// Covered describes the cases that were run.
type Covered struct {
	// Atoms counts the round trips' values of each atom.
	Atoms map[string]int `json:"atoms"`
	// Operations counts the cases of each operation, and NotDeclared has those that the target does not do.
	Operations  map[protocol.Op]int `json:"operations"`
	NotDeclared []protocol.Op       `json:"notDeclared,omitempty"`
	// Generated has, for each generator of cases, how many it made and how many of them were run.
	Generated map[suite.Origin]Share `json:"generated,omitempty"`
	// The rest are the greatest of each.
	Depth      int `json:"depth"`
	Array      int `json:"array"`
	FixedArray int `json:"fixedArray"`
	Tuple      int `json:"tuple"`
	Bytes      int `json:"bytes"`
}

// A Share says how much of a generator's cases a target ran.
type Share struct {
	Made int `json:"made"`
	Run  int `json:"run"`
}

// offer counts a task, whether or not the target takes it.
func (c *Covered) offer(t suite.Task) { c.addShare(t.Origin, Share{Made: 1}) }

func (c *Covered) addShare(origin suite.Origin, more Share) {
	if origin == "" {
		return
	}
	if c.Generated == nil {
		c.Generated = map[suite.Origin]Share{}
	}
	share := c.Generated[origin]
	c.Generated[origin] = Share{share.Made + more.Made, share.Run + more.Run}
}

func (c *Covered) notDeclared(op protocol.Op) {
	if !slices.Contains(c.NotDeclared, op) {
		c.NotDeclared = append(c.NotDeclared, op)
	}
}

func (c *Covered) add(job Job) {
	if c.Atoms == nil {
		c.Atoms, c.Operations = map[string]int{}, map[protocol.Op]int{}
	}
	c.addShare(job.Origin, Share{Run: 1})
	if job.Op != "" {
		c.Operations[job.Op]++
	}
	if job.IsRoundTrip() {
		c.Depth = max(c.Depth, job.Type.Depth())
		c.addValue(job.Type, &job.Value)
	}
}

func (c *Covered) addValue(t *model.Type, v *model.Value) {
	switch t.Kind {
	case model.Array:
		c.Array = max(c.Array, len(v.Items))
	case model.FixedArray:
		c.FixedArray = max(c.FixedArray, len(v.Items))
	case model.Tuple:
		c.Tuple = max(c.Tuple, len(v.Items))
	}
	if t.Kind.IsAtom() {
		c.Atoms[t.Signature()+unitName(t)]++
		c.Bytes = max(c.Bytes, len(v.Bytes))
	}
	for i := range v.Items {
		c.addValue(t.Item(v, i), &v.Items[i])
	}
}

func (c Covered) String() string {
	text := fmt.Sprintf("Covered: %s, depth %d, arrays of up to %s", markup.Count(len(c.Atoms), "atom type"), c.Depth,
		markup.Count(c.Array, "element"))
	if c.FixedArray+c.Tuple > 0 {
		text += fmt.Sprintf(", T[k] up to k = %d, tuples of up to %s", c.FixedArray, markup.Count(c.Tuple, "member"))
	}
	text += " and byte strings of up to " + markup.Count(c.Bytes, "byte") + "."
	var shares, ran, absent []string
	for _, origin := range slices.Sorted(maps.Keys(c.Generated)) {
		if share := c.Generated[origin]; share.Made > 0 {
			shares = append(shares, fmt.Sprintf("%s %d of %d", origin, share.Run, share.Made))
		}
	}
	if shares != nil {
		text += " Run, of the cases generated: " + strings.Join(shares, ", ") + "."
	}
	for _, op := range slices.Sorted(maps.Keys(c.Operations)) {
		ran = append(ran, fmt.Sprintf("%s (%d)", op, c.Operations[op]))
	}
	for _, op := range slices.Sorted(slices.Values(c.NotDeclared)) {
		absent = append(absent, string(op))
	}
	if ran != nil {
		text += " Cases of other operations: " + strings.Join(ran, ", ") + "."
	}
	if absent != nil {
		text += " Not checked, since the target does not declare them: " + strings.Join(absent, ", ") + "."
	}
	return text
}

// ZeroSizeArea names the area of the cases that have () or T[0].
const ZeroSizeArea = "zero-size"

// An Area counts the cases that hold one sort of type.
type Area struct {
	Name        string `json:"name"`
	Agree       int    `json:"agree"`
	Diverge     int    `json:"diverge"`
	CompileFail int    `json:"compileFail"`
	// Decoded counts those that the target could also be asked to decode.
	Decoded int `json:"decoded"`
}

func (r *runner) count(job Job, answer Answer, found []*Divergence) {
	for _, name := range areasOf(job) {
		i := slices.IndexFunc(r.outcome.Areas, func(a Area) bool { return a.Name == name })
		if i < 0 {
			i, r.outcome.Areas = len(r.outcome.Areas), append(r.outcome.Areas, Area{Name: name})
		}
		area := &r.outcome.Areas[i]
		switch {
		case slices.ContainsFunc(found, func(d *Divergence) bool { return d.Check == CheckCompile }):
			area.CompileFail++
		case len(found) > 0:
			area.Diverge++
		default:
			area.Agree++
		}
		if slices.ContainsFunc(answer, func(o Observation) bool { return o.Check == CheckDecode }) {
			area.Decoded++
		}
	}
}

func areasOf(job Job) []string {
	switch {
	case job.ZeroSize():
		return []string{"all", ZeroSizeArea}
	case job.Op != "":
		return []string{"all", string(job.Op)}
	}
	areas := []string{"all", "static"}
	if job.Node.Frame().Dynamic {
		areas[1] = "dynamic"
	}
	suite.Has(job.Type, func(t *model.Type) bool {
		name := t.Kind.String()
		if t.Kind == model.Bytes || t.Kind == model.String {
			name = "bytes and string"
		} else if t.Kind.IsAtom() {
			return false
		}
		if !slices.Contains(areas, name) {
			areas = append(areas, name)
		}
		return false
	})
	return areas
}
