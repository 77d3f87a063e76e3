package bounded

import (
	"bytes"

	"example.com/abicheck/model"
)

// Two choices are lookalikes if they have the same frame, selected part, value and wire. They differ only in
// the branches that are not selected, which no rule can see, so every run on one is also the run on the other.
type lookalikeKey struct {
	part             *model.Node
	frame            model.Frame
	kind             model.Kind
	branches, choice int
}

type lookalike struct {
	payload model.Value
	wire    []byte
	// met has the laws whose hypotheses the case met. It broke none.
	met []*Tally
}

type lookalikes struct {
	all []lookalike
	// last is the latest that was found. A cursor comes back to values in order.
	last int
}

// lookalikesOf returns nil for a case that must be run in full.
func (c *Checker) lookalikesOf(n *model.Node, v *model.Value) *lookalikes {
	t := n.Type()
	if c.lookalikes == nil || !t.Kind.IsChoice() || c.NamedPolicies || c.Drop != 0 || c.subject.wire.err != nil {
		return nil
	}
	key := lookalikeKey{n.Part(v.Choice), n.Frame(), t.Kind, len(t.Parts), v.Choice}
	if key != c.lastKey {
		if c.lookalikes[key] == nil {
			c.lookalikes[key] = &lookalikes{}
		}
		c.lastKey, c.lastLookalikes = key, c.lookalikes[key]
	}
	return c.lastLookalikes
}

func (t *lookalikes) find(v *model.Value, wire []byte) *lookalike {
	for i := 0; t != nil && i < len(t.all); i++ {
		t.last++
		if t.last >= len(t.all) {
			t.last = 0
		}
		if other := &t.all[t.last]; bytes.Equal(other.wire, wire) && other.payload.Equal(&v.Items[0]) {
			return other
		}
	}
	return nil
}
