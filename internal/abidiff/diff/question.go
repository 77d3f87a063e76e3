package diff

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/model"
)

// A Question is one request that a job puts to an adapter.
type Question struct {
	Check string
	// Index is into the job's damaged wires, for CheckPolicy.
	Index int
	// Damage is the damaged wire's, and empty for the job's own case. Once a question has crashed an adapter,
	// the others with its damage would too, and so would all the rest if it has none.
	Damage  suite.Damage
	Request protocol.Request
}

// Questions returns what to ask an adapter, in order.
func (j Job) Questions() []Question {
	checks := []string{j.Check()}
	isEchoed := j.IsRoundTrip() || j.Op == protocol.Resource
	if isEchoed && !j.EncodeOnly {
		checks = append(checks, CheckDecode)
	}
	var questions []Question
	for _, check := range checks {
		questions = append(questions, Question{Check: check, Request: j.request(check, 0)})
	}
	for i, p := range j.Damaged {
		questions = append(questions, Question{CheckPolicy, i, p.Damage, j.request(CheckPolicy, i)})
	}
	return questions
}

// Check returns the first check that the job has.
func (j Job) Check() string {
	switch j.Op {
	case protocol.Range:
		return CheckRange
	case protocol.Selector, protocol.SelectorABI, protocol.SelectorLibrary:
		return CheckSelector
	case protocol.Packed:
		return CheckPacked
	case protocol.EncodeEvent, protocol.DecodeEvent, protocol.EncodeFilter, protocol.DecodeLog:
		return CheckEvent
	}
	if j.Reads() {
		return CheckDecode
	}
	return CheckEncode
}

// Request returns the request whose response diverged. Its ID is not set.
func (d *Divergence) Request() protocol.Request { return d.Job.request(d.Seen.Check, d.Seen.Index) }

func (j Job) request(check string, index int) protocol.Request {
	switch check {
	case CheckDecode:
		return j.DecodeRequest(j.Expected, j.Wire)
	case CheckPolicy:
		return j.DecodeRequest(j.Expected, j.Sent(j.Expected, j.Damaged[index]))
	}
	return j.Request(j.Expected)
}

// Crashed returns the observation of an adapter that gave no response.
func (q Question) Crashed(cause error) Observation {
	return Observation{Check: q.Check, Index: q.Index, Status: Crashed, Message: cause.Error()}
}

// Observe reads an adapter's response to one of the job's questions.
func (j Job) Observe(q Question, response protocol.Response) Observation {
	o := Observation{Check: q.Check, Index: q.Index, Status: Answered}
	switch {
	case response.Panic != "":
		o.Status, o.Message = Panicked, response.Panic
	case response.Error != nil:
		o.Status, o.Message = Refused, *response.Error
	case response.Garbled != "":
		o.Status, o.Message = Garbled, response.Garbled
	case j.Op.Finds() && response.Found != j.Entry.Name && j.Flaw == "":
		o.Status, o.Message = Misdirected, fmt.Sprintf("it found %.80q", response.Found)
	case j.Op == protocol.EncodeFilter && response.Filter == nil:
		o.Status, o.Message = Garbled, "the response has no filter"
	case j.Op == protocol.EncodeFilter:
		o.Topics = suite.FilterTopics(response.Filter)
	case q.Request.Wire != nil:
		o.read(j.Decoded(), response.Value)
	case response.Wire == nil:
		o.Status, o.Message = Garbled, "the response has no wire"
	default:
		o.Wire, o.Topics = *response.Wire, response.Topics
	}
	return o
}

// ObserveAll reads a response, and then those of the adapter's other ways to the same result, each as a variant.
// They do not count for a flawed task or an unusual spelling, since one way may need less of it than another.
func (j Job) ObserveAll(q Question, response protocol.Response) Answer {
	all := Answer{j.Observe(q, response)}
	if j.Flaw != "" || j.MayBeRefused() {
		return all
	}
	for _, way := range slices.Sorted(maps.Keys(response.Ways)) {
		o := j.Observe(q, response.Ways[way])
		o.Variant = way
		all = append(all, o)
	}
	return all
}

func (o *Observation) read(t *model.Type, value json.RawMessage) {
	v, err := protocol.UnmarshalValue(t, value)
	if err != nil {
		o.Status, o.Message = Garbled, err.Error()
		return
	}
	o.Value = &v
}
