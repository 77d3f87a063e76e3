package compilers

import (
	"fmt"
	"slices"
	"strings"

	"example.com/abicheck/internal/abidiff/diff"
	"example.com/abicheck/internal/abidiff/evm"
	"example.com/abicheck/internal/common/protocol"
	"example.com/abicheck/internal/common/suite"
	"example.com/abicheck/model"
)

// contractName is that of every generated contract.
const contractName = "AbiDiff"

// A contract is source with the methods that each job uses.
type contract struct {
	// comment opens a comment in the language.
	source, extension, language, comment string
	encoders                             [][]encoder
	echoes                               [][]echo
	// settings has the variants of its builds, if it is compiled in several ways.
	settings []string
	// readers has, by job, calls that decode the job's wire from memory and return the bytes that encode the result.
	readers map[int][]encoder
}

// An encoder is a call that builds a job's value from source, and returns or logs what the job makes of it.
type encoder struct {
	variant  string
	calldata []byte
	// boxed is set if it returns bytes that hold the result, not the value itself.
	boxed bool
}

// An echo is a method that decodes its argument and encodes it again. It also
// stores its mark, which shows what method a selector reached.
type echo struct {
	variant  string
	selector model.Selector
	mark     uint64
	// boxed is as for an encoder. takesBytes is set if it is given the wire as a bytes parameter.
	boxed, takesBytes bool
}

// echoName is the same in every contract, so that a selector in a report is also that of its snippet. It sorts
// after the encoders' names, since one of Solcore's bugs puts the first method's name in selectors.
func echoName(parameters string) string { return fmt.Sprintf("pass_%.4x", model.Keccak(parameters)) }

func selectorOf(codec *model.Codec, name string, parameters ...*model.Type) model.Selector {
	return codec.Selector(model.Signature{Name: name, Args: &model.Type{Kind: model.Tuple, Parts: parameters}})
}

// valuesOf returns a value for each of the job's types.
func valuesOf(job diff.Job) []model.Value {
	if job.HasList() {
		return job.Value.Items
	}
	return []model.Value{job.Value}
}

func isEchoed(job diff.Job) bool { return job.IsRoundTrip() || job.Op == protocol.Resource }

func (e echo) arguments(job diff.Job, wire []byte) []byte {
	if e.takesBytes {
		return box(job, wire)
	}
	return wire
}

var bytesType = &model.Type{Kind: model.Bytes}

// listOf returns the node of an argument list under the job's rules, which a compiler also follows in the methods
// that carry its cases.
func listOf(job diff.Job, members ...*model.Type) *model.Node {
	list, _ := job.Node.Codec().CompileArgs(&model.Type{Kind: model.Tuple, Parts: members}) // they are atoms
	return list
}

// box encodes a wire as bytes. It is empty if changed rules refuse bytes so long.
func box(job diff.Job, wire []byte) []byte {
	boxed, _ := listOf(job, bytesType).Encode(&model.Value{Items: []model.Value{{Bytes: wire}}})
	return boxed
}

func variantOf(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), ", ")
}

func (k contract) run(b build, jobs []diff.Job, answers []diff.Answer) error {
	deployed, err := evm.Deploy(b.Creation)
	if err != nil {
		return err
	}
	routes := routes{contract: deployed}
	for i, job := range jobs {
		for _, e := range k.encoders[i] {
			result := deployed.Call(e.calldata, 0)
			o := observe(result, e.boxed, job)
			if len(result.Logs) == 1 {
				o.Topics, o.Wire = protocol.FromLog(result.Logs[0]).Topics, result.Logs[0].Data
			}
			o.Check, o.Variant = job.Check(), variantOf(b.Variant, e.variant)
			answers[i] = append(answers[i], o)
		}
		for _, e := range k.echoes[i] {
			for _, o := range e.run(&routes, job) {
				o.Variant = variantOf(b.Variant, e.variant)
				answers[i] = append(answers[i], o)
			}
		}
		for _, reader := range k.readers[i] {
			o := observeEcho(deployed.Call(reader.calldata, 0), reader.boxed, job)
			o.Check, o.Variant = diff.CheckDecode, variantOf(b.Variant, reader.variant)
			answers[i] = append(answers[i], o)
		}
	}
	return nil
}

func observe(result evm.Result, boxed bool, job diff.Job) diff.Observation {
	if result.Err != nil {
		message := fmt.Sprintf("%v, with %s", result.Err, suite.Hex(result.Data))
		return diff.Observation{Status: diff.Refused, Message: message}
	}
	if !boxed {
		return diff.Observation{Status: diff.Answered, Wire: append([]byte{}, result.Data...)}
	}
	v, err := listOf(job, bytesType).Decode(result.Data, model.SolcPolicy)
	if err != nil {
		return diff.Observation{Status: diff.Garbled, Message: "it returned " + suite.Hex(result.Data)}
	}
	return diff.Observation{Status: diff.Answered, Wire: append([]byte{}, v.Items[0].Bytes...)}
}

// observeEcho also reads the value that came back.
func observeEcho(result evm.Result, boxed bool, job diff.Job) diff.Observation {
	o := observe(result, boxed, job)
	if o.Status != diff.Answered {
		return o
	}
	// What was echoed must be whole, or a value cut short would pass for zeros.
	policy := model.Strict.Allow(model.Padding).Allow(model.Trailing).Allow(model.OffsetGap).Allow(model.EnumTag)
	if v, err := job.Node.Decode(o.Wire, policy); err == nil {
		o.Value = v
	}
	return o
}

func (e echo) run(routes *routes, job diff.Job) (observations []diff.Observation) {
	selector, problem := routes.find(e, e.arguments(job, job.Wire))
	if problem != "" {
		observations = []diff.Observation{{Check: diff.CheckDecode, Status: diff.Misdirected, Message: problem}}
	}
	if selector == nil {
		return observations
	}
	decode := func(check string, index int, wire []byte) {
		o := observeEcho(routes.contract.Call(slices.Concat(selector[:], e.arguments(job, wire)), 0), e.boxed, job)
		o.Check, o.Index = check, index
		observations = append(observations, o)
	}
	decode(diff.CheckDecode, 0, job.Wire)
	for i, damaged := range job.Damaged {
		decode(diff.CheckPolicy, i, damaged.Wire)
	}
	return observations
}

// routes finds out which selector reaches which method, so that a wrong
// selector is one finding and does not hide what the decoder behind it does.
type routes struct {
	contract *evm.Contract
	byMark   map[uint64]model.Selector
}

// zeros decodes as a value of every type, under every compiler's policy.
var zeros = make([]byte, 256*model.WordBytes)

func (r *routes) reaches(selector model.Selector, args []byte, wei int64) uint64 {
	return r.contract.Call(slices.Concat(selector[:], args), wei).Mark
}

func (r *routes) find(e echo, wire []byte) (selector *model.Selector, problem string) {
	if r.reaches(e.selector, wire, 0) == e.mark || r.reaches(e.selector, zeros, 0) == e.mark {
		unknown := e.selector
		unknown[3] ^= 1
		switch {
		case r.reaches(e.selector, wire, 1) != 0:
			problem = "the method is not payable, and takes value"
		case r.reaches(unknown, wire, 0) == e.mark:
			problem = fmt.Sprintf("the unknown selector %s also reaches the method", unknown)
		}
		return &e.selector, problem
	}
	if r.byMark == nil {
		r.byMark = map[uint64]model.Selector{}
		for _, constant := range r.contract.Constants() {
			r.byMark[r.reaches(constant, zeros, 0)] = constant
		}
	}
	if actual, ok := r.byMark[e.mark]; ok {
		return &actual, fmt.Sprintf("the method's selector is %s, not %s", actual, e.selector)
	}
	return nil, fmt.Sprintf("the selector %s does not reach the method, and no other was found that does", e.selector)
}

func joinItems(t *model.Type, v *model.Value, literal func(*model.Type, *model.Value) string) string {
	items := make([]string, len(v.Items))
	for i := range items {
		items[i] = literal(t.Item(v, i), &v.Items[i])
	}
	return strings.Join(items, ", ")
}
