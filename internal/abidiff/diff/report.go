package diff

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/laws"
	"example.com/abicheck/model"
)

// A Report is report.json, and what report.md is made from.
type Report struct {
	Schema int `json:"schema"`
	// Verdict is "agrees", "diverges" (in a way that is not known) or "incomplete".
	Verdict string `json:"verdict"`
	Target  Info   `json:"target"`
	// Suite says where the cases came from, in flags.
	Suite string `json:"suite"`
	// Rules is set if the target was held to changed rules.
	Rules  *Rules        `json:"rules,omitempty"`
	Policy *model.Policy `json:"policy,omitempty"`
	// VariantPolicies has the variants that were held to another policy.
	VariantPolicies map[string]model.Policy `json:"variantPolicies,omitempty"`
	// Unchecked names the target's ways to use the ABI that no case tries.
	Unchecked []string `json:"unchecked,omitempty"`
	// Masked counts the divergences that are neither known nor new, as their cases hold what always goes wrong.
	Masked       int     `json:"masked,omitempty"`
	Cases        int     `json:"cases"`
	LeftOut      int     `json:"leftOut"`
	Capped       int     `json:"capped"`
	Skipped      int     `json:"skipped"`
	DamagedWires int     `json:"probes"`
	Stopped      string  `json:"stopped,omitempty"`
	Areas        []Area  `json:"areas"`
	Covered      Covered `json:"covered"`
	// SkippedWires counts the damaged wires that were not sent, since their like had crashed the target.
	SkippedWires int `json:"skippedProbes,omitempty"`
	// Dropped has what the target took when the known list was written, and no longer does.
	Dropped []string `json:"dropped,omitempty"`
	// Misnamed has the cases and wires that the known list names, and that do not exist.
	Misnamed []string `json:"misnamed,omitempty"`
	// Divergences has one entry for each group: its smallest case.
	Divergences []Finding `json:"divergences"`
	// Gone has the known divergences that did not occur. Fixed has those whose smallest case was run again and no
	// longer shows them. One of those that is not gone still occurs on other cases.
	Gone    []string       `json:"gone,omitempty"`
	Fixed   []string       `json:"fixed,omitempty"`
	Profile []ProfileEntry `json:"profile"`
	// Readings has what the target made of every damaged wire, for comparing targets.
	Readings []Reading `json:"-"`
	Run      struct {
		Seconds float64 `json:"seconds"`
	} `json:"run"`

	outcome *Outcome
	known   Known
}

// Rules names a rules file.
type Rules struct {
	File   string `json:"file"`
	SHA256 string `json:"sha256"`
}

// The verdicts.
const (
	Agrees     = "agrees"
	Diverges   = "diverges"
	Incomplete = "incomplete"
)

// A Finding is a group's smallest case.
type Finding struct {
	ID string `json:"id"`
	// Title is a sentence that says what is wrong.
	Title    string   `json:"title"`
	Cause    Cause    `json:"cause"`
	Check    string   `json:"check"`
	Type     string   `json:"type"`
	Value    string   `json:"value"`
	Symptom  Status   `json:"symptom"`
	ZeroSize bool     `json:"zeroSize"`
	Known    bool     `json:"known"`
	Variants []string `json:"variants,omitempty"`
	// Form says how Wire differs from the value's encoding, if it does.
	Form     string `json:"form,omitempty"`
	Wire     string `json:"wire"`
	Expected string `json:"expected"`
	Actual   string `json:"actual"`
	// Cases counts the divergences in the group, and Also has its other shrunk cases.
	Cases int      `json:"cases"`
	Also  []string `json:"also,omitempty"`

	// change is a damaged wire's Form, which does not say where.
	change           string
	expected, actual []laws.WireWord
	reproduction     Reproduction
	group            *Group
}

// Reproduction returns the snippet that shows the finding.
func (f Finding) Reproduction() Reproduction { return f.reproduction }

const maxAlso = 12

// NewReport lays out an outcome. suiteFlags says where its cases came from.
func NewReport(ctx context.Context, target Target, suiteFlags string, o *Outcome, options Options) *Report {
	r := &Report{Schema: 1, Verdict: Agrees, Target: target.Info(), Suite: suiteFlags, Policy: options.Policy,
		Cases: o.Cases, LeftOut: o.LeftOut, Capped: o.Capped, Skipped: o.Skipped, Stopped: o.Stopped,
		DamagedWires: o.DamagedWires,
		Areas:        append([]Area{}, o.Areas...), Covered: o.Covered, Divergences: []Finding{},
		Profile: append([]ProfileEntry{}, o.Profile...), Readings: o.Readings, SkippedWires: o.SkippedWires,
		VariantPolicies: options.VariantPolicies, Masked: o.Masked, outcome: o, known: options.Known}
	if partial, isPartial := target.(Partial); isPartial {
		r.Unchecked = partial.Unchecked()
	}
	if o.notAsked != nil {
		r.Unchecked = append(r.Unchecked, "damaged wires in "+strings.Join(o.notAsked, ", ")+
			", since the known list is older than that check (--write-known on the standard cases adds it)")
	}
	if unmade := o.unasked.unmade; unmade != nil {
		r.Unchecked = append(r.Unchecked, markup.Count(len(unmade), "case")+
			" of the known list that this run cannot make, such as "+unmade[0].String())
	}
	r.Run.Seconds = o.Seconds
	r.Dropped, r.Misnamed = options.Known.dropped(target), o.unasked.misnamed
	if o.Stopped != "" || o.Cases == 0 || r.Dropped != nil || r.Misnamed != nil {
		r.Verdict = Incomplete
	}
	for _, g := range o.Groups {
		f := r.finding(g)
		f.reproduction = target.Reproduce(ctx, g.Smallest[0])
		if !g.Known {
			r.Verdict = Diverges
		}
		r.Divergences = append(r.Divergences, f)
	}
	for _, e := range options.Known.Divergences {
		if r.isGone(e) {
			r.Gone = append(r.Gone, e.ID)
		}
		if o.Stopped == "" && o.isFixed(e) {
			r.Fixed = append(r.Fixed, e.ID)
		}
	}
	return r
}

func (r *Report) isGone(e *knownEntry) bool { return r.Stopped == "" && !r.outcome.met[e] }

func (r *Report) finding(g *Group) Finding {
	d := g.Smallest[0]
	job := d.Job
	f := Finding{ID: g.Cause.String(), Title: d.title(), Cause: g.Cause, Check: d.Check, Type: job.typeText(),
		Value: job.valueText(), Symptom: d.Symptom, ZeroSize: job.ZeroSize(), Known: g.Known, Variants: d.Variants,
		Form: formOf(d), Wire: suite.Hex(job.Wire), Expected: markup.Clip(r.expected(d), maxText),
		Actual: markup.Clip(actual(d), maxText), Cases: g.Cases, group: g}
	if job.IsRoundTrip() {
		f.expected = wordsOf(job.Wire, traced(job))
	}
	if p := d.Damaged(); p != nil {
		decoder := model.Decoder{Policy: model.Lenient, Work: suite.WireWork, Trace: &model.Trace{}}
		_, _ = decoder.Decode(job.Node, p.Wire) // only the roles are wanted
		f.Wire, f.actual = suite.Hex(job.Sent(job.Expected, *p)), wordsOf(p.Wire, decoder.Trace)
		f.change = p.Form
	} else if d.Check == CheckEncode && d.Symptom == wrongBytes {
		f.actual = wordsOf(d.Seen.Wire, &model.Trace{})
	}
	own := caption(d)
	for _, other := range g.Smallest[1:] {
		text := caption(other)
		if len(f.Also) < maxAlso && text != own && !slices.Contains(f.Also, text) {
			f.Also = append(f.Also, text)
		}
	}
	return f
}

const maxText = 20000

// caption tells a divergence from the others in its group.
func caption(d *Divergence) string { return cmp.Or(formOf(d), markup.Clip(d.Job.String(), 200)) }

func formOf(d *Divergence) string {
	if p := d.Damaged(); p != nil {
		return p.Form + ", in " + p.Where
	}
	if d.Job.Reads() {
		return suite.Words(d.Job.Flaw)
	}
	return ""
}

func (r *Report) expected(d *Divergence) string {
	job := d.Job
	switch p := d.Damaged(); {
	case d.Symptom == nowAccepted:
		return "a refusal, as when the known list was written"
	case d.Symptom == nowRefused:
		return "an answer, as when the known list was written"
	case d.Check == CheckResource:
		return "a refusal"
	case p != nil && r.Policy != nil:
		policy, isLax := r.VariantPolicies[d.Seen.Variant]
		if !isLax {
			policy = *r.Policy
		}
		v, err := modelDecode(job.Node, p.Wire, policy)
		if err != nil {
			return err.Error()
		}
		return model.FormatValue(job.Type, v)
	case p != nil:
		if v, err := modelDecode(job.Node, p.Wire, model.Lenient); err == nil {
			return "a refusal, or a named decoder's value, such as " + model.FormatValue(job.Type, v)
		}
		return "a refusal"
	case job.Flaw != "":
		return "a refusal"
	case d.Check == CheckCompile:
		return "it compiles"
	case d.Check == CheckDecode || job.Reads():
		return model.FormatValue(job.Decoded(), &job.Decodes)
	}
	return written(job.Topics, job.Wire)
}

// actual prints what the target gave.
func actual(d *Divergence) string {
	o := d.Seen
	wasRead := o.Check == CheckDecode || o.Check == CheckPolicy || d.Job.Reads()
	if wasRead || o.Status != Answered {
		return returned(d.Job.Decoded(), o)
	}
	return written(o.Topics, o.Wire)
}

func written(topics []protocol.Bytes, wire []byte) string {
	if topics == nil {
		return suite.Hex(wire)
	}
	text := "topics"
	for _, topic := range topics {
		text += " " + suite.Hex(topic)
	}
	return text + ", data " + suite.Hex(wire)
}

// wordsOf gives a word that is no small number all its digits, since leading zeros say where its data is.
func wordsOf(wire []byte, trace *model.Trace) []laws.WireWord {
	words := laws.WireWords(wire, trace, model.ByteOffsets)
	for i := range words {
		if x := model.WordAt(wire, i*model.WordBytes); !x.IsUint64() && !words[i].Raw {
			words[i].Word = suite.Hex(x.PaddedBytes(model.WordBytes))
		}
	}
	return words
}
