package diff

import (
	"fmt"
	"slices"
	"strings"

	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/model"
)

// A Cause is what the divergences of a group have in common. It comes from the case and the answer's bytes or
// value, and never from an implementation's messages.
type Cause struct {
	// Name says all of the rest in stable names. It is the id in a known list.
	Name     string `json:"name"`
	Check    string `json:"check"`
	Symptom  Status `json:"symptom"`
	ZeroSize bool   `json:"zeroSize,omitempty"`
	Leniency string `json:"leniency,omitempty"`
	// Subject is an atom's kind, a sort of word, the outermost constructors, or what a wire or task tries.
	Subject string `json:"subject,omitempty"`
	// Effect is what happens to an atom.
	Effect string `json:"effect,omitempty"`
}

// String returns the group's id in a report.
func (c Cause) String() string {
	return c.join(": ", string(c.Symptom), c.Subject, c.Effect)
}

func (c Cause) join(separator, symptom, subject, effect string) string {
	parts := []string{c.Check, symptom, "", c.Leniency, subject, effect}
	if c.ZeroSize {
		parts[2] = zeroSizeTrait
	}
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), separator)
}

// cause is meant for a divergence that has been shrunk.
func (d *Divergence) cause() Cause {
	c := Cause{Check: d.Check, Symptom: d.Symptom, ZeroSize: d.Job.ZeroSize()}
	if d.Leniency != nil {
		c.Leniency = d.Leniency.String()
	}
	var effect term
	if d.scope() == atomScope {
		effect = d.effect()
	}
	subject := d.subject()
	c.Subject, c.Effect = subject.words, effect.words
	c.Name = c.join("/", symptomNames[d.Symptom], subject.name, effect.name)
	return c
}

func (d *Divergence) subject() term {
	job := d.Job
	switch p := d.Damaged(); {
	case p != nil && job.Op.DecodesList():
		return term{listPrefix(job.Op) + string(p.Damage), p.Family + " in " + listWords(job.Op)}
	case p != nil:
		return term{string(p.Damage), p.Family}
	case job.Op == protocol.Range:
		return term{job.Flaw, suite.Words(job.Flaw)}
	case job.Subject != "":
		return term{job.Subject, job.Subject}
	case job.ZeroSize():
		return term{}
	case job.Type.Kind.IsAtom():
		return keyword(job.Type.Kind.String())
	case len(d.Loci) == 0 || d.Loci[0].role == model.RoleTag || d.Loci[0].role == model.RoleData:
		return skeleton(job)
	}
	locus := d.Loci[0].term()
	if d.Loci[0].owner != sequence {
		return locus
	}
	// Arrays and byte strings are under nearly everything, so where they are says more than that they differ.
	outer := outermost(job)
	return term{locus.name + "@" + outer.name, locus.words + " in " + outer.words}
}

// effect says what happened to the first wrong atom, or what a decoder made of a damaged wire.
func (d *Divergence) effect() term {
	got := d.Seen.Value
	switch {
	case len(d.leaves) > 0:
		return d.leaves[0].effect()
	case d.Damaged() == nil || d.Symptom == exhausted || d.Seen.Status != Answered:
		return term{}
	case got == nil || !isOfType(d.Job.Node, got):
		return noValue
	case d.Symptom != wrongValue && got.Equal(&d.Job.Value): // a wrong value is that one only by luck
		return undamagedValue
	}
	return otherValue
}

func isOfType(n *model.Node, v *model.Value) bool {
	_, err := n.Encode(v)
	return err == nil
}

func outermost(job Job) term {
	if job.HasList() {
		return term{argumentsTrait, "argument list"}
	}
	return keyword(job.Type.Kind.String())
}

// skeleton names the first two constructors in a type, outermost first.
func skeleton(job Job) term {
	var kinds []term
	suite.Has(job.Type, func(part *model.Type) bool {
		if !part.Kind.IsAtom() {
			kinds = append(kinds, kindOf(part))
		}
		return len(kinds) == 2
	})
	if job.HasList() {
		kinds[0] = outermost(job)
	}
	if len(kinds) == 1 {
		return kinds[0]
	}
	return term{kinds[1].name + "@" + kinds[0].name, kinds[0].words + " of " + kinds[1].words}
}

// maxTitleType is the length of the longest type in a title.
const maxTitleType = 80

// title says in a sentence what is wrong.
func (d *Divergence) title() string {
	c, on := d.cause(), d.Job.typeText()
	if d.Job.HasList() && d.Job.IsRoundTrip() {
		on = "the argument list " + on
	}
	if len(on) > maxTitleType {
		on = c.Subject
	}
	switch p := d.Damaged(); {
	case p != nil && d.Job.Op == protocol.Resource: // it may be a valid encoding
		return damagedTitle(d, fmt.Sprintf("a small wire of %s (%s)", on, p.Form))
	case p != nil && d.Job.Op.DecodesList():
		return damagedTitle(d, fmt.Sprintf("%s with a damaged %s (%s)", listWords(d.Job.Op), d.Job.dataText(), p.Form))
	case p != nil:
		return damagedTitle(d, fmt.Sprintf("a damaged %s (%s)", on, p.Form))
	case d.Check == CheckCompile:
		return "A contract that uses " + on + " does not compile."
	case d.scope() == siteScope && d.Symptom == Misdirected:
		return d.Job.Doing() + " finds another entry."
	case d.scope() == siteScope:
		return d.Job.Doing() + " " + outcomes[d.Symptom] + "."
	case d.Symptom == Misdirected:
		return "A call with a parameter of type " + on + " is dispatched wrongly."
	}
	doing := "Encoding "
	if d.Check == CheckDecode {
		doing = "Decoding "
	}
	if c.Effect != "" {
		return doing + on + " gives a value that " + c.Effect + "."
	}
	return doing + on + " " + outcomes[d.Symptom] + "."
}

var outcomes = map[Status]string{
	Refused: "is refused", Garbled: "gives no value of the type", Panicked: "panics", Crashed: "crashes or hangs",
	wrongBytes: "gives the wrong bytes", wrongValue: "gives the wrong value",
	overAccepted: "succeeds, and should be refused",
	nowAccepted:  "succeeds, and the known list says that it was refused",
	nowRefused:   "is refused, and the known list says that it was accepted",
}

func damagedTitle(d *Divergence, wire string) string {
	switch d.Symptom {
	case exhausted:
		return "Decoding " + wire + " costs far more than the wire's size."
	case overAccepted:
		return "The decoder accepts " + wire + ", which the policy refuses."
	case wrongValue:
		return "Decoding " + wire + " gives a value that no allowed decoder gives."
	}
	return "Decoding " + wire + " " + outcomes[d.Symptom] + "."
}
