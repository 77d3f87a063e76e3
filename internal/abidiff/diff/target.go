package diff

import (
	"cmp"
	"context"
	"slices"

	"example.com/abicheck/internal/common/markup"
	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/model"
)

// A Target is an implementation under test.
type Target interface {
	Info() Info
	// Supports reports whether a type is in the target's fragment. Of an argument list it is asked each member.
	Supports(t *model.Type) bool
	// Run answers jobs in order. It may stop after one that crashes the target, and return fewer answers.
	// With an error it returns the answers that it has, and they are reported.
	Run(ctx context.Context, jobs []Job) ([]Answer, error)
	// Reproduce returns source that shows a divergence, in the target's own language.
	Reproduce(ctx context.Context, d *Divergence) Reproduction
}

// A Choosy target cannot run every task whose operation it declares and whose types it supports.
type Choosy interface {
	Takes(task suite.Task) bool
}

// Info describes a target.
type Info struct {
	Name     string        `json:"name"`
	Version  string        `json:"version"`
	Dialect  model.Dialect `json:"dialect"`
	Fragment string        `json:"fragment"`
	// Ops has the operations that the target declares, and Lacks the [protocol.Features] that it does not have.
	Ops   []protocol.Op `json:"ops,omitempty"`
	Lacks []string      `json:"lacks,omitempty"`
	// MemoryMiB is the limit that an adapter ran under, or 0 for none.
	MemoryMiB int `json:"memoryMiB,omitempty"`
	// Caveat says what has never been run for real, if anything.
	Caveat string `json:"caveat,omitempty"`
	// Variants names the ways in which each case is run, if there are several.
	Variants []string `json:"variants,omitempty"`
	// Compiler is set when a call of Run costs seconds, however few its jobs.
	Compiler bool `json:"-"`
	// Policy is what a compiler is held to unless another is asked for. It is nil if none is known.
	Policy *model.Policy `json:"-"`
	// DearDecoding is set when decoding costs far more than encoding. In a large
	// run only the small cases, those with damaged wires and every eighth are then decoded.
	DearDecoding bool `json:"-"`
}

// A Reproduction is a snippet, with the files that run it, by extension.
type Reproduction struct {
	Language, Source string
	Files            map[string][]byte
}

// A Job is a task with the model's answer. By the task's Op, a target observes:
//
//	none, Arguments        CheckEncode, CheckDecode of Wire, and CheckPolicy of each damaged wire
//	Resource               the same; the damaged wires are the costly wires
//	Range                  CheckRange: Refused is right
//	Selector, SelectorABI  CheckSelector, with the four bytes in Wire
//	Packed                 CheckPacked, with the bytes in Wire
//	EncodeEvent            CheckEvent, with Topics, and the data in Wire
//	EncodeFilter           CheckEvent, with the filter in Topics
//	DecodeEvent, DecodeLog CheckEvent, with a Value of the task's Decoded type, and CheckPolicy of each damaged wire
//	any other              CheckEncode with the Wire, unless it Reads: then CheckDecode with a Value, and
//	                       CheckPolicy of each damaged wire
type Job struct {
	suite.Task
	suite.Expected
	// EncodeOnly lets a target leave the decoding out.
	EncodeOnly bool
}

// NewJob runs a task on the model.
func NewJob(s *suite.Suite, task suite.Task) (Job, error) {
	expected, err := s.Expect(task)
	task.Damaged = slices.Clone(task.Damaged) // a run adds to them, and takes some out
	return Job{Task: task, Expected: expected}, err
}

// String prints the job's input in its dialect's notation.
func (j Job) String() string { return j.typeText() + " = " + j.valueText() }

func (j Job) typeText() string {
	if j.Op == protocol.Selector || j.Entry != nil {
		return j.Notation()
	}
	return j.dataText()
}

// dataText prints the type of what is encoded, without any entry around it.
func (j Job) dataText() string { return j.Node.Codec().Dialect().Format(j.Type) }

func (j Job) valueText() string {
	switch {
	case j.Invalid != nil:
		return j.Invalid.String()
	case j.Preimage != "":
		return ""
	case j.Op == protocol.EncodeFilter:
		return model.FormatValue(protocol.FilterValue(j.Type, j.Allowed))
	}
	return model.FormatValue(j.Type, &j.Value)
}

// doing has the start of a sentence for each operation that is no round trip.
var doing = map[protocol.Op]string{
	protocol.Selector: "Computing the selector of", protocol.SelectorABI: "Computing the selector of",
	protocol.SelectorLibrary: "Computing the selector of", protocol.Packed: "Packing",
	protocol.EncodeEvent: "Writing the log of", protocol.DecodeEvent: "Reading the log of",
	protocol.EncodeFilter: "Making a filter for", protocol.DecodeLog: "Finding and reading the log of",
	protocol.EncodeNamed: "Encoding the arguments of", protocol.DecodeNamed: "Decoding the arguments of",
	protocol.EncodeObject: "Encoding by name the arguments of",
	protocol.DecodeObject: "Decoding by name the arguments of",
	protocol.EncodeCall:   "Encoding a call of", protocol.DecodeCall: "Decoding a call of",
	protocol.EncodeResult: "Encoding the result of", protocol.DecodeResult: "Decoding the result of",
	protocol.EncodeError: "Encoding the revert data of", protocol.DecodeError: "Decoding the revert data of",
	protocol.EncodeDeploy: "Encoding the arguments of",
}

// listWords says what an operation decodes a list from.
func listWords(op protocol.Op) string {
	if op.ReadsLog() {
		return "a log"
	}
	return cmp.Or(map[protocol.Op]string{
		protocol.Arguments: "an argument list", protocol.DecodeCall: "a call",
		protocol.DecodeResult: "return data", protocol.DecodeError: "revert data",
		protocol.DecodeNamed: "named arguments", protocol.DecodeObject: "arguments that are read by name",
	}[op], string(op))
}

// Doing is the subject of a sentence about a job that is no round trip.
func (j Job) Doing() string {
	on := markup.Clip(j.typeText(), 120)
	switch {
	case j.Op == protocol.Range:
		return "Encoding " + suite.Words(j.Flaw) + " as " + on
	case j.Flaw != "":
		return doing[j.Op] + " " + on + " with " + suite.Words(j.Flaw)
	}
	return doing[j.Op] + " " + on
}

// An Answer is all that a target did with a job.
type Answer []Observation

// The checks, as report.json names them.
const (
	CheckEncode   = "encode"
	CheckDecode   = "decode"
	CheckPolicy   = "policy"
	CheckCompile  = "compile"
	CheckRange    = "range"
	CheckSelector = "selector"
	CheckPacked   = "packed"
	CheckEvent    = "event"
	// CheckResource is only in reports: a target observes a costly wire as CheckPolicy.
	CheckResource = "resource"
)

// An Observation is the outcome of one check in one variant.
type Observation struct {
	Check string
	// Index is into the job's damaged wires, for CheckPolicy.
	Index   int
	Variant string
	Status  Status
	// Wire is an encoding, or what an echo method returned. Value is a decoded value.
	Wire    []byte
	Topics  []protocol.Bytes
	Value   *model.Value
	Message string
}

// sharesQuestion reports whether two observations of a job answer the same question.
func (o Observation) sharesQuestion(other Observation) bool {
	return o.Check == other.Check && o.Index == other.Index
}

// A Status is how a check ended. Those other than Answered are also symptoms.
type Status string

// The statuses.
const (
	Answered     Status = "answered"
	Refused      Status = "refused"
	Garbled      Status = "no value of the type"
	Panicked     Status = "panic"
	Crashed      Status = "crash" // the process died, hung or flooded its output
	NotCompiled  Status = "compile-fail"
	Misdirected  Status = "dispatch"
	wrongBytes   Status = "other bytes"
	wrongValue   Status = "another value"
	overAccepted Status = "accepted"
	exhausted    Status = "exhausted" // it crashed, hung or built too many values
)
