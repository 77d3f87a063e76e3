package laws

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"

	"al.essio.dev/pkg/shellescape"

	"example.com/abicheck/internal/core/exhibit"
	"example.com/abicheck/laws/internal/ownscope"
	"example.com/abicheck/model"
)

type (
	// An Exhibit is a case laid out for a reader: a counterexample, or a witness.
	// docs/report.schema.json describes its fields.
	Exhibit = exhibit.Exhibit
	// A Sample is a case in the notation, with a wire.
	Sample = exhibit.Sample
	// A WireWord is one word of a wire, or a run of equal ones.
	WireWord = exhibit.WireWord
	// A WitnessKind says what a witness shows, and so how to run it again.
	WitnessKind = exhibit.WitnessKind
)

// The kinds of witness.
const (
	RoundTrip    = exhibit.RoundTrip
	RunLength    = exhibit.RunLength
	TwoWires     = exhibit.TwoWires
	OneSignature = exhibit.OneSignature
	OneSelector  = exhibit.OneSelector
	OnePacking   = exhibit.OnePacking
	TwoValues    = exhibit.TwoValues
	OneTopic     = exhibit.OneTopic
)

func compareExhibits(a, b *Exhibit) int {
	x, y := a.Type+" = "+a.Value, b.Type+" = "+b.Value
	bySize := cmp.Or(a.Size[0]-b.Size[0], a.Size[1]-b.Size[1], len(x)-len(y))
	return cmp.Or(bySize, cmp.Compare(x, y), cmp.Compare(a.Why, b.Why))
}

// WireWords lays out a wire with the roles that a trace of its encoding or decoding gives.
//
// Deprecated: Only abicheck itself needs this. It stays for compatibility.
func WireWords(wire []byte, trace *model.Trace, scale model.Scale) []WireWord {
	return exhibit.Words(wire, trace, scale)
}

// ErrNoWitness is Rerun's error for a case that runs, but no longer shows anything.
var ErrNoWitness = errors.New("it is no longer a witness")

// Rerun runs a witness's inputs under the rules, and returns the witness that
// they make now. An error other than [ErrNoWitness] means that e is malformed.
//
// Deprecated: Only abicheck itself needs this. It stays for compatibility.
func Rerun(rules model.Rules, e Exhibit) (now Exhibit, err error) {
	found, err := ownscope.Rerun(rules, e)
	if found != nil {
		now = *found
	} else if err == nil {
		err = ErrNoWitness
	}
	now.Name = e.Name
	return now, err
}

// replayLine returns what reruns a law: on the exhibit's case, or in the law's own scope.
func (c *Config) replayLine(law Law, e *Exhibit) string {
	hasCommandLine := c.Fault != "" || c.RulesFile != "" || len(c.Rules.Changes()) == 0
	switch {
	case !hasCommandLine && law.OwnScope:
		return fmt.Sprintf("cfg.Laws = []string{%q}; laws.Check(ctx, cfg)", law.Name)
	case !hasCommandLine:
		return fmt.Sprintf("cfg.Laws = []string{%q}; laws.Replay(cfg, %q, %q)", law.Name, e.Type, e.Value)
	}
	args := []string{"abicheck"}
	if !law.OwnScope {
		args = append(args, "replay")
	}
	flag := func(name, value string, wanted bool) {
		if wanted {
			args = append(args, name, value)
		}
	}
	flag("--law", law.Name, true)
	flag("--dialect", c.Rules.Dialect.String(), c.Rules.Dialect != 0) // the zero dialect is the default
	flag("--fault", c.Fault, c.Fault != "")
	flag("--rules", c.RulesFile, c.RulesFile != "")
	flag("--drop", c.Drop.String(), c.Drop != 0)
	flag("--drop", c.Rules.Waived, c.Rules.Waived != "")
	flag("--word-bits", strconv.Itoa(e.WordBits), !law.OwnScope && e.WordBits != 256)
	flag("--type", e.Type, !law.OwnScope)
	flag("--value", e.Value, !law.OwnScope)
	return shellescape.QuoteCommand(args)
}
