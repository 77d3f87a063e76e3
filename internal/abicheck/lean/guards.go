package lean

import (
	_ "embed"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/abicheck/internal/common/interp"
	"example.com/abicheck/model"
)

const (
	// damagedWords is how many words of one wire are damaged.
	damagedWords = 3
	// maxWork leaves out a damaged wire that asks for more values, and maxWords a wire that is longer.
	maxWork, maxWords = 256, 256
	// saturated is where Go's decoder stops counting. Lean's does not stop.
	saturated = 1 << 40
)

//go:embed primitives/rules.go
var primitivesSource string

// addPrimitives writes one module with the rules of package primitives and their guards.
func (p *Project) addPrimitives() error {
	file := interp.File{Name: "primitives/rules.go", Text: primitivesSource}
	program, err := interp.Load(interp.Stock(), interp.Change{Files: []interp.File{file}, Function: "Change"})
	if err != nil {
		return err
	}
	rules, err := program.Rules(model.Solcore)
	if err != nil {
		return err
	}
	g := translate(rules)
	p.gaps = append(p.gaps, g.gaps...)
	text := "namespace Primitives\n" + g.own + g.text + p.guardsOf(g, g.samples()) + "\nend Primitives\n"
	p.addModule("Primitives", "Rules that use all that a rule may, and what the Go codec does with them.", text,
		"Stock", "Compare")
	return nil
}

// guardsOf has Lean encode each sample, and decode its wire as it is and damaged.
func (p *Project) guardsOf(g *grammar, samples []sample) string {
	var text strings.Builder
	for i, s := range samples {
		if errors.Is(s.err, model.ErrLimit) || len(s.wire) > maxWords*model.WordBytes {
			continue
		}
		readings := s.readings(i)
		p.comparisons += 1 + len(readings)
		t := s.node.Type()
		name := model.FormatValue(t, &s.value) + " of " + g.dialect.Format(t)
		guard := fmt.Sprintf("#guard Guard.holds ⟨%s, %s, %s, %s⟩",
			typeText(s.node), valueText(&s.value), s.encodedText(), list(readings))
		p.guards[guard] = name
		text.WriteString("\n-- " + plain(name) + "\n" + guard + "\n")
	}
	return text.String()
}

func (s *sample) words() (words []model.Word) {
	for address := 0; address < len(s.wire); address += model.WordBytes {
		words = append(words, model.WordAt(s.wire, address))
	}
	return words
}

func (s *sample) encodedText() string {
	if unfit, isUnfit := errors.AsType[*model.Unfit](s.err); isUnfit {
		return ".error (.unfit " + quote(unfit.Condition) + ")"
	}
	if s.err != nil {
		return ".error .panic"
	}
	var words []string
	for _, x := range s.words() {
		words = append(words, word(x))
	}
	return ".ok " + list(words)
}

// A damage is a changed wire, with the change in Lean.
type damage struct {
	text string
	wire []byte
}

// damages takes its words and its ways to damage them in turn, so that the samples together cover them all.
func (s *sample) damages(turn int) []damage {
	all, words := []damage{{".none", s.wire}}, s.words()
	if turn%2 == 0 || len(words) == 0 {
		all = append(all, damage{".extend", append(slices.Clip(s.wire), make([]byte, model.WordBytes)...)})
	} else {
		all = append(all, damage{".cut", s.wire[:len(s.wire)-model.WordBytes]})
	}
	one, top := &model.Word{1}, &model.Word{0, 0, 0, 1 << 63}
	for k := range damagedWords * min(len(words), 1) {
		i := (turn + k) % len(words)
		x := &model.Word{}
		switch (turn/sampleValues + k) % 3 {
		case 0:
			x.Add(&words[i], one)
		case 1:
			x.Xor(&words[i], top)
		default:
			x.Rsh(&words[i], 1)
		}
		wire, bytes := slices.Clone(s.wire), x.Bytes32()
		copy(wire[i*model.WordBytes:], bytes[:])
		all = append(all, damage{fmt.Sprintf(".set %d %s", i, word(*x)), wire})
	}
	return all
}

func (s *sample) readings(turn int) (readings []string) {
	if s.err != nil {
		return nil
	}
	for _, d := range s.damages(turn) {
		for _, policy := range []model.Policy{model.Strict, model.Lenient} {
			if outcome, isComparable := decoded(s.node, d.wire, policy); isComparable {
				readings = append(readings, fmt.Sprintf("⟨%s, %t, %q⟩", d.text, policy == model.Lenient, outcome))
			}
		}
	}
	return readings
}

// decoded returns what Go's decoder makes of a wire. That cannot be compared if it met one of its limits.
func decoded(n *model.Node, wire []byte, policy model.Policy) (outcome string, isComparable bool) {
	decoder := model.Decoder{Scale: model.WordOffsets, Policy: policy, Work: maxWork, Trace: &model.Trace{}}
	var v *model.Value
	err := catching(func() (err error) {
		v, err = decoder.Decode(n, wire)
		return err
	})
	isSaturated := slices.ContainsFunc(decoder.Trace.Spans, func(s model.Span) bool { return s.Number >= saturated })
	refusal, isRefused := errors.AsType[*model.Refusal](err)
	switch {
	case isSaturated || errors.Is(err, model.ErrLimit):
		return "", false
	case isRefused:
		return fmt.Sprintf("refused %d", refusal.Leniency), true
	case err != nil:
		return "panic", true
	}
	return outcomeText(v), true
}
