package lean

import (
	"fmt"
	"slices"
	"strings"

	"example.com/abicheck/laws"
	"example.com/abicheck/model"
)

// addWitnesses shows that each form has a value that fits, and that distinct tags are needed if they are.
func (p *Project) addWitnesses(g *grammar, samples []sample) []claim {
	const proofs = " (by is_type) (by decide +kernel)"
	var text strings.Builder
	text.WriteString("\ntheorem Witness.fits : FitsCanBeMet grammar :=\n")
	claims := []claim{{"fits_can_be_met", "FitsCanBeMet", "Witness.fits"}}
	for _, f := range g.forms {
		i := slices.IndexFunc(samples, func(s sample) bool { return s.node.Form().Name == f.Name && s.fits() })
		if i < 0 {
			p.gaps = append(p.gaps, laws.LeanFailure{Where: f.where[0], Says: "No small value of the form " + f.Name +
				" meets the side conditions, so the theorem may say nothing about it."})
			continue
		}
		form, top, parts := typeFields(samples[i].node)
		fmt.Fprintf(&text, "  each_cons (fits_case %s %s %s %s\n   %s) <|\n",
			form, top, parts, valueText(&samples[i].value), proofs)
	}
	text.WriteString("  each_nil\n")
	if s, found := clash(g.codec); found {
		fmt.Fprintf(&text, "\ntheorem Witness.clash : DistinctTagsNeeded grammar :=\n  clash_case %s %s\n   %s\n",
			typeText(s.node), valueText(&s.value), proofs)
		claims = append(claims, claim{"distinct_tags_needed", "DistinctTagsNeeded", "Witness.clash"})
	}
	p.addModule("Witnesses", "Cases that show the theorems to be worth having.", text.String(), "Grammar", "Evaluate")
	return claims
}

func (s *sample) fits() bool {
	return s.err == nil && s.node.Broken(&s.value, len(s.wire), model.WordOffsets) == 0
}

// clash returns a value of an enum with two constructors alike that comes back as the other. There is none if the
// dialect has no enums, or its rules do not tag them by a hash.
func clash(codec *model.Codec) (s sample, found bool) {
	t := &model.Type{Kind: model.Enum, Names: []string{"A", "A"}, Parts: []*model.Type{wordType, wordType}}
	for branch := range t.Parts {
		s, isMade := newSample(codec, t, valueOf(t, branch))
		if !isMade || s.err != nil {
			continue
		}
		err := catching(func() error {
			v, err := (&model.Decoder{Scale: model.WordOffsets, Policy: model.Lenient}).Decode(s.node, s.wire)
			found = v.Choice != branch
			return err
		})
		if err == nil && found {
			return s, true
		}
	}
	return s, false
}
