package diff

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/model"
)

// A Divergence is one way in which a target's answer to a job is not the model's.
type Divergence struct {
	Job     Job
	Check   string
	Symptom Status
	// Seen is the first variant's observation, and Variants has all that share the symptom.
	Seen     Observation
	Variants []string
	// Loci has the sorts of word that differ in an encoding, the likeliest cause first.
	Loci []Locus
	// Leniency is what the policy forbids, in a damaged wire that the target accepts.
	Leniency *model.Leniency

	// leaves has the atoms that differ, where the answer is a value of the right shape.
	leaves []leaf
	traits traits // of the case, once asked for
}

// Damaged returns the wire that was decoded, if it was no encoding.
func (d *Divergence) Damaged() *suite.DamagedWire {
	if d.Seen.Check != CheckPolicy {
		return nil
	}
	return &d.Job.Damaged[d.Seen.Index]
}

// divergences compares an answer with the model. policy is nil if the target is only profiled.
func divergences(job Job, answer Answer, policy *model.Policy) (found []*Divergence) {
	for _, o := range answer {
		d := &Divergence{Job: job, Check: o.Check, Seen: o}
		if d.Symptom = d.judge(answer, policy); d.Symptom == Answered {
			continue
		}
		// Variants that give different answers stay apart, so that one cannot hide another.
		i := slices.IndexFunc(found, func(e *Divergence) bool {
			return e.alike(d) && e.Seen.Index == o.Index && slices.Equal(e.Loci, d.Loci) && e.effect() == d.effect()
		})
		if i < 0 {
			i, found = len(found), append(found, d)
		}
		if o.Variant != "" {
			found[i].Variants = append(found[i].Variants, o.Variant)
		}
	}
	return found
}

func (d *Divergence) alike(e *Divergence) bool { return d.Check == e.Check && d.Symptom == e.Symptom }

// judge returns the symptom, or Answered if the observation is right.
func (d *Divergence) judge(answer Answer, policy *model.Policy) Status {
	job, o := d.Job, d.Seen
	mustRefuse := job.Flaw != ""
	switch {
	case o.Check == CheckPolicy:
		return d.judgeDamaged(answer, policy)
	case o.Status == Refused && (mustRefuse || job.MayBeRefused()):
		return Answered
	case o.Status == Refused && o.Check == CheckDecode && repeatsNothing(job.Node, &job.Value):
		return Answered
	case mustRefuse && (o.Status == Answered || o.Status == Garbled):
		return overAccepted
	case o.Status != Answered:
		return o.Status
	case o.Check == CheckDecode || job.Reads():
		if decodes(job, o, answer) {
			return Answered
		}
		d.leaves = differingLeaves(job.Decoded(), &job.Decodes, o.Value)
		return wrongValue
	case bytes.Equal(o.Wire, job.Wire) && sameTopics(o.Topics, job.Topics):
		return Answered
	case o.Check == CheckEncode && job.Entry == nil:
		d.Loci = loci(job, o.Wire)
		if v, err := modelDecode(job.Node, o.Wire, model.Strict); err == nil {
			d.leaves = differingLeaves(job.Type, &job.Value, v)
		}
	}
	return wrongBytes
}

// repeatsNothing reports whether v has an array of several elements that take no room. A decoder may refuse
// that: a length that no data backs is what the resource check tells it to distrust.
func repeatsNothing(n *model.Node, v *model.Value) bool {
	t := n.Type()
	if t.Kind == model.Array && len(v.Items) > 1 && n.Part(0).Frame().Head == 0 && suite.ZeroSize(t) {
		return true
	}
	for i := range v.Items {
		if repeatsNothing(n.Part(slices.Index(t.Parts, t.Item(v, i))), &v.Items[i]) {
			return true
		}
	}
	return false
}

func sameTopics(a, b []protocol.Bytes) bool {
	return slices.EqualFunc(a, b, func(x, y protocol.Bytes) bool { return bytes.Equal(x, y) })
}

// decodes reports whether the target got the job's value. An echo that returns
// the target's own encoding did, even if that encoding is wrong.
func decodes(job Job, o Observation, answer Answer) bool {
	isEcho := func(e Observation) bool {
		return e.Check == CheckEncode && e.Status == Answered && bytes.Equal(e.Wire, o.Wire)
	}
	return o.Value != nil && o.Value.Equal(&job.Decodes) || o.Wire != nil && slices.ContainsFunc(answer, isEcho)
}

// sound reports whether the target handles the job's own encoding. If not, damaged wires say nothing new.
func sound(job Job, answer Answer) bool {
	return !slices.ContainsFunc(answer, func(o Observation) bool {
		isOwnReading := o.Check == CheckDecode || job.Reads() && o.Check == job.Check()
		isOnlyDispatch := o.Status == Misdirected && !job.Reads() // a compiler's decoder is then observed apart
		isRight := o.Value != nil && o.Value.Equal(&job.Decodes)
		return isOwnReading && !isOnlyDispatch && !isRight
	})
}

// judgeDamaged allows a refusal, and the value of any named decoder. A policy allows only its own.
func (d *Divergence) judgeDamaged(answer Answer, policy *model.Policy) Status {
	o, damaged := d.Seen, d.Damaged()
	failed := o.Status == Crashed || o.Status == Panicked
	switch {
	case d.Job.Op == protocol.Resource && (failed || valuesPerWord(o, damaged.Wire) > suite.MaxValuesPerWord):
		d.Check = CheckResource
		return exhausted
	case failed:
		return o.Status
	case o.Status == Refused || !sound(d.Job, answer):
		return Answered
	}
	allowed := model.NamedPolicies()
	if policy != nil {
		allowed = []model.Policy{*policy}
		_, err := modelDecode(d.Job.Node, damaged.Wire, *policy)
		if refusal, ok := errors.AsType[*model.Refusal](err); ok {
			d.Leniency = &refusal.Leniency
			return overAccepted
		}
	}
	for _, p := range allowed {
		want, err := modelDecode(d.Job.Node, damaged.Wire, p)
		if err == nil && o.Value != nil && sameReading(d.Job.Type, want, o.Value) {
			return Answered
		}
	}
	return wrongValue
}

// sameReading lets a library replace what is not UTF-8, since no policy speaks of that.
func sameReading(t *model.Type, want, got *model.Value) bool {
	if want.Equal(got) {
		return true
	}
	leaves := differingLeaves(t, want, got)
	return len(leaves) > 0 && !slices.ContainsFunc(leaves, func(l leaf) bool {
		text := func(v *model.Value) string {
			return strings.ReplaceAll(strings.ToValidUTF8(string(v.Bytes), ""), "\ufffd", "")
		}
		return l.typ.Kind != model.String || utf8.Valid(l.want.Bytes) || text(l.want) != text(l.got)
	})
}

// valuesPerWord is what a decoder built for each word of its wire. 32 bytes of a byte string count as one value.
func valuesPerWord(o Observation, wire []byte) int {
	if o.Value == nil {
		return 0
	}
	return (o.Value.Nodes() + len(o.Value.Bytes)/model.WordBytes) / max(len(wire)/model.WordBytes, 1)
}

func modelDecode(n *model.Node, wire []byte, policy model.Policy) (*model.Value, error) {
	work := suite.MaxValuesPerWord * (1 + min(len(wire)/model.WordBytes, costlyWords))
	return (&model.Decoder{Policy: policy, Work: work}).Decode(n, wire)
}

// costlyWords is more than the longest costly wire that a decoder may accept.
const costlyWords = 200
